"""By token: unseating every token of the few words that a piece fits, and seating them afresh.

The forty tokens of *refer* may sit at tables for *refer*, *refers* and *referred*, or all at one
for `(V (STEM refer) (INFL))`. Both are stable, since a mixture pays for every one of those tables.
"""

import numpy as np
from numpy.random import Generator

from ..grammar.automaton import Ints
from ..numerics.jit import compiled, helper, inline
from .counts import finish
from .inside import analysis_chance, inside
from .moves import accepts, propose_cuts, seat_analysis, unseat_analysis
from .pieces import Pieces, lowest_bit
from .rows import view
from .scaled import ONE, ZERO, Scaled, by, over, plus, times
from .slots import cut_at, cuts_of, transfer
from .state import MOST_REGROWN, NONE, SMALL_WORD, State
from .store import has_room, take_nodes, take_word

FREE, PIECE_FIRST, WORDS_FIRST = range(3)
"""The guides of a proposal: none, a first token that uses the piece, or each word first stored."""
PLACE, IS_FIRST, OLD_CUTS, NEW_CUTS = range(4)
"""The columns of the list of tokens. Cuts are bits."""


@compiled
def regrow_pieces(state: State, done: int, numbers: Ints, pieces: Pieces, rng: Generator) -> int:
    """`_regrow` the words of each piece."""
    s, tokens = view(state), np.empty((MOST_REGROWN, 4), np.int64)
    for step in range(done, len(numbers)):
        # Matches of small words always fit, so nothing can run out during the move.
        room = 4 * SMALL_WORD * (pieces.tokens[numbers[step]] + 4)
        if not has_room(s, room, room):
            return step
        _regrow(s, pieces, numbers[step], tokens, rng)
    return len(numbers)


@helper
def _regrow(s: State, pieces: Pieces, number: int, tokens: Ints, rng: Generator) -> None:
    """Unseat the words' tokens, and seat them again in a random order, each by the inside pass.

    One of three guides is chosen, so that each stable state is proposed often. The ratio is
    Π (π'/q') / Π (π/q), where q is the mean over the guides.
    """
    first, end = pieces.starts[number], pieces.starts[number + 1]
    count = _list_tokens(s, pieces, first, end, tokens, rng)
    before, piece_first, words_first = ONE, ZERO, ONE
    for token in range(count - 1, -1, -1):
        place, cuts = tokens[token, PLACE], tokens[token, OLD_CUTS]
        word = s.words[pieces.words[place]]
        take_word(s, pieces.words[place])
        cut_at(s, word.nodes, cuts)
        before = times(before, unseat_analysis(s, word.nodes, 1, True, rng))
        before = over(before, analysis_chance(s, word.nodes, 1))
        total = _guided_total(s, pieces, place, FREE)
        before = times(before, total)
        if token == 0:
            piece_first = _boost(s, pieces, place, PIECE_FIRST, cuts, total)
        if tokens[token, IS_FIRST]:
            words_first = times(words_first, _boost(s, pieces, place, WORDS_FIRST, cuts, total))
    way_back = piece_first, words_first

    guide, after, words_first = PIECE_FIRST, ONE, ONE
    eagerness = _eagerness(pieces, tokens, count, OLD_CUTS)
    if rng.random() >= eagerness:
        guide = FREE if rng.random() < 0.5 else WORDS_FIRST
    for token in range(count):
        place = tokens[token, PLACE]
        word = s.words[pieces.words[place]]
        take_word(s, pieces.words[place])
        guided = token == 0 if guide == PIECE_FIRST else tokens[token, IS_FIRST] == 1
        _constrain(s, pieces, place, guide if guided else FREE)
        total, cuts = propose_cuts(s, word.nodes, 1, rng), 0
        if total == ZERO:
            finish(s, False)
            return
        for at in range(word.nodes):
            cuts |= s.work[at].cut << at
        if tokens[token, IS_FIRST]:
            total = _guided_total(s, pieces, place, FREE)
            words_first = times(words_first, _boost(s, pieces, place, WORDS_FIRST, cuts, total))
        if token == 0:
            piece_first = _boost(s, pieces, place, PIECE_FIRST, cuts, total)
        tokens[token, NEW_CUTS] = cuts
        after = times(times(after, total), seat_analysis(s, word.nodes, 1, True, rng))
        after = over(after, analysis_chance(s, word.nodes, 1))
    after = over(after, _mean_boost(eagerness, piece_first, words_first))
    eagerness = _eagerness(pieces, tokens, count, NEW_CUTS)
    accepted = accepts(
        s, after, over(before, _mean_boost(eagerness, way_back[0], way_back[1])), rng
    )
    finish(s, accepted)
    if accepted:
        _write_analyses(s, pieces, tokens, count)


