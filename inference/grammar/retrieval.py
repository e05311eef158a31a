"""How a fit would say a word once more: fetched whole from memory, or put together from pieces.

Each back end fills in `Ways`, draw by draw. Those that give a fragment one probability wherever it
stands share `Listing`, which sums over the analyses of many words at once.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...datasets.tree import Tree
from .analyses import can_list
from .automaton import Floats
from .base import GrammarFit, log_mean

Analysis = tuple[Tree, ...]


class Ways(NamedTuple):
    """How some words are said. The arrays are by draw and word, and each share is of the word's
    own probability in that draw."""

    log_prob: Floats
    stored: Floats
    """The share that takes the whole word from memory. Opening a table for it does not count."""
    pieces: Floats
    """The expected number of fragments, or NaN where the analyses cannot be listed."""
    best: list[tuple[Analysis, float]]
    """For each word, the likeliest analysis over all draws, and its share; () if there is none."""


NO_ANALYSIS: tuple[Analysis, float] = (), np.nan


def ways_of(fit: GrammarFit, words: Sequence[Tree]) -> Ways:
    """The ways to say some words, none of which may have probability zero."""
    if fit.kernel == "compiled":
        from ..trees.retrieval import ways
    elif fit.kernel == "generic":
        from ..generic.retrieval import ways  # type: ignore[assignment]
    else:
        from ..closed_form.retrieval import ways  # type: ignore[assignment]
    return ways(fit, words)  # type: ignore[arg-type]


class Listing:
    """Every analysis of some words, and the fragments that those use."""

    def __init__(self, words: Sequence[Tree]) -> None:
        self._cuts: dict[Tree, list[Analysis]] = {}
        self._listed = np.array([can_list(word) for word in words], bool)
        # A word that is too large stands here in one piece, which `stored` needs.
        ways = [
            self._analyses(word) if listed else [(word,)]
            for word, listed in zip(words, self._listed, strict=True)
        ]
        self._ways = [way for own in ways for way in own]
        self._starts = np.cumsum([0, *map(len, ways)])
        numbers: dict[Tree, int] = {}
        used = [numbers.setdefault(piece, len(numbers)) for way in self._ways for piece in way]
        self._sizes = np.array([*map(len, self._ways)])
        self._uses = csr_array((np.ones(len(used)), used, np.cumsum([0, *self._sizes])))
        self.fragments = list(numbers)
        self.wholes = np.array([numbers[word] for word in words])
        """The place of each word among the fragments."""

    def ways(
        self, log_prob: Floats, log_roots: Floats, draws: Iterable[tuple[Floats, Floats]]
    ) -> Ways:
        """Each draw gives the chance of each fragment, and that of fetching each word whole."""
        starts, lengths = self._starts[:-1], np.diff(self._starts)
        stored, pieces = np.empty_like(log_prob), np.empty_like(log_prob)
        weights = np.exp(log_prob - log_mean(log_prob)) / len(log_prob)
        overall = np.zeros(len(self._ways))
        for draw, (chances, fetched) in enumerate(draws):
            total = log_prob[draw] - log_roots
            with np.errstate(divide="ignore"):
                shares = np.exp(self._uses @ np.log(chances) - np.repeat(total, lengths))
                stored[draw] = np.exp(np.log(fetched) - total)
            pieces[draw] = np.add.reduceat(shares * self._sizes, starts)
            overall += shares * np.repeat(weights[draw], lengths)
        pieces[:, ~self._listed] = np.nan
        best = [
            (self._ways[at := first + int(overall[first:end].argmax())], float(overall[at]))
            if listed
            else NO_ANALYSIS
            for first, end, listed in zip(starts, self._starts[1:], self._listed, strict=True)
        ]
        return Ways(log_prob, stored, pieces, best)

    def _analyses(self, tree: Tree) -> list[Analysis]:
        """In each, the fragment at the top comes first. Words share the work for a common base."""
        if tree not in self._cuts:
            options = [
                [(way[0], way[1:]) for way in below] + [(Tree(child.label), way) for way in below]
                for child in tree.branches
                for below in [self._analyses(child)]
            ]
            self._cuts[tree] = [
                (
                    tree.rule.fill([top for top, _ in chosen]),
                    *(piece for _, rest in chosen for piece in rest),
                )
                for chosen in product(*options)
            ]
        return self._cuts[tree]
