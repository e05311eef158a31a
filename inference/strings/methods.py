"""What any fit with automata can do with new strings. The parser is imported only when used."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from ...datasets.errors import InputError
from ...datasets.files import PathLike
from ...datasets.grammar import Grammar
from ...datasets.grammar_files import write_grammar
from ...datasets.tree import Tree

if TYPE_CHECKING:
    from ..grammar.automaton import Automaton
    from .parser import NewStrings, Parser
    from .votes import Categories


class ParsesStrings(ABC):
    """The methods on strings that the fits of all five theories share."""

    @property
    @abstractmethod
    def n_states(self) -> int:
        """How many draws were kept whole, for prediction."""

    @abstractmethod
    def automaton(self, state: int) -> Automaton:
        """One kept state as a weighted grammar with hidden states."""

    @property
    def parser(self) -> Parser:
        """The parser of new strings under this fit."""
        from .parser import Parser

        return Parser(self)

    def parse(self, strings: NewStrings, seed: int = 0) -> list[Tree | None]:
        """Each string's most probable tree, or None if it has no parse."""
        return self.parser.best(strings, seed)

    def sample_parses(
        self, strings: NewStrings, samples: int = 1, seed: int = 0
    ) -> list[list[Tree] | None]:
        """For each string, that many trees from the posterior over its parses."""
        return self.parser.sample(strings, samples, seed)

    def segment(
        self, category: Categories, strings: NewStrings, **options: Any
    ) -> list[list[Any] | None]:
        """Cut strings at the edges of a category, or of several; see `Parser.segment`."""
        return self.parser.segment(strings, category, **options)

    def weighted_grammar(self, state: int = -1) -> Grammar:
        """One kept draw, by default the last, as a PCFG with a rule for each stored piece."""
        from .export import flatten

        return flatten(self.automaton(self._kept(state)))

    def write_grammar(self, path: PathLike, state: int = -1) -> None:
        """Write `weighted_grammar` in the original fragment grammar program's notation."""
        write_grammar(self.weighted_grammar(state), path)

    def _kept(self, state: int) -> int:
        """The number of a kept draw, which may be counted from the end."""
        if state not in range(-self.n_states, self.n_states):
            raise InputError(f"the kept draws are 0 to {self.n_states - 1}, not {state!r}")
        return int(state) % self.n_states
