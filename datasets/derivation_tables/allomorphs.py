"""Which of a table's affixes are forms of one affix, as -ción and -ación are."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from ..affix_lists import Key
from .steps import Change, Step, change_of, plain

_MIN_ROWS = 3
_VOWELS = "aeiouyаеиоуыэяαεηιουω"


class _Profile:
    """How the rows of one affix behave."""

    def __init__(self) -> None:
        self.changes: Counter[Change] = Counter()
        self.joins: Counter[tuple[bool, bool]] = Counter()
        self.categories: Counter[tuple[str, str]] = Counter()
        self.initials: Counter[str] = Counter()
        self.bases: set[str] = set()

    def add(self, step: Step) -> None:
        self.bases.add(step.base)
        self.joins[step.base_category == "V", step.category == "V"] += 1
        self.categories[step.base_category, step.category] += 1
        # Without the affix as a guide, both labels give the same change for the same spelling.
        if change := change_of(step.base, step.word, step.affix if step.affix[1] else None):
            self.changes[change] += 1
            if change.front == step.affix[0]:
                self.initials[plain(step.base[0])] += 1


def merge_allomorphs(steps: Iterable[Step]) -> dict[Key, str]:
    """A name for each affix: its own, or that of a commoner affix of which it is a form."""
    profiles: dict[Key, _Profile] = defaultdict(_Profile)
    for step in steps:
        profiles[step.affix].add(step)
    names: dict[Key, str] = {}
    earlier: dict[tuple[str, bool], list[Key]] = defaultdict(list)
    for affix in sorted(profiles, key=lambda key: (-len(profiles[key].bases), key)):
        # Forms of one affix differ only where they touch the base.
        rivals = earlier[plain(affix[0])[0 if affix[1] else -1], affix[1]]
        same = (other for other in rivals if _is_form_of(affix, other, profiles))
        names[affix] = next((names[other] for other in same), affix[0])
        if len(profiles[affix].bases) >= _MIN_ROWS:
            rivals.append(affix)
    return names


def _is_form_of(rare: Key, common: Key, profiles: Mapping[Key, _Profile]) -> bool:
    own, other = profiles[rare], profiles[common]
    short, long = sorted((rare[0], common[0]), key=len)
    if _overlap(own.joins, other.joins) < 0.6:
        return False
    # The table gives both names to the same spellings. Names far apart need more such rows.
    part = 1 / 8 if len(long) - len(short) < 2 else 1 / 2
    shared = sum(n for key, n in own.changes.items() if other.changes[key] >= max(2, part * n))
    if shared > 0.6 * own.changes.total() and _share_a_core(short, long, rare[1]):
        return True
    if len(own.bases) < _MIN_ROWS or len(own.bases & other.bases) > 0.25 * len(own.bases):
        return False
    if rare[1]:
        # The base's first letter picks the form, as it does im- and an-.
        alike = len(long) <= 3 and long[:-1] in (short, short[:-1]) and long[-1] not in _VOWELS
        picky = len(own.initials) <= min(5, own.initials.total() / 3)
        return alike and picky and _overlap(own.initials, other.initials) < 0.1
    # One linking letter is all that parts them, as in -dad and -idad.
    if len(short) < 3 or long[1:] != short or _overlap(own.categories, other.categories) < 0.5:
        return False
    # With a consonant it may be another affix, as -cide is, unless the table mixes the two.
    mixed = sum(other.changes[change] for change in own.changes if change.added.endswith(long))
    return long[0] in _VOWELS or (rare[0] == long and min(mixed, len(own.bases) / 3) >= 3)


def _share_a_core(short: str, long: str, is_prefix: bool) -> bool:
    if is_prefix:
        return long.startswith(short[:-1] or short)
    other_vowel = (
        len(short) > 3
        and long.endswith(short[1:])
        and {short[0], long[-len(short)]} <= set(_VOWELS)
    )
    return other_vowel or (len(short) > 2 and long.endswith(short))


def _overlap(first: Counter[Any], second: Counter[Any]) -> float:
    """How much two distributions share, from 0 to 1."""
    totals = first.total() or 1, second.total() or 1
    return sum(min(count / totals[0], second[key] / totals[1]) for key, count in first.items())
