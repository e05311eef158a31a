"""Growth curves, affixes at a common size, and the models beside the spectra."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..style import COLOURS, GREY, MARKERS, new_figure
from . import captions
from .fitting import MIN_TYPES, MODELS
from .growth import Growth

MOST_CURVES = 8
MOST_FITS = 4
MOST_BARS = 40


def draw_all(
    growth: Growth, tables: Mapping[str, pd.DataFrame], affixes: list[str], models: list[str]
) -> dict[str, Figure]:
    """The figures of a report, each with as many of the affixes as it has room for."""
    figures = {"growth": plot_growth(tables["growth"].loc[affixes[:MOST_CURVES]])}
    if len(common := tables["common_size"].dropna(subset="P")) > 1:
        figures["common_size"] = plot_common_size(common.head(MOST_BARS))
    if large := [affix for affix in affixes if growth.spectra[affix].n_types >= MIN_TYPES]:
        figures["models"] = _plot_models(growth, tables, large[:MOST_FITS], models)
    if "comparison" in tables and len(tables["comparison"].index.unique("affix")) > 1:
        figures["comparison"] = _plot_corpora(tables["comparison"].xs("P", level="measure"))
    return figures


def plot_growth(curves: pd.DataFrame) -> Figure:
    """Types and P against tokens, for each affix in a table from `growth_curves`."""
    with new_figure(1, 2, size=(10, 4.6)) as (figure, ((left, right),)):
        lines = {}
        for at, (affix, rows) in enumerate(curves.groupby("affix", sort=False)):
            own, colour = rows.droplevel("affix").sort_index(), COLOURS[at % len(COLOURS)]
            guessed = own["method"].str.startswith("extrapolated")
            for axes, name in ((left, "types"), (right, "P")):
                ends = own[f"{name}_low"], own[f"{name}_high"]
                axes.fill_between(own.index, *ends, color=colour, alpha=0.15, linewidth=0)
                (lines[affix],) = axes.plot(own.loc[~guessed, name], color=colour)
                joined = guessed | guessed.shift(-1, fill_value=False)
                axes.plot(own.loc[joined, name], "--", color=colour)
                axes.plot(own.loc[own["method"] == "observed", name], "o", color=colour, ms=4)
        left.set(xscale="log", yscale="log", ylabel="types", title="Different words so far")
        right.set(xscale="log", yscale="log", ylabel="P", title="Chance of a new word")
        # An interval may reach down to zero, and a saturated affix's P nearly does.
        floor = 0.3 / curves.index.get_level_values("tokens").max()
        right.set_ylim(max(floor, min(curves["P"].min() / 2, 0.1)), 1.1)
        left.set_ylim(bottom=max(0.9, curves["types"].min() / 1.5))
        for axes in (left, right):
            axes.set_xlabel("tokens of the affix")
        figure.legend(lines.values(), map(str, lines), loc="outside right upper")
        _caption(
            figure,
            f"{captions.HAPAX} {captions.P} Dots are the data, solid lines are means of random "
            "parts of them, and dashed lines are a model's. Bands are intervals.",
        )
    for axes in (left, right):
        axes.xaxis.set_major_formatter("{x:,.0f}")
    return figure


def plot_common_size(table: pd.DataFrame) -> Figure:
    """Each affix's types, P and P* at one number of tokens, the highest P first."""
    table = table.sort_values("P")
    names = [name for name in ("types", "P", "P_star") if table[name].notna().any()]
    guessed = table["method"].str.startswith("extrapolated").to_numpy()
    with new_figure(1, len(names), size=(10, 0.2 * len(table) + 2), sharey=True) as (figure, grid):
        for axes, name in zip(grid[0], names, strict=True):
            _bars(axes, table, name, np.where(guessed, "white", COLOURS[0]))
            axes.set(xlabel=name.replace("_star", "*"), xlim=(0, None))
        figure.suptitle(f"At {table['tokens'].iloc[0]:,} tokens of each affix")
        _caption(
            figure,
            f"{captions.HAPAX} {captions.P} "
            + f"{captions.P_STAR} It is taken in as much text as holds these tokens. "
            * ("P_star" in names)
            + "Lines are intervals."
            + " Hollow dots are extrapolated." * bool(guessed.any()),
        )
    return figure


def _plot_corpora(rows: pd.DataFrame) -> Figure:
    rows = rows.head(MOST_BARS).sort_values("difference")
    with new_figure(size=(7, 0.2 * len(rows) + 2)) as (figure, ((axes,),)):
        axes.axvline(0, color=GREY, linewidth=0.8)
        _bars(axes, rows, "difference", np.where(rows["p_holm"] < 0.05, COLOURS[0], "white"))
        axes.set_xlabel("P in the first corpus less P in the second, at equal tokens")
        _caption(
            figure,
            f"{captions.HAPAX} {captions.P} Lines are intervals. A hollow dot may be chance, "
            "given the number of affixes (Holm's p ≥ 0.05).",
        )
    return figure


def _plot_models(
    growth: Growth, tables: Mapping[str, pd.DataFrame], affixes: list[str], models: list[str]
) -> Figure:
    with new_figure(len(affixes), 2, size=(10, 2.3 * len(affixes) + 1.2)) as (figure, grid):
        for (left, right), affix in zip(grid, affixes, strict=True):
            own, classes = growth.spectra[affix], np.arange(1, 11)
            left.bar(classes, own.head(10), color="#dddddd", label="observed")
            seen = tables["growth"].loc[affix].loc[: own.n_tokens, "types"]
            right.plot([0, *seen.index], [0, *seen], color=GREY)
            right.plot(own.n_tokens, own.n_types, "o", color=GREY, ms=4)
            far = max(tables["extrapolation"].loc[affix, "tokens"].max(), 2 * own.n_tokens)
            sizes = np.geomspace(own.n_tokens, far, 12)
            for at, model in enumerate(models):
                fit, colour = growth.fit(affix, model), COLOURS[at]
                expected = fit.expected_spectrum(10)["expected"]
                shift = 0.18 * (at - (len(models) - 1) / 2)
                style = {"color": colour, "ms": 4, "label": MODELS[model]}
                left.plot(classes + shift, expected.to_numpy(), MARKERS[at], **style)
                right.plot(sizes, fit.columns(sizes, growth.interval)["types"], "--", color=colour)
            left.set(title=affix, xlabel="times seen", ylabel="types", xticks=classes)
            right.set(title=affix, xlabel="tokens", ylabel="types", xlim=(0, None), ylim=(0, None))
            right.xaxis.set_major_formatter("{x:,.0f}")
            right.locator_params("x", nbins=5)
        figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=5)
        _caption(
            figure,
            "Left: how many words were seen once, twice and so on, and how many each model "
            "expects. Right: types as tokens are added, in the data and then by each model.",
        )
    return figure


def _bars(axes: Any, table: pd.DataFrame, name: str, faces: Any) -> None:
    rows = np.arange(len(table))
    axes.hlines(rows, table[f"{name}_low"], table[f"{name}_high"], color=COLOURS[0])
    axes.scatter(table[name], rows, 22, facecolors=faces, edgecolors=COLOURS[0], zorder=3)
    axes.set_yticks(rows, list(table.index))
    axes.set_ylim(-0.7, len(table) - 0.3)


def _caption(figure: Figure, text: str) -> None:
    lines = textwrap.fill(text, int(14 * figure.get_figwidth()))
    figure.supxlabel(lines, x=0.01, ha="left", fontsize=9)
