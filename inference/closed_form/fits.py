"""Fits that are computed, with the same methods as those that are sampled."""

from __future__ import annotations

import copy
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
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
from ...models.settings import (
    lookup,
    plain_weight,
    require_known_keys,
    rule_weights,
    stem_weights,
)
from ..fits import Sampling
from ..grammar import analyses, vocabulary
from ..grammar.automaton import Automaton, Floats, Ints, Productions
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
    """A fit with one state, and nothing to converge.

    Arrays by rule go on after the grammar's own rules: with those for unheard stems if its
    vocabulary is open, and else with any that are made up.
    """

    kernel = "closed form"
    model: FullParsing | Exemplars

    def __init__(
        self, model: Any, corpus: Corpus, grammar: Grammar, seating: str, keep: int | None = None
    ) -> None:
        require_known_keys("rule_prior", model.rule_prior, grammar.rules)
        self.model, self.corpus, self.grammar = model, corpus, grammar
        self._stem_weights = stem_weights(grammar, model.rule_prior)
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
        scores = self._log_probs(flatten(trees, (*self.grammar.rules, *made_up)), made_up)
        return (scores + self.roots.log_weights(self.grammar, trees))[None]

    @abstractmethod
    def _log_probs(self, forest: Forest, made_up: Sequence[Tree] = ()) -> Floats:
        """Each tree's log probability given its category."""

    @cached_property
    def _categories(self) -> Ints:
        return rule_categories((*self.grammar.rules, *self.grammar.unheard), self.grammar)

    @cached_property
    def _uses(self) -> Floats:
        tokens = self._forest.per_node(self.corpus.counts)
        return np.bincount(self._forest.rule, tokens, len(self._categories)).astype(float)

    @cached_property
    def _stems(self) -> list[Ints]:
        """For each open category, the numbers of its stems, and last that of its unheard rule."""
        index, stems = self.grammar.index, self.grammar.stems
        return [
            np.array([*(index[stem] for stem in stems[category]), len(index) + number])
            for number, category in enumerate(self.grammar.open_categories)
        ]

    def _lent(self, values: Floats, made_up: Sequence[Tree]) -> Floats:
        """In an open vocabulary, each stem with no uses takes the value of its unheard rule."""
        listed, lent = len(self.grammar.rules), values.copy()
        for stems in self._stems:
            lent[stems[self._uses[stems] == 0]] = values[stems[-1]]
        unheard = dict(zip(self.grammar.open_categories, values[listed:], strict=True))
        return np.append(lent[:listed], [unheard.get(rule.label, 0.0) for rule in made_up])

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
        dims = {**Novelty.dims, **vocabulary.DIMS}
        coords = {"chain": range(shape[0]), "draw": range(shape[1]), "affix": self._novelty.labels}
        if "stem_discount" in values:
            coords["stem_category"] = np.array(self.grammar.open_categories, str)
        return xr.Dataset(
            {name: (("chain", "draw", *dims.get(name, ())), v) for name, v in values.items()},
            coords,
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
        """The log probability of the corpus: a formula, and an integral for each open category."""
        return self._log_urns + sum(own.log_evidence for own in self.stem_posteriors)

    @cached_property
    def stem_posteriors(self) -> list[vocabulary.StemPosterior]:
        """For each open category, the posterior of its stems' discount and concentration."""
        return [vocabulary.stem_posterior(self.grammar, self._uses[own]) for own in self._stems]

    @cached_property
    def posterior(self) -> xr.Dataset:
        def chain(rng: np.random.Generator) -> Iterator[dict[str, Any]]:
            values = np.zeros((self.draws, 2, len(stems)))
            log_joint = np.full(self.draws, self._log_urns)
            for at, (own, stream) in enumerate(zip(stems, rng.spawn(len(stems)), strict=True)):
                values[:, 0, at], values[:, 1, at] = drawn = own.draw(self.draws, stream)
                log_joint += own.log_joint(*drawn)
            for (d, c), joint in zip(values, log_joint, strict=True):
                rules = self._chances(d, c, rng.standard_gamma)
                draw = self._observe(rng.dirichlet(self.roots.prior + self.roots.counts), rules)
                own_values = {"stem_discount": d, "stem_concentration": c} if stems else {}
                yield {**draw, **own_values, "log_joint": joint}

        stems, streams = (
            self.stem_posteriors,
            np.random.default_rng(self.seed).spawn(self._shape[0]),
        )
        return self._dataset([list(chain(rng)) for rng in streams], 0.0)

    def affix_means(self) -> pd.DataFrame:
        point = self._dataset([[self._observe(self.roots.weights, self._weights)]], 0.0)
        return affix_productivity(point).mean(["chain", "draw"]).to_dataframe()

    def lexicon(self) -> pd.DataFrame:
        rules = np.flatnonzero(self._weights[: len(self.grammar.rules)])
        uses, fragments = self._uses[rules], [self.grammar.rules[rule] for rule in rules.tolist()]
        return lexicon_table(fragments, uses, 0 * uses, self._weights[rules])

    def analyses(self, tree: Tree | str, *, made_up: bool = False) -> pd.DataFrame:
        (word,), (total,) = as_words(tree), self.log_prob(tree, made_up=made_up)
        return analyses_table([([node.rule for node in word.subtrees()], total)], total)

    def automaton(self, state: int) -> Automaton:
        rules, below = np.arange(len(self._weights)), variable_categories(self.grammar)[1]
        productions = Productions(self._categories, rules, self._weights, below)
        return Automaton(self.grammar.with_unheard, self.roots.weights, productions)

    @cached_property
    def _urns(self) -> tuple[Floats, Floats]:
        """The rule urns' prior weights and counts. An unheard rule holds those of "a stem"."""
        prior, uses = np.append(self._prior(), [*self._stem_weights.values()]), self._uses.copy()
        for stems in self._stems:
            uses[stems[-1]] = uses[stems].sum()
            prior[stems[:-1]] = uses[stems[:-1]] = 0.0
        return prior, uses

    @cached_property
    def _log_urns(self) -> float:
        prior, uses = self._urns
        members = (self._categories == category for category in range(len(self.roots.prior)))
        rules = sum(log_dirichlet_multinomial(prior[own], uses[own]) for own in members)
        return self.roots.log_evidence + rules

    def _chances(self, discount: Any, concentration: Any, weigh: Any = np.asarray) -> Floats:
        """Each rule's mean chance given its category, or a draw if `weigh` draws from gammas."""
        chances = _normalise(weigh(np.add(*self._urns)), self._categories)
        for stems, d, c in zip(self._stems, discount, concentration, strict=True):
            shapes = np.maximum(self._uses[stems] - d, 0.0)
            shapes[-1] = c + d * np.count_nonzero(shapes)
            # With no stem heard, a small shape could give zero as the only weight.
            weights = weigh(shapes) if shapes[:-1].any() else shapes
            chances[stems] = chances[stems[-1]] * weights / weights.sum()
        return chances

    @cached_property
    def _weights(self) -> Floats:
        typical = np.reshape([own.typical for own in self.stem_posteriors], (-1, 2))
        return self._chances(*typical.T)

    def _log_probs(self, forest: Forest, made_up: Sequence[Tree] = ()) -> Floats:
        if self.grammar.open:
            return _log_products(forest, self._lent(self._weights, made_up))
        categories = rule_categories((*self.grammar.rules, *made_up), self.grammar)
        weights = self._prior(made_up) + np.pad(self._uses, (0, len(made_up)))
        return _log_products(forest, _normalise(weights, categories))

    def _observe(self, roots: Floats, rules: Floats) -> dict[str, Floats]:
        scores = _log_products(self._forest, rules)
        return self._novelty.observe(roots, scores, rules[self._novelty.rules])


class ExemplarFit(ClosedFormFit):
    """DOP1 or ENDOP. An estimator has no posterior, so `posterior` holds its one estimate."""

    model: Exemplars

    @cached_property
    def posterior(self) -> xr.Dataset:
        scores = self._log_probs(self._forest)
        weights = self._bare + self._memory.by_rule(self._memory.node_weights, len(self._bare))
        masses = _normalise(weights, self._categories)[self._novelty.rules]
        words = scores + self.roots.log_weights(self.grammar, self.corpus)
        estimate = self._novelty.observe(self.roots.weights, scores, masses)
        return self._dataset([[estimate]], float(words @ self.corpus.counts))

    def lexicon(self, top: int = 10_000) -> pd.DataFrame:
        """The heaviest fragments, with their weights as `customers`."""
        index, totals = self.grammar.index, self._scoring()[1]
        heaviest = self._memory.heaviest(self._bare[: len(index)])
        fragments, weights = zip(*islice(heaviest, top), strict=True)
        chances = np.array(weights) / totals[[index[fragment.rule] for fragment in fragments]]
        return lexicon_table(fragments, np.array(weights), np.zeros(len(weights)), chances)

    def analyses(self, tree: Tree | str, *, made_up: bool = False) -> pd.DataFrame:
        (word,), (total,) = as_words(tree), self.log_prob(tree, made_up=made_up)
        if not analyses.can_list(word):
            limit = analyses.MOST_LISTED_NODES
            raise InputError(f"{self.model.name} lists analyses for trees of up to {limit} nodes")
        if total == -np.inf:
            return analyses_table([], total)
        extra, (root,) = self._made_up_rules([word]), self.roots.log_weights(self.grammar, [word])
        rules = (*self.grammar.rules, *extra)
        prior, totals = (dict(zip(rules, own, strict=True)) for own in self._scoring(extra))

        @cache
        def log_chance(fragment: Tree) -> float:
            weight = prior.get(fragment, 0.0) + self._memory.weight(fragment)
            return float(np.log(weight / totals[fragment.rule])) if weight else -np.inf

        ways = [analyses.cut_into_fragments(word, row) for row in analyses.all_cuts(word).tolist()]
        return analyses_table([(way, root + sum(map(log_chance, way))) for way in ways], total)

    def automaton(self, state: int) -> Automaton:
        return self._memory.automaton(self._bare, self.roots.weights)

    @cached_property
    def _memory(self) -> Memory:
        return Memory(self.model, self.corpus, self.grammar)

    @cached_property
    def _bare(self) -> Floats:
        tokens = self._uses[: len(self.grammar.rules)].tolist()
        return np.array(self.model.bare_weights(self.grammar, tokens))

    def _scoring(self, made_up: Sequence[Tree] = ()) -> tuple[Floats, Floats]:
        """For the grammar's rules and those made up: the bare weight, and the category's total."""
        categories = rule_categories((*self.grammar.rules, *made_up), self.grammar)
        if self.grammar.open:
            prior, counted, groups = self._lent(self._bare, made_up), self._bare, self._categories
        else:
            prior, groups = self._prior(made_up), categories
            counted = prior
        weights = counted + self._memory.by_rule(self._memory.node_weights, len(counted))
        return prior, np.bincount(groups, weights).astype(float)[categories]

    def _log_probs(self, forest: Forest, made_up: Sequence[Tree] = ()) -> Floats:
        return self._memory.log_probs(forest, *self._scoring(made_up))


def _normalise(weights: Floats, categories: Any) -> Floats:
    shares: Floats = weights / np.bincount(categories, weights)[categories]
    return shares


def _log_products(forest: Forest, weights: Floats) -> Floats:
    # An unknown rule has the number −1, and so the weight that is appended here.
    with np.errstate(divide="ignore"):
        scores = np.log(np.append(weights, 0.0))[forest.rule]
    return np.add.reduceat(scores, forest.starts[:-1]) if len(scores) else scores
