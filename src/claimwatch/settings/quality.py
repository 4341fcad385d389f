"""Settings for the checks on new deliveries."""

from pathlib import Path
from typing import Literal

from claimwatch.settings.section import Section


class Quality(Section):
    suites: Path | None = None
    """A folder of your own Great Expectations suites, as JSON files. Each suite's name starts with its table's."""
    unlike_delivery: Literal["warning", "block"] = "warning"
    """What it does when a delivery's size, dollars, blanks, settings or members are unlike the earlier ones'."""
