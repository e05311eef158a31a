"""One sweep: from a plain state, through every utterance and label, back to a plain state."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..numerics.jit import compiled, helper, inline
from ..numerics.special import log_rising
from .blocks import resample_blocks
from .chart import Chart
from .moves import ACCEPTED, SEATS_FULL, Builder, resample_row, reseat_dishes
from .runs import Runs
from .seating import Codes, Seats, new_row, recount, tempered
from .sites import Block
from .trie import NONE, Ints, Records, Rules, Trie, plant


class Analyses(NamedTuple):
    """Every row's body and frontier, the utterances' first; see `seating`.

    Row r has `events[ends[r] : ends[r + 1]]` and `symbols[symbol_ends[r] : symbol_ends[r + 1]]`.
    """

    events: Codes
    ends: Ints
    symbols: Codes
    symbol_ends: Ints


@compiled
def sweep(
    trie: Trie,
    chart: Chart,
    seats: Seats,
    builder: Builder,
    runs: Runs,
    block: Block,
    rules: Rules,
    lists: Records,
    state: Analyses,
    utterances: int,
    labels: bool,
    visits: float,
    tally: Ints,
    rng: np.random.Generator,
) -> int:
    """Resample each utterance and each label; then, unless `visits` is 0, dishes and blocks.

    Gives ACCEPTED, or what ran out of room; `tally` counts how the first two moves went.
    Utterances that have no analysis yet are taken in the order of the corpus.
    """
    _load(trie, seats, rules, state, utterances)
    order = np.empty(len(seats.events), np.int32)
    outcome = _resample_rows(
        trie, chart, seats, builder, order, utterances, len(state.events) > 0, labels, tally, rng
    )
    # The dishes' Gibbs step has no tempered form.
    if outcome == ACCEPTED and visits and seats.size[0].power == 1.0:
        reseat_dishes(seats, utterances, order, rng)
    for kind in lists:
        if outcome == ACCEPTED and visits:
            outcome = resample_blocks(
                trie, chart, seats, builder, runs, block, kind, utterances, visits, rng
            )
    return SEATS_FULL if trie.size[0].full else outcome


@compiled
def gather(seats: Seats, utterances: int) -> Analyses:
    """The utterances and the open tables, numbered afresh."""
    numbers = np.empty(seats.size[0].rows, np.int64)
    rows = events = symbols = 0
    for index in range(seats.size[0].rows):
        row, numbers[index] = seats.rows[index], rows
        if index < utterances or row.size:
            rows += 1
            events += row.body_end - row.body
            symbols += row.front_end - row.front
    ends, symbol_ends = np.zeros(rows + 1, np.int64), np.zeros(rows + 1, np.int64)
    out = Analyses(np.zeros(events, np.int32), ends, np.zeros(symbols, np.int32), symbol_ends)
    events = symbols = 0
    for index in range(seats.size[0].rows):
        row = seats.rows[index]
        if index < utterances or row.size:
            for position in range(row.body, row.body_end):
                event = seats.events[position]
                out.events[events] = event if event >= 0 else ~numbers[~event]
                events += 1
            for position in range(row.front, row.front_end):
                out.symbols[symbols] = seats.symbols[position]
                symbols += 1
            ends[numbers[index] + 1], symbol_ends[numbers[index] + 1] = events, symbols
    return out


@compiled
def log_choices(outcomes: Records, urns: Records, counts: Ints) -> float:
    """The log probability of outcomes with these counts: a Dirichlet-multinomial for each urn."""
    total = 0.0
    for event in range(len(counts)):
        outcome, count = outcomes[event], counts[event]
        urn = urns[outcome.urn]
        # An urn's outcomes need not be adjacent, so its running count is kept in the urn.
        if count and urn.active:
            total += log_rising(outcome.prior, count) - log_rising(urn.prior + urn.count, count)
            urn.count += count
        elif count:
            total += count * np.log(outcome.prior / urn.prior)
    return total


@inline
def _resample_rows(
    trie: Trie,
    chart: Chart,
    seats: Seats,
    builder: Builder,
    order: Codes,
    utterances: int,
    shuffle: bool,
    labels: bool,
    tally: Ints,
    rng: np.random.Generator,
) -> int:
    """Visit the utterances, and then the labels.

    A label's move changes only tables with a shorter frontier or a lower level, so visiting them
    from the top down, each rank in random order, leaves the posterior as it is.
    """
    for index in range(utterances):
        order[index] = utterances - 1 - index
    count, rank = utterances, len(seats.due) if labels else 0
    while True:
        for left in range(count, 0, -1):
            pick = int(rng.random() * left) if shuffle else left - 1
            index, order[pick] = order[pick], order[left - 1]
            outcome = resample_row(trie, chart, seats, builder, index, rng)
            if outcome > ACCEPTED:
                return outcome
            tally[outcome] += 1
        if rank == 0:
            return ACCEPTED
        count, rank = 0, rank - 1
        table = seats.due[rank]
        while table != NONE:
            if seats.rows[table].size:
                order[count] = table
                count += 1
            table = seats.rows[table].next_due


@helper
def _load(trie: Trie, seats: Seats, rules: Rules, state: Analyses, utterances: int) -> None:
    size = seats.size[0]
    plant(trie, rules)
    for event in range(size.outcomes):
        seats.outcomes[event].count = 0
        trie.rules[event].weight = tempered(seats, seats.outcomes[event].prior)
    for urn in range(len(seats.urns)):
        seats.urns[urn].count = seats.urns[urn].tables = 0
    for rank in range(len(seats.due)):
        seats.due[rank] = NONE
    size.rows, size.dishes = 0, size.outcomes
    size.events, size.symbols = len(state.events), len(state.symbols)
    for position in range(size.events):
        seats.events[position] = state.events[position]
    for position in range(size.symbols):
        seats.symbols[position] = state.symbols[position]
    for row in range(len(state.ends) - 1):
        front, front_end = state.symbol_ends[row], state.symbol_ends[row + 1]
        new_row(seats, state.ends[row], state.ends[row + 1], front, front_end)
    for row in range(utterances):
        recount(trie, seats, row, 1)
