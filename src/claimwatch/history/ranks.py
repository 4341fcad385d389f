"""A version's ranks, worked out from the last version's and the rows that changed. They are stored in blocks by slot.

Rank 1 is the highest score, and ties go by key. A slot with no row or no score has 0.
"""

import math
from typing import Any

import numpy as np
from sqlalchemy import Connection

from claimwatch.history.table import ScoreTable
from claimwatch.warehouse import copy
from claimwatch.warehouse.statements import execute, identifier, integers

BLOCK = 256
SLOTS_AT_ONCE = 4096 * BLOCK
ARRAY_HEAD = (1, 0, 23, BLOCK, 1)
"""Of an array in Postgres's binary format: dimensions, nulls, type, size and first index. Then come each element's
length and value."""


def rank(db: Connection, table: ScoreTable, last_edition_id: int | None, params: dict[str, Any]) -> None:
    """Store the ranks of the version that is being closed."""
    keys = {f"{row}_key": identifier(*(f"{row}.{name}" for name in table.key)) for row in ("added", "next")}
    added = copy.read_arrow(db, "history/placed.sql", key=identifier(*table.key), **keys, **params)
    ended = execute(db, "select slot from (:changes) as changes where change = -1", **params).scalars().all()
    ranks = _stored(db, last_edition_id, params["slots"])
    count = merge(ranks, np.array(ended, int), added["slot"].to_numpy(), added["next_slot"].to_numpy())
    _store(db, params["edition_id"], ranks)
    last = execute(db, "select scores.top_ranks()").scalar_one() if table.is_long else count
    listed = np.flatnonzero((ranks > 0) & (ranks <= last))
    execute(
        db, "history/note_ranks.sql", count=count, listed=integers(listed[np.argsort(ranks[listed])].tolist()), **params
    )


def merge(ranks: np.ndarray, ended: np.ndarray, added: np.ndarray, following: np.ndarray) -> int:
    """Change ranks by slot in place, and count them. The added slots are in order, each with the next slot."""
    end = int(ranks.max(initial=0)) + 1
    gone = np.sort(ranks[ended][ranks[ended] > 0])
    ranks[ended] = 0
    # Each added row goes before an old rank: that of the first row after it which is not new itself.
    before = np.where((following >= 0) & (ranks[following] > 0), ranks[following], end).astype(np.int32)
    before = np.minimum.accumulate(before[::-1])[::-1]
    shift = np.zeros(end + 1, np.int32)
    np.add.at(shift, before, 1)
    np.add.at(shift, gone, -1)
    np.cumsum(shift, out=shift)
    for start in range(0, len(ranks), SLOTS_AT_ONCE):
        ranks[start : start + SLOTS_AT_ONCE] += shift[ranks[start : start + SLOTS_AT_ONCE]]
    ranks[added] = before - np.searchsorted(gone, before) + np.arange(len(added))
    return end - 1 - len(gone) + len(added)


def _stored(db: Connection, edition_id: int | None, slots: int) -> np.ndarray:
    ranks = np.zeros(math.ceil(slots / BLOCK) * BLOCK, np.int32)
    sql = """
        select array_send(ranks) from scores.rank_block
        where edition_id = :edition_id and block >= :first and block < :until order by block
    """
    for start in range(0, slots if edition_id else 0, SLOTS_AT_ONCE):
        sent = execute(db, sql, edition_id=edition_id, first=start // BLOCK, until=(start + SLOTS_AT_ONCE) // BLOCK)
        part = np.frombuffer(b"".join(block[4 * len(ARRAY_HEAD) :] for block in sent.scalars()), ">i4")[1::2]
        ranks[start : start + len(part)] = part
    return ranks


def _store(db: Connection, edition_id: int, ranks: np.ndarray) -> None:
    """As text, the ranks of a million claims would take longer than all else that closing does."""
    for start in range(0, len(ranks), SLOTS_AT_ONCE):
        blocks = ranks[start : start + SLOTS_AT_ONCE].reshape(-1, BLOCK)
        rows = np.empty((len(blocks), len(ARRAY_HEAD) + 2 * BLOCK), ">i4")
        rows[:, : len(ARRAY_HEAD)], elements = ARRAY_HEAD, rows[:, len(ARRAY_HEAD) :]
        elements[:, ::2], elements[:, 1::2] = 4, blocks
        numbered = enumerate(rows, start // BLOCK)
        cells = ([edition_id.to_bytes(4), block.to_bytes(4), row.tobytes()] for block, row in numbered)
        copy.write_binary(db, "scores.rank_block", cells)
