"""The spelling rules that a table shows for each affix, and how readily a base takes each."""

from __future__ import annotations

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ..affix_lists import Key
from .steps import MAX_DROPPED, MIN_STEM, Change, Step, change_of, plain

_LOOK_BACK = 3
"""So many letters before the change may bear on it."""
_STRENGTH = 1.0
_DISCOUNT = 0.6
_MIN_RATE = 3e-5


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


class Cut(NamedTuple):
    """A way in which a word could have been made."""

    word: str
    base: str
    rule: Rule
    rows: int
    """How many other words the table makes by this rule."""
    rate: float
    accent: float
    """The chance that the affix leaves the stem's accents as they are here."""


class _Record:
    """What the table shows of one rule."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.rows = 0
        self.hits: dict[object, int] = {}
        self.rates: dict[tuple[str, str, str, bool], float] = {}


_Endings = dict[str, dict[str, list[_Record]]]
"""Rules under the letters that they add at the end, and then under those that they drop."""


class Rules:
    """A rule's rate is the share of the bases that it fits which take it in the table.

    It is reckoned for all such bases, then for those of one category, then for those with the same
    last letters, each estimate being drawn toward the one before. Albright and Hayes (2003) call
    this share a rule's reliability.
    """

    def __init__(self, steps: Iterable[Step], bases: Mapping[str, Base]) -> None:
        self._bases = bases
        self._records: dict[Rule, _Record] = {}
        self._own: dict[str, tuple[str, _Record]] = {}
        self._accents: dict[tuple[Key | None, str], Counter[str]] = defaultdict(Counter)
        for step in steps:
            if step.base in bases and (change := change_of(step.base, step.word, step.affix)):
                self._learn(Rule(step.affix, change), step)
        self._by_front: dict[str, _Endings] = {"": {}}
        for rule in sorted(self._records):
            front, dropped, added = rule.change
            ends = self._by_front.setdefault(front, {}).setdefault(added, {})
            ends.setdefault(dropped, []).append(self._records[rule])
        self._fronts: dict[str, list[str]] = {}
        self._lengths: dict[tuple[str, str], list[int]] = {}
        self._by_stem: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
        self._scope: dict[object, float] = defaultdict(float)
        self._index_bases()

    def cuts(self, word: str) -> Iterator[Cut]:
        """Each rule and base that would be spelled `word`. Its own row lends it no support."""
        bare, size, own = plain(word), len(word), self._own.get(word)
        for front in self._fronts_for(word[:2]):
            if not word.startswith(front):
                continue
            # A prefix may be written with a hyphen.
            start = len(front) + (front != "" and word[len(front) : len(front) + 1] == "-")
            for length in self._lengths_for(front, word[-2:]):
                if (end := size - length) - start < MIN_STEM:
                    break
                if (drops := self._by_front[front].get(word[end:])) is None:
                    continue
                for dropped, base, bare_base in self._by_stem.get(bare[start:end], ()):
                    for record in drops.get(dropped, ()) if base != word else ():
                        is_own = own == (base, record)
                        rate = self._rate(record, self._bases[base].kind, bare_base, is_own)
                        if rate > _MIN_RATE:
                            rule, rows = record.rule, record.rows - is_own
                            accent = self._accent(rule.affix, base[: end - start], word[start:end])
                            yield Cut(word, base, rule, rows, rate, accent)

    def _fronts_for(self, start: str) -> list[str]:
        if start not in self._fronts:
            self._fronts[start] = [own for own in self._by_front if start.startswith(own[:2])]
        return self._fronts[start]

    def _lengths_for(self, front: str, end: str) -> list[int]:
        if (lengths := self._lengths.get((front, end))) is None:
            fitting = {len(own) for own in self._by_front[front] if end.endswith(own[-2:])}
            lengths = self._lengths[front, end] = sorted(fitting)
        return lengths

    def _learn(self, rule: Rule, step: Step) -> None:
        record = self._records[rule] = self._records.get(rule) or _Record(rule)
        record.rows += 1
        self._own[step.word] = step.base, record
        for context in _contexts(rule.change, self._bases[step.base].kind, plain(step.base)):
            record.hits[context] = record.hits.get(context, 0) + 1
        stem = step.base[: len(step.base) - len(rule.change.dropped)]
        written = step.word[len(rule.change.front) :][: len(stem)]
        for affix in (rule.affix, None):
            self._accents[affix, _marks(stem)]["=" if stem == written else _marks(written)] += 1

    def _index_bases(self) -> None:
        """List each base under the stems that rules leave of it, and weigh each context."""
        drops = {rule.change.dropped for rule in self._records}
        groups: dict[tuple[str, str], float] = defaultdict(float)
        edges: dict[tuple[str, str, str], float] = defaultdict(float)
        for word, (kind, weight) in self._bases.items():
            bare = plain(word)
            edges[kind, bare[0], bare[-2:]] += weight
            longest = 0
            for size in range(min(MAX_DROPPED, len(bare) - MIN_STEM) + 1):
                if (dropped := bare[len(bare) - size :]) in drops:
                    self._by_stem[bare[: len(bare) - size]].append((dropped, word, bare))
                    longest = size
            groups[kind, bare[-longest - _LOOK_BACK :]] += weight
        for (kind, first, last), weight in edges.items():
            self._scope[kind, first, ""] += weight
            self._scope[kind, first, last] += weight
        for (kind, ending), weight in groups.items():
            for start in range(len(ending) + 1):
                self._scope[ending[start:]] += weight
                self._scope[kind, ending[start:]] += weight

    def _rate(self, record: _Record, kind: str, base: str, is_own: bool) -> float:
        front, dropped, added = change = record.rule.change
        ending = base[-len(dropped) - (_LOOK_BACK if added or dropped else 2) :]
        key = kind, base[0] if front else "", ending, is_own
        if (rate := record.rates.get(key)) is None:
            widest, *narrower = _contexts(change, kind, base)
            rate = max(record.rows - is_own - _DISCOUNT, 0.05) / self._scope[widest]
            for context in narrower:
                hits = record.hits.get(context, 0) - is_own
                rate = (hits + _STRENGTH) / (self._scope[context] + _STRENGTH / rate)
            record.rates[key] = rate
        return rate

    def _accent(self, affix: Key, stem: str, written: str) -> float:
        if stem == written and stem.isascii():
            return 1.0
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
