"""Where a tree's symbols go on a page, and the tree as SVG for notebooks."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

Tree = Any
"""Anything with a `label` and `children`. Trees import this module to draw themselves."""

COLOURS = (
    # Okabe and Ito's colours stay apart under the common kinds of colour blindness.
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"),
    # Further series take Paul Tol's muted ones.
    *("#332288", "#882255", "#999933", "#AA4499", "#117733", "#CC6677", "#44AA99", "#DDCC77"),
)
GREY = COLOURS[7]


class Symbol(NamedTuple):
    """A label or terminal. `x` is in characters and `depth` in levels."""

    text: str
    kind: str
    """"category", "terminal" or "variable"."""
    x: float
    depth: int
    parent: int | None
    piece: int
    """Which of the fragments it belongs to."""


def text_width(text: str) -> int:
    """The columns that text takes: two for a Chinese or Korean character, none for an accent."""
    if text.isascii():
        return len(text)
    spacing = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in spacing)


def arrange(fragments: Sequence[Tree]) -> tuple[list[Symbol], float]:
    """The symbols, parents first, and the width of a tree built from these fragments.

    Each later fragment fills the leftmost variable that is open; any others stay open.
    """
    symbols: list[Symbol] = []
    later = iter(enumerate(fragments[1:], start=1))

    def place(node: Tree | str, left: float, depth: int, parent: int | None, piece: int) -> float:
        if not isinstance(node, str) and not node.children:
            piece, node = next(later, (piece, node))
        text, children = (node, ()) if isinstance(node, str) else (node.label, node.children)
        kind = "terminal" if isinstance(node, str) else "category" if children else "variable"
        here, right, centres = len(symbols), left, []
        symbols.append(Symbol(text, kind, 0.0, depth, parent, piece))
        for child in children:
            first, right = len(symbols), place(child, right, depth + 1, here, piece)
            centres.append(symbols[first].x)
        half = text_width(text) / 2 + 1
        x = max((centres[0] + centres[-1]) / 2 if centres else 0.0, left + half)
        symbols[here] = symbols[here]._replace(x=x)
        return max(right, x + half)

    return symbols, place(fragments[0], 0.0, 0, None, 0)


def to_svg(fragments: Sequence[Tree]) -> str:
    """A tree with each of its fragments in a colour of its own. Variables are underlined."""
    symbols, width = arrange(fragments)
    across, down = 8.5, 38
    height = down * max(symbol.depth for symbol in symbols) + 24
    styles = {"terminal": 'font-style="italic"', "variable": 'text-decoration="underline"'}
    parts = [f'<rect width="{width * across:.0f}" height="{height}" fill="white"/>']
    for symbol in symbols:
        x, y = symbol.x * across, symbol.depth * down + 16
        if symbol.parent is not None:
            above = symbols[symbol.parent]
            parts.append(
                f'<line x1="{above.x * across:.1f}" y1="{y - down + 5}" x2="{x:.1f}" y2="{y - 13}" '
                f'stroke="{COLOURS[above.piece % len(COLOURS)]}" stroke-width="1.5"/>'
            )
        parts.append(
            f'<text x="{x:.1f}" y="{y}" fill="{COLOURS[symbol.piece % len(COLOURS)]}" '
            f"{styles.get(symbol.kind, '')}>{escape(symbol.text)}</text>"
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * across:.0f}" height="{height}" '
        f'font-family="sans-serif" font-size="14" text-anchor="middle">{"".join(parts)}</svg>'
    )
