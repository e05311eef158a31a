"""Reseating a closed class, such as a verb's inflections, under new hyperparameters.

Thousands of tables each send a customer to a few fragments, and the data hardly say at how many
tables those sit. Given the seating, though, a and b are sharply fixed, and the reverse, so that
updating them in turn takes thousands of iterations to cross the posterior.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ..grammar.automaton import Floats, Ints
from ..grammar.forest import Forest
from ..numerics import hyperparameters as hyper
from ..numerics.jit import compiled, helper, inline
from .bodies import take_fragment
from .counts import (
    TABLE,
    count_rule,
    finish,
    flip_share,
    kind_chance,
    new_table,
    promote,
    record,
    rule_share,
)
from .hyperparameters import apply_hyperparameters, histograms
from .layout import Layout
from .rows import view
from .scaled import ONE, by, log
from .state import NONE, SMALL_WORD, State, record_of
from .store import has_room, take_word

LEAST_SHARE = 0.01
FEW = 512
"""A class of more than a few subtrees, such as the stems, is dear to reseat and needs it less."""
DISH = record_of(
    i4="pair rule restaurant first end arrivals room offset seated opened kept tables",
    i8="customers",
)
"""A fragment, with its parts from `first` to `end`. `arrivals` are the loose customers that stay
whatever the seating, and `room` is the most that it can get. `seated` and `opened` count the
customers and tables of the seating in hand, and `kept` the customers of the accepted one.
`customers` and `tables` are those that remain when no loose customer is seated."""
PART = record_of(f8="join opening", i4="dish rule coin parent")
"""A node of a fragment, parents first. An open stem has no dish, and a variable no rule either."""


class ClosedClass(NamedTuple):
    """A restaurant, and one place for each distinct subtree in or below it, the smallest first."""

    processes: Ints
    """The restaurant, and the restaurants and processes of stems below it."""
    words: Ints
    nodes: Ints
    fragments: int
    """The most that those subtrees can have."""


class _Menu(NamedTuple):
    dishes: Any
    parts: Any


def find_closed_classes(forest: Forest, layout: Layout, by_token: bool) -> list[ClosedClass]:
    """The much-used stored categories with small subtrees, of such categories and of open stems.

    No category may recur in a subtree. A rarely used one mixes well enough without this move. By
    type a root does not qualify, as its words hold their own tables.
    """
    rules, restaurants = layout.rules, len(layout.keys)
    stems = layout.categories["process"][rules["category"]]
    process = np.where(rules["open"], stems, rules["restaurant"])[forest.rule]
    word = forest.per_node(np.arange(len(forest.top_rules)))
    unfit = process[(forest.size > SMALL_WORD) | ((forest.parent == NONE) & (not by_token))]
    nodes = np.flatnonzero(~np.isin(process, [NONE, *np.unique(unfit[unfit < restaurants])]))
    nodes = nodes[np.unique(forest.subtree[nodes], return_index=True)[1]]
    nodes = nodes[np.argsort(forest.size[nodes], kind="stable")]
    own, sizes = process[nodes], forest.size[nodes]
    inside = nodes[:, None] + np.arange(SMALL_WORD) % sizes[:, None]
    categories = np.sort(rules["category"][forest.rule[inside]])
    repeats = (np.diff(categories, axis=1) != 0).sum(axis=1) + 1 < sizes
    reach = {
        int(top): set(process[inside[own == top]].ravel().tolist())
        for top in np.setdiff1d(own, own[repeats])
    }
    classes, uses = [], np.bincount(process[process != NONE])
    for top, lower in reach.items():
        is_closed = all(other in reach and reach[other] <= lower for other in lower)
        if top >= restaurants or not is_closed or uses[top] < LEAST_SHARE * len(process):
            continue
        places = nodes[np.isin(own, list(lower)) & (own < restaurants)]
        words, most = word[places], int((2 ** (forest.size[places] - 1)).sum())
        processes = np.array([top, *sorted(lower - {top})])
        classes.append(ClosedClass(processes, words, places - forest.starts[words], most))
    return classes


@compiled
def reseat_closed_class(
    state: State,
    done: int,
    once: Ints,
    closed: ClosedClass,
    trials: int,
    nodes: Any,
    rng: Generator,
) -> int:
    """Unseat every loose customer of a class, and try other discounts and concentrations.

    Each trial seats them again in one random order, by sequential importance sampling. It is
    accepted with the ratio of its weight to that of the last accepted seating in the same order,
    times the ratio of the hyperparameters' densities given the tables that remain. All trials use
    the same uniform numbers, turned about the unit circle by a symmetric step. A small step keeps
    their weights alike.
    """
    s = view(state)
    menu = _Menu(np.zeros(closed.fragments, DISH), np.empty(SMALL_WORD * closed.fragments, PART))
    count = _list_dishes(s, closed, menu, np.full(s.meta[0].pairs, NONE))
    if count == NONE:
        return done
    menu = _Menu(menu.dishes[:count], menu.parts)
    room = _allot_room(s, menu)
    if not has_room(s, 0, room):
        return done
    seats, order = np.empty(room, np.int64), np.empty(room, np.int64)
    opens, trial = np.empty(room, np.bool_), np.empty(room, np.bool_)
    order = order[: _unseat_all(s, menu, seats, opens, order, rng)]
    left = histograms(state)

    luck, turn = np.empty(room), 0.0
    for place in range(room):
        luck[place] = rng.random()
    weight = _weigh_seating(s, menu, order, opens, False, luck, turn)
    old = np.empty(len(nodes))
    for _ in range(trials):
        for node in range(len(nodes)):
            old[node] = nodes[node].value
        gain = _step_hyperparameters(s, closed.processes, nodes, left, rng)
        apply_hyperparameters(state, nodes)
        further = (turn + 0.1 * 0.01 ** rng.random() * (2.0 * rng.random() - 1.0)) % 1.0
        proposed = _weigh_seating(s, menu, order, trial, True, luck, further)
        if math.log(1.0 - rng.random()) < proposed + gain - weight:
            weight, opens, trial, turn = proposed, trial, opens, further
            for dish in menu.dishes:
                dish.kept = dish.seated
        else:
            for node in range(len(nodes)):
                nodes[node].value = old[node]
    apply_hyperparameters(state, nodes)
    for number in range(count):
        _seat_dish(s, menu, number, opens, seats, rng)
    return len(once)


@helper
def _step_hyperparameters(
    s: State, processes: Ints, nodes: Any, left: hyper.Histograms, rng: Generator
) -> float:
    """Step the class's own two and those of about one process below; give the gain in density."""
    gain, reach = 0.0, 3.0 ** (2.0 * rng.random() - 1.0)
    for at, process in enumerate(processes):
        if rng.random() < (1.0 / len(processes) if at else 0.8):
            gain += hyper.step_at_random(nodes, process, reach, left, rng)
            gain += hyper.step_at_random(
                nodes, s.meta[0].processes + process, 1.5 * reach, left, rng
            )
    return gain


