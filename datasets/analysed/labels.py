"""Affixes that stand under labels of their own, as in (N (A kind) (SUF ness))."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from ..affix_lists import AffixList
from ..tree import Tree

_LABEL = re.compile(
    r"([a-z]{1,3}[-_.]?)?(suf+(i[xj][eo]?|isso)?|pr[eéä]f(i[xj][eo]?|isso)?|af+i[xj][eo]?|[sp]fx)"
    r"([-_.:].*|\d+)?|pre|af+|afx",
    re.IGNORECASE,
)
_HYPHENATED = re.compile(r"-[^\W\d_]+|[^\W\d_]+-")


def lower_affixes(
    trees: Sequence[Tree], affixes: AffixList | None
) -> tuple[Sequence[Tree], list[str]]:
    """The trees with each such affix as a bare terminal, and the labels that this removed.

    With a list, the affixes are those that it holds. Otherwise they are whatever stands under a
    label such as SUF or Prefix, or under one whose terminals all have a hyphen, as -ness has.

    >>> lower_affixes([Tree.parse("(N (A kind) (SUF ness))")], None)
    ([Tree.parse('(N (A kind) ness)')], ['SUF'])
    """
    labels = _affix_labels(trees) if affixes is None else set()
    if not labels and not (affixes and affixes.names):
        return trees, []
    removed: set[str] = set()

    def name(child: Tree | str, is_prefix: bool) -> str | None:
        leaf = child if isinstance(child, str) else _leaf(child)
        if leaf is None:
            return None
        if affixes is not None:
            return affixes.names.get((leaf.strip("-"), is_prefix))
        return (
            leaf.strip("-") or leaf if isinstance(child, Tree) and child.label in labels else None
        )

    @cache
    def lower(tree: Tree) -> Tree:
        children = [c if isinstance(c, str) else lower(c) for c in tree.children]
        # From the right, so that of two listed affixes the first is the stem, as in over-ly.
        for at in reversed(range(len(children))):
            child = children[at]
            others = [n for n, other in enumerate(children) if n != at and isinstance(other, Tree)]
            if others and (affix := name(child, at < others[0])):
                children[at] = affix
                removed.update([child.label] if isinstance(child, Tree) else [])
        return Tree(tree.label, children)

    return [lower(tree) for tree in trees], sorted(removed)


def _leaf(node: Tree) -> str | None:
    only = node.children[0]
    return only if len(node.children) == 1 and isinstance(only, str) else None


def _affix_labels(trees: Sequence[Tree]) -> set[str]:
    leaves: dict[str, set[str]] = {}
    stack = list(trees)
    while stack:
        node = stack.pop()
        for child in node.children:
            if not isinstance(child, str):
                if (leaf := _leaf(child)) is None:
                    stack.append(child)
                else:
                    leaves.setdefault(child.label, set()).add(leaf)
    return {
        label
        for label, own in leaves.items()
        if _LABEL.fullmatch(label) or all(map(_HYPHENATED.fullmatch, own))
    }
