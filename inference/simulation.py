"""Corpora from a theory's prior, with the hyperparameters that made them.

This runs the theory's own program, as `model.simulate` does, but without Pyro and much faster.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Hashable, Iterator
from random import Random
from typing import Any, NamedTuple

from numpy.random import Generator

from ..datasets.collector import collector_paused
from ..datasets.corpus import Corpus
from ..datasets.errors import InputError
from ..datasets.grammar import Grammar
from ..datasets.tree import MAX_DEPTH, Tree
from ..models.grammar_model import GrammarModel, grammar_of
from ..models.interpreters import interpreted_by
from ..models.memoizer import STEM, PitmanYor, Table, shared_name
from ..models.primitives import Urn
from ..models.priors import DEFAULT_CONCENTRATION, DEFAULT_DISCOUNT, Prior
from ..models.settings import lookup, stem_hyperparameters

MAX_ATTEMPTS = 10_000
MAX_CHOICES = 25 * MAX_DEPTH
"""A word that takes more choices than this is taken to have no end."""


class Hyperparameter(NamedTuple):
    """Which value: such as the "discount" of the memoizer "seat" for the key "N"."""

    memoizer: str
    kind: str
    key: Hashable = None
    """None for a parameter of a prior, which restaurants share."""


class Simulation(NamedTuple):
    """The words in the order in which they were said, and the values behind them."""

    words: list[Tree]
    hyperparameters: dict[Hyperparameter, float]


class _Endless(Exception):
    """A word that cannot be finished."""


def simulate(
    model: GrammarModel, source: Grammar | Corpus, tokens: int, rng: Generator
) -> Simulation:
    """That many tokens from a new speaker, whose learned settings are drawn from their priors.

    If a word has no finite outcome, all starts again, the hyperparameters too. A fit gives such
    runs weight zero, so its posterior is that of the corpora which come out here.
    """
    speak, grammar = model.speaker(source), grammar_of(source)
    random = Random(int(rng.integers(2**63)))
    for _ in range(MAX_ATTEMPTS):
        speaker, words = _Speaker(grammar, random), []
        try:
            with collector_paused(), interpreted_by(speaker):
                for _ in range(tokens):
                    speaker.choices = 0
                    words.append(speak())
        except (_Endless, RecursionError):
            continue
        return Simulation(words, speaker.values)
    raise InputError(
        f"none of {MAX_ATTEMPTS:,} simulations of {model.name} ended, since a category keeps "
        "drawing itself; use a grammar with less recursion, or fewer tokens"
    )


class _Restaurant:
    """A Pitman-Yor seating that finds a table in constant time."""

    def __init__(self, discount: float, concentration: float) -> None:
        self.discount, self.concentration = discount, concentration
        self.tables: list[Table[Any]] = []
        self.joined: list[Table[Any]] = []
        """The table of each customer who was not its first."""

    def sit(self, chance: float) -> tuple[Table[Any], bool]:
        """The next customer's table, and whether it is new. n − a is (n − 1) + (1 − a)."""
        tables, joined = self.tables, self.joined
        point = chance * (len(tables) + len(joined) + self.concentration)
        if point < len(joined):
            joined.append(joined[int(point)])
        elif (point := point - len(joined)) < len(tables) * (1 - self.discount):
            joined.append(tables[int(point / (1 - self.discount))])
        else:
            tables.append(Table())
            return tables[-1], True
        return joined[-1], False


class _Speaker:
    """An interpreter that has heard nothing, and learns from its own choices."""

    expanding = None

    def __init__(self, grammar: Grammar, random: Random) -> None:
        self.random, self.choices = random, 0
        self.values: dict[Hyperparameter, float] = {}
        self._urns: dict[Urn[Any], tuple[list[float], list[int]]] = {}
        self._restaurants: dict[Hashable, _Restaurant] = {}
        self._listed: dict[str, Iterator[Tree]] = {c: iter(s) for c, s in grammar.stems.items()}
        self._names = grammar.made_up_names()
        self._stems = PitmanYor(self._new_stem, *stem_hyperparameters(grammar))
        self._stems.name = STEM

    def draw(self, urn: Urn[Any]) -> int:
        self.choices += 1
        if self.choices > MAX_CHOICES:
            raise _Endless
        if urn not in self._urns:
            self._urns[urn] = urn.prior.cumsum().tolist(), []
        running, drawn = self._urns[urn]
        point = self.random.random() * (running[-1] + len(drawn))
        if point < len(drawn):
            index = drawn[int(point)]
        else:
            index = bisect_right(running, point - len(drawn))
        if urn.learns:
            drawn.append(index)
        return index

    def recall(self, memo: PitmanYor[Any], key: Hashable, arguments: tuple[Hashable, ...]) -> Any:
        if (restaurant := self._restaurants.get((memo, key))) is None:
            restaurant = self._restaurants[memo, key] = _Restaurant(
                self._hyperparameter(memo, "discount", key, DEFAULT_DISCOUNT),
                self._hyperparameter(memo, "concentration", key, DEFAULT_CONCENTRATION),
            )
        # The seat comes before the body, as in the memoizer itself.
        table, is_new = restaurant.sit(self.random.random())
        if is_new:
            table.value = memo.function(*arguments)
            table.finished = True
        elif not table.finished:
            raise _Endless
        return table.value

    def stem(self, category: str) -> Tree:
        stem: Tree = self.recall(self._stems, category, (category,))
        return stem

    def _new_stem(self, category: str) -> Tree:
        return next(self._listed[category], None) or Tree(category, [next(self._names)])

    def _hyperparameter(
        self, memo: PitmanYor[Any], kind: str, key: Hashable, default: Prior
    ) -> float:
        def shared(name: str, prior: float | Prior) -> float:
            if not isinstance(prior, Prior):
                return prior
            if (own := Hyperparameter(memo.name, name)) not in self.values:
                self.values[own] = drawn(name, prior)
            return self.values[own]

        def drawn(name: str, prior: Prior) -> float:
            x, y = (shared(f"{name}.{part}", value) for part, value in prior.settings.items())
            return _draw(self.random, type(prior).__name__, x, y)

        setting = getattr(memo, kind)
        prior: float | Prior = lookup(setting, key, default)
        value = (
            drawn(shared_name(kind, setting, prior), prior) if isinstance(prior, Prior) else prior
        )
        self.values[Hyperparameter(memo.name, kind, key)] = value
        return value


def _draw(random: Random, family: str, x: float, y: float) -> float:
    if family == "Gamma":
        return random.gammavariate(x, 1 / y)
    draw = {"Beta": random.betavariate, "LogNormal": random.lognormvariate, "Normal": random.gauss}
    return draw[family](x, y)