@helper
def _list_dishes(s: State, closed: ClosedClass, menu: _Menu, dish_of: Ints) -> int:
    """List the stored fragments, each after those inside it, or give NONE if room runs out."""
    dishes = parts = 0
    for place in range(len(closed.words)):
        root = closed.nodes[place]
        if not take_word(s, closed.words[place]):
            return NONE
        for match in range(s.work[root].whole_match, s.work[root].end_match):
            pair = s.matches[match].pair
            if s.pairs[pair].tables == 0 or dish_of[pair] != NONE:
                continue
            dish, dish_of[pair] = menu.dishes[dishes], dishes
            dish.pair, dish.first, dish.kept = pair, parts, s.pairs[pair].loose
            dish.rule = s.pairs[pair].rule
            dish.restaurant = s.rules[dish.rule].restaurant
            take_fragment(s, root, match)
            for at in range(root, s.work[root].end):
                node = s.work[at]
                if at == root or s.work[node.parent].pair != NONE:
                    part, node.table = menu.parts[parts], parts
                    part.dish = NONE if node.pair == NONE else dish_of[node.pair]
                    part.rule = NONE if node.pair == NONE else node.rule
                    part.coin = node.coin
                    part.parent = NONE if at == root else s.work[node.parent].table
                    parts += 1
            dish.end, dishes = parts, dishes + 1
    return dishes


@helper
def _allot_room(s: State, menu: _Menu) -> int:
    """Give each dish places for its customers, were every customer above it to open a table."""
    total = 0
    for number in range(len(menu.dishes) - 1, -1, -1):
        dish = menu.dishes[number]
        dish.room += dish.kept
        dish.offset, total = total, total + dish.room
        for at in range(dish.first + 1, dish.end):
            part = menu.parts[at]
            if part.parent == dish.first and part.dish != NONE:
                menu.dishes[part.dish].room += dish.room
    return total


@inline
def _shuffle(values: Ints, first: int, end: int, rng: Generator) -> None:
    for at in range(end - 1, first, -1):
        other = first + int(rng.random() * (at - first + 1))
        values[at], values[other] = values[other], values[at]


@inline
def _count_bodies(s: State, menu: _Menu, number: int, tables: int) -> None:
    """Count the rule, the coins and the open stems of that many more tables of a dish."""
    dish = menu.dishes[number]
    count_rule(s, dish.rule, tables)
    for at in range(dish.first + 1, dish.end):
        part = menu.parts[at]
        if part.parent == dish.first:
            coin = s.coins[part.coin]
            if part.rule == NONE:
                coin.halted += tables
                continue
            coin.grown += tables
            rule = s.rules[part.rule]
            if rule.open:
                count_rule(s, part.rule, tables)
            if rule.kind != NONE:
                s.coins[rule.kind].grown += tables * rule.open
                s.coins[rule.kind].halted += tables * (not rule.open)


