"""Which morphs of a word are its prefixes, its stem and its suffixes."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterable

from ..affix_lists import AffixList

Morphs = tuple[str, ...]
Span = tuple[int, int]
"""Where a word's stem starts and ends. It is several morphs long in a compound."""

_PREFIX, _STEM, _SUFFIX = range(3)
_MEAN_LENGTH = (2.5, 5.0, 2.5)
_CONCENTRATION = (2.0, 200.0, 2.0)
_DISCOUNT = 0.5
_LOG_SHAPE = (math.log(0.2), math.log(0.02), math.log(0.5))
"""The cost of one more morph of each kind. A second stem is the least likely."""
_LOG_LETTER = math.log(1 / 15)
_SWEEPS = 2


def listed_stems(words: Iterable[Morphs], affixes: AffixList) -> dict[Morphs, Span]:
    """Each word's stem: what is left when the listed affixes are taken off its ends."""
    spans = {}
    for word in words:
        start, end = 0, len(word)
        while start < end and (word[start], True) in affixes.names:
            start += 1
        while end and (word[end - 1], False) in affixes.names:
            end -= 1
        if start >= end:
            # Every morph is listed, as in over-ly, so the longest that can be is the stem.
            able = range(max(end - 1, 0), min(start + 1, len(word)))
            start = max(able, key=lambda at: len(word[at]))
            end = start + 1
        spans[word] = start, end
    return spans


def likely_stems(words: Collection[Morphs]) -> dict[Morphs, Span]:
    """Each word's stem, judged from all the words together.

    Stems are many, long and often free; affixes are few, short and keep to one side. Each of the
    three kinds is a Pitman-Yor process over morphs, and each word in turn takes the reading that
    is likeliest given the others.

    >>> likely_stems([("un", "kind"), ("kind", "ness"), ("shy", "ness")])
    {('kind', 'ness'): (0, 1), ('shy', 'ness'): (0, 1), ('un', 'kind'): (1, 2)}
    """
    types = Counter(morph for word in words for morph in set(word))
    free = {word[0] for word in words if len(word) == 1}

    def first_guess(word: Morphs) -> Span:
        scores = [len(m) ** 1.5 * (4 if m in free else 1) / types[m] ** 0.75 for m in word]
        return (at := scores.index(max(scores))), at + 1

    spans = {word: first_guess(word) for word in sorted(words)}
    kinds = _Kinds()
    for word, span in spans.items():
        kinds.add(word, span, 1)
    # Compounds come last, or an affix that was first taken for a stem would stay one.
    for longest in [1] * _SWEEPS + [max(map(len, words))]:
        for word, span in spans.items():
            if len(word) > 1:
                kinds.add(word, span, -1)
                spans[word] = kinds.best(word, longest)
                kinds.add(word, spans[word], 1)
    return spans


class _Kinds:
    """How many words have each morph as a prefix, as a stem and as a suffix."""

    def __init__(self) -> None:
        self._counts: list[dict[str, int]] = [{}, {}, {}]
        self._totals = [0, 0, 0]

    def add(self, word: Morphs, span: Span, change: int) -> None:
        for at, morph in enumerate(word):
            kind = _PREFIX if at < span[0] else _STEM if at < span[1] else _SUFFIX
            counts = self._counts[kind]
            self._totals[kind] += change
            if count := counts.get(morph, 0) + change:
                counts[morph] = count
            else:
                del counts[morph]

    def best(self, word: Morphs, longest: int) -> Span:
        before, inside, after = ([self._score(m, kind) for m in word] for kind in range(3))
        return max(
            ((i, j) for i in range(len(word)) for j in range(i + 1, len(word) + 1)[:longest]),
            key=lambda s: sum(before[: s[0]]) + sum(inside[s[0] : s[1]]) + sum(after[s[1] :]),
        )

    def _score(self, morph: str, kind: int) -> float:
        counts, mean, size = self._counts[kind], _MEAN_LENGTH[kind], min(len(morph), 30)
        log_spelling = size * (math.log(mean) + _LOG_LETTER) - mean - math.lgamma(size + 1)
        new = (_CONCENTRATION[kind] + _DISCOUNT * len(counts)) * math.exp(log_spelling)
        old = counts[morph] - _DISCOUNT if morph in counts else 0
        total = self._totals[kind] + _CONCENTRATION[kind]
        return math.log((old + new) / total) + _LOG_SHAPE[kind]
