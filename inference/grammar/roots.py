"""The root categories' Dirichlet-multinomial, which all theories share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from ...datasets.corpus import Corpus
from ...datasets.grammar import Grammar
from ...datasets.tree import Tree
from ...models.grammar_model import GrammarModel
from ...models.settings import plain_weight
from .automaton import Floats
from .forest import rule_categories


class Roots(NamedTuple):
    """The prior weight and the token count of each category at the root."""

    prior: Floats
    counts: Floats

    @staticmethod
    def of(model: GrammarModel, corpus: Corpus, grammar: Grammar) -> Roots:
        """The roots of a corpus under a model."""
        weight = plain_weight(getattr(model, "rule_prior", 1.0))
        prior = np.array([weight * (category in grammar.roots) for category in grammar.categories])
        categories = rule_categories(corpus.trees, grammar)
        return Roots(prior, np.bincount(categories, corpus.counts, len(prior)).astype(float))

    @property
    def weights(self) -> Floats:
        """The posterior mean probability of each category."""
        total: Floats = self.prior + self.counts
        return total / float(total.sum())

    def log_weights(self, grammar: Grammar, trees: Iterable[Tree]) -> Floats:
        """The log probability of each tree's root category."""
        weights = dict(zip(grammar.categories, self.weights.tolist(), strict=True))
        with np.errstate(divide="ignore"):
            logs: Floats = np.log(np.array([weights.get(tree.label, 0.0) for tree in trees], float))
        return logs

    @property
    def log_evidence(self) -> float:
        """The log probability of the tokens' root categories."""
        return log_dirichlet_multinomial(self.prior, self.counts)


def log_dirichlet_multinomial(prior: Floats, counts: Floats) -> float:
    """The log probability of one sequence with these counts."""
    used = counts > 0
    outcomes = gammaln(prior[used] + counts[used]) - gammaln(prior[used])
    return float(outcomes.sum() - gammaln(prior.sum() + counts.sum()) + gammaln(prior.sum()))
