"""One declaration for each source."""

from collections.abc import Callable

from claimwatch.errors import UsageError
from claimwatch.settings import Settings
from claimwatch.sources import claims, cms_bsa, cms_synpuf, hhp, mimic, reference
from claimwatch.sources.declaration import Source

REFERENCE = "reference"
_DECLARATIONS: dict[str, Callable[[Settings], Source]] = {
    "cms_bsa": lambda _: cms_bsa.SOURCE,
    "cms_synpuf": lambda _: cms_synpuf.SOURCE,
    "hhp": lambda _: hhp.SOURCE,
    "mimic3": mimic.mimic3,
    "mimic4": lambda _: mimic.MIMIC4,
    "claims": lambda _: claims.SOURCE,
    REFERENCE: lambda _: reference.SOURCE,
}
NAMES = tuple(name for name in _DECLARATIONS if name != REFERENCE)


def declared(name: str, settings: Settings) -> Source:
    if name not in _DECLARATIONS:
        raise UsageError(f"There is no source {name!r}. The sources are {', '.join(NAMES)}.")
    return _DECLARATIONS[name](settings)
