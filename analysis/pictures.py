"""Pictures of what is stored: trees in pieces, competing analyses, and restaurants."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from ..datasets.drawing import arrange
from ..datasets.errors import InputError, excerpt
from ..datasets.tree import Tree, as_tree
from ..models.memoizer import Restaurant
from . import zoo
from .style import COLOURS, TREES, new_figure

INCHES_PER_CHARACTER, INCHES_PER_LEVEL = 0.095, 0.42


def plot_tree(tree: Tree | str | Sequence[Tree | str]) -> Figure:
    """A tree, or the tree that a list of fragments builds, each fragment in its own colour."""
    pieces = [tree] if isinstance(tree, Tree | str) else tree
    return _plot_grid([[([as_tree(piece) for piece in pieces], "")]], [""])


def plot_analyses(fit: Any, word: Tree | str, top: int = 4) -> Figure:
    """A word's most probable analyses side by side, each with its share. A stem may be made up."""
    ways = _analyses(fit, word).head(top).itertuples()
    return _plot_grid([[(way.fragments, f"{way.probability:.1%}") for way in ways]], [""])


def plot_storage(fits: zoo.Theories, words: Iterable[Tree | str]) -> Figure:
    """A row for each fit: its most probable analysis of each word, with that analysis's share.

    A fragment keeps its colour along a row, so pieces that words share stand out.
    """
    named, trees = zoo.named(fits), list(words)
    best = [[_analyses(fit, word).iloc[0] for word in trees] for fit in named.values()]
    rows = [[(way["fragments"], f"{way['probability']:.0%}") for way in row] for row in best]
    return _plot_grid(rows, list(named))


def plot_restaurant(source: Any, category: str | None = None, top: int = 12) -> Figure:
    """The largest tables of a restaurant, with a dot for each customer where they fit.

    Give a memoizer's `Restaurant`, or a fit and a category for its first chain's last seating.
    """
    if isinstance(source, Restaurant):
        tables = [(t.value, int(n)) for t, n in zip(source.tables, source.sizes, strict=True)]
    elif hasattr(source, "last_tables"):
        tables = [table for table in source.last_tables() if category in (None, table[0].label)]
    else:
        raise InputError("expected a Restaurant, or a fit of trees on the compiled kernel")
    if not tables:
        raise InputError("that restaurant has no tables")
    shown = sorted(tables, key=lambda table: -table[1])[:top]
    colours = _colours(str(value) for value, _ in shown)
    columns = min(6, len(shown))
    rows = -(-len(shown) // columns)
    with new_figure(size=(max(1.5 * columns, 4), 1.6 * rows + 0.4)) as (figure, grid):
        axes = grid[0, 0]
        for number, (value, size) in enumerate(shown):
            x, y, colour = 3.0 * (number % columns), -3.2 * (number // columns), colours[str(value)]
            axes.add_patch(Circle((x, y), 0.62, facecolor=colour, edgecolor=colour, alpha=0.3))
            axes.text(x, y, f"{size:,}", ha="center", va="center")
            turns = np.linspace(0, 2 * np.pi, min(size, 30), endpoint=False)
            axes.plot(x + 0.82 * np.sin(turns), y + 0.82 * np.cos(turns), ".", color=colour)
            label = textwrap.fill(str(value), 20, max_lines=3, placeholder="…")
            axes.text(x, y - 1.05, label, ha="center", va="top", fontsize=8)
        customers = sum(size for _, size in tables)
        axes.set_title(f"{customers:,} customers at {len(tables):,} tables")
        axes.set(xlim=(-1.5, 3 * columns - 1.5), ylim=(-3.2 * rows + 1.1, 1.1), aspect="equal")
        axes.set_axis_off()
    return figure


def _analyses(fit: Any, word: Tree | str) -> Any:
    ways = fit.analyses(word, made_up=True)
    if ways.empty:
        raise InputError(f"{fit.model.name} cannot build {excerpt(word)}")
    return ways


def _colours(keys: Iterable[Any]) -> dict[Any, str]:
    return {key: COLOURS[at % len(COLOURS)] for at, key in enumerate(dict.fromkeys(keys))}


def _plot_grid(
    rows: Sequence[Sequence[tuple[Sequence[Tree], str]]], names: Sequence[str]
) -> Figure:
    layouts = [arrange(pieces) for row in rows for pieces, _ in row]
    width = max(width for _, width in layouts)
    depth = max(symbol.depth for symbols, _ in layouts for symbol in symbols)
    cell = (INCHES_PER_CHARACTER * width + 0.3, INCHES_PER_LEVEL * (depth + 1) + 0.3)
    size = (cell[0] * len(rows[0]) + 0.4, cell[1] * len(rows))
    with new_figure(len(rows), len(rows[0]), size=size) as (figure, grid):
        figure.set_gid(TREES)
        for axes_row, row, name in zip(grid, rows, names, strict=True):
            colours = _colours(piece for pieces, _ in row for piece in pieces)
            for axes, (pieces, title) in zip(axes_row, row, strict=True):
                own = _draw(axes, pieces, [colours[piece] for piece in pieces])
                axes.set(xlim=((own - width) / 2, (own + width) / 2), ylim=(depth + 0.4, -0.4))
                axes.set(title=title, xticks=[], yticks=[], frame_on=False)
            axes_row[0].set_ylabel(textwrap.fill(name, 22))
    return figure


def _draw(axes: Axes, pieces: Sequence[Tree], colours: Sequence[str]) -> float:
    symbols, width = arrange(pieces)
    for symbol in symbols:
        colour, joint = colours[symbol.piece], symbol.kind == "variable"
        if symbol.parent is not None:
            above = symbols[symbol.parent]
            ends = [above.depth + 0.25, symbol.depth - 0.25]
            axes.plot([above.x, symbol.x], ends, color=colours[above.piece], linewidth=2)
            joint |= above.piece != symbol.piece
        # A box marks where one piece is plugged into another, for readers without colour.
        box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": colour}
        axes.text(
            symbol.x,
            symbol.depth,
            symbol.text,
            color=colour,
            fontsize=10,
            fontstyle="italic" if symbol.kind == "terminal" else "normal",
            ha="center",
            va="center",
            bbox=box if joint else None,
        )
    return width
