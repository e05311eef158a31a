"""Which pieces are worth the dear moves that reseat whole words. This affects speed alone."""

from typing import NamedTuple

import numpy as np

from ..grammar.automaton import Floats, Ints
from ..grammar.forest import Forest
from .pieces import Pieces
from .state import MOST_REGROWN, NONE, SMALL_WORD

FEWEST_TOKENS, MOST_WORDS, RARE = 4, 40, 3
LEAST_CHANCE, MOST_TIMES = 0.02, 3
MANY_TOKENS = 200
"""The more tokens there are beyond this, the less often a regrowth is accepted."""
USUAL_FILLER = 0.03
"""The least share of a variable's types that a filler has, unless it is an irregular one."""


class Candidates(NamedTuple):
    """Pieces, and how many times each gets a move in an iteration, on average."""

    pieces: Pieces
    times: Floats


def to_regrow(forest: Forest, counts: Ints, pieces: Pieces, budget: float) -> Candidates:
    """Pieces with all their words, and those of several rules with their rare words alone.

    Rare words are the first to take a piece up. Each kind gets about `budget` tokens.
    """
    is_rare = (counts[pieces.words] <= RARE) & (np.bitwise_count(pieces.covered) > 1)
    rare = pieces.shared(is_rare, counts)
    weights = _fit(forest, counts, pieces) * np.minimum(MANY_TOKENS / pieces.tokens, 1)
    times = np.append(_share_out(budget, pieces, weights), _share_out(budget, rare, 1.0))
    return Candidates(pieces.joined(rare), times)


def to_swap(forest: Forest, counts: Ints, pieces: Pieces, budget: float) -> Candidates:
    """Pieces with those of their words whose filler is a usual one, such as a regular ending."""
    usual = pieces.shared(_shares(forest, pieces, np.ones_like(counts)) >= USUAL_FILLER, counts)
    weights = _fit(forest, counts, usual) + _fit(forest, counts, usual, among_these=True)
    return Candidates(
        usual, _share_out(budget, usual, weights * (usual.tokens >= 2 * FEWEST_TOKENS))
    )


def _share_out(budget: float, pieces: Pieces, weights: Floats | float) -> Floats:
    tokens, words = pieces.tokens, np.diff(pieces.starts)
    times: Floats = weights * (tokens >= FEWEST_TOKENS) * 1.0
    times *= (tokens <= MOST_REGROWN) & (words <= MOST_WORDS)
    return times * budget / max(float(times @ tokens), budget / MOST_TIMES, 1e-9)


def _shares(forest: Forest, pieces: Pieces, counts: Ints) -> Floats:
    """At each place, this word's share of all that fills the piece's first variable."""
    first_variable = np.bitwise_count((pieces.variables & -pieces.variables) - 1)
    fillers = forest.starts[pieces.words] + first_variable
    parents = forest.per_node(forest.starts[:-1]) + np.maximum(forest.parent, 0)
    slots = (forest.rule[parents] * SMALL_WORD + forest.position + 1) * (forest.parent != NONE)
    weights = forest.per_node(counts)
    own = np.bincount(forest.subtree, weights)[forest.subtree[fillers]]
    shares: Floats = np.minimum(own / np.bincount(slots, weights)[slots[fillers]], 1)
    return shares


def _fit(forest: Forest, counts: Ints, pieces: Pieces, among_these: bool = False) -> Floats:
    """About one if the words' counts are as the piece's first variable would deal them out."""
    owners, said, tokens = pieces.owners, counts[pieces.words], pieces.tokens
    misfit = np.full(len(tokens), np.inf)
    # Stored words count a filler once for each type, and computed ones for each token.
    for weights in (np.ones_like(counts), counts):
        shares = _shares(forest, pieces, weights)
        shares /= np.bincount(owners, shares)[owners] if among_these else 1
        surprise = said * np.log(said / (tokens[owners] * shares))
        misfit = np.minimum(misfit, np.bincount(owners, surprise, len(tokens)))
    allowed = np.diff(pieces.starts) * (1 + np.log(tokens) / 2)
    chances: Floats = np.exp(np.minimum(allowed - misfit, 0)) + LEAST_CHANCE
    return chances
