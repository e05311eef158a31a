"""The Markov kernel of the joint model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import gammaln

from ...models.morphology.joint import KINDS, REACH, Inventory, PitmanYorMorphology, kind_of
from ...models.morphology.spelling import EMPTY, Analysis
from ..chains import Arrays, Kernel
from ..numerics import hyperparameters
from . import gibbs
from .candidates import Ints, lay_out

HYPERPARAMETER_STEPS = 10
"""Discount and concentration are strongly correlated, and a step costs next to nothing."""


class State(NamedTuple):
    """A seating, and the stems' discount and concentration."""

    seats: gibbs.Seats
    nodes: NDArray[Any]


class JointKernel(Kernel[State]):
    """Collapsed Gibbs sampling of each word's analysis, with a move on whole tables."""

    name = "numba Gibbs"
    max_snapshots = 50

    def __init__(
        self, model: PitmanYorMorphology, inventory: Inventory, analyses: list[list[Analysis]]
    ) -> None:
        self.inventory = inventory
        self.analyses = analyses
        self.layout, self.rules = lay_out(model, inventory, analyses)
        self.nodes = hyperparameters.lay_out([()], model.discount, model.concentration).nodes
        kinds = [KINDS.index(kind_of(change, at[REACH - 1])) for change, at in self.rules]
        self._kinds = np.array(kinds, int)

    def init(self, rng: np.random.Generator, chain: int) -> State:
        """Even chains start with every word whole, odd ones from random plain splits."""
        options, starts = self.layout.options, self.layout.starts
        choice = starts[:-1].copy()
        if chain % 2:
            plain = np.append(self._kinds == 0, True)[options["rule"]]
            order = np.lexsort((rng.random(len(options)) - plain, options["word"]))
            choice = order[starts[:-1]]
        table = np.unique(options["stem"][choice], return_inverse=True)[1]
        values = self.nodes["value"]
        return self.restore({"choice": choice - starts[:-1], "table": table, "values": values})

    def step(self, state: State, rng: np.random.Generator, iteration: int) -> State:
        """Sweep over the hyperparameters, the words and the tables."""
        seats, nodes = state
        seating = _histogram(seats)
        for _ in range(HYPERPARAMETER_STEPS):
            hyperparameters.resample(nodes, seating, rng)
        gibbs.reseat_words(self.layout, seats, nodes["value"][0], nodes["value"][1], rng)
        gibbs.recut_tables(self.layout, seats, rng)
        return state

    def log_joint(self, state: State) -> float:
        """The program's log probability, summed over the seatings of suffixes and changes."""
        (seats, nodes), layout = state, self.layout
        weight = layout.suffix_weight
        stems = hyperparameters.log_seating(nodes, _histogram(seats))
        stems += (seats.stem_tables * layout.stem_base).sum()
        suffixes = _log_rising(weight, seats.suffix_words)
        suffixes -= _log_rising(weight * len(seats.suffix_words), np.array([len(seats.choice)]))
        changes = _log_rising(layout.rule_weight, seats.rule_words)
        changes -= _log_rising(layout.change_concentration, seats.context_words)
        return float(stems + suffixes + changes)

    def observe(self, state: State) -> Mapping[str, ArrayLike]:
        seats, nodes = state
        return {
            "log_joint": self.log_joint(state),
            "n_tables": seats.totals[gibbs.OPEN],
            "n_stems": np.count_nonzero(seats.stem_words),
            "discount": nodes["value"][0],
            "concentration": nodes["value"][1],
            "suffix_words": seats.suffix_words,
            "change_words": np.bincount(self._kinds, seats.rule_words, len(KINDS)).astype(int),
        }

    def dims(self) -> Mapping[str, Sequence[str]]:
        return {"suffix_words": ["suffix"], "change_words": ["kind"]}

    def coords(self) -> Mapping[str, Sequence[Any]]:
        decode = self.inventory.alphabet.decode
        return {"suffix": [decode(own) or EMPTY for own in self.inventory.suffixes], "kind": KINDS}

    def snapshot(self, state: State) -> Arrays:
        return {"choice": (state.seats.choice - self.layout.starts[:-1]).astype(np.int16)}

    def dump(self, state: State) -> Arrays:
        seats, nodes = state
        return {
            **self.snapshot(state),
            "table": seats.table.copy(),
            "values": nodes["value"].copy(),
        }

    def restore(self, arrays: Arrays) -> State:
        layout, nodes = self.layout, self.nodes.copy()
        nodes["value"] = arrays["values"]
        choice, table = layout.starts[:-1] + arrays["choice"], arrays["table"].astype(np.int64)
        chosen, stems = layout.options[choice], len(layout.stem_base)
        size = _tally(table, len(table))
        seats = gibbs.Seats(
            choice,
            table,
            size,
            np.argsort(size == 0, kind="stable"),
            _tally(chosen["stem"], stems),
            _tally(chosen["stem"][np.unique(table, return_index=True)[1]], stems),
            _tally(chosen["suffix"], len(self.inventory.suffixes)),
            _tally(chosen["rule"], len(self.rules)),
            _tally(chosen["context"], int(layout.options["context"].max()) + 1),
            np.array([np.count_nonzero(size)]),
        )
        return State(seats, nodes)


def _histogram(seats: gibbs.Seats) -> hyperparameters.Histograms:
    tables = np.bincount(seats.size)
    sizes = np.flatnonzero(tables[1:]) + 1
    return hyperparameters.Histograms(np.array([0, len(sizes)]), sizes, tables[sizes])


def _tally(numbers: Ints, length: int) -> Ints:
    return np.bincount(numbers[numbers >= 0], minlength=length)


def _log_rising(start: float | NDArray[np.float64], counts: Ints) -> float:
    used = np.broadcast_to(start, counts.shape)[counts > 0]
    return float((gammaln(used + counts[counts > 0]) - gammaln(used)).sum())
