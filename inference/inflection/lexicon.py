"""The words of one slot, cut into segments and sorted by how they change."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from weakref import WeakValueDictionary

from ...datasets.inflections.types import Inflections, Word
from .changes import Change, Join, Opening, Site, Sites, find_change, split_openings
from .sounds import Sounds

Traits = tuple[str, ...]
Row = tuple[Word, Word, int, Traits]
"""A lemma, its form, the form's count and the lemma's traits."""


class Slot:
    """Its lists have an entry for each form, so a lemma with two forms is in them twice."""

    def __init__(self, rows: Sequence[Row], sounds: Sounds, join: Join) -> None:
        self.rows, self.sounds, self.join = rows, sounds, join
        self.lemmas = [row[0] for row in rows]
        self.forms = [row[1] for row in rows]
        self.traits = [row[3] for row in rows]
        self._parts: dict[Traits, Slot] = {}

    def matching(self, traits: Traits) -> Slot:
        """The words that agree with the traits that are given, or all if none does."""
        agreeing = {own for own in set(self.traits) if agree(traits, own)}
        rows = [row for row in self.rows if row[3] in agreeing]
        if len(rows) in (0, len(self.rows)):
            return self
        return self._parts.setdefault(traits, Slot(rows, self.sounds, self.join))

    def stored(self, stem: Word, traits: Traits) -> Counter[Word]:
        """The forms that the lexicon lists for a stem with these traits, with their counts."""
        found: Counter[Word] = Counter()
        for _, form, tokens, own in map(self.rows.__getitem__, self._by_lemma.get(stem, ())):
            if agree(traits, own):
                found[form] += tokens
        return found

    def row_with(self, row: int, change: Change) -> int:
        """The row in which this row's lemma takes the change."""
        return next(own for own in self._by_lemma[self.lemmas[row]] if self.changes[own] == change)

    @cached_property
    def _by_lemma(self) -> dict[Word, list[int]]:
        found = defaultdict(list)
        for row, lemma in enumerate(self.lemmas):
            found[lemma].append(row)
        return found

    @cached_property
    def openings(self) -> list[tuple[Opening, Word]]:
        """Each form's opening, and the form without it."""
        return split_openings(list(zip(self.lemmas, self.forms, strict=True)), self.sounds)

    @cached_property
    def changes(self) -> list[Change]:
        """Each form's change, apart from its opening."""
        pairs = zip(self.lemmas, self.openings, strict=True)
        return [find_change(lemma, rest, self.sounds) for lemma, (_, rest) in pairs]

    @cached_property
    def rivals(self) -> dict[tuple[Site, ...], list[Change]]:
        """The distinct changes, by the sites that a stem must have for them to apply."""
        found = defaultdict(list)
        for change in sorted(set(self.changes)):
            found[change.sites].append(change)
        return dict(found)

    @cached_property
    def sites(self) -> Sites:
        """The finder of all these changes' sites."""
        return Sites(self.rivals, self.sounds)

    def candidates(self, stem: Word) -> Iterator[tuple[Change, Word]]:
        """Each change that applies to a stem, with its result."""
        for sites, spans in self.sites.locate(stem):
            for change in self.rivals[sites]:
                if form := change.apply(stem, spans):
                    yield change, form

    def example(self, row: int) -> str:
        """One word with its form, as in "sing ~ sang"."""
        return f"{self.join(self.lemmas[row])} ~ {self.join(self.forms[row])}"


class Slots(dict[str, Slot]):
    """A lexicon's slots by tag. Theories that are fitted to one lexicon share this work."""

    def __init__(self, lexicon: Inflections) -> None:
        self.lexicon = lexicon
        rows = defaultdict(list)
        for lemma, form, tokens, tag, traits in lexicon:
            rows[tag].append((lexicon.split(lemma), lexicon.split(form), tokens, traits))
        words = [word for own in rows.values() for row in own for word in row[:2]]
        self.sounds = Sounds(words, lexicon.features)
        super().__init__({tag: Slot(own, self.sounds, lexicon.join) for tag, own in rows.items()})

    @staticmethod
    def of(lexicon: Inflections) -> Slots:
        """The slots of this very lexicon, kept for as long as some fit uses them."""
        if (slots := _IN_USE.get(id(lexicon))) is None:
            slots = _IN_USE[id(lexicon)] = Slots(lexicon)
        return slots


_IN_USE: WeakValueDictionary[int, Slots] = WeakValueDictionary()


def agree(first: Traits, second: Traits) -> bool:
    """Whether two words differ in no trait that is known of both."""
    return all(a == b or not (a and b) for a, b in zip(first, second, strict=True))
