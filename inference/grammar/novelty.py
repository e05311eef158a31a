"""How much probability one draw gives to words that the corpus lacks."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from ...datasets.corpus import Corpus
from ...datasets.grammar import Grammar
from .automaton import Floats
from .base import affix_rules
from .forest import forest_of, rule_categories


class Novelty:
    """The affixes of a corpus, and the posterior variables that describe their productivity."""

    dims: ClassVar = {"affix_mass": ("affix",), "novel_given_affix": ("affix",)}

    def __init__(self, corpus: Corpus, grammar: Grammar) -> None:
        affixes = affix_rules(corpus, grammar)
        self.names = list(affixes)
        self.labels = np.array(self.names, str)
        self.rules = np.array([grammar.index[rule] for rule in affixes.values()], np.int64)
        categories = rule_categories(grammar.rules, grammar)
        tops = forest_of(corpus, grammar).top_rules
        affix_of_rule = np.full(len(grammar.rules), len(affixes))
        affix_of_rule[self.rules] = np.arange(len(affixes))
        self._affix_of_word, self._category_of_word = affix_of_rule[tops], categories[tops]
        self._category_of_affix = categories[self.rules]

    def observe(self, roots: Floats, log_probs: Floats, masses: Floats) -> dict[str, Floats]:
        """From the words' log probabilities and the affixes' chances, both given the category."""
        seen = np.exp(log_probs)
        by_affix = np.bincount(self._affix_of_word, seen, len(self.names) + 1)[:-1]
        by_category = np.bincount(self._category_of_word, seen, len(roots))
        return {
            "affix_mass": masses * roots[self._category_of_affix],
            "novel_given_affix": _remainder(by_affix / masses),
            "novel_mass": _remainder((by_category * roots).sum()),
        }


def _remainder(share: Floats) -> Floats:
    """One less the share, and exactly zero where only rounding is left."""
    return np.where(share < 1 - 1e-13, 1 - share, 0.0)
