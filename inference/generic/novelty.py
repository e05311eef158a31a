"""How much probability one draw of a traced program gives to words that the corpus lacks."""

from __future__ import annotations

import numpy as np

from ...datasets.corpus import Corpus
from ...datasets.grammar import Grammar
from ..grammar.novelty import Novelty
from .circuit import WORD, Circuit, Counts, Floats, Item, Top, totals
from .inside import log_predictive


class TracedNovelty:
    """The posterior variables that describe the productivity of a corpus's affixes."""

    def __init__(self, circuit: Circuit, corpus: Corpus, grammar: Grammar) -> None:
        self._graph, self._novelty = circuit.graph, Novelty(corpus, grammar)
        self.names = self._novelty.names
        self.words = np.array([circuit.word(word) for word in corpus], np.int64)
        tops = (Top(grammar.rules[rule]) for rule in self._novelty.rules)
        self._tops = [circuit.items[Item(WORD, top)] for top in tops]
        self._members = np.flatnonzero(circuit.top_of >= 0)
        self._groups = circuit.top_of[self._members]
        # A word's item includes the choice of its root category.
        self._roots = np.ones(len(grammar.categories))

    def observe(self, counts: Counts) -> dict[str, Floats]:
        """The item that stands for a top rule has the tables of all values with that rule."""
        customers, tables = (
            by_item + totals(self._groups, by_item[self._members], len(by_item))
            for by_item in (counts.customers, counts.tables)
        )
        inside = log_predictive(self._graph, counts._replace(customers=customers, tables=tables))
        return self._novelty.observe(self._roots, inside[self.words], np.exp(inside[self._tops]))
