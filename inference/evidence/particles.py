"""What sequential Monte Carlo asks of a kernel, for each of the two."""

from __future__ import annotations

from typing import Any, Protocol

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...datasets.corpus import Corpus
from ...datasets.grammar import Grammar
from ...models.grammar_model import GrammarModel
from ..generic.kernel import GenericKernel, GenericState
from ..generic.restaurants import draw_from_prior
from ..grammar.automaton import Ints
from ..trees.hyperparameters import apply_hyperparameters
from ..trees.kernel import ChainState, TreeKernel
from ..trees.state import State


class Particles(Protocol):
    """Seatings of part of a corpus. A unit is a whole type, or by token a single token."""

    units: Ints
    """The type of each unit."""
    offset: float
    """The part of the log evidence that the weights leave out."""

    def start(self, count: int, rng: Generator) -> list[Any]:
        """Empty states, with hyperparameters from the prior."""

    def add(self, state: Any, units: Ints, rng: Generator) -> float:
        """Seat more units, and return their log importance weight."""

    def move(self, state: Any, sweep: bool, rng: Generator) -> Any:
        """Leave the posterior invariant: by a whole sweep, or else by whatever is cheap."""

    def copy(self, state: Any) -> Any:
        """An independent state."""


class CompiledParticles:
    """States of the kernel for the built-in theories."""

    def __init__(self, model: GrammarModel, corpus: Corpus, grammar: Grammar, seating: str) -> None:
        self.kernel = kernel = TreeKernel(model, corpus, grammar, seating)
        self.units = np.repeat(kernel.everyone, corpus.counts if kernel.by_token else 1)
        self.offset = kernel.roots.log_evidence
        self._blocks = np.ones_like(corpus.counts) if kernel.by_token else corpus.counts
        self._learned = np.flatnonzero(kernel.layout.hyperparameters.nodes["family"])

    def start(self, count: int, rng: Generator) -> list[ChainState]:
        empty = self.kernel.empty()
        values = np.multiply.outer(empty.nodes["value"], np.ones(count))
        draw_from_prior(empty.nodes, empty.seats.meta["processes"][0], values, rng, {})
        states = [self.copy(empty) for _ in range(count)]
        if len(self._learned):
            for state, drawn in zip(states, values.T, strict=True):
                state.nodes["value"] = drawn
                apply_hyperparameters(state.seats, state.nodes)
        return states

    def add(self, state: ChainState, units: Ints, rng: Generator) -> float:
        words = self.units[units]
        return float(self.kernel.add(state, words, self._blocks[words], rng).sum())

    def move(self, state: ChainState, sweep: bool, rng: Generator) -> ChainState:
        if sweep:
            # Some moves take turns by iteration, and a particle has no count of its own.
            return self.kernel.step(state, rng, int(rng.integers(2**31)))
        if len(self._learned):
            self.kernel.resample_hyperparameters(state, rng)
        return state

    def copy(self, state: ChainState) -> ChainState:
        # The words' nodes never change, so all states share them.
        nodes = state.seats.nodes
        arrays = (array if array is nodes else _copy_records(array) for array in state.seats)
        return ChainState(State(*arrays), _copy_records(state.nodes))


class GenericParticles:
    """States of the kernel for any program."""

    offset = 0.0

    def __init__(self, model: GrammarModel, corpus: Corpus, grammar: Grammar, seating: str) -> None:
        self.kernel = GenericKernel(model, corpus, grammar, seating)
        self.units = self.kernel.units

    def start(self, count: int, rng: Generator) -> list[GenericState]:
        if not self.kernel.restaurants.learned.any():
            empty = self.kernel.empty()
            return [empty.copy() for _ in range(count)]
        states = [self.kernel.empty(rng)]
        for _ in range(1, count):
            states.append(self.kernel.empty(rng))
            states[-1].scratch = states[0].scratch
        return states

    def add(self, state: GenericState, units: Ints, rng: Generator) -> float:
        return self.kernel.add(state, units, rng)

    def move(self, state: GenericState, sweep: bool, rng: Generator) -> GenericState:
        return self.kernel.step(state, rng, 0) if sweep else state

    def copy(self, state: GenericState) -> GenericState:
        return state.copy()


def _copy_records(records: NDArray[Any]) -> NDArray[Any]:
    """As bytes: numpy copies records field by field, which is many times slower."""
    return np.frombuffer(records.view(np.uint8).copy(), records.dtype)
