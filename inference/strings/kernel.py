"""The Markov kernel on unparsed strings: sweeps, hyperparameters and annealing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from ...datasets.strings import Strings
from ..chains import Arrays, Kernel
from ..numerics.hyperparameters import FIXED, Histograms, histograms, log_seating, resample
from .layout import Layout, Workspace
from .moves import ACCEPTED, CHART_FULL, REJECTED
from .sweeps import Analyses, gather, log_choices, sweep
from .trie import Floats, Ints, Records

OPEN_START = (1e-4, 1e4)
"""Where a learned discount and concentration start. Early tables are then cheap to open and to
leave, so that the first analyses do not lock in."""
OPEN_SWEEPS = 3
SLICES_PER_SWEEP = 4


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
    """A sweep resamples every utterance, every table's label, and the hyperparameters."""

    name = "compiled"

    def __init__(
        self,
        layout: Layout,
        strings: Strings,
        keep: int,
        resample_labels: bool = True,
        anneal: float = 1.0,
        anneal_sweeps: int = 0,
    ) -> None:
        self.layout, self.max_snapshots = layout, keep
        self.resample_labels, self.anneal = resample_labels, anneal
        self.anneal_sweeps = anneal_sweeps
        tokens, ends = layout.numbering.encode(strings)
        self.utterances, self.longest = len(strings), int(np.diff(ends).max())
        symbols = (tokens + layout.first_terminal).astype(np.int32)
        self._unparsed = Analyses(np.zeros(0, np.int32), np.zeros_like(ends), symbols, ends)
        self._restaurant_of = np.zeros(layout.categories, np.int64)
        self._restaurant_of[layout.adapted] = np.arange(len(layout.adapted))
        # The room that has been needed so far. No result depends on it.
        self._rows, self._items = 2 * self.utterances + len(tokens) // 2, 32 * self.longest

    def init(self, rng: np.random.Generator, chain: int) -> State:
        """Analyse the utterances one by one, in random order, each given those before it."""
        nodes = self.layout.priors.hyperparameters.nodes.copy()
        own = nodes[: 2 * len(self.layout.adapted)]
        starts = np.repeat(OPEN_START, len(self.layout.adapted))
        own["value"] = np.where(own["family"] == FIXED, own["value"], starts)
        return self._sweep(State(self._unparsed, nodes), rng, self.temperature(0), labels=False)

    def step(self, state: State, rng: np.random.Generator, iteration: int) -> State:
        state = self._sweep(state, rng, self.temperature(iteration), self.resample_labels)
        if iteration + 1 >= OPEN_SWEEPS and (state.nodes["family"] != FIXED).any():
            seating = self._histograms(self._tally(state))
            for _ in range(SLICES_PER_SWEEP):
                resample(state.nodes, seating, rng)
        return state

    def temperature(self, iteration: int) -> float:
        """It falls geometrically from `anneal`, and is 1 after `anneal_sweeps`."""
        if iteration >= self.anneal_sweeps:
            return 1.0
        return float(self.anneal ** (1 - iteration / self.anneal_sweeps))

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
        return dict.fromkeys(["tables", "customers", "discount", "concentration"], ("category",))

    def coords(self) -> Mapping[str, Sequence[Any]]:
        return {"category": self.layout.priors.keys}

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
        self, state: State, rng: np.random.Generator, temperature: float, labels: bool
    ) -> State:
        """Sweep, and start again from the same random numbers whenever room runs out."""
        layout, old, space = self.layout, state.analyses, state.workspace
        generator = rng.bit_generator.state
        needed = max(2 * len(old.ends), len(old.events) // 4, len(old.symbols) // 4)
        while True:
            if space is None or len(space.seats.rows) < needed:
                self._rows = max(self._rows, needed + needed // 2)
                space = layout.workspace(self.longest, max(self._rows, needed), self._items)
            restaurants, seats = layout.categories + layout.adapted, space.seats
            discount, concentration = self._hyperparameters(state)
            seats.urns["discount"][restaurants] = discount
            seats.urns["prior"][restaurants] = concentration
            seats.size["power"] = 1 / temperature
            order, tally = np.empty(len(seats.rows), np.int64), np.zeros(2, np.int64)
            outcome = sweep(*space, layout.rules, old, order, self.utterances, labels, tally, rng)
            if outcome == ACCEPTED:
                break
            if outcome == CHART_FULL:
                self._items = max(self._items, 2 * len(space.chart.items))
            else:
                self._rows = max(self._rows, 2 * len(seats.rows))
            rng.bit_generator.state, space = generator, None
        analyses = gather(seats, self.utterances, order)
        return State(analyses, state.nodes, 1 - tally[REJECTED] / tally.sum(), space)

    def _hyperparameters(self, state: State) -> tuple[Floats, Floats]:
        count, values = len(self.layout.adapted), state.nodes["value"]
        return values[:count], values[count : 2 * count]

    def _tally(self, state: State) -> Tally:
        return Tally.of(self.layout, state.analyses.events, state.analyses.ends, self.utterances)

    def _histograms(self, tally: Tally) -> Histograms:
        restaurants = self._restaurant_of[tally.categories]
        return histograms(restaurants, tally.sizes, len(self.layout.adapted))
