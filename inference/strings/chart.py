"""The inside pass over a trie of rules, and the choices that read a derivation off it.

An item is one trie node from one start position, with a value for every end position. Starts go
from right to left, so extending an item by a nonterminal adds one finished vector to another.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..numerics.jit import helper, inline
from ..numerics.special import log_add
from .trie import NONE, Floats, Ints, Records, Trie, follow, place_bit, record, wide

SUM, LOG_SUM, LOG_MAX = range(3)
"""How values combine. Plain sums are quickest, and logarithms cannot underflow."""
DONE, NO_ROOM, OUT_OF_RANGE = range(3)
SMALLEST = 1e-140
"""The product of two values above this is still a normal number."""

ITEM = record(long="offset", narrow="node parent next low high")
"""Its value for the end position j, from `low` on, is `values[offset + j]`."""
TASK = record(narrow="symbol start end coin")
CHART_SIZE = record(long="items values mode")


class Chart(NamedTuple):
    """The items that start at position i are those from `rows[i + 1]` up to `rows[i]`."""

    items: Records
    values: Floats
    rows: Ints
    found: NDArray[np.int32]
    """By start and nonterminal, its item. Stale entries are told apart by `_lookup`."""
    agenda: Ints
    """By level, the present row's latest item."""
    tasks: Records
    size: Records


