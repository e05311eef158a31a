"""Figures of spelling rules. Matplotlib is imported only when one is drawn."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...inference.morphology.fits import MorphologyFit
from ...inference.morphology.mdl_fit import MDLFit

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot_rules(fit: MorphologyFit, top: int = 20) -> Figure:
    """The most used changes, by their number of stems or words."""
    from ..style import new_figure

    rules = fit.rules()
    unit = "stems" if "stems" in rules else "words"
    shown = rules[(rules["change"] != "no change") & (rules[unit] > 0)].nlargest(top, unit)[::-1]
    with new_figure(size=(6.5, 1.2 + 0.22 * len(shown))) as (figure, [[axes]]):
        bars = axes.barh(range(len(shown)), shown[unit])
        axes.set_yticks(range(len(shown)), shown["rule"])
        axes.bar_label(bars, [own.partition(",")[0] for own in shown["examples"]], padding=3)
        axes.margins(x=0.2, y=0.01)
        axes.set(xlabel=f"{unit.capitalize()} that take the rule", title="Spelling rules")
    return figure


def plot_rule(fit: MDLFit, rule: str) -> Figure:
    """What one rule, such as "y → i", does to each part of the description length."""
    from ..style import COLOURS, new_figure

    change = fit.try_rule(rule)["change"].drop(["n_signatures", "n_stems"])[::-1]
    with new_figure(size=(5.5, 2.8)) as (figure, [[axes]]):
        bars = axes.barh(change.index, change, color=[COLOURS[bits > 0] for bits in change])
        axes.bar_label(bars, [f"{bits:+z,.0f}" for bits in change], padding=3)
        axes.axvline(0, color="black", linewidth=0.6)
        axes.use_sticky_edges = False
        axes.margins(x=0.15)
        axes.set(xlabel="Change in bits (below zero is shorter)", title=f"Adding {rule}")
    return figure
