"""What is known of a lexicon's segments: their features, and which of them are vowels."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ...datasets.inflections.charts import features_of
from ...datasets.inflections.types import Word
from ...datasets.paradigms import Features

_SYLLABIC = ("syllabic", "syl", "syll")
_CONSONANTAL = ("consonantal", "cons")
_YES = ("+", "1", "true")
_OTHER_VOWELS = set("аеёиоуыэюяіїєαεηιουω\u064b\u064c\u064d\u064e\u064f\u0650")


class Sounds:
    """A segment without features is an atom: it is like itself, and like nothing else."""

    def __init__(self, words: Sequence[Word], chart: Features | None) -> None:
        self.inventory = sorted({segment for word in words for segment in word})
        self._chart = chart
        self._features = features_of(self.inventory, chart)
        letters = [segment for segment in self.inventory if segment[-1].isalpha()]
        # A script other than Latin is not IPA, though a few of its letters may look like it.
        self.charted = chart is not None or 2 * len(self._features) >= len(letters)
        if not self.charted:
            self._features = {}
        self._vowels = {segment: self._is_vowel(segment) for segment in self.inventory}
        if not any(self._vowels.values()):
            self._vowels |= dict.fromkeys(_likely_vowels(words), True)
        values = sorted({pair for own in self._features.values() for pair in own.items()})
        self.values = {pair: 1 << at for at, pair in enumerate(values)}
        """A bit for each value of a feature in the lexicon."""

    def features(self, segment: str) -> dict[str, str]:
        """The features of any segment, whether or not the lexicon has it."""
        if segment not in self._features:
            found = features_of([segment], self._chart) if self.charted and segment else {}
            self._features[segment] = found.get(segment, {})
        return self._features[segment]

    def bits(self, segment: str) -> int:
        """The segment's values as bits. A natural class is the bits that its members share."""
        return sum(self.values.get(pair, 0) for pair in self.features(segment).items())

    def is_vowel(self, segment: str) -> bool:
        """Whether the segment is the peak of a syllable."""
        if segment not in self._vowels:
            self._vowels[segment] = self._is_vowel(segment)
        return self._vowels[segment]

    def atoms(self, segments: Iterable[str]) -> list[str]:
        """Those that a chart in use lacks. IPA is not expected to have digits or punctuation."""
        expected = {s for s in segments if s.isalpha() or (self._chart is not None and s.strip())}
        return sorted(s for s in expected if self.charted and not self.features(s))

    def _is_vowel(self, segment: str) -> bool:
        features = self.features(segment)
        if stated := [features[name] for name in _SYLLABIC if name in features]:
            return stated[0].casefold() in _YES
        if stated := [features[name] for name in _CONSONANTAL if name in features]:
            return stated[0].casefold() not in _YES
        return unicodedata.normalize("NFD", segment.lower())[:1] in _OTHER_VOWELS


def _likely_vowels(words: Iterable[Word]) -> list[str]:
    """Sukhotin's algorithm: vowels are the segments that most often stand beside the others."""
    beside = Counter(pair for word in words for pair in pairwise(word) if pair[0] != pair[1])
    surplus: Counter[str] = Counter()
    for (first, second), count in sorted(beside.items()):
        surplus.update({first: count, second: count})
    vowels = []
    while surplus and (best := surplus.most_common(1)[0])[1] > 0:
        vowels.append(vowel := best[0])
        del surplus[vowel]
        for other in surplus:
            surplus[other] -= 2 * (beside[vowel, other] + beside[other, vowel])
    return vowels
