"""The counts behind the joint probability. Every change is logged, so that it can be undone."""

import math

from ..numerics.jit import helper, inline
from ..numerics.special import log_add, log_rising
from .state import NONE, State

RULE, GROWN, HALTED, TABLE = range(4)


@inline
def _log_repeats(weight: float, total: float, times: int) -> float:
    if times == 1:
        return math.log(weight / total)
    return log_rising(weight, times) - log_rising(total, times)


@inline
def log_rule(s: State, number: int, times: int) -> float:
    """The log probability that a rule's category chooses it that many times running."""
    rule = s.rules[number]
    category = s.categories[rule.category]
    return _log_repeats(rule.prior + rule.uses, category.prior + category.uses, times)


@inline
def log_flip(s: State, number: int, grown: bool, times: int) -> float:
    """The log probability that a coin falls one way that many times running."""
    coin = s.coins[number]
    if not coin.learns:
        return times * math.log(coin.grow if grown else coin.halt)
    weight = coin.grow + coin.grown if grown else coin.halt + coin.halted
    return _log_repeats(weight, coin.grow + coin.halt + coin.grown + coin.halted, times)


@helper
def log_joinable(s: State, number: int, block: int) -> float:
    """The log weight with which a block of customers joins one of a fragment's tables.

    By type it is Σ (n_k − a)_block. By token it only guides a proposal, and Σ (n_k − a) does.
    """
    pair, meta = s.pairs[number], s.meta[0]
    if pair.tables == 0:
        return -math.inf
    discount = s.restaurants[s.rules[pair.rule].restaurant].discount
    if block == 1 or meta.by_token:
        return math.log(pair.customers - discount * pair.tables)
    key = meta.epoch << 42 | block
    if pair.joinable_key != key:
        total, singles, table = -math.inf, 0, pair.first_table
        while table != NONE:
            size = s.tables[table].customers
            if size > 1:
                total = log_add(total, log_rising(size - discount, block))
            singles += size == 1
            table = s.tables[table].next
        if singles:
            total = log_add(total, math.log(singles) + log_rising(1.0 - discount, block))
        pair.joinable, pair.joinable_key = total, key
    return float(pair.joinable)


@inline
def _apply(s: State, kind: int, target: int, change: int, loose: int) -> None:
    if kind == RULE:
        s.rules[target].uses += change
        s.categories[s.rules[target].category].uses += change
    elif kind == GROWN:
        s.coins[target].grown += change
    elif kind == HALTED:
        s.coins[target].halted += change
    else:
        table = s.tables[target]
        pair = s.pairs[table.pair]
        restaurant = s.restaurants[s.rules[pair.rule].restaurant]
        opened = int(table.customers == 0) - int(table.customers + change == 0)
        table.customers += change
        table.loose += loose
        pair.customers += change
        pair.loose += loose
        pair.tables += opened
        pair.joinable_key = 0
        restaurant.customers += change
        restaurant.tables += opened


@helper
def record(s: State, kind: int, target: int, change: int, loose: int) -> None:
    """Change one count. An emptied table stays in its list until `finish`."""
    entry = s.log[s.meta[0].logged]
    s.meta[0].logged += 1
    entry.kind, entry.target, entry.change, entry.loose = kind, target, change, loose
    _apply(s, kind, target, change, loose)


@helper
def new_table(s: State, number: int) -> int:
    """An empty table at the end of a fragment's list. The first table points back at the last."""
    meta, pair = s.meta[0], s.pairs[number]
    new: int = meta.spare_table
    if new == NONE:
        new = meta.tables
        meta.tables += 1
    else:
        meta.spare_table = s.tables[new].next
    table = s.tables[new]
    table.pair, table.next = number, NONE
    if pair.first_table == NONE:
        pair.first_table = new
    else:
        table.previous = s.tables[pair.first_table].previous
        s.tables[table.previous].next = new
    s.tables[pair.first_table].previous = new
    return new


@helper
def finish(s: State, accept: bool) -> None:
    """End a move: undo it unless it is accepted, then recycle the tables that stand empty."""
    meta = s.meta[0]
    meta.proposed += 1
    meta.accepted += accept
    if not accept:
        for at in range(meta.logged - 1, -1, -1):
            entry = s.log[at]
            _apply(s, entry.kind, entry.target, -entry.change, -entry.loose)
    for at in range(meta.logged):
        number = s.log[at].target
        if s.log[at].kind != TABLE:
            continue
        table = s.tables[number]
        if table.customers == 0 and table.pair != NONE:
            pair = s.pairs[table.pair]
            after = pair.first_table if table.next == NONE else table.next
            s.tables[after].previous = table.previous
            if pair.first_table == number:
                pair.first_table = table.next
            else:
                s.tables[table.previous].next = table.next
            table.pair, table.next = NONE, meta.spare_table
            meta.spare_table = number
    meta.logged = 0
