"""MS-DRGs and their complications, from the CMS definitions manuals that the drgpy package carries."""

import re
from functools import cache
from typing import Any, NamedTuple

from claimwatch.codes.tables import stems

NEWEST, OLDEST = None, "v36"


class Manual(NamedTuple):
    drgs: dict[str, dict[str, Any]]
    complications: dict[str, str]


def describe_drg(drg: str) -> str | None:
    """The title of an MS-DRG of three digits, such as 291, current or retired since 2018. An APR-DRG has none."""
    return _entry(drg).get("desc")


def drg_type(drg: str) -> str | None:
    """Whether such an MS-DRG is surgical or medical."""
    return next((name for name in ("surgical", "medical") if _entry(drg).get(f"is_{name}")), None)


@cache
def complications() -> dict[str, str]:
    """MCC or CC, for each ICD-10 diagnosis that is one. A parent may once have been billed, and has its children's."""
    listed = sorted(_manual(NEWEST).complications.items(), key=lambda item: item[1] == "MCC")
    return {f"10:{stem}": level for code, level in listed for stem in stems(code)}


def _entry(drg: str) -> dict[str, Any]:
    if not re.fullmatch(r"\d{3}", drg):
        return {}
    return _manual(NEWEST).drgs.get(drg) or _manual(OLDEST).drgs.get(drg, {})


@cache
def _manual(version: str | None) -> Manual:
    from drgpy.msdrg import DRGEngine

    engine = DRGEngine(version)
    return Manual(engine.drgmap, {code: entry["level"] for code, entry in engine.ccmap.items()})
