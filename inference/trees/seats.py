"""Seating and unseating the fragments of the word in hand.

Each function returns its factor of π / q: π is the probability that the change adds to the
joint, and q the chance of proposing it. Unseating runs right to left, so that it retraces seating,
and returns the same quantity for putting back what it took.
"""

from numpy.random import Generator

from ..numerics.jit import helper, inline
from .counts import (
    FRESH,
    GROWN,
    HALTED,
    RULE,
    TABLE,
    flip_chance,
    joinable,
    new_table,
    promote,
    record,
    rule_chance,
)
from .inside import row
from .scaled import ONE, ZERO, Scaled, by, over, plus, ratio, rising, times
from .state import NONE, State


@inline
def _count(s: State, kind: int, target: int, change: int, weigh: bool) -> Scaled:
    """Count a rule or a flip, or take it back."""
    if change < 0:
        record(s, kind, target, change, 0)
    weight = ONE
    if weigh and kind == RULE:
        weight = rule_chance(s, target, abs(change))
    elif weigh:
        weight = flip_chance(s, target, kind == GROWN, abs(change))
    if change > 0:
        record(s, kind, target, change, 0)
    return weight


@inline
def loose_table(s: State, pair: int, rng: Generator) -> int:
    """The table of one of a fragment's loose customers, chosen uniformly."""
    table: int = s.pairs[pair].first_table
    if s.tables[table].loose < s.pairs[pair].loose:
        point = int(rng.random() * s.pairs[pair].loose)
        sharing = s.pairs[pair].customers - s.pairs[pair].tables
        while point >= s.tables[table].loose:
            sharing -= max(s.tables[table].customers - 1, 0)
            point = point - s.tables[table].loose if sharing else 0
            table = s.tables[table].next
            passed = s.tables[s.tables[table].previous]
            if s.tables[table].loose > max(point, passed.loose):
                promote(s, table)
    return table


@inline
def _table_to_join(s: State, at: int, point: float) -> int:
    """The table at `point`, from 0 to 1, among the weights of `joinable`."""
    node = s.work[at]
    pair = s.pairs[node.pair]
    discount = s.restaurants[s.rules[node.rule].restaurant].discount
    linear = node.block == 1 or s.meta[0].by_token
    if linear:
        point *= pair.customers - discount * pair.tables
    table, chosen, tables, loose = pair.first_table, NONE, pair.tables, pair.loose
    unseen = pair.customers
    while table != NONE and point >= 0.0:
        size = s.tables[table].customers
        if size > 0:
            chosen = table
            if unseen == tables == loose:
                break
            unseen, tables, loose = unseen - size, tables - 1, loose - s.tables[table].loose
            if linear or pair.tables == 1:
                point -= size - discount
            else:
                point -= ratio(rising(size - discount, node.block), node.joinable)
        table = s.tables[table].next
    return chosen


@helper
def _sitting(s: State, at: int) -> Scaled:
    """π of a node's block sitting down at its table, over the table's own weight in q."""
    node = s.work[at]
    restaurant = s.restaurants[s.rules[node.rule].restaurant]
    a, block, size = restaurant.discount, node.block, s.tables[node.table].customers
    total = over(ONE, rising(restaurant.customers + restaurant.concentration, block))
    if size == 0:
        total = by(total, restaurant.concentration + a * restaurant.tables)
    by_token = s.meta[0].by_token
    if block > 1 and (size == 0 or by_token):
        total = times(total, rising(size + 1.0 - a, block - 1))
    if block > 1 and by_token:
        # Tokens are only counted: these are the ways to label them, and the chance of the way back.
        total = times(total, rising(s.pairs[node.pair].customers + 1.0, block - 1))
        total = over(total, rising(size + 1.0, block - 1))
    return total


@inline
def _sit(s: State, at: int, loose: bool, weigh: bool, rng: Generator) -> Scaled:
    node = s.work[at]
    node.joinable = joinable(s, node.pair, node.block)
    node.table = NONE
    if node.joinable != ZERO:
        odds = ratio(s.values[row(at, node.block)].opening, node.joinable)
        point = rng.random() * (1.0 + odds)
        if point < 1.0:
            node.table = _table_to_join(s, at, point)
    node.opened = node.table == NONE
    if node.opened:
        node.table = new_table(s, node.pair)
    weight = _sitting(s, at) if weigh else ONE
    record(s, TABLE, node.table, node.block, node.block * loose)
    if not node.opened and s.tables[node.table].customers == node.block + 1:
        promote(s, node.table)
    return weight


