"""By token: a piece is born, grows, shrinks or dies with all the words that could use it.

Take the piece `(N (A (V) able) ity)`. A token of *readability* may use it, or use `(N (A) ity)` and
`(A (V) able)`, or be stored whole at new tables that nobody shares. Each way draws *read* in the
same manner, so the posterior depends on how many tokens go each way, and not on which (Liang,
Jordan and Klein, 2010). One token at a time, those numbers drift very slowly. Here they move as
counts, and only then are the tokens dealt out.

A way is a pattern of cuts at the piece's inner nodes, as bits. The way of new tables comes last.
"""

import numpy as np
from numpy.random import Generator

from ..grammar.automaton import Ints
from ..numerics.jit import compiled, helper, inline
from .counts import FRESH, TABLE, finish, new_table, record
from .inside import inside
from .moves import accepts
from .pieces import MOST_NODES, Pieces, lowest_bit
from .rows import view
from .scaled import ONE, ZERO, Scaled, by, times
from .seats import choices, move_fragment
from .slots import cuts_of, take_slot, transfer
from .state import NONE, SMALL_WORD, State
from .store import has_room, intern_analysis, take_nodes

MOST_WAYS = 2 ** (MOST_NODES - 1) + 1
MOST_WALKS, MOST_STEPS, EFFORT = 12, 2048, 3
PLACE, SLOT, WAY, TOKENS = range(4)
"""The columns of a list of sites, which are tokens of one analysis that go one way."""


