"""The few words on which a model is checked."""

from __future__ import annotations

from typing import NamedTuple

from ...datasets.corpus import Corpus
from ...datasets.grammar import Grammar
from ...datasets.tree import Tree
from ...models.grammar_model import GrammarModel
from ..grammar.api import base_grammar

STEMS_PER_CATEGORY = 2
SMALL_WORD = 5
"""In nodes."""

_GOODNESS, _KINDNESS, _GOOD = "(N (A good) ness)", "(N (A kind) ness)", "(A good)"
_KING, _KINGDOM = "(N king)", "(N (N king) dom)"
_OTHERS = ["(N (V walk) er)", "(V walk)"]


class Examples(NamedTuple):
    """Words to put in every order, corpora to enumerate, and the grammar of them all."""

    sequences: list[list[Tree]]
    corpora: list[Corpus]
    grammar: Grammar


def examples_for(model: GrammarModel, corpus: Corpus | None, vocabulary: str | None) -> Examples:
    """Words that share their parts, hold a category inside itself, and repeat a subtree."""
    if corpus is None and getattr(model, "grammar", None) is not None:
        corpus = Corpus(model.simulate(model.grammar, 50))  # type: ignore[attr-defined]
    if corpus is not None:
        return _chosen_from(corpus, base_grammar(model, corpus, None, vocabulary))
    sequences = [
        # An open stem takes no seat, so the inner category must have a rule with a variable.
        [f"(N {_GOODNESS} dom)", _GOODNESS, _KING],
        [_GOODNESS, _GOODNESS, _GOOD],
        [_GOODNESS, _GOODNESS, _KINDNESS],
    ]
    corpora = [
        # A proposal is furthest from the posterior where one word repeats its own parts.
        Corpus({f"(N {_KINGDOM} {_KINGDOM})": 1}),
        Corpus({f"(N {_GOODNESS} {_GOODNESS})": 2}),
        Corpus({_GOODNESS: 2, _KINDNESS: 1, f"(N {_GOOD} {_GOOD})": 1, _GOOD: 1}),
    ]
    grammar = Grammar.from_trees(*corpora, _OTHERS).opened().with_vocabulary(vocabulary)
    return Examples([[*map(Tree.parse, words)] for words in sequences], corpora, grammar)


def without_recursion(grammar: Grammar) -> Grammar | None:
    """A few stems, and the rules that put no category inside itself. None if no root is left."""
    inside: dict[str, set[str]] = {}
    rules: list[Tree] = []
    for category, own in grammar.expansions.items():
        if stems := [rule for rule in own if not rule.branches][:STEMS_PER_CATEGORY]:
            inside[category] = {category}
            rules += stems
    waiting = [rule for rule in grammar.rules if rule.branches]
    while ready := [r for r in waiting if all(child.label in inside for child in r.branches)]:
        for rule in ready:
            waiting.remove(rule)
            below = set().union(*(inside[child.label] for child in rule.branches))
            if rule.label not in below:
                rules.append(rule)
                inside.setdefault(rule.label, {rule.label})
                for categories in inside.values():
                    categories |= below if rule.label in categories else set()
    roots = [root for root in grammar.roots if root in inside]
    weights = [grammar.weights[grammar.index[rule]] for rule in rules]
    return Grammar(rules, roots, weights, open=grammar.open) if roots else None


def _nests_affixes(word: Tree) -> bool:
    labels = [node.label for node in word.subtrees() if node.branches]
    return len(set(labels)) < len(labels)


def _chosen_from(corpus: Corpus, grammar: Grammar) -> Examples:
    labels = {word: [node.label for node in word.subtrees()] for word in corpus}
    ranked = sorted(corpus, key=lambda word: (not word.branches, len(labels[word])))
    first = ranked[0]
    kin = [word for word in ranked if word.rule == first.rule and word != first]
    nested = [word for word in ranked if len(set(labels[word])) < len(labels[word])]
    nested.sort(key=lambda word: not _nests_affixes(word))
    stems = [node for node in first.branches if node in corpus]
    words = list(dict.fromkeys([first, *nested[:1], *kin[:1], *stems[:1], *ranked[1:3]]))[:3]
    sequences = [words, [first, first, words[-1]]]
    small = [word for word in ranked if len(labels[word]) <= SMALL_WORD] or [first]
    hardest = max(small, key=lambda word: len(labels[word]) - len(set(labels[word])))
    corpora = [Corpus([hardest]), Corpus([*words, words[-1]]), Corpus([first, *words])]
    return Examples(sequences, corpora, grammar)
