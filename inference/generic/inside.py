"""The probability of each item under frozen counts."""

from __future__ import annotations

import math

import numpy as np

from ..numerics.jit import compiled, helper, inline
from ..numerics.special import log_add, log_rising
from .circuit import Counts, Floats, Graph


@compiled
def log_predictive(graph: Graph, counts: Counts) -> Floats:
    """p(item) = [n − a·t + (b + a·T) · Σ_ways Π p(draw)] / (N + b), or the sum alone."""
    inside = np.empty(len(graph.source))
    for item in range(len(inside)):
        total = -np.inf
        for way in range(graph.first_way[item], graph.first_way[item + 1]):
            total = log_add(total, log_way(graph, counts, inside, way, 1))
        restaurant = graph.source[item]
        if restaurant >= 0:
            a, b = counts.discount[restaurant], counts.concentration[restaurant]
            total += math.log(b + a * counts.opened[restaurant])
            if counts.tables[item]:
                total = log_add(total, math.log(counts.customers[item] - a * counts.tables[item]))
            total -= math.log(counts.seated[restaurant] + b)
        inside[item] = total
    return inside


@helper
def log_way(graph: Graph, counts: Counts, inside: Floats, way: int, tokens: int) -> float:
    """The product over a way's draws, each taken by that many tokens together."""
    total = tokens * graph.log_fixed[way]
    for at in range(graph.first_draw[way], graph.first_draw[way + 1]):
        draw = graph.draws[at]
        total += inside[draw] if draw >= 0 else log_outcome(graph, counts, ~draw, tokens)
    return float(total)


@helper
def log_outcome(graph: Graph, counts: Counts, outcome: int, tokens: int) -> float:
    """The chance that the next `tokens` draws from an urn all have this outcome."""
    urn = graph.urn_of[outcome]
    if urn < graph.stems:
        return _log_stem(counts, urn, counts.outcomes[outcome], tokens)
    own = graph.outcome_prior[outcome] + counts.outcomes[outcome]
    total = graph.urn_prior[urn] + counts.urns[urn]
    if tokens == 1:
        return math.log(own / total)
    return log_rising(own, tokens) - log_rising(total, tokens)


@helper
def _log_stem(counts: Counts, urn: int, drawn: int, tokens: int) -> float:
    """(m − d)/(M + c), or (c + d·K)/(M + c) for a new stem; and so on for each further token."""
    d, c = counts.discount[urn], counts.concentration[urn]
    own, total = drawn - d if drawn else c + d * counts.opened[urn], counts.urns[urn] + c
    first = math.log(own / total)
    if tokens == 1:
        return first
    return first + log_rising(drawn + 1 - d, tokens - 1) - log_rising(total + 1, tokens - 1)


@inline
def count_outcome(graph: Graph, counts: Counts, outcome: int, tokens: int) -> None:
    """Add draws of an outcome, or take them back."""
    urn, before = graph.urn_of[outcome], counts.outcomes[outcome]
    counts.outcomes[outcome] += tokens
    counts.urns[urn] += tokens
    if urn < graph.stems:
        counts.opened[urn] += int(before == 0) - int(before + tokens == 0)


@compiled
def log_outcome_table(graph: Graph, counts: Counts) -> Floats:
    """`log_outcome` of one token, for every outcome."""
    table = np.empty(len(graph.urn_of))
    for outcome in range(len(table)):
        table[outcome] = log_outcome(graph, counts, outcome, 1)
    return table
