"""Settings for reading files."""

from pydantic import Field

from claimwatch.settings.section import Section


class Ingest(Section):
    max_rejected_share: float = Field(default=0.01, ge=0, le=1)
    """A file with a larger share of bad rows blocks its source."""
    rejected_floor: int = Field(default=5, ge=0)
    """This many bad rows never block a file, unless they are most of it."""
    note_categories: tuple[str, ...] = ("Discharge summary",)
    """The MIMIC-III note categories that are stored. The rest are counted as skipped."""
