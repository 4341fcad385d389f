"""The command line. Each module here registers its own commands."""

import pkgutil
from importlib import import_module

from claimwatch.cli.application import app

__all__ = ["app"]

for module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{module.name}")
