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
from .moves import ACCEPTED, CHART_FULL
from .seating import Seats
from .sweeps import Analyses, gather, log_choices, sweep
from .trie import Floats, Ints, Records

OPEN_START = (1e-4, 1e4)
"""Where a learned discount and concentration start. Early tables are then cheap to open and to
leave, so that the first analyses do not lock in."""
OPEN_SWEEPS = 3
SLICES_PER_SWEEP = 4
_NEVER_JOIN = 1e30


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
        start: str = "merged",
    ) -> None:
        self.layout, self.max_snapshots = layout, keep
        self.resample_labels, self.anneal = resample_labels, anneal
        self.anneal_sweeps, self.start = anneal_sweeps, start
        tokens, ends = layout.numbering.encode(strings)
        self.utterances, self.longest = len(strings), int(np.diff(ends).max())
        symbols = (tokens + layout.first_terminal).astype(np.int32)
        self._unparsed = Analyses(np.zeros(0, np.int32), np.zeros_like(ends), symbols, ends)
        self._restaurant_of = np.zeros(layout.categories, np.int64)
        self._restaurant_of[layout.adapted] = np.arange(len(layout.adapted))
        # The room that has been needed so far. No result depends on it.
        self._rows, self._items = 2 * self.utterances + len(tokens), 64 * self.longest

    def init(self, rng: np.random.Generator, chain: int) -> State:
        """Parse each utterance at random, in one of three ways.

        "incremental" conditions on the utterances so far, so chains differ widely by their first
        few. "batch" uses the priors alone, and opens a table for every piece. "merged" then gives
        equal pieces one table.
        """
        nodes, count = self.layout.priors.hyperparameters.nodes.copy(), len(self.layout.adapted)
        own = nodes[: 2 * count]
        own["value"] = np.where(own["family"] == FIXED, own["value"], np.repeat(OPEN_START, count))
        urns = self._urns(State(self._unparsed, nodes))
        if self.start != "incremental":
            restaurants = self.layout.categories + self.layout.adapted
            urns["active"] = 0
            urns["active"][restaurants], urns["prior"][restaurants] = 1, _NEVER_JOIN
        space, _ = self._sweep(self._unparsed, None, urns, rng, 1.0, labels=False)
        if self.start == "merged":
            _merge_equal_tables(space.seats)
        return State(gather(space.seats, self.utterances), nodes)

    def step(self, state: State, rng: np.random.Generator, iteration: int) -> State:
        urns = self._urns(state)
        moves = self.temperature(iteration), self.resample_labels
        space, acceptance = self._sweep(state.analyses, state.workspace, urns, rng, *moves)
        state = State(gather(space.seats, self.utterances), state.nodes, acceptance, space)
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
        temperature: float,
        labels: bool,
    ) -> tuple[Workspace, float]:
        """Sweep, starting again from the same random numbers whenever room runs out.

        Gives the workspace that holds the result, and the share of proposals that were accepted.
        """
        generator = rng.bit_generator.state
        needed = max(2 * len(old.ends), len(old.events) // 4, len(old.symbols) // 4)
        while True:
            if space is None or len(space.seats.rows) < needed:
                self._rows = rows = max(self._rows, needed + needed // 2)
                space = self.layout.workspace(self.longest, rows, self._items)
            space.seats.urns[:], space.seats.size["power"] = urns, 1 / temperature
            tally = np.zeros(2, np.int64)
            outcome = sweep(*space, self.layout.rules, old, self.utterances, labels, tally, rng)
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


def _merge_equal_tables(seats: Seats) -> None:
    """Send all customers of tables with equal content to the first, which leaves the rest empty."""
    rows, events = seats.rows[: seats.size["rows"][0]], seats.events[: seats.size["events"][0]]
    tables, chosen = np.flatnonzero(rows["size"]), np.arange(len(rows))
    _, first, owners = np.unique(rows["key"][tables], return_index=True, return_inverse=True)
    chosen[tables] = tables[first][owners]
    events[events < 0] = ~chosen[~events[events < 0]]
    rows["size"][chosen != np.arange(len(rows))] = 0
