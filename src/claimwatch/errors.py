"""The errors that claimwatch shows. Their messages never hold a patient value."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class ClaimwatchError(Exception):
    """A failure whose message names the cause and is safe to log."""


class UsageError(ClaimwatchError):
    """A wrong argument or setting."""


class Blocked(ClaimwatchError):
    """A file or a check stops a source until someone mends its input."""


class Unavailable(ClaimwatchError):
    """The warehouse or the inbox is out of reach or out of room; trying again may help."""


@contextmanager
def without_values(*, debug: bool = False) -> Iterator[None]:
    """Replace an unforeseen error by its type and place, since libraries quote cells in their messages."""
    try:
        yield
    except ClaimwatchError:
        raise
    except Exception as error:
        if debug:
            raise
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if Path(frame.filename).is_relative_to(Path(__file__).parent)]
        place = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in ours[-4:])
        raise ClaimwatchError(
            f"Unexpected {type(error).__name__} at {place}. Its text may hold patient values and is withheld;"
            " set CLAIMWATCH_DEBUG=1 in a private terminal to see it."
        ) from None
