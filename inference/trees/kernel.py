"""The chain: which moves make an iteration, and what a draw records."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from ...datasets.corpus import Corpus
from ...datasets.errors import InputError, excerpt
from ...datasets.grammar import Grammar
from ...models.grammar_model import GrammarModel
from ..chains import Arrays, Kernel
from ..grammar import base
from ..grammar.automaton import Floats, Ints
from ..grammar.forest import forest_of
from ..grammar.novelty import Novelty
from ..grammar.roots import Roots
from ..grammar.seating import Seating
from ..numerics import hyperparameters as hyper
from . import explicit, export, sweeps
from .closed_classes import FEW, find_closed_classes, reseat_closed_class
from .hyperparameters import apply_hyperparameters, histograms, resample_hyperparameters
from .layout import Layout, run_pass
from .paradigms import find_paradigms, reseat_paradigms
from .pieces import find_pieces
from .starts import choose_start
from .state import NONE, State
from .token_plan import TokenPlan
from .watched import Watched

TURNS = 4
"""Nested closed classes mix slowest, so beside them most words move once in so many iterations."""
BODY_TURNS = 8
TRIALS, MANY_CUSTOMERS, MOST_CUSTOMERS = 10, 20_000, 2_000_000
"""A closed class tries so many hyperparameters at a time. Its move costs time and memory for each
customer, so a large class moves less often, and a huge one never."""


@dataclass
class ChainState:
    """The seating, and the hyperparameter nodes that go with it."""

    seats: State
    nodes: NDArray[Any]


class TreeKernel(Kernel[ChainState]):
    """Collapsed Metropolis-Hastings over the seatings of a corpus of trees."""

    name = "compiled"
    moves = sweeps.EVERY_MOVE
    """Which kinds of move a sweep makes by token."""

    def __init__(
        self,
        model: GrammarModel,
        corpus: Corpus,
        grammar: Grammar,
        seating: str,
        keep: int | None = None,
    ) -> None:
        self.layout = Layout(model, grammar)
        self.corpus, self.by_token = corpus, seating == "by_token"
        self.roots = Roots.of(model, corpus, grammar)
        self.novelty = Novelty(corpus, grammar)
        forest, self.counts = forest_of(corpus, grammar), corpus.counts
        sizes = np.diff(forest.starts)
        self.room = np.ones_like(sizes)
        if self.by_token:
            self.room = np.minimum(self.counts, 2 ** np.minimum(sizes - 1, 40))
        self.words, self.nodes = self.layout.words(forest, self.room)
        self.everyone = np.arange(len(corpus))
        self.max_snapshots = keep or int(np.clip(600_000 // len(self.nodes), 32, 5_000))
        # Whether rare words are stored or computed is what mixes slowest, so they move more often.
        rare = np.flatnonzero((sizes > 1) & (sizes < 8) & (self.counts <= 2))
        can_halt = self.layout.can_halt
        helps = can_halt and 3 * len(rare) < len(sizes)
        recurring = np.count_nonzero(self.counts > 1) if can_halt else len(corpus)
        moving = (sizes > 1) | (self.layout.rules["restaurant"][forest.top_rules] != NONE)
        self.moving = np.flatnonzero(moving)
        self._in_turn, hapaxes = np.split(self.moving, [moving[:recurring].sum()])
        self._always = np.concatenate([hapaxes, *[rare] * (2 if helps else 0)])
        pieces = find_pieces(forest, self.counts)
        self.watched: Watched | None = Watched(corpus, sizes, pieces)
        self.plan = (
            TokenPlan(forest, self.counts, self.moving, pieces, can_halt) if self.by_token else None
        )
        self.paradigms = find_paradigms(forest, self.counts)
        settings, self.closed_classes = self.layout.model, []
        if (settings.restaurants, settings.base) == ("category", "recursive"):
            self.closed_classes = find_closed_classes(forest, self.layout, self.by_token)
        if self.by_token:
            self.closed_classes = [own for own in self.closed_classes if len(own.words) <= FEW]
        closed = [own.processes[0] for own in self.closed_classes]
        self.closed_rules = np.isin(self.layout.rules["restaurant"], closed)
        # Closed classes have a move of their own, and only a stored child can be reseated.
        is_stored_child = (forest.parent != NONE) & (settings.base == "recursive")
        is_open = is_stored_child & ~self.closed_rules[forest.rule]
        self._with_bodies = np.unique(forest.per_node(self.everyone)[is_open])
        if impossible := np.flatnonzero(self.layout.rules["prior"][forest.rule] == 0).tolist():
            rule = grammar.rules[forest.rule[impossible[0]]]
            raise InputError(f"the corpus uses the rule {excerpt(rule)}, whose weight is zero")

    @property
    def work(self) -> int:
        """The cost of an iteration, as the nodes that its moves on words visit."""
        words = self.plan.words[self.plan.words != NONE] if self.plan else self.moving
        return len(self.words) + int(self.words["nodes"][words].sum())

    def empty(self, pairs: int = 0, tables: int = 0) -> ChainState:
        """A state with nobody seated."""
        spare = len(self.nodes)
        room = (pairs + 2 * (spare - len(self.words)), tables + spare, int(self.room.sum()))
        seats = self.layout.empty_state(
            self.words, self.nodes, *room, self.plan.most_reseated if self.plan else 0
        )
        seats.meta["by_token"] = self.by_token
        state = ChainState(seats, self.layout.hyperparameters.nodes.copy())
        apply_hyperparameters(seats, state.nodes)
        return state

    def add(
        self, state: ChainState, words: Ints, blocks: Ints, rng: Generator, cut: float = -1.0
    ) -> Floats:
        """Seat whole types, or by token single tokens; return their log importance weights."""
        weights = np.empty(len(words))
        state.seats = run_pass(sweeps.add_words, state.seats, words, blocks, cut, weights, rng)
        return weights

    def init(self, rng: Generator, chain: int) -> ChainState:
        state = choose_start(self, chain, rng)
        if self.by_token:
            seats = state.seats
            seats.meta["by_token"], seats.cells["table"] = True, NONE
            for pool in (seats.tables, seats.pairs):
                pool["loose"] = pool["customers"]
        return state

    def sweep(self, state: ChainState, words: Ints, rng: Generator) -> None:
        """Propose each kind of move for each of these words."""
        if self.by_token:
            kinds = np.full(len(words), self.moves)
            state.seats = run_pass(
                sweeps.move_tokens, state.seats, words, kinds, 0.0, state.nodes, rng
            )
        else:
            state.seats = run_pass(sweeps.reseat_words, state.seats, words, rng)

    def move_paradigms(self, state: ChainState, rng: Generator, turn: slice = slice(None)) -> None:
        """The further moves that inflected words need by type."""
        if state.seats.meta["can_halt"] and len(self.paradigms.words):
            numbers = np.arange(len(self.paradigms.chances))[turn].copy()
            state.seats = run_pass(reseat_paradigms, state.seats, numbers, self.paradigms, rng)

    def move_bodies(self, state: ChainState, rng: Generator, turn: slice = slice(None)) -> None:
        """By type: reseat the children of tables that several words keep open."""
        if len(words := self._with_bodies[turn].copy()):
            state.seats = run_pass(sweeps.reseat_children, state.seats, words, rng)

    def move_closed_classes(self, state: ChainState, rng: Generator, every: bool = True) -> None:
        """Reseat each closed class under new hyperparameters. A new epoch must follow."""
        for closed in self.closed_classes:
            is_small = len(closed.words) <= FEW
            # The move leaves the class's own customers as they are, so it may depend on them.
            customers = state.seats.restaurants["customers"][closed.processes[0]]
            is_due = (every or is_small) and customers <= MOST_CUSTOMERS
            if is_due and rng.random() * customers < MANY_CUSTOMERS:
                arguments = (closed, TRIALS if is_small else 2, state.nodes, rng)
                state.seats = run_pass(
                    reseat_closed_class, state.seats, self.everyone[:1], *arguments
                )

    def resample_hyperparameters(self, state: ChainState, rng: Generator) -> None:
        """Slice-sample what is learned, and begin a new epoch."""
        resample_hyperparameters(state.seats, state.nodes, rng)

    def step(self, state: ChainState, rng: Generator, iteration: int) -> ChainState:
        if self.plan:
            state.seats = self.plan.move_words(state.seats, state.nodes, rng)
            if state.seats.meta["can_halt"]:
                for move in (self.plan.walk, self.plan.drag, self.plan.swap, self.plan.regrow):
                    state.seats = move(state.seats, rng)
        else:
            nested = any(len(closed.processes) > 1 for closed in self.closed_classes)
            turn = slice(rng.integers(TURNS), None, TURNS) if nested else slice(None)
            self.sweep(state, np.concatenate([self._in_turn[turn], self._always]), rng)
            self.move_paradigms(state, rng, turn)
            self.move_bodies(state, rng, slice(iteration % BODY_TURNS, None, BODY_TURNS))
        self.move_closed_classes(state, rng, every=iteration % TURNS == 0)
        self.resample_hyperparameters(state, rng)
        meta = state.seats.meta[0]
        if meta["pairs"] - meta["rules"] > meta["bucket_mask"]:
            # Fragments that are no longer stored have piled up.
            return self.restore(self.dump(state))
        return state

    def log_joint(self, state: ChainState) -> float:
        """The log probability of the corpus, the seating and the learned hyperparameters."""
        seats = state.seats
        choices = sweeps.log_rules_and_coins(seats.rules, seats.categories, seats.coins)
        seated = hyper.log_seating(state.nodes, histograms(seats))
        return self.roots.log_evidence + choices + seated

    def observe(self, state: ChainState) -> Mapping[str, ArrayLike]:
        scores = np.empty(len(self.words))
        state.seats = seats = run_pass(sweeps.score_words, state.seats, self.everyone, scores)
        values, count = state.nodes["value"], len(seats.restaurants)
        names, processes = self.layout.hyperparameters.names, seats.meta["processes"][0]
        shared = 2 * processes + np.flatnonzero(state.nodes["family"][2 * processes :])
        discounts, concentrations = values[: 2 * processes].reshape(2, -1)
        stems = {"stem_discount": discounts[count:], "stem_concentration": concentrations[count:]}
        return {
            "log_joint": self.log_joint(state),
            "n_tables": seats.restaurants["tables"].sum(),
            "tables": seats.restaurants["tables"],
            "discount": discounts[:count],
            "concentration": concentrations[:count],
            **(stems if processes > count else {}),
            **{names[node].removeprefix("seat/"): values[node] for node in shared},
            **({"customers": self.watched.customers(seats)} if self.watched else {}),
            **self.novelty.observe(self.roots.weights, scores, self._rule_masses(seats)),
        }

    def dims(self) -> Mapping[str, Sequence[str]]:
        by_restaurant = dict.fromkeys(["tables", "discount", "concentration"], ("restaurant",))
        by_category = dict.fromkeys(["stem_discount", "stem_concentration"], ("stem_category",))
        return {**by_restaurant, **by_category, "customers": ("piece",), **self.novelty.dims}

    def coords(self) -> Mapping[str, Sequence[Any]]:
        labels = [self.layout.grammar.affixes.get(key, str(key)) for key in self._keys]
        stems = self.layout.grammar.open_categories
        pieces = self.watched.names if self.watched else ()
        return {
            "restaurant": labels,
            "piece": pieces,
            "stem_category": stems,
            "affix": self.novelty.names,
        }

    def monitored(self, posterior: xr.Dataset) -> xr.Dataset:
        return base.monitored(posterior)

    def snapshot(self, state: ChainState) -> Arrays:
        counts, _ = export.export_counts(state.seats)
        return counts | {"hyperparameters": state.nodes["value"].copy()}

    def dump(self, state: ChainState) -> Arrays:
        return export.export_state(state.seats) | {"hyperparameters": state.nodes["value"].copy()}

    def restore(self, arrays: Arrays) -> ChainState:
        state = self.empty(len(arrays["left"]), len(arrays["table_customers"]))
        export.import_state(state.seats, arrays)
        state.nodes["value"] = arrays["hyperparameters"]
        apply_hyperparameters(state.seats, state.nodes)
        return state

    def seating_of(self, state: ChainState) -> Seating:
        """The state with a table for each customer, where it only counts them."""
        return explicit.spell_out(self.layout, self.corpus, self.dump(state))

    def state_from(self, seating: Seating) -> ChainState:
        """The state of an explicit seating of this corpus."""
        return self.restore(explicit.count_up(self.layout, self.corpus, seating, self.by_token))

    @property
    def _keys(self) -> list[Any]:
        return self.layout.keys

    def _rule_masses(self, seats: State) -> Floats:
        """The chance of each affix at the top of a fragment of its category."""
        return sweeps.rule_masses(seats, self.novelty.rules)
