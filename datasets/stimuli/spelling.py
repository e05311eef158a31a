"""What it costs to spell a new stem, which the grammars themselves leave free."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

_EDGE = "\n"
_CONTEXT = 2


class Spelling:
    """Letter trigrams of some stems, smoothed as by Witten and Bell (1991).

    >>> spelling = Spelling(["bat", "cat", "hat"])
    >>> spelling.bits("tat") < spelling.bits("tca")
    True
    """

    def __init__(self, stems: Iterable[str]) -> None:
        self._next: dict[str, Counter[str]] = defaultdict(Counter)
        for stem in stems:
            text = _EDGE * _CONTEXT + stem + _EDGE
            for at in range(_CONTEXT, len(text)):
                for size in range(_CONTEXT + 1):
                    self._next[text[at - size : at]][text[at]] += 1
        self._totals = {context: own.total() for context, own in self._next.items()}

    def bits(self, stem: str) -> float:
        """The surprisal of these letters and their end. All unseen letters count as one."""
        text, bits = _EDGE * _CONTEXT + stem + _EDGE, 0.0
        for at in range(_CONTEXT, len(text)):
            chance = 1 / (len(self._next[""]) + 1)
            for size in range(_CONTEXT + 1):
                if seen := self._next.get(context := text[at - size : at]):
                    weight = seen[text[at]] + len(seen) * chance
                    chance = weight / (self._totals[context] + len(seen))
            bits -= math.log2(chance)
        return bits
