"""The main job: fit several theories to one corpus and set their productivity beside Baayen's."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..datasets import registry
from ..datasets.corpus import Corpus
from ..datasets.errors import InputError
from . import zoo
from .affixes import MEASURES, baayen, is_suffix, productivity, productivity_draws, why_no_affixes
from .intervals import correlation, with_interval
from .report import Report

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MIN_TYPES = 5
"""Baayen's statistics say little about an affix that has fewer types."""
METHODS = ("pearson", "spearman")
SYMBOLS = {"P": "P", "P_star": "P*"}


def compare(
    models: zoo.Theories = None,
    corpus: Corpus | None = None,
    *,
    figures: bool = True,
    **options: Any,
) -> Report:
    """Fit and compare theories; by default the five, on `english-derivation`.

    `models` may hold fits too. The options are those of `inference.fit`.
    """
    wanted = zoo.named(models, options.get("original", False))
    corpus = corpus_for(wanted, corpus)
    corpus.require_hapaxes()
    fits = zoo.fit_all(wanted, corpus, partial=True, **options)
    report = Report(
        f"Theories of productivity on {corpus.name or 'a corpus'}: "
        f"{len(corpus):,} types, {corpus.n_tokens:,} tokens",
        fits=zoo.file_names(fits),
        settings=zoo.provenance(fits, options),
    )
    if reason := why_no_affixes(corpus):
        report.findings.append(reason)
    else:
        _add_productivity(report, fits, corpus, figures)
    report.findings += zoo.convergence_findings(fits)
    report.tables |= corpus.tables
    if "coverage" in report.tables:
        report.summary["Words of the frequency list, by count"] = report.tables["coverage"]
    report.summary["Convergence"] = report.tables["convergence"] = zoo.convergence_table(fits)
    if unfinished := [name for name in wanted if name not in fits]:
        report.unfinished = unfinished
        report.findings.insert(0, f"Interrupted before any draws of {', '.join(unfinished)}.")
    for name, fit in zoo.file_names(fits).items():
        if zoo.is_sampled(fit):
            report.tables[f"lexicon-{name}"] = fit.lexicon()
    return report


def _add_productivity(
    report: Report, fits: Mapping[str, Any], corpus: Corpus, figures: bool
) -> None:
    observed = baayen(corpus)
    compared, scope = compared_affixes(observed)
    correlations = correlation_table(fits, compared)
    estimates = pd.concat({name: productivity(fit) for name, fit in fits.items()}, names=["model"])
    report.findings += _findings(correlations, scope)
    report.summary |= {
        f"Correlation with Baayen's P and P*, over {scope} (95% intervals)": wide(correlations),
        "Most productive, by share of new words": most_productive(estimates, compared.index),
    }
    report.tables |= {"correlations": correlations, "productivity": estimates, "baayen": observed}
    if figures:
        report.figures["comparison"] = plot_comparison(estimates, compared, correlations)


def corpus_for(models: zoo.Theories, corpus: Corpus | None) -> Corpus:
    """The corpus that was given, else that of the first fit, else the embedded one."""
    if corpus is None:
        fitted = (item.corpus for item in zoo.named(models).values() if hasattr(item, "corpus"))
        corpus = next(fitted, None) or registry.load("english-derivation")
    if not isinstance(corpus, Corpus):
        raise InputError(f"expected a Corpus of trees, not a {type(corpus).__name__}")
    return corpus


