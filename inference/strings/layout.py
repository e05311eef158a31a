"""From a model's settings and a grammar to the string sampler's records."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...datasets.errors import InputError, excerpt
from ...datasets.grammar import Grammar
from ...models.fragment_grammar import FragmentGrammar
from ...models.full_parsing import FullParsing
from ...models.grammar_model import GrammarModel
from ...models.settings import plain_weight
from ..trees.layout import Layout as Priors
from .chart import TASK, Chart, most_nodes, new_chart
from .derivations import SILENT
from .moves import Builder
from .numbering import ends_of, numbering_of, split
from .runs import LIST, Runs, new_runs
from .seating import OUTCOME, ROW, SEATS_SIZE, URN, Seats
from .sites import Block, new_block
from .trie import NONE, Ints, Records, Rules, Trie, new_trie

LEAST_WEIGHT, MOST_WEIGHT = 1e-200, 1e100
"""Between these, no rule's probability underflows to zero, which would leave a string no parse."""


class Workspace(NamedTuple):
    """All that a sweep writes to. Nothing in it lasts from one sweep to the next."""

    trie: Trie
    chart: Chart
    seats: Seats
    builder: Builder
    runs: Runs
    block: Block


class Layout:
    """The numbers of a model's outcomes, urns and symbols on one grammar.

    The outcomes, which saved fits hold, are the grammar's rules, its roots, and then "halt" and
    "grow" for each coin. The root is the one child of a last category, the K-th.

    Where children can halt, category c has two more symbols: c' (K + c), a stored piece's
    variable, and c'' (after the terminals), that variable as a token in a label's frontier.
    Three links of weight 1 join them: c' -> c fills it, c' -> c'' matches it, c -> c'' halts.
    """

    def __init__(self, model: GrammarModel, grammar: Grammar) -> None:
        if isinstance(model, FullParsing):
            model = FragmentGrammar(rule_prior=model.rule_prior, grow_prior=1.0, memoized=())
        for name, supported in (("restaurants", "category"), ("base", "recursive")):
            if (value := getattr(model, name, supported)) != supported:
                message = f"{model.name} has {name}={value!r}, which can be fitted to trees only"
                raise InputError(f"{message}; on strings it must be {supported!r}")
        self.priors = Priors(model, grammar)
        self.grammar, self.numbering = grammar, numbering_of(grammar)
        self._require_usable_weights()
        self.adapted = np.array([self.numbering.categories[str(k)] for k in self.priors.keys], int)
        self.can_halt = bool((self.priors.coins["halt"] > 0).any())
        self.categories = len(grammar.categories) + 1
        self.first_terminal = self.categories * (1 + self.can_halt)
        self.terminals_end = self.first_terminal + len(self.numbering.terminals)
        self.roots = np.array([self.numbering.categories[root] for root in grammar.roots])
        self.first_coin = len(grammar.rules) + len(self.roots)
        self.first_link = self.first_coin + 2 * len(self.priors.coins) * self.can_halt
        self._lay_out_urns(plain_weight(self.priors.model.rule_prior))
        self.rules = self._rules()
        self.places = self._places()
        self.lists = self._lists()

    @property
    def slot_coins(self) -> Ints:
        """By slot, and last for the root, the outcome "halt" of its coin, or NONE."""
        halts = self.first_coin + 2 * self.priors.coin_of
        return np.append(halts if self.can_halt else np.full(len(halts), NONE), NONE)

    @property
    def meanings(self) -> Ints:
        """By outcome, what it adds to a fragment: a rule, ~c for a variable, or SILENT."""
        meanings = np.full(len(self.outcomes), SILENT)
        meanings[: len(self.grammar.rules)] = np.arange(len(self.grammar.rules))
        if self.can_halt:
            meanings[self.slot_coins[:-1]] = ~self.priors.variable_category
        return meanings

    def workspace(self, length: int, symbols: int, rows: int, items: int) -> Workspace:
        """Room for a corpus, given its longest and total length, and for so many rows and items."""
        levels, outcomes = int(self.rules.levels.max()) + 1, len(self.outcomes)
        room = 3 * most_nodes(length, levels)
        rows += room
        size = np.zeros(1, SEATS_SIZE)
        size["outcomes"], size["categories"] = outcomes, self.categories
        size["terminals_end"] = self.terminals_end
        seats = Seats(
            np.zeros(rows, ROW),
            np.zeros(8 * rows, np.int32),
            np.zeros(8 * rows, np.int32),
            np.concatenate([self.outcomes, np.zeros(rows, OUTCOME)]).astype(OUTCOME),
            self.urns.copy(),
            np.zeros((length + 1) * levels, np.int64),
            np.zeros(rows, np.int64),
            size,
        )
        nodes = len(self.rules.levels) + len(self.rules.symbols) + rows
        return Workspace(
            new_trie(nodes, outcomes + rows, len(self.urns)),
            new_chart(length, self.first_terminal, levels, items),
            seats,
            Builder(self.slot_coins, self.places, np.zeros(room, np.int32), np.zeros(room, TASK)),
            new_runs(symbols),
            new_block(symbols),
        )

    def _require_usable_weights(self) -> None:
        weights = self.priors.rules["prior"]
        for rule, weight in zip(self.grammar.rules, weights.tolist(), strict=True):
            if weight and not LEAST_WEIGHT <= weight <= MOST_WEIGHT:
                message = f"the rule {excerpt(rule)} has the weight {weight:g}; to be fitted"
                raise InputError(f"{message}, it must be from {LEAST_WEIGHT:g} to {MOST_WEIGHT:g}")
        totals = np.bincount(self.numbering.heads, weights)
        for category, total in zip(self.grammar.categories, totals.tolist(), strict=True):
            if not total:
                raise InputError(f"every rule of {category} has the weight 0")

    def _lay_out_urns(self, root_prior: float) -> None:
        k, rules = self.categories, len(self.grammar.rules)
        coins = self.priors.coins[: len(self.priors.coins) * self.can_halt]
        links = [2 * k, 2 * k + 1, 2 * k + 1] * (k - 1) * self.can_halt
        self.outcomes = np.zeros(self.first_link + len(links), OUTCOME)
        self.outcomes["prior"] = np.concatenate(
            [
                self.priors.rules["prior"],
                np.full(len(self.roots), root_prior),
                np.column_stack([coins["halt"], coins["grow"]]).ravel(),
                np.ones(len(links)),
            ]
        )
        coin_urns = 2 * k + 2 + np.arange(len(coins))
        self.outcomes["urn"] = np.concatenate(
            [self.numbering.heads, np.full(len(self.roots), k - 1), coin_urns.repeat(2), links]
        )
        self.outcomes["first_slot"] = self.numbering.slot_ends[-1]
        self.outcomes["first_slot"][:rules] = self.numbering.slot_ends[:-1]
        self.urns = np.zeros(2 * k + 2 + len(coins), URN)
        self.urns["prior"] = np.bincount(
            self.outcomes["urn"], self.outcomes["prior"], len(self.urns)
        )
        self.urns["active"][:k] = self.urns["active"][k + self.adapted] = 1
        self.urns["active"][coin_urns] = coins["learns"]

    def _rules(self) -> Rules:
        numbering, k = self.numbering, self.categories
        own = np.arange(k - 1)[: (k - 1) * self.can_halt]
        token = self.terminals_end + own
        link_heads = np.column_stack([k + own, k + own, own]).ravel()
        link_symbols = np.column_stack([own, token, token]).ravel()
        heads = self.outcomes["urn"].astype(np.int64)
        heads[self.first_link :] = link_heads
        lengths = np.ones(len(heads), np.int64)
        lengths[: len(numbering.heads)] = np.diff(numbering.ends)
        lengths[self.first_coin : self.first_link] = 0
        plain = numbering.symbols
        symbols = np.where(plain < 0, self.first_terminal + ~plain, plain)
        levels = np.append(numbering.levels, numbering.levels.max() + 1)
        if self.can_halt:
            levels = np.concatenate([2 * levels - 1, 2 * levels])
        return Rules(
            heads,
            self.outcomes["urn"].astype(np.int64),
            self.outcomes["prior"].copy(),
            ends_of(lengths),
            np.concatenate([symbols, self.roots, link_symbols]),
            np.append(levels, np.zeros(len(numbering.terminals) + len(own), np.int64)),
        )

    def _lists(self) -> Records:
        """The lists (see `runs`) whose children never halt, and whose unit is not inside itself."""
        numbering, found = self.numbering, []
        bodies, stored = split(numbering.symbols, numbering.ends), set(self.adapted.tolist())
        rules_of = defaultdict(list)
        for rule in np.flatnonzero(self.priors.rules["prior"]).tolist():
            rules_of[int(numbering.heads[rule])].append(rule)
        for category, rules in rules_of.items():
            if self.can_halt or category in stored or len(rules) != 2:
                continue
            last, more = sorted(rules, key=lambda rule: len(bodies[rule]))
            unit, *others = bodies[last]
            is_list = not others and bodies[more] in ([unit, category], [category, unit])
            if not is_list or unit not in stored:
                continue
            below = np.isin(numbering.heads, np.flatnonzero(self.places[unit]))
            if not any(unit in bodies[rule] for rule in np.flatnonzero(below).tolist()):
                found.append((unit, more, last, bodies[more][0] == category))
        return np.array(found, LIST)

    def _places(self) -> NDArray[np.uint8]:
        """See `Builder.places`. A place is 1 for touching the start, plus 2 for the end."""
        k, (heads, _, _, ends, symbols, _) = self.categories, self.rules
        children: list[set[tuple[int, int]]] = [set() for _ in range(k)]
        owners = np.repeat(np.arange(len(heads)), np.diff(ends))
        for at in np.flatnonzero((symbols < k) & (owners < self.first_coin)).tolist():
            rule = owners[at]
            edges = int(at == ends[rule]) + 2 * int(at + 1 == ends[rule + 1])
            children[heads[rule]].add((int(symbols[at]), edges))
        places = np.zeros((k, k), np.uint8)
        for whole in [*self.adapted.tolist(), k - 1]:
            seen, stack = {(whole, 3)}, [(whole, 3)]
            while stack:
                category, place = stack.pop()
                places[whole, category] |= 1 << place
                reached = {(child, place & edges) for child, edges in children[category]} - seen
                seen |= reached
                stack.extend(reached)
        return places
