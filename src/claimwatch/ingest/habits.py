"""What one cell may leave open, and the other cells of its file can settle."""

from dataclasses import dataclass, field

from claimwatch.errors import Blocked
from claimwatch.settings.ingest import Mapping

MONTH_FIRST, DAY_FIRST = "%m/%d/%Y", "%d/%m/%Y"


class BadCell(Exception):
    """Its message is the cause, and never holds the cell."""


@dataclass
class Habit:
    """One of two ways of writing. Cells that could be either are read by a guess, which the file must bear out."""

    setting: str
    puzzle: str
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
            raise Blocked(f"in {self.guessed_in}, {self.puzzle}")
        return {self.setting: next(iter(self.shown))}


class Habits:
    """What a file's cells have shown so far."""

    def __init__(self, mapping: Mapping) -> None:
        self.date_format = written = mapping.date_format or ""
        says_order = "%m" in written and "%d" in written and not written.lower().startswith("%y")
        self.order = Habit(
            "date_format",
            f'day and month cannot be told apart. Set ingest.date_format to "{MONTH_FIRST}" or "{DAY_FIRST}"',
            DAY_FIRST if says_order and written.index("%d") < written.index("%m") else MONTH_FIRST,
            says_order,
        )
        self.decimals = Habit(
            "decimal_mark",
            'decimals and thousands cannot be told apart. Set ingest.decimal_mark to "." or ","',
            mapping.decimal_mark or ".",
            mapping.decimal_mark is not None,
        )
        self.codes_too_short: dict[str, str] = {}
        """For each ICD code that has lost a leading zero, its column."""
        self.has_leading_zeros = False

    def corrections(self) -> dict[str, str]:
        # 042 shows its loss as 42, but 0389 turns into another disease. So the whole file is in doubt.
        if len(self.codes_too_short) > 1 and not self.has_leading_zeros:
            column = next(iter(self.codes_too_short.values()))
            raise Blocked(f"the codes in {column} have lost their leading zeros. Export the column as text")
        return self.order.correction() | self.decimals.correction()
