"""One draw of a fit as a flat weighted grammar, as the original fragment grammar program has it."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from ...datasets.grammar import Grammar
from ...datasets.grammar_files import START
from ...datasets.tree import Tree
from ..grammar.automaton import PASS, Automaton
from .numbering import split


def flatten(automaton: Automaton) -> Grammar:
    """A PCFG that gives every string the probability that the automaton gives it.

    A stored piece becomes one rule from its category to its frontier. A hidden state with several
    ways to go on, as the exemplar models have, becomes a category such as `N@12`.
    """
    grammar = automaton.grammar
    heads, rules, weights, _ = (column.tolist() for column in automaton.productions)
    children = split(automaton.productions.children, automaton.child_starts)
    ways = defaultdict(list)
    for production in np.flatnonzero(automaton.productions.weight).tolist():
        ways[heads[production]].append(production)
    names = dict(enumerate(grammar.categories))
    waiting = list(names)

    def label(state: int) -> str:
        way = ways[state][0]
        return label(children[way][0]) if rules[way] == PASS else grammar.rules[rules[way]].label

    def body(production: int) -> list[int | str]:
        states = iter(children[production])
        if rules[production] == PASS:
            return [*states]
        shape = grammar.rules[rules[production]].children
        return [child if isinstance(child, str) else next(states) for child in shape]

    def frontier(production: int) -> tuple[list[Tree | str], float]:
        stack, weight = body(production)[::-1], weights[production]
        found: list[Tree | str] = []
        while stack:
            symbol = stack.pop()
            if isinstance(symbol, str):
                found.append(symbol)
            elif symbol not in names and len(ways[symbol]) <= 1:
                weight *= sum(weights[way] for way in ways[symbol])
                stack += [part for way in ways[symbol] for part in reversed(body(way))]
            else:
                if symbol not in names:
                    names[symbol] = f"{label(symbol)}@{symbol}"
                    waiting.append(symbol)
                found.append(Tree(names[symbol]))
        return found, weight

    flat: dict[Tree, float] = defaultdict(float)
    start = START
    while start in grammar.categories and grammar.roots != (start,):
        start += "'"
    for category, weight in zip(grammar.categories, automaton.root_weights.tolist(), strict=True):
        if weight and category != start:
            flat[Tree(start, [Tree(category)])] = weight
    for state in waiting:
        for production in ways[state]:
            symbols, weight = frontier(production)
            if symbols:
                flat[Tree(names[state], symbols)] += weight
    return Grammar(flat, [start], list(flat.values()))
