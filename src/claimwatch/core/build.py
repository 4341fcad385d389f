"""Builds a source's core tables from the raw rows of some of its files."""

import json
import logging
import math
from collections.abc import Sequence
from datetime import date
from typing import Any

from sqlalchemy import Connection, Row

from claimwatch.bundle import digest
from claimwatch.core import staging
from claimwatch.core.staging import files_in
from claimwatch.core.versions import KEYS, add_versions
from claimwatch.settings import Settings
from claimwatch.sources.declaration import Source
from claimwatch.warehouse.statements import execute, identifier, render, statement

log = logging.getLogger(__name__)

DERIVED = ("core/versions.sql", "core/news.sql", "core/daily_counts.sql", "core/undescribed.sql")
CONVENTIONS = {"files", "table", "rows", "claim_amounts"}
ROWS_A_MEMBER = 30
"""Before a build, members can only be told from the rows."""
MOST_SHARDS = 16
"""Each shard looks through all the raw rows for its own."""


def folder_of(source: Source) -> str:
    return f"core/{source.core_folder or source.name}"


def files_to_build(db: Connection, source: Source, as_of: date) -> list[int]:
    """The files in use that are known by the date, or by the last date that core has reached."""
    return list(execute(db, "core/files_to_build.sql", source=source.name, as_of=as_of).scalars())


def built_files(db: Connection, source: Source) -> list[int]:
    return execute(db, "select file_ids from core.build where source = :source", source=source.name).scalar() or []


def is_built(db: Connection, source: Source, settings: Settings, file_ids: list[int]) -> bool:
    return _built_alike(db, source, settings) == file_ids


def build(db: Connection, source: Source, settings: Settings, file_ids: list[int]) -> None:
    """Make core what these files state, in the caller's transaction. Files that only add to it cost what they add."""
    built = _built_alike(db, source, settings)
    if built == file_ids:
        return
    log.info("%s: building claims and members", source.name)
    folder, params, files = folder_of(source), _params(source, settings), _files(db, file_ids)
    kept = set(built or [])
    old, new = [file for file in files if file.file_id in kept], [file for file in files if file.file_id not in kept]
    whole = not (staging.is_staged(folder) and old and len(old) == len(kept) and _only_adds(old, new))
    is_newest = not whole and min(map(_known_on, new)) > max(map(_known_on, old))
    # Where a layout brings rows together, any but the newest delivery can change how older files are staged.
    whole = whole or (bool(staging.preparations(folder)) and not is_newest)
    _list_files(db, settings, files, files if whole else new)
    if not staging.is_staged(folder):
        _build_stated(db, folder, params)
    elif whole:
        _build_whole(db, folder, params, _shards(db, source, settings, file_ids))
    else:
        with staging.staged(db, folder, params) as rows:
            rows.run("core/staging/resends.sql")
            rows.select_changes(is_newest=is_newest)
            rows.build_claims()
            rows.build_members()
    if whole:  # after a night's change, autovacuum keeps the statistics
        for table in [*KEYS, "claim_line", "adjustment"]:
            execute(db, "analyze (skip_locked) :table", table=identifier(f"core.{table}"))
    _describe_codes(db, source)
    execute(db, "core/record_build.sql", recipe=_recipe(source, settings), file_ids=file_ids, **params)
    if source.has_calendar:
        execute(db, "core/news.sql", **params)
        execute(db, "core/daily_counts.sql", **params)


def shard_count(db: Connection, settings: Settings, file_ids: list[int]) -> int:
    """About how many shards the members of these files would fill."""
    rows = sum(file.rows_loaded or 0 for file in _files(db, file_ids))
    return math.ceil(rows / (ROWS_A_MEMBER * settings.operations.shard_members))


def plan_shards(db: Connection, source: Source, settings: Settings, file_ids: list[int]) -> list[int]:
    """Cut a large first build into shards, which `build` completes. Gives those that are still to be built.

    Shards commit apart, so this is only for a source of which nothing is built or published. A layout that brings
    rows together first would do that again for each shard.
    """
    folder, params = folder_of(source), _params(source, settings)
    count = min(2 ** round(math.log2(shard_count(db, settings, file_ids))), MOST_SHARDS)  # even on 2, 4 or 8 workers
    if not staging.is_staged(folder) or staging.preparations(folder):
        return []
    if execute(db, "core/shards/is_in_use.sql", **params).scalar():
        return []
    if not _shards(db, source, settings, file_ids):
        files = _files(db, file_ids)
        _list_files(db, settings, files, files)
        with staging.staged(db, folder, params) as staged:
            staged.run("core/clear.sql", "core/staging/resends.sql")
            staged.run("core/shards/plan.sql", shards=count, inputs=digest(_recipe(source, settings), file_ids))
    return [shard.shard for shard in _shards(db, source, settings, file_ids) if not shard.is_done]


