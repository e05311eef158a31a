"""Abduction of tolerable productivity (Belth, Payne, Beser, Kodner and Yang, 2021).

The paper's rules are suffixes. Here a rule is any change, and a second tree, which reads stems
from their other end, learns the openings.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...datasets.inflections.types import Word
from .changes import Change, Opening
from .fit import InflectionFit, Verdict
from .lexicon import Slot, Traits

Label = TypeVar("Label", bound=Hashable)

LONGEST_ENDING = 5


def tolerates(words: int, hits: int) -> bool:
    """Whether a rule is productive. As in the authors' program, it needs three hits and a majority.

    >>> tolerates(100, 79), tolerates(100, 78)
    (True, False)
    """
    return hits > 2 and 2 * hits > words and words - hits <= words / math.log(words)


class Test(NamedTuple):
    """A question about a stem: whether it has one of some endings, or else a trait's value."""

    endings: frozenset[Word] = frozenset()
    trait: int = -1
    value: str = ""

    def answer(self, stem: Word, traits: Traits) -> bool | None:
        """None if the trait is not known."""
        if self.endings:
            return not self.endings.isdisjoint(_endings(stem))
        return traits[self.trait] == self.value if traits[self.trait] else None


@dataclass
class Node:
    """Some words, with either their productive rule or the test that divides them, or neither."""

    rows: NDArray[np.int64]
    path: tuple[tuple[Test, bool], ...] = ()
    rule: int | None = None
    test: Test | None = None
    children: dict[bool, Node] = field(default_factory=dict)


class Tree(Generic[Label]):
    """The decision tree for one kind of label."""

    def __init__(self, stems: Sequence[Word], traits: Sequence[Traits], labels: Sequence[Label]):
        self.stems, self.traits = stems, traits
        numbers: dict[Label, int] = {}
        self.labels = np.array([numbers.setdefault(label, len(numbers)) for label in labels])
        self.names = list(numbers)
        self._numbers: dict[Word, int] = {}
        # The number of each stem's ending of each length, or -1 where the stem is too short.
        self._endings = np.full((len(stems), LONGEST_ENDING), -1)
        for row, stem in enumerate(stems):
            for at, ending in enumerate(_endings(stem)):
                self._endings[row, at] = self._numbers.setdefault(ending, len(self._numbers))
        self._spelled = list(self._numbers)
        self._lengths = np.array([len(stem) for stem in stems])
        self.root = Node(np.arange(len(stems)))
        values = sorted({(at, v) for own in set(traits) for at, v in enumerate(own) if v})
        options = {
            Test(trait=at, value=value): np.array([own[at] == value for own in traits])
            for at, value in values
        }
        self.leaves: list[Node] = []
        pending = [(self.root, options)]
        while pending:
            pending += self._grow(*pending.pop())

    def leaf(self, stem: Word, traits: Traits) -> Node:
        """With a trait unknown, the deepest leaf in reach, and a productive one if there is any."""
        pending, reached = [self.root], []
        while pending:
            if (node := pending.pop()).test is None:
                reached.append(node)
            else:
                answer = node.test.answer(stem, traits)
                pending += node.children.values() if answer is None else [node.children[answer]]
        return max(reached, key=lambda own: (own.rule is not None, len(own.path), len(own.rows)))

    def decide(
        self, stem: Word, traits: Traits, usable: Collection[Label]
    ) -> tuple[Node, dict[Label, list[int]]]:
        """The stem's leaf, and its rule with no rows or else the labels of its nearest words."""
        node = self.leaf(stem, traits)
        if node.rule is not None and self.names[node.rule] in usable:
            return node, {self.names[node.rule]: []}
        fits = np.array([name in usable for name in self.names])[self.labels]
        rows = node.rows[fits[node.rows]] if fits[node.rows].any() else np.flatnonzero(fits)
        # Hamming's distance, with the words lined up at their ends.
        numbers, padded = self._padded
        backwards = [numbers.get(own, -2) for own in stem[::-1][: padded.shape[1]]]
        shared = (padded[rows, : len(backwards)] == backwards).sum(axis=1)
        likeness = shared / np.maximum(self._lengths[rows], len(stem))
        nearest = defaultdict(list)
        for row in rows[likeness == likeness.max(initial=0)]:
            nearest[self.names[self.labels[row]]].append(int(row))
        return node, nearest

    @cached_property
    def _padded(self) -> tuple[dict[str, int], NDArray[np.int32]]:
        numbers: dict[str, int] = {}
        padded = np.full((len(self.stems), self._lengths.max()), -1, np.int32)
        for row, stem in enumerate(self.stems):
            padded[row, : len(stem)] = [numbers.setdefault(own, len(numbers)) for own in stem[::-1]]
        return numbers, padded

    def _grow(
        self, node: Node, options: dict[Test, NDArray[np.bool_]]
    ) -> list[tuple[Node, dict[Test, NDArray[np.bool_]]]]:
        """Find the node's rule, or divide it. Each option comes with its answers for these rows."""
        labels = self.labels[node.rows]
        counts = np.bincount(labels)
        if tolerates(len(labels), int(counts.max())):
            node.rule, options = int(counts.argmax()), {}
        else:
            options = options | dict(self._ending_tests(node.rows))
        options = {test: yes for test, yes in options.items() if 0 < yes.sum() < len(yes)}
        if not options:
            self.leaves.append(node)
            return []

        def consistency(test: Test) -> float:
            parts = (labels[options[test]], labels[~options[test]])
            return max(float(np.bincount(part).max()) / len(part) for part in parts)

        node.test = max(options, key=consistency)
        answers, below = options.pop(node.test), []
        for answer in (False, True):
            kept = answers == answer
            node.children[answer] = Node(node.rows[kept], (*node.path, (node.test, answer)))
            below.append((node.children[answer], {t: yes[kept] for t, yes in options.items()}))
        return below

    def _ending_tests(self, rows: NDArray[np.int64]) -> Iterator[tuple[Test, NDArray[np.bool_]]]:
        """For each label, the shortest endings that make it productive, if they cover its words."""
        endings, labels, kinds = self._endings[rows], self.labels[rows], len(self.names)
        proper = self._lengths[rows, None] > np.arange(1, LONGEST_ENDING + 1)
        pairs, hits = np.unique((endings * kinds + labels[:, None])[proper], return_counts=True)
        sizes = np.bincount(endings[proper])
        passing = defaultdict(list)
        for pair, count in zip(pairs[hits > 2].tolist(), hits[hits > 2].tolist(), strict=True):
            ending, label = divmod(pair, kinds)
            if tolerates(size := int(sizes[ending]), count):
                passing[label].append((self._spelled[ending], size, count))
        taken: set[Word] = set()
        for label, total in Counter(labels.tolist()).most_common():
            own: set[Word] = set()
            words = right = 0
            for spelled, size, count in sorted(passing[label], key=lambda one: len(one[0])):
                if not any(part in taken or part in own for part in _endings(spelled)):
                    own.add(spelled)
                    words, right = words + size, right + count
            if tolerates(words, right) and tolerates(total, right):
                taken |= own
                numbers = [self._numbers[ending] for ending in own]
                yield Test(frozenset(own)), np.isin(endings, numbers).sum(axis=1) > 0


