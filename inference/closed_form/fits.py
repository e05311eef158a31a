"""Fits that are computed, with the same methods as those that are sampled."""

from __future__ import annotations

import copy
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import Any, Self

import numpy as np
import pandas as pd
import xarray as xr

from ...datasets.corpus import Corpus
from ...datasets.errors import InputError
from ...datasets.grammar import Grammar
from ...datasets.tree import Tree
from ...models.exemplars import Exemplars
from ...models.full_parsing import FullParsing
from ...models.settings import lookup, plain_weight, require_known_keys, rule_weights
from ..fits import Sampling
from ..grammar import analyses
from ..grammar.automaton import Automaton, Floats, Productions
from ..grammar.base import (
    GrammarFit,
    affix_productivity,
    analyses_table,
    as_words,
    lexicon_table,
)
from ..grammar.forest import Forest, flatten, forest_of, rule_categories, variable_categories
from ..grammar.novelty import Novelty
from ..grammar.roots import Roots, log_dirichlet_multinomial
from ..storage import Contents
from .exemplars import Memory


class ClosedFormFit(GrammarFit):
    """A fit with one state, and nothing to converge."""

    kernel = "closed form"
    model: FullParsing | Exemplars

    def __init__(
        self, model: Any, corpus: Corpus, grammar: Grammar, seating: str, keep: int | None = None
    ) -> None:
        require_known_keys("rule_prior", model.rule_prior, grammar.rules)
        self.model, self.corpus, self.grammar = model, corpus, grammar
        # Tokens share no tables here, so the two seatings are the same event.
        self.seating = seating
        self.roots = Roots.of(model, corpus, grammar)
        self._forest = forest_of(corpus, grammar)

    @property
    def n_states(self) -> int:
        return 1

    @property
    def draws(self) -> int:
        """An estimator has one."""
        return 1

    def run(self, options: Sampling) -> Self:
        """Nothing is sampled, so the fit is ready."""
        return self

    def resume(self, draws: int | None = None, **options: Any) -> Self:
        """The same fit: it has no chain to continue."""
        return self

    def adopt(self, contents: Contents) -> Self:
        """Take over the posterior of a saved fit."""
        self.posterior = contents.groups["posterior"]
        return self

    def describe(self) -> Contents:
        contents = super().describe()
        contents.groups["posterior"] = self.posterior
        return contents

    def state_log_probs(self, trees: Sequence[Tree], made_up: Sequence[Tree] = ()) -> Floats:
        rules = (*self.grammar.rules, *made_up)
        forest = flatten(trees, rules)
        scores = self._log_probs(forest, self._prior(made_up), rule_categories(rules, self.grammar))
        return (scores + self.roots.log_weights(self.grammar, trees))[None]

    @abstractmethod
    def _log_probs(self, forest: Forest, prior: Floats, categories: Any) -> Floats:
        """Each tree's log probability given its category, with these prior weights on the rules."""

    @cached_property
    def _categories(self) -> Any:
        return rule_categories(self.grammar.rules, self.grammar)

    @cached_property
    def _novelty(self) -> Novelty:
        return Novelty(self.corpus, self.grammar)

    def _prior(self, made_up: Sequence[Tree] = ()) -> Floats:
        setting = self.model.rule_prior
        extra = [lookup(setting, rule, plain_weight(setting)) for rule in made_up]
        return np.array(rule_weights(self.grammar, setting) + extra, float)

    def _dataset(
        self, chains: Sequence[Sequence[Mapping[str, Any]]], log_joint: float
    ) -> xr.Dataset:
        shape = (len(chains), len(chains[0]))
        values = {"log_joint": np.full(shape, log_joint), "n_tables": np.zeros(shape, np.int64)}
        for name in chains[0][0]:
            values[name] = np.array([[draw[name] for draw in chain] for chain in chains])
        return xr.Dataset(
            {
                name: (("chain", "draw", *Novelty.dims.get(name, ())), v)
                for name, v in values.items()
            },
            {"chain": range(shape[0]), "draw": range(shape[1]), "affix": self._novelty.labels},
        )


