"""Settings for reading files."""

from datetime import datetime
from typing import Literal

from pydantic import Field, field_validator

from claimwatch.settings.section import Section


class Spelling(Section):
    """What a file cannot always tell about itself."""

    encoding: str = "utf-8"
    """The encoding of text files, by its Python name, such as cp1252 or utf-16."""
    date_format: str | None = None
    """How dates are written, as for strptime, such as %d/%m/%Y. Needed only where a file's dates leave it open."""
    decimal_mark: Literal[".", ","] | None = None
    """Whether 1.234 and 1,234 have decimals or thousands. Needed only where a file's amounts leave it open."""

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            "text".encode(name)
        except LookupError:
            raise ValueError("not the name of a text encoding") from None
        return name

    @field_validator("date_format")
    @classmethod
    def _whole_date(cls, pattern: str | None) -> str | None:
        day = datetime(2021, 11, 23)
        if pattern is not None and datetime.strptime(day.strftime(pattern), pattern) != day:
            raise ValueError("needs a day, a month and a year, as in %d/%m/%Y")
        return pattern


class Mapping(Spelling):
    """How files in a layout of their own stand for one of a source's tables."""

    table: str
    """The table that the files fill, such as medical_claim or eligibility."""
    files: tuple[str, ...] = ()
    """Patterns for the files' names or paths, such as CLM_*.txt. Without any, the table's usual names."""
    sheet: str | None = None
    """The sheet to read in a workbook where several have the table's columns."""
    columns: dict[str, str] = Field(default_factory=dict)
    """For a column of the table, the files' name for it."""
    values: dict[str, dict[str, str]] = Field(default_factory=dict)
    """For a column of the table, what each of the files' own values means."""
    constants: dict[str, str] = Field(default_factory=dict)
    """For a column of the table that the files lack, its value on every row."""


class Ingest(Spelling):
    max_rejected_share: float = Field(default=0.01, ge=0, le=1)
    """A file with a larger share of bad rows blocks its source."""
    rejected_floor: int = Field(default=5, ge=0)
    """This many bad rows never block a file, unless they are most of it."""
    max_unpacked_gb: float = Field(default=64, gt=0)
    """A file that is larger than this once unpacked is blocked."""
    settle_seconds: float = Field(default=1, ge=0)
    """How long a file whose last line has no line end is watched, in case it is still being written."""
    note_categories: tuple[str, ...] = ("Discharge summary",)
    """The MIMIC-III note categories that are stored. The rest are counted as skipped."""
    ignore: tuple[str, ...] = ()
    """Patterns for the names or paths of files to leave unread, such as *_layout.xlsx or archive/*."""
    mappings: tuple[Mapping, ...] = ()
    """Layouts of your own, each an [[ingest.mappings]] table. The first that matches a file applies."""
