"""Builds a source's core tables from the raw rows of some of its files."""

import logging
from datetime import date
from typing import Any

from sqlalchemy import Connection, Row

from claimwatch.core import shards, staging
from claimwatch.core.inputs import BuildInputs
from claimwatch.core.staging import files_in
from claimwatch.core.versions import KEYS, add_versions
from claimwatch.sources.declaration import Source
from claimwatch.warehouse.statements import execute, identifier, render

log = logging.getLogger(__name__)


def build(inputs: BuildInputs) -> None:
    """Make core what the files state, in the caller's transaction. Files that only add to it cost what they add."""
    if inputs.is_built():
        return
    db, source, folder, kept = inputs.db, inputs.source, inputs.folder, inputs.built_files()
    log.info("%s: building claims and members", source.name)
    old = [file for file in inputs.files if file.file_id in kept]
    new = [file for file in inputs.files if file.file_id not in kept]
    whole = not (staging.is_staged(folder) and old and len(old) == len(kept) and _only_adds(old, new))
    is_newest = not whole and min(map(_known_on, new)) > max(map(_known_on, old))
    # Where a layout brings rows together, any but the newest delivery can change how older files are staged.
    whole = whole or (bool(staging.preparations(folder)) and not is_newest)
    inputs.list_files(kept=() if whole else kept)
    if whole:
        (_build_staged if staging.is_staged(folder) else _build_stated)(inputs)
        for table in [*KEYS, "claim_line", "adjustment"]:  # after a night's change, autovacuum keeps the statistics
            execute(db, "analyze (skip_locked) :table", table=identifier(f"core.{table}"))
    else:
        with staging.staged(db, folder, inputs.params) as rows:
            rows.select_changes(is_newest=is_newest)
            rows.build_claims()
            rows.build_members()
    _describe_codes(db, source)
    execute(db, "core/record_build.sql", recipe=inputs.recipe, file_ids=inputs.file_ids, **inputs.params)
    if source.has_calendar:
        execute(db, "core/news.sql", **inputs.params)
        execute(db, "core/daily_counts.sql", **inputs.params)


def _build_staged(inputs: BuildInputs) -> None:
    """All that no shard has built."""
    with staging.staged(inputs.db, inputs.folder, inputs.params) as rows:
        if planned := shards.planned(inputs):
            left = [shard.shard for shard in planned if not shard.is_done]
            rows.select_shards(left, len(planned), planned[0].linked_members)
        else:
            rows.clear()
            rows.select_shards([0], 1, [])
        rows.build_claims()
        rows.build_members()
        rows.run("delete from core.build_shard where source = :source", *files_in(inputs.folder, "indexes.sql"))


def _build_stated(inputs: BuildInputs) -> None:
    """For files with no adjustments, whose rows state each claim and member outright."""
    db, folder, params = inputs.db, inputs.folder, inputs.params
    execute(db, "core/clear.sql", **params)
    execute(db, "core/everything.sql", **params)
    steps = files_in(folder)
    for table in KEYS:
        if (sql := f"{folder}/{table}.sql") in steps:
            add_versions(db, params["source"], table, render(db, sql, **params))
    if (sql := f"{folder}/claim_line.sql") in steps:
        execute(db, "analyze core.claim (source)")
        execute(db, sql, **params)


def _only_adds(old: list[Row[Any]], new: list[Row[Any]]) -> bool:
    """A file changes what the others of its delivery say if it marks them as complete, or rejects lines of theirs."""
    complete = {file.delivered_on for file in old + new if file.raw_table is None}
    begun = {file.delivered_on for file in old}
    return not any(file.delivered_on in begun and (file.rows_rejected or file.delivered_on in complete) for file in new)


def _known_on(file: Row[Any]) -> date:
    return file.delivered_on or date.min


def _describe_codes(db: Connection, source: Source) -> None:
    from claimwatch import codes

    describers = {"diagnosis": codes.describe, "drg": codes.describe_drg, "drg type": codes.drg_type}
    describers["severity"] = lambda code: codes.complications().get(code, "neither")
    found = execute(db, "core/undescribed.sql", source=source.name).all()
    if rows := [(kind, code, words) for kind, code in found if (words := describers[kind](code))]:
        kinds, described, texts = map(list, zip(*rows, strict=True))
        sql = "insert into core.description select :source, * from unnest(:kinds, :codes, :texts)"
        execute(db, sql, source=source.name, kinds=kinds, codes=described, texts=texts)
