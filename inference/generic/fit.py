"""A fit of a theory that has a program of its own."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from ...datasets.corpus import Corpus
from ...datasets.errors import InputError
from ...datasets.grammar import Grammar
from ...datasets.tree import Tree
from ...models.base import require_whole
from ...models.grammar_model import GrammarModel
from ..fits import SampledFit
from ..grammar.base import LEXICON_COLUMNS, GrammarFit, analyses_table, as_words, log_mean
from ..storage import Contents
from .circuit import PIECE, Counts, Floats
from .inside import log_outcome_table, log_predictive
from .kernel import GenericKernel
from .prediction import Query, Speaker


class GenericFit(SampledFit, GrammarFit):
    """Any program made of the primitives, fitted to trees."""

    sampler: GenericKernel
    model: GrammarModel

    def __init__(
        self,
        model: GrammarModel,
        corpus: Corpus,
        grammar: Grammar,
        seating: str,
        keep: int | None = None,
    ) -> None:
        self.sampler = GenericKernel(model, corpus, grammar, seating, keep)
        if grammar.open and not self.sampler.circuit.draws_stems:
            # The program draws no open stem, so it can say only those that it lists.
            grammar = grammar.with_vocabulary("closed")
            self.sampler = GenericKernel(model, corpus, grammar, seating, keep)
        self.model, self.corpus, self.grammar, self.seating = model, corpus, grammar, seating
        self._fingerprint = self._trace_witnesses()
        if seating == "by_token":
            # A sweep visits every token, and a run that cannot converge should end and say so.
            self.max_default_draws = int(np.clip(5e7 / corpus.n_tokens, self.default_draws, 8000))

    def adopt(self, contents: Contents) -> Self:
        if contents.header["program"] != self.sampler.circuit.checksum:
            raise InputError(
                f"the program of {self.model.name} has changed since this fit was made"
            )
        return super().adopt(contents)

    def _trace_witnesses(self) -> str:
        return Query(self.model, self.grammar, self.sampler.circuit, []).circuit.checksum

    @property
    def n_states(self) -> int:
        return len(self.snapshots)

    def state_log_probs(self, trees: Sequence[Tree], made_up: Sequence[Tree] = ()) -> Floats:
        return self._query(trees, made_up).log_probs(self._states())

    def lexicon(self) -> pd.DataFrame:
        """An open stem is one table. What is used but not stored, as in full parsing, has none."""
        circuit, n_states = self.sampler.circuit, self.n_states
        means = np.zeros((3, len(circuit.items)))
        outcomes = np.zeros((3, len(circuit.outcomes)))
        for counts in self._states():
            shares = np.exp(log_outcome_table(circuit.graph, counts))
            outcomes += np.array([counts.outcomes, counts.outcomes > 0, shares]) / n_states
            chances = np.exp(log_predictive(circuit.graph, counts))
            means += np.array([counts.customers, counts.tables, chances]) / n_states
        stored: dict[object, Floats] = {}
        drawn: dict[object, Floats] = {}
        for (source, value), own in zip(circuit.items, means.T, strict=True):
            if source == PIECE:
                drawn[value] = own
            elif source >= 0 and own[0]:
                stored[value] = own + stored.get(value, own * 0) * (1, 1, 0)
        stems = {stem: outcomes[:, number] for stem, number in circuit.stems.items()}
        used = {value: own for value, own in (drawn | stems).items() if own[0]} | stored
        rows = [
            (str(value), getattr(value, "label", ""), own[0], own[1], drawn.get(value, own)[2])
            for value, own in used.items()
        ]
        table = pd.DataFrame(rows, columns=LEXICON_COLUMNS)
        order = ["customers", "fragment"]
        return table.sort_values(order, ascending=[False, True], ignore_index=True)

    def analyses(self, tree: Tree | str, *, made_up: bool = False) -> pd.DataFrame:
        (word,) = as_words(tree)
        query = self._query([word], self._made_up_rules([word], made_up))
        (found,) = query.analyses(self._states())
        # A speaker of the model's own is traced as a whole, so its words have no pieces to show.
        ways = [(pieces or (word,), float(log_mean(values))) for pieces, values in found.items()]
        return analyses_table(ways, float(logsumexp([-np.inf, *(value for _, value in ways)])))

    def sample(self, words: int, seed: int = 0) -> list[Tree]:
        rng, snapshots = np.random.default_rng(require_whole("seed", seed, 0)), self.snapshots
        states = rng.integers(len(snapshots), size=require_whole("words", words, 0))
        speaker, said = Speaker(self._query([]), rng), dict[int, Tree]()
        for state in np.unique(states):
            indexes = np.flatnonzero(states == state).tolist()
            counts = self.sampler.counts_of(snapshots[state])
            said.update(zip(indexes, speaker.say(counts, len(indexes)), strict=True))
        return [said[index] for index in range(words)]

    def describe(self) -> Contents:
        contents = super().describe()
        contents.header["options"] = {"keep": self.sampler.max_snapshots}
        contents.header["program"] = self.sampler.circuit.checksum
        return contents

    def _states(self) -> Iterator[Counts]:
        return map(self.sampler.counts_of, self.snapshots)

    def _query(self, words: Sequence[Tree], made_up: Sequence[Tree] = ()) -> Query:
        if self._trace_witnesses() != self._fingerprint:
            raise InputError(
                f"the program of {self.model.name} has changed since this fit was made; "
                "make any global variable that it reads a setting of the model"
            )
        grammar = self.grammar
        # The tracer takes any stem of an open category, listed or not.
        if made_up and not grammar.open:
            rules, weights = (*grammar.rules, *made_up), (*grammar.weights, *[None] * len(made_up))
            grammar = dataclasses.replace(grammar, rules=rules, weights=weights)
        return Query(self.model, grammar, self.sampler.circuit, words)
