"""The generalized context model, on strings (Nosofsky, 1990; Albright and Hayes, 2003)."""

from __future__ import annotations

from collections import defaultdict
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from ...datasets.inflections.types import Word
from ...models.inflection_rivals import GeneralizedContext
from .changes import Change, Opening
from .distances import edit_distances
from .fit import InflectionFit, Verdict
from .lexicon import Slot, Traits
from .sounds import Sounds

MAX_CLASSES = 200_000


class Exemplars:
    """The lemmas as numbers in one array, and the rows of each way to inflect."""

    def __init__(self, slot: Slot) -> None:
        self.slot = slot
        numbers = {segment: at for at, segment in enumerate(slot.sounds.inventory)}
        self.segments = np.array([numbers[own] for lemma in slot.lemmas for own in lemma], np.int64)
        self.ends = np.cumsum([len(lemma) for lemma in slot.lemmas])
        self.patterns: dict[Change, dict[Opening, int]] = defaultdict(dict)
        seen: dict[tuple[Change, Opening], int] = {}
        pairs = zip(slot.changes, slot.openings, strict=True)
        self.labels = np.array([seen.setdefault((c, o), len(seen)) for c, (o, _) in pairs])
        for (change, opening), label in seen.items():
            self.patterns[change][opening] = label
        self.costs = cache(partial(substitution_costs, slot.sounds, natural_classes(slot.sounds)))

    def nearest(self, distances: NDArray[np.float64], labels: list[int]) -> str:
        """The three words with these patterns that are most like the stem."""
        rows = np.flatnonzero(np.isin(self.labels, labels))
        closest = rows[np.argsort(distances[rows], kind="stable")[:3]]
        return f"like {', '.join(map(self.slot.example, closest))}"


def natural_classes(sounds: Sounds) -> tuple[list[int], NDArray[np.bool_]]:
    """Each set of segments that some features pick out: its bits, and which segments it holds."""
    bits = [sounds.bits(segment) for segment in sounds.inventory]
    closed: set[int] = set()
    for own in bits:
        if len(closed) < MAX_CLASSES:
            closed |= {own & other for other in closed}
        closed.add(own)
    classes = sorted(closed - {0})
    members = [[own & one == one for one in classes] for own in bits]
    return classes, np.array(members, bool).reshape(len(bits), len(classes))


def substitution_costs(
    sounds: Sounds, classes: tuple[list[int], NDArray[np.bool_]], segment: str
) -> NDArray[np.float64]:
    """One less the similarity of Frisch, Pierrehumbert and Broe (2004) to each known segment."""
    bits, members = sounds.bits(segment), classes[1]
    own = np.array([bits & one == one for one in classes[0]], bool)
    similarity = (members & own).sum(axis=1) / np.maximum((members | own).sum(axis=1), 1)
    return np.where(np.array(sounds.inventory) == segment, 0.0, 1 - similarity)


class ExemplarFit(InflectionFit[Exemplars]):
    """A form's rating is its words' share of the stem's similarity to the whole lexicon."""

    model: GeneralizedContext

    def _learn(self, slot: Slot) -> Exemplars:
        return Exemplars(slot)

    def _verdicts(self, learner: Exemplars, stem: Word, traits: Traits) -> dict[Word, Verdict]:
        costs = np.array([learner.costs(segment) for segment in stem])
        distances = edit_distances(costs, learner.segments, learner.ends, self.model.indel)
        support = np.bincount(
            learner.labels, np.exp((distances.min() - distances) / self.model.scale)
        )
        labels = defaultdict(list)
        for change, rest in learner.slot.candidates(stem):
            for opening, label in learner.patterns[change].items():
                if form := opening.apply(rest):
                    labels[form].append(label)
        shares = {form: float(support[own].sum() / support.sum()) for form, own in labels.items()}
        return {
            form: Verdict(share, share, partial(learner.nearest, distances, labels[form]))
            for form, share in shares.items()
        }
