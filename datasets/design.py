"""The table that a regression is fitted to: checked, and with its labels numbered."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_ALIASES = {"lang": "language", "mean_fragmentation": "fragmentation", "n_cells": "cells"}
_NUMBERS: dict[str, tuple[str, Callable[[NDArray[Any]], Any]]] = {
    "number": ("a finite number", np.isfinite),
    "ordered": ("a finite number", np.isfinite),
    "positive": ("a number above zero", lambda x: np.isfinite(x) & (x > 0)),
    "count": ("a whole number from zero up", lambda x: (x >= 0) & (x < 2**53) & (x == np.floor(x))),
}


@dataclass(frozen=True, eq=False)
class Design:
    """Columns of numbers. A column of labels holds each label's place in its `levels`."""

    columns: Mapping[str, NDArray[Any]]
    levels: Mapping[str, list[Any]]

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, kinds: Mapping[str, str]) -> Design:
        """Check the columns named in `kinds`, and carry the others along where they are complete.

        A kind is "label", "ordered" (numbers taken as levels), "number", "positive" or "count".
        """
        import pandas as pd

        if not isinstance(frame, pd.DataFrame):
            raise InputError(f"a regression takes a data frame, not {type(frame).__name__}")
        names = {name: _standard(name, frame, kinds) for name in frame.columns}
        for name in kinds:
            if (found := [names[column] for column in frame.columns].count(name)) != 1:
                problem = "two columns" if found else "no column"
                raise InputError(f"the table has {problem} {name!r}; it needs {', '.join(kinds)}")
        if len(frame) < 2:
            raise InputError("a regression needs at least two rows")
        columns, levels = {}, {}
        for given, column in frame.items():
            name = names[given]
            if name not in kinds and column.isna().any():
                continue
            numeric = pd.api.types.is_numeric_dtype(column)
            kind = kinds.get(name, "label")
            if kind != "label":
                values = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
                wanted, is_valid = _NUMBERS[kind]
                _require(is_valid(values), column, name, wanted)
            elif numeric and name not in kinds:
                kind, values = "number", column.to_numpy(float)
            else:
                _require(column.notna().to_numpy(), column, name, "a label")
                values = column.astype(str).to_numpy()
            if kind in ("label", "ordered"):
                values, labels = pd.factorize(values, sort=True)
                levels[name] = [_plain(label) for label in labels.tolist()]
            columns[name] = values
        if {"correct", "total"} <= kinds.keys():
            given = frame[next(column for column in frame if names[column] == "correct")]
            _require(columns["correct"] <= columns["total"], given, "correct", "at most total")
        return cls(columns, levels)

    def crossing(self, name: str, outer: str, inner: str) -> Design:
        """With a further column of labels, one for each combination of two others that occurs."""
        width = self.size(inner)
        found, codes = np.unique(
            self.columns[outer] * width + self.columns[inner], return_inverse=True
        )
        labels = [
            f"{self.levels[outer][n // width]}:{self.levels[inner][n % width]}" for n in found
        ]
        return Design({**self.columns, name: codes}, {**self.levels, name: labels})

    def take(self, rows: NDArray[Any]) -> Design:
        """Some of the rows, with all the levels."""
        return Design({name: values[rows] for name, values in self.columns.items()}, self.levels)

    def to_frame(self) -> pd.DataFrame:
        """The table again, with its labels."""
        import pandas as pd

        columns = dict(self.columns)
        columns.update({k: np.array(labels)[columns[k]] for k, labels in self.levels.items()})
        return pd.DataFrame(columns)

    def size(self, name: str) -> int:
        """How many levels a column of labels has."""
        return len(self.levels[name])

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))


def _standard(name: object, frame: pd.DataFrame, kinds: Mapping[str, str]) -> str:
    lower = str(name).strip().casefold()
    standard = lower if _ALIASES.get(lower) in frame else _ALIASES.get(lower, lower)
    return standard if standard in kinds else str(name)


def _plain(label: Any) -> Any:
    return int(label) if isinstance(label, float) and label.is_integer() else label


def _require(valid: NDArray[np.bool_], column: pd.Series, name: str, wanted: str) -> None:
    if not valid.all():
        at = int(np.argmin(valid))
        raise InputError(f"row {column.index[at]}: {name} must be {wanted}, not {column.iloc[at]}")
