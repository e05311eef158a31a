"""Proportional analogies with named, sized variables (Guzmán Naranjo and Bonami 2021).

A proportion says how two forms of a lexeme differ, without cutting either into morphs. This module
is the definition; `inference.analogy` holds the compiled code that is tested against it.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from ..datasets.errors import InputError, excerpt
from ..datasets.paradigms import Features, Form, join_segments, split_segments
from .base import require_one_of, require_whole

MAX_NEIGHBOURS = 100_000

_ARROW = re.compile(r"⇌|⇋|⇔|↔|(?<!\\)<[=-]>")
_ESCAPES = str.maketrans({"<": r"\<", " ": "␣"})
_VARIABLE = re.compile(r"(?<!\\)[<⟨]\s*(\w+)\s*,\s*(\*|[1-9]\d{0,8})\s*[>⟩]")


@dataclass(frozen=True)
class Variable:
    """Shared material: exactly `size` segments, or one or more if `size` is None."""

    name: str
    size: int | None = None

    def __str__(self) -> str:
        return f"<{self.name},{self.size or '*'}>"


Side = tuple[Variable | str, ...]


@dataclass(frozen=True, repr=False)
class Proportion:
    """Two sequences of variables and segments. Either form, with the proportion, gives the other.

    >>> swap = Proportion.parse("<X1,*><X2,1><X3,1><X4,1> ⇌ <X1,*><X3,1><X2,1><X4,1>")
    >>> swap.forward("carta"), swap.backward("catra"), swap.forward("ta")
    ('catra', 'carta', None)
    """

    left: Side
    right: Side
    spaced: bool = False
    """Whether forms are written with spaces between their segments."""

    def __post_init__(self) -> None:
        left, right = ({x for x in side if isinstance(x, Variable)} for side in self.sides)
        if left != right or len({variable.name for variable in left}) < len(left):
            raise InputError(f"{self}: both sides need the same variables, each of one size")
        if sum(variable.size is None for variable in left) > 1:
            raise InputError(f"{self}: only one variable may have the size *")

    @classmethod
    def parse(cls, text: str, spaced: bool = False) -> Proportion:
        """Read the notation that `str` writes. `<=>` may stand for the arrow."""
        inner = text.strip()
        sides = _ARROW.split(inner[1:-1] if inner[:1] + inner[-1:] == "[]" else inner)
        if len(sides) != 2:
            raise InputError(f"{excerpt(text)} needs two sides, as in <X1,*>a ⇌ <X1,*>o")
        left, right = (_parse_side(side.strip(), spaced) for side in sides)
        return cls(left, right, spaced)

    @property
    def sides(self) -> tuple[Side, Side]:
        """The left side and the right side."""
        return self.left, self.right

    @property
    def fragmentation(self) -> int:
        """The number of runs of segments, on both sides together."""
        return sum(kind is str for side in self.sides for kind, _ in groupby(side, type))

    def reversed(self) -> Proportion:
        """The same proportion, read from right to left."""
        return Proportion(self.right, self.left, self.spaced)

    def forward(self, form: Form) -> str | None:
        """The right form that goes with this left form, or None if the form does not fit."""
        values = _bind(self.left, split_segments(form, self.spaced))
        if values is None:
            return None
        parts = (values[item] if isinstance(item, Variable) else (item,) for item in self.right)
        return join_segments([segment for part in parts for segment in part], self.spaced)

    def backward(self, form: Form) -> str | None:
        """The left form that goes with this right form, or None if the form does not fit."""
        return self.reversed().forward(form)

    def __str__(self) -> str:
        def write(item: Variable | str) -> str:
            return item.translate(_ESCAPES) if isinstance(item, str) else str(item)

        return " ⇌ ".join(join_segments([*map(write, side)], self.spaced) for side in self.sides)

    __repr__ = __str__


@dataclass(frozen=True, kw_only=True)
class Analogy:
    """Words that look alike behave alike: what "alike" means, and how many words have a say."""

    neighbours: int = 5
    distance: str = "edge"
    """"edge" weighs an edit by 1 / its distance from the edge; "levenshtein" weighs all alike."""
    edge: str = "right"
    features: Features | None = None
    """Each segment's features. With them, a substitution costs the share of those that differ."""
    rearrange: bool = True
    """Whether proportions may move and copy material: metathesis and reduplication."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "neighbours", require_whole("neighbours", self.neighbours))
        if self.neighbours > MAX_NEIGHBOURS:
            raise InputError(f"neighbours is over the limit of {MAX_NEIGHBOURS:,}")
        object.__setattr__(self, "rearrange", bool(self.rearrange))
        require_one_of("distance", self.distance, "edge", "levenshtein")
        require_one_of("edge", self.edge, "right", "left")

    def substitution_cost(self, first: str, second: str) -> float:
        """From 0 to 1. Only features that one of the two segments specifies count."""
        if first == second:
            return 0.0
        ours, theirs = ((self.features or {}).get(segment) for segment in (first, second))
        if not ours or not theirs:
            return 1.0
        names = ours.keys() | theirs.keys()
        return sum(ours.get(name) != theirs.get(name) for name in names) / len(names)


def _bind(side: Side, form: Sequence[str]) -> dict[Variable, Sequence[str]] | None:
    """What each variable stands for. With one free size, there is at most one answer."""
    sizes = [item.size if isinstance(item, Variable) else 1 for item in side]
    spare, stars = len(form) - sum(filter(None, sizes)), sizes.count(None)
    if (spare < stars or spare % stars) if stars else spare:
        return None
    values: dict[Variable, Sequence[str]] = {}
    for item, size in zip(side, sizes, strict=True):
        cut = size or spare // stars
        piece, form = form[:cut], form[cut:]
        if piece != (values.setdefault(item, piece) if isinstance(item, Variable) else (item,)):
            return None
    return values


def _parse_side(text: str, spaced: bool) -> Side:
    parts = _VARIABLE.split(text)
    items: list[Variable | str] = []
    for at in range(0, len(parts), 3):
        if re.search(r"(?<!\\)<", parts[at]):
            raise InputError(f"{excerpt(text)}: a variable is written <X1,*> or <X2,1>")
        items += split_segments(parts[at].replace(r"\<", "<").replace("␣", " "), spaced)
        if at + 1 < len(parts):
            name, size = parts[at + 1 : at + 3]
            items.append(Variable(name, None if size == "*" else int(size)))
    return tuple(items)
