"""Minimal generalization (Albright and Hayes, 2003), as Wilson and Li (2021) restate it.

A word gives a rule old → new between two contexts. Generalizing two rules keeps the segments that
they share next to the change, then the features that the next two share, and nothing further out.
Doing so again and again gives one rule for each set of words. This module finds the same rules
without pairing words: it walks outwards from the change, a segment at a time, and at each step
intersects the features of the segments that come next.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import pandas as pd
from scipy.special import stdtrit

from ...datasets.inflections.types import Word
from ...models.inflection_rivals import MinimalGeneralization
from .changes import Opening, common_start
from .fit import InflectionFit, Verdict
from .lexicon import Slot, Traits

EDGE = "\n"
"""The edge of a word. No segment holds a line break."""
PAST_EDGE = ""

Score = Callable[[int, int], float]
"""A rule's worth, from its hits and its scope."""
Edit = tuple[Word, Word, int]
"""The old segments, the new ones, and where the old ones start."""
Place = tuple[Word, Word, Word | None, int]
"""Somewhere with the old segments: both contexts read outwards, what came instead, and the row."""


class Rule(NamedTuple):
    """A change with the natural classes, as bits, that lie beyond its literal contexts."""

    confidence: float
    hits: int
    scope: int
    new: Word
    classes: int
    example: int


class Rules:
    """All the rules for some words, filed under their old segments and literal contexts."""

    def __init__(self, slot: Slot, edits: Sequence[Edit], score: Score, initial: bool = False):
        self.slot, self.score = slot, score
        self.bits = cache(slot.sounds.bits)
        self.width = len(slot.sounds.values)
        self.filed: dict[tuple[Word, Word, Word], list[Rule]] = {}
        counts = Counter(edit[:2] for edit in edits)
        self.olds = {old for (old, _), count in counts.items() if count > 1}
        self.lengths = sorted({len(old) for old in self.olds})
        self.initial = initial
        # A change that is only ever seen at the end has no rule anywhere else.
        rows = zip(slot.lemmas, edits, strict=True)
        self.inner = {old for lemma, (old, _, at) in rows if at + len(old) < len(lemma)}
        places = defaultdict(list)
        for row, (lemma, edit) in enumerate(zip(slot.lemmas, edits, strict=True)):
            for old, at, left, right in self._places(lemma):
                hit = edit[2] == at and edit[0] == old
                places[old].append((left, right, edit[1] if hit else None, row))
        for old, own in places.items():
            self._walk(old, own)

    def best(self, stem: Word) -> dict[Word, tuple[Rule, tuple[Word, Word, Word]]]:
        """For each form that some rule gives, the most confident such rule and its file."""
        found: dict[Word, tuple[Rule, tuple[Word, Word, Word]]] = {}
        for old, at, left, right in self._places(stem):
            for i, before in enumerate(left):
                for j, after in enumerate(right):
                    lacking = ~(self.bits(before) << self.width | self.bits(after))
                    for rule in self.filed.get(key := (old, left[:i], right[:j]), ()):
                        if not rule.classes & lacking:
                            form = stem[:at] + rule.new + stem[at + len(old) :]
                            if form and (form not in found or rule > found[form][0]):
                                found[form] = (rule, key)
        return found

    def describe(self, rule: Rule, key: tuple[Word, Word, Word]) -> dict[str, Any]:
        """A rule in the notation of phonology, where # is the edge of the word."""
        old, left, right = key
        before, after = map(self._class, divmod(rule.classes, 1 << self.width))
        context = " ".join(filter(None, [before, *left[::-1], "_", *right, after]))
        join = self.slot.join
        return {
            "change": f"{join(old) or '∅'} → {join(rule.new) or '∅'}",
            "context": context.replace(EDGE, "#"),
            "hits": rule.hits,
            "scope": rule.scope,
            "confidence": rule.confidence,
            "example": self.slot.example(rule.example),
        }

    @cached_property
    def _class(self) -> Any:
        inventory = self.slot.sounds.inventory

        def members(bits: int) -> str:
            return f"[{' '.join(own for own in inventory if self.bits(own) & bits == bits)}]"

        return cache(lambda bits: members(bits) if bits else "")

    def _places(self, word: Word) -> Iterator[tuple[Word, int, Word, Word]]:
        backwards, forwards = (*word[::-1], EDGE, PAST_EDGE), (*word, EDGE, PAST_EDGE)
        for length in self.lengths:
            last = len(word) - length
            for at in range(min(last, 0) + 1 if self.initial else last + 1):
                old = word[at : at + length]
                if old in self.olds and (at == last or old in self.inner):
                    yield old, at, backwards[len(word) - at :], forwards[at + length :]

    def _walk(self, old: Word, places: list[Place]) -> None:
        """Visit each pair of literal contexts that two words with one change share."""
        pending = [(0, 0, places)]
        while pending:
            i, j, own = pending.pop()
            hits = defaultdict(list)
            for place in own:
                if place[2] is not None:
                    hits[place[2]].append(place)
            if not (shared := [group for group in hits.values() if len(group) > 1]):
                continue
            if rules := self._generalize(i, j, own, shared):
                self.filed[old, own[0][0][:i], own[0][1][:j]] = rules
            # Left contexts grow only while the right one is empty, so no pair comes twice.
            for side, depth in ((1, j),) if j else ((1, j), (0, i)):
                wanted = {place[side][depth] for group in shared for place in group}  # type: ignore[index]
                parts: dict[str, list[Place]] = {segment: [] for segment in wanted - {PAST_EDGE}}
                for place in own:
                    if (part := parts.get(place[side][depth])) is not None:  # type: ignore[index]
                        part.append(place)
                pending += [(i + 1 - side, j + side, p) for p in parts.values() if len(p) > 1]

    def _generalize(
        self, i: int, j: int, own: list[Place], shared: list[list[Place]]
    ) -> list[Rule]:
        """The rules whose literal contexts end here. Their words differ next on both sides."""
        rules: list[Rule] = []
        scopes: list[tuple[int, int]] = []
        for group in shared:
            cells = Counter((place[0][i], place[1][j]) for place in group)
            if not all(
                len(next_ := set(side)) > 1 or PAST_EDGE in next_
                for side in zip(*cells, strict=True)
            ):
                continue
            scopes = scopes or self._as_bits(Counter((p[0][i], p[1][j]) for p in own))
            hits = self._as_bits(cells)
            examples = {self._pair(p[0][i], p[1][j]): p[3] for p in reversed(group)}
            closed: set[int] = set()
            for bits in {self._marked(*cell) for cell in cells}:
                closed |= {bits & other for other in closed}
                closed.add(bits)
            for classes in closed:
                # A mark is left only if all the words have one segment, which is a longer context.
                if classes >> 2 * self.width:
                    continue
                right = sum([count for bits, count in hits if bits & classes == classes])
                scope = sum([count for bits, count in scopes if bits & classes == classes])
                example = next(row for bits, row in examples.items() if bits & classes == classes)
                limit = self.score(right, scope)
                rules.append(Rule(limit, right, scope, group[0][2] or (), classes, example))
        return rules

    def _pair(self, before: str, after: str) -> int:
        return self.bits(before) << self.width | self.bits(after)

    def _as_bits(self, cells: Counter[tuple[str, str]]) -> list[tuple[int, int]]:
        return [(self._pair(*cell), count) for cell, count in cells.items()]

    @cached_property
    def _marks(self) -> dict[str, int]:
        segments = enumerate([EDGE, *self.slot.sounds.inventory])
        return {PAST_EDGE: 0} | {segment: 1 << 2 * (self.width + at) for at, segment in segments}

    def _marked(self, before: str, after: str) -> int:
        """The features of two segments, with a further bit for the identity of each."""
        return self._marks[before] << 1 | self._marks[after] | self._pair(before, after)