def build_shard(db: Connection, source: Source, settings: Settings, file_ids: list[int], number: int) -> None:
    """Build one planned shard's claims in the caller's transaction, unless it is done or the files have changed."""
    shards = _shards(db, source, settings, file_ids)
    claim = "update core.build_shard set is_done = true where (source, shard) = (:source, :shard) and not is_done"
    if shards and execute(db, claim, source=source.name, shard=number).rowcount:
        files = _files(db, file_ids)
        _list_files(db, settings, files, files)
        with staging.staged(db, folder_of(source), _params(source, settings)) as rows:
            rows.select_shards([number], len(shards), shards[0].linked_members)
            rows.build_claims()


def _build_whole(db: Connection, folder: str, params: dict[str, Any], shards: list[Row[Any]]) -> None:
    """All that the shards have not built."""
    with staging.staged(db, folder, params) as rows:
        if shards:
            left = [shard.shard for shard in shards if not shard.is_done]
            rows.select_shards(left, len(shards), shards[0].linked_members)
        else:
            rows.run("core/clear.sql", "core/staging/resends.sql")
            rows.select_shards([0], 1, [])
        rows.build_claims()
        rows.build_members()
        rows.run("delete from core.build_shard where source = :source", *files_in(folder, "indexes.sql"))


def _build_stated(db: Connection, folder: str, params: dict[str, Any]) -> None:
    """For files with no adjustments, whose rows state each claim and member outright."""
    execute(db, "core/clear.sql", **params)
    execute(db, "core/everything.sql", **params)
    steps = files_in(folder)
    for table in KEYS:
        if (sql := f"{folder}/{table}.sql") in steps:
            add_versions(db, params["source"], table, render(db, sql, **params))
    if (sql := f"{folder}/claim_line.sql") in steps:
        execute(db, "analyze core.claim (source)")
        execute(db, sql, **params)


def _params(source: Source, settings: Settings) -> dict[str, Any]:
    return {"source": source.name, "lag_days": settings.history_lag_days}


def _files(db: Connection, file_ids: list[int]) -> Sequence[Row[Any]]:
    return execute(db, "select * from ledger.file where file_id = any(:ids)", ids=file_ids).all()


def _list_files(db: Connection, settings: Settings, files: Sequence[Row[Any]], new: Sequence[Row[Any]]) -> None:
    new_ids = {file.file_id for file in new}
    listed = [_with_conventions(file, settings) | {"is_new": file.file_id in new_ids} for file in files]
    execute(db, "core/files.sql", files=json.dumps(listed))


def _shards(db: Connection, source: Source, settings: Settings, file_ids: list[int]) -> list[Row[Any]]:
    """The shards that were planned for these files, rules and settings."""
    sql = "select * from core.build_shard where (source, inputs) = (:source, :inputs) order by shard"
    return list(execute(db, sql, source=source.name, inputs=digest(_recipe(source, settings), file_ids)))


def _built_alike(db: Connection, source: Source, settings: Settings) -> list[int] | None:
    """The files that core holds, if today's rules and settings built it."""
    sql = "select file_ids from core.build where (source, recipe) = (:source, :recipe)"
    return execute(db, sql, source=source.name, recipe=_recipe(source, settings)).scalar()


def _recipe(source: Source, settings: Settings) -> str:
    rules = [*(staging.RULES if staging.is_staged(folder_of(source)) else ()), folder_of(source)]
    steps = [*DERIVED, *files_in("views", "2[2-9]*.sql"), *(sql for rule in rules for sql in files_in(rule))]
    tables = {table.name for table in source.tables}
    mappings = [each.model_dump(include=CONVENTIONS) for each in settings.ingest.mappings if each.table in tables]
    return digest(settings.history_lag_days, mappings, [statement(sql) for sql in steps])


def _only_adds(old: list[Row[Any]], new: list[Row[Any]]) -> bool:
    """A file changes what the others of its delivery say if it marks them as complete, or rejects lines of theirs."""
    complete = {file.delivered_on for file in old + new if file.raw_table is None}
    begun = {file.delivered_on for file in old}
    return not any(file.delivered_on in begun and (file.rows_rejected or file.delivered_on in complete) for file in new)


def _known_on(file: Row[Any]) -> date:
    return file.delivered_on or date.min


def _with_conventions(file: Row[Any], settings: Settings) -> dict[str, Any]:
    mapping = settings.ingest.mapping_for(file.raw_table, "/".join(filter(None, [file.path, file.part])))
    stated = {"row_kind": mapping.rows, "claim_amounts": mapping.claim_amounts} if mapping else {}
    return {"file_id": file.file_id, **stated}


def _describe_codes(db: Connection, source: Source) -> None:
    from claimwatch import codes

    describers = {"diagnosis": codes.describe, "drg": codes.describe_drg, "drg type": codes.drg_type}
    describers["severity"] = lambda code: codes.complications().get(code, "neither")
    found = execute(db, "core/undescribed.sql", source=source.name).all()
    if rows := [(kind, code, words) for kind, code in found if (words := describers[kind](code))]:
        kinds, described, texts = map(list, zip(*rows, strict=True))
        sql = "insert into core.description select :source, * from unnest(:kinds, :codes, :texts)"
        execute(db, sql, source=source.name, kinds=kinds, codes=described, texts=texts)
