"""Streams a delimited file as batches of text cells."""

import csv
import hashlib
import io
import re
from collections.abc import Iterator
from typing import IO

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from claimwatch.errors import Blocked
from claimwatch.sources.declaration import Table

BLOCK_BYTES = 1 << 22


class Hashed(io.RawIOBase):
    """A stream that hashes what passes through it, so that a file is read once."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream, self.hash = stream, hashlib.sha256()

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        block = self.stream.read(size)
        self.hash.update(block)
        return block


class Records:
    """The declared cells of a file, with each row's record number. The first row of data is record 1."""

    def __init__(self, stream: IO[bytes], table: Table) -> None:
        line = stream.readline(BLOCK_BYTES)
        self.content = Hashed(_without_padding(stream) if b", " in line else stream)
        self.content.hash.update(line)
        self.ragged: list[int] = []
        """Records with more or fewer cells than the header."""
        declared = {plain(header): header for column in table.columns for header in column.headers}
        found = next(csv.reader([line.decode("utf-8-sig")], skipinitialspace=True), [])
        self.names = [declared.get(plain(name), f"unused {place}") for place, name in enumerate(found)]
        self.used = [name for name in self.names if name in declared.values()]
        missing = [c.headers[0] for c in table.columns if c.required and c.headers[0] not in self.used]
        if missing:
            raise Blocked(f"its header lacks {', '.join(missing)}")

    def __iter__(self) -> Iterator[tuple[np.ndarray, pa.RecordBatch]]:
        try:
            reader = arrow_csv.open_csv(
                self.content,
                arrow_csv.ReadOptions(column_names=self.names, block_size=BLOCK_BYTES, use_threads=False),
                arrow_csv.ParseOptions(newlines_in_values=True, invalid_row_handler=self._set_aside),
                arrow_csv.ConvertOptions(include_columns=self.used, column_types=dict.fromkeys(self.used, pa.string())),
            )
        except pa.ArrowInvalid as error:
            if "Empty CSV" in str(error):
                return
            raise
        seen = 0
        for batch in reader:
            places = np.arange(seen + 1, seen + batch.num_rows + 1)
            seen += batch.num_rows
            ragged = np.array(self.ragged, dtype=np.int64)
            yield places + np.searchsorted(ragged - np.arange(len(ragged)), places, side="right"), batch

    def _set_aside(self, row: arrow_csv.InvalidRow) -> str:
        self.ragged.append(row.number)
        return "skip"


def _without_padding(stream: IO[bytes]) -> IO[bytes]:
    """Arrow takes a quote after a space for text, so the standard reader rewrites such a file."""
    tidy = io.StringIO()
    csv.writer(tidy).writerows(csv.reader(io.TextIOWrapper(stream, "utf-8", newline=""), skipinitialspace=True))
    return io.BytesIO(tidy.getvalue().encode())


def plain(name: str) -> str:
    """A header or category value without its case, spacing and quotes."""
    return re.sub(r"[\s_\"']", "", name).lower()
