"""How a file's columns stand for a table's: finding the header, and what it lacks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from claimwatch.errors import Blocked
from claimwatch.ingest import limits
from claimwatch.ingest.normalise import plain
from claimwatch.settings.ingest import Mapping
from claimwatch.sources.declaration import RECORD_LENGTH, Column, Table, Text

TITLE_ROWS = 30
IDENTIFYING = re.compile(r"name|addr|street|city|ssn|social|phone|mail")


@dataclass(frozen=True)
class Header:
    names: tuple[str, ...]
    places: dict[str, int]
    """For each of the table's headers that the file supplies, the place of its column."""
    missing: tuple[str, ...]
    repeated: tuple[str, ...]
    implied: dict[str, str]
    """For the table's headers whose value follows from the file's names, that value."""

    @property
    def is_identifying(self) -> bool:
        """Whether a name or an address could slip into a column that is read, as it can where no header says."""
        return RECORD_LENGTH in self.implied or any(IDENTIFYING.search(name.lower()) for name in self.names)

    def require_sound(self) -> None:
        if len(self.names) > limits.COLUMNS:
            raise Blocked(limits.MANY_COLUMNS)
        if not self.places:
            raise Blocked(
                f"none of its first {TITLE_ROWS} rows is a header with {', '.join(self.missing)}."
                " Other names need ingest.mappings, and text that is not UTF-8 needs ingest.encoding"
            )
        if self.missing:
            raise Blocked(f"its header lacks {', '.join(self.missing)}. Other names need ingest.mappings")
        if self.repeated:
            raise Blocked(f"its header has {', '.join(self.repeated)} more than once")


@dataclass(frozen=True)
class Layout:
    """A table, and how some files spell it."""

    table: Table
    mapping: Mapping

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """The table's, and one for those that the mapping passes through."""
        passed = tuple(dict.fromkeys(self.mapping.pass_through))
        return (*self.table.columns, *([Column("attributes", Text(), passed, joined="by name")] if passed else []))

    def header(self, names: Sequence[str]) -> Header:
        found = defaultdict(list)
        for place, name in enumerate(names[: limits.COLUMNS + 1]):
            found[plain(name)].append(place)
        places = {header: found[name] for header, name in self._spellings.items() if name in found}
        for header, words in self.table.header_words.items():
            if header not in places and (at := [at for name, at in found.items() if re.match(words, name)]):
                places[header] = at[0]
        for column in self.table.columns:
            formerly = column.formerly if isinstance(column.formerly, tuple) else [column.formerly]
            for header, name in [*zip(column.headers, formerly, strict=False), (column.headers[0], column.otherwise)]:
                other = plain(self.mapping.columns.get(name, name))
                if name and other in found and header not in self.mapping.columns:
                    places.setdefault(header, found[other])
        read = {plain(names[at[0]]) for at in places.values()}
        implied = {column.headers[0]: column.implied_by for column in self.table.columns if column.implied_by}
        needed = [column.headers[0] for column in self.table.columns if column.required]
        needed += self.mapping.columns
        absent = (header for header in dict.fromkeys(needed) if header not in places.keys() | self.mapping.constants)
        return Header(
            tuple(names),
            {header: at[0] for header, at in places.items()},
            tuple(self.mapping.columns.get(header, header) for header in absent),
            tuple(header for header, at in places.items() if len(at) > 1),
            {header: value for header, (name, value) in implied.items() if plain(name) in read},
        )

    def find_header(self, rows: Iterable[Sequence[str]]) -> tuple[int, Header]:
        """The first of some rows that can be the header, else the one that comes closest, with its index."""
        closest = (0, self.header([]))
        for index, row in enumerate(rows):
            header = self.header(row)
            if not header.missing:
                return index, header
            if len(header.places) > len(closest[1].places) or len(row) > limits.COLUMNS:
                closest = (index, header)
        return closest

    def continues_header(self, row: Sequence[object]) -> bool:
        """Whether a row that follows the header is more of it."""
        return bool(self.table.header_words) and not any(str(cell or "").strip() for cell in row[:2])

    @cached_property
    def _spellings(self) -> dict[str, str]:
        headers = (header for column in self.columns for header in column.headers)
        return {header: plain(self.mapping.columns.get(header, header)) for header in headers}
