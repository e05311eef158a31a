"""Choosing a rule and flipping a coin. Both learn from their own past choices."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..datasets.errors import InputError
from ..datasets.grammar import Grammar
from ..datasets.tree import Tree
from ..datasets.views import html_view
from .interpreters import interpreter, require_own_counts
from .places import site_name
from .settings import (
    DEFAULT_COIN,
    GrowPrior,
    RulePrior,
    check_coin,
    checked,
    lookup,
    require_known_keys,
    rule_weights,
    stem_weights,
)
from .stems import IS_STEM, stems_of

Outcome = TypeVar("Outcome")
Program = Callable[[str], Tree]
"""A stochastic function from a category to a fragment of that category."""


class Urn(Generic[Outcome]):
    """A Dirichlet-multinomial: an outcome's chance follows its prior weight plus its count.

    With `learns=False` the weights are fixed probabilities.
    """

    def __init__(
        self,
        outcomes: Sequence[Outcome],
        prior: float | Sequence[float] = 1.0,
        name: str = "choice",
        learns: bool = True,
    ) -> None:
        self.outcomes = tuple(outcomes)
        self.prior = _weights(name, prior, len(self.outcomes))
        self.name = name
        self.learns = learns
        self.key: Hashable = None
        """Its key, if it is one of some `Urns`."""
        self._counts = np.zeros(len(self.outcomes))
        self._uses: dict[str, int] = {}

    @property
    def counts(self) -> NDArray[np.float64]:
        """How often each outcome has been drawn."""
        require_own_counts(self.name)
        return self._counts

    def __call__(self) -> Outcome:
        if (handler := interpreter()) is not None:
            return self.outcomes[handler.draw(self)]
        from .sites import choose

        weights = self.prior + self._counts if self.learns else self.prior
        index = choose(site_name(self.name, self._uses), weights, self)
        self._counts[index] += 1
        return self.outcomes[index]

    def __repr__(self) -> str:
        return f"<Urn {self.name}: {len(self.outcomes)} outcomes, {self._counts.sum():.0f} draws>"

    def _repr_html_(self) -> str:
        import pandas as pd

        weights = self.prior + self._counts * self.learns
        columns = {"outcome": list(map(str, self.outcomes)), "prior": self.prior}
        table = pd.DataFrame(columns).assign(draws=self._counts, chance=weights / weights.sum())
        return html_view(repr(self), table)


class Urns(Generic[Outcome]):
    """One urn for each key, made when the key is first seen."""

    def __init__(self, make: Callable[[Any], Urn[Outcome]]) -> None:
        self.urns: dict[Hashable, Urn[Outcome]] = {}
        self.make = make
        self._uses: dict[str, int] = {}

    def urn(self, key: Hashable = None) -> Urn[Outcome]:
        """The urn of one key."""
        if key not in self.urns:
            urn = self.urns[key] = self.make(key)
            urn.key, urn._uses = key, self._uses
        return self.urns[key]

    def __call__(self, key: Hashable = None) -> Outcome:
        return self.urn(key)()


def vocabulary(
    grammar: Grammar, prior: RulePrior = 1.0, name: str = "rule"
) -> tuple[Program, Callable[[Program], Program]]:
    """The two ways to start a word, as `rule, or_stem`, for a theory that stores words.

    `rule(category)` draws one of the category's rules that have a variable. `or_stem(function)`
    is a function of a category that first flips the category's coin "is it a stem?", and returns
    a stem, heard or new, or else `function(category)`. Put it outside a memoizer: stems have a
    memory of their own, and chains do not converge if a second one stores them too.

    In a closed grammar a stem is a rule like any other, and `or_stem` changes nothing.

    >>> from wuglab import models
    >>> rule, or_stem = vocabulary(Grammar(["(N (A) ness)", "(A good)"]).opened())
    >>> word = or_stem(models.pitman_yor()(rule))
    >>> str(word("N")), str(word("A"))
    ('(N (A) ness)', '(A good)')
    """
    prior = checked(prior, float)
    require_known_keys("rule_prior", prior, grammar.rules)
    weights, of_stems = rule_weights(grammar, prior), stem_weights(grammar, prior)
    stems, only_stems = stems_of(grammar), grammar.stem_categories
    is_stem = coin({category: (weight, weight) for category, weight in of_stems.items()}, IS_STEM)

    def make(category: str) -> Urn[Tree]:
        if category not in grammar.expansions:
            raise InputError(f"the grammar has no category {category!r}")
        if category in only_stems:
            raise InputError(f"the category {category!r} has only stems, which come from or_stem")
        rules = [rule for rule in grammar.expansions[category] if rule.branches or not grammar.open]
        return Urn(rules, [weights[grammar.index[rule]] for rule in rules], name)

    def or_stem(function: Program) -> Program:
        def stem_or_other(category: str) -> Tree:
            if category in only_stems or (category in of_stems and is_stem(category)):
                return stems(category)
            return function(category)

        return stem_or_other if grammar.open else function

    return Urns(make), or_stem


def choose_rule(grammar: Grammar, prior: RulePrior = 1.0, name: str = "rule") -> Program:
    """A function from a category to one of its rules, with a Dirichlet for each category.

    In an open grammar the rule may be a new stem. A theory that stores words needs `vocabulary`.
    """
    rule, or_stem = vocabulary(grammar, prior, name)
    return or_stem(rule)


def coin(prior: GrowPrior = DEFAULT_COIN, name: str = "grow") -> Urns[bool]:
    """A function from any key, such as a slot, to a flip of that key's coin.

    Two numbers are the Beta prior's weights for True and False; one is a fixed chance of True.
    """
    setting: GrowPrior | Mapping[Any, Any] = checked(prior, check_coin)

    def make(key: Hashable) -> Urn[bool]:
        own: Any = lookup(setting, key, DEFAULT_COIN)
        if isinstance(own, tuple):
            return Urn((False, True), own[::-1], name)
        return Urn((False, True), (1 - own, own), name, learns=False)

    return Urns(make)


def _weights(name: str, prior: float | Sequence[float], outcomes: int) -> NDArray[np.float64]:
    weights = np.array(prior, float)
    if not outcomes:
        raise InputError(f"the urn {name!r} has no outcomes")
    if weights.shape not in ((), (outcomes,)):
        raise InputError(f"the urn {name!r} has {outcomes} outcomes, but {weights.size} weights")
    if not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
        raise InputError(
            f"the weights of the urn {name!r} must be zero or positive, and not all zero"
        )
    return np.broadcast_to(weights, outcomes)
