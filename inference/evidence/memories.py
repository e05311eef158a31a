"""Each kind of fit's kept counts, by the urns and restaurants of its program."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from ...models.memoizer import PitmanYor
from ...models.places import Slot
from ...models.primitives import Urn
from ...models.stems import IS_STEM
from ..closed_form.fits import ParsingFit
from ..generic.fit import GenericFit
from ..generic.prediction import Query, Speaker
from ..grammar.base import GrammarFit
from ..grammar.forest import forest_of, rule_categories
from ..grammar.roots import Roots
from ..numerics.hyperparameters import lay_out
from ..trees.explicit import pair_trees
from ..trees.fit import TreeFit
from .replicates import Memory, Restaurant


def memory_of(fit: GrammarFit, rng: Generator) -> Memory | None:
    """None for an estimator, which has no posterior to update."""
    if isinstance(fit, GenericFit):
        return GenericMemory(fit)
    if isinstance(fit, TreeFit):
        return FragmentMemory(fit)
    return ParsingMemory(fit, rng) if isinstance(fit, ParsingFit) else None


class RuleMemory:
    """The root categories, the rules and the stems, as full parsing counts them."""

    stem_values: Any
    """The discount and the concentration of each open category's stems."""

    def __init__(self, fit: GrammarFit, model: Any) -> None:
        self.grammar = grammar = fit.grammar
        self.speak = model.speaker(grammar)
        roots, forest = Roots.of(model, fit.corpus, grammar), forest_of(fit.corpus, grammar)
        self._roots = roots.counts[[*map(grammar.categories.index, grammar.roots)]]
        self._categories = rule_categories(grammar.rules, grammar)
        self._is_stem = np.array([not rule.branches for rule in grammar.rules])
        tokens = forest.per_node(fit.corpus.counts)
        self.rule_uses: Any = np.bincount(forest.rule, tokens, len(grammar.rules))

    def uses(self, urn: Urn[Any]) -> ArrayLike:
        if urn.name == "root":
            return self._roots
        own = self._categories == self.grammar.categories.index(urn.key)
        if urn.name == IS_STEM:
            return [self.rule_uses[own & (self._is_stem == side)].sum() for side in (False, True)]
        counts: ArrayLike = self.rule_uses[own & ~self._is_stem if self.grammar.open else own]
        return counts

    def stems(self, category: str) -> Restaurant:
        grammar = self.grammar
        drawn = self.rule_uses[
            self._is_stem & (self._categories == grammar.categories.index(category))
        ]
        d, c = self.stem_values[grammar.open_categories.index(category)]
        return Restaurant(d, c, grammar.stems[category], drawn, drawn > 0)


class ParsingMemory(RuleMemory):
    """Full parsing has one set of counts, and draws only its stems' hyperparameters."""

    def __init__(self, fit: ParsingFit, rng: Generator) -> None:
        super().__init__(fit, fit.model)
        self.posteriors, self.rng = fit.stem_posteriors, rng

    def select(self, state: int) -> None:
        self.stem_values = [np.ravel(own.draw(1, self.rng)) for own in self.posteriors]

    def restaurant(self, memo: PitmanYor[Any], key: Hashable) -> Restaurant:
        raise AssertionError("full parsing stores nothing")


class FragmentMemory(RuleMemory):
    """The compiled kernel's snapshots, under the fragment grammar's program."""

    def __init__(self, fit: TreeFit) -> None:
        self.layout, self.snapshots = fit.sampler.layout, fit.snapshots
        super().__init__(fit, self.layout.model)

    def select(self, state: int) -> None:
        self.counts = counts = self.snapshots[state]
        self.rule_uses = counts["rule_uses"][: len(self.grammar.rules)]
        stored, stems = len(self.layout.keys), len(self.grammar.open_categories)
        self._values = counts["hyperparameters"][: 2 * (stored + stems)].reshape(2, -1).T
        self.stem_values = self._values[stored:]
        self._trees = pair_trees(self.grammar.rules, counts["left"], counts["right"])
        owners = self.layout.rules["restaurant"].tolist()
        for left in counts["left"].tolist():
            owners.append(owners[left])
        self._owners = np.where(counts["tables"] > 0, owners, -1)

    def uses(self, urn: Urn[Any]) -> ArrayLike:
        if urn.name not in ("grow", IS_STEM):
            return super().uses(urn)
        if urn.name == IS_STEM:
            mixed = self.layout.mixed_categories
            coin = len(self.layout.coins) - len(mixed) + mixed.index(str(urn.key))
        elif isinstance(slot := urn.key, Slot):
            coin = self.layout.first_variable[self.grammar.index[slot.parent]] + slot.position
        else:
            coin = self.grammar.categories.index(slot)
        return [self.counts["halted"][coin], self.counts["grown"][coin]]

    def restaurant(self, memo: PitmanYor[Any], key: Hashable) -> Restaurant:
        number, counts = self.layout.keys.index(key), self.counts
        a, b = self._values[number]
        own = np.flatnonzero(self._owners == number)
        fragments = [self._trees[pair] for pair in own.tolist()]
        return Restaurant(a, b, fragments, counts["customers"][own], counts["tables"][own])


class GenericMemory(Speaker):
    """The generic kernel's snapshots, under the model's own program."""

    def __init__(self, fit: GenericFit) -> None:
        query = Query(fit.model, fit.grammar, fit.sampler.circuit, [])
        super().__init__(query, np.random.default_rng(0))
        self.fit, self.speak = fit, self.tracer.speak

    def select(self, state: int) -> None:
        self.counts = self.fit.sampler.counts_of(self.fit.snapshots[state])

    def uses(self, urn: Urn[Any]) -> ArrayLike:
        counts: ArrayLike = self._counts_of(urn)
        return counts

    def stems(self, category: str) -> Restaurant:
        number, counts = self.tracer.stems[category], self.counts
        stems, outcomes = self._stems[number]
        d, c, drawn = (
            counts.discount[number],
            counts.concentration[number],
            counts.outcomes[outcomes],
        )
        return Restaurant(d, c, stems, drawn, drawn > 0)

    def restaurant(self, memo: PitmanYor[Any], key: Hashable) -> Restaurant:
        number, counts = self.tracer.restaurants.get((memo, key)), self.counts
        if number is None or number >= len(counts.seated):
            # The corpus never reached it, so it starts empty, at the centre of its priors.
            a, b = lay_out([key], memo.discount, memo.concentration).nodes["value"][:2]
            return Restaurant(a, b, [], np.zeros(0), np.zeros(0))
        own = np.flatnonzero((self.trained.graph.source == number) & (counts.tables > 0))
        a, b = counts.discount[number], counts.concentration[number]
        values = [self.values[item] for item in own.tolist()]
        return Restaurant(a, b, values, counts.customers[own], counts.tables[own])
