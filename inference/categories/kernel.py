"""The Gibbs kernel of the category mixture."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...datasets.contexts import ContextCounts
from ...datasets.errors import InputError
from ...models.categories import CategoryMixture
from ..chains import Arrays, Kernel
from ..numerics import hyperparameters
from . import moves

MAX_TOKENS = 50_000_000
REGROUPINGS = 20
START_HEAT = 0.3


class State(NamedTuple):
    """Each word's category, numbered in order of first use, and the discount and concentration."""

    category_of: NDArray[np.int64]
    nodes: NDArray[Any]


class MixtureKernel(Kernel[State]):
    """A step is a Gibbs sweep (Neal 2000), splits and merges, then the hyperparameters.

    The first `annealing` steps flatten the likelihood, so that early choices can be undone.
    """

    name = "collapsed Gibbs with splits and merges"
    max_snapshots = 64

    def __init__(self, model: CategoryMixture, data: ContextCounts, annealing: int = 0) -> None:
        if data.n_tokens > MAX_TOKENS:
            raise InputError(f"the cues' counts sum to more than the limit of {MAX_TOKENS:,}")
        number = {cue: index for index, cue in enumerate(data.cues)}
        cues = np.array([number[cue] for own in data.values() for cue in own])
        counts = np.array([count for own in data.values() for count in own.values()])
        starts = np.cumsum([0, *map(len, data.values())])
        self.words = moves.Words(
            starts,
            cues,
            counts,
            np.add.reduceat(counts, starts[:-1]),
            moves.rising_table(float(model.cue_prior), int(np.bincount(cues, counts).max())),
            moves.rising_table(float(model.cue_prior) * len(number), data.n_tokens),
            len(number),
            np.concatenate([[0], np.bincount(cues).cumsum()]),
            np.repeat(np.arange(len(data)), np.diff(starts))[np.argsort(cues, kind="stable")],
        )
        self.nodes = hyperparameters.lay_out([()], model.discount, model.concentration).nodes
        self.annealing = annealing

    def init(self, rng: np.random.Generator, chain: int) -> State:
        """Words at random in 1, 4, 16 or 64 categories."""
        categories = rng.integers(4 ** (chain % 4), size=len(self.words.totals))
        return State(_renumbered(categories), self.nodes.copy())

    def step(self, state: State, rng: np.random.Generator, iteration: int) -> State:
        if iteration < self.annealing:
            state = self.gibbs(state, rng, START_HEAT ** (1 - iteration / self.annealing))
        else:
            state = self.regroup(self.gibbs(state, rng), rng)
        hyperparameters.resample(state.nodes, self._seating(state), rng)
        return state

    def gibbs(self, state: State, rng: np.random.Generator, heat: float = 1.0) -> State:
        """Reseat every word: see `moves.gibbs`."""
        category_of, nodes = state
        discount, concentration = nodes["value"][:2]
        word = 0
        while word < len(category_of):
            counts = moves.tally(self.words, category_of)
            word = moves.gibbs(
                self.words, counts, category_of, word, discount, concentration, heat, rng
            )
        return State(_renumbered(category_of), nodes)

    def regroup(self, state: State, rng: np.random.Generator) -> State:
        """Try to split, merge or redivide categories: see `moves.regroup`."""
        category_of, nodes = state
        discount, concentration = nodes["value"][:2]
        left = REGROUPINGS
        while left:
            counts = moves.tally(self.words, category_of)
            left = moves.regroup(
                self.words, counts, category_of, left, discount, concentration, rng
            )
        return State(_renumbered(category_of), nodes)

    def log_joint(self, state: State) -> float:
        """The log density of the Pyro program at this state."""
        likelihood = moves.log_likelihood(self.words, moves.tally(self.words, state.category_of))
        return likelihood + hyperparameters.log_seating(state.nodes, self._seating(state))

    def observe(self, state: State) -> Mapping[str, ArrayLike]:
        return {
            "log_joint": self.log_joint(state),
            "n_categories": state.category_of.max() + 1,
            "discount": state.nodes["value"][0],
            "concentration": state.nodes["value"][1],
        }

    def snapshot(self, state: State) -> Arrays:
        return {"category_of": state.category_of.astype(np.int32)}

    def dump(self, state: State) -> Arrays:
        return {**self.snapshot(state), "hyperparameters": state.nodes["value"].copy()}

    def restore(self, arrays: Arrays) -> State:
        category_of = arrays["category_of"].astype(np.int64)
        n_words = len(self.words.totals)
        if (
            category_of.shape != (n_words,)
            or not 0 <= category_of.min() <= category_of.max() < n_words
        ):
            raise InputError("the saved categories do not fit the saved words")
        nodes = self.nodes.copy()
        nodes["value"] = arrays["hyperparameters"]
        return State(category_of, nodes)

    def _seating(self, state: State) -> hyperparameters.Histograms:
        sizes = np.bincount(state.category_of)
        return hyperparameters.histograms(np.zeros_like(sizes), sizes, 1)


def _renumbered(category_of: NDArray[np.int64]) -> NDArray[np.int64]:
    """One numbering for each partition, so that a restored chain goes on as an unbroken one."""
    first = np.full(category_of.max() + 1, len(category_of))
    np.minimum.at(first, category_of, np.arange(len(category_of)))
    return first.argsort().argsort()[category_of]
