"""One weighted grammar with hidden states, ready to parse strings or to score trees."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...datasets.errors import InputError
from ...datasets.grammar import Grammar
from ..grammar.automaton import PASS, Automaton, Productions
from .chart import LOG_MAX, SUM, new_chart
from .decoding import CHART_FULL, PARSED, parse_strings
from .numbering import numbering_of, stretches
from .trie import Floats, Ints, Rules, new_trie

MAX_CHART_VALUES = 500_000_000


class Parses(NamedTuple):
    """Each string's log weight, and its trees as lists of base rules, one after another."""

    log_weights: Floats
    rules: Ints
    ends: Ints
    """Where each tree ends, string by string. A string that has no parse has empty ones."""


class Frozen:
    """An automaton as a trie of rules.

    With `for_trees`, its "strings" are trees, each as the list of its rules, parents first.
    """

    def __init__(self, automaton: Automaton, for_trees: bool = False) -> None:
        # A string's symbols must be the grammar's own, even where its vocabulary is open.
        automaton = automaton.over_listed_rules()
        numbering = numbering_of(automaton.grammar)
        head, rule, weight, children = automaton.productions
        base = len(numbering.heads)
        self.root = (
            max(int(head.max()), int(children.max(initial=0)), len(numbering.categories)) + 1
        )
        # The root hands over to each category. A PASS is a last base rule with one variable.
        roots = np.flatnonzero(automaton.root_weights)
        self._base_rules = np.append(rule, np.full(len(roots), PASS))
        rule = np.where(self._base_rules == PASS, base, self._base_rules)
        if for_trees:
            ends = numbering.slot_ends + np.arange(base + 1)
            symbols = np.zeros(ends[-1], np.int64)
            symbols[ends[:-1]], terminals = ~np.arange(base), base
        else:
            ends, symbols, terminals = numbering.ends, numbering.symbols, len(numbering.terminals)
            numbering.require_no_unary_cycle()
        ends = np.append(ends, ends[-1] + 1)
        symbols = np.append(symbols, 0)[stretches(ends, rule)]
        is_state = symbols >= 0
        symbols = self.root + 1 + ~symbols
        symbols[is_state] = np.append(children, roots)
        heads = np.append(head, np.full(len(roots), self.root))
        ends = np.concatenate([[0], np.cumsum(np.diff(ends)[rule])])
        ordered = symbols[ends[:-1]] <= self.root
        if numbering.is_left_recursive:
            ordered &= np.diff(ends) == 1
        levels = _levels(heads[ordered], symbols[ends[:-1]][ordered], self.root + 1)
        levels = np.append(levels, np.zeros(terminals + 1, int))
        weights = np.append(weight, automaton.root_weights[roots])
        self._rules = Rules(heads, np.zeros_like(heads), weights, ends, symbols, levels)

    def parse(
        self,
        tokens: Ints,
        ends: Ints,
        samples: int = 0,
        rng: np.random.Generator | None = None,
        best: bool = False,
    ) -> Parses:
        """Score strings, and draw that many parses of each. With `best`, only the best counts."""
        rules, rng = self._rules, rng or np.random.default_rng(0)
        length, levels = int(np.diff(ends).max()), int(rules.levels.max()) + 1
        trie = new_trie(len(rules.levels) + len(rules.symbols), len(rules.heads), 1)
        items, room = max(16 * length, 2**14), 8 * samples * len(tokens)
        log_weights, counts = np.zeros(len(ends) - 1), np.zeros((len(ends) - 1, samples), np.int64)
        strings = (self.root, (self.root + 1 + tokens).astype(np.int32), ends)
        generator, mode = rng.bit_generator.state, LOG_MAX if best else SUM
        while True:
            if max(items * length // 2, length * self.root // 2) > MAX_CHART_VALUES:
                message = f"a string of {length:,} symbols needs a chart of more than 4 GB"
                raise InputError(f"{message} under this grammar; split it into shorter ones")
            chart, found = new_chart(length, self.root + 1, levels, items), np.empty(room, np.int64)
            outcome = parse_strings(
                trie, chart, rules, *strings, mode, log_weights, found, counts, rng
            )
            if outcome == PARSED:
                break
            items, room = (4 * items, room) if outcome == CHART_FULL else (items, 4 * room)
            rng.bit_generator.state = generator
        base = self._base_rules[found[: counts.sum()]]
        kept = np.concatenate([[0], np.cumsum(base != PASS)])
        return Parses(log_weights, base[base != PASS], kept[np.append(0, np.cumsum(counts))])


def automaton_of(grammar: Grammar, weights: Floats) -> Automaton:
    """The automaton with no hidden states, whose rules have these weights."""
    numbering = numbering_of(grammar)
    root_weights = numbering.category_mask(grammar.roots) / len(grammar.roots)
    children = numbering.symbols[numbering.symbols >= 0]
    rules = np.arange(len(weights))
    return Automaton(grammar, root_weights, Productions(numbering.heads, rules, weights, children))


def _levels(parents: Ints, children: Ints, states: int) -> Ints:
    levels = np.ones(states, np.int64)
    while (low := levels[parents] <= levels[children]).any():
        np.maximum.at(levels, parents[low], levels[children[low]] + 1)
    return levels
