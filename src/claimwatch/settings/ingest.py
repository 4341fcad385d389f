"""Settings for reading files."""

import re
from contextlib import suppress
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from claimwatch.settings.identifiers import identifies_member
from claimwatch.settings.section import Section

ONLY_FOR = {
    "rows": ("medical_claim", "pharmacy_claim"),
    "claim_amounts": ("medical_claim",),
    "pass_through": ("eligibility",),
}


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
        if pattern is None:
            return None
        if pattern.startswith("%Y-%d-%m"):
            raise ValueError("2024-03-04 is always read as 4 March. Export the dates with the month before the day")
        day = datetime(2021, 11, 23)
        with suppress(ValueError, re.error):
            if datetime.strptime(day.strftime(pattern), pattern) == day:
                return pattern
        raise ValueError("needs a day, a month and a year, as in %d/%m/%Y")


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
    pass_through: tuple[str, ...] = ()
    """More columns of eligibility to keep with each member, such as practice or pcp."""
    rows: Literal["claims", "transactions"] | None = None
    """Whether a later row restates its claim, or adds to it."""
    claim_amounts: tuple[Literal["institutional", "inpatient", "outpatient", "professional"], ...] | None = None
    """The claim types whose amount is the claim's, repeated on each line."""

    @model_validator(mode="after")
    def _keys_fit_the_table(self) -> Self:
        for key, tables in ONLY_FOR.items():
            if getattr(self, key) != Mapping.model_fields[key].default and self.table not in tables:
                raise ValueError(f"{key} is only for {' and '.join(tables)}")
        return self

    @model_validator(mode="after")
    def _passes_no_identifier(self) -> Self:
        for name in self.pass_through:
            if not re.search(r"\w", name):
                raise ValueError("pass_through needs the names of columns")
            if any(map(identifies_member, (name, self.columns.get(name, name)))):
                raise ValueError(
                    f"pass_through names {name}, but a member's name, address, phone, e-mail and social security"
                    " number are never loaded"
                )
        return self


class Ingest(Spelling):
    max_rejected_share: float = Field(default=0.01, ge=0, le=1)
    """A file with a larger share of bad rows blocks its source."""
    rejected_floor: int = Field(default=5, ge=0)
    """This many bad rows never block a file, unless they are most of it."""
    max_changed_share: float = Field(default=0.05, ge=0)
    """A delivery that removes or doubles a larger share of the claims, dollars or member-months in its range blocks."""
    changed_floor: int = Field(default=5, ge=0)
    """A change to this many claims or members never blocks a delivery, unless it wipes out a file."""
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

    def mapping_for(self, table: str, path: str) -> Mapping | None:
        """The mapping that applies to a loaded file of a plan's table, by its path and any archive member's."""
        own = [mapping for mapping in self.mappings if mapping.table == table]
        named = next((mapping for mapping in own if is_named(path, mapping.files)), None)
        has_usual_name = not named or _letters(table) in _letters(PurePosixPath(path).name)
        return next((mapping for mapping in own if mapping is named or (has_usual_name and not mapping.files)), None)


def is_named(path: str, patterns: tuple[str, ...]) -> bool:
    """Whether a pattern matches the path from any of its folders on, with or without a closing .gz."""
    names = PurePosixPath(path.lower()).parts
    endings = ["/".join(names[start:]) for start in range(len(names))]
    endings += [ending.removesuffix(".gz") for ending in endings]
    return any(fnmatchcase(ending, pattern.lower()) for ending in endings for pattern in patterns)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