@helper
def _unseat_all(s: State, menu: _Menu, seats: Ints, opens: Any, order: Ints, rng: Generator) -> int:
    """Note which customers, in a random order, opened their tables. Gives how many arrive."""
    arrivals = 0
    for number in range(len(menu.dishes) - 1, -1, -1):
        dish = menu.dishes[number]
        table, end, closed = s.pairs[dish.pair].first_table, dish.offset, 0
        while table != NONE:
            for _ in range(s.tables[table].loose):
                seats[end], end = table, end + 1
            table = s.tables[table].next
        _shuffle(seats, dish.offset, end, rng)
        for at in range(end - 1, dish.offset - 1, -1):
            record(s, TABLE, seats[at], -1, -1)
            opens[at] = s.tables[seats[at]].customers == 0
            closed += opens[at]
            finish(s, True)
        dish.customers, dish.tables = s.pairs[dish.pair].customers, s.pairs[dish.pair].tables
        _count_bodies(s, menu, number, -closed)
        for at in range(dish.first + 1, dish.end):
            part = menu.parts[at]
            if part.parent == dish.first and part.dish != NONE:
                menu.dishes[part.dish].arrivals -= closed
        dish.arrivals += dish.kept
        for _ in range(dish.arrivals):
            order[arrivals], arrivals = number, arrivals + 1
    _shuffle(order, 0, arrivals, rng)
    return arrivals


@inline
def _frozen_chance(s: State, menu: _Menu, first: int, end: int) -> float:
    """The chance of drawing a dish. Each part keeps its weights of joining and of opening."""
    for at in range(first, end):
        menu.parts[at].opening = 1.0
    for at in range(end - 1, first - 1, -1):
        part, chance = menu.parts[at], 1.0
        if part.dish != NONE:
            dish = menu.dishes[part.dish]
            restaurant = s.restaurants[dish.restaurant]
            a, b = restaurant.discount, restaurant.concentration
            part.join = dish.customers + dish.seated - a * (dish.tables + dish.opened)
            part.opening *= (b + a * restaurant.tables) * rule_share(s, dish.rule)
            if s.meta[0].table_price and part.join:
                part.opening *= math.exp(-s.meta[0].table_price)
            chance = (part.join + part.opening) / (restaurant.customers + b)
        elif part.rule != NONE:
            chance = rule_share(s, part.rule)
        if at > first:
            if part.rule != NONE:
                chance *= kind_chance(s, part.rule, 1).real
            menu.parts[part.parent].opening *= chance * flip_share(s, part.coin, part.rule != NONE)
    return chance


@helper
def _weigh_seating(
    s: State, menu: _Menu, order: Ints, opens: Any, draw: bool, luck: Floats, turn: float
) -> float:
    """The log importance weight of who opens a table, which is drawn or read.

    Reading squeezes each uniform number in `luck` into the range that would draw the same choice.
    No category recurs in a dish, so the frozen chances are exact. No count is left changed.
    """
    weight = ONE
    for dish in menu.dishes:
        dish.seated = dish.opened = 0
    for arrival in order:
        first, end = menu.dishes[arrival].first, menu.dishes[arrival].end
        weight = by(weight, _frozen_chance(s, menu, first, end))
        for at in range(first, end):
            part = menu.parts[at]
            if part.dish == NONE or (at > first and menu.parts[part.parent].opening == 0.0):
                part.opening = 0.0
                continue
            dish = menu.dishes[part.dish]
            restaurant, place = s.restaurants[dish.restaurant], dish.offset + dish.seated
            total, point = part.join + part.opening, luck[place] + turn
            if draw:
                opens[place] = (point - (point >= 1.0)) * total >= part.join
            elif opens[place]:
                luck[place] = (part.join + point * part.opening) / total
            else:
                luck[place] = point * part.join / total
            dish.seated += 1
            restaurant.customers += 1
            if opens[place]:
                dish.opened += 1
                restaurant.tables += 1
                _count_bodies(s, menu, part.dish, 1)
            else:
                part.opening = 0.0
    for number, dish in enumerate(menu.dishes):
        s.restaurants[dish.restaurant].customers -= dish.seated
        s.restaurants[dish.restaurant].tables -= dish.opened
        _count_bodies(s, menu, number, -dish.opened)
    return log(weight)


@helper
def _seat_dish(s: State, menu: _Menu, number: int, opens: Any, seats: Ints, rng: Generator) -> None:
    """Seat a dish's customers. One that opens no table joins one with weight n − a."""
    dish = menu.dishes[number]
    pair, discount = s.pairs[dish.pair], s.restaurants[dish.restaurant].discount
    staying = dish.customers
    for seated in range(dish.kept):
        table = new_table(s, dish.pair) if opens[dish.offset + seated] else NONE
        while table == NONE:
            neighbour = int(rng.random() * (staying + seated))
            if neighbour >= staying:
                table = seats[dish.offset + neighbour - staying]
            else:
                table = pair.first_table
                while neighbour >= s.tables[table].customers - s.tables[table].loose:
                    neighbour -= s.tables[table].customers - s.tables[table].loose
                    table = s.tables[table].next
            if rng.random() * s.tables[table].customers < discount:
                table = NONE
        seats[dish.offset + seated] = table
        record(s, TABLE, table, 1, 1)
        s.meta[0].logged, s.meta[0].owed = 0, 0.0
        size = s.tables[table].customers
        if size > 1 and size & (size - 1) == 0:
            promote(s, table)
    _count_bodies(s, menu, number, pair.tables - dish.tables)
