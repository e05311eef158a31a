"""A grammar's rules and a corpus's symbols as arrays of numbers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from ...datasets.errors import InputError
from ...datasets.grammar import Grammar
from ...datasets.strings import Utterance
from ...datasets.tree import Tree
from .trie import Ints


class Numbering:
    """Rule r rewrites category `heads[r]` as `symbols[ends[r] : ends[r + 1]]`.

    There, category c is c and terminal t is ~t. A tree is the list of its rules, parents first.
    """

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.categories = {name: number for number, name in enumerate(grammar.categories)}
        self.terminals: dict[str, int] = {}
        symbols = [
            ~self.terminals.setdefault(child, len(self.terminals))
            if isinstance(child, str)
            else self.categories[child.label]
            for rule in grammar.rules
            for child in rule.children
        ]
        self.symbols = np.array(symbols, np.int64)
        self.heads = np.array([self.categories[rule.label] for rule in grammar.rules], np.int64)
        self.ends = ends_of(len(rule.children) for rule in grammar.rules)
        self.slot_ends = np.concatenate([[0], np.cumsum(self.symbols >= 0)])[self.ends]
        self.arity = np.diff(self.slot_ends)

    @cached_property
    def is_left_recursive(self) -> bool:
        """Whether a category can start with itself."""
        try:
            self._heights(self.symbols[self.ends[:-1]] >= 0)
        except CycleError:
            return True
        return False

    @cached_property
    def levels(self) -> Ints:
        """By category, a number from 1 that is as `Rules.levels` asks."""
        ordered = self.symbols[self.ends[:-1]] >= 0
        if self.is_left_recursive:
            ordered &= np.diff(self.ends) == 1
        try:
            return self._heights(ordered)
        except CycleError as error:
            cycle = " -> ".join(self.grammar.categories[at] for at in reversed(error.args[1]))
            message = f"the unary rules {cycle} form a cycle, so a string could have endless parses"
            raise InputError(message) from None

    def _heights(self, chosen: NDArray[np.bool_]) -> Ints:
        """The least numbers that put the head of each chosen rule above its first child."""
        below: dict[int, list[int]] = {category: [] for category in self.categories.values()}
        for rule in np.flatnonzero(chosen).tolist():
            below[int(self.heads[rule])].append(int(self.symbols[self.ends[rule]]))
        heights = [1] * len(below)
        for category in TopologicalSorter(below).static_order():
            heights[category] += max((heights[child] for child in below[category]), default=0)
        return np.array(heights, np.int64)

    def require_no_unary_cycle(self) -> None:
        """Refuse a grammar in which a category can be its own only descendant."""
        _ = self.levels

    def encode(self, utterances: Sequence[Utterance]) -> tuple[Ints, Ints]:
        """All the terminals' numbers, and where each utterance ends. An unknown one comes last."""
        number, unknown = self.terminals.get, len(self.terminals)
        tokens = [number(symbol, unknown) for symbol in chain.from_iterable(utterances)]
        return np.array(tokens, np.int64), ends_of(map(len, utterances))

    def tree(self, rules: Iterable[int]) -> Tree:
        """The tree of a list of rules."""
        built: list[Tree] = []
        for number in reversed(list(rules)):
            rule = self.grammar.rules[number]
            children = [c if isinstance(c, str) else built.pop() for c in rule.children]
            built.append(Tree(rule.label, children))
        return built[0]

    def text(self, rules: Iterable[int]) -> str:
        """The bracket notation of a list of rules, however deep its tree."""
        parts, waiting = list[str](), list[str]()
        for number in rules:
            first, *rest = self.forms[number]
            parts.append(first)
            waiting += reversed(rest)
            # After a leaf come the ends of finished rules, up to the text before the next child.
            while not rest and waiting:
                parts.append(waiting.pop())
                if parts[-1].endswith(" "):
                    break
        return "".join(parts)

    @cached_property
    def forms(self) -> list[list[str]]:
        """By rule, its bracket notation before, between and after its variables."""
        hole = Tree("\0")
        filled = (rule.fill([hole] * len(rule.branches)) for rule in self.grammar.rules)
        return [str(rule).split(str(hole)) for rule in filled]

    def rules_of(self, tree: Tree) -> list[int]:
        """The list of a tree's rules. One that the grammar lacks has the number after the last."""
        index = self.grammar.index
        return [index.get(node.rule, len(index)) for node in tree.subtrees()]

    def category_mask(self, names: str | Iterable[str]) -> Ints:
        """By category, 1 for those that are named and else 0."""
        mask = np.zeros(len(self.categories), np.int64)
        for name in [names] if isinstance(names, str) else names:
            if name not in self.categories:
                known = ", ".join(self.grammar.categories[:40])
                raise InputError(f"the grammar has no category {name!r}; it has {known}")
            mask[self.categories[name]] = 1
        return mask


@lru_cache(maxsize=4)
def numbering_of(grammar: Grammar) -> Numbering:
    """The numbering of a grammar, made once."""
    return Numbering(grammar)


def ends_of(lengths: Iterable[int]) -> Ints:
    """Zero, and then the running totals."""
    return np.concatenate([[0], np.cumsum(np.fromiter(lengths, np.int64))])


def stretches(ends: Ints, chosen: Ints) -> Ints:
    """The positions from `ends[i]` up to `ends[i + 1]`, for each chosen i in turn."""
    lengths = ends[chosen + 1] - ends[chosen]
    shifts = ends[chosen] - (np.cumsum(lengths) - lengths)
    positions: Ints = np.arange(lengths.sum()) + np.repeat(shifts, lengths)
    return positions


def split(values: Ints, ends: Ints) -> list[list[int]]:
    """The stretches of an array, as lists."""
    plain = values.tolist()
    return [plain[start:end] for start, end in pairwise(ends.tolist())]