@cache
def confidence(hits: int, scope: int, level: float) -> float:
    """The lower confidence limit of a rule's reliability (Albright and Hayes, 2003, p. 127).

    >>> round(confidence(5, 5, 0.75), 3), round(confidence(1000, 1000, 0.75), 3)
    (0.825, 0.999)
    """
    reliability = (hits + 0.5) / (scope + 1)
    spread = (reliability * (1 - reliability) / scope) ** 0.5
    return max(0.0, float(reliability - stdtrit(scope - 1, level) * spread))


def single_edit(lemma: Word, form: Word) -> Edit:
    """The one stretch that differs, after as long a shared start as there is."""
    start = common_start(lemma, form)
    end = common_start(lemma[start:][::-1], form[start:][::-1])
    return lemma[start : len(lemma) - end], form[start : len(form) - end], start


class GeneralizationFit(InflectionFit[tuple[Rules, Rules | None]]):
    """A form's rating is its best rule's confidence, and its probability is in proportion."""

    model: MinimalGeneralization

    def rules(self) -> pd.DataFrame:
        """Every rule, the most confident first: its change, context, hits, scope and an example."""

        def rows(learner: tuple[Rules, Rules | None]) -> Iterator[dict[str, Any]]:
            for own in filter(None, learner):
                filed = [(rule, key) for key, rules in own.filed.items() for rule in rules]
                yield from (own.describe(*one) for one in sorted(filed, reverse=True))

        return self._table(rows)

    def _learn(self, slot: Slot) -> tuple[Rules, Rules | None]:
        words = zip(slot.lemmas, slot.forms, slot.openings, strict=True)
        edits = [
            single_edit(lemma, form if _inner(own) else rest) for lemma, form, (own, rest) in words
        ]
        openings = [(*own, 0) for own, _ in slot.openings]
        prefixed = any(old or new for old, new, _ in openings)
        prefixes = Rules(slot, openings, self._score, initial=True) if prefixed else None
        return Rules(slot, edits, self._score), prefixes

    def _score(self, hits: int, scope: int) -> float:
        if self.model.smoothing is None:
            return confidence(hits, scope, self.model.confidence)
        return hits / (scope + self.model.smoothing)

    def _verdicts(
        self, learner: tuple[Rules, Rules | None], stem: Word, traits: Traits
    ) -> dict[Word, Verdict]:
        changes, prefixes = learner
        openings = {Opening(): 1.0}
        if prefixes and (starts := prefixes.best(stem).values()):
            # The best opening costs nothing, as when Wilson and Li strip German's ge-.
            top = max(rule.confidence for rule, _ in starts) or 1
            ranked = [(Opening(key[0], rule.new), rule.confidence) for rule, key in sorted(starts)]
            openings = {Opening() if _inner(own) else own: worth / top for own, worth in ranked}
        verdicts: dict[Word, Verdict] = {}
        for rest, (rule, key) in changes.best(stem).items():
            for opening, share in openings.items():
                form, rating = opening.apply(rest), share * rule.confidence
                if form and (form not in verdicts or rating > verdicts[form].rating):
                    verdicts[form] = Verdict(rating, rating, partial(_reason, changes, rule, key))
        return verdicts


def _inner(opening: Opening) -> bool:
    """The theory has no particles, so a prefix that follows one is part of the single change."""
    return bool(opening.old) and opening.new[: len(opening.old)] == opening.old


def _reason(rules: Rules, rule: Rule, key: tuple[Word, Word, Word]) -> str:
    return "{change} / {context}: {hits} of {scope}, as in {example}".format(
        **rules.describe(rule, key)
    )
