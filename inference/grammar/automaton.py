"""One frozen draw of any built-in theory, as a weighted tree automaton."""

from __future__ import annotations

from bisect import bisect
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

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
        bounds, order, running, rules, starts, children = self._lists

        def derive(state: int, depth: int) -> Tree | None:
            rule = PASS
            while rule == PASS:
                low, high = bounds[state], bounds[state + 1]
                point = running[low] + rng.random() * (running[high] - running[low])
                chosen = order[bisect(running, point, low + 1, high) - 1]
                rule, below = rules[chosen], children[starts[chosen] : starts[chosen + 1]]
                state = below[0] if below else state
            fillers = []
            for child in below:
                if depth >= MAX_DEPTH or (filler := derive(child, depth + 1)) is None:
                    return None
                fillers.append(filler)
            return self.grammar.rules[rule].fill(fillers) if fillers else self.grammar.rules[rule]

        roots = self.root_weights.cumsum()
        return derive(bisect(roots, rng.random() * roots[-1]), 1)

    @cached_property
    def _lists(self) -> list[list[Any]]:
        """The productions sorted by head, with running weights; lists index faster than arrays."""
        head, rule, weight, children = self.productions
        order = np.argsort(head, kind="stable")
        bounds = head[order].searchsorted(np.arange(head.max() + 2))
        running = np.concatenate([[0.0], np.cumsum(weight[order])])
        return [a.tolist() for a in (bounds, order, running, rule, self.child_starts, children)]
