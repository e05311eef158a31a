"""The inside pass over the word in hand, with all counts frozen, and sampling cuts from it.

It sums over analyses by matching stored fragments and backing off to the base distribution (Cohn
and Blunsom, 2010). With a block of one it is the predictive probability of the word.
"""

from numpy.random import Generator

from ..numerics.jit import helper, inline
from .counts import flip_chance, joinable, kind_chance, rule_chance
from .scaled import ONE, ZERO, Scaled, by, over, plus, ratio, rising, times
from .state import NONE, State
from .store import follow


@inline
def row(at: int, block: int) -> int:
    """Where a node's values for that many customers are."""
    return 2 * at + (block > 1)


@inline
def weigh_draw(
    s: State, into: int, rule: int, block: int, join: Scaled, body: Scaled, block_body: Scaled
) -> None:
    """Fill a row of values: the chance that a block of draws all give one result.

    `join` is the weight of the tables that hold it. `body` is the chance of one computation's coins
    and children, and `block_body` that of a block of them, for a rule that is not stored.
    """
    meta, value, number = s.meta[0], s.values[into], s.rules[rule].restaurant
    chosen, kind = ONE, kind_chance(s, rule, block)
    if number == NONE or meta.per_rule or meta.pcfg:
        chosen = times(kind, rule_chance(s, rule, block))
    if number == NONE:
        value.draw = value.grown = times(chosen, block_body)
        return
    restaurant = s.restaurants[number]
    discount, concentration = restaurant.discount, restaurant.concentration
    opening = by(body, concentration + discount * restaurant.tables)
    if not meta.per_rule:
        opening = times(opening, rule_chance(s, rule, 1))
    if block > 1:
        opening = times(opening, rising(1.0 - discount, block - 1))
        if meta.by_token:
            opening = over(opening, rising(1.0, block - 1))
    value.join, value.opening = join, opening
    draw = over(plus(join, opening), rising(restaurant.customers + concentration, block))
    value.draw = times(draw, chosen if meta.per_rule else kind)
    value.grown = times(chosen, block_body) if meta.pcfg else value.draw


@inline
def _grow_or_halt(s: State, child: int, count: int, block: int) -> tuple[Scaled, Scaled]:
    node, grow, halt = s.work[child], ZERO, ZERO
    if not node.must_cut:
        grow = times(flip_chance(s, node.coin, True, count), s.values[row(child, count)].grown)
    if not node.must_grow:
        halt = times(flip_chance(s, node.coin, False, count), s.values[row(child, block)].draw)
    return grow, halt


@inline
def _body(s: State, at: int, count: int, block: int, fixed: bool) -> Scaled:
    total, child = ONE, at + 1
    while child < s.work[at].end:
        node = s.work[child]
        if not fixed:
            grow, halt = _grow_or_halt(s, child, count, block)
            total = times(total, plus(grow, halt))
        else:
            total = times(total, flip_chance(s, node.coin, not node.cut, count))
            if not node.cut:
                total = times(total, s.values[row(child, count)].grown)
        child = node.end
    return total


@inline
def _join(s: State, at: int, count: int, fixed: bool) -> Scaled:
    node = s.work[at]
    if fixed:
        return joinable(s, node.pair, count)
    total = ZERO
    for number in range(node.whole_match, node.end_match):
        match = s.matches[number]
        if s.pairs[match.pair].tables:
            total = plus(total, times(joinable(s, match.pair, count), match.below))
    return total


@helper
def inside(s: State, first: int, end: int, block: int, fixed: bool) -> None:
    """Fill the values of the nodes from `first` to `end`, for a block of tokens.

    If `fixed`, weigh only each node's own fragment under the present cuts, without what fills it.
    """
    through = block > 1 and s.meta[0].unstored_rules
    for at in range(end - 1, first - 1, -1):
        node = s.work[at]
        if fixed and node.pair == NONE:
            continue
        if not fixed:
            for number in range(node.first_match + 1, node.end_match):
                match = s.matches[number]
                child, last = s.work[match.child], s.values[row(match.child, block)].draw
                if match.right != NONE:
                    last = s.matches[match.right].below
                if child.must_grow if match.right == NONE else child.must_cut:
                    last = ZERO
                match.below = times(s.matches[match.left].below, last)
        body = _body(s, at, 1, block, fixed)
        is_root = at == 0 or (fixed and node.cut)
        if block == 1 or not is_root:
            weigh_draw(s, 2 * at, node.rule, 1, _join(s, at, 1, fixed), body, body)
        if block > 1 and (is_root or through or not fixed):
            block_body = _body(s, at, block, block, fixed) if through else ONE
            join = _join(s, at, block, fixed)
            weigh_draw(s, 2 * at + 1, node.rule, block, join, body, block_body)


@inline
def analysis_chance(s: State, nodes: int, block: int) -> Scaled:
    """After a fixed pass: the frozen probability of the present cuts and the word."""
    total = ONE
    for at in range(nodes):
        if s.work[at].cut:
            total = times(total, s.values[row(at, block)].draw)
    return total


@helper
def sample_cuts(s: State, nodes: int, block: int, rng: Generator) -> None:
    """After a free pass: draw an analysis in proportion to its frozen probability."""
    s.work[0].cut, s.work[0].follow = True, NONE
    for at in range(nodes):
        node = s.work[at]
        if node.end == at + 1:
            continue
        count = block if node.cut else node.block
        stored = s.rules[node.rule].restaurant != NONE and (node.cut or not s.meta[0].pcfg)
        if node.follow == NONE and stored:
            node.follow = _sample_match(s, at, count, rng)
            count = 1
        if node.follow != NONE:
            follow(s, node.follow)
            continue
        child = at + 1
        while child < node.end:
            grow, halt = _grow_or_halt(s, child, count, block)
            below = s.work[child]
            below.cut = rng.random() < ratio(halt, plus(grow, halt))
            below.follow, below.block = NONE, count
            child = below.end


@inline
def _sample_match(s: State, at: int, count: int, rng: Generator) -> int:
    """A stored fragment to reuse, or NONE to compute one."""
    value, node = s.values[row(at, count)], s.work[at]
    if value.join == ZERO:
        return NONE
    total, point = plus(value.join, value.opening), rng.random()
    for number in range(node.whole_match, node.end_match):
        match = s.matches[number]
        if s.pairs[match.pair].tables:
            point -= ratio(times(joinable(s, match.pair, count), match.below), total)
            if point < 0.0:
                return number
    return NONE
