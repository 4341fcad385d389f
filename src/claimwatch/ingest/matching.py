"""Tells what a file is by its name, and notices a table's file under a name that would leave it out."""

from contextlib import suppress
from dataclasses import dataclass
from re import IGNORECASE, fullmatch, search

from claimwatch.bundle import digest
from claimwatch.errors import Blocked
from claimwatch.ingest.inbox import InboxFile
from claimwatch.ingest.layout import Layout
from claimwatch.ingest.parts import Part, parts
from claimwatch.settings.ingest import Ingest, Mapping, Spelling, is_named
from claimwatch.sources import REFERENCE
from claimwatch.sources.declaration import Source, Table

READABLE = ("csv", "tsv", "psv", "txt", "dat", "parquet", "xlsx")
# Data that would be missed if it were passed over.
UNREADABLE = ("xls", "xlsb", "xlsm", "ods", "json", "jsonl", "xml", "sas7bdat", "bz2", "xz", "zst", "pgp", "gpg", "")
OTHER_ARCHIVES = ("zip", "7z", "rar", "tar", "tgz")
# What comes with data and describes it, often under the data's own name.
PAPERWORK = r"read.?me|dictionar|layout|code.?book|schema|manifest|metadata|checksum|licen[sc]e|documentation|\bdocs?\b"
PAPER_SUFFIXES = ("md", "pdf", "doc", "docx", "htm", "html", "rtf")
# The keys of a mapping that have no say in a file's raw rows.
NOT_FOR_READING = {"files", "rows", "claim_amounts"}
MARKER = "Marks its delivery as a full resend."


@dataclass(frozen=True)
class Match:
    layout: Layout | None = None
    constants: dict[str, str] | None = None
    """The columns that the file's name supplies."""
    is_marker: bool = False
    """It is the file named FULL."""
    is_unwanted: bool = False
    """The ingest.ignore setting names it."""

    @property
    def reading(self) -> str:
        """Names how the file is read. The same bytes read another way are other rows."""
        if not self.layout:
            return digest(self.is_marker, self.is_unwanted)
        table = self.layout.table
        mapping = self.layout.mapping.model_dump(exclude=NOT_FOR_READING, exclude_defaults=True)
        return digest(table.name, table.columns, table.keep, self.constants, mapping)


def parts_to_take(source: Source, file: InboxFile, settings: Ingest) -> list[Part]:
    """An archive's members or the file itself. What the settings say to ignore is not even opened."""
    whole = Part(file, settings.max_unpacked_gb)
    found = match(source, whole, settings)
    # Paperwork may lie in any folder, however that is named.
    is_aside = file.size and _is_paperwork(whole) and not found.layout and whole.suffix != "zip"
    return [whole] if found.is_unwanted or is_aside else parts(file, settings.max_unpacked_gb)


def match(source: Source, part: Part, settings: Ingest) -> Match:
    if is_named(part.path, settings.ignore):
        return Match(is_unwanted=True)
    if source.has_resends and part.stem.upper() == "FULL" and part.suffix in ("", "txt") and part.file.delivered_on:
        return Match(is_marker=True)
    # Files of fixed width are shipped with no suffix.
    readable = (*READABLE, "") if any(table.fields for table in source.tables) else READABLE
    for layout in _layouts(source, settings):
        constants = layout.table.match(part.stem)
        if layout.mapping.files:
            # Some tables take their year from the name, whatever a mapping says.
            if is_named(part.path, layout.mapping.files) and (constants or "?P<year>" not in layout.table.pattern):
                return Match(layout, constants or {})
        elif constants is not None and part.suffix in readable and not _is_paperwork(part):
            return Match(layout, constants)
    return Match()


def why_ignored(source: Source, part: Part, found: Match, settings: Ingest) -> str:
    """Why a file that matches no table is left out. Raises Blocked if it seems to hold the source's data."""
    if found.is_unwanted:
        return "The ingest.ignore setting names it."
    if part.path == "synthetic.json":
        return "Marks this source as synthetic."
    is_unused = source.name == REFERENCE or bool(source.unused and fullmatch(source.unused, part.stem, IGNORECASE))
    if _is_paperwork(part):
        if not is_unused and part.suffix in READABLE and (table := table_by_header(source, part, settings)):
            raise Blocked(
                f"it has the columns of {table.name}, but the name of a document about it."
                " Rename it, or name it in ingest.mappings or ingest.ignore"
            )
        return "Its name is that of a document, not of a table."
    if not is_unused:
        if part.suffix in OTHER_ARCHIVES:
            raise Blocked("only zip archives are read, and none inside another. Unpack it, or name it in ingest.ignore")
        named = any(table.match(part.stem.partition(".")[0]) is not None for table in source.tables)
        if named and part.suffix in UNREADABLE:
            raise Blocked(f"files of its kind are not read. Save it as one of .{', .'.join(READABLE)}")
        if part.suffix in (*READABLE, "") and (table := table_by_header(source, part, settings)):
            raise Blocked(
                f"it has the columns of {table.name}, but not a name like {table.usual_name}."
                " Rename it, or name it in ingest.mappings or ingest.ignore"
            )
    return "Its name matches no table of this source."


def table_by_header(source: Source, part: Part, settings: Ingest) -> Table | None:
    from claimwatch.ingest.reading import header

    for layout in _layouts(source, settings):
        with suppress(Blocked):
            if not header(part, layout).missing:
                return layout.table
    return None


def _layouts(source: Source, settings: Ingest) -> list[Layout]:
    """The configured layouts, then the publisher's. A mapping inherits the spelling that it does not set."""
    shared = settings.model_dump(include=set(Spelling.model_fields))
    tables = {table.name: table for table in source.tables}
    own = [mapping.model_dump(exclude_unset=True) for mapping in settings.mappings if mapping.table in tables]
    mappings = (Mapping.model_construct(**shared | fields) for fields in [*own, *({"table": name} for name in tables)])
    return [Layout(tables[mapping.table], mapping) for mapping in mappings]


def _is_paperwork(part: Part) -> bool:
    return part.suffix in PAPER_SUFFIXES or bool(search(PAPERWORK, part.stem.replace("_", " "), IGNORECASE))
