"""Whole corpora from the posterior predictive.

`fit.sample` draws each word under frozen counts, so a new word is almost never said twice, and a
corpus of such words has too many types. Here the speaker goes on learning from what it says.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import Any, Protocol

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from ...datasets.collector import collector_paused
from ...datasets.tree import Tree
from ...models.interpreters import interpreted_by
from ...models.memoizer import PitmanYor
from ...models.primitives import Urn
from ..grammar.automaton import finite
from ..grammar.base import GrammarFit


class Restaurant:
    """Stored values with their weights n − a·t, which is all that the next draw depends on."""

    def __init__(
        self, a: float, b: float, values: Sequence[Any], customers: Any, tables: Any
    ) -> None:
        self.discount, self.values = float(a), values
        self.running: list[float] = np.cumsum(customers - a * tables).tolist()
        self.old = self.running[-1] if self.running else 0.0
        self.total = float(b + customers.sum())
        self.joined: list[Any] = []
        self.opened: list[Any] = []

    def draw(self, chance: float, compute: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """A table opens only once its value is known, so no draw lands on an unfinished one."""
        point = chance * self.total
        if point < self.old:
            value = self.values[bisect_right(self.running, point)]
        elif (point := point - self.old) < len(self.joined):
            value = self.joined[int(point)]
        elif (table := (point - len(self.joined)) / (1 - self.discount)) < len(self.opened):
            value = self.opened[int(table)]
        else:
            value = compute(*arguments)
            self.opened.append(value)
            self.total += 1
            return value
        self.joined.append(value)
        self.total += 1
        return value


class Memory(Protocol):
    """A fit's program, and the counts that its primitives have in each kept state."""

    speak: Callable[[], Tree]

    def select(self, state: int) -> None:
        """Answer for this state from now on."""

    def uses(self, urn: Urn[Any]) -> ArrayLike:
        """How often each outcome was drawn."""

    def restaurant(self, memo: PitmanYor[Any], key: Hashable) -> Restaurant:
        """What is stored for one argument."""

    def stems(self, category: str) -> Restaurant:
        """The stems of an open category, each as one table."""


class Learner:
    """An interpreter that starts from a state's counts, and adds each of its own choices."""

    expanding = None

    def __init__(self, memory: Memory, seed: int, names: Iterator[str]) -> None:
        """`names` are for the stems that it coins."""
        self.memory, self.random, self.names = memory, Random(seed).random, names
        self._urns: dict[Urn[Any], tuple[list[float], list[int]]] = {}
        self._restaurants: dict[Hashable, Restaurant] = {}

    def say(self, words: int) -> list[Tree]:
        """That many words, one after another."""
        with interpreted_by(self):
            return [finite(self.memory.speak) for _ in range(words)]

    def draw(self, urn: Urn[Any]) -> int:
        if urn not in self._urns:
            weights = np.add(urn.prior, self.memory.uses(urn) if urn.learns else 0)
            self._urns[urn] = np.cumsum(weights).tolist(), []
        running, drawn = self._urns[urn]
        point = self.random() * (running[-1] + len(drawn))
        index = (
            drawn[int(point)] if point < len(drawn) else bisect_right(running, point - len(drawn))
        )
        if urn.learns:
            drawn.append(index)
        return index

    def recall(self, memo: PitmanYor[Any], key: Hashable, arguments: tuple[Hashable, ...]) -> Any:
        if (restaurant := self._restaurants.get((memo, key))) is None:
            restaurant = self._restaurants[memo, key] = self.memory.restaurant(memo, key)
        return restaurant.draw(self.random(), memo.function, arguments)

    def stem(self, category: str) -> Tree:
        if (stems := self._restaurants.get(category)) is None:
            stems = self._restaurants[category] = self.memory.stems(category)
        stem: Tree = stems.draw(self.random(), lambda: Tree(category, [next(self.names)]), ())
        return stem


def replicate(fit: GrammarFit, tokens: int, corpora: int, rng: Generator) -> Iterator[list[Tree]]:
    """Corpora of that many tokens, each from one kept draw; an estimator never learns."""
    from .memories import memory_of

    if (memory := memory_of(fit, rng)) is None:
        words = fit.automaton(0).words(int(rng.integers(2**63)))
        yield from (list(islice(words, tokens)) for _ in range(corpora))
        return
    for state in rng.integers(fit.n_states, size=corpora).tolist():
        with collector_paused():
            memory.select(state)
            learner = Learner(memory, int(rng.integers(2**63)), fit.grammar.made_up_names())
            corpus = learner.say(tokens)
        yield corpus
