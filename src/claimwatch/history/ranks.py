"""Ranks a version's rows, and writes the ranks in the blocks that history stores."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

BLOCK = 256
SLOTS_AT_ONCE = 4096 * BLOCK
UNSCORED = -1


def ranks_by_slot(rows: pa.Table, key: tuple[str, ...], slots: int) -> np.ndarray:
    """From each row's slot, score and key. Rank 1 is the highest score, and ties go by key. An empty slot has 0."""
    order = pc.sort_indices(rows, [("score", "descending"), *((name, "ascending") for name in key)])
    in_order, scored = rows["slot"].to_numpy()[order.to_numpy()], len(rows) - rows["score"].null_count
    ranks = np.zeros(slots, np.int32)
    ranks[in_order[:scored]] = np.arange(1, scored + 1, dtype=np.int32)
    ranks[in_order[scored:]] = UNSCORED
    return ranks


def blocks(edition_id: int, ranks: np.ndarray) -> Iterator[pa.Table]:
    """The rows of scores.rank_block, where a row with no score has a null rank."""
    for start in range(0, len(ranks), SLOTS_AT_ONCE):
        part = ranks[start : start + SLOTS_AT_ONCE]
        texts = pa.array(part, mask=part == UNSCORED).cast(pa.string()).fill_null("null")
        lists = pa.ListArray.from_arrays(np.r_[0 : len(part) : BLOCK, len(part)], texts)
        yield pa.table(
            {
                "edition_id": np.full(len(lists), edition_id),
                "block": start // BLOCK + np.arange(len(lists)),
                "ranks": pc.binary_join_element_wise("{", pc.binary_join(lists, ","), "}", ""),
            }
        )
