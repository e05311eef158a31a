"""The sampler's counts, and how an analysis enters and leaves them.

A row is an utterance or a table. Its body lists the choices that built it, in the order of the
Pyro program: an outcome (a root, a rule, a side of a coin), or ~t for a seat at the table in row t.
Its frontier lists the terminals and variables that it yields. A dish is all the tables of one
category with one frontier; the chart sees it as a single rule.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..numerics.jit import helper, inline
from .trie import NONE, Ints, Records, Trie, attach, extend, record, wide

Codes = NDArray[np.int32]

ROW = record(
    "log_weight", "key body body_end front front_end", "size dish next_in_dish next_due uses"
)
OUTCOME = record("prior", narrow="count urn first_slot tables first_table last_table")
"""Dishes follow the outcomes in the same array, and count customers."""
URN = record("prior discount", "count tables active")
"""Urn c chooses category c's rules and urn K + c is its restaurant, whose prior is the
concentration. Two more hold the links of variables (see `layout`), and then come the coins.
An urn that is not active learns nothing, or seats no one."""
SEATS_SIZE = record("power", "rows events symbols dishes outcomes categories terminals_end")
"""`power` is the inverse temperature, and `categories` is K, which counts the root's choice."""


class Seats(NamedTuple):
    """The rows, which point into `events` and `symbols`, and the counts that they add up to."""

    rows: Records
    events: Codes
    symbols: Codes
    outcomes: Records
    urns: Records
    due: Ints
    """The latest table of each frontier length and level, for the pass over labels."""
    queue: Ints
    size: Records


@helper
def recount(trie: Trie, seats: Seats, row: int, step: int) -> tuple[float, int]:
    """Add (step 1) or remove (step -1) a row's body, and that of each table which opens or closes.

    Gives their log probability given all else, and how many bodies there were. These are left in
    `queue`, and on removal each comes before the tables that it sat at.
    """
    seats.queue[0], done, queued = row, 0, 1
    chance, log_chance = 1.0, 0.0
    while done < queued:
        body = seats.rows[seats.queue[done]]
        done += 1
        for position in range(body.body, body.body_end):
            event = seats.events[position]
            if event >= 0:
                chance *= _count(trie, seats, event, step)
            else:
                table = seats.rows[~event]
                if table.size + min(step, 0) == 0:
                    seats.queue[queued] = ~event
                    queued += 1
                    if table.dish == NONE:
                        _serve(trie, seats, ~event)
                chance *= _seat(trie, seats, table, step)
            if chance < 1e-100:
                chance, log_chance = 1.0, log_chance + math.log(chance)
    return log_chance + math.log(chance), queued


@inline
def outcome_chance(seats: Seats, event: int) -> float:
    """The predictive probability of an outcome."""
    outcome = seats.outcomes[event]
    urn = seats.urns[outcome.urn]
    chance: float = (outcome.prior + outcome.count) / (urn.prior + urn.count)
    return chance


@inline
def dish_mass(seats: Seats, dish: Any) -> float:
    """The sum of n − a over a dish's tables."""
    mass: float = dish.count - seats.urns[dish.urn].discount * dish.tables
    return mass


@inline
def dish_at(trie: Trie, seats: Seats, node: int, category: int) -> int:
    """The category's dish whose frontier leads to a node, or NONE."""
    dish, first = wide(trie.nodes[node].first_rule), seats.size[0].outcomes
    while dish >= first and trie.rules[dish].head != category:
        dish = wide(trie.rules[dish].next)
    return dish if dish >= first else NONE


@inline
def category_of(seats: Seats, row: Any) -> int:
    """The category of a table: that of the rule with which its body starts."""
    return wide(seats.outcomes[seats.events[row.body]].urn)


@inline
def tempered(seats: Seats, weight: float) -> float:
    """A weight at the present temperature."""
    power: float = seats.size[0].power
    return weight if power == 1.0 else math.pow(weight, power)


@inline
def new_row(seats: Seats, body: int, body_end: int, front: int, front_end: int) -> int:
    """A row over those stretches of `events` and `symbols`, with no customers yet."""
    index: int = seats.size[0].rows
    seats.size[0].rows += 1
    row = seats.rows[index]
    row.body, row.body_end, row.front, row.front_end = body, body_end, front, front_end
    row.size, row.uses, row.dish, row.next_in_dish = 0, 0, NONE, NONE
    return index


@inline
def _count(trie: Trie, seats: Seats, event: int, step: int) -> float:
    """Count an outcome once more or once less, and give its chance without that count."""
    outcome = seats.outcomes[event]
    urn = seats.urns[outcome.urn]
    less = min(step, 0) * urn.active
    chance: float = (outcome.prior + (outcome.count + less)) / (urn.prior + (urn.count + less))
    outcome.count += step * urn.active
    urn.count += step * urn.active
    trie.rules[event].weight = tempered(seats, outcome.prior + outcome.count)
    return chance


@inline
def _seat(trie: Trie, seats: Seats, table: Any, step: int) -> float:
    """Seat or unseat a customer, and give the chance of that seat among the other customers."""
    dish = seats.outcomes[table.dish]
    restaurant = seats.urns[dish.urn]
    less = min(step, 0)
    weight = table.size + less - restaurant.discount
    if table.size + less == 0:
        weight = restaurant.prior + restaurant.discount * (restaurant.tables + less)
        restaurant.tables += step
        dish.tables += step
    chance: float = weight / (restaurant.prior + (restaurant.count + less))
    table.size += step
    dish.count += step
    restaurant.count += step
    trie.rules[table.dish].weight = tempered(seats, dish_mass(seats, dish))
    return chance


@helper
def _serve(trie: Trie, seats: Seats, index: int) -> None:
    """File a new table under its dish, and under the tables whose labels are due."""
    size, table = seats.size[0], seats.rows[index]
    category, node = category_of(seats, table), NONE
    for position in range(table.front, table.front_end):
        symbol = wide(seats.symbols[position])
        if symbol >= size.terminals_end:
            # A variable is a token of its own in a frontier, and a nonterminal in a dish's rule.
            symbol += size.categories - size.terminals_end
        node = symbol if node == NONE else extend(trie, node, symbol)
    dish = dish_at(trie, seats, node, category)
    if dish == NONE:
        dish = size.dishes
        size.dishes += 1
        attach(trie, node, dish, category, size.categories + category)
        made = seats.outcomes[dish]
        made.urn, made.count, made.tables = size.categories + category, 0, 0
        made.first_table = index
    else:
        seats.rows[seats.outcomes[dish].last_table].next_in_dish = index
    table.dish, seats.outcomes[dish].last_table = dish, index
    rank = (table.front_end - table.front) * trie.size[0].levels + trie.nodes[category].level
    table.next_due, seats.due[rank] = seats.due[rank], index
