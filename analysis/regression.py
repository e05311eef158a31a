"""Figures and intervals for fitted regressions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import xarray as xr

from ..datasets.errors import InputError
from .style import COLOURS, GREY, new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ..inference.regression.fits import RegressionFit

__all__ = ["intervals", "plot_groups", "plot_parameters", "plot_predictive", "size_effect"]

_QUANTILES = {"2.5%": 0.025, "25%": 0.25, "median": 0.5, "75%": 0.75, "97.5%": 0.975}
_GROUPS = {"language", "system", "cell"}
_CHECKED_ROWS = 5000


def intervals(draws: xr.Dataset) -> pd.DataFrame:
    """The median and the central 50% and 95% intervals of each scalar."""
    rows = {}
    for name, variable in draws.items():
        quantiles = variable.quantile(list(_QUANTILES.values()), ("chain", "draw"))
        ordered = quantiles.transpose(..., "quantile")
        for index in np.ndindex(ordered.shape[:-1]):
            labels = (ordered[dim].values[at] for dim, at in zip(ordered.dims, index, strict=False))
            key = f"{name}[{', '.join(map(str, labels))}]" if index else str(name)
            rows[key] = ordered.values[index]
    return pd.DataFrame(rows, index=list(_QUANTILES)).T.rename_axis("parameter")


def size_effect(fit: RegressionFit) -> xr.DataArray:
    """By part of speech, the outcome at the largest sample size over that at the smallest."""
    draws, steps = fit.parameters, fit.data.size("sample_size") - 1
    slopes = draws["b_size"].expand_dims(pos=fit.data.levels["pos"])
    if "b_size_pos" in draws:
        extra = draws["b_size_pos"].rename(other_pos="pos")
        slopes = slopes + extra.reindex(pos=slopes["pos"], fill_value=0.0)
    ratio: xr.DataArray = xr.apply_ufunc(np.exp, steps * slopes)
    return ratio.rename("ratio")


def plot_parameters(fit: RegressionFit, variables: Sequence[str] = (), title: str = "") -> Figure:
    """Medians with 50% and 95% intervals, of the population's parameters or of those named."""
    draws = fit.parameters
    if unknown := [name for name in variables if name not in draws]:
        raise InputError(
            f"there is no variable {unknown[0]!r}; there are {', '.join(map(str, draws))}"
        )
    names = list(variables) or [str(name) for name, v in draws.items() if not _GROUPS & {*v.dims}]
    return _forest(
        {"median, 50% and 95% intervals": intervals(draws[names])}, title or fit.model.name
    )


def plot_groups(fit: RegressionFit, variable: str | None = None, title: str = "") -> Figure:
    """Each group's effects, a panel for each term, sorted by the last."""
    draws = fit.parameters
    effects = draws[variable or next(k for k, v in draws.items() if "language" in v.dims)]
    if "term" not in effects.dims:
        effects = effects.expand_dims(term=[effects.name], axis=-1)
    groups, terms = effects[effects.dims[2]].values, effects["term"].values.tolist()
    tables = {t: intervals(effects.sel(term=t).to_dataset()).set_axis(groups) for t in terms}
    ranked = tables[terms[-1]].sort_values("median").index
    return _forest({t: table.loc[ranked] for t, table in tables.items()}, title or fit.model.name)


def plot_predictive(fit: RegressionFit, draws: int = 60, seed: int = 0, title: str = "") -> Figure:
    """The outcomes beside ones drawn from the fit, as distributions and row by row.

    Of a long table, a random 5,000 rows are used. Counts are shown as shares of their totals.
    """
    rows = np.sort(np.random.default_rng(seed).permutation(len(fit.data))[:_CHECKED_ROWS])
    drawn = fit.predictive(draws, rows, seed)
    observed, again = drawn["observed"].values, drawn.values.reshape(-1, len(rows))
    name = str(drawn.name).replace("_", " ")
    if name == "correct" and "total" in fit.data.columns:
        total = np.maximum(fit.data.columns["total"][rows], 1)
        name, observed, again = "accuracy", observed / total, again / total
    shares = np.arange(1, len(rows) + 1) / len(rows)
    with new_figure(1, 2) as (figure, ((left, right),)):
        lines = left.plot(np.sort(again).T, shares, color=COLOURS[5], alpha=0.3, linewidth=0.7)
        lines[0].set_label("drawn from the fit")
        left.plot(np.sort(observed), shares, color="black", label="observed")
        left.set(xlabel=name, ylabel="share of rows at or below")
        left.legend()
        right.scatter(again.mean(axis=0), observed, s=6, alpha=0.4, linewidths=0)
        right.axline((observed[0], observed[0]), slope=1, color=GREY, linewidth=0.8)
        right.set(xlabel=f"mean drawn {name}", ylabel=f"observed {name}")
        figure.suptitle(title or fit.model.name)
    return figure


def _forest(panels: dict[str, pd.DataFrame], title: str) -> Figure:
    count = len(next(iter(panels.values())))
    size = (2.4 + 2.8 * len(panels), 1.1 + 0.19 * count)
    with new_figure(1, len(panels), size=size, sharey=True) as (figure, axes):
        for panel, (label, table) in zip(axes[0], panels.items(), strict=True):
            places = np.arange(count)
            panel.axvline(0, color=GREY, linewidth=0.8)
            panel.hlines(places, table["2.5%"], table["97.5%"], linewidth=1)
            panel.hlines(places, table["25%"], table["75%"], linewidth=3)
            panel.plot(table["median"], places, "o", color="black", markersize=3)
            panel.set_yticks(places, table.index)
            panel.set(xlabel=label, ylim=(count - 0.4, -0.6))
        figure.suptitle(title)
    return figure
