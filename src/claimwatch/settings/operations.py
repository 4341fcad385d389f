"""Settings for running claimwatch night after night."""

from pydantic import Field

from claimwatch.settings.section import Section


class Operations(Section):
    stale_after_days: dict[str, int] = Field(default={"claims": 7})
    """For each source, the days without a delivery after which it shows as stale."""
