"""Sum the Pyro program itself over every way to say some words, in each order.

Nothing here uses the trace that the kernels run on, so it also tests that trace.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np
import torch
from pyro.poutine.messenger import Messenger
from scipy.special import logsumexp

from ...datasets.corpus import Corpus
from ...datasets.errors import InputError
from ...datasets.grammar import Grammar
from ...datasets.tree import Address, Tree
from ...models.grammar_model import GrammarModel
from ...models.memoizer import PitmanYor, Restaurant
from ...models.places import here
from ...models.primitives import Urn
from ...models.sites import PRIMITIVE
from ..enumeration import Seatings
from ..generic.confinement import describes, subtree_at
from ..generic.restaurants import Restaurants
from ..generic.vetting import trace_program
from .examples import Examples
from .findings import FAILED, PASSED, ROUNDING, Finding

MAX_RUNS = 3000
MAX_CHOICES = 500


class _DeadEnd(BaseException):
    """This run can no longer say the words."""


class Confine(Messenger):  # type: ignore[misc]
    """Follow a script of choices, and extend it with the first choices that fit the words."""

    def __init__(self, words: Sequence[Tree], script: list[list[Any]]) -> None:
        """`script` has, for each choice, the values that are yet to be tried; the last is next."""
        super().__init__()
        self.words, self.script = words, script
        self.made, self.log_prob = 0, 0.0
        self.hyperparameters: dict[str, float] = {}
        self._stems: set[Tree] = set()

    def _pyro_sample(self, msg: dict[str, Any]) -> None:
        source, distribution = msg["infer"].get(PRIMITIVE), msg["fn"]
        if isinstance(source, PitmanYor):
            # Exchangeability must hold at any values, and small ones show a fault best.
            value = 0.4 if type(distribution).__name__ == "Beta" else 1.5
            self.hyperparameters[msg["name"]] = value
            msg["value"] = torch.tensor(value, dtype=torch.float64)
            return
        if not msg["is_observed"]:
            if self.made == len(self.script):
                if not (options := self._options(msg["name"], source, distribution)):
                    raise _DeadEnd
                self.script.append(options)
            msg["value"] = self.script[self.made][-1]
            self.made += 1
        self.log_prob += float(distribution.log_prob(msg["value"]).sum())

    def _pyro_name_stem(self, msg: dict[str, Any]) -> None:
        """A new stem may have any name but that of an old one, so it takes the word's."""
        if (place := self._place()) is not None:
            node = subtree_at(*place)
            if node is None or node.branches or node.label != msg["args"][0].label:
                raise _DeadEnd
            if node in self._stems:
                raise _DeadEnd
            self._stems.add(node)
            msg["value"], msg["done"] = node, True

    def _place(self) -> tuple[Tree, Address] | None:
        """The word that is being said, and where in it, if that is known."""
        place = here()
        word = "" if place is None else place.prefix.partition("/")[0].removeprefix("word")
        return (self.words[int(word)], place.address) if place and word.isdigit() else None

    def _options(self, name: str, source: Any, distribution: Any) -> list[Any]:
        if not distribution.has_enumerate_support or self.made > MAX_CHOICES:
            raise InputError(f"the values of the site {name!r} cannot be listed")
        if (place := self._place()) is None:
            return list(distribution.enumerate_support())
        if (node := subtree_at(*place)) is None:
            return []
        if isinstance(source, Urn):
            return [index for index, value in enumerate(source.outcomes) if describes(value, node)]
        if isinstance(source, Restaurant):
            tables = enumerate(source.tables)
            fitting = [seat for seat, t in tables if t.finished and describes(t.value, node)]
            return [*fitting, len(source.tables)]
        return list(distribution.enumerate_support())


def log_likelihood(
    model: GrammarModel, grammar: Grammar, words: Sequence[Tree]
) -> tuple[float, dict[str, float]]:
    """The log probability of the words in this order, and the hyperparameters that were set."""
    script: list[list[Any]] = []
    paths, hyperparameters = [-math.inf], {}
    for _ in range(MAX_RUNS):
        try:
            with Confine(words, script) as run:
                if model(grammar, len(words)) == list(words):
                    paths.append(run.log_prob)
                    hyperparameters.update(run.hyperparameters)
        except _DeadEnd:
            pass
        while script and len(script[-1]) == 1:
            script.pop()
        if not script:
            return float(logsumexp(paths)), hyperparameters
        script[-1].pop()
    raise InputError(f"the program has more than {MAX_RUNS:,} ways to say {len(words)} words")


def check_exchangeability(model: GrammarModel, examples: Examples, traceable: bool) -> Finding:
    """Every order of the words must have one probability, which the trace must give too."""
    for words in examples.sequences:
        orders = list(dict.fromkeys(permutations(words)))
        results = [log_likelihood(model, examples.grammar, order) for order in orders]
        values = [value for value, _ in results]
        low, high = int(np.argmin(values)), int(np.argmax(values))
        if values[high] == -math.inf:
            raise InputError(f"the program was never found to say {_shown(words)}")
        if values[high] - values[low] > ROUNDING:
            return Finding(
                FAILED,
                f"The order of the words matters: {_shown(orders[low])} has probability "
                f"{math.exp(values[low]):.6g}, but {_shown(orders[high])} has "
                f"{math.exp(values[high]):.6g}. Every sampler here assumes that it does not. Look "
                "for state that one word leaves to the next, or for a memoizer that runs its body "
                "before it takes its seat.",
            )
        if traceable:
            traced = _traced_log_likelihood(model, examples.grammar, words, results[0][1])
            if abs(traced - values[0]) > ROUNDING:
                return Finding(
                    FAILED,
                    f"The program gives {_shown(words)} probability {math.exp(values[0]):.6g} in "
                    f"any order, but inference would take it to be {math.exp(traced):.6g}. "
                    "A primitive has been changed.",
                )
    return Finding(PASSED, "A few words have the same probability in every order.")


def _traced_log_likelihood(
    model: GrammarModel, grammar: Grammar, words: Sequence[Tree], given: dict[str, float]
) -> float:
    corpus = Corpus(words)
    circuit = trace_program(model, corpus, grammar)
    restaurants = Restaurants(circuit)
    values = restaurants.from_prior(np.random.default_rng(0), given=given)
    seatings = Seatings(circuit, corpus, "by_token")
    return float(logsumexp(seatings.log_joint(*restaurants.split(values))))


def _shown(words: Sequence[Tree]) -> str:
    return '"' + ", ".join("-".join(word.leaves) for word in words) + '"'
