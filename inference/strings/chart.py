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


class Row(NamedTuple):
    """The start position that is being filled, the string's length, and the mode."""

    start: int
    length: int
    mode: int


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
        np.zeros(items * (length // 2 + 2)),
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
    chart.size[0].mode = mode
    if mode == SUM:
        # With the mode as a constant, the compiler makes a much quicker copy.
        outcome = _fill(trie, chart, tokens, SUM)
        if outcome != OUT_OF_RANGE:
            return outcome == DONE
        chart.size[0].mode = LOG_SUM
    return _fill(trie, chart, tokens, chart.size[0].mode) == DONE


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
    length, size = len(tokens), chart.size[0]
    for position in range(np.uint64(size.values)):
        chart.values[position] = 0.0
    size.items = size.values = chart.rows[length] = 0
    for start in range(length - 1, -1, -1):
        for level in range(trie.size[0].levels):
            chart.agenda[level] = NONE
        row = Row(start, length, mode)
        token = _item(trie, chart, tokens[start], NONE, start + 1, row)
        if token == NONE:
            return NO_ROOM
        chart.values[chart.items[token].offset + start + 1] = 1.0 if mode == SUM else 0.0
        chart.items[token].low = chart.items[token].high = first = start + 1
        while first <= length:
            # Each value is whole when it is read, because of the levels: see `Rules.levels`.
            last = first if trie.size[0].left_recursive else length
            for level in range(trie.size[0].levels):
                index = chart.agenda[level]
                while index != NONE:
                    item = chart.items[index]
                    low, high = max(item.low, first), min(item.high, last)
                    if low <= high:
                        outcome = _complete(trie, chart, item, low, high, row)
                        if outcome != DONE:
                            return outcome
                        goes_on = low < length and trie.nodes[item.node].edges > 0
                        high = min(high, length - 1)
                        if goes_on and not _advance(trie, chart, index, low, high, row):
                            return NO_ROOM
                    index = item.next
            first = last + 1
        chart.rows[start] = size.items
    return DONE


@inline
def _complete(trie: Trie, chart: Chart, item: Any, low: int, high: int, row: Row) -> int:
    """Add an item's values at these ends to the head of each rule that ends at its node."""
    if row.mode == SUM:
        outside = False
        for position in range(np.uint64(item.offset + low), np.uint64(item.offset + high + 1)):
            value = chart.values[position]
            outside |= (value > 0) & (value < SMALLEST) | (value > 1 / SMALLEST)
        if outside:
            return OUT_OF_RANGE
    rule = trie.nodes[item.node].first_rule
    while rule != NONE:
        entry = trie.rules[rule]
        group = trie.groups[entry.group]
        weight = entry.weight * group.factor
        first = low if group.places & place_bit(row.start == 0, False) else row.length
        last = min(high, row.length - (not group.places & place_bit(row.start == 0, True)))
        if weight > 0 and first <= last:
            if row.mode == SUM and weight < SMALLEST:
                return OUT_OF_RANGE
            head = _item(trie, chart, entry.head, NONE, row.start + 1, row)
            if head == NONE:
                return NO_ROOM
            factor = weight if row.mode == SUM else math.log(weight)
            _add(chart, chart.items[head], item, first, last, factor, row.mode)
        rule = entry.next
    return DONE


@inline
def _advance(trie: Trie, chart: Chart, index: int, low: int, high: int, row: Row) -> bool:
    """Extend an item by each symbol that starts at one of these ends. False without room."""
    item = chart.items[index]
    node = trie.nodes[item.node]
    # Nonterminals are found from the shorter side: by the node's edges, or by each row's items.
    by_edges = node.edges - node.token_edges <= 4 * (chart.rows[low] - chart.rows[low + 1])
    edge = node.first_edge if by_edges else NONE
    while edge != NONE:
        symbol, made = trie.nodes[edge].symbol, NONE
        for end in range(low, high + 1):
            value, below = chart.values[np.uint64(item.offset + end)], _lookup(chart, end, symbol)
            if value > _zero(row.mode) and below != NONE:
                made = _item(trie, chart, edge, index, end + 1, row) if made == NONE else made
                if made == NONE:
                    return False
                source = chart.items[below]
                _add(chart, chart.items[made], source, source.low, source.high, value, row.mode)
        edge = trie.nodes[edge].next_edge
    for end in range(low, low if by_edges and not node.token_edges else high + 1):
        value, token = chart.values[np.uint64(item.offset + end)], chart.rows[end + 1]
        if value > _zero(row.mode):
            # A row's first item is its token.
            for below in range(token, token + 1 if by_edges else chart.rows[end]):
                source = chart.items[below]
                child = follow(trie, item.node, source.node) if source.parent == NONE else NONE
                if child != NONE:
                    made = _item(trie, chart, child, index, end + 1, row)
                    if made == NONE:
                        return False
                    _add(chart, chart.items[made], source, source.low, source.high, value, row.mode)
    return True


@inline
def _add(
    chart: Chart, target: Any, source: Any, low: int, high: int, factor: float, mode: int
) -> None:
    """Add the source's values at these ends, times a factor, to the target's."""
    to, of = np.uint64(target.offset + low), np.uint64(source.offset + low)
    for step in range(np.uint64(high + 1 - low)):
        score = _times(factor, chart.values[of + step], mode)
        chart.values[to + step] = _plus(chart.values[to + step], score, mode)
    target.low, target.high = min(target.low, low), max(target.high, high)


@inline
def _item(trie: Trie, chart: Chart, node: int, parent: int, low: int, row: Row) -> int:
    """The row's item for a node, made if need be with the ends from `low` on; NONE without room."""
    entry, size = trie.nodes[node], chart.size[0]
    index: int = entry.item
    if chart.rows[row.start + 1] <= index < size.items and chart.items[index].node == node:
        return index
    index, first, used = size.items, size.values, size.values + row.length + 1 - low
    if index == len(chart.items) or used > len(chart.values):
        return NONE
    size.items, size.values, entry.item = index + 1, used, index
    if row.mode != SUM:
        for position in range(first, used):
            chart.values[position] = -np.inf
    item = chart.items[index]
    item.node, item.parent, item.offset = node, parent, first - low
    item.low, item.high = row.length + 1, 0
    if parent == NONE or trie.size[0].left_recursive:
        item.next, chart.agenda[entry.level] = chart.agenda[entry.level], index
    else:
        item.next, chart.items[parent].next = chart.items[parent].next, index
    if entry.level:
        chart.found[row.start, node] = index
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
