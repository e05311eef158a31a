"""The counts behind the joint probability. Every change is logged, so that it can be undone."""

import math

from ..numerics.jit import helper, inline
from .scaled import ONE, ZERO, Scaled, by, over, plus, rising, scaled
from .state import NONE, State

RULE, GROWN, HALTED, TABLE, FRESH = range(5)


@inline
def _rule_odds(s: State, number: int) -> tuple[float, float]:
    """An open stem competes with other stems alone, and one that is not in use is a new one."""
    rule = s.rules[number]
    category = s.categories[rule.category]
    if not rule.open:
        return rule.prior + rule.uses, category.prior + category.uses
    weight = rule.uses - category.discount
    if rule.uses == 0:
        weight = category.concentration + category.discount * category.stems
    return weight, category.concentration + category.stem_uses


@inline
def _flip_odds(s: State, number: int, grown: bool) -> tuple[float, float]:
    coin = s.coins[number]
    weight = coin.grow if grown else coin.halt
    if not coin.learns:
        return weight, 1.0
    weight += coin.grown if grown else coin.halted
    return weight, coin.grow + coin.halt + coin.grown + coin.halted


@inline
def rule_share(s: State, number: int) -> float:
    """The probability that a rule's category chooses it next."""
    weight, total = _rule_odds(s, number)
    return weight / total


@inline
def flip_share(s: State, number: int, grown: bool) -> float:
    """The probability that a coin falls one way next."""
    weight, total = _flip_odds(s, number, grown)
    return weight / total


@inline
def _repeats(weight: float, total: float, count: int) -> Scaled:
    if count == 1:
        return scaled(weight / total, 0.0)
    return over(rising(weight, count), rising(total, count))


@inline
def rule_chance(s: State, number: int, count: int) -> Scaled:
    """The probability that a rule's category chooses it that many times running."""
    weight, total = _rule_odds(s, number)
    rule = s.rules[number]
    if count > 1 and rule.open and rule.uses == 0:
        again = 1.0 - s.categories[rule.category].discount
        return by(_repeats(again, total + 1.0, count - 1), weight / total)
    return _repeats(weight, total, count)


@inline
def flip_chance(s: State, number: int, grown: bool, count: int) -> Scaled:
    """The probability that a coin falls one way that many times running."""
    weight, total = _flip_odds(s, number, grown)
    if not s.coins[number].learns:
        return scaled(weight, 0.0 if count == 1 else (count - 1) * math.log(weight))
    return _repeats(weight, total, count)


@inline
def kind_chance(s: State, number: int, count: int) -> Scaled:
    """The probability that so many draws are all open stems, or all not, as this rule is."""
    rule = s.rules[number]
    return ONE if rule.kind == NONE else flip_chance(s, rule.kind, rule.open, count)


@inline
def joinable(s: State, number: int, block: int) -> Scaled:
    """The weight with which a block of customers joins one of a fragment's tables.

    By type it is Σ (n_k − a)_block. By token it only guides a proposal, and Σ (n_k − a) does.
    """
    pair = s.pairs[number]
    if pair.tables == 0:
        return ZERO
    discount = s.restaurants[s.rules[pair.rule].restaurant].discount
    if block == 1 or s.meta[0].by_token:
        return complex(pair.customers - discount * pair.tables, 0.0)
    return _joinable_together(s, number, block, discount)


@helper
def _joinable_together(s: State, number: int, block: int, discount: float) -> Scaled:
    pair, key = s.pairs[number], s.meta[0].epoch << 42 | block
    if pair.joinable_key != key:
        total, singles, table = ZERO, pair.tables, pair.first_table
        unseen, weighed, weight = pair.customers, 0, ZERO
        while unseen > singles:
            size = s.tables[table].customers
            if size > 1:
                if size != weighed:
                    weighed, weight = size, rising(size - discount, block)
                total, unseen, singles = plus(total, weight), unseen - size, singles - 1
            table = s.tables[table].next
        if singles:
            total = plus(total, by(rising(1.0 - discount, block), float(singles)))
        pair.joinable, pair.joinable_key = total, key
    return complex(pair.joinable)


@inline
def count_rule(s: State, number: int, change: int) -> None:
    """Count that many more uses of a rule, without logging it."""
    rule = s.rules[number]
    category = s.categories[rule.category]
    if rule.open:
        category.stems += int(rule.uses == 0) - int(rule.uses + change == 0)
        category.stem_uses += change
    else:
        category.uses += change
    rule.uses += change


@inline
def _apply(s: State, kind: int, target: int, change: int, loose: int) -> None:
    if kind == RULE:
        count_rule(s, target, change)
    elif kind == GROWN:
        s.coins[target].grown += change
    elif kind == HALTED:
        s.coins[target].halted += change
    elif kind == FRESH:
        s.restaurants[target].customers += change
        s.restaurants[target].tables += change
    else:
        table = s.tables[target]
        pair = s.pairs[table.pair]
        restaurant = s.restaurants[s.rules[pair.rule].restaurant]
        opened = int(table.customers == 0) - int(table.customers + change == 0)
        table.customers += change
        table.loose += loose
        pair.customers += change
        pair.loose += loose
        if opened and pair.tables + (opened > 0) > 1:
            s.meta[0].owed += opened * s.meta[0].table_price
        pair.tables += opened
        pair.joinable_key = 0
        restaurant.customers += change
        restaurant.tables += opened


@inline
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


@inline
def _unlink(s: State, number: int) -> None:
    table = s.tables[number]
    pair = s.pairs[table.pair]
    s.tables[pair.first_table if table.next == NONE else table.next].previous = table.previous
    if pair.first_table == number:
        pair.first_table = table.next
    else:
        s.tables[table.previous].next = table.next


@helper
def promote(s: State, number: int) -> None:
    """Move a table ahead of the first smaller one, so that searches by size end early.

    Most tables seat one loose customer, and are alike, so a search ends when only those are left.
    """
    table = s.tables[number]
    pair = s.pairs[table.pair]
    smaller = pair.first_table
    while smaller != number and s.tables[smaller].customers >= table.customers:
        smaller = s.tables[smaller].next
    if smaller != number:
        _unlink(s, number)
        table.next, table.previous = smaller, s.tables[smaller].previous
        s.tables[smaller].previous = number
        if smaller == pair.first_table:
            pair.first_table = number
        else:
            s.tables[table.previous].next = number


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
            _unlink(s, number)
            table.pair, table.next = NONE, meta.spare_table
            meta.spare_table = number
    meta.logged, meta.owed = 0, 0.0
