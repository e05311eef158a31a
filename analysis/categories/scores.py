"""Scores of a classification and of a clustering."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .timeline import Ints

_Z = 1.959963984540054  # the normal quantile of a 95% interval


def with_rates(counts: pd.DataFrame) -> pd.DataFrame:
    """Add precision (correct / answered) and recall (correct / words), with Wilson intervals."""
    rates = {}
    for name, column in (("precision", "answered"), ("recall", "words")):
        trials = counts[column].where(counts[column] > 0)
        share, pull = counts["correct"] / trials, _Z**2 / trials
        centre = (share + pull / 2) / (1 + pull)
        half = np.sqrt(pull * (share * (1 - share) + pull / 4)) / (1 + pull)
        rates[name] = share
        rates[f"{name}_low"] = np.clip(centre - half, 0, share)
        rates[f"{name}_high"] = np.clip(centre + half, share, 1)
    return counts.assign(**rates)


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
