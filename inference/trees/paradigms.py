"""By type: reseating all forms of one stem together.

A frequent stem whose forms are all computed is stable under moves on single words, and so is one
whose forms are all stored, since computing pays only when the forms share the stem's table.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..grammar.automaton import Floats, Ints
from ..grammar.forest import Forest
from ..numerics.jit import compiled, helper
from .counts import finish
from .inside import analysis_chance, inside, row
from .moves import accepts, propose_cuts, seat_analysis, unseat_slot
from .rows import view
from .scaled import ONE, ZERO, Scaled, over, rising, times
from .slots import transfer
from .state import MOST_FORMS, SMALL_WORD, State
from .store import has_room, take_word

ALWAYS_FROM = 100
"""A paradigm with fewer tokens is moved less often, as single words get it across too."""


class Paradigms(NamedTuple):
    """Paradigm p is `words[starts[p]:starts[p + 1]]`; each has its stem at node `stems[i]`."""

    starts: Ints
    words: Ints
    stems: Ints
    chances: Floats


def find_paradigms(forest: Forest, counts: Ints) -> Paradigms:
    """The few small words that share a branching top rule and a childless node under it."""
    word = forest.per_node(np.arange(len(counts)))
    whole = forest.size[forest.starts[word]]
    nodes = np.flatnonzero(
        (forest.parent == 0) & (forest.size == 1) & (whole > 2) & (whole <= SMALL_WORD)
    )
    keys = np.stack([forest.top_rules[word[nodes]], forest.position[nodes], forest.rule[nodes]], 1)
    _, group, forms = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
    useful = (forms > 1) & (forms <= MOST_FORMS)
    members = nodes[useful[group]][np.argsort(group[useful[group]], kind="stable")]
    tokens = np.bincount(group, counts[word[nodes]], len(forms))[useful]
    starts = np.concatenate([[0], np.cumsum(forms[useful])])
    stems = members - forest.starts[word[members]]
    return Paradigms(starts, word[members], stems, tokens / ALWAYS_FROM)


@helper
def _pattern_chance(cut: int, forms: int) -> Scaled:
    """The chance of one pattern with that many stems cut, under a uniform bias."""
    return over(times(rising(1.0, cut), rising(1.0, forms - cut)), rising(2.0, forms))


@helper
def reseat_paradigm(s: State, group: Paradigms, number: int, saved: Ints, rng: Generator) -> None:
    """Remove a paradigm, and put its words back in turn, each with its stem cut or not by a coin.

    The coin's bias is uniform, so all-cut and none-cut are both likely. The rest of each analysis
    comes from the inside pass. The ratio is Π (π'/q') / Π (π/q), where q includes the coins.
    """
    first, end = group.starts[number], group.starts[number + 1]
    for member in range(first, end):
        # While the evidence is estimated, words are seated one by one.
        if s.words[group.words[member]].tokens == 0:
            return
    before, after, was_cut, now_cut = ONE, ONE, 0, 0
    for member in range(end - 1, first - 1, -1):
        word = s.words[group.words[member]]
        take_word(s, group.words[member])
        before = times(before, unseat_slot(s, group.words[member], 0, word.tokens, True, rng))
        before = over(before, analysis_chance(s, word.nodes, word.tokens))
        stem = s.work[group.stems[member]]
        stem.must_cut, stem.must_grow = stem.cut, not stem.cut
        was_cut += stem.cut
        inside(s, 0, word.nodes, word.tokens, False)
        before = times(before, s.values[row(0, word.tokens)].draw)
        for at in range(word.nodes):
            cell = s.cells[word.first_cell + at]
            saved[member - first, at] = 2 * cell.table + cell.cut
    bias = rng.random()
    for member in range(first, end):
        word = s.words[group.words[member]]
        take_word(s, group.words[member])
        stem = s.work[group.stems[member]]
        stem.must_cut = rng.random() < bias
        stem.must_grow = not stem.must_cut
        now_cut += stem.must_cut
        after = times(after, propose_cuts(s, word.nodes, word.tokens, rng))
        if after == ZERO:
            break
        after = times(after, seat_analysis(s, word.nodes, word.tokens, True, rng))
        after = over(after, analysis_chance(s, word.nodes, word.tokens))
        transfer(s, group.words[member], 0, word.tokens)
    after = times(after, _pattern_chance(was_cut, end - first))
    accepted = accepts(s, after, times(before, _pattern_chance(now_cut, end - first)), rng)
    finish(s, accepted)
    for member in range(first, first if accepted else end):
        word = s.words[group.words[member]]
        for at in range(word.nodes):
            cell, old = s.cells[word.first_cell + at], saved[member - first, at]
            cell.table, cell.cut = old >> 1, (old & 1) == 1


@compiled
def reseat_paradigms(
    state: State, done: int, numbers: Ints, group: Paradigms, rng: Generator
) -> int:
    """`reseat_paradigm` each paradigm with its chance."""
    s, saved = view(state), np.empty((MOST_FORMS, SMALL_WORD), np.int64)
    for step in range(done, len(numbers)):
        # Matches of small words always fit, so nothing can run out during the move.
        if not has_room(s, 16 * MOST_FORMS * SMALL_WORD, 16 * MOST_FORMS * SMALL_WORD):
            return step
        if rng.random() < group.chances[numbers[step]]:
            reseat_paradigm(s, group, numbers[step], saved, rng)
    return len(numbers)
