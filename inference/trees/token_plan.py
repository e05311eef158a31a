"""By token: which moves make an iteration. The plan affects speed alone, never the posterior."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from ..grammar.automaton import Ints
from ..grammar.forest import Forest
from .candidates import Candidates, to_regrow, to_swap
from .dragging import MOST_DRAGGED, PULLS, drag_pieces, swap_pieces
from .layout import run_pass
from .piece_moves import move_pieces
from .pieces import Pieces
from .regrowth import regrow_pieces
from .state import NONE, SMALL_WORD, State
from .sweeps import EVERY_MOVE, MORE, SHIFT, SPLIT, move_tokens

FREQUENT = 8
"""The tokens from which a word's largest tables govern the log joint."""
MANY_WORDS = 20
"""A piece that fits fewer words moves less often, as their own moves soon get it across."""
MOST_DRAGGED_WORDS = 200
ROUND_WORDS, DRAGGED_TOKENS, SWAPPED_TOKENS = 4000, 2000, 5000
REGROWN_TOKENS, REGROWN_PER_WORD = 600, 0.2
"""What an iteration spends on each kind of move, unless the corpus is tiny."""


class TokenPlan:
    """A round of moves on single words, perhaps repeated, and then moves on whole pieces."""

    def __init__(
        self, forest: Forest, counts: Ints, moving: Ints, pieces: Pieces, can_halt: bool
    ) -> None:
        """`moving` are the words that have a choice, the most frequent first."""
        tokens = int(counts[moving].sum())
        self.share = len(moving) / (2 * max(tokens, 1))
        words, kinds = _round(forest, counts, moving, can_halt)
        # A small corpus needs many rounds for its hyperparameters to wander, and can afford them.
        rounds = max(1, min(tokens // 100, ROUND_WORDS // (len(words) + 40)))
        self.words, self.kinds = np.tile(words, rounds)[:-1], np.tile(kinds, rounds)[:-1]

        shared = pieces.shared(np.full(len(pieces.words), can_halt), counts)
        fitting = np.diff(shared.starts)
        walks = np.minimum(fitting / MANY_WORDS + (len(fitting) <= MANY_WORDS), 1)
        self.walks = Candidates(shared, walks)
        each = shared.tokens / fitting
        drags = (each >= FREQUENT) & (fitting <= MOST_DRAGGED_WORDS)
        cost = PULLS * np.minimum(each, MOST_DRAGGED) @ drags / 3
        self.drags = Candidates(shared, drags * min(DRAGGED_TOKENS, 8 * tokens) / max(cost, 1.0))
        budget = max(min(REGROWN_TOKENS, 3 * tokens), REGROWN_PER_WORD * len(moving))
        self.regrowths = to_regrow(forest, counts, shared, budget)
        self.swaps = to_swap(forest, counts, shared, min(tokens / 2, SWAPPED_TOKENS))

    @property
    def most_reseated(self) -> int:
        """The most tokens that one move seats afresh."""
        drags, *others = (
            own.pieces.tokens[own.times > 0].max(initial=0)
            for own in (self.drags, self.regrowths, self.swaps)
        )
        return int(max(min(drags, MOST_DRAGGED), *others))

    def move_words(self, seats: State, nodes: Any, rng: Generator) -> State:
        """The rounds of moves on single words, with the hyperparameters resampled between them."""
        return run_pass(move_tokens, seats, self.words, self.kinds, self.share, nodes, rng)

    def walk(self, seats: State, rng: Generator) -> State:
        """Move pieces with all the tokens that could trade places in them."""
        return _run_by_chance(move_pieces, seats, self.walks, rng)

    def drag(self, seats: State, rng: Generator) -> State:
        """Move frequent words' tokens to or from pieces together."""
        return _run_by_chance(drag_pieces, seats, self.drags, rng)

    def regrow(self, seats: State, rng: Generator) -> State:
        """Seat afresh all the tokens of pieces that fit few words."""
        return _run_by_chance(regrow_pieces, seats, self.regrowths, rng)

    def swap(self, seats: State, rng: Generator) -> State:
        """Let all the tokens of a few words take a piece, or leave it."""
        return _run_by_chance(swap_pieces, seats, self.swaps, rng)


def _round(forest: Forest, counts: Ints, moving: Ints, can_halt: bool) -> tuple[Ints, Ints]:
    """The words of one round and their kinds of move, ending with the hyperparameters."""
    sizes, frequent = np.diff(forest.starts)[moving], counts[moving] >= FREQUENT
    parts = [(moving, EVERY_MOVE), (moving[frequent], SPLIT + SHIFT + MORE)]
    if can_halt:
        # Rare words of several affixes decide which combinations of affixes are stored.
        deep = moving[(sizes > 2) & (sizes <= SMALL_WORD) & ~frequent]
        parts.append((np.tile(deep, min(3, len(moving) // (2 * len(deep) + 1))), EVERY_MOVE))
        # A word with one of the commonest stems has many computed tokens, which shift singly.
        stems = forest.rule[forest.starts[1:] - 1]
        heard = np.bincount(stems, counts)[stems[moving]] * (counts[moving] > 1)
        eager = moving[np.argsort(-heard, kind="stable")[: len(moving) // 30]]
        parts.append((np.repeat(eager, 6), SHIFT + MORE))
    parts.append((np.array([NONE]), 0))
    kinds = [np.full(len(words), kind) for words, kind in parts]
    return np.concatenate([words for words, _ in parts]), np.concatenate(kinds)


def _run_by_chance(
    move: Callable[..., int], seats: State, candidates: Candidates, rng: Generator
) -> State:
    """Make a move on each piece, that many times on average."""
    pieces, means = candidates
    times = (means + rng.random(len(means))).astype(np.int64)
    numbers = np.repeat(np.arange(len(times)), times)
    return run_pass(move, seats, numbers, pieces, rng) if len(numbers) else seats
