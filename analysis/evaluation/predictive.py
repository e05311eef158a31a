"""Posterior predictive checks: do a fit's own corpora have the real one's shape?"""

from __future__ import annotations

import textwrap
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...datasets.corpus import Corpus
from ...inference.evidence.replicates import replicate
from ...inference.fits import Fit
from ...inference.grammar.automaton import Ints
from ...models.base import Model, require_whole
from .. import zoo
from ..comparison import corpus_for
from ..intervals import bounds
from ..report import Report

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DEFAULT_TOKENS = 20_000
GROWTH_POINTS = 20
MISFIT = 3.0
"""A statistic is missed if it lies this many standard deviations from the replicates."""


def predictive_check(
    models: zoo.Theories | Fit | Model,
    corpus: Corpus | None = None,
    *,
    tokens: int | None = None,
    replicates: int = 20,
    seed: int = 0,
    figures: bool = True,
    **options: Any,
) -> Report:
    """Set the frequency spectrum and vocabulary growth of simulated corpora beside the real ones.

    Each simulated corpus has `tokens` tokens, by default all up to 20,000, and is matched with a
    random sample of as many real ones. `models` may hold fits; options go to `inference.fit`.
    """
    theories = zoo.named([models] if isinstance(models, Fit | Model) else models)
    corpus = corpus_for(theories, corpus)
    size = min(
        corpus.n_tokens, DEFAULT_TOKENS if tokens is None else require_whole("tokens", tokens)
    )
    require_whole("replicates", replicates, 2)
    rng = np.random.default_rng(require_whole("seed", seed, 0))
    fits = zoo.fit_all(theories, corpus, seed=seed, **options)
    points = np.unique(np.ceil(np.linspace(0, size, GROWTH_POINTS + 1)[1:]).astype(np.int64))
    ends = np.cumsum(corpus.counts)
    samples = (rng.choice(ends[-1], size, replace=False) for _ in range(replicates))
    real = _shapes((ends.searchsorted(sample, "right").tolist() for sample in samples), points)
    spectra, growths = {}, {}
    for name, fit in fits.items():
        said = _shapes(replicate(fit, size, replicates, np.random.default_rng([seed, 1])), points)
        classes = pd.Index(2 ** np.arange(size.bit_length()), name="frequency_from")
        spectra[name] = _beside(real[0], said[0], classes)
        growths[name] = _beside(real[1], said[1], pd.Index(points, name="tokens"))
    spectrum, growth = (pd.concat(tables, names=["model"]) for tables in (spectra, growths))
    headline = {
        (name, statistic): row
        for name in fits
        for statistic, row in (
            ("types", growths[name].iloc[-1]),
            ("hapaxes", spectra[name].iloc[0]),
        )
    }
    summary = pd.DataFrame(headline).T.rename_axis(["model", "statistic"])
    settings = {"seed": seed, "tokens": size, "replicates": replicates}
    return Report(
        f"Predictive checks on {corpus.name or 'a corpus'}",
        findings=[
            *(_finding(name, spectra[name], growths[name]) for name in fits),
            *zoo.convergence_findings(fits),
        ],
        summary={f"Real and simulated corpora of {size:,} tokens (95% intervals)": _whole(summary)},
        tables={"spectrum": spectrum, "growth": growth},
        figures={"predictive-checks": plot_checks(spectrum, growth)} if figures else {},
        fits=zoo.file_names(fits),
        settings=zoo.provenance(fits, options) | settings,
    )


def shape(words: Iterable[Hashable], points: Ints) -> tuple[Ints, Ints]:
    """The types of frequency 1, 2 to 3, 4 to 7 and so on, and the types among the first tokens."""
    numbers: dict[Hashable, int] = {}
    sequence = np.array([numbers.setdefault(word, len(numbers)) for word in words])
    classes = np.frexp(np.bincount(sequence))[1] - 1
    spectrum = np.bincount(classes, minlength=len(sequence).bit_length())
    return spectrum, np.maximum.accumulate(sequence)[points - 1] + 1


def plot_checks(spectrum: pd.DataFrame, growth: pd.DataFrame) -> Figure:
    """A column for each model: its corpora as a line and a band, and the real one as dots."""
    from ..style import COLOURS, new_figure

    names = list(spectrum.index.unique("model"))
    used = spectrum[spectrum[["observed", "high"]].max(axis=1) > 0].index.unique("frequency_from")
    spectrum = spectrum[spectrum.index.get_level_values("frequency_from") <= used.max()]
    size = (2.7 * len(names) + 0.9, 5.6)
    with new_figure(2, len(names), size=size, sharex="row", sharey="row") as (figure, grid):
        for number, (name, (top, bottom)) in enumerate(zip(names, grid.T, strict=True)):
            colour = COLOURS[number % len(COLOURS)]
            for axes, table in ((top, spectrum.loc[name]), (bottom, growth.loc[name])):
                x = table.index.to_numpy()
                axes.fill_between(x, table["low"], table["high"], color=colour, alpha=0.25, lw=0)
                axes.plot(x, table["predicted"], color=colour, label="simulated")
                axes.plot(x, table["observed"], "ko", markersize=2.5, label="real")
            top.set_xscale("log", base=2)
            top.set_yscale("symlog", linthresh=1, linscale=0.4)
            top.set(title=textwrap.fill(name, 30), xlabel="Frequency, from this to twice it")
            bottom.set_xlabel("Tokens")
            bottom.locator_params(axis="x", nbins=4)
        grid[0, 0].set(ylabel="Types of that frequency", ylim=(0, None))
        grid[1, 0].set(ylabel="Types so far", ylim=(0, None))
        grid[1, 0].legend(loc="lower right")
    return figure


def _shapes(corpora: Iterable[Iterable[Hashable]], points: Ints) -> tuple[Ints, Ints]:
    spectra, growths = zip(*(shape(words, points) for words in corpora), strict=True)
    return np.array(spectra), np.array(growths)


def _beside(real: Ints, said: Ints, index: pd.Index) -> pd.DataFrame:
    observed, predicted, (low, high) = real.mean(axis=0), said.mean(axis=0), bounds(said)
    # Counts move in whole steps, so a spread below one type means nothing.
    spread = np.sqrt(np.maximum(said.var(axis=0, ddof=1) + real.var(axis=0, ddof=1), 1))
    columns = {"observed": observed, "predicted": predicted, "low": low, "high": high}
    return pd.DataFrame(columns | {"z": (predicted - observed) / spread}, index)


def _whole(table: pd.DataFrame) -> pd.DataFrame:
    return table.drop(columns="z").round().astype(int).assign(z=table["z"].map("{:+.1f}".format))


def _finding(name: str, spectrum: pd.DataFrame, growth: pd.DataFrame) -> str:
    worst = int(spectrum["z"].abs().idxmax())
    band = "hapaxes" if worst == 1 else f"types of frequency {worst:,} to {2 * worst - 1:,}"
    point = int(growth["z"].abs().idxmax())
    rows = {f"types in {point:,} tokens": growth.loc[point], band: spectrum.loc[worst]}
    misses = [
        f"too {'many' if row['z'] > 0 else 'few'} {what} "
        f"({row['predicted']:,.0f} against {row['observed']:,.0f})"
        for what, row in rows.items()
        if abs(row["z"]) > MISFIT
    ]
    if not misses:
        return f"{name} matches the vocabulary growth and the frequency spectrum."
    return f"{name} predicts {' and '.join(misses)}."
