"""Stems as `Schemas` sees them: a few parts, each described from coarse to fine."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from ...datasets.inflections.types import Word
from ...models.schemas import Grain, Shape
from .changes import Change
from .lexicon import Slot, Traits

CLASS_FEATURES = 3
"""A segment is described by its most telling feature, then by this many, then as itself."""
SHARED_ENDING = 2 / 3
"""An ending that this share of lemmas have, such as German's -en, is no part of a shape."""
OPENING_SEGMENTS = 4
ONSET = 2
"""Which part of a shape the onset is."""


class Syllable(NamedTuple):
    """The segments of a stem's last syllable, and the vowel before it. "" is none."""

    last: str
    before_last: str
    vowel: str
    onset: str
    before_onset: str
    earlier_vowel: str


class Shapes:
    """Describes the stems of one slot. Its lexicon settles which features matter where."""

    def __init__(self, slot: Slot, trait_names: Sequence[str]) -> None:
        self.sounds, self.join, self.trait_names = slot.sounds, slot.join, trait_names
        self.ending = _shared_ending(sorted(set(slot.lemmas)))
        self.syllable = cache(self._syllable)
        kinds = set(zip(map(self.syllable, slot.lemmas), slot.changes, strict=True))
        self.classes: dict[str, Callable[[str], tuple[str, ...]]] = {}
        for place in ("last", "vowel", "onset", "earlier_vowel"):
            counts = Counter((getattr(syllable, place), change) for syllable, change in kinds)
            self.classes[place] = cache(partial(self._describe, self._telling(counts)))

    def of_end(self, stem: Word, traits: Traits) -> Shape:
        """The shape that a change depends on."""
        own, classes = self.syllable(stem), self.classes
        earlier = classes["earlier_vowel"](own.earlier_vowel)
        return (
            (*classes["last"](own.last), own.before_last),
            classes["vowel"](own.vowel),
            (*classes["onset"](own.onset), own.before_onset),
            (bool(own.earlier_vowel), earlier[0], earlier[-1]),
            *((value,) for value in traits),
        )

    def of_start(self, stem: Word, traits: Traits, change: Hashable) -> Shape:
        """The shape that an opening depends on."""
        own = self.syllable(stem)
        start = (*stem, *[""] * OPENING_SEGMENTS)[:OPENING_SEGMENTS]
        rime = (own.vowel, own.last)
        return (start, (bool(own.earlier_vowel), rime), (change,), *((value,) for value in traits))

    def in_words(self, shape: Shape, grain: Grain) -> str:
        """A schema of `of_end`, such as "vowel ɪ, ending in ŋ, one syllable"."""

        def sound(part: int) -> str:
            steps = [str(step) for step in shape[part][: grain[part]]]
            if len(steps) < 3:
                return steps[-1]
            text = self.join(tuple(filter(None, steps[:1:-1])))
            alone = len(steps) == 4 and not steps[3]
            return f"{text} alone" if text and alone else text or "none"

        names = ("coda", "vowel", "onset")
        words = [f"{names[part]} {sound(part)}" for part in (2, 1, 0) if grain[part]]
        if steps := grain[3]:
            longer, earlier = shape[3][0], f"earlier vowel {shape[3][steps - 1]}"
            words.append(
                "one syllable" if not longer else earlier if steps > 1 else "several syllables"
            )
        for name, (value,), steps in zip(self.trait_names, shape[4:], grain[4:], strict=True):
            words += [f"{name} {value}"] * steps
        return ", ".join(words) or "any stem"

    def _syllable(self, stem: Word) -> Syllable:
        is_vowel, cut = self.sounds.is_vowel, 0
        while cut < min(len(self.ending), len(stem)) and stem[-1 - cut] == self.ending[-1 - cut]:
            cut += 1
        if cut and any(map(is_vowel, stem[:-cut])):
            stem = stem[:-cut]
        earlier, last = [-1, -1, *(at for at, own in enumerate(stem) if is_vowel(own))][-2:]
        coda, onset = ("", "", *stem[last + 1 :]), ("", "", *stem[earlier + 1 : max(last, 0)])
        padded = (*stem, "")
        return Syllable(coda[-1], coda[-2], padded[last], onset[-1], onset[-2], padded[earlier])

    def _describe(self, names: list[str], segment: str) -> tuple[str, ...]:
        """Two ever narrower natural classes, and the segment. An atom is in a class of its own."""
        if not (features := self.sounds.features(segment)):
            return (segment or "none", segment or "none", segment)

        def value(name: str) -> str:
            if (own := features.get(name)) is None:
                return f"no {name}"
            return f"{own}{name}" if own in ("+", "-") else f"{name}={own}"

        values = list(map(value, names))
        return (f"[{' '.join(values[:1])}]", f"[{', '.join(values)}]", segment)

    def _telling(self, counts: Counter[tuple[str, Change]]) -> list[str]:
        """The features of one place that best predict the change, each given those before it."""
        segments = {own: at for at, own in enumerate(sorted({segment for segment, _ in counts}))}
        ranked = sorted({change for _, change in counts})
        changes = {own: at for at, own in enumerate(ranked)}
        table = np.zeros((len(segments), len(changes)))
        for (segment, change), count in counts.items():
            table[segments[segment], changes[change]] = count
        prior = 2 * table.sum(axis=0) / table.sum()

        def evidence(names: list[str]) -> float:
            """Of the changes, with one Dirichlet for each class of segments."""
            classes = defaultdict(list)
            for segment, at in segments.items():
                classes[tuple(map(self.sounds.features(segment).get, names))].append(at)
            sums = np.array([table[rows].sum(axis=0) for rows in classes.values()])
            total = (gammaln(sums + prior) - gammaln(prior)).sum() - gammaln(sums.sum(1) + 2).sum()
            return round(float(total), 6)

        left = sorted({name for segment in segments for name in self.sounds.features(segment)})
        chosen: list[str] = []
        while left and len(chosen) < CLASS_FEATURES:
            chosen.append(max(left, key=lambda name: evidence([*chosen, name])))
            left.remove(chosen[-1])
        return chosen


def _shared_ending(lemmas: Sequence[Word]) -> Word:
    ending: Word = ()
    while True:
        longer = Counter(own[-len(ending) - 1 :] for own in lemmas if len(own) > len(ending) + 2)
        common = [own for own, count in longer.items() if count >= SHARED_ENDING * len(lemmas)]
        if not common:
            return ending
        ending = common[0]
