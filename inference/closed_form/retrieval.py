"""The ways to say words, under full parsing and the exemplar estimators."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...datasets.tree import Tree
from ..grammar.automaton import Floats
from ..grammar.forest import flatten
from ..grammar.retrieval import Listing, Ways
from .fits import ExemplarFit, ParsingFit, _log_products

PARSING_DRAWS = 400


def ways(fit: ParsingFit | ExemplarFit, words: Sequence[Tree]) -> Ways:
    """The one state of either fit."""
    if isinstance(fit, ExemplarFit):
        return _exemplar_ways(fit, words)
    rules = [tuple(node.rule for node in word.subtrees()) for word in words]
    pieces = np.array([[*map(len, rules)]], float)
    log_prob = fit.log_prob(words, by_draw=True)
    return Ways(log_prob, np.zeros_like(pieces), pieces, [(own, 1.0) for own in rules])


def parsing_draws(fit: ParsingFit, words: Sequence[Tree]) -> Floats:
    """The words' log probabilities under independent posterior draws of the rules' weights."""
    made_up, rng = fit._made_up_rules(words, asked=False), np.random.default_rng(fit.seed)
    forest = flatten(words, (*fit.grammar.rules, *made_up))
    stems = [own.draw(PARSING_DRAWS, rng) for own in fit.stem_posteriors]
    rows = [
        _log_products(forest, fit._lent(fit._chances(d, c, rng.standard_gamma), made_up))
        for d, c in np.reshape(stems, (-1, 2, PARSING_DRAWS)).T
    ]
    roots = rng.dirichlet(fit.roots.prior + fit.roots.counts, PARSING_DRAWS)
    categories = [fit.grammar.categories.index(word.label) for word in words]
    draws: Floats = rows + np.log(roots[:, categories])
    return draws


def _exemplar_ways(fit: ExemplarFit, words: Sequence[Tree]) -> Ways:
    """What the corpus gives to the whole word is memory. A bare rule's own weight is not."""
    made_up, listing, memory = fit._made_up_rules(words, asked=False), Listing(words), fit._memory
    index = {rule: number for number, rule in enumerate((*fit.grammar.rules, *made_up))}
    rules = np.array([index[fragment.rule] for fragment in listing.fragments])
    bare = np.array([fragment == fragment.rule for fragment in listing.fragments])
    order = np.argsort(memory.rules, kind="stable")
    ends = memory.rules[order].searchsorted(np.arange(len(index) + 1))
    remembered = np.zeros(len(rules))
    for at, (fragment, rule) in enumerate(zip(listing.fragments, rules.tolist(), strict=True)):
        alike = order[ends[rule] : ends[rule + 1]]
        if not bare[at]:
            alike = alike[memory._fit(fragment, memory.nodes[alike])]
        remembered[at] = memory.fragment_weights[alike].sum()
    prior, totals = (values[rules] for values in fit._scoring(made_up))
    draw = (remembered + prior * bare) / totals, (remembered / totals)[listing.wholes]
    roots = fit.roots.log_weights(fit.grammar, words)
    return listing.ways(fit.state_log_probs(words, made_up), roots, [draw])
