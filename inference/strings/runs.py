"""The runs of a list, such as the words under `Words`, laid end to end and indexed by content.

A list is a category that is not stored and has just two rules: one stored unit, or one more unit
beside itself. In a body, a run of n units is n seats, n − 1 times the rule `more`, and `last`.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ..numerics.jit import helper, inline
from .seating import Codes, Seats
from .trie import NONE, Records, record, wide

LIST = record(long="unit more last grows_left")
TOKEN = record(narrow="table stop")
"""The unit that starts at a position. Where none does, `stop` is 0."""
ENTRY = record(narrow="bucket next previous")
GAP = -1
"""The symbol before and after each run. It is a token with no table."""


class Runs(NamedTuple):
    """Entry 2p is the token at position p, and entry 2p + 1 is that token with the next."""

    text: Codes
    tokens: Records
    entries: Records
    buckets: Codes


def new_runs(symbols: int) -> Runs:
    """Room for the runs in a corpus of that many symbols."""
    room = 2 * symbols + 1
    buckets = np.empty(1 << symbols.bit_length(), np.int32)
    return Runs(np.zeros(room, np.int32), np.zeros(room, TOKEN), np.zeros(2 * room, ENTRY), buckets)


@helper
def read_runs(seats: Seats, runs: Runs, kind: Any, utterances: int) -> int:
    """Lay out a list's runs from every utterance and open table, and give their total length."""
    length = _lay(runs, 0, GAP, NONE, 1)
    for index in range(seats.size[0].rows):
        row = seats.rows[index]
        position = row.body if index < utterances or row.size else row.body_end
        while position < row.body_end:
            end = _run_end(seats.events, position, kind)
            for event in seats.events[position:end]:
                if event < 0:
                    table = seats.rows[~event]
                    owner, stop = ~wide(event), length + table.front_end - table.front
                    for symbol in seats.symbols[table.front : table.front_end]:
                        length, owner, stop = _lay(runs, length, symbol, owner, stop), NONE, 0
            if end > position:
                length = _lay(runs, length, GAP, NONE, length + 1)
            position = max(end, position + 1)
    for bucket in range(len(runs.buckets)):
        runs.buckets[bucket] = NONE
    refile(runs, 0, length)
    return length


@helper
def write_runs(seats: Seats, runs: Runs, kind: Any, utterances: int) -> bool:
    """Give each row that has runs a new body with their present tokens. False without room."""
    size, events, start = seats.size[0], seats.events, 1
    for index in range(size.rows):
        row, first, to = seats.rows[index], start, size.events
        position = row.body if index < utterances or row.size else row.body_end
        if to + row.body_end - row.body + 2 * (row.front_end - row.front) > len(events):
            return False
        while position < row.body_end:
            end = _run_end(events, position, kind)
            if end == position:
                events[to], to, position = events[position], to + 1, position + 1
                continue
            units, at = 0, start
            while runs.text[at] != GAP:
                units, at = units + 1, wide(runs.tokens[at].stop)
            for unit in range(units):
                rule = to + (unit if kind.grows_left else 2 * unit)
                events[rule] = kind.more if unit + 1 < units else kind.last
                events[rule + (units if kind.grows_left else 1)] = ~runs.tokens[start].table
                start = wide(runs.tokens[start].stop)
            to, position, start = to + 2 * units, end, start + 1
        if start > first:
            row.body, row.body_end, size.events = size.events, to, to
    return True


@helper
def refile(runs: Runs, start: int, end: int) -> None:
    """Bring the entries of these positions up to date with their tokens."""
    for position in range(start, end):
        cut = wide(runs.tokens[position].stop)
        for index in range(2 * position, 2 * position + 2):
            entry = runs.entries[index]
            if entry.bucket != NONE:
                if entry.previous == NONE:
                    runs.buckets[entry.bucket] = entry.next
                else:
                    runs.entries[entry.previous].next = entry.next
                if entry.next != NONE:
                    runs.entries[entry.next].previous = entry.previous
                entry.bucket = NONE
            if cut and runs.text[position] != GAP and (index % 2 == 0 or runs.text[cut] != GAP):
                stop = wide(runs.tokens[cut].stop) if index % 2 else cut
                entry.bucket = bucket_of(runs, position, cut, stop)
                entry.previous, entry.next = NONE, runs.buckets[entry.bucket]
                if entry.next != NONE:
                    runs.entries[entry.next].previous = index
                runs.buckets[entry.bucket] = index


@inline
def bucket_of(runs: Runs, start: int, cut: int, stop: int) -> int:
    """Where a stretch of text is filed if its first token ends at `cut`."""
    key = cut - start
    for position in range(start, stop):
        key = (key + runs.text[position]) * 0x2545F4914F6CDD1D + 1
    return key >> 32 & len(runs.buckets) - 1


@inline
def token_start(runs: Runs, position: int) -> int:
    """Where the token that covers a position starts."""
    while not runs.tokens[position].stop:
        position -= 1
    return position


@inline
def same_text(runs: Runs, one: int, other: int, length: int) -> bool:
    """Whether that many symbols from `one`, which has no gap in them, also stand at `other`."""
    step = 0
    while other >= 0 and step < length and runs.text[one + step] == runs.text[other + step]:
        step += 1
    return step == length


@inline
def _lay(runs: Runs, position: int, symbol: int, table: int, stop: int) -> int:
    runs.text[position] = symbol
    runs.tokens[position].table, runs.tokens[position].stop = table, stop
    runs.entries[2 * position].bucket = runs.entries[2 * position + 1].bucket = NONE
    return position + 1


@inline
def _run_end(events: Codes, start: int, kind: Any) -> int:
    """Where the run that starts at an event ends; `start` itself if none does."""
    if events[start] != kind.more and events[start] != kind.last:
        return start
    position, units = start, 1
    while events[position] != kind.last:
        units += events[position] == kind.more
        position += 1
    return start + 2 * units
