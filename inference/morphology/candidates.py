"""Each word's possible analyses under the joint model, as arrays."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...models.morphology.joint import KINDS, REACH, Inventory, PitmanYorMorphology, kind_of
from ...models.morphology.spelling import NO_CHANGE, Analysis, Change, Rule, undo
from .bootstrap import witnesses

Ints = NDArray[np.int64]
Key = TypeVar("Key", bound=Hashable)

OPTION = np.dtype([(name, "i4") for name in ("word", "stem", "suffix", "rule", "context")])
"""One analysis. Before the empty suffix, `rule` and `context` are -1."""


class Layout(NamedTuple):
    """Word w has the options from `starts[w]` on; stem s is in `by_stem[stem_starts[s]:]` on."""

    options: NDArray[Any]
    starts: Ints
    by_stem: Ints
    stem_starts: Ints
    stem_base: NDArray[np.float64]
    """Each stem's log probability under the letter model."""
    rule_weight: NDArray[np.float64]
    """Each change's base probability, times the concentration."""
    change_concentration: float
    suffix_weight: float


def candidate_analyses(
    words: Sequence[str], suffixes: Sequence[str], min_stem: int
) -> list[list[Analysis]]:
    """For each word: itself, each plain split, and each split with a change that has evidence.

    A change has evidence if it is regular, or if it adds at most one letter to a stem that some
    word shows unchanged.
    """
    known, longest = set(suffixes) - {""}, max(map(len, suffixes))
    splits = {
        word: [
            (word[:cut], word[cut:])
            for cut in range(len(word) - 1, max(len(word) - longest, min_stem - 1, 1) - 1, -1)
            if word[cut:] in known
        ]
        for word in words
    }
    surfaces = {surface for own in splits.values() for surface, _ in own}
    # A word that is plainly another word with a suffix is no evidence of a stem.
    bare = {w for w, own in splits.items() if not any(stem in splits for stem, _ in own)}
    seen = {stem for stem in bare | (surfaces - splits.keys()) if len(stem) >= min_stem}
    last_letters = defaultdict(list)
    for stem in sorted(seen):
        # Nor may a change eat into what looks like a suffix.
        if not splits.get(stem):
            last_letters[stem[:-1]].append(stem[-1])
    stems = {own: [(own, NO_CHANGE), *_changes_to(own, seen, last_letters)] for own in surfaces}
    regular = _regular_changes(splits, stems)
    found = []
    for word, own in splits.items():
        analyses = {(word, "", NO_CHANGE): None}
        for surface, suffix in own:
            unseen = [
                (stem, change)
                for last, change in regular.get(suffix[0], ())
                if (stem := undo(surface, change))[-1:] == last
            ]
            simple = [(stem, change) for stem, change in stems[surface] if len(change[1]) < 2]
            for stem, change in simple + unseen:
                if len(stem) >= min_stem:
                    analyses[stem, suffix, change] = None
        found.append(list(analyses))
    return found


def _regular_changes(
    splits: dict[str, list[tuple[str, str]]], stems: dict[str, list[tuple[str, Change]]]
) -> dict[str, list[tuple[str, Change]]]:
    """For each first letter of a suffix, the last letters of stems and their regular changes.

    A word votes if just one other word can be its stem. Between two letters, a change is regular
    if it has many votes, and half as many as the leader, which may be no change.
    """
    votes: dict[tuple[str, str], Counter[Change]] = defaultdict(Counter)
    for word, own in splits.items():
        readings = [
            (stem, suffix, change)
            for surface, suffix in own
            for stem, change in stems[surface]
            if stem in splits and stem != word
        ]
        if len(readings) == 1:
            stem, suffix, change = readings[0]
            votes[stem[-1], suffix[0]][change] += 1
    regular: dict[str, list[tuple[str, Change]]] = defaultdict(list)
    for (last, initial), tally in sorted(votes.items()):
        least = max(2, witnesses(len(splits)) / 2, max(tally.values()) / 2)
        changes = sorted(own for own in tally if own != NO_CHANGE and tally[own] >= least)
        regular[initial] += [(last, change) for change in changes]
    return regular


def lay_out(
    model: PitmanYorMorphology, inventory: Inventory, analyses: Sequence[Sequence[Analysis]]
) -> tuple[Layout, list[Rule]]:
    """The arrays that the kernel reads, and the rules in the order of their numbers."""
    alphabet, suffixes, letters = inventory
    suffix_numbers = {suffix: number for number, suffix in enumerate(suffixes)}
    stems: dict[str, int] = {}
    contexts: dict[str, int] = {}
    rules: dict[tuple[Change, str], int] = {}
    rows = []
    for word, own in enumerate(analyses):
        for stem, suffix, change in own:
            rule = place = -1
            if suffix:
                context = alphabet.context(stem, suffix, REACH)
                rule, place = _number(rules, (change, context)), _number(contexts, context)
            rows.append((word, _number(stems, stem), suffix_numbers[suffix], rule, place))
    options = np.array(rows, OPTION)
    size = len(alphabet.letters)
    ways = dict(zip(KINDS, (1, 1, 1, size - 1, size - 1, (size - 1) * size), strict=True))
    chances = {k: w / ways[k] for k, w in zip(KINDS, model.kind_weights, strict=True)}
    base = [chances[kind_of(change, context[REACH - 1])] for change, context in rules]
    layout = Layout(
        options,
        np.cumsum([0, *map(len, analyses)]),
        np.argsort(options["stem"], kind="stable"),
        np.concatenate([[0], np.cumsum(np.bincount(options["stem"]))]),
        np.array([letters.log_prob(stem) for stem in stems]),
        model.change_concentration * np.array(base, float),
        float(model.change_concentration),
        model.suffix_concentration / len(suffixes),
    )
    return layout, [Rule(*rule) for rule in rules]


def _changes_to(
    surface: str, seen: set[str], last_letters: dict[str, list[str]]
) -> list[tuple[str, Change]]:
    """The seen stems that one change writes as `surface`."""
    found = [(surface[:-1], ("", surface[-1]))] if surface[:-1] in seen else []
    for added in range(min(3, len(surface) + 1)):
        kept, new = surface[: len(surface) - added], surface[len(surface) - added :]
        found += [(kept + old, (old, new)) for old in last_letters.get(kept, ()) if old != new[:1]]
    return found


def _number(numbers: dict[Key, int], key: Key) -> int:
    return numbers.setdefault(key, len(numbers))
