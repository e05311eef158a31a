"""Learning curves."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...datasets.errors import InputError
from ..style import COLOURS, GREY, MARKERS, new_figure
from .experiment import BASELINE
from .learners import CONTEXT_TYPES, FLEXIBLE, FREQUENT, Learner

HEADLINE = [Learner(contexts).name for contexts in (FREQUENT, FLEXIBLE, *CONTEXT_TYPES)]

_MOST_CURVES = 7
_SERIES = [colour for colour in COLOURS if colour != GREY]
_RATES = ("recall", "precision")
_REFERENCES = {FREQUENT: ":", FLEXIBLE: "--", BASELINE: "-"}
_STAGE_LABELS = {
    "month": "Trained up to age (months)",
    "transcript": "Transcripts of training",
    "part": "Parts of training",
}


def plot_grid(curves: pd.DataFrame) -> Figure:
    """Recall, precision and cues stored: a column per context type, a line per information."""
    endings = curves["endings"].min()
    curves = curves[(curves["endings"] == endings) | (curves["learner"] == BASELINE)]
    colours = dict(zip(filter(None, curves["information"].unique()), COLOURS, strict=False))
    with new_figure(3, 3, size=(10.5, 8), sharex=True, sharey="row") as (figure, axes):
        for column, contexts in enumerate(CONTEXT_TYPES):
            axes[0, column].set_title(contexts.capitalize())
            axes[-1, column].set_xlabel(_STAGE_LABELS[curves["unit"].iloc[0]])
            for name, rows in curves.groupby("learner", sort=False):
                kind, information = rows["contexts"].iloc[0] or name, rows["information"].iloc[0]
                if kind == contexts:
                    style = {"label": information, "color": colours[information]}
                elif kind in _REFERENCES:
                    style = {"label": kind, "color": GREY, "linestyle": _REFERENCES[kind]}
                else:
                    continue
                for row, measure in enumerate((*_RATES, "cues")):
                    _line(axes[row, column], rows, measure, linewidth=1.2, **style)
        for row, label in enumerate(("Recall", "Precision", "Cues stored")):
            axes[row, 0].set_ylabel(label)
        _legend(figure, 5)
    return figure


def plot_curves(
    curves: pd.DataFrame | Mapping[str, pd.DataFrame],
    learners: Sequence[Learner | str] | None = None,
) -> Figure:
    """Recall and precision with 95% intervals, with a column for each named table of curves.

    Of many learners, the default is the frames and each context type with all its information.
    """
    tables = {"": curves} if isinstance(curves, pd.DataFrame) else curves
    names = [Learner.parse(one).name for one in learners or ()]
    if not names:
        present = [
            name for name in next(iter(tables.values()))["learner"].unique() if name != BASELINE
        ]
        names = [name for name in present if len(present) <= _MOST_CURVES or name in HEADLINE]
        names = names or present[:_MOST_CURVES]
    size = (max(3.4 * len(tables) + 1, 7.5), 6.2)
    with new_figure(2, len(tables), size=size, sharex="col", sharey="row") as (figure, axes):
        for column, (title, table) in enumerate(tables.items()):
            axes[0, column].set_title(title)
            axes[1, column].set_xlabel(_STAGE_LABELS[table["unit"].iloc[0]])
            for row, rate in enumerate(_RATES):
                axes[row, 0].set_ylabel(rate.capitalize())
                _bands(axes[row, column], table, names, rate)
        _legend(figure, 3 if len(tables) > 1 else 2)
    return figure


def plot_categories(by_category: pd.DataFrame, learner: Learner | str = "both") -> Figure:
    """One learner's recall and precision for each category, with 95% intervals."""
    name = Learner.parse(learner).name
    own = _rows_of(by_category, name)
    with new_figure(1, 2, sharey=True) as (figure, axes):
        figure.suptitle(name)
        for panel, rate in zip(axes[0], _RATES, strict=True):
            panel.set(title=rate.capitalize(), xlabel=_STAGE_LABELS[own["unit"].iloc[0]])
            for index, (category, rows) in enumerate(own.groupby("category", sort=False)):
                _band(panel, rows, rate, category, index)
        _legend(figure, 5)
    return figure


def _rows_of(table: pd.DataFrame, name: str) -> pd.DataFrame:
    rows = table[table["learner"] == name]
    if rows.empty:
        raise InputError(f"the curves have no learner {name!r}")
    return rows


def _bands(panel: Any, table: pd.DataFrame, names: Sequence[str], rate: str) -> None:
    for index, name in enumerate(names):
        _band(panel, _rows_of(table, name), rate, name, index)
    _line(panel, table[table["learner"] == BASELINE], rate, label=BASELINE, color=GREY)


def _band(panel: Any, rows: pd.DataFrame, rate: str, label: str, index: int) -> None:
    colour, marker = _SERIES[index % len(_SERIES)], MARKERS[index % len(MARKERS)]
    _line(panel, rows, rate, label=label, color=colour, marker=marker, linewidth=1.2)
    low, high = rows[f"{rate}_low"], rows[f"{rate}_high"]
    panel.fill_between(rows["stage"], low, high, color=colour, alpha=0.12, linewidth=0)


def _line(panel: Any, rows: pd.DataFrame, measure: str, **style: Any) -> None:
    style.setdefault("marker", "o" if len(rows) == 1 else "")
    panel.plot(rows["stage"], rows[measure], markersize=2.5, **style)
    panel.xaxis.set_major_locator(MaxNLocator(6, integer=True))


def _legend(figure: Figure, columns: int) -> None:
    lines = {line.get_label(): line for panel in figure.axes for line in panel.get_lines()}
    figure.legend(lines.values(), map(str, lines), loc="outside lower center", ncols=columns)
