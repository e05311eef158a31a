"""Moves on the word in hand. Each leaves the posterior over seatings invariant.

By token, only counts are kept: x_s tokens of the word under analysis s, and the table sizes n_k of
each fragment f. The target is then the joint times Π 1/x_s! · Π_f n_f! / Π_k n_k!.
"""

from numpy.random import Generator

from ..numerics.jit import helper, inline
from .counts import finish
from .inside import analysis_chance, inside, row, sample_cuts
from .scaled import ONE, ZERO, Scaled, by, over, ratio, rising, times
from .seats import choices, move_word
from .slots import find_slot, slot_of_random_token, take_cells, transfer
from .state import NONE, State
from .store import intern_analysis


@inline
def accepts(s: State, after: Scaled, before: Scaled, rng: Generator) -> bool:
    """The Metropolis-Hastings test, with any price that the move owes."""
    odds = ratio(times(after, complex(1.0, -s.meta[0].owed)), before)
    return odds >= 1.0 or rng.random() < odds


@helper
def seat_analysis(s: State, nodes: int, block: int, weigh: bool, rng: Generator) -> Scaled:
    """Seat a block under the cuts in hand, and return π / q of its tables."""
    intern_analysis(s, nodes)
    inside(s, 0, nodes, block, True)
    weight = move_word(s, nodes, block, weigh, rng)
    return times(weight, choices(s, 0, nodes)) if weigh else ONE


@helper
def unseat_slot(s: State, word: int, slot: int, block: int, weigh: bool, rng: Generator) -> Scaled:
    """Unseat a block, and return what `seat_analysis` would have for putting it back."""
    take_cells(s, word, slot)
    return unseat_analysis(s, s.words[word].nodes, block, weigh, rng)


@helper
def unseat_analysis(s: State, nodes: int, block: int, weigh: bool, rng: Generator) -> Scaled:
    """The same for the cuts in hand."""
    intern_analysis(s, nodes)
    weight = move_word(s, nodes, -block, weigh, rng)
    if not weigh or weight == ZERO:
        return weight
    inside(s, 0, nodes, block, True)
    return times(weight, choices(s, 0, nodes))


@helper
def propose_cuts(s: State, nodes: int, block: int, rng: Generator) -> Scaled:
    """Draw cuts from the inside pass, and return its total."""
    inside(s, 0, nodes, block, False)
    sample_cuts(s, nodes, block, rng)
    return complex(s.values[row(0, block)].draw)


@helper
def reseat(s: State, number: int, rng: Generator) -> None:
    """Remove a whole type, or by token a random token, and draw its analysis and tables afresh.

    The proposal q freezes all counts. The acceptance ratio is (π'/q') / (π/q), which is one
    unless the word uses some count twice, as when a category recurs in it.
    """
    word = s.words[number]
    block = 1 if s.meta[0].by_token else word.tokens
    slot, weigh = slot_of_random_token(s, number, rng), word.repeats != 0
    before = unseat_slot(s, number, slot, block, weigh, rng)
    if weigh:
        before = over(before, analysis_chance(s, word.nodes, block))
    if word.nodes > 1 and s.meta[0].can_halt:
        propose_cuts(s, word.nodes, block, rng)
    after = seat_analysis(s, word.nodes, block, weigh, rng)
    if weigh:
        after = over(after, analysis_chance(s, word.nodes, block))
    accepted = accepts(s, after, before, rng)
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
    before = unseat_slot(s, number, source, block, True, rng)
    if word.nodes > 2 and rng.random() < 0.5:
        for at in range(1, word.nodes):
            s.work[at].cut = rng.random() < 0.5
    else:
        node = s.work[1 + int(rng.random() * (word.nodes - 1))]
        node.cut = not node.cut
    target, accepted = find_slot(s, number), False
    if target != source and before != ZERO:
        there = 0 if target == NONE else s.slots[word.first_slot + target].tokens
        slots_after = word.slots + int(there == 0) - int(staying == 0)
        after = times(seat_analysis(s, word.nodes, block, True, rng), rising(staying + 1.0, block))
        before = times(before, rising(there + 1.0, block))
        accepted = accepts(s, by(after, word.slots / slots_after), before, rng)
    finish(s, accepted)
    if accepted:
        transfer(s, number, source, block)
