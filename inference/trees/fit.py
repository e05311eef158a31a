"""The fit that the compiled kernel makes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from ...datasets.corpus import Corpus
from ...datasets.grammar import Grammar
from ...datasets.tree import Tree
from ...models.grammar_model import GrammarModel
from ..fits import SampledFit
from ..grammar import analyses
from ..grammar.automaton import Automaton, Floats
from ..grammar.base import GrammarFit, analyses_table, as_words, lexicon_table, log_mean
from ..grammar.seating import Seating
from ..storage import Contents
from . import prediction
from .explicit import pair_trees
from .kernel import TreeKernel
from .layout import Layout


class TreeFit(SampledFit, GrammarFit):
    """Full listing, a fragment grammar or a variant by settings, fitted to trees."""

    sampler: TreeKernel
    default_warmup = 100
    default_draws = 200

    def __init__(
        self,
        model: GrammarModel,
        corpus: Corpus,
        grammar: Grammar,
        seating: str,
        keep: int | None = None,
    ) -> None:
        self.model, self.corpus, self.grammar, self.seating = model, corpus, grammar, seating
        self.sampler = TreeKernel(model, corpus, grammar, seating, keep)
        # A run that cannot converge should end in minutes, and say so.
        self.max_default_draws = int(np.clip(1.5e8 / len(self.sampler.nodes), 300, 8000))

    @property
    def n_states(self) -> int:
        return len(self.snapshots)

    def last_seating(self, chain: int = 0) -> Seating:
        """A chain's last state, with a table for each customer. It suits small corpora."""
        return self.sampler.seating_of(self.sampler.restore(self.chains[chain].state or {}))

    def last_tables(self, chain: int = 0) -> list[tuple[Tree, int]]:
        """The fragment and the number of customers at each table of a chain's last state."""
        state = self.chains[chain].state or {}
        trees = pair_trees(self.grammar.rules, state["left"], state["right"])
        pairs = np.repeat(np.arange(len(trees)), state["tables"])
        return [(trees[p], int(n)) for p, n in zip(pairs, state["table_customers"], strict=True)]

    def state_log_probs(self, trees: Sequence[Tree], made_up: Sequence[Tree] = ()) -> Floats:
        scores = prediction.log_probs(self._layout(made_up), self.snapshots, trees)
        scores += self.sampler.roots.log_weights(self.grammar, trees)
        return scores

    def lexicon(self) -> pd.DataFrame:
        return self._lexicon.copy()

    def analyses(self, tree: Tree | str, *, made_up: bool = False) -> pd.DataFrame:
        (word,) = as_words(tree)
        layout = self._layout(self._made_up_rules([word], made_up))
        (total,) = self.log_prob(word, made_up=made_up)
        if total == -np.inf:
            return analyses_table([], total)
        if analyses.can_list(word):
            cuts = analyses.all_cuts(word)
        else:
            cuts = prediction.sampled_cuts(layout, self.snapshots, word, analyses.SAMPLED)
        scores = log_mean(prediction.log_analyses(layout, self.snapshots, word, cuts))
        scores += self.sampler.roots.log_weights(self.grammar, [word])
        ways = (analyses.cut_into_fragments(word, row) for row in cuts.tolist())
        return analyses_table(zip(ways, scores, strict=True), total)

    def automaton(self, state: int) -> Automaton:
        snapshot, roots = self.snapshots[state], self.sampler.roots.weights
        return prediction.automaton(self._with_unheard, snapshot, roots)

    def adopt(self, contents: Contents) -> Self:
        recorded = contents.header["run"]["variables"]
        if recorded and "customers" not in recorded:
            # Format 1 recorded no pieces, and all draws of a chain must hold the same.
            self.sampler.watched = None
        return super().adopt(contents)

    def describe(self) -> Contents:
        contents = super().describe()
        contents.header["options"] = {"keep": self.sampler.max_snapshots}
        return contents

    @cached_property
    def _lexicon(self) -> pd.DataFrame:
        left, right, means = prediction.mean_lexicon(self.sampler.layout, self.snapshots)
        trees, stored = pair_trees(self.grammar.rules, left, right), np.flatnonzero(means[1])
        return lexicon_table([trees[pair] for pair in stored], *means[:, stored])

    @cached_property
    def _with_unheard(self) -> Layout:
        return self._layout(self.grammar.unheard)

    def _layout(self, made_up: Sequence[Tree]) -> Layout:
        return Layout(self.model, self.grammar, made_up) if made_up else self.sampler.layout
