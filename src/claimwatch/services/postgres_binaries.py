"""Finds Postgres's programs on this machine, or installs conda-forge's build."""

import asyncio
import logging
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from claimwatch.errors import Unavailable
from claimwatch.warehouse.migrations import OLDEST_POSTGRES

log = logging.getLogger(__name__)

INSTALLED = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/postgresql*/bin")
DOWNLOADED_MAJOR = 17


def installed(major: int | None, program: str = "postgres") -> Iterator[Path]:
    """Folders that hold a program, of the given major version if one is needed."""
    on_path = [Path(found).resolve().parent for found in [shutil.which(program)] if found]
    for folder in on_path + [path for glob in INSTALLED for path in sorted(Path("/").glob(glob), reverse=True)]:
        found = _major_version(folder / program)
        if found and (found == major if major else found >= OLDEST_POSTGRES):
            yield folder


def downloaded(parent: Path, major: int | None) -> Path:
    """The folder of conda-forge's server under `parent`, installing it on first use."""
    major = major or DOWNLOADED_MAJOR
    prefix = parent / f"conda-{major}"
    if not (prefix / ".complete").exists():
        log.info("Installing Postgres %s from conda-forge, once", major)
        try:
            asyncio.run(_install(prefix, major))
        except Exception as error:
            raise Unavailable(
                f"Postgres {major} is not installed and conda-forge's build could not be fetched ({error})."
                " Install Postgres, or set CLAIMWATCH_DATABASE_URL."
            ) from None
        (prefix / ".complete").touch()
    return prefix / "bin"


def _major_version(program: Path) -> int | None:
    if not os.access(program, os.X_OK):
        return None
    banner = subprocess.run([program, "--version"], capture_output=True, text=True).stdout
    found = re.search(r"\) (\d+)", banner)
    return int(found[1]) if found else None


async def _install(prefix: Path, major: int) -> None:
    import rattler

    packages = await rattler.solve(
        ["conda-forge"], [f"postgresql {major}.*"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(packages, target_prefix=prefix, show_progress=False)