def new_chart(length: int, nonterminals: int, levels: int, items: int) -> Chart:
    """Room for that many items over strings up to that length."""
    return Chart(
        np.zeros(items, ITEM),
        np.empty(items * (length // 2 + 2)),
        np.zeros(length + 1, np.int64),
        np.zeros((length, nonterminals), np.int32),
        np.zeros(levels, np.int64),
        np.zeros(most_nodes(length, levels), TASK),
        np.zeros(1, CHART_SIZE),
    )


def most_nodes(length: int, levels: int) -> int:
    """More than the nodes of any derivation of a string, since no unary chain has a cycle."""
    return 2 * length * (levels + 1)


@helper
def inside(trie: Trie, chart: Chart, tokens: Any, mode: int) -> bool:
    """Fill the chart, in logarithms if plain sums would underflow. False if it has no room."""
    while True:
        chart.size[0].mode = mode
        outcome = _fill(trie, chart, tokens, mode)
        if outcome != OUT_OF_RANGE:
            return outcome == DONE
        mode = LOG_SUM


@inline
def log_inside(chart: Chart, symbol: int, length: int) -> float:
    """The log weight of the whole string as that nonterminal."""
    item = _lookup(chart, 0, symbol)
    if item == NONE:
        return -np.inf
    value: float = chart.values[chart.items[item].offset + length]
    return math.log(value) if chart.size[0].mode == SUM else value


@helper
def choose_rule(
    trie: Trie, chart: Chart, task: Any, below: int, rng: np.random.Generator
) -> tuple[int, int]:
    """Draw the rule, of those numbered below `below`, that builds a task's symbol over its span.

    The item of its right-hand side comes second. In the mode LOG_MAX, the best is taken.
    """
    mode = chart.size[0].mode
    total = zero = _zero(mode)
    chosen = chosen_item = NONE
    for index in range(chart.rows[task.start + 1], chart.rows[task.start]):
        item = chart.items[index]
        if item.low <= task.end <= item.high:
            value, rule = chart.values[item.offset + task.end], trie.nodes[item.node].first_rule
            while rule != NONE and value > zero:
                entry = trie.rules[rule]
                if entry.head == task.symbol and rule < below:
                    score = _weigh(value, entry.weight * trie.groups[entry.group].factor, mode)
                    total = _plus(total, score, mode)
                    if score > zero and _replaces(score, total, mode, rng):
                        chosen, chosen_item = rule, index
                rule = entry.next
    return chosen, chosen_item


@helper
def push_children(
    trie: Trie, chart: Chart, index: int, start: int, end: int, top: int, rng: np.random.Generator
) -> int:
    """Draw where an item's symbols meet, and stack a task for each, the leftmost on top."""
    mode = chart.size[0].mode
    zero = _zero(mode)
    while index != NONE:
        item = chart.items[index]
        symbol = trie.nodes[item.node].symbol
        middle = start if item.parent == NONE else end - 1
        if item.parent != NONE and symbol < trie.size[0].nonterminals:
            left, total = chart.items[item.parent], zero
            for split in range(left.low, min(left.high + 1, end)):
                right = _lookup(chart, split, symbol)
                if right != NONE and chart.items[right].low <= end:
                    value = chart.values[chart.items[right].offset + end]
                    score = _times(chart.values[left.offset + split], value, mode)
                    total = _plus(total, score, mode)
                    if score > zero and _replaces(score, total, mode, rng):
                        middle = split
        top = push(chart.tasks, top, symbol, middle, end)
        index, end = item.parent, middle
    return top


@inline
def push(tasks: Records, top: int, symbol: int, start: int, end: int) -> int:
    """Stack a task, and give the new height."""
    task = tasks[top]
    task.symbol, task.start, task.end, task.coin = symbol, start, end, NONE
    return top + 1


@inline
def _fill(trie: Trie, chart: Chart, tokens: Any, mode: int) -> int:
    length, size, zero = len(tokens), chart.size[0], _zero(mode)
    size.items = size.values = chart.rows[length] = 0
    for start in range(length - 1, -1, -1):
        for level in range(trie.size[0].levels):
            chart.agenda[level] = NONE
        end = reach = start + 1
        token = _item(trie, chart, tokens[start], NONE, start, end, length, zero)
        if token == NONE:
            return NO_ROOM
        chart.values[chart.items[token].offset + end] = 1.0 if mode == SUM else 0.0
        while end <= reach:
            # A symbol's level is above its unary children's, so each value is whole when read.
            for level in range(trie.size[0].levels):
                index = chart.agenda[level]
                while index != NONE:
                    item = chart.items[index]
                    value = chart.values[item.offset + end]
                    if value > zero:
                        if mode == SUM and not SMALLEST < value < 1 / SMALLEST:
                            return OUT_OF_RANGE
                        outcome = _complete(trie, chart, item, value, start, end, length, mode)
                        if outcome != DONE:
                            return outcome
                        if end < length and trie.nodes[item.node].edges:
                            furthest = _advance(trie, chart, index, value, start, end, length, mode)
                            if furthest == NONE:
                                return NO_ROOM
                            reach = max(reach, furthest)
                    index = item.next
            end += 1
        chart.rows[start] = size.items
    return DONE


@inline
def _complete(
    trie: Trie, chart: Chart, item: Any, value: float, start: int, end: int, length: int, mode: int
) -> int:
    """Add an item's value to the head of each rule that ends at its node."""
    place, rule = place_bit(start == 0, end == length), trie.nodes[item.node].first_rule
    while rule != NONE:
        entry = trie.rules[rule]
        group = trie.groups[entry.group]
        weight = entry.weight * group.factor
        if weight > 0 and group.places & place:
            score = _weigh(value, weight, mode)
            if mode == SUM and score < SMALLEST:
                return OUT_OF_RANGE
            index = _item(trie, chart, entry.head, NONE, start, end, length, _zero(mode))
            if index == NONE:
                return NO_ROOM
            head = chart.items[index]
            head.high = end
            chart.values[head.offset + end] = _plus(chart.values[head.offset + end], score, mode)
        rule = entry.next
    return DONE


@inline
def _advance(
    trie: Trie, chart: Chart, index: int, value: float, start: int, end: int, length: int, mode: int
) -> int:
    """Extend an item by each symbol that starts at its end. Gives how far any reaches, or NONE."""
    node = chart.items[index].node
    edge, furthest = trie.nodes[node].first_edge, 0
    # A row's first item is its token. Other symbols are found from the shorter side: by the
    # node's edges, or by the row's items.
    right = last = chart.rows[end + 1]
    if edge != NONE and trie.nodes[node].edges > 4 * (chart.rows[end] - right):
        edge, last = NONE, chart.rows[end] - 1
    right += not trie.nodes[node].token_edges
    while right <= last or edge != NONE:
        if right <= last:
            symbol, below = chart.items[right].node, right
            child = follow(trie, node, symbol) if chart.items[right].parent == NONE else NONE
            right += 1
        else:
            child, below = edge, _lookup(chart, end, trie.nodes[edge].symbol)
            edge = trie.nodes[edge].next_edge
        if child != NONE and below != NONE:
            made = _item(trie, chart, child, index, start, end, length, _zero(mode))
            if made == NONE:
                return NONE
            source, target = chart.items[below], chart.items[made]
            to, of = np.uint64(target.offset + source.low), np.uint64(source.offset + source.low)
            for step in range(np.uint64(source.high + 1 - source.low)):
                score = _times(value, chart.values[of + step], mode)
                chart.values[to + step] = _plus(chart.values[to + step], score, mode)
            target.high = max(target.high, source.high)
            furthest = max(furthest, source.high)
    return furthest


@inline
def _item(
    trie: Trie, chart: Chart, node: int, parent: int, start: int, end: int, length: int, zero: float
) -> int:
    """The present row's item for a node, made if need be; NONE if there is no room."""
    entry, size = trie.nodes[node], chart.size[0]
    index: int = entry.item
    if chart.rows[start + 1] <= index < size.items and chart.items[index].node == node:
        return index
    index, first = size.items, size.values
    size.items, size.values = index + 1, first + length + 1 - end
    if size.items > len(chart.items) or size.values > len(chart.values):
        return NONE
    for position in range(first, size.values):
        chart.values[np.uint64(position)] = zero
    item = chart.items[index]
    item.node, item.parent, item.offset, item.low, item.high = node, parent, first - end, end, end
    item.next = chart.agenda[entry.level]
    chart.agenda[entry.level] = entry.item = index
    if entry.level:
        chart.found[start, node] = index
    return wide(index)


@inline
def _lookup(chart: Chart, start: int, symbol: int) -> int:
    index: int = chart.found[start, symbol]
    if chart.rows[start + 1] <= index < chart.rows[start] and chart.items[index].node == symbol:
        return index
    return NONE


@inline
def _replaces(score: float, total: float, mode: int, rng: np.random.Generator) -> bool:
    """Whether a candidate takes the place of those before it, which the total includes."""
    if score == total or mode == LOG_MAX:
        return score == total
    return rng.random() < (score / total if mode == SUM else math.exp(score - total))


@inline
def _zero(mode: int) -> float:
    return 0.0 if mode == SUM else -np.inf


@inline
def _weigh(value: float, weight: float, mode: int) -> float:
    return value * weight if mode == SUM else value + math.log(weight)


@inline
def _times(x: float, y: float, mode: int) -> float:
    return x * y if mode == SUM else x + y


@inline
def _plus(x: float, y: float, mode: int) -> float:
    if mode == SUM:
        return x + y
    return log_add(x, y) if mode == LOG_SUM else max(x, y)
