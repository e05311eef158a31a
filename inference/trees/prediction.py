"""What the kept draws predict: word probabilities, analyses, the lexicon and weighted grammars."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from ...datasets.tree import Tree
from ..chains import Arrays
from ..grammar.automaton import PASS, Automaton, Floats, Ints, Productions
from ..grammar.forest import flatten, ranges
from ..numerics.jit import compiled
from ..parallel import run_jobs
from . import export
from .counts import flip_chance, flip_share, joinable, kind_chance, rule_share
from .inside import analysis_chance, inside, sample_cuts, weigh_draw
from .layout import Layout, run_pass
from .rows import view
from .scaled import ONE, ZERO, log, ratio, times
from .state import NONE, State
from .store import intern_analysis, take_word
from .sweeps import score_words

SCORES_PER_THREAD = 500_000


def frozen_states(
    layout: Layout, snapshots: Sequence[Arrays], trees: Sequence[Tree] = (), spare: int = 0
) -> Iterator[State]:
    """Each kept draw as a state that has these trees for its words, and `spare` room for pairs."""
    return _states(layout, snapshots, *layout.words(flatten(trees, layout.rule_trees)), spare)


def _states(
    layout: Layout, snapshots: Sequence[Arrays], words: Any, nodes: Any, spare: int
) -> Iterator[State]:
    needed = spare + max(len(snapshot["left"]) for snapshot in snapshots)
    state = None
    for snapshot in snapshots:
        # Draws of a lexicon share most pairs, so one store serves until it is full.
        if state is None or state.meta["pairs"][0] + needed + 8 * len(state.work) > len(
            state.pairs
        ):
            state = layout.empty_state(words, nodes, 2 * needed, 0, 0)
        export.import_counts(state, snapshot, len(layout.grammar.rules))
        yield state


def log_probs(layout: Layout, snapshots: Sequence[Arrays], trees: Sequence[Tree]) -> Floats:
    """Each tree's log probability in each draw, given its root category."""
    forest, known = flatten(trees, layout.rule_trees).known()
    (words, nodes), everyone = layout.words(forest), np.arange(known.sum())

    def score(draws: Sequence[Arrays]) -> Floats:
        found = np.empty((len(draws), len(everyone)))
        for state, into in zip(_states(layout, draws, words, nodes, 0), found, strict=True):
            run_pass(score_words, state, everyone, into)
        return found

    step = -(-SCORES_PER_THREAD // max(len(everyone), 1))
    parts = [snapshots[first : first + step] for first in range(0, len(snapshots), step)]
    scores = np.full((len(snapshots), len(trees)), -np.inf)
    scores[:, known] = np.concatenate([*run_jobs(score, parts, threads=True)])
    return scores


def sampled_cuts(layout: Layout, snapshots: Sequence[Arrays], tree: Tree, count: int) -> Ints:
    """The distinct analyses among about `count` drawn for a tree, as rows of cuts."""
    rng, each = np.random.default_rng(0), -(-count // len(snapshots))
    drawn = np.zeros((len(snapshots), each, len(list(tree.subtrees()))), np.int64)
    for state, into in zip(frozen_states(layout, snapshots, [tree]), drawn, strict=True):
        run_pass(_draw_cuts, state, np.zeros(1, np.int64), into, rng)
    return np.unique(np.concatenate(drawn), axis=0)


def log_analyses(layout: Layout, snapshots: Sequence[Arrays], tree: Tree, cuts: Ints) -> Floats:
    """The log probability in each draw of each analysis of a tree, given its root category."""
    scores = np.empty((len(snapshots), len(cuts)))
    states = frozen_states(layout, snapshots, [tree], spare=cuts.size)
    for state, into in zip(states, scores, strict=True):
        run_pass(_score_cuts, state, np.zeros(1, np.int64), cuts, into)
    return scores


def mean_lexicon(layout: Layout, snapshots: Sequence[Arrays]) -> tuple[Ints, Ints, Floats]:
    """The `left` and `right` of all draws' pairs, and their mean customers, tables and chance."""
    # Each draw is interned twice, and asks for room for all its pairs both times.
    sizes = [len(snapshot["left"]) for snapshot in snapshots]
    rules, room = len(layout.rules), sum(sizes) + max(sizes)
    state = layout.empty_state(*layout.words(flatten([], [])), room, 0, 0)
    for snapshot in snapshots:
        export.intern_all(state, snapshot, rules)
    pairs = state.pairs[: state.meta["pairs"][0]]
    totals = np.zeros((3, len(pairs)))
    for snapshot in snapshots:
        export.import_counts(state, snapshot, rules)
        chances = _fragment_chances(state, layout.first_variable, layout.coin_of)
        totals += pairs["customers"], pairs["tables"], chances
        # An open stem is the one table of its name in the process of stems.
        uses = state.rules["uses"] * state.rules["open"]
        totals[:2, :rules] += uses, uses > 0
    return pairs["left"][rules:], pairs["right"][rules:], totals / len(snapshots)


def automaton(layout: Layout, snapshot: Arrays, root_weights: Floats) -> Automaton:
    """One draw. After the categories come states for the fragments, then for a PCFG base."""
    state = next(frozen_states(layout, [snapshot]))
    stored, fresh, chosen, grows = _frozen_weights(state, len(layout.grammar.rules))
    pairs, category = state.pairs[: len(stored)], layout.rules["category"].astype(np.int64)
    rules, offset = np.arange(len(category)), len(layout.grammar.categories)
    used, arity = np.flatnonzero(stored), np.diff(layout.first_variable)
    pieces = np.union1d(used, pairs["right"][pairs["right"] != NONE])
    rule = pairs["rule"][pieces].astype(np.int64)
    children = layout.variable_category[ranges(layout.first_variable[rule], arity[rule])]
    at, pair = np.cumsum(arity[rule]), pieces
    while (going := pair >= len(rules)).any():
        at, pair = at[going] - 1, pair[going]
        right = pairs["right"][pair]
        children[at] = np.where(right == NONE, children[at], offset + right)
        pair = pairs["left"][pair]
    parts = [
        _passes(category[pairs["rule"][used]], stored[used], offset + used),
        Productions(offset + pieces, rule, np.ones(len(pieces)), children),
    ]
    below = layout.variable_category
    if layout.model.base == "pcfg":
        bare = offset + len(pairs)
        slots, grow = bare + offset + np.arange(len(below)), grows[layout.coin_of]
        parts += [_passes(slots, 1 - grow, below), _passes(slots, grow, bare + below)]
        parts.append(Productions(bare + category, rules, chosen, below := slots))
    # Under the recursive base a child has the same law whether it is grown or left open.
    parts.append(Productions(category, rules, fresh, below))
    return Automaton.join(layout.with_made_up, root_weights, *parts)


def _passes(heads: Ints, weights: Floats, children: Ints) -> Productions:
    return Productions(heads, np.full(len(heads), PASS), weights, children)


@compiled
def _draw_cuts(state: State, done: int, words: Ints, cuts: Ints, rng: Generator) -> int:
    s = view(state)
    if not take_word(s, words[done]):
        return done
    inside(s, 0, cuts.shape[1], 1, False)
    for number in range(len(cuts)):
        sample_cuts(s, cuts.shape[1], 1, rng)
        for at in range(cuts.shape[1]):
            cuts[number, at] = s.work[at].cut
    return done + 1


@compiled
def _score_cuts(state: State, done: int, words: Ints, cuts: Ints, scores: Floats) -> int:
    s, nodes = view(state), cuts.shape[1]
    if not take_word(s, words[done]):
        return done
    for number in range(len(cuts)):
        for at in range(nodes):
            s.work[at].cut = cuts[number, at] != 0
        intern_analysis(s, nodes)
        inside(s, 0, nodes, 1, True)
        scores[number] = log(analysis_chance(s, nodes, 1))
    return done + 1


@compiled
def _fragment_chances(state: State, first_variable: Ints, coin_of: Ints) -> Floats:
    """The frozen probability of each pair that is a whole fragment."""
    s, count = view(state), state.meta[0].pairs
    chances, body, grown = np.zeros(count), np.full(count, ONE), np.full(count, ONE)
    variable = np.zeros(count, np.int64)
    for number in range(count):
        pair = s.pairs[number]
        variable[number] = first_variable[pair.rule]
        if pair.left != NONE:
            variable[number] = variable[pair.left] + 1
            flip = flip_chance(s, coin_of[variable[pair.left]], pair.right != NONE, 1)
            below = ONE if pair.right == NONE else grown[pair.right]
            body[number] = times(times(body[pair.left], flip), below)
        if variable[number] == first_variable[pair.rule + 1]:
            weigh_draw(s, 0, pair.rule, 1, joinable(s, number, 1), body[number], body[number])
            chances[number], grown[number] = ratio(s.values[0].draw, ONE), s.values[0].grown
    return chances


@compiled
def _frozen_weights(state: State, listed: int) -> tuple[Floats, Floats, Floats, Floats]:
    """The chances of reusing each pair, computing with each rule, each bare rule, and growing."""
    s = view(state)
    stored, grows = np.zeros(s.meta[0].pairs), np.zeros(len(state.coins))
    fresh, chosen = np.zeros(len(state.rules)), np.zeros(len(state.rules))
    for pair in range(len(stored)):
        if s.pairs[pair].tables:
            weigh_draw(s, 0, s.pairs[pair].rule, 1, joinable(s, pair, 1), ZERO, ONE)
            stored[pair] = ratio(s.values[0].draw, ONE)
    for rule in range(len(fresh)):
        weigh_draw(s, 0, rule, 1, ZERO, ONE, ONE)
        # The chance of a new stem goes to the made-up rule that stands for them all.
        if rule < listed and s.rules[rule].open and s.rules[rule].uses == 0:
            continue
        fresh[rule] = ratio(s.values[0].draw, ONE)
        chosen[rule] = rule_share(s, rule) * ratio(kind_chance(s, rule, 1), ONE)
    for coin in range(len(grows)):
        grows[coin] = flip_share(s, coin, True)
    return stored, fresh, chosen, grows
