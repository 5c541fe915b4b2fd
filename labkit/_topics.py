"""Load a package's topic modules when they are first named, as in `plots.selection`."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any


def on_demand(package: str) -> Callable[[str], Any]:
    """Make the module-level `__getattr__` of `package`."""

    def load(name: str) -> Any:
        if not name.isidentifier() or find_spec(f"{package}.{name}") is None:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return import_module(f"{package}.{name}")

    return load
