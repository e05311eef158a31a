"""From a stem with affixes on both sides to a tree: which attaches last, and to what category."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ..affix_lists import Key, affixed
from ..tree import Tree
from ..word_classes import UNKNOWN

Joins = Mapping[Key, Sequence[tuple[str, str]]]
"""For some affixes, the categories of base and result, as the user gives them."""

_ENOUGH_BASES = 0.3
_SHORT_LIST = 100
"""In a list this short, a missing base says less."""


class Shape(NamedTuple):
    """A word's morphs, left to right."""

    prefixes: tuple[str, ...]
    stem: str
    suffixes: tuple[str, ...]

    def peel(self, prefix: bool) -> tuple[Key, Shape]:
        """The outermost affix on one side, and the rest."""
        if prefix:
            return (self.prefixes[0], True), Shape(self.prefixes[1:], self.stem, self.suffixes)
        return (self.suffixes[-1], False), Shape(self.prefixes, self.stem, self.suffixes[:-1])


class Cut(NamedTuple):
    """A word as its file gives it."""

    shape: Shape
    category: str = ""
    inner: tuple[int, int] = (0, 0)
    """How many prefixes and suffixes the file brackets with the stem."""


def nest(words: Sequence[Cut], joins: Joins) -> list[Tree]:
    """A tree for each word.

    >>> print(nest([Cut(Shape(("un",), "kind", ("ness",)))], {})[0])
    (X (X un (X kind)) ness)
    """
    distinct = sorted(set(words))
    nester = _Nester(distinct, joins)
    trees = {word: nester.tree(*word) for word in distinct}
    return [trees[word] for word in words]


class _Nester:
    """Learns from the words that leave no doubt, and from bases that are words themselves."""

    def __init__(self, words: Iterable[Cut], joins: Joins) -> None:
        self._given = joins
        self._categories: dict[Shape, list[str]] = {}
        for shape, category, _ in words:
            own = self._categories.setdefault(shape, [])
            own += [category] if category and category not in own else []
        self._bases: dict[tuple[Key, str], Counter[str]] = defaultdict(Counter)
        self._results: dict[Key, Counter[str]] = defaultdict(Counter)
        # For each pair of outer affixes, how often the word is still one without its suffix.
        self._votes: Counter[tuple[str, str, bool]] = Counter()
        for shape, categories in self._categories.items():
            if shape.prefixes and shape.suffixes:
                is_word = shape.peel(False)[1] in self._categories
                self._votes[shape.prefixes[0], shape.suffixes[-1], is_word] += 1
            elif shape.prefixes or shape.suffixes:
                affix, base = shape.peel(bool(shape.prefixes))
                self._results[affix].update(categories)
                for category in categories:
                    self._bases[affix, category].update(self._categories.get(base, ()))

    def tree(self, shape: Shape, category: str, inner: tuple[int, int]) -> Tree:
        if not shape.prefixes and not shape.suffixes:
            return Tree(category or UNKNOWN, [shape.stem])
        affix, base = shape.peel(self._prefix_is_last(shape, category, inner))
        category = category or self._usual_result(affix)
        below = self.tree(base, self._base_category(affix, category, base), inner)
        return affixed(below, *affix, category or (below.label if affix[1] else UNKNOWN))

    def _prefix_is_last(self, shape: Shape, category: str, inner: tuple[int, int]) -> bool:
        if not shape.prefixes or not shape.suffixes:
            return bool(shape.prefixes)
        loose_prefix, loose_suffix = len(shape.prefixes) > inner[0], len(shape.suffixes) > inner[1]
        if loose_prefix != loose_suffix:
            return loose_prefix
        prefix, suffix = shape.prefixes[0], shape.suffixes[-1]
        if joins := self._given.get((prefix, True)):
            made = category or self._usual_result((suffix, False))
            if made and all(result != made for _, result in joins):
                return False
        # Nearly all words like un-kind-ness have an un-kind, and few like un-read-able an un-read.
        # That kind-ness and read-able are words tells little, since both usually are.
        words, others = (self._votes[prefix, suffix, is_word] for is_word in (True, False))
        doubt = 0.5 if len(self._categories) > _SHORT_LIST else 0.75
        share = (words + doubt) / (words + others + doubt + 0.5)
        if shape.peel(False)[1] in self._categories:
            share *= 2
        elif shape.peel(True)[1] not in self._categories:
            share *= 1.25
        if category and (results := self._results.get((prefix, True))):
            share /= min(1, 4 * (results[category] + 0.5) / (results.total() + 2))
        return share < _ENOUGH_BASES

    def _usual_result(self, affix: Key) -> str:
        if joins := self._given.get(affix):
            return joins[0][1]
        return _commonest(self._results.get(affix, Counter()))

    def _base_category(self, affix: Key, category: str, base: Shape) -> str:
        attested = self._categories.get(base, [])
        if given := [own for own, result in self._given.get(affix, ()) if result == category]:
            return next((own for own in given if own in attested), given[0])
        usual = self._bases.get((affix, category), Counter())
        if attested:
            return max(attested, key=lambda own: (usual[own], own == category))
        made = self._usual_result((base.suffixes[-1], False)) if base.suffixes else ""
        return made or _commonest(usual) or (category if affix[1] else "")


def _commonest(counts: Counter[str]) -> str:
    return max(sorted(counts), key=counts.__getitem__, default="")
