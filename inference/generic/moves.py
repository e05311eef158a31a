"""Metropolis-Hastings on a circuit, with proposals from an inside pass.

The scheme is that of Johnson, Griffiths and Goldwater (2007), for any traced program.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.random import Generator

from ..numerics.jit import compiled, helper, inline
from ..numerics.special import log_add, log_rising
from .circuit import Counts, Graph, Ints
from .inside import count_outcome, log_outcome, log_way
from .seats import NONE, PROPOSAL, Scratch, Seats, change_size, new_record, release, undo


@compiled
def add_words(
    graph: Graph,
    counts: Counts,
    seats: Seats,
    scratch: Scratch,
    units: Ints,
    items: Ints,
    tokens: Ints,
    rng: Generator,
) -> float:
    """Seat words one after another from the proposal q, and return the sum of log p / q."""
    total = 0.0
    for unit in units:
        record = seats.word[unit] = new_record(seats, items[unit])
        seats.size[record] = tokens[unit]
        _look_ahead(graph, counts, seats, scratch, items[unit], tokens[unit])
        total += _draw(graph, counts, seats, scratch, record, tokens[unit], True, rng)
    return total


@compiled
def redraw_words(
    graph: Graph, counts: Counts, seats: Seats, scratch: Scratch, strictness: float, rng: Generator
) -> None:
    """Propose a new analysis and new tables for each word; `_redraw` gives the ratio."""
    for record in seats.word:
        if record != NONE:
            _redraw(graph, counts, seats, scratch, record, seats.size[record], strictness, rng)


@compiled
def redraw_tables(
    graph: Graph, counts: Counts, seats: Seats, scratch: Scratch, strictness: float, rng: Generator
) -> None:
    """Propose anew how each shared table's value was made, which no move of one word can change.

    The move touches only earlier items, so it leaves the tables that are to be visited as they are.
    They are shuffled, since the order of their list says something of their past.
    """
    shared = np.empty(len(seats.item), np.int64)
    for item in range(len(graph.source)):
        found, table = 0, seats.first_table[item]
        while table != NONE:
            if seats.size[table] > 1:
                other = int(rng.random() * (found + 1))
                shared[found] = shared[other]
                shared[other] = table
                found += 1
            table = seats.after[table]
        for at in range(found):
            _redraw(graph, counts, seats, scratch, shared[at], 1, strictness, rng)


@helper
def _redraw(
    graph: Graph,
    counts: Counts,
    seats: Seats,
    scratch: Scratch,
    record: int,
    tokens: int,
    strictness: float,
    rng: Generator,
) -> None:
    """Undo a record's draws, and propose others from q, which does not depend on the old ones.

    With w = p / q, both given the rest of the state, accept with probability w(new) / w(old).
    `strictness` is the power of that ratio. Only 1 is right; tests use others as planted faults.
    """
    stack = scratch.stack
    undo(graph, counts, seats, stack, record, tokens)
    _look_ahead(graph, counts, seats, scratch, seats.item[record], tokens)
    old = _draw(graph, counts, seats, scratch, record, tokens, False, rng)
    undo(graph, counts, seats, stack, record, tokens)
    seats.item[PROPOSAL] = seats.item[record]
    new = _draw(graph, counts, seats, scratch, PROPOSAL, tokens, True, rng)
    if math.log(1.0 - rng.random()) <= strictness * (new - old):
        release(graph, seats, stack, record)
        seats.way[record] = seats.way[PROPOSAL]
        for slot in range(seats.below.shape[1]):
            seats.below[record, slot] = seats.below[PROPOSAL, slot]
    else:
        undo(graph, counts, seats, stack, PROPOSAL, tokens)
        release(graph, seats, stack, PROPOSAL)
        _draw(graph, counts, seats, scratch, record, tokens, False, rng)


@helper
def _look_ahead(
    graph: Graph, counts: Counts, seats: Seats, scratch: Scratch, top: int, count: int
) -> None:
    """The inside pass below an item, with the counts frozen, for `count` tokens together."""
    scratch.clock[0] += 1
    now, stack, depth = scratch.clock[0], scratch.stack, 1
    stack[0, 0], stack[0, 1] = top, count > 1
    while depth:
        item, row, waiting = stack[depth - 1, 0], stack[depth - 1, 1], depth
        if scratch.stamp[row, item] == now:
            depth -= 1
            continue
        restaurant, tokens = graph.source[item], count if row else 1
        first, end = graph.first_way[item], graph.first_way[item + 1]
        # However many tokens open a table, its body runs once.
        body_row = row if restaurant < 0 else 0
        for at in range(graph.first_draw[first], graph.first_draw[end]):
            if graph.draws[at] >= 0 and scratch.stamp[body_row, graph.draws[at]] != now:
                stack[depth, 0], stack[depth, 1] = graph.draws[at], body_row
                depth += 1
        if depth > waiting:
            continue
        total = -np.inf
        for way in range(first, end):
            weight = log_way(graph, counts, scratch.inside[body_row], way, count if body_row else 1)
            scratch.ways[body_row, way] = weight
            total = log_add(total, weight)
        scratch.body[body_row, item] = total
        if restaurant >= 0:
            joining = _log_joining(graph, counts, seats, item, tokens)
            if row:
                scratch.joining[item], scratch.customers[item] = joining, counts.customers[item]
            total = log_add(joining, total + _log_opening(counts, restaurant, tokens))
            total -= _log_all_seats(counts, restaurant, tokens)
        scratch.inside[row, item], scratch.stamp[row, item] = total, now


@helper
def _draw(
    graph: Graph,
    counts: Counts,
    seats: Seats,
    scratch: Scratch,
    top: int,
    count: int,
    fresh: bool,
    rng: Generator,
) -> float:
    """Make a record's draws, anew from q or as recorded, and return their log p / q.

    q picks a way by its frozen inside weight. It picks a seat by the counts of the moment, so that
    a word can join a table that it has just opened.
    """
    stack, depth, weight = scratch.stack, 1, 0.0
    stack[0, 0], stack[0, 1] = top, count
    while depth:
        depth -= 1
        record, tokens, slot = stack[depth, 0], stack[depth, 1], 0
        item, row = seats.item[record], int(tokens > 1)
        if fresh:
            seats.way[record] = _pick_way(graph, scratch, item, row, rng)
        way = seats.way[record]
        weight += tokens * graph.log_fixed[way] + scratch.body[row, item] - scratch.ways[row, way]
        for at in range(graph.first_draw[way], graph.first_draw[way + 1]):
            draw = graph.draws[at]
            if draw < 0:
                weight += log_outcome(graph, counts, ~draw, tokens)
                count_outcome(graph, counts, ~draw, tokens)
                continue
            restaurant, child = graph.source[draw], NONE if fresh else seats.below[record, slot]
            if restaurant >= 0:
                if row and scratch.customers[draw] == counts.customers[draw]:
                    joining = scratch.joining[draw]
                else:
                    joining = _log_joining(graph, counts, seats, draw, tokens)
                opening = _log_opening(counts, restaurant, tokens) + scratch.body[0, draw]
                total = log_add(joining, opening)
                weight += total - _log_all_seats(counts, restaurant, tokens)
                if fresh and counts.tables[draw] and rng.random() < math.exp(joining - total):
                    child = _pick_table(graph, counts, seats, draw, tokens, joining, rng)
            if child == NONE:
                child = new_record(seats, draw)
            if seats.size[child] == 0:
                weight -= scratch.body[0, draw] if restaurant >= 0 else 0.0
                stack[depth, 0], stack[depth, 1] = child, tokens if restaurant < 0 else 1
                depth += 1
            change_size(graph, counts, seats, child, tokens)
            seats.below[record, slot] = child
            slot += 1
    return weight


@inline
def _pick_way(graph: Graph, scratch: Scratch, item: int, row: int, rng: Generator) -> int:
    way, last = graph.first_way[item], graph.first_way[item + 1] - 1
    point = rng.random() if way < last else 0.0
    while way < last:
        point -= math.exp(scratch.ways[row, way] - scratch.body[row, item])
        if point < 0.0:
            break
        way += 1
    return int(way)


@helper
def _pick_table(
    graph: Graph,
    counts: Counts,
    seats: Seats,
    item: int,
    tokens: int,
    joining: float,
    rng: Generator,
) -> int:
    discount, table = counts.discount[graph.source[item]], seats.first_table[item]
    point = rng.random() * (math.exp(joining) if tokens == 1 else 1.0)
    while seats.after[table] != NONE:
        own = seats.size[table] - discount
        point -= own if tokens == 1 else math.exp(log_rising(own, tokens) - joining)
        if point < 0.0:
            break
        table = seats.after[table]
    return int(table)


@helper
def _log_joining(graph: Graph, counts: Counts, seats: Seats, item: int, tokens: int) -> float:
    """Σ (n − a)_c over the item's tables."""
    if counts.tables[item] == 0:
        return -np.inf
    discount = counts.discount[graph.source[item]]
    if tokens == 1:
        return math.log(counts.customers[item] - discount * counts.tables[item])
    total, table = -np.inf, seats.first_table[item]
    while table != NONE:
        total = log_add(total, log_rising(seats.size[table] - discount, tokens))
        table = seats.after[table]
    return total


@inline
def _log_opening(counts: Counts, restaurant: int, tokens: int) -> float:
    """(b + a·T) · (1 − a)_(c − 1)."""
    discount = counts.discount[restaurant]
    first = math.log(counts.concentration[restaurant] + discount * counts.opened[restaurant])
    return first if tokens == 1 else first + log_rising(1.0 - discount, tokens - 1)


@inline
def _log_all_seats(counts: Counts, restaurant: int, tokens: int) -> float:
    """(N + b)_c."""
    return log_rising(counts.seated[restaurant] + counts.concentration[restaurant], tokens)
