"""The discounts and concentrations of all of a program's memoizers, as one vector."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator

from ...models.interpreters import UnsupportedProgram
from ..numerics import hyperparameters as hyper
from .circuit import Circuit, Floats, Ints

_TINY = 1e-12


class Restaurants:
    """Each memoizer's hyperparameter nodes, one memoizer after another."""

    def __init__(self, circuit: Circuit) -> None:
        self.memoizers = circuit.memoizers
        layouts = [hyper.lay_out(m.keys, m.discount, m.concentration) for m in self.memoizers]
        self._nodes = [layout.nodes for layout in layouts]
        self._starts = np.cumsum([0, *map(len, self._nodes)])
        nodes = np.concatenate([np.zeros(0, hyper.NODE), *self._nodes])
        self.centre: Floats = nodes["value"].copy()
        self.learned = nodes["family"] != hyper.FIXED
        self.sites = [
            f"{memoizer.name}/{name}"
            for memoizer, layout in zip(self.memoizers, layouts, strict=True)
            for name in layout.names
        ]
        self.discount, self.concentration, self._owner, self._position = np.zeros(
            (4, circuit.n_restaurants), np.int64
        )
        """Where in the vector each restaurant has its two values."""
        for number, memoizer in enumerate(self.memoizers):
            own, positions = memoizer.restaurants, np.arange(len(memoizer.keys))
            self._owner[own], self._position[own] = number, positions
            self.discount[own] = self._starts[number] + positions
            self.concentration[own] = self.discount[own] + len(own)
        own_nodes = {*self.discount, *self.concentration}
        self.shared = [node for node in np.flatnonzero(self.learned) if node not in own_nodes]
        drawn = [site for site, learned in zip(self.sites, self.learned, strict=True) if learned]
        if twice := [site for site in set(drawn) if drawn.count(site) > 1]:
            raise UnsupportedProgram(
                f"two memoizers both learn {min(twice)!r}; give each its own name=..."
            )

    def split(self, values: Floats) -> tuple[Floats, Floats]:
        """The discounts and the concentrations, by restaurant."""
        return values[self.discount], values[self.concentration]

    def from_prior(
        self, rng: Generator, size: tuple[int, ...] = (), given: Mapping[str, float] | None = None
    ) -> Floats:
        """Vectors along the first axis. `given` holds values that are already drawn, by site."""
        values = np.multiply.outer(self.centre, np.ones(size))
        for memoizer, nodes, start in zip(self.memoizers, self._nodes, self._starts, strict=False):
            sites = enumerate(self.sites[start : start + len(nodes)])
            drawn = {node: given[site] for node, site in sites if given and site in given}
            draw_from_prior(nodes, len(memoizer.keys), values[start:], rng, drawn)
        return values

    def resample(self, values: Floats, restaurants: Ints, sizes: Ints, rng: Generator) -> None:
        """Slice-sample the learned values, given each table's restaurant and size."""
        for start, nodes, seating in self._seatings(values, restaurants, sizes):
            hyper.resample(nodes, seating, rng)
            values[start : start + len(nodes)] = nodes["value"]

    def log_seating(self, values: Floats, restaurants: Ints, sizes: Ints) -> float:
        """The log probability of the tables, with the density of the values that they use."""
        seatings = self._seatings(values, restaurants, sizes)
        return sum(hyper.log_seating(nodes, seating) for _, nodes, seating in seatings)

    def _seatings(
        self, values: Floats, restaurants: Ints, sizes: Ints
    ) -> Iterator[tuple[int, Any, hyper.Histograms]]:
        owners, positions = self._owner[restaurants], self._position[restaurants]
        for number, memoizer in enumerate(self.memoizers):
            nodes, start, own = self._nodes[number].copy(), self._starts[number], owners == number
            nodes["value"] = values[start : start + len(nodes)]
            yield start, nodes, hyper.histograms(positions[own], sizes[own], len(memoizer.keys))


def draw_from_prior(
    nodes: Any, restaurants: int, values: Floats, rng: Generator, drawn: Mapping[int, float]
) -> None:
    """Fill in one memoizer's learned values, along the first axis, but for those `drawn`."""
    # The restaurants' own nodes come first, but depend on the shared ones.
    for node in (*range(2 * restaurants, len(nodes)), *range(2 * restaurants)):
        _, family, first, second = nodes[node]
        if node in drawn:
            values[node] = drawn[node]
        elif family != hyper.FIXED:
            values[node] = _draw(family, values[first], values[second], rng)


def _draw(family: int, first: Any, second: Any, rng: Generator) -> Any:
    if family == hyper.BETA:
        return np.clip(rng.beta(first, second), _TINY, 1 - _TINY)
    if family == hyper.GAMMA:
        return np.maximum(rng.gamma(first, 1 / second), _TINY)
    normal = rng.normal(first, second)
    return normal if family == hyper.NORMAL else np.exp(normal)
