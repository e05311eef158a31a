"""The probability of each item under frozen counts."""

from __future__ import annotations

import math

import numpy as np

from ..numerics.jit import compiled, helper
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
    own = graph.outcome_prior[outcome] + counts.outcomes[outcome]
    total = graph.urn_prior[urn] + counts.urns[urn]
    if tokens == 1:
        return math.log(own / total)
    return log_rising(own, tokens) - log_rising(total, tokens)


def log_outcome_table(graph: Graph, counts: Counts) -> Floats:
    """`log_outcome` of one token, for every outcome."""
    totals = (graph.urn_prior + counts.urns)[graph.urn_of]
    return np.log((graph.outcome_prior + counts.outcomes) / totals)
