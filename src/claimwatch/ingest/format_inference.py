"""What one cell may leave open, and the other cells of its file can settle."""

from collections import defaultdict
from dataclasses import dataclass, field

from claimwatch.errors import Blocked
from claimwatch.settings.ingest import Mapping

MONTH_FIRST, DAY_FIRST = "%m/%d/%Y", "%d/%m/%Y"


class BadCell(Exception):
    """Its message is the cause, and never holds the cell."""


@dataclass
class Ambiguity:
    """One of two ways of writing. Cells that could be either are read by a guess, which the file must bear out."""

    setting: str
    question: str
    way: str
    is_set: bool
    shown: set[str] = field(default_factory=set)
    guessed_in: str = ""
    needs_proof: bool = False

    def guess(self, column: str, *, needs_proof: bool = True) -> str:
        self.guessed_in = self.guessed_in or column
        self.needs_proof |= needs_proof
        return self.way

    def correction(self) -> dict[str, str]:
        """The setting with which to read the file again, if the guess was wrong."""
        if self.is_set or not self.guessed_in or self.shown == {self.way} or not (self.shown or self.needs_proof):
            return {}
        if len(self.shown) != 1:
            raise Blocked(f"in {self.guessed_in}, {self.question}")
        return {self.setting: next(iter(self.shown))}


@dataclass
class Zeros:
    """What a column of ICD codes shows about its leading zeros."""

    lost: set[str] = field(default_factory=set)
    """Its codes that are too short, or that exist only with zeros before them."""
    are_kept: bool = False
    has_letters: bool = False


class InferredFormat:
    """What a file's cells have shown so far."""

    def __init__(self, mapping: Mapping) -> None:
        self.date_format = written = mapping.date_format or ""
        says_order = "%m" in written and "%d" in written and not written.lower().startswith("%y")
        self.order = Ambiguity(
            "date_format",
            f'day and month cannot be told apart. Set ingest.date_format to "{MONTH_FIRST}" or "{DAY_FIRST}"',
            DAY_FIRST if says_order and written.index("%d") < written.index("%m") else MONTH_FIRST,
            says_order,
        )
        self.decimals = Ambiguity(
            "decimal_mark",
            'decimals and thousands cannot be told apart. Set ingest.decimal_mark to "." or ","',
            mapping.decimal_mark or ".",
            mapping.decimal_mark is not None,
        )
        self.zeros: dict[str, Zeros] = defaultdict(Zeros)

    def corrections(self) -> dict[str, str]:
        # 042 shows its loss as 42, but 03842 turns into another disease. So all codes are in doubt.
        # A spreadsheet takes the zeros of a whole file, and pandas those of each column without a letter.
        alone = ({header: zeros} for header, zeros in self.zeros.items() if not zeros.has_letters)
        for columns in (self.zeros, *alone):
            lost = {code: header for header, zeros in columns.items() for code in zeros.lost}
            if len(lost) > 1 and not any(zeros.are_kept for zeros in columns.values()):
                header = min(lost.values())
                raise Blocked(f"the codes in {header} have lost their leading zeros. Export the column as text")
        return self.order.correction() | self.decimals.correction()
