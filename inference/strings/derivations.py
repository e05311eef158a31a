"""From the sampler's rows to fragments, trees and spans, each a flat list with parents first."""

from __future__ import annotations

import numpy as np

from ..numerics.jit import compiled
from .seating import Codes
from .trie import Floats, Ints

SILENT = -(2**31)
"""The meaning of an outcome that adds nothing to a fragment."""


@compiled
def spell(events: Codes, ends: Ints, meanings: Ints, first: int, last: int) -> tuple[Ints, Ints]:
    """The fragments of those rows, with the tables inside spelt out, and where each row ends.

    A code is a rule, or ~c for a variable of category c.
    """
    row_ends = np.zeros(last - first + 1, np.int64)
    codes = np.zeros(0, np.int64)
    positions, limits = np.zeros(len(ends), np.int64), np.zeros(len(ends), np.int64)
    for writing in range(2):
        count = 0
        for row in range(first, last):
            positions[0], limits[0], top = ends[row], ends[row + 1], 0
            while top >= 0:
                if positions[top] == limits[top]:
                    top -= 1
                    continue
                event = events[positions[top]]
                positions[top] += 1
                if event < 0:
                    top += 1
                    positions[top], limits[top] = ends[~event], ends[~event + 1]
                elif meanings[event] != SILENT:
                    if writing:
                        codes[count] = meanings[event]
                    count += 1
            row_ends[row - first + 1] = count
        if not writing:
            codes = np.zeros(count, np.int64)
    return codes, row_ends


@compiled
def substitute(codes: Ints, arity: Ints) -> Ints:
    """The rules of whole trees, from their fragments in the order that they were drawn."""
    rules = np.zeros(len(codes), np.int64)
    positions, limits = np.zeros(len(codes), np.int64), np.zeros(len(codes), np.int64)
    count = unread = 0
    top = -1
    while top >= 0 or unread < len(codes):
        if top >= 0 and positions[top] == limits[top]:
            top -= 1
            continue
        if top >= 0:
            code = codes[positions[top]]
            positions[top] += 1
            if code >= 0:
                rules[count] = code
                count += 1
                continue
        # A new tree or a variable takes the next fragment.
        top += 1
        positions[top], needed = unread, 1
        while needed:
            needed += (arity[codes[unread]] if codes[unread] >= 0 else 0) - 1
            unread += 1
        limits[top] = unread
    return rules[:count]


@compiled
def spans(rules: Ints, ends: Ints, symbols: Ints) -> tuple[Ints, Ints]:
    """Where each node of these trees starts and stops, counting terminals through them all."""
    starts, stops = np.zeros(len(rules), np.int64), np.zeros(len(rules), np.int64)
    nodes, positions = np.zeros(len(rules), np.int64), np.zeros(len(rules), np.int64)
    top, terminals = -1, 0
    for node in range(len(rules)):
        top += 1
        nodes[top], positions[top], starts[node] = node, ends[rules[node]], terminals
        while top >= 0:
            if positions[top] == ends[rules[nodes[top]] + 1]:
                stops[nodes[top]] = terminals
                top -= 1
                continue
            positions[top] += 1
            if symbols[positions[top] - 1] >= 0:
                break
            terminals += 1
    return starts, stops


@compiled
def fragment_chances(stored: Floats, fresh: Floats, ends: Ints, children: Ints) -> Floats:
    """By fragment, its stored mass plus its fresh mass times its children's, which come earlier."""
    chances = np.zeros(len(stored))
    for fragment in range(len(stored)):
        product = fresh[fragment]
        for position in range(ends[fragment], ends[fragment + 1]):
            product *= chances[children[position]]
        chances[fragment] = stored[fragment] + product
    return chances