class ParsingFit(ClosedFormFit):
    """Full parsing. It predicts with mean weights; its `posterior` holds independent draws."""

    _shape: tuple[int, ...] = (4, 100)
    seed = 0

    @property
    def draws(self) -> int:
        """Independent draws per chain."""
        return self._shape[1]

    def run(self, options: Sampling) -> Self:
        self._shape, self.seed = (options.chains, options.draws or self._shape[1]), options.seed
        return self

    def resume(self, draws: int | None = None, **options: Any) -> Self:
        """A new fit with that many more independent draws per chain."""
        fit = copy.copy(self)
        vars(fit).pop("posterior", None)
        fit._shape = (
            self._shape[0],
            self._shape[1] + (Sampling(draws=draws, **options).draws or 0),
        )
        return fit

    def adopt(self, contents: Contents) -> Self:
        self._shape, self.seed = (
            contents.groups["posterior"]["log_joint"].shape,
            contents.header["seed"],
        )
        return super().adopt(contents)

    def describe(self) -> Contents:
        contents = super().describe()
        contents.header["seed"] = self.seed
        return contents

    @cached_property
    def log_evidence(self) -> float:
        """The log probability of the corpus, in closed form."""
        prior, uses = self._prior(), self._uses
        members = (self._categories == category for category in range(len(self.roots.prior)))
        rules = sum(log_dirichlet_multinomial(prior[own], uses[own]) for own in members)
        return self.roots.log_evidence + rules

    @cached_property
    def posterior(self) -> xr.Dataset:
        def draw(rng: np.random.Generator) -> dict[str, Floats]:
            rules = _normalise(rng.standard_gamma(shapes), self._categories)
            return self._observe(rng.dirichlet(self.roots.prior + self.roots.counts), rules)

        shapes = self._prior() + self._uses
        streams = np.random.default_rng(self.seed).spawn(self._shape[0])
        chains = [[draw(rng) for _ in range(self._shape[1])] for rng in streams]
        return self._dataset(chains, self.log_evidence)

    def affix_means(self) -> pd.DataFrame:
        point = self._dataset([[self._observe(self.roots.weights, self._weights)]], 0.0)
        return affix_productivity(point).mean(["chain", "draw"]).to_dataframe()

    def lexicon(self) -> pd.DataFrame:
        return lexicon_table(self.grammar.rules, self._uses, 0 * self._uses, self._weights)

    def analyses(self, tree: Tree | str, *, made_up: bool = False) -> pd.DataFrame:
        (word,), (total,) = as_words(tree), self.log_prob(tree, made_up=made_up)
        return analyses_table([([node.rule for node in word.subtrees()], total)], total)

    def automaton(self, state: int) -> Automaton:
        rules, below = np.arange(len(self._weights)), variable_categories(self.grammar)[1]
        productions = Productions(self._categories, rules, self._weights, below)
        return Automaton(self.grammar, self.roots.weights, productions)

    @cached_property
    def _uses(self) -> Floats:
        tokens = self._forest.per_node(self.corpus.counts)
        return np.bincount(self._forest.rule, tokens, len(self.grammar.rules)).astype(float)

    @cached_property
    def _weights(self) -> Floats:
        return _normalise(self._prior() + self._uses, self._categories)

    def _log_probs(self, forest: Forest, prior: Floats, categories: Any) -> Floats:
        uses = np.pad(self._uses, (0, len(prior) - len(self._uses)))
        return _log_products(forest, _normalise(prior + uses, categories))

    def _observe(self, roots: Floats, rules: Floats) -> dict[str, Floats]:
        scores = _log_products(self._forest, rules)
        return self._novelty.observe(roots, scores, rules[self._novelty.rules])


class ExemplarFit(ClosedFormFit):
    """DOP1 or ENDOP. An estimator has no posterior, so `posterior` holds its one estimate."""

    model: Exemplars

    @cached_property
    def posterior(self) -> xr.Dataset:
        scores = self._log_probs(self._forest, self._prior(), self._categories)
        weights = self._prior() + self._memory.by_rule(
            self._memory.node_weights, len(self._categories)
        )
        masses = _normalise(weights, self._categories)[self._novelty.rules]
        words = scores + self.roots.log_weights(self.grammar, self.corpus)
        estimate = self._novelty.observe(self.roots.weights, scores, masses)
        return self._dataset([[estimate]], float(words @ self.corpus.counts))

    def lexicon(self, top: int = 10_000) -> pd.DataFrame:
        """The heaviest fragments, with their weights as `customers`."""
        fragments, weights = zip(*islice(self._memory.heaviest(self._prior()), top), strict=True)
        totals = self._totals(())
        chances = np.array(weights) / [totals[fragment.label] for fragment in fragments]
        return lexicon_table(fragments, np.array(weights), np.zeros(len(weights)), chances)

    def analyses(self, tree: Tree | str, *, made_up: bool = False) -> pd.DataFrame:
        (word,), (total,) = as_words(tree), self.log_prob(tree, made_up=made_up)
        if not analyses.can_list(word):
            limit = analyses.MOST_LISTED_NODES
            raise InputError(f"{self.model.name} lists analyses for trees of up to {limit} nodes")
        if total == -np.inf:
            return analyses_table([], total)
        extra = self._made_up_rules([word])
        prior = dict(zip((*self.grammar.rules, *extra), self._prior(extra), strict=True))
        totals, (root,) = self._totals(extra), self.roots.log_weights(self.grammar, [word])

        @cache
        def log_chance(fragment: Tree) -> float:
            weight = prior.get(fragment, 0.0) + self._memory.weight(fragment)
            return float(np.log(weight / totals[fragment.label])) if weight else -np.inf

        ways = [analyses.cut_into_fragments(word, row) for row in analyses.all_cuts(word).tolist()]
        return analyses_table([(way, root + sum(map(log_chance, way))) for way in ways], total)

    def automaton(self, state: int) -> Automaton:
        return self._memory.automaton(self._prior(), self.roots.weights)

    @cached_property
    def _memory(self) -> Memory:
        return Memory(self.model, self.corpus, self.grammar)

    def _totals(self, made_up: Sequence[Tree]) -> dict[str, float]:
        prior = self._prior(made_up)
        weights = prior + self._memory.by_rule(self._memory.node_weights, len(prior))
        categories = rule_categories((*self.grammar.rules, *made_up), self.grammar)
        return dict(zip(self.grammar.categories, np.bincount(categories, weights), strict=True))

    def _log_probs(self, forest: Forest, prior: Floats, categories: Any) -> Floats:
        return self._memory.log_probs(forest, prior, categories)


def _normalise(weights: Floats, categories: Any) -> Floats:
    shares: Floats = weights / np.bincount(categories, weights)[categories]
    return shares


def _log_products(forest: Forest, weights: Floats) -> Floats:
    # An unknown rule has the number −1, and so the weight that is appended here.
    with np.errstate(divide="ignore"):
        scores = np.log(np.append(weights, 0.0))[forest.rule]
    return np.add.reduceat(scores, forest.starts[:-1]) if len(scores) else scores
