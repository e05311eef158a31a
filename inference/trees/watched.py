"""The pieces whose customers every draw records, so that the verdict can cover them."""

import numpy as np

from ...datasets.corpus import Corpus
from ..grammar.analyses import cut_into_fragments
from ..grammar.automaton import Ints
from ..numerics.jit import compiled
from .pieces import Pieces
from .rows import view
from .state import NONE, SMALL_WORD, State
from .store import find, take_nodes

BY_TYPES, BY_TOKENS, WHOLE_WORDS = 300, 150, 30


class Watched:
    """The pieces that fit the most types, those that fit the most tokens, and the commonest words.

    No other piece can come near the top of a lexicon.
    """

    def __init__(self, corpus: Corpus, sizes: Ints, pieces: Pieces) -> None:
        types = np.diff(pieces.starts)
        chosen = np.union1d(_largest(types, BY_TYPES), _largest(pieces.tokens, BY_TOKENS))
        places = pieces.starts[chosen]
        whole = np.flatnonzero(sizes <= SMALL_WORD)[:WHOLE_WORDS]
        self.words = np.concatenate([whole, pieces.words[places]])
        self.covered = np.concatenate([2 ** sizes[whole] - 1, pieces.covered[places]])
        self.names = []
        for word, covered in zip(self.words.tolist(), self.covered.tolist(), strict=True):
            root = (covered & -covered).bit_length() - 1
            cuts = [int(at == root or not covered >> at & 1) for at in range(sizes[word])]
            self.names.append(str(cut_into_fragments(corpus.trees[word], cuts)[root]))

    def customers(self, state: State) -> Ints:
        """How often each piece has been drawn."""
        return _customers(state, self.words, self.covered)


def _largest(values: Ints, count: int) -> Ints:
    return np.argsort(-values, kind="stable")[:count]


@compiled
def _customers(state: State, words: Ints, covered: Ints) -> Ints:
    s, customers = view(state), np.zeros(len(words), np.int64)
    for piece in range(len(words)):
        take_nodes(s, words[piece])
        pair = NONE
        for at in range(s.words[words[piece]].nodes - 1, -1, -1):
            node = s.work[at]
            if covered[piece] >> at & 1:
                pair, child = node.rule, at + 1
                while child < node.end and pair != NONE:
                    grown = covered[piece] >> child & 1 == 1
                    below = s.work[child].pair if grown else NONE
                    pair = NONE if grown and below == NONE else find(s, pair, below)
                    child = s.work[child].end
                node.pair = pair
        if pair != NONE:
            rule = s.rules[s.pairs[pair].rule]
            customers[piece] = rule.uses if rule.open else s.pairs[pair].customers
    return customers
