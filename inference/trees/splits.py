"""By token: splitting and merging the tables of one fragment, several at a time."""

import math

from numpy.random import Generator

from ..numerics.jit import helper, inline
from .bodies import grows, move_bodies, take_fragment
from .counts import TABLE, finish, new_table, record
from .moves import accepts
from .scaled import ONE, ZERO, Scaled, by, over, rising, times
from .seats import loose_table
from .state import MOST_PARTS, NONE, SMALL_WORD, State
from .store import has_room

LEAST_TAIL = 0.3
"""Sibuya's law with a smaller index would almost never give a part that fits."""


@inline
def _sibuya(index: float, limit: int, rng: Generator) -> int:
    """d with probability index · (1 − index)_(d − 1) / d!, or `limit` if it is no less."""
    point, surviving = rng.random(), 1.0
    for size in range(1, min(limit, 17)):
        surviving *= 1.0 - index / size
        if point >= surviving:
            return size
    if limit <= 17:
        return limit
    # The law is a Beta mixture of geometric ones.
    further = math.log(1.0 - rng.random()) / math.log1p(-rng.beta(index, 17.0 - index))
    return 17 + int(further) if further < limit - 17 else limit


@inline
def _mismatch(discount: float, part: int) -> Scaled:
    """w(d) / q(d), but for the constant 1 / index."""
    if discount >= LEAST_TAIL:
        return ONE
    return over(rising(1.0 - discount, part - 1), rising(1.0 - LEAST_TAIL, part - 1))


@helper
def _split_odds(s: State, root: int, kept: int, moved: int, parts: int, more: int) -> Scaled:
    """A split's ratio but for mismatches and bodies, in a state `more` tables past its start."""
    pair = s.pairs[s.work[root].pair]
    restaurant = s.restaurants[s.rules[pair.rule].restaurant]
    a, index = restaurant.discount, max(restaurant.discount, LEAST_TAIL)
    opening = restaurant.concentration + a * (restaurant.tables - more)
    odds = by(over(rising(kept + 1.0, moved), rising(kept - a, moved)), kept / (kept + moved))
    for part in range(parts):
        odds = by(odds, (opening + a * part) / (index * (pair.tables - more + part)))
    return odds


@inline
def _split(s: State, root: int, parts: int, rng: Generator) -> Scaled:
    number = s.work[root].pair
    discount = s.restaurants[s.rules[s.pairs[number].rule].restaurant].discount
    table = loose_table(s, number, rng)
    size, moved, odds = s.tables[table].customers, 0, ONE
    for _ in range(parts):
        part = _sibuya(max(discount, LEAST_TAIL), size - moved, rng)
        if part == size - moved:
            return ZERO
        moved += part
        odds = times(odds, _mismatch(discount, part))
        record(s, TABLE, new_table(s, number), part, part)
    record(s, TABLE, table, -moved, -moved)
    odds = times(odds, _split_odds(s, root, size - moved, moved, parts, parts))
    return times(odds, move_bodies(s, root, parts, rng))


@inline
def _merge(s: State, root: int, parts: int, rng: Generator) -> Scaled:
    pair = s.pairs[s.work[root].pair]
    if pair.tables <= parts:
        return ZERO
    discount = s.restaurants[s.rules[pair.rule].restaurant].discount
    table = loose_table(s, s.work[root].pair, rng)
    kept, moved = s.tables[table].customers, 0
    odds = move_bodies(s, root, -parts, rng)
    other, unseen, wanted = pair.first_table, pair.tables - 1, parts
    while wanted:
        if other != table:
            if rng.random() * unseen < wanted:
                part = s.tables[other].customers
                moved, wanted = moved + part, wanted - 1
                odds = times(odds, _mismatch(discount, part))
                record(s, TABLE, other, -part, -part)
            unseen -= 1
        other = s.tables[other].next
    record(s, TABLE, table, moved, moved)
    return over(ONE, times(odds, _split_odds(s, root, kept, moved, parts, 0)))


@helper
def split_or_merge(s: State, root: int, rng: Generator) -> None:
    """Split k tables off one table of the fragment in hand, or merge k into one, equally often.

    The one is chosen by size, and k is log-uniform. A split draws each part d from Sibuya's law q,
    which is nearly the model's own w(d) = (1 − a)_(d − 1) / d!. A merge takes k of the other
    tables uniformly. With t tables, a split that leaves m of n customers has the ratio
    w(m)/w(n) · m/n · Π_i (b + a(T + i)) w(d_i) / ((t + i) q(d_i)) · π/q of the k new bodies.
    """
    # A fragment that grows a child pays for it at each table, and so has few.
    power = 0.15 if grows(s, root) else 0.3
    scale = min(0.7 + power * math.log(s.pairs[s.work[root].pair].customers), math.log(MOST_PARTS))
    parts = int(math.exp(scale * rng.random()))
    odds = _split(s, root, parts, rng) if rng.random() < 0.5 else _merge(s, root, parts, rng)
    finish(s, odds != ZERO and accepts(s, odds, ONE, rng))


@helper
def split_tables(s: State, number: int, share: float, rng: Generator) -> bool:
    """`split_or_merge` the fragments that fit the word in hand; False if room runs out first.

    The word's own whole fragment gets one move or, given a `share`, more the more it is used.
    Others fit many words, and get a move from a tenth of them; in a sentence, only those at
    one random node do. A move leaves its fragment's
    customers as they are, so the schedule may depend on those.
    """
    word = s.words[number]
    own = int(math.log(word.tokens) / 2 + share * word.tokens) if share else 1
    bodies, is_large = 0, word.nodes > 2 * SMALL_WORD
    for at in range(word.nodes):
        node = s.work[at]
        more = (node.end_match - node.whole_match) * (node.end - at)
        bodies = max(bodies, more) if is_large else bodies + more
    if not has_room(s, 0, ((own + 8) * word.nodes + bodies) * MOST_PARTS):
        return False
    chosen = int(rng.random() * word.nodes) if is_large else NONE
    for at in range(word.nodes):
        if is_large and at not in (0, chosen):
            continue
        for match in range(s.work[at].whole_match, s.work[at].end_match):
            if s.pairs[s.matches[match].pair].customers < 2:
                continue
            moves = own
            if at or s.matches[match].open:
                moves = int(rng.random() < 0.1 and (at == chosen or not is_large))
            if moves:
                take_fragment(s, at, match)
            for _ in range(moves):
                split_or_merge(s, at, rng)
    return True
