"""The ways to say words, under a program of the user's own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...datasets.tree import Tree
from ..grammar.base import log_mean
from ..grammar.retrieval import NO_ANALYSIS, Ways
from .circuit import Counts, Floats
from .fit import GenericFit
from .inside import log_predictive
from .prediction import Query


def ways(fit: GenericFit, words: Sequence[Tree]) -> Ways:
    """Trace the words once, and weigh their paths in each kept draw."""
    query, states = fit._query(words), list(fit._states())
    log_prob = query.log_probs(states)
    pieces, best = np.full_like(log_prob, np.nan), [NO_ANALYSIS] * len(words)
    for at, found in enumerate(query.analyses(states)):
        # A speaker of the model's own is traced as a whole, so its words have no pieces to count.
        if () not in found:
            scores = np.array(list(found.values()))
            pieces[:, at] = [*map(len, found)] @ np.exp(scores - log_prob[:, at])
            shares = np.exp(log_mean(scores.T) - log_mean(log_prob[:, at]))
            best[at] = list(found)[shares.argmax()], float(shares.max())
    stored = -np.expm1(_log_computed(query, words, states) - log_prob)
    return Ways(log_prob, stored, pieces, best)


def _log_computed(query: Query, words: Sequence[Tree], states: Sequence[Counts]) -> Floats:
    """Each word's log probability along the paths that join no table which holds all of it.

    Those tables are hidden, while their restaurants keep their totals. Words of one size are never
    inside each other, so they share a pass.
    """
    graph, groups = query.circuit.graph, defaultdict(list)
    for at, word in enumerate(words):
        groups[len(list(word.subtrees()))].append(at)
    borrowed = [query._borrow(counts) for counts in states]
    found = np.empty((len(states), len(words)))
    for group in groups.values():
        wholes = {words[at] for at in group}
        visible = np.array([item.value not in wholes for item in query.circuit.items])
        for draw, counts in enumerate(borrowed):
            hidden = counts._replace(tables=counts.tables * visible)
            found[draw, group] = log_predictive(graph, hidden)[query.words[group]]
    return found
