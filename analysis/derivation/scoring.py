"""Errors against the gold standard, with intervals from resampling the affixes."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .gold import BAAYEN, HALVES, baayen_variants

RESAMPLES = 1000
ALL_SIZES = "all"


def score_table(rates: pd.DataFrame, predicted: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """A row for each half, model and sample size, and for the mean over sizes.

    Both tables are indexed by sample size and affix, and `predicted` has a column for each model.
    `error` is the mean absolute log ratio, `bias` the mean log ratio, and `relative` the error
    over that of Baayen's P.
    """
    rows = []
    for half, truth, picks in _halves(rates, seed):
        ratios = {name: _log_ratios(predicted[name], truth, picks) for name in predicted}
        errors = {name: _means(np.abs(own)) for name, own in ratios.items()}
        counts = [*truth.count(axis=1), truth.count().astype(bool).sum()]
        for name in predicted:
            scores = {
                "error": errors[name],
                "relative": _divide(errors[name], errors[BAAYEN]),
                "spearman": _rank_correlations(predicted[name], truth, picks),
                "bias": _means(ratios[name]),
            }
            for at, size in enumerate([*truth.index, ALL_SIZES]):
                row = {"half": half, "model": name, "sample": size, "affixes": counts[at]}
                rows.append(row | _estimates({key: own[at] for key, own in scores.items()}))
    return pd.DataFrame(rows)


def variant_table(rates: pd.DataFrame, predicted: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """The error over all sizes relative to P's, under each treatment of affixes with no hapax."""
    rows = []
    for variant, baayen in baayen_variants(rates).items():
        kept = rates.assign(scored=rates["scored"] & baayen.notna())
        for half, truth, picks in _halves(kept, seed):
            errors = {
                name: _means(np.abs(_log_ratios(own, truth, picks)))[-1]
                for name, own in predicted.assign(**{BAAYEN: baayen}).items()
            }
            for name, error in errors.items():
                scores = {"error": error, "relative": _divide(error, errors[BAAYEN])}
                rows.append({"half": half, "variant": variant, "model": name} | _estimates(scores))
    return pd.DataFrame(rows)


def _halves(rates: pd.DataFrame, seed: int) -> Iterator[tuple[str, pd.DataFrame, NDArray[Any]]]:
    """Each half's true rates by size and affix, and resamples of them: the first is the data."""
    for half in HALVES:
        truth = rates.loc[rates["scored"] & (rates["half"] == half), "observed"].unstack("affix")
        if count := truth.shape[1]:
            picks = np.random.default_rng(seed).integers(count, size=(RESAMPLES + 1, count))
            picks[0] = np.arange(count)
            yield half, truth, picks


def _like(values: pd.Series, truth: pd.DataFrame) -> NDArray[Any]:
    aligned: NDArray[Any] = values.unstack("affix").reindex_like(truth).where(truth > 0).to_numpy()
    return aligned


def _log_ratios(values: pd.Series, truth: pd.DataFrame, picks: NDArray[Any]) -> NDArray[Any]:
    with np.errstate(divide="ignore"):
        ratios: NDArray[Any] = np.log(_like(values, truth) / truth.to_numpy())
    return ratios[:, picks]


def _means(values: NDArray[Any]) -> NDArray[Any]:
    """By size and resample, the mean over affixes; then the mean over sizes."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return _with_mean(np.nanmean(values, axis=2))


def _with_mean(by_size: NDArray[Any]) -> NDArray[Any]:
    return np.vstack([by_size, by_size.mean(axis=0)])


def _divide(above: NDArray[Any], below: NDArray[Any]) -> NDArray[Any]:
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio: NDArray[Any] = above / below
    return ratio


def _rank_correlations(values: pd.Series, truth: pd.DataFrame, picks: NDArray[Any]) -> NDArray[Any]:
    def centred_ranks(row: NDArray[Any]) -> NDArray[Any]:
        ranks = pd.DataFrame(row[picks]).rank(axis=1)
        return np.asarray(ranks.sub(ranks.mean(axis=1), axis=0).fillna(0))

    by_size = []
    for rows in zip(_like(values, truth), truth.to_numpy(), strict=True):
        x, y = map(centred_ranks, rows)
        norms = np.linalg.norm(x, axis=1) * np.linalg.norm(y, axis=1)
        by_size.append(_divide((x * y).sum(axis=1), norms))
    return _with_mean(np.array(by_size))


def _estimates(scores: Mapping[str, NDArray[Any]]) -> dict[str, float]:
    columns: dict[str, float] = {}
    for name, values in scores.items():
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            low, high = np.nanquantile(values[1:], [0.025, 0.975], method="nearest")
        columns |= {name: values[0], f"{name}_low": low, f"{name}_high": high}
    return columns
