"""Scores of a classification and of a clustering."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .timeline import Ints

_Z = 1.959963984540054  # the normal quantile of a 95% interval


def rate(name: str, correct: Ints, trials: Ints) -> dict[str, NDArray[np.float64]]:
    """The share that is correct and its Wilson interval; NaN where there were no trials."""
    size = np.where(trials > 0, trials, np.nan)
    share, pull = correct / size, _Z**2 / size
    centre = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * (share * (1 - share) + pull / 4)) / (1 + pull)
    low, high = np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)
    return {name: share, f"{name}_low": low, f"{name}_high": high}


def v_measure(gold: Ints, clusters: Ints) -> float:
    """The harmonic mean of homogeneity and completeness (Rosenberg and Hirschberg 2007)."""
    table = _contingency(gold, clusters)
    apart = _entropy(table.sum(axis=0)) + _entropy(table.sum(axis=1))
    return max(0.0, 2 * (apart - _entropy(table)) / apart) if apart > 0 else 1.0


def many_to_one(gold: Ints, clusters: Ints) -> float:
    """Accuracy when each cluster is given its commonest category."""
    return float(_contingency(gold, clusters).max(axis=0).sum() / len(gold))


def _contingency(gold: Ints, clusters: Ints) -> Ints:
    rows, columns = (np.unique(labels, return_inverse=True)[1] for labels in (gold, clusters))
    width = columns.max() + 1
    return np.bincount(rows * width + columns, minlength=(rows.max() + 1) * width).reshape(
        -1, width
    )


def _entropy(counts: NDArray[Any]) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())
