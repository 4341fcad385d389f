"""Writes delimited files a chunk at a time. The same rows always give the same bytes."""

import gzip
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path
from typing import IO

import numpy as np
from pyarrow import compute as pc

from claimwatch.synthetic.cells import numbered, text, words
from claimwatch.synthetic.simulation.schemes import Scheme
from claimwatch.synthetic.simulation.vocabulary import NONE


class Output(ExitStack):
    """A source's folder, and the file that labels its planted claims."""

    def __init__(self, folder: Path, labels: Path) -> None:
        super().__init__()
        self.folder, self.labels = folder, labels
        self._packed: dict[Path, IO[bytes] | gzip.GzipFile] = {}

    def write(
        self,
        name: str | Path,
        columns: Mapping[str, object],
        header: Sequence[str] = (),
        *,
        quote_header: bool = False,
        newline: str = "\n",
        inner_name: str = "",
        separator: str = ",",
    ) -> None:
        """Add rows to a .csv, .csv.gz or .zip file. A string is a constant; a name only in `header` is empty."""
        path, header = self.folder / name, header or list(columns)
        lines = _lines([columns.get(name, "") for name in header], newline, separator)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            first = separator.join(f'"{name}"' if quote_header else name for name in header)
            lines.insert(0, (first + newline).encode())
        if path.suffix == ".csv":
            # Not held open, since a year of deliveries has more files than a process may hold.
            with path.open("ab") as file:
                file.writelines(lines)
        else:
            self._stream(path, inner_name).writelines(lines)

    def write_fixed(self, name: str, columns: Mapping[str, object], fields: Sequence[tuple[str, int]]) -> None:
        """Add records of fixed width to a file with no header."""
        path, given = self.folder / name, ((columns.get(field, ""), width) for field, width in fields)
        padded = [
            cells.ljust(width) if isinstance(cells, str) else pc.ascii_rpad(text(cells).fill_null(""), width)
            for cells, width in given
        ]
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.writelines(_lines(padded, "\n", ""))

    def label(self, claim_id: object, scheme: np.ndarray, related_claim_id: object = "") -> None:
        """Record the planted ones of some claims."""
        schemes = words([each.name.lower() for each in Scheme], scheme)
        columns = {"claim_id": claim_id, "scheme": schemes, "related_claim_id": related_claim_id}
        planted = {
            name: cells if isinstance(cells, str) else text(cells).filter(scheme != NONE)
            for name, cells in columns.items()
        }
        self.write(self.labels, planted)

    def _stream(self, path: Path, inner_name: str) -> IO[bytes] | gzip.GzipFile:
        if path not in self._packed:
            if path.suffix == ".zip":
                archive = self.enter_context(zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1))
                inner = archive.open(inner_name or f"{path.stem}.csv", "w", force_zip64=True)
                self._packed[path] = self.enter_context(inner)
            else:
                self._packed[path] = self.enter_context(gzip.GzipFile(path, "wb", compresslevel=1, mtime=0))
        return self._packed[path]


def names(header: str) -> list[str]:
    """Column names, where `CODE_*3` stands for CODE_1, CODE_2 and CODE_3."""
    runs = (name.partition("*") for name in header.split())
    return [name for stem, _, count in runs for name in (numbered(stem, range(int(count))) if count else [stem])]


def _lines(columns: list[object], newline: str, separator: str) -> list[bytes]:
    """Arrow's own writer quotes all text or none, and spends as long on an empty column as on a full one."""
    parts: list[object] = []
    for is_constant, run in groupby(columns, lambda cells: isinstance(cells, str)):
        parts += [separator.join(map(str, run))] if is_constant else run  # noqa: B031
    *first, last = map(text, parts)
    last = pc.binary_join_element_wise(last, newline, "", null_handling="replace")
    rows = pc.binary_join_element_wise(*first, last, separator, null_handling="replace")
    return [rows.buffers()[2][: pc.sum(pc.binary_length(rows)).as_py()]] if len(rows) else []
