"""One declaration for each source."""

from collections.abc import Callable
from difflib import get_close_matches

from claimwatch.errors import UsageError
from claimwatch.settings import Settings
from claimwatch.sources import claims, cms_bsa, cms_cclf, cms_rif, cms_synpuf, hhp, mimic, reference
from claimwatch.sources.declaration import Source

REFERENCE = "reference"
_DECLARATIONS: dict[str, Callable[[Settings], Source]] = {
    "cms_bsa": lambda _: cms_bsa.SOURCE,
    "cms_synpuf": lambda _: cms_synpuf.SOURCE,
    "hhp": lambda _: hhp.SOURCE,
    "mimic3": mimic.mimic3,
    "mimic4": lambda _: mimic.MIMIC4,
    "claims": lambda _: claims.SOURCE,
    "cms_cclf": lambda _: cms_cclf.SOURCE,
    "cms_rif": lambda _: cms_rif.SOURCE,
    REFERENCE: lambda _: reference.SOURCE,
}
NAMES = tuple(name for name in _DECLARATIONS if name != REFERENCE)


def declared(name: str, settings: Settings) -> Source:
    if name not in _DECLARATIONS:
        raise UsageError(f"There is no source {name!r}. The sources are {', '.join(NAMES)}.")
    _check_mappings(settings)
    return _DECLARATIONS[name](settings)


def _check_mappings(settings: Settings) -> None:
    """A misspelt name in a mapping would leave a column quietly empty."""
    for mapping in settings.ingest.mappings:
        tables = {table.name: table for declare in _DECLARATIONS.values() for table in declare(settings).tables}
        _require_known("table", [mapping.table], list(tables))
        table = tables[mapping.table]
        columns = [*mapping.columns, *mapping.values, *mapping.constants]
        _require_known(f"column of {table.name}", columns, [*table.headers, *mapping.pass_through])


def _require_known(what: str, names: list[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            [nearest] = get_close_matches(name, known, n=1, cutoff=0)
            raise UsageError(f"Wrong setting. ingest.mappings: {name} is no {what}. The nearest is {nearest}.")
