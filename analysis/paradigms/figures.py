"""Figures of complexity: by sample size, by system and by pair of cells."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.colors import LogNorm

from ..style import COLOURS, MARKERS, new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_NAMED_LINES = 6
_MOST_NAMED_CELLS = 60
_LABEL_SHARE = (0.11, 0.025)


def plot_sample_sizes(systems: pd.DataFrame, measure: str = "accuracy") -> Figure:
    """A measure against the number of lexemes: a line a language, a panel a part of speech."""
    parts = list(systems.groupby("pos"))
    named = systems["language"].nunique() <= _MOST_NAMED_LINES
    colours = dict(zip(systems["language"].unique(), COLOURS, strict=False))
    with new_figure(1, len(parts), sharex=True, sharey=True) as (figure, axes):
        for panel, (pos, part) in zip(axes[0], parts, strict=True):
            for language, samples in part.groupby("language"):
                means = samples.groupby("lexemes")[measure].mean()
                colour = colours[language] if named else COLOURS[0]
                style = {"color": colour, "alpha": 1 if named else 0.55, "markersize": 2.5}
                panel.plot(means, "o-", linewidth=0.9, label=language, **style)
            panel.set(title=pos, xlabel="lexemes in the sample", xscale="log")
            panel.set_xticks(sorted(systems["sample_size"].unique()), minor=False)
            panel.minorticks_off()
            if named:
                panel.legend()
        axes[0, 0].set_ylabel(measure)
    return figure


def plot_systems(systems: pd.DataFrame) -> Figure:
    """Each system's accuracy against its fragmentation, and against its number of cells."""
    with new_figure(1, 2, size=(11, 5), sharey=True) as (figure, axes):
        for panel, measure in zip(axes[0], ("fragmentation", "cells"), strict=True):
            for at, (pos, part) in enumerate(systems.groupby("pos")):
                marker = MARKERS[at % len(MARKERS)]
                panel.scatter(part[measure], part["accuracy"], s=18, marker=marker, label=pos)
            named = systems[_has_room(systems[measure], systems["accuracy"], measure == "cells")]
            for name, *place in named[["language", measure, "accuracy"]].to_numpy():
                panel.annotate(name, place, (3, 2), textcoords="offset points", fontsize=6)
            panel.set_xlabel(measure)
        axes[0, 1].set_xscale("log", base=2)
        axes[0, 1].set_xlim(systems["cells"].min() / 2, systems["cells"].max() * 2)
        axes[0, 0].set_ylabel("accuracy")
        axes[0, 0].legend()
    return figure


def _has_room(x: pd.Series, y: pd.Series, logarithmic: bool) -> list[bool]:
    """Which points can be named without one name covering another."""
    points = np.column_stack([np.log(x) if logarithmic else x, y])
    points = points / np.maximum(np.ptp(points, axis=0), 1e-9) / _LABEL_SHARE
    named = np.zeros(len(points), bool)
    for at, point in enumerate(points):
        named[at] = not (np.abs(points[named] - point) < 1).all(axis=1).any()
    return [bool(flag) for flag in named]


def plot_pairs(pairs: pd.DataFrame) -> Figure:
    """Accuracy against fragmentation over the pairs of cells, with each language's own trend."""
    parts = list(pairs.groupby("pos"))
    with new_figure(1, len(parts), sharey=True) as (figure, axes):
        for panel, (pos, part) in zip(axes[0], parts, strict=True):
            x, y = part["fragmentation"], part["accuracy"]
            # The scale starts below 1, or a lone pair would be white.
            shades = LogNorm(vmin=0.2)
            panel.hexbin(x, y, gridsize=35, norm=shades, mincnt=1, cmap="Greys", linewidths=0)
            for _, rows in part.groupby("language"):
                sums = rows.groupby((2 * rows["fragmentation"]).round() / 2)[["correct", "total"]]
                means = sums.sum()[sums.sum()["total"] >= rows["total"].sum() / 50]
                panel.plot(means["correct"] / means["total"], color=COLOURS[1], linewidth=0.7)
            panel.set(title=pos, xlabel="fragmentation of the pair of cells")
        axes[0, 0].set_ylabel("accuracy")
    return figure


def plot_cells(pairs: pd.DataFrame, measure: str = "accuracy", title: str = "") -> Figure:
    """One system's measure by source and target, from the table that `complexity` gives."""
    grid = pairs.groupby(["source", "target"])[measure].mean().unstack()
    side = 4 + 0.13 * min(len(grid), _MOST_NAMED_CELLS)
    with new_figure(size=(side + 1, side)) as (figure, ((panel,),)):
        figure.colorbar(panel.imshow(grid.to_numpy()), label=measure, shrink=0.7)
        places = np.arange(0, len(grid), -(-len(grid) // _MOST_NAMED_CELLS))
        panel.set_xticks(places, grid.columns[places], rotation=90, fontsize=7)
        panel.set_yticks(places, grid.index[places], fontsize=7)
        panel.set(title=title, xlabel="target", ylabel="source")
    return figure
