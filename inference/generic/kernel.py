"""The generic chain: which moves make an iteration, and what a draw records."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.special import gammaln

from ...datasets.corpus import Corpus
from ...datasets.errors import InputError
from ...datasets.grammar import Grammar, affix_name
from ...datasets.tree import Tree
from ...models.grammar_model import GrammarModel
from ...models.places import Slot
from ..chains import Arrays, Kernel
from ..grammar import base, vocabulary
from ..grammar.novelty import Novelty
from . import moves
from .circuit import PIECE, WORD, Circuit, Counts, Floats, Graph, Ints
from .novelty import TracedNovelty
from .restaurants import Restaurants
from .seats import NONE, Scratch, Seats, empty_seats, list_tables, most_records, new_scratch
from .vetting import trace_program

MAX_TOKENS = 500_000
"""Where each token has seats of its own."""
STARTING_CONCENTRATIONS = (1.0, 1e4, 1e-2, 1e2)
"""Chains are first seated under their concentrations times these, to start far apart."""


@dataclass
class GenericState:
    """A seating of the words that have been added so far."""

    seats: Seats
    counts: Counts
    hyperparameters: Floats
    scratch: Scratch

    def copy(self) -> GenericState:
        """An independent state. It shares the scratch arrays, so use it in the same thread."""
        seats, counts = (
            Seats._make(map(np.copy, self.seats)),
            Counts._make(map(np.copy, self.counts)),
        )
        return GenericState(seats, counts, self.hyperparameters.copy(), self.scratch)


class GenericKernel(Kernel[GenericState]):
    """Collapsed Metropolis-Hastings for any program made of the primitives.

    A unit is what moves at once: a type with all its tokens, or by token a single token.
    """

    name = "generic"
    strictness = 1.0
    """The power of the acceptance ratio. Only 1 is right; tests plant faults with others."""

    def __init__(
        self,
        model: GrammarModel,
        corpus: Corpus,
        grammar: Grammar,
        seating: str,
        keep: int | None = None,
        circuit: Circuit | None = None,
    ) -> None:
        """`circuit` saves tracing again, if it holds the corpus's words and their affixes."""
        by_token = seating == "by_token"
        if by_token and corpus.n_tokens > MAX_TOKENS:
            raise InputError(
                f"the generic kernel seats at most {MAX_TOKENS:,} tokens one by one, and this "
                f"corpus has {corpus.n_tokens:,}; use a sample, or seating='by_type'"
            )
        affixes = base.affix_rules(corpus, grammar)
        self.circuit = circuit or trace_program(model, corpus, grammar, affixes.values())
        self.graph = self.circuit.graph
        self._stems = np.flatnonzero(self.graph.urn_of < self.graph.stems)
        self.restaurants = Restaurants(self.circuit)
        self._memoizers = self.circuit.memoizers[bool(self.graph.stems) :]
        """The program's own, without that of the stems."""
        self.novelty = TracedNovelty(self.circuit, corpus, grammar)
        self.units = np.repeat(np.arange(len(corpus)), corpus.counts if by_token else 1)
        """The type of each unit."""
        self._items = self.novelty.words[self.units]
        self._tokens = np.ones_like(self.units) if by_token else corpus.counts
        most = most_records(self.graph)
        self._records = int(most[self._items].sum() + most.max()) + 1
        self.max_snapshots = keep or int(np.clip(1_000_000 // len(most), 16, 20_000))

    def empty(self, rng: Generator | None = None) -> GenericState:
        """No words yet. The hyperparameters are drawn from their prior, or else central."""
        items = np.zeros(len(self.graph.source))
        values = self.restaurants.from_prior(rng) if rng else self.restaurants.centre.copy()
        outcomes = np.zeros(len(self.graph.urn_of))
        counts = self.circuit.counts(outcomes, items, items, *self.restaurants.split(values))
        seats = empty_seats(self.graph, len(self.units), self._records)
        return GenericState(seats, counts, values, new_scratch(self.graph))

    def add(self, state: GenericState, units: ArrayLike, rng: Generator) -> float:
        """Seat these units in turn, and return the log of their importance weight.

        The weight's mean is the probability of their words, given the state.
        """
        numbers = np.array(units, np.int64, ndmin=1)
        if (state.seats.word[numbers] != NONE).any() or len(np.unique(numbers)) < len(numbers):
            raise ValueError("a unit can be added only once")
        return moves.add_words(*self._parts(state), numbers, self._items, self._tokens, rng)

    def sweep(self, state: GenericState, rng: Generator) -> None:
        """Move each word that has been added, each shared table, and the hyperparameters."""
        moves.redraw_words(*self._parts(state), self.strictness, rng)
        moves.redraw_tables(*self._parts(state), self.strictness, rng)
        if self.restaurants.learned.any():
            self.restaurants.resample(state.hyperparameters, *self._tables(state), rng)
            self._apply_hyperparameters(state)

    def init(self, rng: Generator, chain: int) -> GenericState:
        state = self.empty()
        state.counts.concentration[:] *= np.take(STARTING_CONCENTRATIONS, chain, mode="wrap")
        self.add(state, rng.permutation(len(self.units)), rng)
        self._apply_hyperparameters(state)
        return state

    def step(self, state: GenericState, rng: Generator, iteration: int) -> GenericState:
        self.sweep(state, rng)
        return state

    def log_joint(self, state: GenericState) -> float:
        """The log probability of the words, their seating and the hyperparameters in use."""
        graph, seats, counts = self.graph, state.seats, state.counts
        total = _log_rising(graph.outcome_prior, counts.outcomes)
        total -= _log_rising(graph.urn_prior, counts.urns)
        if graph.log_fixed.any():
            live = seats.size > 0
            runs = np.where(graph.source[seats.item[live]] < 0, seats.size[live], 1)
            total += np.sort(runs * graph.log_fixed[seats.way[live]]).sum()
        seated = self.restaurants.log_seating(state.hyperparameters, *self._tables(state))
        return float(total + seated)

    def observe(self, state: GenericState) -> Mapping[str, ArrayLike]:
        counts, restaurants, stems = state.counts, self.restaurants, self.graph.stems
        observed: dict[str, ArrayLike] = {
            "log_joint": self.log_joint(state),
            "n_tables": counts.opened[stems:].sum(),
            **self.novelty.observe(counts),
        }
        values = {"discount": counts.discount, "concentration": counts.concentration}
        if len(counts.opened) > stems:
            observed |= {k: v[stems:] for k, v in {"tables": counts.opened, **values}.items()}
        if stems:
            observed |= {f"stem_{name}": own[:stems] for name, own in values.items()}
        for node in restaurants.shared:
            owner, _, name = restaurants.sites[node].partition("/")
            label = name if len(self._memoizers) == 1 else f"{owner} {name}"
            observed[label] = state.hyperparameters[node]
        return observed

    def dims(self) -> Mapping[str, Sequence[str]]:
        by_restaurant = dict.fromkeys(["tables", "discount", "concentration"], ("restaurant",))
        return {**by_restaurant, **Novelty.dims, **vocabulary.DIMS}

    def coords(self) -> Mapping[str, Sequence[Any]]:
        labels, memoizers = {}, self._memoizers
        for memoizer in memoizers:
            for key, number in zip(memoizer.keys, memoizer.restaurants, strict=True):
                label = _label(key)
                labels[number] = f"{memoizer.name}[{label}]" if len(memoizers) > 1 else label
        stems = {"stem_category": self.circuit.memoizers[0].keys} if self.graph.stems else {}
        restaurants = [labels[key] for key in sorted(labels)]
        return {"restaurant": restaurants, "affix": self.novelty.names, **stems}

    def monitored(self, posterior: xr.Dataset) -> xr.Dataset:
        return base.monitored(posterior)

    def snapshot(self, state: GenericState) -> Arrays:
        counts = state.counts
        used = np.flatnonzero((counts.customers > 0) & (self.graph.source >= PIECE))
        return {
            "outcomes": counts.outcomes.copy(),
            "items": used,
            "customers": counts.customers[used],
            "tables": counts.tables[used],
            "hyperparameters": state.hyperparameters.copy(),
        }

    def counts_of(self, snapshot: Arrays) -> Counts:
        """A kept draw, ready for prediction."""
        customers, tables = by_item = np.zeros((2, len(self.graph.source)), np.int64)
        by_item[:, snapshot["items"]] = snapshot["customers"], snapshot["tables"]
        hyperparameters = self.restaurants.split(snapshot["hyperparameters"])
        return self.circuit.counts(snapshot["outcomes"], customers, tables, *hyperparameters)

    def dump(self, state: GenericState) -> Arrays:
        """The records, tables first and in the order of their lists, numbered from zero."""
        seats = state.seats
        others = np.flatnonzero((seats.size > 0) & (self.graph.source[seats.item] < 0))
        order = np.concatenate([list_tables(seats), others])
        number = np.full(len(seats.item) + 1, NONE)
        number[order] = np.arange(len(order))
        return {
            "way": seats.way[order],
            "size": seats.size[order],
            "below": number[seats.below[order]],
            "word": number[seats.word],
            "hyperparameters": state.hyperparameters.copy(),
        }

    def restore(self, arrays: Arrays) -> GenericState:
        graph, way, size = self.graph, arrays["way"], arrays["size"]
        item = graph.first_way.searchsorted(way, side="right") - 1
        seats, records = empty_seats(graph, len(self.units), self._records), np.arange(len(way)) + 1
        seats.item[records], seats.way[records], seats.size[records] = item, way, size
        seats.below[records, : arrays["below"].shape[1]] = arrays["below"] + 1
        seats.word[:] = np.where(arrays["word"] == NONE, NONE, arrays["word"] + 1)
        seats.first_free[0] = len(way) + 1

        stored = graph.source[item] >= 0
        is_first, is_last = np.diff(item, prepend=NONE) != 0, np.diff(item, append=NONE) != 0
        seats.before[records] = np.where(is_first, NONE, records - 1)
        seats.after[records] = np.where(is_last, NONE, records + 1)
        seats.first_table[item[stored & is_first]] = records[stored & is_first]

        runs = np.bincount(way, np.where(stored, 1, size), len(graph.log_fixed))
        by_draw, from_urn = np.repeat(runs, np.diff(graph.first_draw)), graph.draws < 0
        outcomes = np.bincount(~graph.draws[from_urn], by_draw[from_urn], len(graph.urn_of))
        # A word's own record is no one's draw, so it is not counted.
        customers = np.bincount(item, size * (graph.source[item] != WORD), len(graph.source))
        tables = np.bincount(item, stored, len(graph.source))
        values = np.array(arrays["hyperparameters"], float)
        counts = self.circuit.counts(outcomes, customers, tables, *self.restaurants.split(values))
        return GenericState(seats, counts, values, new_scratch(graph))

    def _parts(self, state: GenericState) -> tuple[Graph, Counts, Seats, Scratch]:
        return self.graph, state.counts, state.seats, state.scratch

    def _tables(self, state: GenericState) -> tuple[Ints, Ints]:
        """Each table's restaurant and size, and likewise each stem's. Some stems have size 0."""
        seats, tables = state.seats, list_tables(state.seats)
        return (
            np.append(self.graph.source[seats.item[tables]], self.graph.urn_of[self._stems]),
            np.append(seats.size[tables], state.counts.outcomes[self._stems]),
        )

    def _apply_hyperparameters(self, state: GenericState) -> None:
        counts = state.counts
        counts.discount[:], counts.concentration[:] = self.restaurants.split(state.hyperparameters)


def _log_rising(prior: Floats, counts: Ints) -> float:
    """The sum over the urns or outcomes that have a prior weight, as stems do not."""
    own = prior > 0
    return float((gammaln(prior[own] + counts[own]) - gammaln(prior[own])).sum())


def _label(key: Hashable) -> str:
    """A restaurant's argument as a coordinate: an affix by its name, as in `ness:A>N`."""
    if isinstance(key, Slot):
        position = f" {key.position}" if len(key.parent.variables) > 1 else ""
        return _label(key.parent) + position
    if isinstance(key, tuple):
        return ", ".join(map(_label, key))
    return (affix_name(key) if isinstance(key, Tree) else None) or str(key)
