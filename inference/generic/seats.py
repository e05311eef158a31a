"""A state of the generic kernel: a record for each table, and each use of an unstored item."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..numerics.jit import compiled, helper, inline
from .circuit import Counts, Floats, Graph, Ints
from .inside import count_outcome

NONE = -1
PROPOSAL = 0
"""The record that holds a proposed way until it is accepted."""


class Seats(NamedTuple):
    """Record r made `item[r]` by `way[r]`, and has `size[r]` customers or tokens."""

    item: Ints
    way: Ints
    size: Ints
    below: Ints
    """By record, the record behind each of its way's draws of an item."""
    before: Ints
    after: Ints
    """The tables of one item are a linked list, and so are the free records."""
    first_table: Ints
    first_free: Ints
    word: Ints
    """The record of each type or token, or NONE while it has not been added."""


class Scratch(NamedTuple):
    """The inside pass of one move. Row 0 is for one token, and row 1 for all of a type's tokens."""

    inside: Floats
    body: Floats
    """The sum over an item's ways."""
    ways: Floats
    joining: Floats
    """The summed weight of an item's tables in row 1, while it has `customers` customers."""
    customers: Ints
    stamp: Ints
    clock: Ints
    stack: Ints


def empty_seats(graph: Graph, words: int, records: int) -> Seats:
    """Nobody is seated, and every record but the proposal's is free."""
    running = np.concatenate([[0], np.cumsum(graph.draws >= 0)])
    width = int(np.diff(running[graph.first_draw]).max(initial=1))
    after = np.arange(1, records + 1)
    after[-1] = NONE
    item, way, size, before = (np.zeros(records, np.int64) for _ in range(4))
    below = np.zeros((records, width), np.int64)
    first_table, word = np.full(len(graph.source), NONE), np.full(words, NONE)
    return Seats(item, way, size, below, before, after, first_table, np.array([1]), word)


def new_scratch(graph: Graph) -> Scratch:
    """Room for any move on this graph."""
    items, ways = len(graph.source), len(graph.log_fixed)
    return Scratch(
        np.empty((2, items)),
        np.empty((2, items)),
        np.empty((2, ways)),
        np.empty(items),
        np.empty(items, np.int64),
        np.zeros((2, items), np.int64),
        np.zeros(1, np.int64),
        np.empty((2 * (items + len(graph.draws)) + int(most_records(graph).max()), 2), np.int64),
    )


@compiled
def most_records(graph: Graph) -> Ints:
    """For each item, the most records that making it can take."""
    most = np.ones(len(graph.source), np.int64)
    for item in range(len(most)):
        for way in range(graph.first_way[item], graph.first_way[item + 1]):
            total = 1
            for at in range(graph.first_draw[way], graph.first_draw[way + 1]):
                if graph.draws[at] >= 0:
                    total += most[graph.draws[at]]
            most[item] = max(most[item], total)
    return most


@compiled
def list_tables(seats: Seats) -> Ints:
    """The records that are tables, item by item, each item's in the order of its list."""
    found, tables = 0, np.empty(len(seats.item), np.int64)
    for item in range(len(seats.first_table)):
        table = seats.first_table[item]
        while table != NONE:
            tables[found] = table
            found += 1
            table = seats.after[table]
    return tables[:found]


@inline
def new_record(seats: Seats, item: int) -> int:
    """Take a free record."""
    record = seats.first_free[0]
    seats.first_free[0] = seats.after[record]
    seats.item[record], seats.size[record] = item, 0
    return int(record)


@helper
def change_size(graph: Graph, counts: Counts, seats: Seats, record: int, tokens: int) -> None:
    """Add or remove customers, and open or close the record if it is a table."""
    item = seats.item[record]
    restaurant, opens = graph.source[item], seats.size[record] == 0
    seats.size[record] += tokens
    counts.customers[item] += tokens
    if restaurant < 0:
        return
    counts.seated[restaurant] += tokens
    if opens:
        counts.tables[item] += 1
        counts.opened[restaurant] += 1
        head = seats.first_table[item]
        seats.before[record], seats.after[record], seats.first_table[item] = NONE, head, record
        if head != NONE:
            seats.before[head] = record
    elif seats.size[record] == 0:
        counts.tables[item] -= 1
        counts.opened[restaurant] -= 1
        before, after = seats.before[record], seats.after[record]
        if before == NONE:
            seats.first_table[item] = after
        else:
            seats.after[before] = after
        if after != NONE:
            seats.before[after] = before


@helper
def undo(graph: Graph, counts: Counts, seats: Seats, stack: Ints, top: int, count: int) -> None:
    """Take back a record's draws, and those of each table that closes. The records stay."""
    stack[0, 0], stack[0, 1], depth = top, count, 1
    while depth:
        depth -= 1
        record, tokens, slot = stack[depth, 0], stack[depth, 1], 0
        way = seats.way[record]
        for at in range(graph.first_draw[way], graph.first_draw[way + 1]):
            draw = graph.draws[at]
            if draw < 0:
                count_outcome(graph, counts, ~draw, -tokens)
                continue
            child = seats.below[record, slot]
            slot += 1
            change_size(graph, counts, seats, child, -tokens)
            if seats.size[child] == 0:
                stack[depth, 0], stack[depth, 1] = child, tokens if graph.source[draw] < 0 else 1
                depth += 1


@helper
def release(graph: Graph, seats: Seats, stack: Ints, top: int) -> None:
    """Free the records that `undo` emptied below a record."""
    stack[0, 0], depth = top, 1
    while depth:
        depth -= 1
        record, slot = stack[depth, 0], 0
        way = seats.way[record]
        for at in range(graph.first_draw[way], graph.first_draw[way + 1]):
            if graph.draws[at] >= 0:
                child = seats.below[record, slot]
                slot += 1
                if seats.size[child] == 0:
                    # A table can be reached twice, and must be freed once.
                    seats.size[child] = NONE
                    seats.after[child], seats.first_free[0] = seats.first_free[0], child
                    stack[depth, 0] = child
                    depth += 1
