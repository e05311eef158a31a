"""The one style that all figures share."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure

from ..datasets.drawing import COLOURS, GREY

__all__ = ["COLOURS", "GREY", "MARKERS", "new_figure", "to_png"]

# Their number is odd, so that series which share a colour differ in marker.
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*", "<")

_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.formatter.use_mathtext": False,
    "font.size": 9,
    "image.cmap": "cividis",
    "legend.frameon": False,
    # A word such as $x$ is text.
    "text.parse_math": False,
}


@contextmanager
def new_figure(
    rows: int = 1, columns: int = 1, *, size: tuple[float, float] | None = None, **layout: Any
) -> Iterator[tuple[Figure, Any]]:
    """A figure and its two-dimensional array of axes, to be drawn inside the block."""
    with mpl.rc_context(_STYLE):
        figure = _NotebookFigure(
            size or (3.4 * columns + 1, 2.8 * rows + 0.4), layout="constrained"
        )
        yield figure, figure.subplots(rows, columns, squeeze=False, **layout)
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            # Matplotlib's own labels for log scales are written as mathematics.
            if type(axis.get_major_formatter()).__name__.startswith("LogFormatter"):
                axis.set_major_formatter("{x:g}")
                axis.set_minor_formatter("")


def to_png(figure: Figure) -> bytes:
    """The figure as a PNG image."""
    buffer = io.BytesIO()
    with mpl.rc_context(_STYLE):
        figure.savefig(buffer, format="png", dpi=130)
    return buffer.getvalue()


class _NotebookFigure(Figure):
    """Shows itself in a notebook without pyplot's global state."""

    def _repr_png_(self) -> bytes:
        return to_png(self)
