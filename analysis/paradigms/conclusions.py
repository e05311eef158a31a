"""The six conclusions of Guzmán Naranjo and Bonami (2021), put to a survey.

The slides state them in words. The thresholds here are this project's reading of those words.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import pandas as pd
import xarray as xr

from ..regression import intervals, size_effect

if TYPE_CHECKING:
    from ...inference.regression.fits import RegressionFit

VERY_WELL = 0.8
LOW_ACCURACY, LOW_FRAGMENTATION = 0.75, 3.0
SERIOUS_RATIO = 1.25
"""A change by a smaller factor is mild."""
SMALL_EFFECT = 0.5
"""An interval around 0 shows that there is no effect only if it lies within this many logits."""

Verdict = tuple[str, str]
_UNTESTED = "untested", "too few languages or sample sizes"


def judge(
    systems: pd.DataFrame, largest: pd.DataFrame, fits: Mapping[str, RegressionFit]
) -> pd.DataFrame:
    """A row for each conclusion. `largest` has each system once; `fits` are named by `regress`."""
    slopes = {name: fit for name, fit in fits.items() if name.startswith("accuracy")}
    verdicts = {
        "Most classes are predicted very well": _predictable(largest),
        "Small samples mildly underestimate E-complexity": _mild(fits.get("fragmentation")),
        "Small samples seriously overestimate I-complexity": _serious(systems),
        "Most systems have low I- and E-complexity": _simple(largest),
        "The number of cells does not go with I-complexity": _unrelated(fits.get("cells")),
        "High fragmentation goes with high I-complexity": _related(slopes),
    }
    rows = [(claim, *verdict) for claim, verdict in verdicts.items()]
    return pd.DataFrame(rows, columns=["conclusion", "verdict", "evidence"])


def _verdict(*parts: bool) -> str:
    return "holds" if all(parts) else "holds in part" if any(parts) else "does not hold"


def _estimate(draws: xr.DataArray) -> tuple[float, float, str]:
    low, middle, high = intervals(draws.to_dataset()).iloc[0][["2.5%", "median", "97.5%"]]
    return low, high, f"{middle:.2f} [{low:.2f}, {high:.2f}]"


def _predictable(largest: pd.DataFrame) -> Verdict:
    accuracy = largest["accuracy"]
    good = accuracy >= VERY_WELL
    evidence = f"{good.sum()} of {len(good)} systems reach an accuracy of {VERY_WELL}"
    return _verdict(good.mean() > 0.5), f"{evidence}; the median is {accuracy.median():.2f}"


def _mild(fit: RegressionFit | None) -> Verdict:
    if fit is None:
        return _UNTESTED
    ratios, sizes = size_effect(fit), fit.data.levels["sample_size"]
    found = {pos: _estimate(ratios.sel(pos=pos)) for pos in fit.data.levels["pos"]}
    shown = ", ".join(f"{pos} {text}" for pos, (_, _, text) in found.items())
    verdict = _verdict(*(low > 1 and high < SERIOUS_RATIO for low, high, _ in found.values()))
    return verdict, f"fragmentation at {sizes[-1]:,} lexemes over that at {sizes[0]:,}: {shown}"


def _serious(systems: pd.DataFrame) -> Verdict:
    error = 1 - systems.groupby(["language", "pos", "lexemes"])["accuracy"].mean()
    ends = error.reset_index().groupby(["language", "pos"]).agg(["first", "last"])
    grown = ends[ends["lexemes", "last"] >= 4 * ends["lexemes", "first"]]["accuracy"]
    if grown.empty:
        return _UNTESTED
    falls = grown["last"] < grown["first"]
    ratio = (grown["first"] / grown["last"]).fillna(1.0).median()
    evidence = (
        f"errors fall in {falls.sum()} of the {len(grown)} systems whose sample grows fourfold or "
        f"more; at the median, the smallest sample has {ratio:.2f} times the error of the largest"
    )
    return _verdict(falls.mean() > 0.5, ratio >= SERIOUS_RATIO), evidence


def _simple(largest: pd.DataFrame) -> Verdict:
    easy, plain = largest["accuracy"] >= LOW_ACCURACY, largest["fragmentation"] <= LOW_FRAGMENTATION
    evidence = (
        f"of {len(largest)} systems, {easy.sum()} reach an accuracy of {LOW_ACCURACY}, "
        f"{plain.sum()} have a fragmentation of at most {LOW_FRAGMENTATION:g}, "
        f"and {(easy & plain).sum()} do both"
    )
    return _verdict(easy.mean() > 0.5, plain.mean() > 0.5, (easy & plain).mean() > 0.5), evidence


def _unrelated(fit: RegressionFit | None) -> Verdict:
    if fit is None:
        return _UNTESTED
    low, high, text = _estimate(fit.parameters["b_cells"])
    vague = low < 0 < high and max(-low, high) > SMALL_EFFECT
    verdict = "undecided" if vague else _verdict(low < 0 < high)
    return verdict, f"twice the cells changes the logit of accuracy by {text}"


def _related(fits: Mapping[str, RegressionFit]) -> Verdict:
    if not fits:
        return _UNTESTED
    found = [
        (fit.data.levels["pos"][0], *_estimate(fit.parameters["b_fragmentation"]))
        for fit in fits.values()
    ]
    shown = ", ".join(f"{pos} {text}" for pos, _, _, text in found)
    evidence = f"one more fragment changes the logit of accuracy by: {shown}"
    return _verdict(*(high < 0 for _, _, high, _ in found)), evidence
