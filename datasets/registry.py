"""The named data sets."""

from __future__ import annotations

import inspect
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import TYPE_CHECKING, Any

from . import named
from .errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def names() -> list[str]:
    """The names that `load` takes."""
    return sorted(module.name.replace("_", "-") for module in iter_modules(named.__path__))


def load(name: str, **options: Any) -> Any:
    """A data set by name, such as "english-derivation". `available()` lists them."""
    loader = _module(name).load
    try:
        inspect.signature(loader).bind(**options)
    except TypeError as error:
        raise InputError(f"the data set {name!r}: {error}") from error
    return loader(**options)


def available() -> pd.DataFrame:
    """Each data set's name, summary and credit."""
    import pandas as pd

    rows = [(name, _module(name).SUMMARY, _module(name).CREDIT) for name in names()]
    return pd.DataFrame(rows, columns=["name", "summary", "credit"]).set_index("name")


def embedded_path(file_name: str) -> Path:
    """Where a file that ships with the package is."""
    return Path(__file__).parent / "embedded" / file_name


def _module(name: str) -> ModuleType:
    if name not in names():
        raise InputError(f"there is no data set {name!r}; there are {', '.join(names())}")
    return import_module(f"{named.__name__}.{name.replace('-', '_')}")
