"""How many words like a given one a list would hold if it were not derived from anything."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from .steps import plain

if TYPE_CHECKING:
    from numpy.typing import NDArray

_ORDER = 5
_DISCOUNT = 0.85

# How often a token comes out as one particular misspelling of each kind. These are round guesses.
_WRONG_ACCENT = 1e-2
_LOST_OR_DOUBLED = 3e-4
_OTHER_LETTER = 5e-5
_RUN_TOGETHER = 1e-3
_MIN_SOURCE = 10


def spelling_probabilities(words: Sequence[str]) -> NDArray[np.float64]:
    """Each word's probability under a model of letter sequences that the other words train."""
    text = "".join(f"{' ' * (_ORDER - 1)}{word}\n" for word in words)
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    letters = (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
    size = int(letters.max()) + 1
    places = np.flatnonzero(codes != ord(" "))
    probabilities = np.full(len(places), 1 / size)
    context = np.zeros(len(places), np.int64)
    for back in range(_ORDER):
        if back:
            context = _numbered(context * size + letters[places - back])
        gram = _numbered(context * size + letters[places])
        counts = np.bincount(gram)
        owner = np.zeros(len(counts), np.int64)
        owner[gram] = context
        seen, total = counts[gram] - 1, np.bincount(context)[context] - 1
        kinds = np.bincount(owner)[context] - (seen == 0)
        mass = np.maximum(seen - _DISCOUNT, 0) + _DISCOUNT * kinds * probabilities
        probabilities = np.where(total > 0, mass / np.maximum(total, 1), probabilities)
    starts = np.cumsum([0, *(len(word) + 1 for word in words[:-1])])
    return np.exp(np.add.reduceat(np.log(probabilities), starts))


def _numbered(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    """The keys as numbers from 0 with no gaps."""
    import pandas as pd

    numbers: NDArray[np.int64] = pd.factorize(keys)[0]
    return numbers


class Slips:
    """Tells a mistyped old word from a new one, by the commoner words that lie one slip away."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self._counts = counts
        self._tokens = sum(counts.values())
        self._near: dict[str, list[str]] = defaultdict(list)
        for word, count in counts.items():
            if count >= _MIN_SOURCE and len(word) > 3:
                for key in _shortened(plain(word)):
                    self._near[key].append(word)

    def mistyped(self, word: str) -> float:
        """How many tokens of the word would be slips for other words."""
        own, count = plain(word), self._counts[word]
        total = 0.0
        for other in {other for key in _shortened(own) for other in self._near.get(key, ())}:
            if self._counts[other] > 2 * count:
                total += self._counts[other] * _slip_rate(own, plain(other))
        return total

    def run_together(self, word: str, base: str) -> float:
        """How many tokens of the word would be the base and another word, with no space between."""
        if not word.endswith(base) and not word.startswith(base):
            return 0.0
        rest = word.removesuffix(base) if word.endswith(base) else word.removeprefix(base)
        return self._counts.get(rest, 0) * self._counts.get(base, 0) / self._tokens * _RUN_TOGETHER


def _shortened(word: str) -> set[str]:
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}


def _slip_rate(typed: str, meant: str) -> float:
    if typed == meant:
        return _WRONG_ACCENT
    if len(typed) < len(meant):
        return _LOST_OR_DOUBLED
    if len(typed) > len(meant):
        return _LOST_OR_DOUBLED if _runs(typed) == _runs(meant) else _OTHER_LETTER
    wrong = [at for at in range(len(typed)) if typed[at] != meant[at]]
    if len(wrong) == 1:
        return _OTHER_LETTER
    swapped = len(wrong) == 2 and wrong[1] == wrong[0] + 1 and sorted(typed) == sorted(meant)
    return _LOST_OR_DOUBLED * swapped


def _runs(word: str) -> list[str]:
    return [letter for at, letter in enumerate(word) if word[at - 1 : at] != letter]
