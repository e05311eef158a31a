"""What a new stem is likely to look like."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log

EDGE = "\n"
"""Stands before and after a stem. No word holds it."""


class LetterModel:
    """Letter trigrams, counted on some stems and smoothed as Witten and Bell (1991) do."""

    def __init__(self, stems: Iterable[str], letters: str) -> None:
        self.outcomes = letters + EDGE
        self._followers: dict[str, Counter[str]] = defaultdict(Counter)
        for trigram, count in Counter(own for stem in stems for own in _trigrams(stem)).items():
            for start in range(3):
                self._followers[trigram[start:2]][trigram[2]] += count
        self._totals = {history: own.total() for history, own in self._followers.items()}
        self._logs: dict[str, float] = {}

    def weights(self, history: str) -> list[float]:
        """The chance of each outcome after two symbols."""
        return [self._chance(history, outcome) for outcome in self.outcomes]

    def log_prob(self, stem: str) -> float:
        """The log chance of spelling this stem and stopping."""
        total, logs = 0.0, self._logs
        for trigram in _trigrams(stem):
            if trigram not in logs:
                logs[trigram] = log(self._chance(trigram[:2], trigram[2]))
            total += logs[trigram]
        return total

    def _chance(self, history: str, outcome: str) -> float:
        if history[1] != EDGE:
            return self._smoothed(history, outcome)
        # A stem is never empty.
        return (
            (outcome != EDGE)
            * self._smoothed(history, outcome)
            / (1 - self._smoothed(history, EDGE))
        )

    def _smoothed(self, history: str, outcome: str) -> float:
        chance = 1 / len(self.outcomes)
        for context in ("", history[1], history):
            if seen := self._followers.get(context):
                chance = (seen[outcome] + len(seen) * chance) / (self._totals[context] + len(seen))
        return chance


def _trigrams(stem: str) -> list[str]:
    padded = EDGE + EDGE + stem + EDGE
    return [padded[at : at + 3] for at in range(len(stem) + 1)]
