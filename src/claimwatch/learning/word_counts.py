"""Free text as a feature: for each row, its words' hashes with their counts, packed as bytes.

Packed counts take a quarter of the text's room, and a model fitted on hashes holds no word of any note.
"""

from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from claimwatch.codes import clinical_words

WORDS = pd.ArrowDtype(pa.large_binary())
"""The dtype that marks a feature as counted words. Joining two cells' bytes adds their counts."""
ENTRY = np.dtype([("word", "<u4"), ("count", "u1")])
SHORTEST_WORD = 3
# For each byte, its lower-case letter, or a space.
LETTERS = np.frombuffer(bytes(b if b in range(ord("a"), ord("z") + 1) else 32 for b in bytes(range(256)).lower()), "u1")


def count_words(texts: pd.Series) -> pd.Series:
    """The words of each text, without the commonest words of English."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    text = _whole(texts.fillna(""), pa.large_string())
    _, offsets, data = text.buffers()
    letters = pa.py_buffer(LETTERS[np.frombuffer(data or b"", "u1")])
    lists = pc.ascii_split_whitespace(pa.Array.from_buffers(text.type, len(text), [None, offsets, letters]))
    encoded = lists.flatten().dictionary_encode()
    words = encoded.dictionary.to_pandas()
    wanted = ((words.str.len() >= SHORTEST_WORD) & ~words.isin(ENGLISH_STOP_WORDS)).to_numpy()
    hashes, places = np.unique(_hashes(words), return_inverse=True)
    found = encoded.indices.to_numpy()
    cells = (wanted[found].astype(np.int32), places.astype(np.int32)[found], lists.offsets.to_numpy().copy())
    counts = sparse.csr_matrix(cells, shape=(len(text), len(hashes)))
    counts.eliminate_zeros()
    counts.sum_duplicates()
    entries = np.empty(counts.nnz, ENTRY)
    entries["word"], entries["count"] = hashes[counts.indices], counts.data.clip(max=255)
    return _packed(counts.indptr, entries).set_axis(texts.index)


def added_up(words: pd.Series, rows: np.ndarray, size: int) -> pd.Series:
    """One cell for each of `size` rows, from cells that each belong to one of them."""
    starts, entries = unpack(words.iloc[np.argsort(rows, kind="stable")])
    return _packed(starts[np.searchsorted(np.sort(rows), np.arange(size + 1))], entries)


def unpack(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Where each row's entries start, with the end of the last; and the entries."""
    cells = pa.array(column)
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    _, offsets, data = cells.buffers()
    starts = np.frombuffer(offsets, np.int64)[cells.offset :][: len(cells) + 1]
    return (starts - starts[0]) // ENTRY.itemsize, np.frombuffer(data or b"", "u1")[starts[0] : starts[-1]].view(ENTRY)


def clinical_word(word_hash: int) -> str | None:
    """The word with this hash, only if it is in the clinical vocabulary."""
    return _clinical_words().get(word_hash)


@cache
def _clinical_words() -> dict[int, str]:
    words = sorted(clinical_words())
    return dict(zip(_hashes(pd.Series(words)).tolist(), words, strict=True))


def _packed(starts: np.ndarray, entries: np.ndarray) -> pd.Series:
    buffers = [None, pa.py_buffer(starts.astype(np.int64) * ENTRY.itemsize), pa.py_buffer(entries.view("u1"))]
    return pd.Series(pd.arrays.ArrowExtensionArray(pa.Array.from_buffers(pa.large_binary(), len(starts) - 1, buffers)))


def _hashes(words: pd.Series) -> np.ndarray:
    return pd.util.hash_array(words.to_numpy(object), categorize=False).astype(np.uint32)


def _whole(column: pd.Series, kind: pa.DataType) -> pa.Array:
    """A copy in one piece, whose buffers start with its first cell."""
    cells = pa.array(column, kind)
    return pa.concat_arrays([pa.array([], kind), *(cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells])])
