"""When two spellings are the same word."""

import re
import unicodedata

BLANKS = frozenset({"", "na", "n/a", "null", "(null)", "nan", "nat", "none", "<na>", "\\n"})
# A hyphen or a dot between digits, or before them at the start, is part of the value: 1-2 is not 12.
DECORATION = re.compile(r"""[\s_"']|(?<=[^\W\d])[-.]|[-.](?=[^\W\d])|\.0*$""")


def plain(name: str) -> str:
    """A header or category value without its case, spacing and punctuation."""
    return DECORATION.sub("", unicodedata.normalize("NFKC", name).strip()).casefold()


def bare(cell: str) -> str:
    """A cell without padding, or the marks that make a spreadsheet keep it as text; empty if it means nothing."""
    text = cell.replace("\0", "").strip()
    if marked := re.fullmatch(r"""="(.*)"|'(.*?)'?""", text):
        text = (marked[1] or marked[2] or "").strip()
    return "" if text.lower() in BLANKS else text
