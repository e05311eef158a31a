"""Two trivial predictors, which a theory must beat to have shown anything about sound."""

from __future__ import annotations

from collections import Counter, defaultdict

from ...datasets.inflections.types import Word
from ...models.base import Model
from .changes import Change
from .fit import InflectionFit, Verdict
from .lexicon import Slot, Traits
from .shapes import Shapes


class Baseline(Model):
    """A predictor with no settings."""

    family = "inflection"


class Tallies:
    """How many words take each change, in all and by the last sound of the stem."""

    def __init__(self, slot: Slot) -> None:
        self.slot, self.syllable = slot, Shapes(slot, ()).syllable
        self.totals = Counter(slot.changes)
        self.openings = sorted({opening for opening, _ in slot.openings})
        self.by_last: dict[str, Counter[Change]] = defaultdict(Counter)
        for lemma, change in zip(slot.lemmas, slot.changes, strict=True):
            self.by_last[self.syllable(lemma).last][change] += 1

    def verdicts(self, ratings: dict[Word, float]) -> dict[Word, Verdict]:
        """The ratings of some forms, under any opening."""
        opened = (
            (own.apply(rest), value) for rest, value in ratings.items() for own in self.openings
        )
        return {form: Verdict(value, value, str) for form, value in opened if form}


class FrequencyFit(InflectionFit[Tallies]):
    """A form is as good as the share of all words that take its change."""

    def _learn(self, slot: Slot) -> Tallies:
        return Tallies(slot)

    def _verdicts(self, learner: Tallies, stem: Word, traits: Traits) -> dict[Word, Verdict]:
        ratings: dict[Word, float] = defaultdict(float)
        for change, rest in learner.slot.candidates(stem):
            ratings[rest] += learner.totals[change] / len(learner.slot.rows)
        return learner.verdicts(ratings)


class RegularFit(FrequencyFit):
    """Only the regular form is good: the commonest change after this sound that keeps vowels."""

    def _verdicts(self, learner: Tallies, stem: Word, traits: Traits) -> dict[Word, Verdict]:
        own, is_vowel = learner.syllable(stem), learner.slot.sounds.is_vowel
        last_vowel = max((at for at, s in enumerate(stem) if s == own.vowel), default=-1)
        vowels = list(filter(is_vowel, stem[: last_vowel + 1]))
        options = [
            (learner.by_last[own.last][change], learner.totals[change], rest)
            for change, rest in learner.slot.candidates(stem)
            if list(filter(is_vowel, rest))[: len(vowels)] == vowels
        ]
        return learner.verdicts({max(options)[2]: 1.0} if options else {})
