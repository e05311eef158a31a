"""Trees as flat arrays, for compiled and vectorised code."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...datasets.corpus import Corpus
from ...datasets.grammar import Grammar
from ...datasets.tree import Tree
from .automaton import Ints

UNKNOWN = -1


class Forest(NamedTuple):
    """Nodes tree by tree, parents first. Nodes refer to each other by position in their tree."""

    starts: Ints
    """Each tree's first node, and the end."""
    rule: Ints
    parent: Ints
    position: Ints
    """Which of its parent's variables the node fills."""
    size: Ints
    """The number of nodes from this one down."""
    subtree: Ints
    """A number that nodes share if all from them down is equal."""

    @property
    def top_rules(self) -> Ints:
        """The rule at the root of each tree."""
        return self.rule[self.starts[:-1]]

    def per_node(self, values: Ints) -> Ints:
        """A value for each tree, repeated for each of its nodes."""
        return np.repeat(values, np.diff(self.starts))

    def known(self) -> tuple[Forest, NDArray[np.bool_]]:
        """The forest without the trees that use an unknown rule, and which trees remain."""
        sizes = np.diff(self.starts)
        kept = np.ones(len(sizes), np.bool_)
        kept[np.repeat(np.arange(len(sizes)), sizes)[self.rule == UNKNOWN]] = False
        nodes = np.repeat(kept, sizes)
        return Forest(np.cumsum(np.append(0, sizes[kept])), *(c[nodes] for c in self[1:])), kept


def flatten(trees: Iterable[Tree], rules: Sequence[Tree]) -> Forest:
    """The forest of some complete trees, with the rules numbered in the order given."""
    return _flatten(tuple(trees), tuple(rules))


# The models of a comparison are asked about the same trees in turn.
@lru_cache(maxsize=4)
def _flatten(trees: tuple[Tree, ...], rules: tuple[Tree, ...]) -> Forest:
    index = {_signature(rule): number for number, rule in enumerate(rules)}
    known: dict[Tree, list[int]] = {}

    def rows(node: Tree) -> list[int]:
        """For each node in turn: its rule, how far back its parent is, and the other three."""
        if (own := known.get(node)) is None:
            own = known[node] = [index.get(_signature(node), UNKNOWN), 0, 0, 1, len(known)]
            position = 0
            for child in node.children:
                if not isinstance(child, str):
                    at = len(own)
                    own += rows(child)
                    own[at + 1], own[at + 2] = own[3], position
                    own[3], position = len(own) // 5, position + 1
        return own

    table = np.fromiter(chain.from_iterable(map(rows, trees)), np.int64).reshape(-1, 5)
    rule, back, position, size, subtree = table.T.copy()
    starts = np.append(np.flatnonzero(back == 0), len(back))
    at = np.arange(len(back)) - np.repeat(starts[:-1], np.diff(starts))
    return Forest(starts, rule, np.where(back, at - back, -1), position, size, subtree)


def _signature(node: Tree) -> tuple[object, ...]:
    """A node's rule, in a form that is far quicker to make and compare than a tree."""
    return node.label, *[c if isinstance(c, str) else (c.label,) for c in node.children]


def unknown_rules(trees: Sequence[Tree], rules: Sequence[Tree]) -> list[Tree]:
    """The rules that some trees use beyond the given ones, in order of first use."""
    forest, found = flatten(trees, rules), dict[Tree, None]()
    nodes = np.flatnonzero(forest.rule == UNKNOWN)
    nodes = np.sort(nodes[np.unique(forest.subtree[nodes], return_index=True)[1]])
    owners = forest.starts.searchsorted(nodes, side="right") - 1
    for owner, at in zip(owners.tolist(), (nodes - forest.starts[owners]).tolist(), strict=True):
        found[next(islice(trees[owner].subtrees(), at, None)).rule] = None
    return list(found)


@lru_cache(maxsize=2)
def forest_of(corpus: Corpus, grammar: Grammar) -> Forest:
    """The forest of a corpus, which every model of a comparison shares."""
    return flatten(corpus, grammar.rules)


def rule_categories(rules: Sequence[Tree], grammar: Grammar) -> Ints:
    """The number of each rule's category."""
    number = {category: at for at, category in enumerate(grammar.categories)}
    return np.array([number[rule.label] for rule in rules], np.int64)


def variable_categories(grammar: Grammar) -> tuple[Ints, Ints]:
    """Where each rule's variables begin in a list of all, and the category of each in that list."""
    variables = [child for rule in grammar.rules for child in rule.branches]
    starts = np.cumsum([0, *(len(rule.branches) for rule in grammar.rules)])
    return starts, rule_categories(variables, grammar)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges with these starts and lengths, one after the other."""
    joined: Ints = np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(
        lengths.sum()
    )
    return joined
