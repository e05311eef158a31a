"""Which choices can lead to an observed word.

All of it rests on one assumption, which `vetting` tests: a tree that is drawn or expanded at a
place describes the word at that place.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from typing import Any

import numpy as np

from ...datasets.tree import Address, Tree
from ...models.primitives import Urn


def subtree_at(tree: Tree, address: Address) -> Tree | None:
    """The node at an address, if the tree has one there."""
    for step in address:
        if step >= len(tree.children) or isinstance(child := tree.children[step], str):
            return None
        tree = child
    return tree


def describes(value: Any, node: Tree | None) -> bool:
    """Whether a value is no tree, or is the top of that node."""
    return not isinstance(value, Tree) or (node is not None and value.matches(node))


def has_rule(value: Any) -> bool:
    """Whether a value is a tree with more than a category."""
    return isinstance(value, Tree) and bool(value.children)


class Outcomes:
    """An urn's possible outcomes, indexed by their top rule."""

    def __init__(self, urn: Urn[Any]) -> None:
        self.values = urn.outcomes
        self.total = float(urn.prior.sum())
        self.by_rule: dict[Tree, list[int]] = {}
        self.others: list[int] = []
        self.names: dict[int, Hashable] = {}
        """What an outcome is called in any run of the program, even under a larger grammar."""
        seen = Counter[Hashable]()
        for index in np.flatnonzero(urn.prior > 0).tolist():
            value = self.values[index]
            group = self.by_rule.setdefault(value.rule, []) if has_rule(value) else self.others
            group.append(index)
            name = value if isinstance(value, Tree | str) else index
            self.names[index] = name, seen[name]
            seen[name] += 1

    def allowed(self, node: Tree, top_only: bool) -> list[int]:
        """The outcomes that agree with a node, or with its top rule alone."""
        found = [index for index in self.others if describes(self.values[index], node)]
        if self.by_rule:
            same_top = self.by_rule.get(node.rule, ())
            found += [index for index in same_top if top_only or self.values[index].matches(node)]
        return found
