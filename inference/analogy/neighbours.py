"""The vote of the nearest neighbours whose patterns fit.

The k nearest vote, and so does every other that is as near as the k-th. A form with several fitting
patterns splits its vote. Between classes with equal votes, the one with the nearest member wins,
then the more frequent one, then the one whose pattern sorts first. No step looks at row order.
"""

from typing import NamedTuple

import numpy as np

from ...datasets.paradigms.segments import MAX_SEGMENTS
from ..numerics.jit import compiled, helper, inline
from .induction import Classes
from .lexicon import Bits, Ints, Lexicon
from .patterns import compare, fits, relates

FAR = 2**31 - 1
WHOLE_VOTE = 720_720
WINNER, RADIUS, RIGHT = range(3)
"""The rows that `classify` returns."""

_ASKED, _FITS, _VOTES, _NEAREST, _FREQUENCY = range(5)


class Neighbourhoods(NamedTuple):
    """Queries, with their distances to the forms `first`, `first + 1` and so on."""

    queries: Ints
    first: int
    distances: Ints
    nearest: Ints
    """For each query, the columns of its least distances, in order."""


class _Poll(NamedTuple):
    last: Ints
    """The last example of each form; `earlier` leads to its others."""
    earlier: Ints
    tally: Bits
    least: Ints
    voters: Ints
    bound: Ints


@compiled
def shortlist(distances: Ints, size: int) -> Ints:
    """The columns of the least distances in each row, in order."""
    size = min(size, distances.shape[1])
    nearest, least = np.empty((len(distances), size), np.int32), np.empty(size, np.int32)
    for query in range(len(distances)):
        row, columns = distances[query], nearest[query]
        for at in range(size):
            least[at] = FAR
        limit = FAR
        for column in range(len(row)):
            if row[column] < limit:
                at = min(column, size - 1)
                while at and least[at - 1] > row[column]:
                    least[at], columns[at] = least[at - 1], columns[at - 1]
                    at -= 1
                least[at], columns[at] = row[column], column
                limit = least[size - 1]
    return nearest


@compiled
def classify(
    lexicon: Lexicon, examples: Ints, side: int, classes: Classes, near: Neighbourhoods, k: int
) -> Ints:
    """For each query: the winning class or -1, the voters' greatest distance, and if it is right.

    A query that is among the forms is held out, with all else of its lexeme. If it has no example,
    there is nothing to get wrong, and it is skipped.
    """
    forms, count = near.distances.shape[1], examples.shape[1]
    poll = _Poll(
        np.empty(forms, np.int32),
        np.empty(count, np.int32),
        np.empty((len(classes.patterns), 5), np.int64),
        np.empty(k, np.int32),
        np.empty(forms, np.int32),
        np.empty(MAX_SEGMENTS, np.int32),
    )
    for column in range(forms):
        poll.last[column] = -1
    for label in range(len(poll.tally)):
        poll.tally[label, _ASKED] = -1
        poll.tally[label, _FREQUENCY] = poll.tally[label, _VOTES] = 0
    for example in range(count):
        column = examples[side, example] - near.first
        poll.earlier[example], poll.last[column] = poll.last[column], example
        poll.tally[classes.labels[example], _FREQUENCY] += 1

    out = np.empty((3, len(near.queries)), np.int32)
    for row in range(len(near.queries)):
        query = near.queries[row]
        known = 0 <= query - near.first < forms
        own = poll.last[query - near.first] if known else -1
        out[WINNER, row], out[RADIUS, row], out[RIGHT, row] = -1, FAR, 1
        if known and own < 0:
            continue
        voters = _find_voters(lexicon, side, classes, near, row, known, poll)
        _count_own(lexicon, examples, classes, own, poll, -1)
        winner = _elect(classes, near.distances[row], voters, poll)
        _count_own(lexicon, examples, classes, own, poll, 1)
        right = False
        while own >= 0 and winner >= 0 and not right:
            pattern, left, other = classes.patterns[winner], examples[0, own], examples[1, own]
            right = classes.labels[own] == winner or relates(
                classes.pool, pattern, lexicon, left, other, poll.bound
            )
            own = poll.earlier[own]
        out[WINNER, row], out[RADIUS, row], out[RIGHT, row] = winner, poll.least[k - 1], right
    return out


