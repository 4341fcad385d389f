"""Writes made-up files of every source, in its publisher's layout. No row describes a real person."""

import json
import math
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from pandas import DateOffset

from claimwatch.errors import UsageError
from claimwatch.synthetic.layouts import claims, cms_bsa, cms_cclf, cms_rif, cms_synpuf, hhp, mimic3, mimic4
from claimwatch.synthetic.output import Output
from claimwatch.synthetic.simulation import payer

# The ledger takes files in order of path, and this name comes last: see sql/views/11_synthetic_source.sql.
MARKER = "synthetic.json"
DEFAULT_END = date(2025, 6, 8)
NIGHTS = 7
MONTHS, MOST_MONTHS = 3, 11
_UNDATED = {
    "cms_bsa": cms_bsa.write,
    "cms_synpuf": cms_synpuf.write,
    "hhp": hhp.write,
    "mimic3": mimic3.write,
    "mimic4": mimic4.write,
}
_DELIVERED = {"claims": claims.write, "cms_cclf": cms_cclf.write, "cms_rif": cms_rif.write}
SOURCES = (*_UNDATED, *_DELIVERED)


def generate(
    out: Path,
    source: str,
    scale: float,
    seed: int = 0,
    *,
    end: date = DEFAULT_END,
    nights: int = NIGHTS,
    months: int = MONTHS,
    medicare: bool = False,
    overwrite: bool = False,
) -> None:
    """Write <out>/<source>, whole or not at all. Scale 1 is the size of the real files.

    `claims` gets a delivery of three years and then one for each of `nights` days, the last dated `end`.
    Medicare's sources get one for each of `months` months instead, as does `claims` if it has `medicare`'s members.
    """
    if not (math.isfinite(scale) and scale > 0):
        raise UsageError("The scale must be a number above 0.")
    if seed < 0:
        raise UsageError("The seed must be 0 or more.")
    if not 0 <= nights <= payer.HORIZON:
        raise UsageError(f"There can be 0 to {payer.HORIZON} nights.")
    if not 0 <= months <= MOST_MONTHS:
        raise UsageError(f"There can be 0 to {MOST_MONTHS} months.")
    if end.year < 1980:
        raise UsageError("The end must be in 1980 or later.")
    require_room(out, source, overwrite=overwrite)
    recipe: dict[str, object] = {"about": "Made up by `claimwatch generate`.", "scale": scale, "seed": seed}
    with _staged(out) as output:
        if source in _DELIVERED:
            medicare = medicare or source != "claims"
            later, step = (months, "months") if medicare else (nights, "days")
            days = [(end - DateOffset(**{step: before})).date() for before in range(later, -1, -1)]
            recipe |= {"first_delivery": str(days[0])} | ({"medicare": True} if medicare else {})
            _DELIVERED[source](output, payer.Plan(scale, seed, days[0], medicare), payer.deliveries(None, days))
        else:
            _UNDATED[source](output, scale, seed)
        output.close()
        _mark(output.folder, recipe, _files(output.folder))
        if (out / source).is_dir():
            shutil.rmtree(out / source)
        labels_file(out, source).unlink(missing_ok=True)
        _move_in(output, out, source)


def add_night(out: Path, share: float = 0.01) -> date:
    """Add one delivery to generated `claims`, of about this share of its lines, and return its date."""
    plan, last, newest = _generated_plan(out)
    day = max(last + timedelta(round(share * payer.HISTORY)), newest + timedelta(1))
    if (day - plan.first_delivery).days > payer.HORIZON:
        raise UsageError(f"Generated claims end {payer.HORIZON} days after their first delivery.")
    with _staged(out) as output:
        claims.write(output, plan, payer.deliveries(last, [day]))
        _move_in(output, out, "claims")
    return day


def add_full_resend(out: Path) -> date:
    """Send every live claim and member of generated `claims` again, marked FULL, and return the delivery's date."""
    plan, last, newest = _generated_plan(out)
    day = newest + timedelta(1)
    with _staged(out) as output:
        claims.write(output, plan, [payer.Delivery(day, None, last)])
        (output.folder / str(day)).mkdir(exist_ok=True)
        (output.folder / str(day) / "FULL").touch()
        output.labels.unlink(missing_ok=True)
        _move_in(output, out, "claims")
    return day


def labels_file(out: Path, source: str) -> Path:
    """Lists the source's planted claims. It lies outside the source's folder, so no run reads it."""
    return out / "planted" / f"{source}.csv"


def require_room(out: Path, source: str, *, overwrite: bool = False) -> None:
    """Refuse to replace files, unless they are generated ones and `overwrite` says so."""
    if source not in SOURCES:
        raise UsageError(f"There is no source {source!r}. The sources are {', '.join(SOURCES)}.")
    folder, labels = out / source, labels_file(out, source)
    if folder.is_symlink() or folder.is_file():
        raise UsageError(f"{folder} is a link or a file. Move it, or choose another folder.")
    if foreign := _files(folder) - {MARKER, *_recipe(folder).get("files", ())}:
        raise UsageError(
            f"{folder} holds files that were not generated, such as {min(foreign)}. Move them elsewhere first."
        )
    for path in (folder / MARKER, labels):
        if path.exists() and not overwrite:
            raise UsageError(f"{out} already holds a generated {source}. Pass --overwrite to replace it.")


def _files(folder: Path) -> set[str]:
    return {
        path.relative_to(folder).as_posix()
        for path in folder.rglob("*")
        if (path.is_symlink() or not path.is_dir()) and path.name != ".DS_Store"
    }


def _recipe(folder: Path) -> dict[str, Any]:
    """What the marker says of how a folder was generated; nothing if it has none."""
    try:
        return json.loads((folder / MARKER).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}


def _mark(folder: Path, recipe: dict[str, Any], added: set[str]) -> None:
    files = sorted({*recipe.get("files", ()), *added})
    (folder / MARKER).write_text(json.dumps(recipe | {"files": files}, indent=2) + "\n")


@contextmanager
def _staged(out: Path) -> Iterator[Output]:
    """A hidden folder to write in, so that a run never sees half a file."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        with (
            tempfile.TemporaryDirectory(dir=out.absolute(), prefix=".generating-") as stage,
            Output(Path(stage, "files"), Path(stage, "labels.csv")) as output,
        ):
            output.folder.mkdir()
            yield output
    except OSError as error:
        raise UsageError(f"Cannot write in {out}: {error.strerror}.") from None


def _move_in(output: Output, out: Path, source: str) -> None:
    if (out / source).exists():
        _mark(out / source, _recipe(out / source), _files(output.folder))
        for delivery in output.folder.iterdir():
            delivery.rename(out / source / delivery.name)
    else:
        output.folder.rename(out / source)
    if output.labels.exists():
        labels, lines = labels_file(out, source), output.labels.read_text().splitlines(keepends=True)
        labels.parent.mkdir(exist_ok=True)
        with labels.open("a") as file:
            file.writelines(lines[1:] if file.tell() else lines)


def _generated_plan(out: Path) -> tuple[payer.Plan, date, date]:
    """What made the claims in a folder, the date of their last news, and that of their last delivery."""
    recipe = _recipe(out / "claims")
    if not recipe:
        raise UsageError(f"{out} holds no generated claims.")
    folders = sorted((out / "claims").glob("????-??-??"))
    news = [folder for folder in folders if not (folder / "FULL").exists()]
    first = date.fromisoformat(recipe["first_delivery"])
    plan = payer.Plan(recipe["scale"], recipe["seed"], first, recipe.get("medicare", False))
    return plan, date.fromisoformat(news[-1].name), date.fromisoformat(folders[-1].name)
