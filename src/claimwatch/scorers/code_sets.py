"""Turns lists of codes into sets of clinical names, a row of a sparse matrix for each list."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse


@dataclass(frozen=True)
class Sets:
    has: sparse.csr_matrix
    """A column for each name."""
    names: pd.Index

    def named(self, name_of: Callable[[str], str | None]) -> "Sets":
        """The same rows with each name replaced, or dropped where it has no other."""
        return self.named_all(lambda code: filter(None, [name_of(code)]))

    def named_all(self, names_of: Callable[[str], Iterable[str]]) -> "Sets":
        """The same rows with each name replaced by any number of others."""
        found = [(place, name) for place, code in enumerate(self.names) for name in names_of(code)]
        new, names = pd.factorize(pd.Index([name for _, name in found], dtype="str"), sort=True)
        old = np.array([place for place, _ in found], int)
        return Sets(self.has @ pairs(old, new, (len(self.names), len(names))), names)

    def united(self, rows: sparse.csr_matrix) -> "Sets":
        """For each row of the matrix, the union of the sets that it marks."""
        return Sets(rows @ self.has, self.names)

    def only(self, rows: np.ndarray) -> "Sets":
        """The sets of a mask's rows, and the others empty."""
        kept = np.flatnonzero(rows)
        return self.united(pairs(kept, kept, (len(rows), len(rows))))

    def sizes(self) -> np.ndarray:
        return self.has.getnnz(axis=1)

    def flags(self, names: Iterable[str]) -> dict[str, np.ndarray]:
        """For each of the names, the rows that have it."""
        has = dict(zip(self.names, self.has.T.toarray(), strict=True))
        return {name: has.get(name, np.zeros(self.has.shape[0], bool)) for name in names}

    def tokens(self) -> pd.api.extensions.ExtensionArray:
        """Each set as a feature: its names, separated by |."""
        has = self.has.sorted_indices()
        names = pa.array(self.names.tolist(), pa.large_string()).take(has.indices)
        lists = pa.LargeListArray.from_arrays(has.indptr.astype(np.int64), names)
        return pd.array(pc.binary_join(lists, pa.scalar("|", pa.large_string())), dtype="str")


def code_sets(lists: pd.Series) -> Sets:
    """From codes separated by spaces."""
    split = pc.ascii_split_whitespace(pa.table({"codes": lists.fillna("")})["codes"].combine_chunks())
    codes = split.flatten().dictionary_encode()
    shape = (len(lists), len(codes.dictionary))
    has = pairs(pc.list_parent_indices(split).to_numpy(), codes.indices.to_numpy(), shape)
    return Sets(has, pd.Index(codes.dictionary.to_pylist(), dtype="str"))


def pairs(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_matrix:
    return sparse.csr_matrix((np.ones(len(rows), bool), (rows, columns)), shape=shape)
