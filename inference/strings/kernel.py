"""The Markov kernel on unparsed strings: sweeps, hyperparameters and annealing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from ...datasets.errors import InputError
from ...datasets.strings import Strings
from ...models.base import require_one_of, require_positive, require_whole
from ..chains import Arrays, Kernel
from ..numerics.hyperparameters import FIXED, Histograms, histograms, log_seating, resample
from .layout import Layout, Workspace
from .moves import ACCEPTED, CHART_FULL
from .sweeps import Analyses, gather, log_choices, sweep
from .trie import Floats, Ints, Records

OPEN_START = (1e-4, 1e4)
"""Where a learned discount and concentration start. Early tables are then cheap to open and to
leave, so that the first analyses do not lock in."""
OPEN_SWEEPS = 3
SLICES_PER_SWEEP = 4
BLOCK_VISITS = 0.125
"""How often a sweep tries each block. From this to 0.5, chains gain about as much a second."""
_NEVER_JOIN = 1e30


@dataclass(frozen=True, kw_only=True)
class Moves:
    """The options of `fit` that are particular to strings."""

    start: str = "incremental"
    """How the first analyses are drawn: see `StringKernel.init`."""
    resample_labels: bool = True
    blocks: bool = True
    """Whether all tokens of a piece may change at once: their boundaries, and their tables."""
    anneal: float = 1.0
    """The temperature of the first sweep."""
    anneal_sweeps: int | None = None
    """The sweeps over which it falls to 1; None takes half of the warmup."""
    keep: int | None = None
    """The most draws that each chain keeps whole, for segmenting and for new strings."""

    def __post_init__(self) -> None:
        require_one_of("start", self.start, "incremental", "batch")
        object.__setattr__(self, "anneal", require_positive("anneal", self.anneal))
        for name in ("resample_labels", "blocks"):
            object.__setattr__(self, name, bool(getattr(self, name)))
        if self.anneal < 1:
            raise InputError(f"anneal is a temperature of at least 1, not {self.anneal}")
        for name, least in (("anneal_sweeps", 0), ("keep", 1)):
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, require_whole(name, value, least))


@dataclass
class State:
    """A chain's analyses and hyperparameters. The rest only saves work, or reports on a sweep."""

    analyses: Analyses
    nodes: Records
    acceptance: float = 1.0
    workspace: Workspace | None = None


@dataclass(frozen=True)
class Tally:
    """The counts of a state."""

    outcomes: Ints
    sizes: Ints
    """By table, its customers."""
    categories: Ints
    """By table, its category."""

    @staticmethod
    def of(layout: Layout, events: Any, ends: Ints, utterances: int) -> Tally:
        """Count the events of all rows."""
        rows = len(ends) - 1
        counts = np.bincount(events + rows, minlength=rows + len(layout.outcomes))
        categories = layout.numbering.heads[events[ends[utterances:-1]]]
        return Tally(counts[rows:], counts[:rows][::-1][utterances:].copy(), categories)


