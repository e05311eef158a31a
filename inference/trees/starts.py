"""Where a chain starts.

Storing every word and computing most can both be stable, as they are for verbs, and no move crosses
between them. One may have thousands of nats more mass, so no chain may be left in the other.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from . import sweeps
from .layout import run_pass

if TYPE_CHECKING:
    from .kernel import ChainState, TreeKernel

Cuts = tuple[float, float]
"""The chance of a cut in a word heard more than once, and in a hapax. −1 asks the inside pass."""
INSIDE, STORE_ALL, COMPUTE_ALL, AT_RANDOM = ((cut, cut) for cut in (-1.0, 0.0, 1.0, 0.5))
STARTS = (INSIDE, STORE_ALL, COMPUTE_ALL, AT_RANDOM)
RIVALS = ((0.0, 0.5), COMPUTE_ALL)
"""The first stores all but hapaxes, since a rule dies out sooner than it arises from nothing."""
SWEEPS, MOST_ROUNDS, PATIENCE = 6, 10, 4
MARGIN = 10.0
"""A mass may be too low by this many nats, plus its noise, which grows with the cuts' entropy."""


class Start:
    """A state seated by type, which makes far larger steps than tokens can, and its mass."""

    def __init__(self, kernel: TreeKernel, cuts: Cuts, rng: Generator) -> None:
        self.kernel, self.state = kernel, kernel.empty()
        self.mass, self.at_most, self.gain = -np.inf, -np.inf, np.inf
        order, coins = rng.permutation(len(kernel.words)), self.state.seats.coins
        self.state.seats.meta["by_token"] = False
        # Halting inside a closed class is stable once a, b and the coin have adapted to it, but
        # has too little mass to matter and too much for a race to tell.
        layout = kernel.layout
        inner = layout.coin_of[np.repeat(kernel.closed_rules, np.diff(layout.first_variable))]
        coins["halt"][inner[coins["grow"][inner] > 0]] = 0
        hapax = kernel.counts[order] == 1
        for words, cut in zip((order[~hapax], order[hapax]), cuts, strict=True):
            kernel.add(self.state, words, kernel.counts[words], rng, cut)
        self.settle(rng)
        coins["halt"] = layout.coins["halt"]

    def settle(self, rng: Generator) -> None:
        """Make a few sweeps."""
        kernel, state = self.kernel, self.state
        for sweep in range(SWEEPS):
            state.seats = run_pass(sweeps.reseat_words, state.seats, kernel.everyone, rng)
            if not kernel.by_token:
                kernel.move_closed_classes(state, rng, every=sweep % 3 == 0)
            kernel.resample_hyperparameters(state, rng)

    def weigh(self, rng: Generator) -> None:
        """Estimate the basin's log mass: log P(corpus, cuts), plus the entropy of the cuts.

        The first is the tables' weight as a sequential sample. The second sums each word's
        surprise given the others. Neither the log joint would do, which leaves out how many states
        are like this one, nor a sequential sample of the cuts too, which would overrate by
        thousands of nats a basin that such sampling seldom finds.
        """
        kernel = self.kernel
        copy, values = kernel.restore(kernel.dump(self.state)).seats, np.empty(len(kernel.words))
        copy.meta["by_token"] = False
        copy = run_pass(sweeps.weigh_cuts, copy, kernel.everyone, values, rng)
        entropy = float(values.sum())
        run_pass(sweeps.remove_words, copy, kernel.everyone[::-1].copy(), values, rng)
        mass = float(values.sum()) + entropy
        self.mass, self.gain = mass, mass - self.mass
        self.at_most = mass + MARGIN + 0.25 * np.sqrt(max(entropy, 0.0))


def choose_start(kernel: TreeKernel, chain: int, rng: Generator) -> ChainState:
    """The chain's own start, unless a rival leads to far more mass.

    Each start goes on while it gains, until none that is behind gains fast enough to catch up.
    """
    cuts = STARTS[chain % len(STARTS)]
    own = Start(kernel, cuts, rng)
    if not own.state.seats.meta["can_halt"]:
        return own.state
    racing = [own, *(Start(kernel, other, rng) for other in RIVALS if other != cuts)]
    for start in racing:
        start.weigh(rng)
    for _ in range(MOST_ROUNDS):
        best = max(start.mass for start in racing)
        going = [s for s in racing if s.gain > MARGIN and s.at_most + PATIENCE * s.gain > best]
        if all(start.at_most >= best for start in going):
            break
        for start in going:
            start.settle(rng)
            start.weigh(rng)
    leader = max(racing, key=lambda start: start.mass)
    return (own if own.at_most >= leader.mass else leader).state
