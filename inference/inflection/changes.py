"""The changes that turn lemmas into forms, stated so that they apply to other stems too.

A form differs from its lemma by an opening (a prefix, or nothing) and by a change to the rest.
German *singen*, *gesungen* has the opening *ge-*, and changes its next-to-last vowel.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from ...datasets.inflections.types import Word
from .sounds import Sounds

Join = Callable[[Word], str]
Span = tuple[int, int]

AT_END = (0, 0)
_AFTER_VOWEL = -1
MOBILE_SHARE = 0.05
"""A prefix on this share of the words is also looked for after a particle: *aus-ge-sungen*."""


class Site(NamedTuple):
    """Some segments of a stem, and where they stand."""

    old: Word
    place: tuple[int, int]
    """The number of vowels after them, and of consonants before the first of those.

    A vowel is found without counting consonants, so *swim* and *drink* change alike.
    """


class Change(NamedTuple):
    """What to put in place of each site, from left to right. With no sites, nothing changes."""

    sites: tuple[Site, ...]
    new: tuple[Word, ...]

    def apply(self, stem: Word, spans: Sequence[Span]) -> Word:
        """The form, given where `locate` found the sites."""
        for (start, end), new in zip(reversed(spans), reversed(self.new), strict=True):
            stem = stem[:start] + new + stem[end:]
        return stem

    def describe(self, join: Join) -> str:
        """Such as "ɪ → ʌ", "a → ä, -er" or "no change"."""
        parts = [
            f"-{join(new)}"
            if site == ((), AT_END)
            else f"{'-' * (site.place == AT_END)}{join(site.old) or '∅'} → {join(new) or '∅'}"
            for site, new in zip(self.sites, self.new, strict=True)
        ]
        return ", ".join(parts) or "no change"


class Opening(NamedTuple):
    """What to put in place of the first segments."""

    old: Word = ()
    new: Word = ()

    def apply(self, word: Word) -> Word | None:
        """The word with this opening, or None if it does not start as the opening needs."""
        return self.new + word[len(self.old) :] if word[: len(self.old)] == self.old else None

    def describe(self, join: Join) -> str:
        """Such as "ge-", "m- → wa-" or "no prefix"."""
        if self.old:
            return f"{join(self.old)}- → {join(self.new) or '∅'}-"
        return f"{join(self.new)}-" if self.new else "no prefix"


def split_openings(
    pairs: Sequence[tuple[Word, Word]], sounds: Sounds
) -> list[tuple[Opening, Word]]:
    """Each pair's opening, and its form without it. An opening must occur at least twice."""
    seen = Counter(_opening(*pair, sounds) for pair in pairs if pair[0][0] != pair[1][0])
    known: dict[Word, list[Opening]] = defaultdict(list)
    for opening, count in sorted(seen.items()):
        if count > 1 and any(opening):
            known[opening.new[:1]].append(opening)
    least = max(2, MOBILE_SHARE * len(pairs))
    mobile = [own.new for own in sorted(seen) if seen[own] >= least and own.new and not own.old]

    def split(lemma: Word, form: Word) -> tuple[Opening, Word]:
        if (shared := common_start(lemma, form)) == len(lemma) and not mobile:
            return Opening(), form
        options = [(Opening(), form)]
        for own in (*known.get(form[:1], ()), *known.get((), ())):
            if lemma[: len(own.old)] == own.old and form[: len(own.new)] == own.new:
                rest = own.old + form[len(own.new) :]
                if common_start(lemma, rest) > len(own.old):
                    options.append((own, rest))
        for prefix in mobile:
            for at in range(1, shared + 1):
                if form[at : at + len(prefix)] == prefix:
                    rest = form[:at] + form[at + len(prefix) :]
                    options.append((Opening(form[:at], form[:at] + prefix), rest))
        return max(options, key=lambda own: (common_start(lemma, own[1]), -len(own[0].old)))

    return [split(lemma, form) for lemma, form in pairs]


