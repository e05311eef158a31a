"""The figures of the derivation and novelty experiments."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from ..intervals import with_interval
from ..style import COLOURS, MARKERS, new_figure
from .scoring import ALL_SIZES

CONTEXTS = 8
PANELS_IN_A_ROW = 5


def plot_ordering(ordering: pd.DataFrame, ranks: pd.Series, correlations: pd.DataFrame) -> Figure:
    """Each model's log odds against mean rank. A triangle at the edge has infinite odds."""
    finite = ordering["log_odds"].abs().replace(np.inf, np.nan)
    edge = 1.1 * np.nan_to_num(finite[finite.index.isin(ranks.index, "affix")].max()) + 1
    size = (2.7 * len(correlations) + 0.8, 3.3)
    with new_figure(1, len(correlations), size=size, sharey=True) as (figure, (panels,)):
        for number, (axes, row) in enumerate(zip(panels, correlations.itertuples(), strict=True)):
            own = ordering.loc[row.model].reindex(ranks.index).clip(-edge, edge)
            y, colour = own["log_odds"], _look(number)["color"]
            axes.axhline(0, color="0.8", linewidth=0.8, zorder=0)
            axes.vlines(ranks, own["log_odds_low"], own["log_odds_high"], colour, linewidth=0.8)
            for marker, shown in {"o": y.abs() < edge, "^": y == edge, "v": y == -edge}.items():
                axes.plot(ranks[shown], y[shown], marker, color=colour, markersize=3.5)
            axes.set_title(f"{textwrap.fill(row.model, 30)}\nρ = {with_interval(row.r, 0, 0, 2)}")
            axes.set_xlabel("Mean rank")
        panels[0].set_ylabel("Log odds of coming second")
    return figure


def plot_cues(cues: pd.DataFrame, measures: Mapping[str, str]) -> Figure:
    """Each model's rank correlation with each cue, a panel for each measure."""
    size = (9.5, 1.4 + 0.5 * cues["model"].nunique())
    with new_figure(1, len(measures), size=size, sharex=True, sharey=True) as (figure, (panels,)):
        for axes, (measure, title) in zip(panels, measures.items(), strict=True):
            _dots(axes, cues[cues["measure"] == measure], "model", "cue", ["r", "low", "high"])
            axes.axvline(0, color="0.8", linewidth=0.8, zorder=0)
            axes.set(title=title, xlabel="Rank correlation", xlim=(-1.05, 1.05))
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
    return figure


def plot_competition(competition: pd.DataFrame) -> Figure:
    """The chance of -ity rather than -ness after each suffix, beside its share of the types."""
    contexts = competition.drop_duplicates("after").head(CONTEXTS)
    share = contexts["types"] / (contexts["types"] + contexts["rival_types"])
    with new_figure(size=(8, 1.2 + 0.55 * len(contexts))) as (figure, ((axes,),)):
        axes.barh(range(len(contexts)), share, 0.85, color="0.9", label="share of corpus types")
        shown = competition[competition["after"].isin(contexts["after"])]
        _dots(axes, shown, "after", "model", ["probability", "low", "high"])
        axes.set(xlabel="Chance of -ity rather than -ness on a new stem", xlim=(-0.02, 1.02))
        axes.set_ylabel("The suffix before")
        figure.legend(loc="outside right center")
    return figure


def plot_errors(scores: pd.DataFrame, half: str) -> Figure:
    """Each predictor's error and rank correlation at each sample size."""
    own = scores[(scores["half"] == half) & (scores["sample"] != ALL_SIZES)]
    own = own.assign(sample=own["sample"].map("{:,} tokens".format))
    titles = {"error": "Mean absolute log ratio", "spearman": "Rank correlation"}
    size = (10, 1.4 + 0.42 * own["model"].nunique())
    with new_figure(1, 2, size=size, sharey=True) as (figure, (panels,)):
        for axes, (score, title) in zip(panels, titles.items(), strict=True):
            _dots(axes, own, "model", "sample", [score, f"{score}_low", f"{score}_high"])
            axes.set_xlabel(f"{title}, {half} half")
        panels[0].set_xscale("log")
        panels[0].xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
    return figure


def plot_predictions(predictions: pd.DataFrame, half: str) -> Figure:
    """Predicted against true rates of new words: a panel for each predictor, a point an affix."""
    groups = predictions[predictions["half"] == half].groupby("model", sort=False)
    columns = min(len(groups), PANELS_IN_A_ROW)
    rows = -(-len(groups) // columns)
    size = (2.5 * columns + 1, 2.6 * rows + 0.8)
    with new_figure(rows, columns, size=size, sharex=True, sharey=True) as (figure, grid):
        for axes, (model, own) in zip(grid.flat, groups, strict=False):
            axes.set(xscale="log", yscale="log", title=textwrap.fill(model, 28))
            axes.axline((0.1, 0.1), (1, 1), color="0.8", linewidth=0.8, zorder=0)
            for number, (tokens, part) in enumerate(own.groupby("sample")):
                look, x = _look(number), part["observed"]
                axes.vlines(x, part["low"], part["high"], look["color"], linewidth=0.5, alpha=0.5)
                axes.plot(x, part["predicted"], **look, markersize=2.5, label=f"{tokens:,} tokens")
        for axes in grid.flat[len(groups) :]:
            axes.set_visible(False)
        figure.supxlabel(f"Share of new words in held-out text, {half} half", fontsize=9)
        figure.supylabel("Predicted", fontsize=9)
        figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def _look(number: int) -> dict[str, Any]:
    colour, marker = COLOURS[number % len(COLOURS)], MARKERS[number % len(MARKERS)]
    return {"color": colour, "marker": marker, "linestyle": ""}


def _dots(axes: Any, table: pd.DataFrame, row: str, series: str, columns: list[str]) -> None:
    """A line of dots with intervals for each value of `row`, one dot for each of `series`."""
    labels, groups = pd.Index(table[row].unique()), table.groupby(series, sort=False)
    for number, (name, own) in enumerate(groups):
        y = labels.get_indexer(own[row]) + 0.7 * ((number + 0.5) / len(groups) - 0.5)
        value, low, high = (own[column].astype(float) for column in columns)
        axes.hlines(y, low, high, _look(number)["color"], linewidth=0.9)
        axes.plot(value, y, **_look(number), markersize=4, label=textwrap.fill(str(name), 30))
    axes.set_yticks(range(len(labels)), [textwrap.fill(str(label), 30) for label in labels])
    axes.set_ylim(len(labels) - 0.5, -0.5)
