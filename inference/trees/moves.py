"""The moves. Each leaves the posterior over seatings invariant, and acts on the word in hand.

By token, only counts are kept: x_s tokens of the word under analysis s, and the table sizes n_k of
each fragment f. The target is then the joint times Π 1/x_s! · Π_f n_f! / Π_k n_k!.
"""

import math

from numpy.random import Generator

from ..numerics.jit import helper, inline
from ..numerics.special import log_rising
from .counts import TABLE, finish, new_table, record
from .inside import inside, log_analysis, row, sample_cuts
from .seats import log_choices, loose_table, move_fragment, move_word
from .slots import find_slot, slot_of_random_token, take_slot, transfer
from .state import NONE, State
from .store import follow, intern_analysis


@inline
def _accepts(log_ratio: float, rng: Generator) -> bool:
    return log_ratio >= 0.0 or rng.random() < math.exp(log_ratio)


@helper
def seat_analysis(s: State, nodes: int, block: int, weigh: bool, rng: Generator) -> float:
    """Seat a block under the cuts in hand, and return log(π / q) of its tables."""
    intern_analysis(s, nodes)
    inside(s, 0, nodes, block, True)
    weight = move_word(s, nodes, block, weigh, rng)
    return weight + log_choices(s, 0, nodes) if weigh else 0.0


@helper
def _unseat_slot(s: State, word: int, slot: int, block: int, weigh: bool, rng: Generator) -> float:
    """Unseat a block, and return what `seat_analysis` would have for putting it back."""
    nodes = s.words[word].nodes
    take_slot(s, word, slot)
    weight = move_word(s, nodes, -block, weigh, rng)
    if not weigh or weight == math.inf:
        return weight
    inside(s, 0, nodes, block, True)
    return weight + log_choices(s, 0, nodes)


@helper
def propose_cuts(s: State, nodes: int, block: int, rng: Generator) -> float:
    """Draw cuts from the inside pass, and return the log of its total."""
    inside(s, 0, nodes, block, False)
    sample_cuts(s, nodes, block, rng)
    return float(s.values[row(0, block)].draw)


@helper
def reseat(s: State, number: int, rng: Generator) -> None:
    """Remove a whole type, or by token a random token, and draw its analysis and tables afresh.

    The proposal q freezes all counts. The acceptance ratio is (π'/q') / (π/q), which is one
    unless the word uses some count twice, as when a category recurs in it.
    """
    word = s.words[number]
    block = 1 if s.meta[0].by_token else word.tokens
    slot, weigh = slot_of_random_token(s, number, rng), word.repeats != 0
    before = _unseat_slot(s, number, slot, block, weigh, rng)
    if weigh:
        before -= log_analysis(s, word.nodes, block)
    if word.nodes > 1 and s.meta[0].can_halt:
        propose_cuts(s, word.nodes, block, rng)
    after = seat_analysis(s, word.nodes, block, weigh, rng)
    if weigh:
        after -= log_analysis(s, word.nodes, block)
    accepted = not weigh or _accepts(after - before, rng)
    finish(s, accepted)
    if accepted:
        transfer(s, number, slot, block)


@helper
def shift_tokens(s: State, number: int, rng: Generator) -> None:
    """By token: move d tokens from one of a word's analyses to another.

    The source is uniform over the k analyses in use. The target has one cut changed, or all drawn
    afresh, and d has a heavy-tailed law that ignores the state, so both are symmetric. The ratio is
    (π'/q') / (π/q) · k/k' · x! x'! / ((x − d)! (x' + d)!).
    """
    word = s.words[number]
    source = int(rng.random() * word.slots)
    point = rng.random()
    if rng.random() < 0.5:
        block = int((word.tokens + 1.0) ** point)
    else:
        block = int(1.0 / (1.0 - point * word.tokens / (word.tokens + 1.0)))
    staying = s.slots[word.first_slot + source].tokens - block
    if staying < 0:
        return
    before = _unseat_slot(s, number, source, block, True, rng)
    if word.nodes > 2 and rng.random() < 0.5:
        for at in range(1, word.nodes):
            s.work[at].cut = rng.random() < 0.5
    else:
        node = s.work[1 + int(rng.random() * (word.nodes - 1))]
        node.cut = not node.cut
    target, accepted = find_slot(s, number), False
    if target != source and before < math.inf:
        there = 0 if target == NONE else s.slots[word.first_slot + target].tokens
        slots_after = word.slots + int(there == 0) - int(staying == 0)
        ratio = seat_analysis(s, word.nodes, block, True, rng) - before
        ratio += log_rising(staying + 1.0, block) - log_rising(there + 1.0, block)
        accepted = _accepts(ratio + math.log(word.slots / slots_after), rng)
    finish(s, accepted)
    if accepted:
        transfer(s, number, source, block)


