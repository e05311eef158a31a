"""Split, merge or shift a boundary in all its tokens at once (after Liang, Jordan and Klein, 2010).

One utterance at a time, a frequent word can hardly be taken apart: each token is held by the rest.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..numerics.jit import helper, inline
from ..numerics.special import log_add
from .chart import SUM, Chart, inside, log_inside
from .moves import (
    ACCEPTED,
    CHART_FULL,
    REJECTED,
    SEATS_FULL,
    Builder,
    freeze,
    has_room,
    propose,
    share_tables,
    weigh,
)
from .runs import Runs, read_runs, same_text, write_runs
from .seating import Seats, dish_at, dish_mass, new_row, recount, tempered
from .sites import MOST_OPENED, Block, find_block, recut
from .trie import NONE, Trie, follow, wide

REACH = 4
"""The two cuts that change together are fewer than this many symbols apart."""


@helper
def resample_blocks(
    trie: Trie,
    chart: Chart,
    seats: Seats,
    builder: Builder,
    runs: Runs,
    block: Block,
    kind: Any,
    utterances: int,
    visits: float,
    rng: np.random.Generator,
) -> int:
    """Visit each block of one list about `visits` times.

    Each site leads to its block of m sites with probability 2/m, and no move changes m.
    Gives ACCEPTED, or what ran out of room.
    """
    length = read_runs(seats, runs, kind, utterances)
    if length == 1:
        return ACCEPTED
    for _ in range(math.ceil(visits / 2 * REACH * length)):
        place = REACH + int(rng.random() * REACH * (length - 1))
        first, most = place // REACH, 2 / (1.0 - rng.random())
        sites = find_block(runs, block, first, first + place % REACH, most)
        if sites > 1:
            outcome = resample_block(trie, chart, seats, builder, runs, block, kind, sites, rng)
            if outcome > ACCEPTED:
                return outcome
    return ACCEPTED if write_runs(seats, runs, kind, utterances) else SEATS_FULL


@helper
def resample_block(
    trie: Trie,
    chart: Chart,
    seats: Seats,
    builder: Builder,
    runs: Runs,
    block: Block,
    kind: Any,
    sites: int,
    rng: np.random.Generator,
) -> int:
    """Give every site of a block a form, and every unit in them a seat.

    The units leave the counts. The proposal q draws how many sites take each form from a close
    guess at the marginal (`_weigh_counts`), picks those sites uniformly, and seats their units in
    turn (`_seat_units`). It is accepted with probability (p'/p)^power · q/q', where p is the exact
    probability of the seats given the other counts. An unchanged count is not worth going on with.
    """
    size = seats.size[0]
    if not has_room(trie, seats, 2, 10 * sites):
        return SEATS_FULL
    before = 0
    for site in range(sites):
        other = site + int(rng.random() * (sites - site))
        block.starts[site], block.starts[other] = block.starts[other], block.starts[site]
        block.forms[site], block.forms[other] = block.forms[other], block.forms[site]
        before += block.forms[site]
    old = _body(seats, runs, block, kind, sites)
    log_old, closed = recount(trie, seats, old, -1)

    freeze(trie, seats, builder, kind.unit)
    trie.groups[size.categories + kind.unit].places = 0
    possible = _look_up_pieces(trie, chart, seats, runs, block, kind)
    if possible == CHART_FULL:
        return CHART_FULL
    after = _weigh_counts(seats, block, kind, sites, rng) if possible else before
    if after == before:
        recount(trie, seats, old, 1)
        size.rows, size.events = old, seats.rows[old].body
        return REJECTED

    for position in range(closed - 1, 0, -1):
        weigh(trie, seats, seats.queue[position], True)
    log_ratio = _log_each(block, sites, before) - _log_each(block, sites, after)
    new, left = old, after
    for draw in range(2):
        if draw:
            for site in range(sites):
                block.forms[site] = rng.random() * (sites - site) < left
                left -= block.forms[site]
            new = _body(seats, runs, block, kind, sites)
        outcome, log_seats = _seat_units(
            trie, chart, seats, builder, runs, block, kind, new, draw > 0, rng
        )
        if outcome != ACCEPTED:
            recount(trie, seats, old, 1)
            return outcome
        log_ratio += -log_seats if draw else log_seats
    log_new, _ = recount(trie, seats, new, 1)

    log_ratio += size.power * (log_new - log_old)
    if log_ratio >= 0 or rng.random() < math.exp(log_ratio):
        recut(runs, block, sites, seats.events[seats.rows[new].body : seats.rows[new].body_end])
        return ACCEPTED
    recount(trie, seats, new, -1)
    recount(trie, seats, old, 1)
    return REJECTED


@helper
def _body(seats: Seats, runs: Runs, block: Block, kind: Any, sites: int) -> int:
    """A row of the sites' seats, with the rule `more` between two units of one site."""
    size, start = seats.size[0], seats.size[0].events
    for site in range(sites):
        form = block.forms[site]
        for piece in block.pieces[block.bounds[form] : block.bounds[form + 1]]:
            if piece.low:
                seats.events[size.events] = kind.more
                size.events += 1
            seats.events[size.events] = ~runs.tokens[block.starts[site] + piece.low].table
            size.events += 1
    return new_row(seats, start, size.events, 0, 0)


@inline
def _look_up_pieces(
    trie: Trie, chart: Chart, seats: Seats, runs: Runs, block: Block, kind: Any
) -> int:
    """Find each piece's dish, and the frozen weight of a new table. REJECTED if one has none."""
    start = block.starts[0]
    for index in range(block.bounds[2] - 1, -1, -1):
        piece = block.pieces[index]
        text = runs.text[start + piece.low : start + piece.high]
        if not inside(trie, chart, text, SUM):
            return CHART_FULL
        piece.log_new, piece.same = log_inside(chart, kind.unit, len(text)), index
        if piece.log_new == -np.inf:
            return REJECTED
        for later in block.pieces[index + 1 : block.bounds[2]]:
            is_as_long = later.high - later.low == len(text)
            if is_as_long and same_text(runs, start + piece.low, start + later.low, len(text)):
                later.same = index
        node = wide(text[0])
        for symbol in text[1:]:
            node = NONE if node == NONE else follow(trie, node, symbol)
        piece.dish = NONE if node == NONE else dish_at(trie, seats, node, kind.unit)
        piece.mass = 0.0 if piece.dish == NONE else dish_mass(seats, seats.outcomes[piece.dish])
    return ACCEPTED


@inline
def _weigh_counts(
    seats: Seats, block: Block, kind: Any, sites: int, rng: np.random.Generator
) -> int:
    """Weigh each number of sites in form 1, and draw one.

    The weights are exact but for two things: new tables' labels are frozen, and the discounts
    are reckoned as if no piece opened a second table.
    """
    power, weights, pieces, bounds = seats.size[0].power, block.weights, block.pieces, block.bounds
    restaurant, more = seats.urns[seats.size[0].categories + kind.unit], seats.outcomes[kind.more]
    customers, rules = restaurant.prior + restaurant.count, seats.urns[more.urn]
    for piece in pieces[: bounds[2]]:
        piece.count, piece.log_first = 0, piece.log_new / power + math.log(customers)
        piece.later = piece.mass + math.exp(piece.log_first)
        if piece.mass > 0:
            piece.log_first = math.log(piece.later)
        else:
            piece.later -= restaurant.discount
    for piece in pieces[: bounds[1]]:
        pieces[piece.same].count += sites
    joints, weights[0], best = sites * (bounds[1] - 1), 0.0, 0.0
    for count in range(sites):
        ratio, log_ratio = 1.0, 0.0
        for index in range(bounds[2]):
            piece, leaves = pieces[pieces[index].same], index < bounds[1]
            piece.count, joints = piece.count - leaves, joints - (leaves and pieces[index].low > 0)
            weight = piece.later + piece.count if piece.count else 1.0
            if not piece.count:
                log_ratio += -piece.log_first if leaves else piece.log_first
            if pieces[index].low:
                weight *= (more.prior + more.count + joints) / (rules.prior + rules.count + joints)
                weight /= customers + sites + joints
                joints += not leaves
            piece.count += not leaves
            ratio = ratio / weight if leaves else ratio * weight
        ratio = tempered(seats, ratio) * (sites - count) / (count + 1)
        weights[count + 1] = weights[count] + power * log_ratio + math.log(ratio)
        best = max(best, weights[count + 1])
    total, chosen = 0.0, 0
    for count in range(sites + 1):
        weight = math.exp(weights[count] - best)
        total += weight
        if weight > 0 and rng.random() * total <= weight:
            chosen = count
    return chosen


@inline
def _log_each(block: Block, sites: int, count: int) -> float:
    """The log weight of proposing one particular set of that many sites."""
    return float(block.weights[count]) + math.lgamma(count + 1.0) + math.lgamma(sites - count + 1.0)


@inline
def _seat_units(
    trie: Trie,
    chart: Chart,
    seats: Seats,
    builder: Builder,
    runs: Runs,
    block: Block,
    kind: Any,
    index: int,
    draw: bool,
    rng: np.random.Generator,
) -> tuple[int, float]:
    """Draw the seats of a row, or else read them, and give the log probability of drawing them.

    A unit joins a table of its piece with weight (n − a)/(N + b), where n counts the block's
    earlier units too, or opens one with a label from the chart. New labels may share tables.
    """
    row, rows, size = seats.rows[index], seats.rows, seats.size[0]
    discount = seats.urns[size.categories + kind.unit].discount
    factor = trie.groups[size.categories + kind.unit].factor
    outcome, log_chance, opened, site, turn, end = ACCEPTED, 0.0, 0, -1, 0, 0
    position = row.body
    while position < row.body_end:
        if turn == end:
            site += 1
            turn, end = block.bounds[block.forms[site]], block.bounds[block.forms[site] + 1]
        else:
            position += 1
        same, own = block.pieces[turn].same, ~wide(seats.events[position])
        piece, total, chosen, weight = block.pieces[same], 0.0, NONE, 0.0
        listed = NONE if piece.dish == NONE else wide(seats.outcomes[piece.dish].first_table)
        unseen = opened
        while listed != NONE or unseen:
            if listed != NONE:
                table, counts, listed = listed, rows[listed].size > 0, rows[listed].next_in_dish
            else:
                unseen -= 1
                table, counts = block.opened[unseen, 0], block.opened[unseen, 1] == same
            if counts:
                share = factor * tempered(seats, rows[table].size + rows[table].uses - discount)
                total += share
                if rng.random() * total <= share if draw else table == own:
                    chosen, weight = table, share
        log_total = log_add(math.log(total), piece.log_new) if total else piece.log_new
        if draw and rng.random() < math.exp(piece.log_new - log_total):
            chosen = NONE
        if chosen != NONE:
            log_chance += math.log(weight) - log_total
        elif opened == MOST_OPENED:
            outcome = REJECTED
            break
        elif draw and not has_room(trie, seats, len(builder.scratch), len(builder.scratch)):
            outcome = SEATS_FULL
            break
        else:
            chosen = own
            if draw:
                text = runs.text[block.starts[0] + piece.low : block.starts[0] + piece.high]
                chosen = _new_table(trie, chart, seats, builder, kind.unit, text, rng)
            block.opened[opened, 0], block.opened[opened, 1] = chosen, same
            opened, log_chance = opened + 1, log_chance + rows[chosen].log_weight - log_total
        rows[chosen].uses += 1
        seats.events[position] = ~chosen
        position, turn = position + 1, turn + 1
    for event in seats.events[row.body : position]:
        if event < 0:
            rows[~event].uses = 0
    for table in range(opened):
        seats.queue[table] = block.opened[table, 0]
    return outcome, log_chance + share_tables(trie, seats, opened, draw, rng)


@inline
def _new_table(
    trie: Trie,
    chart: Chart,
    seats: Seats,
    builder: Builder,
    category: int,
    text: Any,
    rng: np.random.Generator,
) -> int:
    size = seats.size[0]
    first, front = size.rows, size.symbols
    # The chart has held this text before, so it has room.
    inside(trie, chart, text, SUM)
    table = propose(trie, chart, seats, builder, category, len(text), True, rng)
    seats.rows[table].front = front
    for made in range(first, size.rows):
        weigh(trie, seats, made, True)
    return table
