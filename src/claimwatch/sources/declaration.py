"""The words in which a source is declared: its files, their columns, and what a cell may hold."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Text:
    """Free text, kept as it is."""

    is_prose: bool = False
    """Its cells run over many lines."""


@dataclass(frozen=True)
class Id:
    """An identifier: text, however much it looks like a number."""


@dataclass(frozen=True)
class Code:
    """A clinical code: letters and digits, upper case, without its dot."""

    pad_to: int = 0
    """For codes of one fixed width, whose leading zeros can be restored."""
    dot_after: int = 0
    """For ICD codes, the characters before the dot. Their lost zeros can be noticed, but not restored."""


@dataclass(frozen=True)
class Drg(Code):
    """An APR-DRG may have its severity after a hyphen, as in 560-1."""

    pad_to: int = 3


@dataclass(frozen=True)
class Ndc(Code):
    """A National Drug Code, as the 11 digits that claims use."""

    pad_to: int = 11


@dataclass(frozen=True)
class Denial(Code):
    """One of Medicare's codes for whether something was paid. Some are a symbol, such as @."""

    pad_to: int = 1


@dataclass(frozen=True)
class Choice:
    """One of a closed list of values."""

    values: tuple[str, ...]
    aliases: tuple[tuple[str, str], ...] = ()
    """Other usual spellings, each with the value that it stands for."""


@dataclass(frozen=True)
class Integer:
    low: int = 0
    high: int = 2**31 - 1


@dataclass(frozen=True)
class Money:
    """An amount or a quantity, to two decimals."""


@dataclass(frozen=True)
class Date:
    of: Literal["service", "payment", "birth", "start", "end"] | None = None
    """A service or a payment cannot lie far ahead, and no rule can supply the century of a birth.
    The start and the end of a span may be written as months."""


@dataclass(frozen=True)
class Timestamp:
    pass


Kind = Text | Id | Code | Choice | Integer | Money | Date | Timestamp
RECORD_LENGTH = "record_length"
"""The column in which a file of fixed width supplies the length of its records."""
SERVICE_DATE = Date("service")
DIAGNOSIS = Code(dot_after=3)
PROCEDURE = Code(dot_after=2)


@dataclass(frozen=True)
class Column:
    name: str
    """Its name in the raw table."""
    kind: Kind
    header: str | tuple[str, ...] = ""
    """Its name in the file, if that differs. Several make one column, as `joined` says."""
    required: bool = False
    """A file without it is blocked, and a row with it blank is rejected."""
    may_be_blank: bool = False
    """With `required`: the file must have the column, but a cell may be blank."""
    otherwise: str = ""
    """The header of another column, to read where a file lacks this one."""
    formerly: str | tuple[str, ...] = ""
    """Its header, or each of its headers, in other versions of the layout."""
    implied_by: tuple[str, str] | None = None
    """A name in the file, and this column's value wherever a column of that name is read."""
    is_lenient: bool = False
    """A bad cell is left empty and counted, and its row loads."""
    joined: Literal["together", "by place", "by name"] = "together"
    """Together, money adds up and codes form a list. By place, cells form a list with commas that keeps its blanks.
    By name, they form a JSON object."""

    @property
    def headers(self) -> tuple[str, ...]:
        return self.header if isinstance(self.header, tuple) else (self.header or self.name,)

    @property
    def needs_value(self) -> bool:
        return self.required and not self.may_be_blank


@dataclass(frozen=True)
class Table:
    name: str
    """Its rows go to raw.<name>."""
    pattern: str
    """Matches the file's name, without folder or suffixes, in any case. Named groups become columns."""
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    """Columns that should be unique within a file."""
    group_key: str = ""
    """Rows that share this column stand or fall together, as the lines of a claim do."""
    link: str = ""
    """The column in which a row names another group, as a replacement names its original."""
    void: tuple[str, str] | None = None
    """A column and the value that marks a void, which needs no cell but its group key."""
    amount: str = ""
    """The column whose dollars the load audit adds up."""
    required: bool = False
    """The source is blocked until a file of this table is loaded."""
    may_be_empty: bool = False
    keep: tuple[str, tuple[str, ...]] | None = None
    """A column and the values to store; other rows are counted as skipped."""
    references: Mapping[str, str] = field(default_factory=dict)
    """For a column, the table whose column of the same name should hold its values."""
    second_id: tuple[str, str] | None = None
    """A column that both ends of a reference have, and the advice for a delivery that mostly matches by it alone."""
    warnings: Mapping[str, str] = field(default_factory=dict)
    """Named SQL conditions that load, but are counted and raise a warning."""
    same_members_each_year: bool = False
    """Each year's files should list the members of the year before, less those who died."""
    header_words: Mapping[str, str] = field(default_factory=dict)
    """For a publisher whose headers vary and run over several rows: a pattern for how each begins, without spaces."""
    fields: tuple[tuple[str, int], ...] = ()
    """For files of fixed width, which have no header: the name and width of each field, read or not."""
    is_ragged: bool = False
    """Whether such a record may stop at its last value, or go on with free text."""
    example: str = ""
    """A name to show people, where the pattern would not do."""

    def match(self, stem: str) -> dict[str, str] | None:
        """The columns that a file's name supplies, or None if the file is not of this table."""
        pattern = re.compile(self.pattern, re.IGNORECASE)
        found = pattern.fullmatch(stem) or pattern.fullmatch(re.sub(r"[\s_.-]", "", stem))
        return {name: value for name, value in found.groupdict().items() if value} if found else None

    @property
    def usual_name(self) -> str:
        """The pattern as people write one."""
        starred = re.sub(r"\.\*\??", "*", self.pattern).replace(".?", "_")
        return self.example or re.sub(r"\(\?P<\w+>|[()]", "", starred).replace("\\d", "?")

    @property
    def headers(self) -> tuple[str, ...]:
        """Every header that is read, once."""
        return tuple(dict.fromkeys(header for column in self.columns for header in column.headers))


@dataclass(frozen=True)
class FileSet:
    """A source's files come in sets: those whose names give one `file_set`, or else those of one folder or archive."""

    summary: str
    """The table that lists a set's files, in the columns file_type, records and record_length."""
    file_types: Mapping[str, str]
    """For each other table, its file_type."""


@dataclass(frozen=True)
class Source:
    name: str
    tables: tuple[Table, ...]
    has_calendar: bool = False
    """Whether its dates are real ones. Without a calendar there is no data date and no end of data."""
    has_stays: bool = False
    run_out_days: int = 0
    """How long after an outcome window closes its claims are taken to be all in."""
    core_folder: str = ""
    """The folder under sql/core with its statements, if that is not its name."""
    unused: str = ""
    """Matches the names of files that have a table's columns and are not of it. Any other such file is blocked."""
    has_resends: bool = False
    """Whether a file named FULL marks its delivery as complete."""
    file_set: FileSet | None = None


def numbered(prefix: str, count: int) -> tuple[str, ...]:
    return tuple(f"{prefix}{number}" for number in range(1, count + 1))


def widths(fields: str) -> tuple[tuple[str, int], ...]:
    """Fields of fixed width, each written as NAME:11."""
    return tuple((name, int(width)) for name, width in re.findall(r"(\w+):(\d+)", fields))


def choice(values: str, separator: str | None = None) -> Choice:
    return Choice(tuple(values.split(separator)))
