"""Keep every piece: any fragment of any remembered word can be used again.

The fragments are never listed. Goodman's (2003) reduction draws one by copying from an exemplar.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from ..datasets.corpus import Corpus
from ..datasets.errors import InputError
from ..datasets.grammar import Grammar
from ..datasets.tree import Tree
from .base import require_positive
from .grammar_model import GrammarModel, build, grammar_of
from .places import Slot, expand
from .primitives import Urn, Urns
from .settings import RulePrior, plain_weight, rule_weights, stem_weights


class Exemplars(GrammarModel):
    """Data-oriented parsing. It is an estimator, so its program starts from a corpus."""

    rule_prior: RulePrior = 1.0

    def node_weight(self, fragments: float) -> float:
        """The weight of one node token that has this many fragments rooted at it."""
        raise NotImplementedError

    def bare_weights(self, grammar: Grammar, tokens: Sequence[float]) -> list[float]:
        """What each rule weighs beside its exemplars, given its tokens; then each unheard rule.

        In an open vocabulary, suppose that a category has used K stems, h of them once. Each gives
        up h/(K + 1), and its unheard stems together get all that, and 1 more. So they weigh about
        h, which is Good and Turing's estimate of how many of its tokens would be new.
        """
        weights = rule_weights(grammar, self.rule_prior)
        for category in stem_weights(grammar, self.rule_prior):
            stems = [grammar.index[stem] for stem in grammar.stems[category]]
            heard = [tokens[stem] for stem in stems if tokens[stem]]
            share = heard.count(1) / (len(heard) + 1)
            for stem in stems:
                weights[stem] = -share if tokens[stem] else 0.0
            weights.append(1 + share * len(heard))
        return weights

    def speaker(self, source: Grammar | Corpus) -> Callable[[], Tree]:
        return self._remember(source, None)

    def _speaker_of(self, source: Grammar | Corpus, vocabulary: str | None) -> Callable[[], Tree]:
        return self.speaker(source) if vocabulary is None else self._remember(source, vocabulary)

    def _remember(self, source: Grammar | Corpus, vocabulary: str | None) -> Callable[[], Tree]:
        if not isinstance(source, Corpus):
            raise InputError(f"{self.name} remembers words, so it needs a corpus, not a grammar")
        grammar, roots, uses = grammar_of(source, vocabulary), Counter[str](), Counter[Tree]()
        rules, names = grammar.with_unheard.rules, grammar.made_up_names()
        memory: dict[str, dict[Tree, float]] = {category: {} for category in grammar.categories}
        for rule in rules:
            memory[rule.label][rule] = 0.0
        for word, count in source.items():
            roots[word.label] += count
            for node in word.subtrees():
                uses[node.rule] += count
                weight = count * self.node_weight(count_fragments(node))
                memory[node.label][node] = memory[node.label].get(node, 0.0) + weight
        bare = self.bare_weights(grammar, [uses[rule] for rule in grammar.rules])
        for rule, weight in zip(rules, bare, strict=True):
            memory[rule.label][rule] += weight

        prior = plain_weight(self.rule_prior)
        root = _fixed({label: roots[label] + prior for label in grammar.roots}, "root")
        recall = Urns(lambda category: _fixed(memory[category], "exemplar"))
        follow = Urns(lambda node: _fixed({False: 1.0, True: count_fragments(node)}, "follow"))

        def copy(node: Tree) -> Tree:
            def child(slot: Slot) -> Tree:
                below = node.branches[slot.position]
                return copy(below) if follow(below) else slot.variable

            if node in grammar.unheard:
                return Tree(node.label, [next(names)])
            return expand(node.rule, child)

        return lambda: build(lambda category: copy(recall(category)), root())

    def _checks(self) -> dict[str, Callable[[Any], Any]]:
        return {"rule_prior": partial(require_positive, "rule_prior", or_zero=True)}


class DOP1(Exemplars):
    """Each fragment weighs its token count (Bod, 1998)."""

    def node_weight(self, fragments: float) -> float:
        return fragments


class ENDOP(Exemplars):
    """Each node token has weight 1, spread over its fragments (Goodman, 2003)."""

    def node_weight(self, fragments: float) -> float:
        return 1.0


def count_fragments(node: Tree) -> float:
    """How many fragments are rooted at a node; none at a variable."""
    return math.prod(1.0 + count_fragments(child) for child in node.branches) * bool(node.children)


def _fixed(weights: Mapping[Any, float], name: str) -> Urn[Any]:
    return Urn(list(weights), list(weights.values()), name, learns=False)
