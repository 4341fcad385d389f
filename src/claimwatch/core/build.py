"""Builds a source's core tables from the raw rows of some of its files."""

import json
import logging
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

CONVENTIONS = {"files", "table", "rows", "claim_amounts"}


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
    built, file_ids = _built_alike(db, source, settings), sorted(file_ids)
    if built == file_ids:
        return
    log.info("%s: building claims and members", source.name)
    folder, params = folder_of(source), {"source": source.name, "lag_days": settings.history_lag_days}
    files = execute(db, "select * from ledger.file where file_id = any(:ids)", ids=file_ids).all()
    kept = set(built or [])
    old, new = [file for file in files if file.file_id in kept], [file for file in files if file.file_id not in kept]
    whole = not (staging.is_staged(folder) and old and len(old) == len(kept) and _only_adds(old, new))
    is_newest = not whole and min(map(_known_on, new)) > max(map(_known_on, old))
    # Where a layout brings rows together, any but the newest delivery can change how older files are staged.
    whole = whole or (bool(staging.preparations(folder)) and not is_newest)
    listed = [_with_conventions(file, settings) | {"is_new": whole or file.file_id not in kept} for file in files]
    execute(db, "core/files.sql", files=json.dumps(listed))
    if whole:
        execute(db, "core/clear.sql", **params)
    if staging.is_staged(folder):
        staging.build_staged(db, folder, params, whole=whole, is_newest=is_newest)
    else:
        _build_stated(db, folder, params)
    if whole:  # after a night's change, autovacuum keeps the statistics
        for table in [*KEYS, "claim_line"]:
            execute(db, "analyze (skip_locked) :table", table=identifier(f"core.{table}"))
    _describe_codes(db, source)
    execute(db, "core/record_build.sql", recipe=_recipe(source, settings), file_ids=file_ids, **params)


def _build_stated(db: Connection, folder: str, params: dict[str, Any]) -> None:
    """For files with no adjustments, whose rows state each claim and member outright."""
    steps = files_in(folder)
    for table in KEYS:
        if (sql := f"{folder}/{table}.sql") in steps:
            add_versions(db, params["source"], table, render(db, sql, **params))
    if (sql := f"{folder}/claim_line.sql") in steps:
        execute(db, "analyze core.claim (source)")
        execute(db, sql, **params)


def _built_alike(db: Connection, source: Source, settings: Settings) -> list[int] | None:
    """The files that core holds, if today's rules and settings built it."""
    sql = "select file_ids from core.build where (source, recipe) = (:source, :recipe)"
    return execute(db, sql, source=source.name, recipe=_recipe(source, settings)).scalar()


def _recipe(source: Source, settings: Settings) -> str:
    rules = [*(staging.RULES if staging.is_staged(folder_of(source)) else ()), folder_of(source)]
    steps = ["core/versions.sql", *files_in("views", "2[2-9]*.sql"), *(sql for rule in rules for sql in files_in(rule))]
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
    found = execute(db, "core/undescribed.sql", source=source.name).all()
    if rows := [(kind, code, words) for kind, code in found if (words := describers[kind](code))]:
        kinds, described, texts = map(list, zip(*rows, strict=True))
        sql = "insert into core.description select :source, * from unnest(:kinds, :codes, :texts)"
        execute(db, sql, source=source.name, kinds=kinds, codes=described, texts=texts)
