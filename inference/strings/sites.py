"""Blocks: all the places where one string is cut into units in either of two ways.

The two ways, its forms, differ by one cut (a split or a merge), or by two nearby cuts (a shifted
boundary, or three units against one). Changing the form at any site leaves the block the same.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..numerics.jit import helper, inline
from .runs import GAP, Runs, bucket_of, refile, same_text, token_start
from .seating import Codes
from .trie import NONE, Floats, Ints, Records, record, wide

MOST_PIECES = 4
MOST_OPENED = 8
"""A block is left alone if it has more tables all to itself. Its units then come and go freely."""

PIECE = record("log_new mass log_first later", "low high same dish count")
"""A unit of one form, from `low` to `high` in the string. `same` is the first equal piece.
`log_new` weighs a new table and `mass` those of its dish. The block's first such unit weighs
exp(`log_first`) in all, and any other `later` plus the `count` before it."""


class Block(NamedTuple):
    """Form f has the pieces from `bounds[f]` up to `bounds[f + 1]`."""

    pieces: Records
    bounds: Ints
    starts: Codes
    """By site, its position in the runs."""
    forms: Codes
    weights: Floats
    """By the number of sites in form 1, the log weight of proposing it."""
    opened: Ints
    """The tables that only this block sits at, each with its piece."""


def new_block(symbols: int) -> Block:
    """Room for any block in a corpus of that many symbols."""
    return Block(
        np.zeros(MOST_PIECES, PIECE),
        np.zeros(3, np.int64),
        np.zeros(symbols, np.int32),
        np.zeros(symbols, np.int32),
        np.zeros(symbols + 1),
        np.zeros((MOST_OPENED, 2), np.int64),
    )


@helper
def find_block(runs: Runs, block: Block, first: int, second: int, most: float) -> int:
    """Collect the block in which a cut comes or goes at these two positions, which may be one.

    Gives the number of sites, or 0 if there is no such block or it has more than `most`.
    A site that overlaps another copy of the string is left out, since each could undo the other.
    """
    for position in range(first - 1, second + 1):
        if runs.text[position] == GAP or (first < position < second and runs.tokens[position].stop):
            return 0
    start = token_start(runs, first - 1)
    width = runs.tokens[token_start(runs, second)].stop - start
    count = 0
    for form in range(2):
        low = 0
        for high in (first - start, second - start, width):
            if high > low and (high == width or (runs.tokens[start + high].stop > 0) != form):
                block.pieces[count].low, block.pieces[count].high = low, high
                low, count = high, count + 1
        block.bounds[form + 1] = count
    repeats = False
    for shift in range(1, width):
        repeats |= same_text(runs, start, start + shift, width - shift)
    if repeats and _overlaps(runs, start, width):
        return 0

    sites = 0
    for form in range(2):
        head = block.bounds[form]
        is_pair = head + 1 < block.bounds[form + 1]
        cut, stop = block.pieces[head].high, block.pieces[head + is_pair].high
        entry = wide(runs.buckets[bucket_of(runs, start, start + cut, start + stop)])
        while entry != NONE:
            site = entry // 2
            matches = entry % 2 == is_pair and same_text(runs, start, site, width)
            for piece in block.pieces[head : block.bounds[form + 1]]:
                matches = matches and runs.tokens[site + piece.low].stop == site + piece.high
            if matches and not (repeats and _overlaps(runs, site, width)):
                if sites + 1 > most:
                    return 0
                block.starts[sites], block.forms[sites] = site, form
                sites += 1
            entry = wide(runs.entries[entry].next)
    return sites


@helper
def recut(runs: Runs, block: Block, sites: int, events: Codes) -> None:
    """Give each site its form, and the tables of the seats among `events`, in order."""
    position = 0
    for site in range(sites):
        start, form = wide(block.starts[site]), block.forms[site]
        end = start + block.pieces[block.bounds[1] - 1].high
        for inner in range(start, end):
            runs.tokens[inner].stop = 0
        for piece in block.pieces[block.bounds[form] : block.bounds[form + 1]]:
            position += events[position] >= 0
            token = runs.tokens[start + piece.low]
            token.table, token.stop = ~events[position], start + piece.high
            position += 1
        refile(runs, token_start(runs, start - 1), end)


@inline
def _overlaps(runs: Runs, start: int, width: int) -> bool:
    for other in range(start - width + 1, start + width):
        if other != start and same_text(runs, start, other, width):
            return True
    return False
