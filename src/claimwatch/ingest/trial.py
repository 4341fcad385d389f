"""A trial load: what a run would make of some files. It needs no database and changes nothing."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from pathlib import PurePosixPath

import pyarrow as pa
import pyarrow.compute as pc

from claimwatch.errors import Blocked, UsageError
from claimwatch.ingest import inbox
from claimwatch.ingest.inbox import InboxFile
from claimwatch.ingest.layout import Layout
from claimwatch.ingest.matching import MARKER, match, parts_to_take, table_by_header, why_ignored
from claimwatch.ingest.normalise import plain
from claimwatch.ingest.parts import Part, parts
from claimwatch.ingest.reading import RowCounts, dollars, read
from claimwatch.ingest.rows import ParsedRows
from claimwatch.settings import Settings
from claimwatch.settings.ingest import Ingest
from claimwatch.sources import NAMES, REFERENCE, declared
from claimwatch.sources.declaration import Source

FILES_SAMPLED = 20


@dataclass
class Verdict:
    file: str
    status: str
    """As the ledger would have it: loaded, blocked, skipped or ignored."""
    why: str = ""
    layout: Layout | None = None
    counts: RowCounts | None = None
    good_groups: list[pa.Table] = field(default_factory=list)
    bad_groups: list[pa.ChunkedArray] = field(default_factory=list)
    siblings: int = 0
    sibling_amount: Decimal = Decimal(0)

    def take(self, batches: Iterator[ParsedRows]) -> None:
        self.good_groups, self.bad_groups = [], []
        for rows in batches:
            if self.layout and (table := self.layout.table).group_key:
                self.good_groups.append(rows.good.select(list(filter(None, [table.group_key, table.amount]))))
                self.bad_groups.append(rows.rejected["unit"].drop_null())


def sources_at(path: str, settings: Settings, name: str | None = None) -> dict[str, list[InboxFile]]:
    """The files of each source at a path: an inbox, a source's folder, or any folder or file."""
    store, location = inbox.located(path)
    if not store.exists(location):
        raise UsageError(f"There is no file or folder {path}.")
    names = [name] if name else [*NAMES, REFERENCE]
    if store.isdir(location) and (found := {each: files for each in names if (files := inbox.files(path, each))}):
        return found
    place = PurePosixPath(location)
    for folder in [place, *place.parents]:
        for each in names:
            if plain(folder.name) == plain(each) and store.isdir(str(folder)):
                files = inbox.files_under(store, str(folder), location)
                # A folder far above may have a source's name by chance.
                if folder == place or name or any(_fit(each, files, settings)[:2]) or each == REFERENCE:
                    return {each: files}
    folder = place if store.isdir(location) else place.parent
    root = folder.parent if inbox.delivery_date(folder.name) else folder
    files = inbox.files_under(store, str(root), location)
    return {name or max(NAMES, key=lambda each: _fit(each, files, settings)): files}


def paths_beside(source: Source, file: InboxFile) -> list[str]:
    """The paths of all the files in a source's folder, if this file lies in one."""
    folder = file.location.removesuffix(file.path).rstrip("/")
    is_own = plain(PurePosixPath(folder).name) == plain(source.name)
    return [each.path for each in inbox.files_under(file.store, folder)] if is_own else []


def unknown_entries(path: str) -> list[str]:
    """What lies in an inbox beside the sources' folders, and is never read."""
    store, root = inbox.located(path)
    entries = [entry.rstrip("/") for entry in store.ls(root, detail=False)] if store.isdir(root) else []
    folders = {inbox.source_folder(store, root, name) for name in [*NAMES, REFERENCE]}
    others = (PurePosixPath(entry).name for entry in entries if entry not in folders)
    return sorted(filter(inbox.is_visible, others)) if folders.intersection(entries) else []


def verdicts(source: Source, files: list[InboxFile], settings: Ingest) -> Iterator[Verdict]:
    """What would become of each file in an empty warehouse, one delivery at a time."""
    in_order = sorted(files, key=lambda file: (str(file.delivered_on or ""), file.path))
    for _, delivery in groupby(in_order, lambda file: file.delivered_on):
        seen: dict[tuple[str, str], str] = {}
        found = [verdict for file in delivery for verdict in _of_file(source, file, settings, seen)]
        _count_siblings([verdict for verdict in found if verdict.status == "loaded" and verdict.good_groups])
        yield from found


def _of_file(source: Source, file: InboxFile, settings: Ingest, seen: dict[tuple[str, str], str]) -> Iterator[Verdict]:
    try:
        members = parts_to_take(source, file, settings)
    except Blocked as cause:
        members = []
        yield Verdict(file.path, "blocked", str(cause))
    for part in members:
        try:
            yield _of_part(source, part, settings, seen)
        except Blocked as cause:
            yield Verdict(part.path, "blocked", str(cause))


def _of_part(source: Source, part: Part, settings: Ingest, seen: dict[tuple[str, str], str]) -> Verdict:
    found = match(source, part, settings)
    if found.is_marker:
        return Verdict(part.path, "loaded", MARKER)
    if not found.layout:
        return Verdict(part.path, "ignored", why_ignored(source, part, found, settings))
    verdict = Verdict(part.path, "loaded", layout=found.layout)
    verdict.counts = read(part, found.layout, settings, verdict.take)
    if fault := verdict.counts.fault(found.layout, settings):
        verdict.status, verdict.why = "blocked", fault
    elif (first := seen.setdefault((found.reading, part.content()), part.path)) != part.path:
        return Verdict(part.path, "skipped", f"Identical to {first}.")
    return verdict


def _count_siblings(delivery: list[Verdict]) -> None:
    for verdict in delivery:
        assert verdict.layout
        table = verdict.layout.table
        alike = (other for other in delivery if other.layout and other.layout.table is table)
        bad = pa.chunked_array(
            [part for other in alike for ids in other.bad_groups for part in ids.chunks], pa.string()
        )
        rows = pa.concat_tables(verdict.good_groups)
        siblings = rows.filter(pc.is_in(rows[table.group_key], bad))
        verdict.siblings, verdict.sibling_amount = siblings.num_rows, dollars(siblings, table.amount)
        verdict.good_groups = []


def _fit(name: str, files: list[InboxFile], settings: Settings) -> tuple[int, int, bool]:
    """How many of some files have a source's headers, and its names. A file of one's own is most often claims."""
    source, members = declared(name, settings), []
    for file in files[:FILES_SAMPLED]:
        with suppress(Blocked):
            members += parts(file, settings.ingest.max_unpacked_gb)[:FILES_SAMPLED]
    headers = sum(bool(table_by_header(source, part, settings.ingest)) for part in members)
    return headers, sum(bool(match(source, part, settings.ingest).layout) for part in members), source.has_resends
