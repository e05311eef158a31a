"""Between a state and the discounts and concentrations of its Pitman-Yor processes."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ..numerics import hyperparameters as hyper
from ..numerics.jit import compiled
from .rows import view
from .state import NONE, State


@compiled
def histograms(state: State) -> hyper.Histograms:
    """Each process's tables by size. An open stem is a table that seats its uses."""
    s, count = view(state), state.meta[0].tables
    processes = np.zeros(count + len(state.rules), np.int64)
    sizes = np.zeros(count + len(state.rules), np.int64)
    for number in range(count):
        table = s.tables[number]
        if table.customers:
            processes[number] = s.rules[s.pairs[table.pair].rule].restaurant
            sizes[number] = table.customers
    for number, rule in enumerate(state.rules):
        if rule.open:
            processes[count + number] = s.categories[rule.category].process
            sizes[count + number] = rule.uses
    return hyper.histograms(processes, sizes, s.meta[0].processes)


@compiled
def apply_hyperparameters(state: State, nodes: Any) -> None:
    """Give each process its nodes' values, and begin a new epoch, which ends cached weights."""
    count = state.meta[0].processes
    for number, restaurant in enumerate(state.restaurants):
        restaurant.discount = nodes[number].value
        restaurant.concentration = nodes[count + number].value
    for category in state.categories:
        if category.process != NONE:
            category.discount = nodes[category.process].value
            category.concentration = nodes[count + category.process].value
    state.meta[0].epoch = state.meta[0].epoch % 2**20 + 1


@compiled
def resample_hyperparameters(state: State, nodes: Any, rng: Generator) -> None:
    """Slice-sample what is learned, given the sizes of the tables."""
    hyper.resample(nodes, histograms(state), rng)
    apply_hyperparameters(state, nodes)