@compiled
def move_pieces(state: State, done: int, numbers: Ints, pieces: Pieces, rng: Generator) -> int:
    """For each piece, count the tokens that go each way, `_walk` between ways, and deal."""
    s, most_places = view(state), np.diff(pieces.starts).max()
    sites = np.empty((64 + 2 * most_places, 4), np.int64)
    before, after = np.empty(MOST_WAYS, np.int64), np.empty(MOST_WAYS, np.int64)
    pairs = np.empty((MOST_WAYS, SMALL_WORD), np.int64)
    for step in range(done, len(numbers)):
        number = numbers[step]
        room = 2 * SMALL_WORD * (MOST_WAYS + min(pieces.tokens[number], MOST_WALKS * MOST_STEPS))
        if not has_room(s, room, room):
            return step
        first, end, slots = pieces.starts[number], pieces.starts[number + 1], 0
        for place in range(first, end):
            slots += s.words[pieces.words[place]].slots
        if slots > len(sites):
            sites = np.empty((2 * slots, 4), np.int64)
        fresh, ways = _count_ways(s, pieces, first)
        found = _find_sites(s, pieces, first, end, fresh if ways > fresh else NONE, sites, rng)
        for way in range(ways):
            before[way] = 0
        for site in range(found):
            before[sites[site, WAY]] += sites[site, TOKENS]
        if found == 0 or ways == 1:
            continue
        _take_piece(s, pieces, first, fresh, pairs)
        for way in range(ways):
            after[way] = before[way]
        for _ in range(min(ways * (ways - 1) // 2, MOST_WALKS)):
            one = int(rng.random() * ways)
            other = (one + 1 + int(rng.random() * (ways - 1))) % ways
            tokens = after[one] + after[other]
            if tokens:
                steps = min(1 + int(EFFORT * tokens ** rng.random()), MOST_STEPS)
                _walk(s, pieces, first, fresh, pairs, after, one, other, steps, rng)
        _deal(s, pieces, fresh, ways, sites, found, before, after, rng)
    return len(numbers)


@inline
def _has(bits: int, node: int) -> bool:
    return bits >> node & 1 == 1


@inline
def _root(pieces: Pieces, place: int) -> int:
    return lowest_bit(pieces.covered[place])


@inline
def _on_spine(s: State, pieces: Pieces, place: int, node: int) -> bool:
    """Whether the piece covers this node of the word in hand, and has a variable below it."""
    below = (1 << s.work[node].end) - (1 << node)
    return _has(pieces.covered[place], node) and pieces.variables[place] & below != 0


@helper
def _count_ways(s: State, pieces: Pieces, place: int) -> tuple[int, int]:
    """The number of patterns of cuts, and of ways.

    New tables are a way only if a grown child is drawn as an open one would be, and if no rule
    recurs in the piece, since its own parts could then join those tables.
    """
    take_nodes(s, pieces.words[place])
    root, covered, patterns = _root(pieces, place), pieces.covered[place], 1
    has_fresh = not s.meta[0].pcfg and s.meta[0].table_price == 0.0
    for at in range(root, s.work[root].end):
        rule = s.work[at].rule
        if _on_spine(s, pieces, place, at):
            has_fresh &= s.rules[rule].restaurant != NONE
        if at > root and _has(covered, at):
            patterns *= 2
            for other in range(root, at):
                has_fresh &= not (_has(covered, other) and s.work[other].rule == rule)
    return patterns, patterns + has_fresh


@inline
def _is_alone(s: State, number: int, rng: Generator) -> bool:
    """Deal a seat to one more of a fragment's customers: does it have a table to itself?"""
    pair = s.pairs[number]
    _count_alone(s, number)
    alone = rng.random() * (pair.unseen - 1) < pair.alone - 1
    pair.unseen, pair.alone = pair.unseen - 1, pair.alone - alone
    return bool(alone)


@inline
def _count_alone(s: State, number: int) -> None:
    pair = s.pairs[number]
    if pair.unseen == 0:
        table, customers, tables, alone = pair.first_table, pair.customers, pair.tables, 0
        while customers > tables:
            size = s.tables[table].customers
            customers, tables, alone = customers - size, tables - 1, alone + (size == 1)
            table = s.tables[table].next
        pair.unseen, pair.alone = pair.customers + 1, alone + tables + 1
        pair.dealt_before, s.meta[0].dealt = s.meta[0].dealt, number + 1


@helper
def _tokens_alone(s: State, pieces: Pieces, place: int, tokens: int, rng: Generator) -> int:
    """How many of these tokens of the analysis in hand have new tables all down the spine."""
    root = _root(pieces, place)
    top, alone = s.pairs[s.work[root].pair], 0
    _count_alone(s, s.work[root].pair)
    if tokens == top.unseen - 1 or top.alone == 1:
        alone = top.alone - 1
        top.unseen, top.alone = top.unseen - tokens, 1
    else:
        # Each lone table goes to one of these tokens, or else to one of the other customers.
        for table in range(top.alone - 1):
            alone += rng.random() * (top.unseen - 1 - table) < tokens - alone
        top.unseen, top.alone = top.unseen - tokens, top.alone - alone
    for at in range(root + 1, s.work[root].end):
        if _on_spine(s, pieces, place, at):
            for _ in range(alone):
                alone -= not _is_alone(s, s.work[at].pair, rng)
    return alone


@helper
def _find_sites(
    s: State, pieces: Pieces, first: int, end: int, fresh: int, sites: Ints, rng: Generator
) -> int:
    """List the tokens that begin a fragment at the piece's root and go one of its ways."""
    found = 0
    for place in range(first, end):
        number, root = pieces.words[place], _root(pieces, place)
        word, covered, variables = s.words[number], pieces.covered[place], pieces.variables[place]
        # Dealing a slot's tokens may renumber the slots after it, so those come first.
        for slot in range(word.slots - 1, -1, -1):
            cuts, way, bit = cuts_of(s, number, slot), 0, 1
            if not _has(cuts, root):
                continue
            cuts -= 1 << root
            for at in range(root + 1, word.nodes):
                if _has(covered, at):
                    way, bit = way + bit * _has(cuts, at), 2 * bit
            tokens = s.slots[word.first_slot + slot].tokens
            if cuts & variables != variables:
                if fresh == NONE or cuts & (covered | variables):
                    continue
                take_slot(s, number, slot)
                way, tokens = fresh, _tokens_alone(s, pieces, place, tokens, rng)
            if tokens:
                sites[found, PLACE], sites[found, SLOT] = place, slot
                sites[found, WAY], sites[found, TOKENS] = way, tokens
                found += 1
    while s.meta[0].dealt:
        pair = s.pairs[s.meta[0].dealt - 1]
        s.meta[0].dealt, pair.unseen = pair.dealt_before, 0
    return found


@inline
def _cut_as(s: State, pieces: Pieces, place: int, way: int, open_variables: bool) -> None:
    """Give the word in hand a way's cuts at the piece's inner nodes and variables."""
    root = _root(pieces, place)
    s.work[root].cut = True
    for at in range(root + 1, s.work[root].end):
        if _has(pieces.covered[place], at):
            s.work[at].cut, way = way & 1 == 1, way >> 1
        elif _has(pieces.variables[place], at):
            s.work[at].cut = open_variables


@helper
def _take_piece(s: State, pieces: Pieces, place: int, fresh: int, pairs: Ints) -> None:
    """Take in hand a word that the piece fits, and note each way's fragments by node."""
    take_nodes(s, pieces.words[place])
    nodes = s.words[pieces.words[place]].nodes
    for at in range(nodes):
        s.work[at].cut = True
    for way in range(fresh + 1):
        _cut_as(s, pieces, place, way, True)
        intern_analysis(s, nodes)
        for at in range(nodes):
            pairs[way, at] = s.work[at].pair if _has(pieces.covered[place], at) else NONE


@helper
def _move_token(
    s: State,
    pieces: Pieces,
    place: int,
    pairs: Ints,
    way: int,
    is_fresh: bool,
    change: int,
    rng: Generator,
) -> Scaled:
    """Seat or unseat one token's share of the piece in hand, and give its π / q."""
    root = _root(pieces, place)
    end, total = s.work[root].end, ONE
    _cut_as(s, pieces, place, way, True)
    for at in range(root, end):
        node = s.work[at]
        node.fresh = is_fresh and _on_spine(s, pieces, place, at)
        node.pair, node.seated = pairs[way, at], False
    if change > 0:
        inside(s, root, end, 1, True)
    for step in range(end - root):
        at = root + step if change > 0 else end - 1 - step
        if s.work[at].cut and s.work[at].pair != NONE:
            total = times(total, move_fragment(s, at, change, False, True, rng))
    if total == ZERO:
        return ZERO
    if change < 0:
        inside(s, root, end, 1, True)
    return times(total, choices(s, root, end))


@helper
def _walk(
    s: State,
    pieces: Pieces,
    place: int,
    fresh: int,
    pairs: Ints,
    tokens: Ints,
    source: int,
    target: int,
    steps: int,
    rng: Generator,
) -> None:
    """Move tokens from one way to another, one by one, and turn back at each rejection.

    With k tokens at the source and m at the target, a step's ratio is (π'/q') / (π/q) · k/(m + 1).
    Keeping the direction (Gustafson, 1998) crosses n tokens in n steps, not in n².
    """
    for _ in range(steps):
        accepted = False
        if tokens[source]:
            before = _move_token(s, pieces, place, pairs, source, source == fresh, -1, rng)
            after = _move_token(s, pieces, place, pairs, target, target == fresh, 1, rng)
            accepted = accepts(s, by(after, tokens[source] / (tokens[target] + 1)), before, rng)
            finish(s, accepted)
        if accepted:
            tokens[source], tokens[target] = tokens[source] - 1, tokens[target] + 1
        else:
            source, target = target, source


@helper
def _make_tables(s: State, pieces: Pieces, place: int, change: int) -> None:
    """Make or remove the lone tables of the spine in hand, which the walk has only counted."""
    for at in range(s.words[pieces.words[place]].nodes):
        if _on_spine(s, pieces, place, at):
            pair = s.work[at].pair
            table = (
                new_table(s, pair) if change > 0 else s.tables[s.pairs[pair].first_table].previous
            )
            while change < 0 and s.tables[table].customers != 1:
                table = s.tables[table].previous
            record(s, TABLE, table, change, change)
            record(s, FRESH, s.rules[s.work[at].rule].restaurant, -change, 0)
    finish(s, True)


@helper
def _deal(
    s: State,
    pieces: Pieces,
    fresh: int,
    ways: int,
    sites: Ints,
    found: int,
    before: Ints,
    after: Ints,
    rng: Generator,
) -> None:
    """Let random tokens of each way that has shrunk go, at random, the ways that have grown."""
    leaving = 0
    for way in range(ways):
        after[way] -= before[way]
        leaving += max(after[way], 0)
    for site in range(found):
        place, slot, way = sites[site, PLACE], sites[site, SLOT], sites[site, WAY]
        if after[way] >= 0:
            continue
        number, tokens, chosen = pieces.words[place], sites[site, TOKENS], 0
        for drawn in range(min(tokens, -after[way])):
            chosen += rng.random() * (before[way] - drawn) < max(tokens, -after[way]) - chosen
        before[way], after[way] = before[way] - tokens, after[way] + chosen
        for _ in range(chosen):
            target, point = 0, int(rng.random() * leaving)
            while point >= after[target]:
                target, point = target + 1, point - max(after[target], 0)
            after[target], leaving = after[target] - 1, leaving - 1
            take_slot(s, number, slot)
            if way == fresh:
                _make_tables(s, pieces, place, -1)
            _cut_as(s, pieces, place, target, target != fresh)
            if target == fresh:
                intern_analysis(s, s.words[number].nodes)
                _make_tables(s, pieces, place, 1)
            transfer(s, number, slot, 1)