def find_change(lemma: Word, form: Word, sounds: Sounds) -> Change:
    """The change that makes the form. It keeps the stretches that the two share."""
    start = common_start(lemma, form)
    old, new = lemma[start:], form[start:]
    kept = []
    if old and new:
        for i, j, size in SequenceMatcher(None, old, new, False).get_matching_blocks():
            final = (i + size, j + size) == (len(old), len(new))
            # Inside a change, a shared vowel is an accident: Index, Indizes.
            if size and (final or not all(map(sounds.is_vowel, old[i : i + size]))):
                kept.append((i, j, size))
    sites, replacements, at_old, at_new = [], [], 0, 0
    for i, j, size in (*kept, (len(old), len(new), 0)):
        if (i, j) != (at_old, at_new):
            sites.append(_site(lemma, start + at_old, start + i, sounds))
            replacements.append(new[at_new:j])
        at_old, at_new = i + size, j + size
    return Change(tuple(sites), tuple(replacements))


class Sites:
    """Finds, among many changes' sites, those that a stem has."""

    def __init__(self, wanted: Iterable[tuple[Site, ...]], sounds: Sounds) -> None:
        self.sounds = sounds
        self._by_first: dict[Site | None, list[tuple[Site, ...]]] = defaultdict(list)
        self._lengths: dict[tuple[int, int], set[int]] = defaultdict(set)
        for sites in wanted:
            self._by_first[sites[0] if sites else None].append(sites)
            for site in sites:
                self._lengths[site.place].add(len(site.old))
        self._known = {site for own in self._by_first.values() for sites in own for site in sites}

    def locate(self, stem: Word) -> Iterator[tuple[tuple[Site, ...], list[Span]]]:
        """Each tuple of sites that the stem has, with their spans in it."""
        found: dict[Site, Span] = {}
        is_vowel, vowels, consonants = self.sounds.is_vowel, 0, 0
        for end in range(len(stem), -1, -1):
            places = ((vowels, consonants), (vowels, _AFTER_VOWEL)) if vowels or consonants else ()
            for place in places or (AT_END, (0, _AFTER_VOWEL)):
                for length in self._lengths.get(place, ()):
                    if length <= end and (site := (stem[end - length : end], place)) in self._known:
                        found[Site(*site)] = (end - length, end)
            if end:
                vowels, consonants = (
                    (vowels + 1, 0) if is_vowel(stem[end - 1]) else (vowels, consonants + 1)
                )
        for first in (None, *sorted(found)):
            for sites in self._by_first.get(first, ()):
                spans = [found[site] for site in sites if site in found]
                in_order = all(a[1] <= b[0] for a, b in pairwise(spans))
                if len(spans) == len(sites) and in_order:
                    yield sites, spans


def common_start(first: Word, second: Word) -> int:
    """How many segments two words share at their start."""
    if second[: len(first)] == first:
        return len(first)
    return next((at for at, own in enumerate(second) if own != first[at]), len(second))


def _opening(lemma: Word, form: Word, sounds: Sounds) -> Opening:
    """What stands before the first shared stretch, unless only a vowel changes: Apfel, Äpfel."""
    blocks = SequenceMatcher(None, lemma, form, False).get_matching_blocks()
    i, j, _ = blocks[0]
    ablaut = i == j == 1 and sounds.is_vowel(lemma[0]) and sounds.is_vowel(form[0])
    kept = sum(block.size for block in blocks)
    return Opening() if ablaut or kept < 2 or i > kept else Opening(lemma[:i], form[:j])


def _site(stem: Word, start: int, end: int, sounds: Sounds) -> Site:
    after = [sounds.is_vowel(segment) for segment in stem[end:]]
    if after and any(map(sounds.is_vowel, stem[start:end])):
        return Site(stem[start:end], (sum(after), _AFTER_VOWEL))
    return Site(stem[start:end], (sum(after), [*after, True].index(True)))
