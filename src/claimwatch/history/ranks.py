"""Ranks an edition's rows, in the blocks that history stores."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

BLOCK = 256


def rank_blocks(rows: pa.Table, key: tuple[str, ...], slots: int) -> pa.Table:
    """The rows of scores.rank_block, from each row's slot, score and key.

    Rank 1 is the highest score, and ties go by key. A row with no score has a null rank; a slot with no row has 0.
    """
    order = pc.sort_indices(rows, [("score", "descending"), *((name, "ascending") for name in key)])
    in_order = rows["slot"].to_numpy()[order.to_numpy()]
    ranks = np.zeros(slots, np.int32)
    ranks[in_order] = np.arange(1, len(rows) + 1)
    texts = pa.array(ranks, mask=ranks > len(rows) - rows["score"].null_count).cast(pa.large_string())
    blocks = pa.LargeListArray.from_arrays(np.r_[0:slots:BLOCK, slots], texts.fill_null("null"))
    joined = pc.binary_join(blocks, pa.scalar(",", pa.large_string()))
    return pa.table({"block": np.arange(len(blocks)), "ranks": pc.replace_substring_regex(joined, "^(.*)$", r"{\1}")})
