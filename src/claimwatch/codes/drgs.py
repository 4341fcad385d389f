"""The titles of MS-DRGs and their complications, from the CMS definitions manuals that the drgpy package carries."""

import re
from functools import cache
from typing import Any

from claimwatch.codes.tables import stems

NEWEST, OLDEST = None, "v36"


def describe_drg(drg: str) -> str | None:
    """The title of an MS-DRG of three digits, such as 291, current or retired since 2018. An APR-DRG has none."""
    if not re.fullmatch(r"\d{3}", drg):
        return None
    return _titles(NEWEST).get(drg) or _titles(OLDEST).get(drg)


@cache
def complications() -> dict[str, str]:
    """MCC or CC, for each ICD-10 diagnosis that is one. A parent may once have been billed, and has its children's."""
    listed = sorted(_manual(NEWEST).ccmap.items(), key=lambda item: item[1]["level"])
    return {f"10:{stem}": entry["level"] for code, entry in listed for stem in stems(code)}


@cache
def _titles(version: str | None) -> dict[str, str]:
    return {drg: entry["desc"] for drg, entry in _manual(version).drgmap.items()}


@cache
def _manual(version: str | None) -> Any:
    from drgpy.msdrg import DRGEngine

    return DRGEngine(version)
