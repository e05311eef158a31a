"""The ways to cut a tree into fragments."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from ...datasets.tree import Tree
from .automaton import Ints

MOST_LISTED_NODES = 13
"""A larger tree has too many analyses to list: 2 to the power of its nodes below the root."""
SAMPLED = 200
"""How many analyses of such a tree are drawn instead."""


def can_list(tree: Tree) -> bool:
    """Whether all of a tree's analyses can be listed."""
    return len(list(tree.subtrees())) <= MOST_LISTED_NODES


def all_cuts(tree: Tree) -> Ints:
    """A row for each analysis, marking the nodes that head a fragment."""
    below = len(list(tree.subtrees())) - 1
    return np.array([(1, *cuts) for cuts in product((0, 1), repeat=below)], np.int64)


def cut_into_fragments(tree: Tree, cuts: Sequence[int]) -> list[Tree]:
    """The fragments that the marked nodes head. Nodes and fragments both come parents first."""
    marks, fragments = iter(cuts), list[Tree]()

    def visit(node: Tree) -> Tree:
        place = len(fragments) if next(marks) else None
        if place is not None:
            fragments.append(node)
        piece = node.rule.fill([visit(child) for child in node.branches])
        if place is None:
            return piece
        fragments[place] = piece
        return Tree(node.label)

    visit(tree)
    return fragments
