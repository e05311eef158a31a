"""The figure of a recovery study, drawn from its tables."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..style import COLOURS, new_figure

COLUMNS = 4


def plot_recovery(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """Each theory's intervals against the truth, a panel a parameter; then the confusion table."""
    panels = []
    if "estimates" in tables:
        own = tables["estimates"].query("of != 'all'")
        panels = list(own.groupby(["simulated", "parameter"], sort=False))
    columns = min(COLUMNS, len(panels)) or 1
    rows, confusion = -(-len(panels) // columns), tables.get("confusion")
    heights = [2.7] * rows + ([] if confusion is None else [1.2 + 0.4 * len(confusion)])
    size = (max(2.8 * columns, 7), sum(heights) + 0.3)
    with new_figure(len(heights), columns, size=size, height_ratios=heights) as (figure, grid):
        for axes, ((name, parameter), own) in zip(grid.flat, panels, strict=False):
            _intervals(axes, own, f"{textwrap.fill(name, 30)}\n{parameter}")
        if confusion is not None:
            _confusion(figure.add_subplot(grid[0, 0].get_gridspec()[-1, :]), confusion)
        for spare in grid.flat[len(panels) :]:
            spare.remove()
    return figure


def _intervals(axes: Any, table: pd.DataFrame, title: str) -> None:
    for covered, colour, marker in ((True, COLOURS[0], "o"), (False, COLOURS[1], "x")):
        own = table[table["covered"] == covered]
        axes.vlines(own["truth"], own["low"], own["high"], colour, linewidth=0.7, alpha=0.5)
        axes.plot(own["truth"], own["median"], marker, color=colour, markersize=3)
    ends = np.array([table[["truth", "low"]].min().min(), table[["truth", "high"]].max().max()])
    axes.plot(ends, ends, color="0.6", linewidth=0.8, zorder=0)
    if title.endswith("concentration"):
        axes.set(xscale="log", yscale="log")
    share = f"{table['covered'].sum()} of {len(table)} cover it"
    axes.set(title=title, xlabel=f"Truth ({share})", ylabel="Median and interval")


def _confusion(axes: Any, table: pd.DataFrame) -> None:
    shares = table.div(table.sum(axis=1), axis=0).to_numpy()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (row, column), count in np.ndenumerate(table.to_numpy()):
        colour = "white" if shares[row, column] > 0.6 else "black"
        axes.text(column, row, str(count), ha="center", va="center", color=colour)
    axes.set_xticks(range(table.shape[1]), [textwrap.fill(name, 24) for name in table.columns])
    axes.set_yticks(range(len(table)), [textwrap.fill(name, 24) for name in table.index])
    axes.set(xlabel="Chosen", ylabel="Simulated")
