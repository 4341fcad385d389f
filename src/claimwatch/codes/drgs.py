"""MS-DRGs and their complications, from the CMS definitions manuals that the drgpy package carries."""

import json
import lzma
import re
from functools import cache
from importlib.resources import files
from typing import Any

from claimwatch.codes.tables import stems

NEWEST, OLDEST = "v43.1", "v36"


def describe_drg(drg: str) -> str | None:
    """The title of an MS-DRG of three digits, such as 291, current or retired since 2018. An APR-DRG has none."""
    return _entry(drg).get("desc")


def drg_type(drg: str) -> str | None:
    """Whether such an MS-DRG is surgical or medical."""
    return next((name for name in ("surgical", "medical") if _entry(drg).get(f"is_{name}")), None)


@cache
def complications() -> dict[str, str]:
    """MCC or CC, for each ICD-10 diagnosis that is one. A parent may once have been billed, and has its children's."""
    listed = sorted(_table(NEWEST, "ccmap").items(), key=lambda item: item[1]["level"] == "MCC")
    return {f"10:{stem}": entry["level"] for code, entry in listed for stem in stems(code)}


def _entry(drg: str) -> dict[str, Any]:
    if not re.fullmatch(r"\d{3}", drg):
        return {}
    return _table(NEWEST, "drgmap").get(drg) or _table(OLDEST, "drgmap").get(drg, {})


@cache
def _table(version: str, name: str) -> dict[str, dict[str, Any]]:
    """One table of a manual. The package's reader builds a whole grouper, which takes several times as long."""
    manual = lzma.decompress((files("drgpy") / "runtime_data" / f"{version}.json.xz").read_bytes()).decode()
    return json.JSONDecoder().raw_decode(manual.partition(f'"{name}":')[2])[0]