@inline
def _leave(s: State, at: int, loose: bool, weigh: bool, rng: Generator) -> Scaled:
    node = s.work[at]
    if loose:
        node.table = loose_table(s, node.pair, rng)
    if s.tables[node.table].customers < node.block:
        return ZERO
    record(s, TABLE, node.table, -node.block, -node.block * loose)
    node.opened = s.tables[node.table].customers == 0
    if not weigh:
        return ONE
    node.joinable = joinable(s, node.pair, node.block)
    return _sitting(s, at)


@inline
def _sit_alone(s: State, number: int, change: int) -> Scaled:
    """Count a customer at a table of its own, or take that back."""
    if change < 0:
        record(s, FRESH, number, change, 0)
    restaurant = s.restaurants[number]
    opening = restaurant.concentration + restaurant.discount * restaurant.tables
    chance = by(ONE, opening / (restaurant.concentration + restaurant.customers))
    if change > 0:
        record(s, FRESH, number, change, 0)
    return chance


@helper
def move_fragment(
    s: State, root: int, change: int, body_only: bool, weigh: bool, rng: Generator
) -> Scaled:
    """Seat that many draws of the fragment at `root`, or unseat them if `change` is negative.

    A table that opens or closes takes its rule, its coins and a customer of each grown child with
    it. `body_only` moves just those, for tables that the caller opens or closes. The result is
    zero if a block cannot leave, as its table is too small.
    """
    meta, top = s.meta[0], s.work[root]
    sign = 1 if change > 0 else -1
    step = root if sign > 0 else top.mirror_at
    end, total = step + top.end - root, ONE
    if not body_only:
        meta.owed += change * meta.cut_price
    while step < end:
        at = step if sign > 0 else s.work[step].mirror
        node = s.work[at]
        count, direct = abs(change), not body_only
        if at != root:
            count, direct = s.work[node.parent].passes, s.work[node.parent].direct
            side = HALTED if node.cut and not s.work[node.parent].fresh else GROWN
            if node.cut and side == GROWN:
                meta.owed -= change * meta.cut_price
            total = times(total, _count(s, side, node.coin, sign * count, weigh))
            if node.cut:
                step += node.end - at
                continue
        stored = s.rules[node.rule].restaurant != NONE and (at == root or not meta.pcfg)
        table_body = body_only and at == root
        rule = s.rules[node.rule]
        if rule.kind != NONE and not table_body:
            side = GROWN if rule.open else HALTED
            total = times(total, _count(s, side, rule.kind, sign * count, weigh))
        if not stored or (meta.per_rule and not table_body):
            total = times(total, _count(s, RULE, node.rule, sign * count, weigh))
        if node.fresh:
            total = times(total, _sit_alone(s, rule.restaurant, sign))
        elif stored and not table_body:
            node.block, node.seated = count, True
            loose = meta.by_token != 0 or not direct
            if sign > 0:
                total = times(total, _sit(s, at, loose, weigh, rng))
            else:
                total = times(total, _leave(s, at, loose, weigh, rng))
            if total == ZERO and sign < 0:
                return total
            if not node.opened:
                step += node.end - at
                continue
        if stored:
            count, direct = count if table_body else 1, False
            if not meta.per_rule:
                total = times(total, _count(s, RULE, node.rule, sign * count, weigh))
        node.passes, node.direct = count, direct
        step += 1
    return total


@helper
def move_word(s: State, nodes: int, change: int, weigh: bool, rng: Generator) -> Scaled:
    """Seat or unseat every fragment of the analysis in hand."""
    for at in range(nodes):
        s.work[at].seated = False
    total = ONE
    for step in range(nodes):
        at = step if change > 0 else nodes - 1 - step
        if s.work[at].cut and (total != ZERO or change > 0):
            total = times(total, move_fragment(s, at, change, False, weigh, rng))
    return total


@helper
def choices(s: State, first: int, end: int) -> Scaled:
    """The rest of 1 / q for the seats just moved, from a fixed pass made without them."""
    total = ONE
    for at in range(first, end):
        node = s.work[at]
        if node.seated:
            opening = s.values[row(at, node.block)].opening
            total = times(total, plus(node.joinable, opening))
            total = over(total, opening) if node.opened else total
    return total
