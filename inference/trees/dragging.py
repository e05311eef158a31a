"""By token: dragging a share, or all, of several frequent words' tokens to or from a piece.

If *kindness* is stored, computing one token of it more is likely only while the stored and the
computed tokens favour the same stems. So each word can move only a little unless all move together.
"""

import numpy as np
from numpy.random import Generator

from ..grammar.automaton import Ints
from ..numerics.jit import compiled, helper
from .counts import finish
from .moves import accepts, seat_analysis, unseat_analysis
from .pieces import Pieces, lowest_bit
from .rows import view
from .scaled import ONE, by, times
from .slots import cut_at, cuts_of, find_slot, transfer
from .state import SMALL_WORD, State
from .store import has_room, take_nodes

MOST_DRAGGED, PULLS = 256, 12
STORED, COMPUTED, WORD, CUTS, VARIABLES, FIRST_COMPUTED = range(6)
"""The columns of a list of analyses. The first two count its tokens with the piece's variables
filled and open. The cuts are bits, and leave those variables filled."""


@compiled
def drag_pieces(state: State, done: int, numbers: Ints, pieces: Pieces, rng: Generator) -> int:
    """`_drag` each piece's tokens."""
    s, moved = view(state), np.empty(MOST_DRAGGED, np.int64)
    for step in range(done, len(numbers)):
        first, end = pieces.starts[numbers[step]], pieces.starts[numbers[step] + 1]
        room = 4 * SMALL_WORD * min(PULLS * MOST_DRAGGED, pieces.tokens[numbers[step]])
        if not has_room(s, room, room):
            return step
        rows = _room_for_analyses(state, pieces, first, end)
        found = _list_analyses(s, pieces, first, end, rows)
        _drag(s, rows, found, end - first, moved, rng)
        _write_analyses(s, rows, found)
    return len(numbers)


@compiled
def swap_pieces(state: State, done: int, numbers: Ints, pieces: Pieces, rng: Generator) -> int:
    """`_swap` each piece's tokens."""
    s = view(state)
    for step in range(done, len(numbers)):
        first, end = pieces.starts[numbers[step]], pieces.starts[numbers[step] + 1]
        tokens = pieces.tokens[numbers[step]]
        if not has_room(s, 4 * SMALL_WORD * tokens, 4 * SMALL_WORD * tokens):
            return step
        rows = _room_for_analyses(state, pieces, first, end)
        found = _list_analyses(s, pieces, first, end, rows)
        _swap(s, rows, found, np.empty(tokens, np.int64), rng)
        _write_analyses(s, rows, found)
    return len(numbers)


@compiled
def _room_for_analyses(state: State, pieces: Pieces, first: int, end: int) -> Ints:
    slots = 0
    for place in range(first, end):
        slots += state.words[pieces.words[place]].slots
    return np.zeros((slots, 6), np.int64)


@helper
def _swap(s: State, rows: Ints, found: int, order: Ints, rng: Generator) -> None:
    """Every stored token takes the piece, and every token that has it is stored, in random order.

    The move is its own reverse, so the ratio is the product over the tokens of (π'/q') / (π/q).
    """
    count, before, after = 0, ONE, ONE
    for row in range(found):
        for _ in range(rows[row, STORED] + rows[row, COMPUTED]):
            other = int(rng.random() * (count + 1))
            order[count], order[other], count = order[other], row, count + 1
    for token in range(count):
        row = order[token]
        source = int(rows[row, COMPUTED] > 0)
        nodes = _take_analysis(s, rows, row, source)
        before = times(before, unseat_analysis(s, nodes, 1, True, rng))
        _take_analysis(s, rows, row, 1 - source)
        after = times(after, seat_analysis(s, nodes, 1, True, rng))
    accepted = accepts(s, after, before, rng)
    finish(s, accepted)
    for row in range(found if accepted else 0):
        rows[row, STORED], rows[row, COMPUTED] = rows[row, COMPUTED], rows[row, STORED]


@helper
def _list_analyses(s: State, pieces: Pieces, first: int, end: int, rows: Ints) -> int:
    """List the analyses that begin with the piece, whether its variables are open or filled."""
    found = 0
    for place in range(first, end):
        number, covered, variables = (
            pieces.words[place],
            pieces.covered[place],
            pieces.variables[place],
        )
        for slot in range(s.words[number].slots):
            cuts, row = cuts_of(s, number, slot), rows[found]
            is_open = cuts & variables == variables
            if cuts & covered == 1 << lowest_bit(covered) and (is_open or not cuts & variables):
                row[WORD], row[CUTS], row[VARIABLES] = number, cuts & ~variables, variables
                row[int(is_open)] = s.slots[s.words[number].first_slot + slot].tokens
                row[FIRST_COMPUTED] = row[COMPUTED]
                found += 1
    return found


@helper
def _drag(s: State, rows: Ints, found: int, words: int, moved: Ints, rng: Generator) -> None:
    """Pull d random tokens across, again and again, and turn back at each rejection.

    With k tokens at the source and m at the target, a pull's ratio is the product over its tokens
    of (π'/q') / (π/q), times C(k, d) / C(m + d, d).
    """
    here = there = 0
    source = int(2 * rng.random())
    for row in range(found):
        here, there = here + rows[row, source], there + rows[row, 1 - source]
    block = 1 + int(min((here + there) / words, MOST_DRAGGED - 1.0) * 0.1 ** rng.random())
    for _ in range(PULLS):
        accepted = False
        if here >= block:
            before = after = ONE
            for token in range(block):
                row, point = 0, int(rng.random() * (here - token))
                while point >= rows[row, source]:
                    row, point = row + 1, point - rows[row, source]
                moved[token] = row
                rows[row, source] -= 1
                rows[row, 1 - source] += 1
                nodes = _take_analysis(s, rows, row, source)
                before = times(before, unseat_analysis(s, nodes, 1, True, rng))
                _take_analysis(s, rows, row, 1 - source)
                after = times(after, seat_analysis(s, nodes, 1, True, rng))
                after = by(after, (here - token) / (there + token + 1))
            accepted = accepts(s, after, before, rng)
            finish(s, accepted)
            for token in range(0 if accepted else block):
                rows[moved[token], source] += 1
                rows[moved[token], 1 - source] -= 1
        if accepted:
            here, there = here - block, there + block
        else:
            here, there, source = there, here, 1 - source


@helper
def _take_analysis(s: State, rows: Ints, row: int, side: int) -> int:
    """Take one side of a listed analysis in hand, and give its number of nodes."""
    take_nodes(s, rows[row, WORD])
    nodes: int = s.words[rows[row, WORD]].nodes
    cut_at(s, nodes, rows[row, CUTS] | rows[row, VARIABLES] * side)
    return nodes


@helper
def _write_analyses(s: State, rows: Ints, found: int) -> None:
    for row in range(found):
        gained = rows[row, COMPUTED] - rows[row, FIRST_COMPUTED]
        if gained:
            _take_analysis(s, rows, row, int(gained < 0))
            slot = find_slot(s, rows[row, WORD])
            _take_analysis(s, rows, row, int(gained > 0))
            transfer(s, rows[row, WORD], slot, abs(gained))
