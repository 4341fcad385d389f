"""Reads the user's suites, which are JSON files as Great Expectations saves them."""

import json
import re
from pathlib import Path

from claimwatch.errors import UsageError
from claimwatch.quality.expectations import built
from claimwatch.quality.table_suites import Suite
from claimwatch.settings import Settings
from claimwatch.sources import NAMES, declared


def own_suites(settings: Settings) -> list[Suite]:
    """A file that cannot be used is an error, so that no check is thought to run that does not."""
    if not (folder := settings.quality.suites):
        return []
    if not folder.is_dir():
        raise UsageError(f"quality.suites names {folder.absolute()}, which is not a folder.")
    tables = [table.name for name in NAMES for table in declared(name, settings).tables]
    files = (
        file for file in folder.rglob("*") if not any(name.startswith(".") for name in file.relative_to(folder).parts)
    )
    return [_read(file, tables) for file in sorted(files) if file.suffix.lower() == ".json"]


def _read(file: Path, tables: list[str]) -> Suite:
    try:
        saved = json.loads(file.read_bytes())
        name, expectations = str(saved["name"]), list(saved["expectations"])
    except OSError as error:
        raise UsageError(f"The suite {file} cannot be read ({error.strerror}).") from None
    except (ValueError, KeyError, TypeError) as error:
        place = f" (line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
        raise UsageError(f"{file} is no suite{place}. It must be JSON with a name and expectations.") from None
    table = max((table for table in tables if re.match(rf"{table}(?![a-z0-9])", name)), key=len, default=None)
    if not table:
        raise UsageError(f"The name of the suite in {file} must start with its table's, as in medical_claim.ours.")
    for number, expectation in enumerate(expectations, 1):
        try:
            built(expectation)
        except Exception as error:  # its text may quote the suite's values, which may be members
            raise UsageError(f"Expectation {number} in {file} is not valid: {_fault(error)}.") from None
    return Suite(name, table, expectations)


def _fault(error: BaseException) -> str:
    for cause in (error, error.__cause__, error.__context__):
        if hasattr(cause, "errors"):
            names = sorted({str(fault["loc"][0]) for fault in cause.errors()} - {"__root__"})  # type: ignore[union-attr]
            return f"check its {', '.join(names) or 'kwargs'}"
    return "check its type, its severity and the names of its keys"