@helper
def _find_voters(
    lexicon: Lexicon,
    side: int,
    classes: Classes,
    near: Neighbourhoods,
    row: int,
    held_out: bool,
    poll: _Poll,
) -> int:
    """List the forms that may be among the k nearest, and leave the k least distances."""
    query, distances, nearest = near.queries[row], near.distances[row], near.nearest[row]
    least, tally, k = poll.least, poll.tally, len(poll.least)
    excluded = lexicon.owner[query] if held_out else -1
    # Nearly always the shortlist is enough. If too few of its patterns fit, try every form.
    for everything in range(2):
        voters = 0
        for at in range(k):
            least[at] = FAR
        for step in range(len(distances) if everything else len(nearest)):
            column = step if everything else nearest[step]
            if distances[column] > least[k - 1]:
                if everything:
                    continue
                return voters
            example, eligible = poll.last[column], False
            while example >= 0:
                label = classes.labels[example]
                if tally[label, _ASKED] != row:
                    pattern = classes.patterns[label]
                    tally[label, _ASKED] = row
                    tally[label, _FITS] = fits(
                        classes.pool, pattern, side, lexicon, query, poll.bound
                    )
                eligible |= tally[label, _FITS] == 1
                example = poll.earlier[example]
            if eligible and lexicon.owner[near.first + column] != excluded:
                at = min(voters, k - 1)
                while at and least[at - 1] > distances[column]:
                    least[at] = least[at - 1]
                    at -= 1
                least[at], poll.voters[voters] = distances[column], column
                voters += 1
    return voters


@inline
def _count_own(
    lexicon: Lexicon, examples: Ints, classes: Classes, own: int, poll: _Poll, change: int
) -> None:
    """Take the held-out lexeme's examples, which are adjacent, out of the frequencies, or back."""
    if own >= 0:
        lexeme = lexicon.owner[examples[0, own]]
        while own and lexicon.owner[examples[0, own - 1]] == lexeme:
            own -= 1
        while own < examples.shape[1] and lexicon.owner[examples[0, own]] == lexeme:
            poll.tally[classes.labels[own], _FREQUENCY] += change
            own += 1


@helper
def _elect(classes: Classes, distances: Ints, voters: int, poll: _Poll) -> int:
    tally, winner = poll.tally, -1
    for column in poll.voters[:voters]:
        if distances[column] > poll.least[-1]:
            continue
        example, shares = poll.last[column], 0
        while example >= 0:
            shares += tally[classes.labels[example], _FITS]
            example = poll.earlier[example]
        example = poll.last[column]
        while example >= 0:
            label = classes.labels[example]
            if tally[label, _FITS]:
                if not tally[label, _VOTES] or distances[column] < tally[label, _NEAREST]:
                    tally[label, _NEAREST] = distances[column]
                tally[label, _VOTES] += WHOLE_VOTE if shares == 1 else WHOLE_VOTE // shares
                # A class only ever gains, so the leader so far is the only one to beat.
                if winner < 0 or (label != winner and _beats(classes, tally, label, winner)):
                    winner = label
            example = poll.earlier[example]
    for column in poll.voters[:voters]:
        example = poll.last[column]
        while example >= 0:
            tally[classes.labels[example], _VOTES] = 0
            example = poll.earlier[example]
    return winner


@inline
def _beats(classes: Classes, tally: Bits, label: int, other: int) -> bool:
    for field, sign in ((_VOTES, 1), (_NEAREST, -1), (_FREQUENCY, 1)):
        if tally[label, field] != tally[other, field]:
            return bool(sign * (tally[label, field] - tally[other, field]) > 0)
    return compare(classes.pool, classes.patterns[label], classes.patterns[other]) < 0
