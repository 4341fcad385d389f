"""The titles of MS-DRGs, from the CMS definitions manuals that the drgpy package carries."""

import re
from functools import cache

NEWEST, OLDEST = None, "v36"


def describe_drg(drg: str) -> str | None:
    """The title of an MS-DRG of three digits, such as 291, current or retired since 2018. An APR-DRG has none."""
    if not re.fullmatch(r"\d{3}", drg):
        return None
    return _titles(NEWEST).get(drg) or _titles(OLDEST).get(drg)


@cache
def _titles(version: str | None) -> dict[str, str]:
    from drgpy.msdrg import DRGEngine

    return {drg: entry["desc"] for drg, entry in DRGEngine(version).drgmap.items()}
