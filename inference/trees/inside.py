"""The inside pass over the word in hand, with all counts frozen, and sampling cuts from it.

It sums over analyses by matching stored fragments and backing off to the base distribution (Cohn
and Blunsom, 2010). With a block of one it is the predictive probability of the word.
"""

import math

from numpy.random import Generator

from ..numerics.jit import helper, inline
from ..numerics.special import log_add, log_rising
from .counts import log_flip, log_joinable, log_rule
from .state import NONE, State
from .store import follow


@inline
def row(at: int, block: int) -> int:
    """Where a node's values for that many customers are."""
    return 2 * at + (block > 1)


@helper
def weigh_draw(
    s: State, into: int, rule: int, block: int, join: float, body: float, block_body: float
) -> None:
    """Fill a row of values: the chance that a block of draws all give one result.

    `join` is the weight of the tables that hold it. `body` is the chance of one computation's coins
    and children, and `block_body` that of a block of them, for a rule that is not stored.
    """
    meta, value, number = s.meta[0], s.values[into], s.rules[rule].restaurant
    if number == NONE:
        value.draw = value.grown = log_rule(s, rule, block) + block_body
        return
    restaurant = s.restaurants[number]
    discount, concentration = restaurant.discount, restaurant.concentration
    chosen = log_rule(s, rule, block if meta.per_rule else 1)
    opening = math.log(concentration + discount * restaurant.tables) + body
    if block > 1:
        opening += log_rising(1.0 - discount, block - 1)
        if meta.by_token:
            opening -= log_rising(1.0, block - 1)
    value.join, value.opening = join, opening if meta.per_rule else opening + chosen
    draw = log_add(join, value.opening) - log_rising(restaurant.customers + concentration, block)
    value.draw = draw + chosen if meta.per_rule else draw
    value.grown = log_rule(s, rule, block) + block_body if meta.pcfg else value.draw


@inline
def _grow_or_halt(s: State, child: int, times: int, block: int) -> tuple[float, float]:
    node, grow, halt = s.work[child], -math.inf, -math.inf
    if not node.must_cut:
        grow = log_flip(s, node.coin, True, times) + s.values[row(child, times)].grown
    if not node.must_grow:
        halt = log_flip(s, node.coin, False, times) + s.values[row(child, block)].draw
    return grow, halt


@helper
def _body(s: State, at: int, times: int, block: int, fixed: bool) -> float:
    total, child = 0.0, at + 1
    while child < s.work[at].end:
        node = s.work[child]
        if not fixed:
            grow, halt = _grow_or_halt(s, child, times, block)
            total += log_add(grow, halt)
        else:
            total += log_flip(s, node.coin, not node.cut, times)
            total += 0.0 if node.cut else s.values[row(child, times)].grown
        child = node.end
    return total


@helper
def _join(s: State, at: int, times: int, fixed: bool) -> float:
    node = s.work[at]
    if fixed:
        return log_joinable(s, node.pair, times)
    total = -math.inf
    for number in range(node.whole_match, node.end_match):
        match = s.matches[number]
        if s.pairs[match.pair].tables:
            total = log_add(total, log_joinable(s, match.pair, times) + match.below)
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
                last = s.values[row(match.child, block)].draw
                if match.right != NONE:
                    last = s.matches[match.right].below
                child = s.work[match.child]
                if child.must_grow if match.right == NONE else child.must_cut:
                    last = -math.inf
                match.below = s.matches[match.left].below + last
        body = _body(s, at, 1, block, fixed)
        is_root = at == 0 or (fixed and node.cut)
        if block == 1 or not is_root:
            weigh_draw(s, 2 * at, node.rule, 1, _join(s, at, 1, fixed), body, body)
        if block > 1 and (is_root or through or not fixed):
            block_body = _body(s, at, block, block, fixed) if through else 0.0
            join = _join(s, at, block, fixed)
            weigh_draw(s, 2 * at + 1, node.rule, block, join, body, block_body)


@helper
def log_analysis(s: State, nodes: int, block: int) -> float:
    """After a fixed pass: the frozen log probability of the present cuts and the word."""
    total = 0.0
    for at in range(nodes):
        if s.work[at].cut:
            total += s.values[row(at, block)].draw
    return total


@helper
def sample_cuts(s: State, nodes: int, block: int, rng: Generator) -> None:
    """After a free pass: draw an analysis in proportion to its frozen probability."""
    s.work[0].cut, s.work[0].follow = True, NONE
    for at in range(nodes):
        node = s.work[at]
        if node.end == at + 1:
            continue
        times = block if node.cut else node.block
        stored = s.rules[node.rule].restaurant != NONE and (node.cut or not s.meta[0].pcfg)
        if node.follow == NONE and stored:
            node.follow = _sample_match(s, at, times, rng)
            times = 1
        if node.follow != NONE:
            follow(s, node.follow)
            continue
        child = at + 1
        while child < node.end:
            grow, halt = _grow_or_halt(s, child, times, block)
            below = s.work[child]
            below.cut = rng.random() * (1.0 + math.exp(grow - halt)) < 1.0
            below.follow, below.block = NONE, times
            child = below.end


@inline
def _sample_match(s: State, at: int, times: int, rng: Generator) -> int:
    """A stored fragment to reuse, or NONE to compute one."""
    value, node = s.values[row(at, times)], s.work[at]
    if value.join == -math.inf:
        return NONE
    total, point = log_add(value.join, value.opening), rng.random()
    for number in range(node.whole_match, node.end_match):
        match = s.matches[number]
        if s.pairs[match.pair].tables:
            point -= math.exp(log_joinable(s, match.pair, times) + match.below - total)
            if point < 0.0:
                return number
    return NONE
