"""One frozen draw of any built-in theory, as a weighted tree automaton."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...datasets.errors import InputError
from ...datasets.grammar import UNHEARD, Grammar
from ...datasets.tree import MAX_DEPTH, Tree

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

MAX_ATTEMPTS = 1000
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

    def over_listed_rules(self) -> Automaton:
        """Without the rules for unheard stems, whose chance goes to each stem that has none."""
        grammar, (head, rule, weight, children) = self.grammar, self.productions
        listed = len(grammar.rules)
        while grammar.rules[listed - 1].children == (UNHEARD,) and listed > 1:
            listed -= 1
        if listed == len(grammar.rules):
            return self
        unused: dict[str, list[int]] = {}
        for number in np.setdiff1d(np.arange(listed), rule[weight > 0]).tolist():
            if not grammar.rules[number].branches:
                unused.setdefault(grammar.rules[number].label, []).append(number)
        kept = rule < listed
        parts = [Productions(head[kept], rule[kept], weight[kept], children)]
        for at in np.flatnonzero(~kept).tolist():
            stems = np.array(unused.get(grammar.rules[rule[at]].label, []), np.int64)
            copies = np.full(len(stems), at)
            parts.append(Productions(head[copies], stems, weight[copies], children[:0]))
        return Automaton.join(_first_rules(grammar, listed), self.root_weights, *parts)

    def words(self, seed: int, names: Iterator[str] | None = None) -> Iterator[Tree]:
        """Independent words, without end. A derivation that passes the limit on depth is redone.

        Each unheard stem takes the next of the `names`, which are made up if none are given.
        """
        head, rule, weight, children = self.productions
        order = np.argsort(head, kind="stable")
        # Lists index faster than arrays.
        bounds = head[order].searchsorted(np.arange(head.max() + 2)).tolist()
        running = np.append(0.0, np.cumsum(weight[order])).tolist()
        rules: list[int] = rule[order].tolist()
        states = children.tolist()
        starts, ends = self.child_starts[order].tolist(), self.child_starts[order + 1].tolist()
        roots, random = self.root_weights.cumsum().tolist(), Random(seed).random
        base, unused = self.grammar.rules, names or self.grammar.made_up_names()
        built: dict[tuple[int, ...], Tree] = {}

        def derive(state: int, depth: int) -> Tree:
            while True:
                low, high = bounds[state], bounds[state + 1]
                point = running[low] + random() * (running[high] - running[low])
                chosen = bisect(running, point, low + 1, high) - 1
                if rules[chosen] != PASS:
                    break
                state = states[starts[chosen]]
            if starts[chosen] == ends[chosen]:
                stem = base[rules[chosen]]
                return Tree(stem.label, [next(unused)]) if stem.children == (UNHEARD,) else stem
            if depth >= MAX_DEPTH:
                raise RecursionError
            fillers = [derive(child, depth + 1) for child in states[starts[chosen] : ends[chosen]]]
            if (key := (rules[chosen], *map(id, fillers))) not in built:
                built[key] = base[rules[chosen]].fill(fillers)
            return built[key]

        while True:
            yield finite(lambda: derive(bisect(roots, random() * roots[-1]), 1))


@lru_cache(maxsize=2)
def _first_rules(grammar: Grammar, count: int) -> Grammar:
    return Grammar(grammar.rules[:count], grammar.roots)


def finite(speak: Callable[[], Tree]) -> Tree:
    """The first word whose derivation ends."""
    for _ in range(MAX_ATTEMPTS):
        try:
            return speak()
        except RecursionError:
            continue
    raise InputError("this fit's derivations almost never end")
