"""Theories beside people: correlations, with intervals from resampling the stems."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...datasets.errors import InputError
from ...datasets.inflections import WugTest, read_judgements
from ...inference.inflection.baselines import Baseline, FrequencyFit, RegularFit
from ...models.base import require_whole
from ..intervals import bounds
from .theories import Fits, Theories, fit_theories

RESAMPLES = 2000
FEWEST_FORMS = 4
REGULAR, FREQUENCY, CEILING = "baseline: is regular", "baseline: how common", "noise ceiling"


def wug_scores(
    lexicon: Any,
    judgements: Any = None,
    theories: Theories = None,
    *,
    seed: int = 0,
    **columns: str,
) -> pd.DataFrame:
    """Each theory's correlation with people, in all and for each group of forms.

    Pass a named wug test, or a lexicon and what `read_judgements` reads. A row has `r` with its
    95% interval, and its `difference` from the first theory's r with an interval of its own.
    Ratings are matched with `rate`, and choices with `choose`. The groups are those of the column
    `group`, where an empty cell leaves a form unscored; without it, they are regular and irregular.
    """
    fits = fit_theories(lexicon, theories, seed)
    return score(predictions(fits, judgements_of(lexicon, judgements, fits), columns), fits, seed)


def judgements_of(lexicon: Any, judgements: Any, fits: Fits) -> pd.DataFrame:
    """The judgements that are given, or else a wug test's own."""
    if judgements is not None:
        return read_judgements(judgements, traits=next(iter(fits.values())).lexicon.traits)
    if not isinstance(lexicon, WugTest):
        raise InputError("scoring needs judgements, or a wug test such as load('wugs-english')")
    return lexicon.judgements


def predictions(fits: Fits, judgements: pd.DataFrame, columns: dict[str, str]) -> pd.DataFrame:
    """The judgements, with each predictor's values and whether each theory derives the form."""
    lexicon = next(iter(fits.values())).lexicon
    baselines = {REGULAR: RegularFit, FREQUENCY: FrequencyFit}
    measure, table = "share" if "share" in judgements else "rating", judgements.copy()
    for name, fit in (
        fits | {k: kind(Baseline(), lexicon) for k, kind in baselines.items()}
    ).items():
        judged = fit.judge(judgements, explain=False, **columns)
        table[name] = judged[measure].to_numpy()
        if name in fits:
            table[f"{name} derives it"] = judged["derived"].to_numpy()
        elif name == REGULAR and "group" not in table:
            table["group"] = np.where(judged["derived"], "regular", "irregular")
    return table


def score(table: pd.DataFrame, fits: Fits, seed: int) -> pd.DataFrame:
    """The scores of a table of `predictions`."""
    generator = np.random.default_rng(require_whole("seed", seed, 0))
    scored = table[table["group"] != ""]
    if len(scored) < FEWEST_FORMS:
        raise InputError(f"a correlation needs at least {FEWEST_FORMS} judged forms")
    groups = list(scored.groupby("group"))
    parts = [("all", scored), *(groups if len(groups) > 1 else [])]
    rows = [
        {"group": group, "forms": len(own), **row}
        for group, own in parts
        for row in _correlations(own, [*fits, REGULAR, FREQUENCY], generator)
    ]
    return pd.DataFrame(rows)


def _correlations(
    table: pd.DataFrame, names: list[str], generator: np.random.Generator
) -> Iterator[dict[str, Any]]:
    people = table["share" if "share" in table else "rating"].to_numpy(float)
    stems, distinct = pd.factorize(table["lemma"])
    # The first row of weights is the data as they are. A stem's forms are resampled together.
    drawn = generator.multinomial(
        len(distinct), np.full(len(distinct), 1 / len(distinct)), RESAMPLES
    )
    weights = np.vstack([np.ones(len(distinct)), drawn])[:, stems] / 1.0
    weights /= weights.sum(axis=1, keepdims=True)
    draws = [_weighted_r(table[name].to_numpy(float), people, weights) for name in names]
    for name, own in zip(names, draws, strict=True):
        gap = own - draws[0] if name != names[0] else own * np.nan
        yield {
            "theory": name,
            **dict(zip(("r", "low", "high"), _summary(own), strict=True)),
            **dict(
                zip(("difference", "difference_low", "difference_high"), _summary(gap), strict=True)
            ),
        }
    if table["error"].notna().any() and len(people) >= FEWEST_FORMS and np.ptp(people):
        noise = (table["error"] ** 2).mean() / people.var(ddof=1)
        yield {"theory": CEILING, "r": max(0.0, 1 - noise) ** 0.5}


def _weighted_r(
    first: NDArray[np.float64], second: NDArray[np.float64], weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Pearson's r under each row of weights, or NaN where either side is constant."""
    x, y = first - first.mean(), second - second.mean()
    spreads = [weights @ own**2 - (weights @ own) ** 2 for own in (x, y)]
    defined = (spreads[0] > 1e-14) & (spreads[1] > 1e-14) & (len(x) >= FEWEST_FORMS)
    covariance = weights @ (x * y) - (weights @ x) * (weights @ y)
    return np.where(defined, covariance, np.nan) / np.sqrt(
        np.where(defined, np.prod(spreads, 0), 1)
    )


def _summary(draws: NDArray[np.float64]) -> tuple[float, float, float]:
    if np.isnan(draws[0]):
        return np.nan, np.nan, np.nan
    low, high = bounds(draws[~np.isnan(draws)])
    return float(draws[0]), float(low), float(high)
