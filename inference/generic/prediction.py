"""Frozen counts, applied to words that were not traced with the corpus."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ...datasets.errors import InputError
from ...datasets.grammar import Grammar
from ...datasets.tree import Tree
from ...models.grammar_model import GrammarModel
from ...models.interpreters import UnsupportedProgram, interpreted_by
from ...models.memoizer import PitmanYor
from ...models.primitives import Urn
from .circuit import SUBTREE, Circuit, Counts, Floats, Ints
from .inside import log_outcome_table, log_predictive
from .tracer import NOT_REPEATABLE, Tracer
from .vetting import guarded

MAX_ANALYSES = 100_000
MAX_ATTEMPTS = 1000

Analyses = dict[tuple[Tree, ...], Floats]


class Query:
    """A small circuit for some words, which borrows its counts from the corpus's circuit."""

    def __init__(
        self, model: GrammarModel, grammar: Grammar, trained: Circuit, words: Sequence[Tree]
    ) -> None:
        self.trained = trained
        self.tracer = Tracer(model, grammar)
        with guarded(self.tracer.speak):
            self.tracer.trace(trained.witnesses)
            if not self.tracer.items.keys() <= trained.items.keys():
                raise UnsupportedProgram(NOT_REPEATABLE)
            self.tracer.trace(words)
        self.circuit = self.tracer.circuit()
        self.words = np.array([self.circuit.word(word) for word in words], np.int64)
        self._items = _numbers(self.circuit.items, trained.items)
        self._outcomes = _numbers(self.circuit.outcomes, trained.outcomes)

    def log_probs(self, states: Iterable[Counts]) -> Floats:
        """By state and word."""
        graph = self.circuit.graph
        rows = [
            np.append(log_predictive(graph, self._borrow(counts)), -np.inf)[self.words]
            for counts in states
        ]
        return np.array(rows)

    def analyses(self, states: Iterable[Counts]) -> Iterator[Analyses]:
        """For each word, each sequence of fragments that builds it, and its log chance by state."""
        graph, values = self.circuit.graph, [item.value for item in self.circuit.items]
        borrowed = [self._borrow(counts) for counts in states]
        items = np.array([log_predictive(graph, counts) for counts in borrowed]).T
        outcomes = np.array([log_outcome_table(graph, counts) for counts in borrowed]).T

        def of_draw(draw: int) -> Analyses:
            if draw < 0:
                return {(): outcomes[~draw]}
            if graph.source[draw] == SUBTREE:
                return of_item(draw)
            return {(values[draw],) if graph.source[draw] < 0 else (): items[draw]}

        def of_item(item: int) -> Analyses:
            found: Analyses = {}
            for way in self.circuit.ways(item):
                partial: Analyses = {(): np.full(len(borrowed), way.log_fixed)}
                for draw in way.draws:
                    below = of_draw(draw)
                    if len(found) + len(partial) * len(below) > MAX_ANALYSES:
                        raise InputError(f"the tree has more than {MAX_ANALYSES:,} analyses")
                    partial = {a + b: x + y for a, x in partial.items() for b, y in below.items()}
                for pieces, value in partial.items():
                    found[pieces] = np.logaddexp(found.get(pieces, -np.inf), value)
            return found

        return (of_item(word) if word >= 0 else {} for word in self.words)

    def _borrow(self, counts: Counts) -> Counts:
        """What the corpus never reached has no counts, so its hyperparameters cancel out."""
        urns, restaurants = len(self.circuit.graph.urn_prior), self.circuit.n_restaurants
        return Counts(
            _gather(counts.outcomes, self._outcomes),
            _padded(counts.urns, urns, 0),
            _gather(counts.customers, self._items),
            _gather(counts.tables, self._items),
            _padded(counts.seated, restaurants, 0),
            _padded(counts.opened, restaurants, 0),
            _padded(counts.discount, restaurants, 0.0),
            _padded(counts.concentration, restaurants, 1.0),
        )


