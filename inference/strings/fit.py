"""A grammar theory fitted to unparsed strings."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...datasets.errors import InputError
from ...datasets.grammar import Grammar
from ...datasets.strings import Strings
from ...datasets.tree import Tree
from ...models.grammar_model import GrammarModel
from ..chains import Arrays
from ..fits import SampledFit
from ..grammar.automaton import Automaton
from ..grammar.base import GrammarFit
from ..storage import Contents
from .derivations import spell, substitute
from .fragments import Fragments
from .kernel import Moves, StringKernel
from .layout import Layout
from .numbering import ends_of, split
from .parser import NewStrings
from .trie import Floats, Ints
from .votes import Ballot, Categories

KEPT_SYMBOLS = 3_000_000
"""By default a chain keeps as many draws as hold about this many symbols, from 32 to 128."""
SWEPT_SYMBOLS = 100_000_000
"""A run with no set length gives up when each chain's draws have swept about this many symbols."""


class StringFit(SampledFit, GrammarFit):
    """By chain and draw, its `posterior` has `log_joint`, `n_tables` and the sweep's `acceptance`.

    By adapted category too it has `tables`, `customers`, `discount` and `concentration`.
    """

    default_warmup = 400
    default_draws = 500
    seating = "by_token"
    model: GrammarModel

    def __init__(
        self, model: GrammarModel, strings: Strings, grammar: Grammar, moves: Moves
    ) -> None:
        self.model, self.strings, self.grammar = model, strings, grammar
        self.layout = Layout(model, grammar)
        symbols = sum(map(len, strings))
        self.max_default_draws = int(np.clip(round(SWEPT_SYMBOLS // symbols, -2), 500, 8000))
        keep = moves.keep or int(np.clip(KEPT_SYMBOLS // symbols, 32, 128))
        self.moves = dataclasses.replace(moves, keep=keep)
        self.sampler = StringKernel(self.layout, strings, self.moves)

    def segment(
        self, category: Categories, strings: NewStrings | None = None, **options: Any
    ) -> list[Any]:
        """Cut each utterance at the edges of a category, or of several, as most kept draws do.

        `labels=True` gives pairs of a category and a piece, and `separator` joins a piece's
        symbols. With `strings`, those are parsed and cut instead of the fitted ones.
        """
        if strings is not None:
            return super().segment(category, strings, **options)
        ballot = Ballot(self.layout.numbering, self.strings, category)
        for snapshot in self.snapshots:
            ballot.add(self._rules(snapshot))
        return ballot.result(**options)

    def trees(self, state: int = -1) -> list[Tree]:
        """Each utterance's tree in one kept draw, by default the last."""
        snapshot = self.snapshots[self._kept(state)]
        return [*map(self.layout.numbering.tree, self._rule_lists(snapshot))]

    def tree_texts(self, state: int = -1) -> list[str]:
        """`trees` in bracket notation, even those that are too deep for `str`."""
        snapshot = self.snapshots[self._kept(state)]
        return [*map(self.layout.numbering.text, self._rule_lists(snapshot))]

    def log_prob(self, trees: Any, *, made_up: bool = False, by_draw: bool = False) -> Floats:
        """The log probability of each new string, or of each `Tree`, averaged over kept draws."""
        _refuse_made_up(made_up)
        given: Any = [trees] if isinstance(trees, Tree | str) else trees
        given = given if isinstance(given, Strings) else list(given)
        if all(isinstance(item, Tree) for item in given):
            return super().log_prob(given, by_draw=by_draw)
        return self.parser.log_prob(given, by_draw=by_draw)

    def state_log_probs(self, trees: Sequence[Tree], made_up: Sequence[Tree] = ()) -> Floats:
        return self.parser.tree_log_probs(trees)

    def analyses(self, tree: Tree | str | Iterable[str], *, made_up: bool = False) -> pd.DataFrame:
        """The likely trees of one string, each with its share of the string's probability."""
        _refuse_made_up(made_up)
        string = tree.leaves if isinstance(tree, Tree) else tree
        found, (total,) = self.parser.candidates(string), self.parser.log_prob([string])
        rows = [(str(own), np.exp(value - total), value, own) for own, value in found.items()]
        return pd.DataFrame(rows, columns=["analysis", "probability", "log_prob", "tree"])

    def lexicon(self) -> pd.DataFrame:
        return self._fragments.lexicon()

    @property
    def n_states(self) -> int:
        return len(self.snapshots)

    def automaton(self, state: int) -> Automaton:
        return self._fragments.automaton(state)

    def affix_means(self) -> pd.DataFrame:
        raise InputError("the productivity of affixes needs a fit to trees, not to strings")

    def describe(self) -> Contents:
        tokens, ends = self.layout.numbering.encode(self.strings)
        own_grammar = self.grammar != getattr(self.model, "grammar", None)
        header = {
            "data": "strings",
            "strings": {"name": self.strings.name, "symbols": [*self.layout.numbering.terminals]},
            "checksum": self.strings.checksum,
            "grammar": self.grammar.to_json() if own_grammar else None,
            "options": dataclasses.asdict(self.moves),
        }
        arrays = {"tokens": tokens, "utterance_ends": ends, "lines": np.array(self.strings.lines)}
        if (words := self.strings.word_ends) is not None:
            arrays["word_ends"] = np.array([end for own in words for end in own], np.int64)
            arrays["words_so_far"] = ends_of(map(len, words))
        return Contents(header, arrays)

    def __repr__(self) -> str:
        head = f"Fit of {self.model!r} to {self.strings!r}"
        return f"<{head}\n kernel: {self.kernel}; {self.convergence()}>"

    @cached_property
    def _fragments(self) -> Fragments:
        return Fragments(self.layout, len(self.strings), self.snapshots)

    def _rules(self, snapshot: Arrays) -> Ints:
        events, ends = snapshot["events"], snapshot["ends"]
        codes, _ = spell(events, ends, self.layout.meanings, 0, len(self.strings))
        return substitute(codes, self.layout.numbering.arity) if self.layout.can_halt else codes

    def _rule_lists(self, snapshot: Arrays) -> list[list[int]]:
        numbering, rules = self.layout.numbering, self._rules(snapshot)
        # A tree ends where one more node has come than its rules have asked for.
        finished = np.maximum.accumulate(np.cumsum(1 - numbering.arity[rules]))
        ends = np.append(0, finished.searchsorted(np.arange(len(self.strings)) + 1) + 1)
        return split(rules, ends)


def _refuse_made_up(made_up: bool) -> None:
    if made_up:
        raise InputError("made-up stems need a fit to trees")
