"""What every model is: a name and immutable settings that a fit file can hold."""

from __future__ import annotations

import dataclasses
import inspect
import math
from collections.abc import Mapping
from importlib import import_module
from numbers import Integral, Real
from typing import Any, ClassVar, Self, dataclass_transform

from ..datasets.errors import InputError
from ..datasets.files import PathLike
from ..datasets.grammar import Grammar
from ..datasets.tree import Tree
from ..datasets.views import html_view

_PACKAGE = __name__.rpartition(".")[0]
_BUILT_IN: dict[str, type[Settings]] = {}


@dataclass_transform(frozen_default=True)
class Settings:
    """A subclass becomes a frozen dataclass: its annotated attributes are its arguments."""

    in_older_files: ClassVar[Mapping[str, Any]] = {}
    """The value of a setting in fit files from before it existed, where that is not its default.

    A class names only its own: those of its parents hold too.
    """

    def __init_subclass__(cls) -> None:
        # `discount = 0.1` without an annotation is meant as a new default, too.
        own = inspect.get_annotations(cls)
        inherited = _fields(cls) if hasattr(cls, "__dataclass_fields__") else ()
        cls.__annotations__ = {f.name: f.type for f in inherited if f.name in vars(cls)} | own
        dataclasses.dataclass(frozen=True, repr=False)(cls)
        if cls.__module__.startswith(f"{_PACKAGE}."):
            _BUILT_IN[cls.__name__] = cls

    def __post_init__(self) -> None:
        """Refuse settings that are out of range."""

    @property
    def settings(self) -> dict[str, Any]:
        """Each setting by name."""
        return {field.name: getattr(self, field.name) for field in _fields(self)}

    def to_json(self) -> dict[str, Any]:
        """The class name and the settings as plain values."""
        cls = type(self)
        return {
            "class": cls.__name__,
            "built_in": _BUILT_IN.get(cls.__name__) is cls,
            "settings": {name: encode(value) for name, value in self.settings.items()},
        }

    def matches(self, saved: Mapping[str, Any]) -> bool:
        """Whether `to_json` gave this. A newer setting must be as in older files, or at default."""
        values = {field.name: field.default for field in _fields(self)} | self._lacking(saved)
        newer = {name: encode(value) for name, value in values.items()}
        return self.to_json() == {**saved, "settings": newer | saved["settings"]}

    def as_when_saved(self, saved: Mapping[str, Any]) -> Self:
        """These settings, but those left at a default that is newer than the file are as in it."""
        defaults = {field.name: field.default for field in _fields(self)}
        lacking = self._lacking(saved).items()
        former = {name: value for name, value in lacking if getattr(self, name) == defaults[name]}
        return type(self)(**self.settings | former) if former else self

    @classmethod
    def _lacking(cls, saved: Mapping[str, Any]) -> dict[str, Any]:
        """The part of `in_older_files` that applies to this file."""
        tables = (vars(parent).get("in_older_files", {}) for parent in reversed(cls.__mro__))
        return {k: v for table in tables for k, v in table.items() if k not in saved["settings"]}

    @staticmethod
    def from_json(saved: Mapping[str, Any], path: PathLike | None = None) -> Any:
        """Make a built-in model or prior again from `to_json`."""
        name = saved["class"]
        if saved["built_in"]:
            # Classes register themselves when the package first hands them out.
            getattr(import_module(_PACKAGE), name, None)
        if not saved["built_in"] or name not in _BUILT_IN:
            raise InputError(f"was fitted with your own {name}; pass it as load(path, model)", path)
        cls, given = _BUILT_IN[name], {k: _decode(v, path) for k, v in saved["settings"].items()}
        return cls(**cls._lacking(saved), **given)

    def __repr__(self) -> str:
        changed = [
            f"{field.name}={value!r}"
            for field in _fields(self)
            if repr(value := getattr(self, field.name)) != repr(field.default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"


class Model(Settings):
    """A theory with its settings."""

    family: ClassVar[str]
    """Which part of `inference` fits it."""

    @property
    def name(self) -> str:
        """The name in tables and figures."""
        return type(self).__name__

    def _repr_html_(self) -> str:
        import pandas as pd

        rows = [(name, repr(value)) for name, value in self.settings.items()]
        summary = (type(self).__doc__ or "").partition("\n")[0]
        return html_view(self.name, pd.DataFrame(rows, columns=["setting", "value"]), summary)


def require_positive(name: str, value: Any, *, or_zero: bool = False) -> float:
    """A finite number above zero."""
    if not _is_number(value) or not (0 < value < math.inf or (or_zero and value == 0)):
        wanted = "zero or a positive number" if or_zero else "a positive number"
        raise InputError(f"{name} must be {wanted}, not {value!r}")
    return float(value)


def require_fraction(name: str, value: Any) -> float:
    """A number from zero up to, but not including, one."""
    if not _is_number(value) or not 0 <= value < 1:
        raise InputError(f"{name} must be at least 0 and below 1, not {value!r}")
    return float(value)


def require_whole(name: str, value: Any, least: int = 1) -> int:
    """A whole number of at least `least`."""
    if not _is_number(value) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)


def require_one_of(name: str, value: Any, *allowed: str) -> None:
    """One of the named options."""
    if value not in allowed:
        raise InputError(f"{name} must be {' or '.join(map(repr, allowed))}, not {value!r}")


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _fields(settings: Any) -> tuple[dataclasses.Field[Any], ...]:
    return dataclasses.fields(settings)


def encode(value: Any) -> Any:
    """A setting as the plain values that a fit file holds."""
    if value is None or isinstance(value, str | bool):
        return value
    if _is_number(value):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, Settings):
        return {"settings": value.to_json()}
    if isinstance(value, Tree):
        return {"tree": str(value)}
    if isinstance(value, Grammar):
        return {"grammar": value.to_json()}
    if isinstance(value, Mapping):
        return {"mapping": [[encode(key), encode(item)] for key, item in value.items()]}
    if isinstance(value, set | frozenset):
        return [encode(item) for item in sorted(value, key=str)]
    if isinstance(value, tuple | list):
        return [encode(item) for item in value]
    return {"code": getattr(value, "__name__", type(value).__name__)}


def _decode(value: Any, path: PathLike | None) -> Any:
    match value:
        case list():
            return tuple(_decode(item, path) for item in value)
        case {"settings": saved}:
            return Settings.from_json(saved, path)
        case {"tree": text}:
            return Tree.parse(text)
        case {"grammar": saved}:
            return Grammar(**saved)
        case {"mapping": pairs}:
            return dict(_decode(pairs, path))
        case {"code": name}:
            raise InputError(f"was fitted with your own {name}; pass load(path, model)", path)
    return value
