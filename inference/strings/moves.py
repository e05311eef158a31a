"""Blocked Metropolis-Hastings on a chart (Johnson, Griffiths and Goldwater, 2007).

One move serves an utterance's analysis and a table's label (Johnson and Goldwater, 2009).
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..numerics.jit import helper, inline
from ..numerics.special import log_add
from .chart import SUM, Chart, choose_rule, inside, push, push_children
from .seating import (
    Codes,
    Seats,
    category_of,
    dish_mass,
    new_row,
    outcome_chance,
    recount,
    tempered,
)
from .trie import NONE, Ints, Records, Trie, wide

REJECTED, ACCEPTED, CHART_FULL, SEATS_FULL = range(4)
CLOSE = -1
"""The symbol of the task that ends a new table, whose span is its first event and symbol."""


class Builder(NamedTuple):
    """What a proposal needs besides the chart and the counts."""

    coins: Ints
    """By slot, the outcome "halt" of its coin, which "grow" follows; NONE if it always grows."""
    places: NDArray[np.uint8]
    """By the category of a whole string, the places in it where each category can stand."""
    scratch: Codes
    variables: Records
    """The tasks that wait until the present fragment is finished."""


@helper
def resample_row(
    trie: Trie, chart: Chart, seats: Seats, builder: Builder, index: int, rng: np.random.Generator
) -> int:
    """Give an utterance a new analysis, or a table a new label with the same frontier.

    The row's body leaves the counts. The proposal q draws a derivation from the PCFG that freezes
    the other counts, in which each new table is a separate one, and then lets equal new tables
    merge (`share_tables`). It is accepted with probability (p'/p)^power · q/q', where p is the
    exact probability of a body given the other counts. A row with no body takes the proposal.
    """
    row, size = seats.rows[index], seats.size[0]
    if not has_room(trie, seats, len(builder.scratch), len(builder.scratch)):
        return SEATS_FULL
    is_label = row.size > 0
    category = category_of(seats, row) if is_label else size.categories - 1

    log_old, closed = recount(trie, seats, index, -1)
    freeze(trie, seats, builder, category)
    # In a label, a stored piece's variable must stay a variable.
    trie.groups[2 * size.categories].factor = 0.0 if is_label else 1.0
    if not inside(trie, chart, seats.symbols[row.front : row.front_end], SUM):
        return CHART_FULL
    for position in range(closed - 1, -1, -1):
        weigh(trie, seats, seats.queue[position], is_label)
    log_back = row.log_weight + share_tables(trie, seats, 1, False, rng)

    first = size.rows
    length = row.front_end - row.front
    proposal = propose(trie, chart, seats, builder, category, length, is_label, rng)
    for made in range(first, size.rows):
        weigh(trie, seats, made, is_label)
    new = seats.rows[proposal]
    seats.queue[0] = proposal
    log_forth = new.log_weight + share_tables(trie, seats, 1, True, rng)
    log_new, _ = recount(trie, seats, proposal, 1)

    log_ratio = size.power * (log_new - log_old) + log_back - log_forth
    if row.body == row.body_end or log_ratio >= 0 or rng.random() < math.exp(log_ratio):
        row.body, row.body_end = new.body, new.body_end
        return ACCEPTED
    recount(trie, seats, proposal, -1)
    recount(trie, seats, index, 1)
    return REJECTED


@helper
def propose(
    trie: Trie,
    chart: Chart,
    seats: Seats,
    builder: Builder,
    category: int,
    length: int,
    is_label: bool,
    rng: np.random.Generator,
) -> int:
    """Draw a body from the filled chart, as a new row that comes after those of its new tables.

    In an utterance a child weighs the same whether it halts or grows, so each coin is flipped
    by its own counts. In a label the frontier says where the variables are, and coins just follow.
    """
    size, tasks, scratch = seats.size[0], chart.tasks, builder.scratch
    top = push(tasks, 0, category, 0, length)
    events = waiting = settled = 0
    while top or waiting:
        if not top:
            _reverse(builder.variables, settled, waiting)
            waiting = settled = waiting - 1
            variable = builder.variables[waiting]
            top = push(tasks, 0, variable.symbol, variable.start, variable.end)
        top -= 1
        task = tasks[top]
        symbol, start, end, coin = task.symbol, task.start, task.end, task.coin
        if symbol == CLOSE:
            scratch[start] = ~_store(seats, scratch, start, events, end)
            events = start + 1
            continue
        if symbol >= trie.size[0].nonterminals:
            _emit(seats, symbol)
            continue

        halts, rule, item = symbol >= size.categories, NONE, NONE
        is_top_of_label = is_label and events == 0
        if coin != NONE and not is_label:
            halts = rng.random() < outcome_chance(seats, coin)
        if not halts:
            below = size.outcomes if is_top_of_label else size.dishes
            rule, item = choose_rule(trie, chart, task, below, rng)
            node = trie.rules[rule].node
            halts = node >= size.terminals_end and trie.nodes[node].parent == NONE
        if coin != NONE:
            scratch[events] = coin + (not halts)
            events += 1
        if halts:
            _emit(seats, size.terminals_end + symbol % size.categories)
            if not is_label:
                waiting = push(builder.variables, waiting, symbol % size.categories, start, end)
            continue

        is_dish = rule >= size.outcomes
        if not is_dish and not is_top_of_label and seats.urns[size.categories + symbol].active:
            top = push(tasks, top, CLOSE, events, size.symbols)
        scratch[events] = ~_choose_table(seats, rule, rng) if is_dish else rule
        events += 1
        lowest, slot = top, seats.outcomes[rule].first_slot
        top = push_children(trie, chart, item, start, end, top, rng)
        for child in range(top - 1, lowest - 1, -1):
            if tasks[child].symbol < size.categories:
                tasks[child].coin = builder.coins[slot]
                slot += 1
    return _store(seats, scratch, 0, events, size.symbols)


@helper
def share_tables(
    trie: Trie, seats: Seats, roots: int, draw: bool, rng: np.random.Generator
) -> float:
    """Let tables merge that only the first rows in `queue` use; give the decisions' log chance.

    Each seat at such a table, in turn, joins an earlier one of equal content with weight
    (n − a)/(N + b), or stays apart with its own frozen weight. Unless `draw`, the decisions are
    read off the rows. Without this step no proposal could use a new word twice.
    """
    queue, rows = seats.queue, seats.rows
    done, queued, log_chance = 0, roots, 0.0
    while done < queued:
        body = rows[queue[done]]
        done += 1
        for position in range(body.body, body.body_end):
            own = ~wide(seats.events[position])
            if own < 0 or rows[own].size:
                continue
            table, chosen = rows[own], own
            restaurant = seats.size[0].categories + category_of(seats, table)
            log_total = log_chosen = table.log_weight
            for earlier in range(roots, queued):
                twin = queue[earlier]
                if rows[twin].key == table.key:
                    weight = rows[twin].uses - seats.urns[restaurant].discount
                    log_join = math.log(weight * trie.groups[restaurant].factor)
                    log_total = log_add(log_total, log_join)
                    if rng.random() < math.exp(log_join - log_total) if draw else twin == own:
                        chosen, log_chosen = twin, log_join
            log_chance += log_chosen - log_total
            seats.events[position] = ~chosen
            if not rows[chosen].uses:
                queue[queued] = chosen
                queued += 1
            rows[chosen].uses += 1
    for position in range(roots, queued):
        rows[queue[position]].uses = 0
    return log_chance


@helper
def reseat_dishes(seats: Seats, utterances: int, places: Codes, rng: np.random.Generator) -> None:
    """Deal each dish's customers out again among its tables.

    The customers come in random order. Each table's first stays, and any other joins an open table
    of the dish with weight n − a: a Gibbs step. One at a time, large tables' sizes barely drift.
    """
    count = 0
    for index in range(seats.size[0].rows):
        row = seats.rows[index]
        for position in range(row.body, row.body_end if index < utterances or row.size else 0):
            event = seats.events[position]
            if event < 0 and seats.outcomes[seats.rows[~event].dish].tables > 1:
                other = int(rng.random() * (count + 1))
                places[count], places[other] = places[other], position
                count += 1
    for position in places[:count]:
        table = seats.rows[~seats.events[position]]
        table.size = seats.outcomes[table.dish].count = seats.outcomes[table.dish].tables = 0
    for position in places[:count]:
        table = seats.rows[~seats.events[position]]
        dish = seats.outcomes[table.dish]
        if table.size:
            seats.events[position] = ~_choose_table(seats, table.dish, rng)
        else:
            dish.tables += 1
        seats.rows[~seats.events[position]].size += 1
        dish.count += 1


@inline
def has_room(trie: Trie, seats: Seats, rows: int, codes: int) -> bool:
    """Whether that many more rows fit, and that many more events and symbols."""
    size = seats.size[0]
    spare_codes = min(len(seats.events) - size.events, len(seats.symbols) - size.symbols)
    return len(seats.rows) - size.rows >= rows and spare_codes >= codes and not trie.size[0].full


@helper
def freeze(trie: Trie, seats: Seats, builder: Builder, whole: int) -> None:
    """Set the factors that turn the counts of rules and dishes into the proposal's PCFG."""
    categories = seats.size[0].categories
    for category in range(categories):
        rules, dishes = trie.groups[category], trie.groups[categories + category]
        rules.places = dishes.places = builder.places[whole, category]
        if rules.places:
            urn, restaurant = seats.urns[category], seats.urns[categories + category]
            opening = 1.0
            if restaurant.active:
                share = 1.0 / (restaurant.prior + restaurant.count)
                opening = (restaurant.prior + restaurant.discount * restaurant.tables) * share
                dishes.factor = tempered(seats, share)
            rules.factor = tempered(seats, opening / (urn.prior + urn.count))


@helper
def weigh(trie: Trie, seats: Seats, index: int, is_label: bool) -> None:
    """Give a row its frozen log weight and a hash of its content, with new tables spelt out."""
    row, size = seats.rows[index], seats.size[0]
    weight, log_weight, key = 1.0, 0.0, 1
    for position in range(row.body, row.body_end):
        event = part = wide(seats.events[position])
        if event < 0:
            table = seats.rows[~event]
            if table.size:
                dish = seats.outcomes[table.dish]
                within = (table.size - seats.urns[dish.urn].discount) / dish_mass(seats, dish)
                weight *= within * trie.rules[table.dish].weight * trie.groups[dish.urn].factor
            else:
                log_weight, part = log_weight + table.log_weight, table.key
        elif seats.outcomes[event].urn < size.categories:
            weight *= trie.rules[event].weight * trie.groups[seats.outcomes[event].urn].factor
        elif not is_label:
            weight *= outcome_chance(seats, event)
        if weight < 1e-100:
            weight, log_weight = 1.0, log_weight + math.log(weight)
        key = (key + part) * 0x2545F4914F6CDD1D + 1
        key ^= key >> 29 & 0x7FFFFFFFF
    row.log_weight, row.key = log_weight + math.log(weight), key


@inline
def _choose_table(seats: Seats, index: int, rng: np.random.Generator) -> int:
    """One of a dish's tables, in proportion to n − a."""
    dish = seats.outcomes[index]
    discount = seats.urns[dish.urn].discount
    point = rng.random() * dish_mass(seats, dish)
    table = chosen = wide(dish.first_table)
    while table != NONE and point >= 0:
        if seats.rows[table].size:
            chosen, point = table, point - (seats.rows[table].size - discount)
        table = seats.rows[table].next_in_dish
    return chosen


@inline
def _store(seats: Seats, scratch: Codes, start: int, end: int, front: int) -> int:
    """Make a row of a stretch of scratch events, and of the symbols emitted since `front`."""
    size = seats.size[0]
    for position in range(start, end):
        seats.events[size.events] = scratch[position]
        size.events += 1
    return new_row(seats, size.events - (end - start), size.events, front, size.symbols)


@inline
def _emit(seats: Seats, symbol: int) -> None:
    seats.symbols[seats.size[0].symbols] = symbol
    seats.size[0].symbols += 1


@inline
def _reverse(tasks: Any, start: int, end: int) -> None:
    for step in range((end - start) // 2):
        one, other = tasks[start + step], tasks[end - 1 - step]
        one.symbol, other.symbol = other.symbol, one.symbol
        one.start, other.start = other.start, one.start
        one.end, other.end = other.end, one.end
