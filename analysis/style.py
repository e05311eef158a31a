"""The one style that all figures share."""

import base64
import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from html import escape
from typing import Any, NamedTuple

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure

from ..datasets.drawing import COLOURS, GREY
from . import fonts

__all__ = ["COLOURS", "GREY", "MARKERS", "TREES", "Image", "new_figure", "to_images", "to_png"]

TREES = "trees"
"""The id of a figure of trees, whose words a page always sets as text."""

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
    "svg.fonttype": "none",
    "svg.hashsalt": "wuglab",
    # A word such as $x$ is text.
    "text.parse_math": False,
}


@contextmanager
def new_figure(
    rows: int = 1, columns: int = 1, *, size: tuple[float, float] | None = None, **layout: Any
) -> Iterator[tuple[Figure, Any]]:
    """A figure and its two-dimensional array of axes, to be drawn inside the block."""
    with mpl.rc_context(_STYLE):
        figure = _Figure(size or (3.4 * columns + 1, 2.8 * rows + 0.4), layout="constrained")
        yield figure, figure.subplots(rows, columns, squeeze=False, **layout)
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            # Matplotlib's own labels for log scales are written as mathematics.
            if type(axis.get_major_formatter()).__name__.startswith("LogFormatter"):
                axis.set_major_formatter("{x:g}")
                axis.set_minor_formatter("")


class Image(NamedTuple):
    """A figure as pixels and, if the browser should set its words, as SVG too."""

    png: bytes
    svg: str | None

    def html(self, name: str) -> str:
        """The element that shows it in a page."""
        if self.svg is not None:
            return self.svg.replace("<svg ", f'<svg aria-label="{escape(name)}" ', 1)
        source = f"data:image/png;base64,{base64.b64encode(self.png).decode()}"
        return f'<img alt="{escape(name)}" src="{source}">'


def to_images(figures: Mapping[str, Figure]) -> dict[str, Image]:
    """Draw figures for a page. Trees, and words beyond the usual font, are text there."""
    with fonts.serving(*figures.values()):
        return {name: Image(to_png(figure), _to_svg(figure)) for name, figure in figures.items()}


def to_png(figure: Figure) -> bytes:
    """The figure as a PNG image."""
    buffer = io.BytesIO()
    with mpl.rc_context(_STYLE), fonts.serving(figure):
        Figure.savefig(figure, buffer, format="png", dpi=130)
    return buffer.getvalue()


def _to_svg(figure: Figure) -> str | None:
    if figure.get_gid() != TREES and not fonts.goes_beyond_usual(figure):
        return None
    buffer = io.StringIO()
    no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    with mpl.rc_context(_STYLE), fonts.serving(figure):
        Figure.savefig(figure, buffer, format="svg", metadata=no_metadata)
    text = buffer.getvalue()
    return text[text.index("<svg ") :]


class _Figure(Figure):
    """Finds fonts for its words, and shows itself in a notebook without pyplot's global state."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with fonts.serving(self):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        return to_png(self)

    def _repr_svg_(self) -> str | None:
        return _to_svg(self) if fonts.goes_beyond_usual(self) else None