def compared_affixes(observed: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The rows over which correlations run, and what to call them."""
    suffixes = np.array([is_suffix(name) for name in observed.index], bool)
    chosen = observed[suffixes & (observed["types"] >= MIN_TYPES)]
    if len(chosen) >= 3:
        return chosen, f"the {len(chosen)} suffixes with at least {MIN_TYPES} types"
    return observed, f"all {len(observed)} affixes"


def correlation_table(fits: Mapping[str, Any], observed: pd.DataFrame) -> pd.DataFrame:
    """A row for each model, statistic and method, with the posterior mean `r` and its interval."""
    rows = []
    for name, fit in fits.items():
        draws = productivity_draws(fit)
        for measure, estimate in MEASURES.items():
            for method in METHODS:
                values = correlation(draws[estimate], observed[measure].dropna(), method)
                rows.append({"model": name, "measure": measure, "method": method, **values})
    return pd.DataFrame(rows)


def wide(correlations: pd.DataFrame) -> pd.DataFrame:
    """The correlations with a row for each model, as text."""
    rows: dict[str, dict[str, str]] = {}
    for row in correlations.itertuples():
        column = f"{SYMBOLS[row.measure]} {row.method.title()}"
        rows.setdefault(row.model, {})[column] = with_interval(row.r, row.low, row.high)
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")


def most_productive(estimates: pd.DataFrame, affixes: pd.Index, count: int = 5) -> pd.DataFrame:
    """For each model, the affixes with the largest P(affix | novel)."""
    rows = {
        model: list(own.droplevel("model").loc[affixes, "affix_given_novel"].nlargest(count).index)
        for model, own in estimates.groupby("model", sort=False)
    }
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")
    return table.rename(columns=lambda rank: str(rank + 1))


def plot_comparison(
    estimates: pd.DataFrame, observed: pd.DataFrame, correlations: pd.DataFrame
) -> Figure:
    """Each model's two probabilities against Baayen's estimates of them, an affix a point."""
    from .style import COLOURS, new_figure

    names = list(estimates.index.unique("model"))
    pearson = correlations[correlations["method"] == "pearson"].set_index(["model", "measure"])["r"]
    labels = {"P": "P(novel | affix)", "P_star": "P(affix | novel)"}
    size = (2.7 * len(names) + 0.8, 5.8)
    with new_figure(2, len(names), size=size, sharex="row", sharey="row") as (figure, grid):
        for axes_row, (measure, column) in zip(grid, MEASURES.items(), strict=True):
            x = observed[measure].to_numpy(float)
            for number, (axes, name) in enumerate(zip(axes_row, names, strict=True)):
                own = estimates.loc[name].loc[observed.index]
                y, colour = own[column].to_numpy(), COLOURS[number % len(COLOURS)]
                axes.axline((0, 0), slope=1, color="0.8", linewidth=0.8, zorder=0)
                axes.vlines(x, own[f"{column}_low"], own[f"{column}_high"], colour, linewidth=0.8)
                axes.plot(x, y, "o", color=colour, markersize=3.5, alpha=0.85)
                for at in {int(np.argmax(np.nan_to_num(values))) for values in (x, y)}:
                    side = "right" if x[at] > 0.6 * np.nanmax([*x, 0]) else "left"
                    axes.annotate(
                        observed.index[at],
                        (x[at], y[at]),
                        (0, 4),
                        "data",
                        "offset points",
                        fontsize=7,
                        ha=side,
                    )
                r = with_interval(pearson[name, measure], 0, 0, digits=2)
                axes.set_title(
                    f"{textwrap.fill(name, 30)}\nr = {r}" if measure == "P" else f"r = {r}"
                )
                axes.set_xlabel(f"Baayen's {SYMBOLS[measure]}")
                axes.margins(0.08)
            axes_row[0].set_ylabel(labels[measure])
    return figure


def _findings(correlations: pd.DataFrame, scope: str) -> list[str]:
    findings, pearson = [], correlations[correlations["method"] == "pearson"]
    for measure, symbol in SYMBOLS.items():
        rows = pearson[pearson["measure"] == measure].dropna()
        if rows.empty:
            findings.append(f"No correlation with {symbol} is defined over {scope}.")
        elif len(rows) > 1:
            best = rows.loc[rows["r"].idxmax()]
            findings.append(f"{best['model']} follows {symbol} most closely (r = {best['r']:.3f}).")
    return findings
