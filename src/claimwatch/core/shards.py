"""Cuts a large first build into shards of members, whose claims are built side by side. `build` completes it.

Shards commit apart, so they are only for a source of which nothing is built or published. A layout that brings rows
together first has none, as it would do that again for each.
"""

import math
from typing import Any

from sqlalchemy import Row

from claimwatch.bundle import digest
from claimwatch.core import staging
from claimwatch.core.inputs import BuildInputs
from claimwatch.warehouse.statements import execute

ROWS_A_MEMBER = 30
"""Before a build, members can only be told from the rows."""
MOST_SHARDS = 16
"""Each shard looks through all the raw rows for its own."""


def shard_count(inputs: BuildInputs) -> int:
    """About how many shards the members of these files would fill."""
    rows = sum(file.rows_loaded or 0 for file in inputs.files)
    return math.ceil(rows / (ROWS_A_MEMBER * inputs.settings.operations.shard_members))


def planned(inputs: BuildInputs) -> list[Row[Any]]:
    """The shards that were planned for these very inputs."""
    sql = "select * from core.build_shard where (source, inputs) = (:source, :inputs) order by shard"
    return list(execute(inputs.db, sql, inputs=_name(inputs), **inputs.params))


def plan(inputs: BuildInputs) -> list[int]:
    """In the caller's transaction. Gives the shards that are still to be built."""
    can_be_cut = staging.is_staged(inputs.folder) and not staging.preparations(inputs.folder)
    if not can_be_cut or execute(inputs.db, "core/shards/is_in_use.sql", **inputs.params).scalar():
        return []
    if not planned(inputs):
        count = min(2 ** round(math.log2(shard_count(inputs))), MOST_SHARDS)  # even on 2, 4 or 8 workers
        inputs.list_files()
        with staging.staged(inputs.db, inputs.folder, inputs.params) as rows:
            rows.clear()
            rows.run("core/shards/plan.sql", shards=count, inputs=_name(inputs))
    return [shard.shard for shard in planned(inputs) if not shard.is_done]


def build_shard(inputs: BuildInputs, number: int) -> None:
    """Build one shard's claims in the caller's transaction, unless it is done or the inputs have changed."""
    take = "update core.build_shard set is_done = true where (source, shard) = (:source, :shard) and not is_done"
    if (shards := planned(inputs)) and execute(inputs.db, take, shard=number, **inputs.params).rowcount:
        inputs.list_files()
        with staging.staged(inputs.db, inputs.folder, inputs.params) as rows:
            rows.select_shards([number], len(shards), shards[0].linked_members)
            rows.build_claims()


def _name(inputs: BuildInputs) -> str:
    return digest(inputs.recipe, inputs.file_ids)
