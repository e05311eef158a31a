"""The rules of a weighted grammar, in a trie over their right-hand sides.

Symbols are numbers, nonterminals first. Node s stands for the lone symbol s, and each later node
for a longer prefix. Rules may be added at any time, which is how stored pieces enter a parse.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from ..numerics.jit import helper, inline

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Records = Any

NONE = -1

wide = cast(Callable[[Any], int], np.int64)
"""Widens a 32-bit field, so that compiled functions see one type of integer."""


def record(floats: str = "", long: str = "", narrow: str = "") -> np.dtype[Any]:
    """A record type with these fields of 64-bit floats, 64-bit integers and 32-bit integers."""
    kinds = {"f8": floats, "i8": long, "i4": narrow}
    fields = [(name, kind) for kind, names in kinds.items() for name in names.split()]
    return np.dtype(fields, align=True)


NODE = record(narrow="parent symbol level first_rule first_edge next_edge edges token_edges item")
"""The edges that are listed are those by a nonterminal. `item` is the chart's to use."""
RULE = record("weight", narrow="head group next node")
GROUP = record("factor", "places")
"""A rule weighs its own weight times its group's factor, in the places that the bits allow."""
TRIE_SIZE = record(long="nodes nonterminals levels left_recursive full")

EVERYWHERE = 0b1111


class Rules(NamedTuple):
    """Rule r rewrites `heads[r]` as `symbols[ends[r] : ends[r + 1]]`; an empty one is left out."""

    heads: Ints
    groups: Ints
    weights: Floats
    ends: Ints
    symbols: Ints
    levels: Ints
    """By symbol: 0 for a terminal, and for a nonterminal more than any of its unary children.

    If each is also above the first child of all its rules, the chart fills all of an item's ends at
    once. Left recursion rules that out, and the chart then goes one end at a time."""


class Trie(NamedTuple):
    """`links` is an open hash table of the nodes, by parent and symbol."""

    nodes: Records
    links: NDArray[np.int32]
    rules: Records
    groups: Records
    size: Records


def new_trie(nodes: int, rules: int, groups: int) -> Trie:
    """Room for that many of each, with every group's factor at 1."""
    links = np.empty(1 << (2 * nodes).bit_length(), np.int32)
    neutral = np.full(groups, np.array((1.0, EVERYWHERE), GROUP))
    return Trie(
        np.zeros(nodes, NODE), links, np.zeros(rules, RULE), neutral, np.zeros(1, TRIE_SIZE)
    )


@inline
def place_bit(at_start: bool, at_end: bool) -> int:
    """The bit of `places` for a span that does or does not touch each end of the string."""
    return 1 << (int(at_start) + 2 * int(at_end))


@helper
def plant(trie: Trie, rules: Rules) -> None:
    """Empty the trie, and put these rules in it."""
    size = trie.size[0]
    size.nodes, size.levels = len(rules.levels), 1
    size.nonterminals = size.left_recursive = size.full = 0
    for slot in range(len(trie.links)):
        trie.links[slot] = NONE
    for symbol in range(len(rules.levels)):
        level = rules.levels[symbol]
        _clear(trie.nodes[symbol], NONE, symbol, level)
        size.nonterminals += level > 0
        size.levels = max(size.levels, level + 1)
    for rule in range(len(rules.heads)):
        start, end = rules.ends[rule], rules.ends[rule + 1]
        if start < end:
            node = rules.symbols[start]
            size.left_recursive |= rules.levels[node] >= rules.levels[rules.heads[rule]]
            for position in range(start + 1, end):
                node = extend(trie, node, rules.symbols[position])
            attach(trie, node, rule, rules.heads[rule], rules.groups[rule])
            trie.rules[rule].weight = rules.weights[rule]


@inline
def attach(trie: Trie, node: int, rule: int, head: int, group: int) -> None:
    """Let a rule end at a node."""
    entry = trie.rules[rule]
    entry.head, entry.group, entry.node = head, group, node
    entry.next = trie.nodes[node].first_rule
    trie.nodes[node].first_rule = rule


@inline
def follow(trie: Trie, node: int, symbol: int) -> int:
    """The node one symbol further on, or NONE."""
    return wide(trie.links[_slot(trie, node, symbol)])


@helper
def extend(trie: Trie, node: int, symbol: int) -> int:
    """The node one symbol further on, made if need be. With no room, the trie says `full`."""
    slot, size = _slot(trie, node, symbol), trie.size[0]
    if trie.links[slot] == NONE:
        if size.nodes == len(trie.nodes):
            size.full = 1
            return node
        trie.links[slot] = size.nodes
        child, parent = trie.nodes[size.nodes], trie.nodes[node]
        _clear(child, node, symbol, 0)
        if symbol < size.nonterminals:
            child.next_edge, parent.first_edge = parent.first_edge, size.nodes
        parent.edges += 1
        parent.token_edges += symbol >= size.nonterminals
        size.nodes += 1
    return wide(trie.links[slot])


@inline
def _slot(trie: Trie, node: int, symbol: int) -> int:
    mask = len(trie.links) - 1
    slot = ((node << 24) + symbol) * 0x2545F4914F6CDD1D >> 30 & mask
    while True:
        child = trie.links[slot]
        if child == NONE:
            return slot
        if trie.nodes[child].parent == node and trie.nodes[child].symbol == symbol:
            return slot
        slot = (slot + 1) & mask


@inline
def _clear(node: Any, parent: int, symbol: int, level: int) -> None:
    node.parent, node.symbol, node.level = parent, symbol, level
    node.edges = node.token_edges = 0
    node.first_rule = node.first_edge = node.next_edge = node.item = NONE
