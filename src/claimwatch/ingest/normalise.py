"""When two spellings are the same word."""

import re
import unicodedata

# What programs write where there is no value, whatever the column. Arrow reads this pattern too.
BLANK = (
    r"^(?i:|n/?a|null|\(null\)|<null>|\[null\]|\(blank\)|nan|nat|none|<na>|\\n|[~.]+|\?|-{1,3}"
    r"|(0000-00-00|0001-01-01|1000-01-01|0?1/0?0/1900)( 0?0:00(:00)?)?)$"
)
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
    return "" if re.match(BLANK, text) else text
