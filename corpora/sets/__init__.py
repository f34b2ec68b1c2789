"""One script for each public set. Each lists what it offers in `SOURCES`."""

import importlib
import pkgutil

from corpora.source import Source


def all_sources() -> dict[str, Source]:
    """Every set, by its name."""
    scripts = [importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    return {source.name: source for script in scripts for source in script.SOURCES}
