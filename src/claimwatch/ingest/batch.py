"""What every file format yields: rows of text cells."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from claimwatch.ingest.layout import Header


@dataclass(frozen=True)
class MalformedRow:
    """A record that does not split into the header's columns."""

    record: int
    cause: str
    cells: list[str]
    """Its cells as far as they can be told apart. They are never stored, as any of them could be a name."""


@dataclass(frozen=True)
class Batch:
    header: Header
    records: np.ndarray
    """The number of each row. The first row of data is record 1, and blank rows have no number."""
    cells: dict[int, pa.Array]
    """The columns that are read, by their place in the header."""
    malformed: list[MalformedRow] = field(default_factory=list)
    lacks_line_end: bool = False
    """It ends the file in the middle of a line, or so it may be."""
