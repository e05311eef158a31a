"""Prices on cuts and on tables, which lead from the posterior to one plain seating.

Each cut in a token pays one price, and each table of a fragment after its first pays the other.
When both are high, every word is as whole as its coins allow, and every fragment has one table.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.random import Generator

from ..grammar.automaton import Floats
from ..numerics.jit import compiled
from ..trees.hyperparameters import apply_hyperparameters, histograms
from ..trees.kernel import ChainState, TreeKernel
from ..trees.sweeps import log_rules_and_coins
from .integration import integrate_hyperparameters

CUTS, TABLES = range(2)
"""The legs of the path, in the order in which their prices rise."""
TOP_PRICE = 100.0


class PricedChain:
    """The compiled kernel by token, under prices."""

    def __init__(self, kernel: TreeKernel, rng: Generator) -> None:
        self.kernel = kernel
        self._plain = self._seat_plainly(rng)
        self._least_cuts = _count_fragments(*self._analyses(self.plain()))
        self.legs = (CUTS, TABLES) if kernel.layout.can_halt else (TABLES,)

    def plain(self) -> ChainState:
        """The seating that is left at the top prices."""
        return self.kernel.restore(self._plain)

    def log_plain(self, rng: Generator) -> tuple[float, float]:
        """Its log probability with the hyperparameters integrated out, and the error of that."""
        state = self.plain()
        seats = state.seats
        choices = log_rules_and_coins(seats.rules, seats.categories, seats.coins)
        seating, error = integrate_hyperparameters(state.nodes, histograms(seats), rng)
        return self.kernel.roots.log_evidence + choices + seating, error

    def walk(
        self, state: ChainState, leg: int, prices: Floats, rng: Generator
    ) -> tuple[ChainState, Floats]:
        """Make a sweep at each price of a leg, and count after each what the price is paid on."""
        counts = np.empty(len(prices))
        for sweep, price in enumerate(prices):
            # A sweep may rebuild the state, which forgets its prices.
            meta = state.seats.meta
            meta["cut_price"] = price if leg == CUTS else TOP_PRICE
            meta["table_price"] = 0.0 if leg == CUTS else price
            # On the second leg no cut can be paid for, so none need be proposed.
            meta["can_halt"] = leg == CUTS
            state = self.kernel.step(state, rng, sweep)
            counts[sweep] = self.count(state, leg)
        return state, counts

    def count(self, state: ChainState, leg: int) -> int:
        """How many more cuts, or tables, a state has than the plain seating can account for."""
        seats = state.seats
        if leg == CUTS:
            return _count_fragments(*self._analyses(state)) - self._least_cuts
        stored = np.count_nonzero(seats.pairs["tables"][: seats.meta["pairs"][0]])
        return int(seats.restaurants["tables"].sum() - stored)

    def _seat_plainly(self, rng: Generator) -> Any:
        kernel, state = self.kernel, self.kernel.empty()
        # In such restaurants, a customer opens a table only if it has none to join.
        state.seats.restaurants["discount"] = 0.0
        state.seats.restaurants["concentration"] = 1e-100
        kernel.add(state, kernel.everyone, kernel.counts, rng, cut=0.0)
        apply_hyperparameters(state.seats, state.nodes)
        return kernel.dump(state)

    @staticmethod
    def _analyses(state: ChainState) -> tuple[Any, Any, Any]:
        return state.seats.words, state.seats.slots, state.seats.cells


@compiled
def _count_fragments(words: Any, slots: Any, cells: Any) -> int:
    """Over all tokens."""
    total = 0
    for word in words:
        for slot in range(word.slots):
            first = word.first_cell + slot * word.nodes
            for cell in range(first, first + word.nodes):
                total += cells[cell].cut * slots[word.first_slot + slot].tokens
    return total
