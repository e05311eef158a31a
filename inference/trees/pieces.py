"""The pieces that several words could share, each with all the places where it fits."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..grammar.automaton import Ints
from ..grammar.forest import Forest
from ..numerics.jit import inline
from .state import NONE, SMALL_WORD

MOST_NODES = 4
"""The most rules in a piece that moves with all its words."""


class Pieces(NamedTuple):
    """Piece p fits at the places from `starts[p]` to `starts[p + 1]`, at most one in a word.

    A place is a word, and two sets of its nodes as bits: those that the piece covers, and its
    variables. The lowest covered node is the piece's root.
    """

    starts: Ints
    words: Ints
    covered: Ints
    variables: Ints
    tokens: Ints
    """The tokens of each piece's words."""

    def where(self, chosen: Ints) -> "Pieces":
        """The pieces with these numbers, which must ascend."""
        places = np.diff(self.starts)
        kept = np.repeat(np.isin(np.arange(len(places)), chosen), places)
        starts = np.append(0, np.cumsum(places[chosen]))
        columns = (self.words[kept], self.covered[kept], self.variables[kept])
        return Pieces(starts, *columns, self.tokens[chosen])


@inline
def lowest_bit(bits: int) -> int:
    """The first node of a set."""
    node = 0
    while not bits >> node & 1:
        node += 1
    return node


def find_pieces(forest: Forest, counts: Ints) -> Pieces:
    """Every small fragment with a variable that fits a small word."""
    sizes = np.diff(forest.starts)
    small = np.flatnonzero((sizes > 1) & (sizes <= SMALL_WORD))
    steps = np.arange(SMALL_WORD)
    nodes = forest.starts[small, None] + steps % sizes[small, None]
    parents = np.where(steps < sizes[small, None], forest.parent[nodes], NONE)
    shapes = (parents + 1) @ SMALL_WORD**steps
    places, spellings = [np.empty((3, 0), np.int64)], [np.empty((0, SMALL_WORD), np.int64)]
    for shape in np.unique(shapes):
        alike = np.flatnonzero(shapes == shape)
        for covered, variables in _fragments(parents[alike[0]].tolist()):
            # A fragment is spelled by its rules and variables, parents first.
            listed = [at for at in steps if (covered | variables) >> at & 1]
            spelling = np.zeros((len(alike), SMALL_WORD), np.int64)
            spelling[:, : len(listed)] = forest.rule[nodes[alike][:, listed]] + 1
            spelling[:, np.flatnonzero(variables >> np.array(listed) & 1)] = 0
            spellings.append(spelling)
            places.append(np.stack(np.broadcast_arrays(small[alike], covered, variables)))
    words, covered_bits, variable_bits = np.concatenate(places, axis=1)
    piece = np.zeros(len(words), np.int64)
    for column in np.concatenate(spellings).T:
        piece = pd.factorize(piece * (forest.rule.max() + 2) + column)[0]
    order = np.unique(piece * len(counts) + words, return_index=True)[1]
    starts = np.append(0, np.cumsum(np.bincount(piece[order])))
    tokens = np.bincount(piece[order], counts[words[order]]).astype(np.int64)
    return Pieces(starts, words[order], covered_bits[order], variable_bits[order], tokens)


def _fragments(parents: list[int]) -> Iterator[tuple[int, int]]:
    """The covered nodes and the variables of each such fragment of one shape of tree."""
    below: dict[int, list[tuple[int, int]]] = {}
    for node in range(len(parents) - 1, -1, -1):
        if node and parents[node] == NONE:
            continue
        children = [child for child, parent in enumerate(parents) if parent == node]
        choices = product(*([(0, 1 << child), *below[child]] for child in children))
        joined = [
            (sum(part for part, _ in parts) | 1 << node, sum(part for _, part in parts))
            for parts in choices
        ]
        below[node] = [own for own in joined if own[0].bit_count() <= MOST_NODES]
        yield from (own for own in below[node] if own[1])
