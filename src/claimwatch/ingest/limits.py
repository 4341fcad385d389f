"""How large a file may be. Each limit lies far above real files, and is met before memory runs short."""

from claimwatch.errors import Blocked

MB = 1 << 20
CELL_BYTES = MB
LINE_BYTES = 4 * MB
COLUMNS = 2_000
ID_LENGTH = 200
ARCHIVE_MEMBERS = 10_000
# Reading stops once this many rows are bad, if they are also most of those read.
HOPELESS_ROWS = 250_000
# Claims pack to about a tenth of their size. Small files may pack as well as they like.
PACKING_RATIO = 200
ANY_RATIO_BYTES = 64 * MB
# A workbook's texts and styles are held in memory; only its sheets are streamed.
WORKBOOK_TEXT_BYTES = 64 * MB

LONG_CELL = f"it has a cell of more than {CELL_BYTES // MB} MB, the limit"
LONG_LINE = f"it has a line of more than {LINE_BYTES // MB} MB, the limit"
MANY_COLUMNS = f"it has more than {COLUMNS:,} columns, the limit"


def require_size(unpacked: int, packed: int, max_unpacked_gb: float) -> None:
    if unpacked > max_unpacked_gb * 1024 * MB:
        raise Blocked(f"it is larger than ingest.max_unpacked_gb allows ({max_unpacked_gb:g} GB)")
    if unpacked > max(ANY_RATIO_BYTES, PACKING_RATIO * packed):
        raise Blocked(f"it unpacks to more than {PACKING_RATIO} times its size, the limit; if it is sound, unpack it")
