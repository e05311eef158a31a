"""The probability that a theory loses to corpora which never end.

A draw inside a table's own computation may land on that unfinished table, and a category that can
hold itself twice may branch for ever. Simulation then starts the whole corpus again, so the theory
really gives a corpus its evidence over the chance that so many words all end.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import count
from random import Random
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.sparse.csgraph import connected_components

from ...datasets.grammar import Grammar
from ...datasets.tree import Tree
from ...models.grammar_model import GrammarModel
from ...models.interpreters import interpreted_by
from ...models.memoizer import PitmanYor
from ...models.primitives import Urn
from ...models.stems import Stems
from ..generic.restaurants import draw_from_prior
from ..grammar.forest import rule_categories, variable_categories
from ..numerics.hyperparameters import lay_out

ONE_BY_ONE = 50
"""After this many words, each simulated word stands for that fraction of the words so far."""
FEWEST_SPEAKERS, MOST_CHOICES, CLOSE_ENOUGH = 40, 400_000, 0.01
LONGEST_WORD = 5000
"""In choices."""


def most_recurrences(grammar: Grammar) -> int:
    """The most variables of one rule that can lead back to the rule's own category."""
    first, children = variable_categories(grammar)
    rules = np.repeat(np.arange(len(grammar.rules)), np.diff(first))
    parents = rule_categories(grammar.rules, grammar)[rules]
    holds = np.zeros((len(grammar.categories),) * 2, bool)
    holds[parents, children] = True
    _, cycle = connected_components(holds, connection="strong")
    return int(np.bincount(rules[cycle[parents] == cycle[children]], minlength=1).max())


def lost_mass(
    model: GrammarModel, grammar: Grammar, tokens: int, rng: Generator
) -> tuple[float, float]:
    """Minus the log chance that so many words from the prior all end, and its standard error."""
    # How deep a word can go must not depend on the caller's stack, so this gets a new one.
    with ThreadPoolExecutor(1) as fresh:
        logs = np.array(fresh.submit(_log_chances, model, grammar, tokens, rng).result())
    if not np.isfinite(best := logs.max()):
        return math.log(len(logs)), math.inf
    weights = np.exp(logs - best)
    error = weights.std(ddof=1) / weights.mean() / math.sqrt(len(weights))
    return abs(float(best + np.log(weights.mean()))), float(error)


def _log_chances(model: GrammarModel, grammar: Grammar, tokens: int, rng: Generator) -> list[float]:
    speak, prior = model.speaker(grammar), _Prior(grammar, rng)
    can_explode = most_recurrences(grammar) > 1
    logs, choices, total, squares = list[float](), 0, 0.0, 0.0
    while True:
        speaker = _Speaker(prior)
        logs.append(speaker.log_chance_of_ending(speak, tokens, can_explode))
        choices, chance = choices + speaker.choices, math.exp(logs[-1])
        total, squares = total + chance, squares + chance**2
        is_close = total > 0 and squares - total**2 / len(logs) <= (CLOSE_ENOUGH * total) ** 2
        # A rare loss shows no spread at first, so stopping early takes some work too.
        enough = MOST_CHOICES / 20 if is_close else MOST_CHOICES
        if len(logs) >= FEWEST_SPEAKERS and choices >= enough:
            return logs


class _Prior:
    """What all speakers of one program have in common."""

    def __init__(self, grammar: Grammar, rng: Generator) -> None:
        self.rng, self.random = rng, Random(int(rng.integers(2**63))).random
        self.stems, self.names = Stems(grammar).process, count()
        self.running = cache(lambda urn: np.cumsum(urn.prior).tolist())
        self.nodes = cache(lambda memo, key: lay_out([key], memo.discount, memo.concentration))


class _Bag:
    """Values with weights."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self.running: list[float] = []
        self.total = 0.0

    def add(self, value: Any, weight: float) -> None:
        self.total += weight
        self.values.append(value)
        self.running.append(self.total)

    def at(self, point: float) -> Any:
        return self.values[bisect_right(self.running, point)]


class _Restaurant(_Bag):
    """The finished tables, and the weight of opening another."""

    def __init__(self, discount: float, concentration: float) -> None:
        super().__init__()
        self.discount, self.opening, self.unfinished = discount, concentration, 0


class _Speaker:
    """An interpreter that avoids unfinished tables, and multiplies up the chances of doing so."""

    expanding = None

    def __init__(self, prior: _Prior) -> None:
        self.prior, self.random = prior, prior.random
        self.log_chance, self.choices, self._limit, self._stride = 0.0, 0, 0, 1
        self._urns: dict[Urn[Any], _Bag] = {}
        self._restaurants: dict[Hashable, _Restaurant] = {}
        self._drawn: dict[Hashable, float] = {}

    def log_chance_of_ending(
        self, speak: Callable[[], Tree], tokens: int, can_explode: bool
    ) -> float:
        """Unless the grammar `can_explode`, a word that is too long to follow does end."""
        said = 0
        with interpreted_by(self):
            while said < tokens:
                self._stride = min(1 + said // ONE_BY_ONE, tokens - said)
                self._limit, said = self.choices + LONGEST_WORD, said + self._stride
                try:
                    speak()
                except RecursionError:
                    return -math.inf if can_explode else self.log_chance
        return self.log_chance

    def draw(self, urn: Urn[Any]) -> int:
        running = self.prior.running(urn)
        if (drawn := self._urns.get(urn)) is None:
            drawn = self._urns[urn] = _Bag()
        point = self._choose() * (running[-1] + drawn.total) - drawn.total
        index: int = drawn.at(point + drawn.total) if point < 0 else bisect_right(running, point)
        if urn.learns:
            drawn.add(index, self._stride)
        return index

    def recall(self, memo: PitmanYor[Any], key: Hashable, arguments: tuple[Hashable, ...]) -> Any:
        return self._seat(memo, key, lambda: memo.function(*arguments))

    def stem(self, category: str) -> Tree:
        names = self.prior.names
        stem: Tree = self._seat(
            self.prior.stems, category, lambda: Tree(category, [f"wug{next(names)}"])
        )
        return stem

    def _choose(self) -> float:
        self.choices += 1
        if self.choices > self._limit:
            raise RecursionError
        return self.random()

    def _seat(self, memo: PitmanYor[Any], key: Hashable, compute: Callable[[], Any]) -> Any:
        if (own := self._restaurants.get((memo, key))) is None:
            own = self._restaurants[memo, key] = self._open(memo, key)
        allowed, stride = own.total + own.opening + own.discount * own.unfinished, self._stride
        if own.unfinished:
            self.log_chance -= stride * math.log1p((1 - own.discount) * own.unfinished / allowed)
        if (point := self._choose() * allowed) < own.total:
            own.add(value := own.at(point), stride)
            return value
        own.unfinished += 1
        value = compute()
        own.unfinished -= 1
        own.opening += own.discount * stride
        own.add(value, (1 - own.discount) * stride)
        return value

    def _open(self, memo: PitmanYor[Any], key: Hashable) -> _Restaurant:
        nodes, names = self.prior.nodes(memo, key)
        values, sites = nodes["value"].copy(), [(memo, name) for name in names]
        known = {at: self._drawn[site] for at, site in enumerate(sites) if site in self._drawn}
        draw_from_prior(nodes, 1, values, self.prior.rng, known)
        self._drawn.update(zip(sites[2:], values[2:], strict=True))
        return _Restaurant(float(values[0]), float(values[1]))
