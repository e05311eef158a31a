"""Figures of the past-tense experiments, each drawn from a report's tables."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..style import COLOURS, new_figure
from .choices import REGULAR

MOST_COLUMNS = 4
DASHES = ("-", "-", "-", "--", ":", "-.", ":")


def adult_figures(tables: Mapping[str, pd.DataFrame]) -> dict[str, Figure]:
    """Every figure that the tables of `past_tense` allow."""
    figures = {"accuracy": plot_accuracy(tables["accuracy"]), "verbs": plot_verbs(tables["verbs"])}
    if "ratings" in tables:
        figures["ratings"] = plot_ratings(tables["ratings"])
    return figures


def plot_accuracy(accuracy: pd.DataFrame) -> Figure:
    """The probability and the log odds of the correct form, by token and by type."""
    names = list(accuracy["model"].unique())
    sets = [name for name in accuracy["verbs"].unique() if name != "attested"]
    labels = {"correct": "P(correct)", "log_odds": "Mean log odds of the correct form"}
    places, size = np.arange(len(names)), (2.7 * len(sets) + 2, 0.7 * len(names) + 1.8)
    with new_figure(2, len(sets), size=size, sharex="row", sharey=True) as (figure, grid):
        for row, (value, label) in zip(grid, labels.items(), strict=True):
            for axes, verbs in zip(row, sets, strict=True):
                for number, unit in enumerate(("token", "type")):
                    own = accuracy[(accuracy["verbs"] == verbs) & (accuracy["by"] == unit)]
                    own, y = own.replace([np.inf, -np.inf], np.nan), places + 0.38 * (number - 0.5)
                    axes.barh(y, own[value], 0.36, color=COLOURS[5 * number], label=f"by {unit}")
                    axes.hlines(y, own[f"{value}_low"], own[f"{value}_high"], "black", linewidth=1)
                axes.axvline(0, color="0.3", linewidth=0.8)
                axes.set(xlabel=label, title=verbs.title() if value == "correct" else "")
        grid[0, 0].set_yticks(places, [textwrap.fill(name, 30) for name in names])
        grid[0, 0].set(xlim=(0, 1), ylim=(len(names) - 0.4, -0.6))
        figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def plot_verbs(verbs: pd.DataFrame) -> Figure:
    """Blocking by frequency: each attested form's probability against its tokens."""
    names = list(verbs["model"].unique())
    with _panels(len(names)) as (figure, grid):
        for axes, name in zip(_used(grid, len(names)), names, strict=True):
            for kind, colour in (("regular", COLOURS[1]), ("irregular", COLOURS[0])):
                own = verbs[(verbs["model"] == name) & (verbs["verbs"] == kind)]
                axes.plot(own["tokens"], own["correct"], ".", color=colour, alpha=0.5, label=kind)
            axes.set(xscale="log", title=textwrap.fill(name, 30), ylim=(-0.03, 1.03))
        _finish(figure, "Tokens of the past or participle", "P(correct)")
    return figure


def plot_ratings(forms: pd.DataFrame) -> Figure:
    """People's ratings of made-up pasts against each model's probabilities."""
    names = list(forms["model"].unique())
    with _panels(len(names)) as (figure, grid):
        for axes, name in zip(_used(grid, len(names)), names, strict=True):
            own = forms[forms["model"] == name]
            regular = own["inflection"] == REGULAR
            for kind, mask, colour in (("regular", regular, 1), ("irregular", ~regular, 0)):
                x, y = own.loc[mask, "probability"], own.loc[mask, "rating"]
                axes.plot(x, y, ".", color=COLOURS[colour], alpha=0.6, label=kind)
            axes.set(title=textwrap.fill(name, 30), xlim=(-0.04, 1.04))
        _finish(figure, "The model's probability, which ignores the stem's sound", "Mean rating")
    return figure


def plot_development(curves: pd.DataFrame, children: pd.DataFrame | None = None) -> Figure:
    """Each model's curves by token with 95% intervals, and the children's own."""
    names, curves = list(curves["model"].unique()), curves[curves["by"] == "token"]
    with _panels(len(names) + 1, sharey=False) as (figure, grid):
        *panels, errors = _used(grid, len(names) + 1)
        for number, (axes, name) in enumerate(zip(panels, names, strict=True)):
            own = dict(list(curves[curves["model"] == name].groupby("measure")))
            _curve(axes, own["irregular"], COLOURS[0], "irregular past correct")
            _curve(axes, own["wug"], COLOURS[1], "wug takes -ed")
            if children is not None and len(children):
                right, label = 1 - children["rate"], "children: 1 − overregularization"
                axes.plot(children["month"], right, ".", color="0.35", markersize=3, label=label)
            axes.set(title=textwrap.fill(name, 30), ylim=(0, 1.02))
            # Curves often coincide, so each has gaps through which the earlier ones show.
            colour, dashes = COLOURS[(number + 2) % len(COLOURS)], DASHES[number % len(DASHES)]
            _curve(errors, own["overregularization"], colour, name, dashes)
        if children is not None and len(children):
            month = children["month"]
            errors.vlines(month, children["rate_low"], children["rate_high"], "0.8", linewidth=0.7)
            errors.plot(month, children["rate"], ".", color="0.35", markersize=3, label="Children")
        for axes in (*panels, errors):
            axes.xaxis.get_major_locator().set_params(integer=True)
        errors.set_yscale("symlog", linthresh=0.001, linscale=0.3)
        errors.set(title="Overregularization rate", ylim=(0, 1.1))
        errors.legend(fontsize=7, loc="center left", bbox_to_anchor=(1, 0.5))
        ages = "Month of sampling" if children is None else "Age in months"
        _finish(figure, ages, "Probability")
    return figure


def _panels(count: int, sharey: bool = True) -> AbstractContextManager[tuple[Figure, Any]]:
    rows = -(-count // MOST_COLUMNS)
    columns = -(-count // rows)
    return new_figure(rows, columns, size=(3 * columns + 1.5, 2.6 * rows + 0.9), sharey=sharey)


def _used(grid: Any, count: int) -> list[Any]:
    for spare in grid.flat[count:]:
        spare.remove()
    return list(grid.flat[:count])


def _curve(axes: Any, table: pd.DataFrame, colour: str, label: str, dashes: str = "-") -> None:
    month, low, high = table["month"], table["probability_low"], table["probability_high"]
    axes.fill_between(month, low, high, color=colour, alpha=0.2, linewidth=0)
    style = "o" if len(table) == 1 else dashes
    axes.plot(month, table["probability"], style, color=colour, label=label)


def _finish(figure: Figure, x: str, y: str) -> None:
    figure.supxlabel(x, fontsize=9)
    figure.supylabel(y, fontsize=9)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
