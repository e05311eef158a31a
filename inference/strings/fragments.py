"""The stored fragments of kept draws: their counts, their probabilities and their automata."""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...datasets.tree import Tree
from ..chains import Arrays
from ..grammar.automaton import PASS, Automaton, Productions
from ..grammar.base import LEXICON_COLUMNS
from .derivations import fragment_chances, spell
from .kernel import Tally
from .layout import Layout
from .numbering import ends_of, stretches
from .trie import NONE, Floats, Ints


class Draw(NamedTuple):
    """One kept draw with its counts frozen. The first four are by stored fragment."""

    fragments: Ints
    customers: Floats
    tables: Ints
    stored: Floats
    """(n − a·t)/(N + b)."""
    chances: Floats
    """By outcome, its posterior mean; a rule's is times the chance of opening a table."""


class Fragments:
    """Every fragment that the draws store, and every part of one, each numbered once.

    The number c below the count of categories is the variable (c). Children come before parents.
    """

    def __init__(self, layout: Layout, utterances: int, snapshots: list[Arrays]) -> None:
        self.layout, self.utterances = layout, utterances
        self.variables = len(layout.grammar.categories)
        self._arity, self._meanings = layout.numbering.arity.tolist(), layout.meanings
        self._numbers: dict[tuple[int, ...], int] = {}
        self._spelt: dict[bytes, int] = {}
        self.draws = [self._freeze(snapshot) for snapshot in snapshots]
        keys = [*[(NONE,)] * self.variables, *self._numbers]
        self.rules = np.array([key[0] for key in keys])
        self.ends = ends_of(len(key) - 1 for key in keys)
        self.children = np.array([child for key in keys for child in key[1:]], np.int64)
        del self._numbers, self._spelt

    def automaton(self, state: int) -> Automaton:
        """A state for each part of each fragment that the draw stores."""
        draw, numbering = self.draws[state], self.layout.numbering
        used, reached = np.arange(len(self.rules)) < self.variables, draw.fragments
        while len(reached):
            used[reached] = True
            below = self.children[stretches(self.ends, reached)]
            reached = np.unique(below[~used[below]])
        state_of, parts = np.cumsum(used) - 1, np.flatnonzero(used)[self.variables :]
        base = np.arange(len(numbering.heads))
        roots = np.zeros(self.variables)
        roots[self.layout.roots] = draw.chances[len(base) : self.layout.first_coin]
        categories = numbering.heads[self.rules[draw.fragments]]
        slots, inner = numbering.symbols[numbering.symbols >= 0], stretches(self.ends, parts)
        return Automaton.join(
            self.layout.grammar,
            roots,
            Productions(numbering.heads, base, draw.chances[base], slots),
            Productions(
                categories, np.full(len(categories), PASS), draw.stored, state_of[draw.fragments]
            ),
            Productions(
                state_of[parts],
                self.rules[parts],
                np.ones(len(parts)),
                state_of[self.children[inner]],
            ),
        )

    def lexicon(self) -> pd.DataFrame:
        """The posterior means of each fragment that some draw stores, most used first."""
        totals = np.zeros((3, len(self.rules)))
        for draw in self.draws:
            totals[:2, draw.fragments] += draw.customers, draw.tables
            totals[2] += self._chances(draw)
        stored, grammar = np.flatnonzero(totals[1]), self.layout.grammar
        texts = self._texts()
        labels = [grammar.rules[rule].label for rule in self.rules[stored].tolist()]
        columns = [
            [texts[number] for number in stored],
            labels,
            *totals[:, stored] / len(self.draws),
        ]
        table = pd.DataFrame(dict(zip(LEXICON_COLUMNS, columns, strict=True)))
        order = ["customers", "fragment"]
        return table.sort_values(order, ascending=[False, True], ignore_index=True)

    def _chances(self, draw: Draw) -> Floats:
        """By fragment, the probability of drawing it from its category."""
        stored, fresh = np.zeros(len(self.rules)), draw.chances[self.rules]
        stored[draw.fragments], fresh[: self.variables] = draw.stored, 1.0
        if self.layout.can_halt:
            owners = np.repeat(np.arange(len(self.rules)), np.diff(self.ends))
            np.multiply.at(fresh, owners, draw.chances[self._coin_sides])
        return fragment_chances(stored, fresh, self.ends, self.children)

    @cached_property
    def _coin_sides(self) -> Ints:
        slots = stretches(self.layout.numbering.slot_ends, self.rules[self.variables :])
        return self.layout.slot_coins[slots] + (self.children >= self.variables)

    def _texts(self) -> list[str]:
        grammar = self.layout.grammar
        texts = [str(Tree(category)) for category in grammar.categories]
        forms = self.layout.numbering.forms
        children = iter(self.children.tolist())
        for rule in self.rules[self.variables :].tolist():
            first, *rest = forms[rule]
            texts.append(first + "".join([texts[next(children)] + after for after in rest]))
        return texts

    def _freeze(self, snapshot: Arrays) -> Draw:
        layout, events, ends = self.layout, snapshot["events"], snapshot["ends"]
        tally = Tally.of(layout, events, ends, self.utterances)
        codes, code_ends = spell(events, ends, self._meanings, self.utterances, len(ends) - 1)
        numbers = [self._number(codes[a:b]) for a, b in pairwise(code_ends.tolist())]
        fragments, first, owners, tables = np.unique(
            np.array(numbers, np.int64), return_index=True, return_inverse=True, return_counts=True
        )
        a, b = np.zeros(layout.categories), np.ones(layout.categories)
        a[layout.adapted], b[layout.adapted] = snapshot["discount"], snapshot["concentration"]
        total = b + np.bincount(tally.categories, tally.sizes, layout.categories)
        opening = (b + a * np.bincount(tally.categories, minlength=layout.categories)) / total
        customers, category = np.bincount(owners, tally.sizes), tally.categories[first]
        urns = layout.outcomes["urn"]
        weights = layout.outcomes["prior"] + tally.outcomes * layout.urns["active"][urns]
        chances = weights / np.bincount(urns, weights)[urns]
        chances[: len(layout.numbering.heads)] *= opening[layout.numbering.heads]
        stored = (customers - a[category] * tables) / total[category]
        return Draw(fragments, customers.astype(float), tables, stored, chances)

    def _number(self, codes: Ints) -> int:
        spelt = codes.astype(np.int32).tobytes()
        if spelt not in self._spelt:
            numbers, built = self._numbers, list[int]()
            for code in reversed(codes.tolist()):
                if code < 0:
                    built.append(~code)
                else:
                    key = (code, *[built.pop() for _ in range(self._arity[code])])
                    built.append(numbers.setdefault(key, self.variables + len(numbers)))
            self._spelt[spelt] = built[0]
        return self._spelt[spelt]
