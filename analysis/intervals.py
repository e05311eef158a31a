"""Posterior intervals, and correlations that carry them."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ..datasets.errors import InputError


def bounds(draws: ArrayLike, interval: float = 0.95) -> NDArray[Any]:
    """The low and high ends of the central interval, over the first axis."""
    if not 0 < interval < 1:
        raise InputError(f"interval must be between 0 and 1, not {interval!r}")
    ends = [(1 - interval) / 2, (1 + interval) / 2]
    return np.quantile(np.asarray(draws, float), ends, axis=0)


def correlation(draws: pd.DataFrame, reference: pd.Series, method: str) -> dict[str, float]:
    """Pearson's or Spearman's correlation of each row with `reference`: mean `r`, `low`, `high`.

    The interval is the central 95%, widened if need be to hold the mean.
    It is undefined for fewer than three items, or if either side is constant.
    """
    x, y = draws[reference.index], reference
    if len(y) < 3:
        return dict.fromkeys(["r", "low", "high"], np.nan)
    if method == "spearman":
        x, y = x.rank(axis=1), y.rank()
    rows, target = x.to_numpy(float), y.to_numpy(float)
    rows, target = rows - rows.mean(axis=1, keepdims=True), target - target.mean()
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        r = rows @ target / (np.linalg.norm(rows, axis=1) * np.linalg.norm(target))
        low, high = bounds(r)
    # On a few items nearly all draws have one rank order, and the rest pull the mean past it.
    mean = r.mean() if np.ptp(r) else r[0]
    return {"r": float(mean), "low": float(min(low, mean)), "high": float(max(high, mean))}


def with_interval(value: float, low: float, high: float, digits: int = 3) -> str:
    """A figure for a summary table; an estimator's has no interval."""
    if np.isnan(value):
        return "-"
    return f"{value:.{digits}f}" + (f" [{low:.{digits}f}, {high:.{digits}f}]" if low < high else "")