class Speaker:
    """An interpreter that says words under frozen counts."""

    def __init__(self, query: Query, rng: np.random.Generator) -> None:
        self.tracer, self.trained, self.rng = query.tracer, query.trained, rng
        self.values = [item.value for item in self.trained.items]
        self._outcomes: dict[Urn[Any], Ints] = {}
        self._names = self.tracer.grammar.made_up_names()

    def say(self, counts: Counts, words: int) -> list[Tree]:
        """That many words, none of which is added to the counts."""
        self.counts = counts
        self._running: dict[Any, Floats] = {}
        with interpreted_by(self):
            return [self._word() for _ in range(words)]

    def draw(self, urn: Urn[Any]) -> int:
        if urn not in self._running:
            self._running[urn] = np.cumsum(urn.prior + self._counts_of(urn))
        return self._pick(self._running[urn])

    def recall(self, memo: PitmanYor[Any], key: Hashable, arguments: tuple[Hashable, ...]) -> Any:
        restaurant, counts = self.tracer.restaurants.get((memo, key)), self.counts
        if restaurant is not None and restaurant < len(counts.seated):
            if restaurant not in self._running:
                a, b = counts.discount[restaurant], counts.concentration[restaurant]
                own = self.trained.graph.source == restaurant
                weights = own * (counts.customers - a * counts.tables)
                opening = b + a * counts.opened[restaurant]
                self._running[restaurant] = np.cumsum(np.append(weights, opening))
            if (item := self._pick(self._running[restaurant])) < len(self.values):
                return self.values[item]
        return memo.function(*arguments)

    def stem(self, category: str) -> Tree:
        number, counts = self.tracer.stems[category], self.counts
        stems, outcomes = self._stems[number]
        if number not in self._running:
            d, c = counts.discount[number], counts.concentration[number]
            weights = np.maximum(counts.outcomes[outcomes] - d, 0.0)
            self._running[number] = np.cumsum(np.append(weights, c + d * counts.opened[number]))
        at = self._pick(self._running[number])
        return stems[at] if at < len(stems) else Tree(category, [next(self._names)])

    @cached_property
    def _stems(self) -> list[tuple[list[Tree], Ints]]:
        """For each open category, the corpus's stems and their numbers as outcomes."""
        keys: list[Any] = list(self.trained.outcomes)
        found = (np.flatnonzero(self.trained.graph.urn_of == n) for n in self.tracer.stems.values())
        return [([keys[outcome][1] for outcome in own.tolist()], own) for own in found]

    def expanding(self, fragment: Tree) -> None:
        """Nothing is observed, so every fragment will do."""

    def _counts_of(self, urn: Urn[Any]) -> Any:
        if urn not in self.tracer.urns:
            return 0
        if urn not in self._outcomes:
            number, names = self.tracer.urns[urn], self.tracer.index(urn).names
            keys = [(number, names.get(index)) for index in range(len(urn.outcomes))]
            self._outcomes[urn] = _numbers(keys, self.trained.outcomes)
        return _gather(self.counts.outcomes, self._outcomes[urn])

    def _pick(self, running: Floats) -> int:
        return int(running.searchsorted(self.rng.random() * running[-1], side="right"))

    def _word(self) -> Tree:
        for _ in range(MAX_ATTEMPTS):
            try:
                return self.tracer.speak()
            except RecursionError:
                continue
        raise InputError("this fit's derivations almost never end")


def _numbers(keys: Iterable[Any], numbered: dict[Any, int]) -> Ints:
    return np.array([numbered.get(key, -1) for key in keys], np.int64)


def _gather(values: Ints, numbers: Ints) -> Ints:
    return np.append(values, 0)[numbers]


def _padded(values: Any, size: int, fill: float) -> Any:
    return np.concatenate([values, np.full(max(0, size - len(values)), fill)])
