"""One frozen draw of any built-in theory, as a weighted tree automaton."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...datasets.grammar import Grammar
from ...datasets.tree import MAX_DEPTH, Tree

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

PASS = -1
"""The rule of a production that only hands over to its one child state."""


class Productions(NamedTuple):
    """Production i rewrites state `head[i]` by base rule `rule[i]`, with probability `weight[i]`.

    `children` holds the states of the rule's variables, production after production.
    """

    head: Ints
    rule: Ints
    weight: Floats
    children: Ints


@dataclass(frozen=True)
class Automaton:
    """A PCFG with hidden states. State c below `len(grammar.categories)` builds category c afresh.

    Any other state goes on with a piece that was begun above it. PASS productions form no cycle.
    """

    grammar: Grammar
    root_weights: Floats
    """The probability of each category at the root."""
    productions: Productions

    @staticmethod
    def join(grammar: Grammar, root_weights: Floats, *parts: Productions) -> Automaton:
        """An automaton with the productions of all the parts."""
        columns = (np.concatenate(column) for column in zip(*parts, strict=True))
        return Automaton(grammar, root_weights, Productions(*columns))

    @cached_property
    def child_starts(self) -> Ints:
        """Where each production's children begin in `productions.children`, and the end."""
        arity = np.array([*(len(rule.branches) for rule in self.grammar.rules), 1])
        return np.concatenate([[0], np.cumsum(arity[self.productions.rule])])

    def sample(self, rng: np.random.Generator) -> Tree | None:
        """One word, or None if its derivation passes the limit on depth."""
        _, rule, _, children = self.productions
        order, running = self._by_head
        heads = self._sorted_heads

        def derive(state: int, depth: int) -> Tree | None:
            while True:
                low, high = heads.searchsorted([state, state + 1])
                point = running[low] + rng.random() * (running[high] - running[low])
                chosen = order[min(running.searchsorted(point, side="right"), high) - 1]
                below = children[self.child_starts[chosen] : self.child_starts[chosen + 1]]
                if rule[chosen] != PASS:
                    break
                state = below[0]
            fillers = []
            for child in below:
                if depth >= MAX_DEPTH or (filler := derive(child, depth + 1)) is None:
                    return None
                fillers.append(filler)
            return self.grammar.rules[rule[chosen]].fill(fillers)

        return derive(int(rng.choice(len(self.root_weights), p=self.root_weights)), 1)

    @cached_property
    def _by_head(self) -> tuple[Ints, Floats]:
        order = np.argsort(self.productions.head, kind="stable")
        return order, np.concatenate([[0.0], np.cumsum(self.productions.weight[order])])

    @cached_property
    def _sorted_heads(self) -> Ints:
        return self.productions.head[self._by_head[0]]
