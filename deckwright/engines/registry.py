"""Finds engines: each subpackage here exposes `ENGINE`, and is named as its folder, with hyphens."""

import pkgutil
from functools import cache
from importlib import import_module
from pathlib import Path

from deckwright.engines.base import Engine

TABLETOP = "tabletop"  # any game has it, so no definition names it


@cache
def engine_names() -> list[str]:
    found = pkgutil.iter_modules([str(Path(__file__).parent)])
    return sorted(
        module.name.replace("_", "-") for module in found if module.ispkg and module.name != TABLETOP
    )


def engine_named(name: str) -> type[Engine]:
    return import_module(f"{__package__}.{name.replace('-', '_')}").ENGINE