@helper
def take_fragment(s: State, root: int, match: int) -> None:
    """Take in hand the fragment that a match names, and mark the nodes below it as outside."""
    s.work[root].cut, s.work[root].follow = True, match
    for at in range(root + 1, s.work[root].end):
        s.work[at].follow = NONE
    for at in range(root, s.work[root].end):
        node = s.work[at]
        node.pair = NONE
        if node.follow != NONE:
            node.pair = s.matches[node.follow].pair
            follow(s, node.follow)


@helper
def _log_split(s: State, root: int, kept: int, part: int) -> float:
    """The ratio for splitting a table into `kept` and `part`, but for its new table's body."""
    pair = s.pairs[s.work[root].pair]
    restaurant = s.restaurants[s.rules[pair.rule].restaurant]
    a, whole = restaurant.discount, kept + part
    # With w(n) = (1 − a)_(n − 1) / n!, this is w(kept) · w(part) / w(whole).
    sizes = log_rising(1.0 - a, part - 1) - log_rising(1.0, part)
    sizes += log_rising(kept + 1.0, part) - log_rising(kept - a, part)
    proposed = (part**-0.5 - (part + 1) ** -0.5) / (1.0 - whole**-0.5)
    opening = restaurant.concentration + a * restaurant.tables
    return sizes + math.log(opening * kept / (whole * pair.tables * proposed))


@helper
def _move_body(s: State, root: int, sign: int, rng: Generator) -> float:
    """Add or remove what one table of the fragment in hand computed; return its log(π / q)."""
    end = s.work[root].end
    for at in range(root, end):
        s.work[at].seated = False
    if sign > 0:
        inside(s, root + 1, end, 1, True)
    weight = move_fragment(s, root, sign, True, True, rng)
    if sign < 0:
        inside(s, root + 1, end, 1, True)
    return weight + log_choices(s, root + 1, end)


@helper
def split_or_merge(s: State, root: int, rng: Generator) -> None:
    """By token: split a table of the fragment in hand, or merge two, with equal chance.

    A split takes a table by size and cuts off d customers with chance q(d), about d^−1.5. A merge
    takes a table by size and gives it one of the t others. A split's ratio is
    (b + aT) · w(n − d) w(d) / w(n) · (n − d) / (n · t · q(d)) · π/q of the new table's body.
    """
    number = s.work[root].pair
    pair, splitting = s.pairs[number], rng.random() < 0.5
    if not splitting and pair.tables == 1:
        return
    table = loose_table(s, number, rng)
    size = s.tables[table].customers
    if splitting:
        if size == 1:
            return
        part = min(int((1.0 - rng.random() * (1.0 - size**-0.5)) ** -2), size - 1)
        ratio = _log_split(s, root, size - part, part)
        record(s, TABLE, table, -part, -part)
        record(s, TABLE, new_table(s, number), part, part)
        ratio += _move_body(s, root, 1, rng)
    else:
        other, skip = pair.first_table, int(rng.random() * (pair.tables - 1))
        while other == table or skip > 0:
            skip -= other != table
            other = s.tables[other].next
        part = s.tables[other].customers
        ratio = -_move_body(s, root, -1, rng)
        record(s, TABLE, other, -part, -part)
        record(s, TABLE, table, part, part)
        ratio -= _log_split(s, root, size, part)
    finish(s, _accepts(ratio, rng))
