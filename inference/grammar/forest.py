"""Trees as flat arrays, for compiled and vectorised code."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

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

    @property
    def top_rules(self) -> Ints:
        """The rule at the root of each tree."""
        return self.rule[self.starts[:-1]]

    def per_node(self, values: Ints) -> Ints:
        """A value for each tree, repeated for each of its nodes."""
        return np.repeat(values, np.diff(self.starts))


def flatten(trees: Iterable[Tree], index: Mapping[Tree, int]) -> Forest:
    """The forest of some trees, with the rules numbered by `index`."""
    starts = [0]
    rule: list[int] = []
    parent: list[int] = []
    position: list[int] = []
    size: list[int] = []

    def visit(node: Tree, above: int, at: int) -> None:
        here, branches = len(rule), node.branches
        rule.append(index.get(node.rule if branches else node, UNKNOWN))
        parent.append(above)
        position.append(at)
        size.append(1)
        if branches:
            for number, child in enumerate(branches):
                visit(child, here - starts[-1], number)
            size[here] = len(rule) - here

    for tree in trees:
        visit(tree, -1, 0)
        starts.append(len(rule))
    return Forest(
        *(np.array(column, np.int64) for column in (starts, rule, parent, position, size))
    )


@lru_cache(maxsize=2)
def forest_of(corpus: Corpus, grammar: Grammar) -> Forest:
    """The forest of a corpus, which every model of a comparison shares."""
    return flatten(corpus, grammar.index)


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