class Trees:
    """One slot's two trees, and the forms that it has memorized."""

    def __init__(self, slot: Slot, trait_names: Sequence[str]) -> None:
        self.slot, self.trait_names = slot, trait_names
        self.changes: Tree[Change] = Tree(slot.lemmas, slot.traits, slot.changes)
        backwards = [lemma[::-1] for lemma in slot.lemmas]
        self.openings: Tree[Opening] = Tree(backwards, slot.traits, [o for o, _ in slot.openings])

    def rows(self) -> Iterator[dict[str, Any]]:
        """Each leaf, with its rule and its numbers of words and exceptions."""
        trees: list[Tree[Any]] = [self.changes, *[self.openings] * (len(self.openings.names) > 1)]
        for tree in trees:
            for leaf in sorted(tree.leaves, key=lambda own: -len(own.rows)):
                yield self.describe(tree, leaf)

    def describe(self, tree: Tree[Any], leaf: Node) -> dict[str, Any]:
        """A leaf in words. Where no rule is productive, the figures are for the commonest."""
        counts, words, join = np.bincount(tree.labels[leaf.rows]), len(leaf.rows), self.slot.join

        def condition(test: Test, answer: bool) -> str:
            if not test.endings:
                return f"{self.trait_names[test.trait]} is {'not ' * (not answer)}{test.value}"
            edge = [
                f"-{join(own)}" if tree is self.changes else f"{join(own[::-1])}-"
                for own in sorted(test.endings, key=lambda own: (len(own), own))
            ]
            return f"{'/'.join(edge[:6])}{'/…' * (len(edge) > 6)}"

        stated = [condition(test, yes) for test, yes in leaf.path if yes or not test.endings]
        apart = len(leaf.path) - len(stated)
        context = ", ".join(stated) or "any stem"
        return {
            "change": tree.names[counts.argmax()].describe(join),
            "context": f"{context}, outside {apart} of the other groups" if apart else context,
            "productive": leaf.rule is not None,
            "words": words,
            "exceptions": words - int(counts.max()),
            "tolerated": int(words / math.log(words)) if words > 1 else 0,
        }

    def reason(self, leaf: Node, rows: list[int]) -> str:
        """Why a stem got its change."""
        if rows:
            return f"no productive rule applies; like {self.slot.example(rows[0])}"
        words = "{change} is productive for {context}: {exceptions} exceptions in {words} words"
        return words.format(**self.describe(self.changes, leaf))


class ToleranceFit(InflectionFit[Trees]):
    """A stem has one form, which is rated 1, unless its nearest neighbours tie."""

    by_traits = False

    def rules(self) -> pd.DataFrame:
        """Each leaf: its change and context, and whether its exceptions are tolerated."""
        return self._table(Trees.rows)

    def _learn(self, slot: Slot) -> Trees:
        return Trees(slot, self.lexicon.traits)

    def _verdicts(self, learner: Trees, stem: Word, traits: Traits) -> dict[Word, Verdict]:
        if stored := learner.slot.stored(stem, traits):
            return {form: Verdict(1, 1, lambda: "memorized") for form in stored}
        rests = dict(learner.slot.candidates(stem))
        usable = {opening for opening in learner.openings.names if opening.apply(stem)}
        leaf, changes = learner.changes.decide(stem, traits, rests)
        openings = learner.openings.decide(stem[::-1], traits, usable)[1]
        verdicts: dict[Word, Verdict] = {}
        for change, share in _shares(changes).items():
            for opening, part in _shares(openings).items():
                if form := opening.apply(rests[change]):
                    weight = share * part + (verdicts[form].weight if form in verdicts else 0)
                    reason = partial(learner.reason, leaf, changes[change])
                    verdicts[form] = Verdict(weight, weight, reason)
        return verdicts


def _shares(votes: dict[Label, list[int]]) -> dict[Label, float]:
    total = sum(map(len, votes.values()))
    return {label: len(rows) / total if total else 1.0 for label, rows in votes.items()}


def _endings(stem: Word) -> list[Word]:
    return [stem[-length:] for length in range(1, min(len(stem), LONGEST_ENDING) + 1)]