@helper
def _eagerness(pieces: Pieces, tokens: Ints, count: int, column: int) -> float:
    """The chance of the guide that starts with the piece: high if few tokens use it now."""
    users = 0
    for token in range(count):
        users += _obeys(pieces, tokens[token, PLACE], PIECE_FIRST, tokens[token, column])
    return 0.8 if 4 * users < count else 0.2


@inline
def _mean_boost(eagerness: float, piece_first: Scaled, words_first: Scaled) -> Scaled:
    return plus(by(piece_first, eagerness), by(plus(ONE, words_first), (1.0 - eagerness) / 2))


@helper
def _list_tokens(
    s: State, pieces: Pieces, first: int, end: int, tokens: Ints, rng: Generator
) -> int:
    """Shuffle the tokens of these places' words into the list, and give their number."""
    count = 0
    for place in range(first, end):
        word = s.words[pieces.words[place]]
        for slot in range(word.slots):
            cuts = cuts_of(s, pieces.words[place], slot)
            for _ in range(s.slots[word.first_slot + slot].tokens):
                row = int(rng.random() * (count + 1))
                tokens[count, PLACE], tokens[count, OLD_CUTS] = (
                    tokens[row, PLACE],
                    tokens[row, OLD_CUTS],
                )
                tokens[row, PLACE], tokens[row, OLD_CUTS] = place, cuts
                count += 1
    seen = 0
    for token in range(count):
        bit = 1 << (tokens[token, PLACE] - first)
        tokens[token, IS_FIRST], seen = seen & bit == 0, seen | bit
    return count


@inline
def _demands(pieces: Pieces, place: int, guide: int) -> tuple[int, int]:
    """The nodes that a guide cuts, and those that it grows, as bits."""
    if guide == PIECE_FIRST:
        root = 1 << lowest_bit(pieces.covered[place])
        return pieces.variables[place] | root, pieces.covered[place] - root
    return 0, -2 if guide == WORDS_FIRST else 0


@inline
def _obeys(pieces: Pieces, place: int, guide: int, cuts: int) -> bool:
    cut, grown = _demands(pieces, place, guide)
    return cuts & cut == cut and cuts & grown == 0


@inline
def _constrain(s: State, pieces: Pieces, place: int, guide: int) -> None:
    cut, grown = _demands(pieces, place, guide)
    for at in range(s.work[0].end):
        s.work[at].must_cut, s.work[at].must_grow = cut >> at & 1 == 1, grown >> at & 1 == 1


@helper
def _guided_total(s: State, pieces: Pieces, place: int, guide: int) -> Scaled:
    """The frozen probability of the word in hand, over the analyses that a guide allows."""
    _constrain(s, pieces, place, guide)
    inside(s, 0, s.work[0].end, 1, False)
    return complex(s.values[0].draw)


@helper
def _boost(s: State, pieces: Pieces, place: int, guide: int, cuts: int, total: Scaled) -> Scaled:
    """How much likelier a guide is to propose these cuts than no guide is."""
    if not _obeys(pieces, place, guide, cuts):
        return ZERO
    boost = over(total, _guided_total(s, pieces, place, guide))
    _constrain(s, pieces, place, FREE)
    return boost


@helper
def _write_analyses(s: State, pieces: Pieces, tokens: Ints, count: int) -> None:
    for token in range(count):
        number = pieces.words[tokens[token, PLACE]]
        if tokens[token, IS_FIRST]:
            s.words[number].tokens = s.words[number].slots = 0
        take_nodes(s, number)
        cut_at(s, s.words[number].nodes, tokens[token, NEW_CUTS])
        transfer(s, number, NONE, 1)