class StringKernel(Kernel[State]):
    """A sweep resamples the utterances, the labels, some blocks, and the hyperparameters."""

    name = "compiled"

    def __init__(self, layout: Layout, strings: Strings, moves: Moves) -> None:
        self.layout, self.moves, self.max_snapshots = layout, moves, moves.keep or 0
        self.visits = BLOCK_VISITS * moves.blocks
        tokens, ends = layout.numbering.encode(strings)
        self.utterances, self.longest = len(strings), int(np.diff(ends).max())
        symbols = (tokens + layout.first_terminal).astype(np.int32)
        self._unparsed = Analyses(np.zeros(0, np.int32), np.zeros_like(ends), symbols, ends)
        self._restaurant_of = np.zeros(layout.categories, np.int64)
        self._restaurant_of[layout.adapted] = np.arange(len(layout.adapted))
        # The room that has been needed so far. No result depends on it.
        self._rows, self._items = 2 * self.utterances + len(tokens), 64 * self.longest

    def init(self, rng: np.random.Generator, chain: int) -> State:
        """Parse each utterance at random.

        "incremental" conditions on the utterances so far. "batch" uses the priors alone, and opens
        a table for every piece.
        """
        nodes, count = self.layout.priors.hyperparameters.nodes.copy(), len(self.layout.adapted)
        own = nodes[: 2 * count]
        own["value"] = np.where(own["family"] == FIXED, own["value"], np.repeat(OPEN_START, count))
        urns = self._urns(State(self._unparsed, nodes))
        if self.moves.start == "batch":
            restaurants = self.layout.categories + self.layout.adapted
            urns["active"] = 0
            urns["active"][restaurants], urns["prior"][restaurants] = 1, _NEVER_JOIN
        space, _ = self._sweep(self._unparsed, None, urns, rng)
        return State(gather(space.seats, self.utterances), nodes)

    def step(self, state: State, rng: np.random.Generator, iteration: int) -> State:
        urns = self._urns(state)
        moves = self.temperature(iteration), self.moves.resample_labels, self.visits
        space, acceptance = self._sweep(state.analyses, state.workspace, urns, rng, *moves)
        state = State(gather(space.seats, self.utterances), state.nodes, acceptance, space)
        if iteration + 1 >= OPEN_SWEEPS and (state.nodes["family"] != FIXED).any():
            seating = self._histograms(self._tally(state))
            for _ in range(SLICES_PER_SWEEP):
                resample(state.nodes, seating, rng)
        return state

    def temperature(self, iteration: int) -> float:
        """It falls geometrically from `anneal`, and is 1 after `anneal_sweeps`."""
        sweeps = self.moves.anneal_sweeps or 0
        return float(self.moves.anneal ** (1 - iteration / sweeps)) if iteration < sweeps else 1.0

    def observe(self, state: State) -> Mapping[str, ArrayLike]:
        layout, tally = self.layout, self._tally(state)
        log_joint = log_choices(layout.outcomes, layout.urns.copy(), tally.outcomes)
        log_joint += log_seating(state.nodes, self._histograms(tally))
        discount, concentration = self._hyperparameters(state)
        tables = np.bincount(tally.categories, minlength=layout.categories)
        customers = np.bincount(tally.categories, tally.sizes, layout.categories)
        return {
            "log_joint": log_joint,
            "n_tables": len(tally.sizes),
            "tables": tables[layout.adapted],
            "customers": customers[layout.adapted].astype(np.int64),
            "discount": discount,
            "concentration": concentration,
            "acceptance": state.acceptance,
        }

    def dims(self) -> Mapping[str, Sequence[str]]:
        return dict.fromkeys(["tables", "customers", "discount", "concentration"], ("restaurant",))

    def coords(self) -> Mapping[str, Sequence[Any]]:
        return {"restaurant": self.layout.priors.keys}

    def monitored(self, posterior: xr.Dataset) -> xr.Dataset:
        return posterior[["log_joint", "n_tables"]]

    def snapshot(self, state: State) -> Arrays:
        discount, concentration = self._hyperparameters(state)
        events, ends, _, _ = state.analyses
        hyperparameters = {"discount": discount.copy(), "concentration": concentration.copy()}
        return {"events": events, "ends": ends, **hyperparameters}

    def dump(self, state: State) -> Arrays:
        return {**state.analyses._asdict(), "hyperparameters": state.nodes["value"].copy()}

    def restore(self, arrays: Arrays) -> State:
        nodes = self.layout.priors.hyperparameters.nodes.copy()
        nodes["value"] = arrays["hyperparameters"]
        return State(Analyses(*(np.array(arrays[name]) for name in Analyses._fields)), nodes)

    def _sweep(
        self,
        old: Analyses,
        space: Workspace | None,
        urns: Records,
        rng: np.random.Generator,
        temperature: float = 1.0,
        labels: bool = False,
        visits: float = 0.0,
    ) -> tuple[Workspace, float]:
        """Sweep, starting again from the same random numbers whenever room runs out.

        Gives the workspace that holds the result, and the share of proposals that were accepted.
        """
        generator, layout = rng.bit_generator.state, self.layout
        needed = max(2 * len(old.ends), len(old.events) // 4, len(old.symbols) // 4)
        while True:
            if space is None or len(space.seats.rows) < needed:
                self._rows = rows = max(self._rows, needed + needed // 2)
                symbols = len(self._unparsed.symbols)
                space = layout.workspace(self.longest, symbols, rows, self._items)
            space.seats.urns[:], space.seats.size["power"] = urns, 1 / temperature
            tally = np.zeros(2, np.int64)
            outcome = sweep(
                *space, layout.rules, layout.lists, old, self.utterances, labels, visits, tally, rng
            )
            if outcome == ACCEPTED:
                return space, tally[ACCEPTED] / tally.sum()
            if outcome == CHART_FULL:
                self._items = max(self._items, 2 * len(space.chart.items))
            else:
                self._rows = max(self._rows, 2 * len(space.seats.rows))
            rng.bit_generator.state, space = generator, None

    def _urns(self, state: State) -> Records:
        urns, restaurants = self.layout.urns.copy(), self.layout.categories + self.layout.adapted
        urns["discount"][restaurants], urns["prior"][restaurants] = self._hyperparameters(state)
        return urns

    def _hyperparameters(self, state: State) -> tuple[Floats, Floats]:
        count, values = len(self.layout.adapted), state.nodes["value"]
        return values[:count], values[count : 2 * count]

    def _tally(self, state: State) -> Tally:
        return Tally.of(self.layout, state.analyses.events, state.analyses.ends, self.utterances)

    def _histograms(self, tally: Tally) -> Histograms:
        restaurants = self._restaurant_of[tally.categories]
        return histograms(restaurants, tally.sizes, len(self.layout.adapted))
