"""Segmentation by maximum marginal: for each utterance, the cuts that most draws agree on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ...datasets.strings import Utterance
from .derivations import spans
from .numbering import Numbering, ends_of, split
from .trie import Ints

Categories = str | Iterable[str]

_UNLABELLED = -1


class Ballot:
    """Collects trees of the utterances. Each node of the categories is cut out at both its ends."""

    def __init__(
        self, numbering: Numbering, utterances: Sequence[Utterance], categories: Categories
    ) -> None:
        self.numbering, self.utterances = numbering, utterances
        self._wanted = numbering.category_mask(categories)[numbering.heads] > 0
        self._ends = ends_of(map(len, utterances))
        self._votes: list[Any] = []

    def add(self, rules: Ints) -> None:
        """Count one tree of every utterance, each the list of its rules."""
        starts, stops = spans(rules, self.numbering.ends, self.numbering.symbols)
        wanted = self._wanted[rules]
        # A piece is marked where it starts, by 1 more than its innermost category.
        marks = np.zeros(self._ends[-1] + 1, np.int32)
        marks[self._ends] = marks[stops[wanted]] = _UNLABELLED
        innermost = np.full(len(marks), -1)
        np.maximum.at(innermost, starts[wanted], np.flatnonzero(wanted))
        marks[innermost >= 0] = self.numbering.heads[rules[innermost[innermost >= 0]]] + 1
        self._votes.append(marks[:-1])

    def result(self, labels: bool = False, separator: str = "") -> list[list[Any]]:
        """Each utterance's winning pieces; with `labels`, as pairs of a category and a piece."""
        salt = np.random.default_rng(0).integers(2**62, size=self._ends[-1])
        choices = (marks if labels else marks != 0 for marks in self._votes)
        keys = np.array([np.add.reduceat(marks * salt, self._ends[:-1]) for marks in choices])
        support = np.array([(keys == own).sum(axis=0) for own in keys])
        # A tie goes to the latest draw.
        winners = len(keys) - 1 - support[::-1].argmax(axis=0)
        marks = np.array(self._votes)[winners.repeat(np.diff(self._ends)), np.arange(len(salt))]
        names = {number + 1: name for name, number in self.numbering.categories.items()}
        found = []
        for utterance, own in zip(self.utterances, split(marks, self._ends), strict=True):
            cuts = [position for position, mark in enumerate([*own, 1]) if mark]
            pieces = [(own[a], separator.join(utterance[a:b])) for a, b in pairwise(cuts)]
            found.append([(names.get(mark), text) if labels else text for mark, text in pieces])
        return found
