"""The order in which words join the corpus, and when the particles move.

Every schedule gives the same evidence on average; these choices only lower its variance.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...datasets.corpus import Corpus
from ...datasets.grammar import Grammar
from ..grammar.automaton import Floats, Ints
from ..grammar.forest import forest_of, rule_categories

FIRST_TOKENS = 10
"""So few tokens are seated in one go."""
BATCH_GROWTH, EVEN_BATCHES = 0.2, 100
SWEEP_GROWTH, EVEN_SWEEPS = 0.15, 100
"""A batch ends, or a sweep is due, when the corpus has grown by that log factor. The even ones are
spread over the types on top of that, for what is uncertain about each word alone."""


class Schedule(NamedTuple):
    """The units of each batch, and whether a whole sweep comes before it."""

    batches: list[Ints]
    sweeps: NDArray[np.bool_]


def plan(corpus: Corpus, grammar: Grammar, units: Ints, rng: Generator) -> Schedule:
    """Small batches at first, since early words say the most about the hyperparameters."""
    by_token = len(units) > len(corpus)
    order = rng.permutation(len(units)) if by_token else _frequent_late(corpus, grammar, rng)
    words = units[order]
    tokens = np.ones_like(words) if by_token else corpus.counts[words]
    is_new = np.zeros(len(words), bool)
    is_new[np.unique(words, return_index=True)[1]] = True
    share = np.cumsum(is_new) / len(corpus) * min(1.0, len(corpus) / 1000)

    categories, growth = rule_categories(corpus.trees, grammar)[words], np.zeros(len(words))
    for category in np.unique(categories):
        own = categories == category
        growth[own] = _log_growth(tokens[own]) + _log_growth(is_new[own])
    progress = np.cumsum(growth) / BATCH_GROWTH + EVEN_BATCHES * share
    progress[np.cumsum(tokens) <= FIRST_TOKENS] = 0
    starts = np.flatnonzero(np.diff(progress // 1)) + 1
    due = (np.log(starts) / SWEEP_GROWTH + EVEN_SWEEPS * share[starts - 1]) // 1
    return Schedule(np.split(order, starts), np.append(False, np.diff(due, prepend=-1) > 0))


def _frequent_late(corpus: Corpus, grammar: Grammar, rng: Generator) -> Ints:
    """Types by families that share a stem, each from its smallest word; frequent families late.

    A frequent type in a small corpus, or after words that contain it, would move the posterior far
    in one step.
    """
    forest = forest_of(corpus, grammar)
    stems = forest.rule[forest.starts[1:] - 1]
    tokens = np.maximum(np.bincount(stems, corpus.counts), 1)
    arrival = np.log1p(-rng.random(len(tokens))) / np.sqrt(tokens)
    return np.lexsort((np.diff(forest.starts), arrival[stems]))


def _log_growth(added: Ints | NDArray[np.bool_]) -> Floats:
    return np.diff(np.log1p(np.cumsum(added)), prepend=0)
