"""The spelling rules that a table shows for each affix, and how readily a base takes each."""

from __future__ import annotations

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ..affix_lists import Key
from .steps import MIN_STEM, Change, Step, change_of, plain

_LOOK_BACK = 3
"""So many letters before the change may bear on it."""
_STRENGTH = 1.0
_DISCOUNT = 0.6


class Rule(NamedTuple):
    """An affix, and one way of spelling it on to a base."""

    affix: Key
    change: Change


class Base(NamedTuple):
    """A word that others may be built on."""

    kind: str
    """Its category, or that it is a name."""
    weight: float
    """How many derivatives a word of its frequency has, on average."""


class Rules:
    """A rule's rate is the share of the bases that it fits which take it in the table.

    It is reckoned for all such bases, then for those of one category, then for those with the same
    last letters, each estimate being drawn toward the one before. Albright and Hayes (2003) call
    this share a rule's reliability.
    """

    def __init__(self, steps: Iterable[Step], bases: Mapping[str, Base]) -> None:
        self._bases = bases
        self._by_spelling: dict[str, list[str]] = defaultdict(list)
        self._hits: Counter[tuple[Rule, object]] = Counter()
        self._accents: dict[tuple[Key | None, str], Counter[str]] = defaultdict(Counter)
        self._rates: dict[tuple[Rule, str, str, str], float] = {}
        self.rows: Counter[Rule] = Counter()
        for step in steps:
            if step.base in bases and (change := change_of(step.base, step.word, step.affix)):
                self._learn(Rule(step.affix, change), step)
        self._by_edges: dict[str, dict[str, dict[str, list[Rule]]]] = {}
        for rule in sorted(self.rows):
            front, dropped, added = rule.change
            ends = self._by_edges.setdefault(front, {}).setdefault(added, {})
            ends.setdefault(dropped, []).append(rule)
        self._lengths = {
            front: sorted(set(map(len, ends))) for front, ends in self._by_edges.items()
        }
        self._front_lengths = sorted(set(map(len, self._by_edges)))
        self._scope = self._scopes()

    def cuts(self, word: str) -> Iterator[tuple[Rule, str, float]]:
        """Each rule and base that would be spelled `word`, with how often such a pair is."""
        bare, size = plain(word), len(word)
        for start in self._front_lengths:
            if (ends := self._by_edges.get(front := word[:start])) is None:
                continue
            # A prefix may be written with a hyphen.
            skip = start + (start > 0 and word[start : start + 1] == "-")
            for length in self._lengths[front]:
                if size - length - skip < MIN_STEM:
                    break
                if (drops := ends.get(word[size - length :])) is None:
                    continue
                stem = bare[skip : size - length]
                for dropped, rules in drops.items():
                    for base in self._by_spelling.get(stem + dropped, ()):
                        if base != word:
                            kept = base[: len(stem)], word[skip : size - length]
                            for rule in rules:
                                rate = self._rate(rule, base) * self._accent(rule.affix, *kept)
                                yield rule, base, rate * self._bases[base].weight

    def _learn(self, rule: Rule, step: Step) -> None:
        self.rows[rule] += 1
        for context in _contexts(rule.change, self._bases[step.base].kind, plain(step.base)):
            self._hits[rule, context] += 1
        stem = step.base[: len(step.base) - len(rule.change.dropped)]
        written = step.word[len(rule.change.front) :][: len(stem)]
        for affix in (rule.affix, None):
            self._accents[affix, _marks(stem)]["=" if stem == written else _marks(written)] += 1

    def _scopes(self) -> dict[object, float]:
        """The total weight of the bases in each context."""
        longest = _LOOK_BACK + max((len(rule.change.dropped) for rule in self.rows), default=0)
        groups: dict[tuple[str, str], float] = defaultdict(float)
        scope: dict[object, float] = defaultdict(float)
        for word, (kind, weight) in self._bases.items():
            bare = plain(word)
            self._by_spelling[bare].append(word)
            groups[kind, bare[-longest:]] += weight
            scope[kind, bare[0], ""] += weight
            scope[kind, bare[0], bare[-2:]] += weight
        for (kind, ending), weight in groups.items():
            for start in range(len(ending) + 1):
                scope[ending[start:]] += weight
                scope[kind, ending[start:]] += weight
        return scope

    def _rate(self, rule: Rule, base: str) -> float:
        bare, kind = plain(base), self._bases[base].kind
        first = bare[0] if rule.change.front else ""
        key = rule, kind, first, bare[-len(rule.change.dropped) - _LOOK_BACK :]
        if key not in self._rates:
            widest, *narrower = _contexts(rule.change, kind, bare)
            rate = (self.rows[rule] - _DISCOUNT) / self._scope[widest]
            for context in narrower:
                hits = self._hits.get((rule, context), 0)
                rate = (hits + _STRENGTH) / (self._scope[context] + _STRENGTH / rate)
            self._rates[key] = rate
        return self._rates[key]

    def _accent(self, affix: Key, stem: str, written: str) -> float:
        """The chance that the affix leaves a stem's accents as they are here."""
        marks, outcome = _marks(stem), "=" if stem == written else _marks(written)
        chance = 0.9 if outcome == "=" else 0.3 if len(outcome) < len(marks) else 0.01
        for own in (None, affix):
            if seen := self._accents.get((own, marks)):
                chance = (seen[outcome] + 2 * chance) / (seen.total() + 2)
        return chance


def _contexts(change: Change, kind: str, base: str) -> list[object]:
    """The sets of bases that this one belongs to, from the widest to the narrowest."""
    dropped = change.dropped
    if change.front and not dropped and not change.added:
        return ["", (kind, ""), (kind, base[0], ""), (kind, base[0], base[-2:])]
    sizes = range(len(dropped), min(len(dropped) + _LOOK_BACK, len(base)) + 1)
    return [dropped, *((kind, base[len(base) - size :]) for size in sizes)]


def _marks(text: str) -> str:
    if text.isascii():
        return ""
    return "".join(filter(unicodedata.combining, unicodedata.normalize("NFD", text)))
