"""The errors that claimwatch shows. Their messages never hold a patient value."""

import os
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
        if cause := _system_cause(error):
            raise Unavailable(f"A file or a server is out of reach ({cause}). Mend that, then rerun.") from None
        if isinstance(error, ImportError):
            raise UsageError(f"A library is missing: {error}.") from None
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if Path(frame.filename).is_relative_to(Path(__file__).parent)]
        place = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in ours[-4:])
        raise ClaimwatchError(
            f"Unexpected {type(error).__name__} at {place}. Its text may hold patient values and is withheld;"
            " set CLAIMWATCH_DEBUG=1 in a private terminal to see it."
        ) from None


def _system_cause(error: BaseException | None) -> str | None:
    """What the operating system said, however deep a library wrapped it. It names paths, never cells."""
    while error and not isinstance(error, OSError):
        error = error.__cause__ or error.__context__
    if not isinstance(error, OSError):
        return None
    cause = os.strerror(error.errno) if error.errno and error.errno > 0 else type(error).__name__
    return f"{cause}: {error.filename}" if error.filename else cause
