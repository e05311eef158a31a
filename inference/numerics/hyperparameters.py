"""Slice sampling of discounts, concentrations and their shared priors (Neal, 2003)."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...models.memoizer import shared_name
from ...models.priors import DEFAULT_CONCENTRATION, DEFAULT_DISCOUNT, Prior
from ...models.settings import Hyperparameter, lookup
from .jit import compiled, helper
from .special import log_rising

FIXED, BETA, GAMMA, LOG_NORMAL, NORMAL = range(5)
_FAMILIES = {"Beta": BETA, "Gamma": GAMMA, "LogNormal": LOG_NORMAL, "Normal": NORMAL}

NODE = np.dtype([("value", "f8"), ("family", "i8"), ("first", "i8"), ("second", "i8")])
"""A number. If it is learned, `first` and `second` are the nodes of its prior's parameters."""

Ints = NDArray[np.int64]


class Hyperparameters(NamedTuple):
    """Restaurant k of K has its discount at `nodes[k]` and its concentration at `nodes[K + k]`."""

    nodes: NDArray[Any]
    names: list[str]
    """Each node's Pyro site, after the memoizer's name."""


class Histograms(NamedTuple):
    """Restaurant k has `tables[i]` tables of `sizes[i]` customers, for i from `starts[k]` on."""

    starts: Ints
    sizes: Ints
    tables: Ints


class Processes(NamedTuple):
    """A memoizer: its name, the keys of its restaurants, and its settings."""

    name: str
    keys: Sequence[Hashable]
    discount: Hyperparameter
    concentration: Hyperparameter


def lay_out(
    keys: Sequence[Hashable], discount: Hyperparameter, concentration: Hyperparameter
) -> Hyperparameters:
    """The nodes for the restaurants of these categories or rules, at central values."""
    nodes, names = lay_out_together(Processes("", keys, discount, concentration))
    return Hyperparameters(nodes, [name.removeprefix("/") for name in names])


def lay_out_together(*memoizers: Processes) -> Hyperparameters:
    """The same for several memoizers in turn. Each name begins with its memoizer's."""
    kinds = {"discount": DEFAULT_DISCOUNT, "concentration": DEFAULT_CONCENTRATION}
    owners = [(kind, own, key) for kind in kinds for own in memoizers for key in own.keys]
    rows: list[Any] = [None] * len(owners)
    names = [f"{own.name}/{kind}[{key}]" for kind, own, key in owners]
    parents: dict[tuple[str, float | Prior], int] = {}

    def row(stem: str, prior: float | Prior) -> tuple[float, int, int, int]:
        if not isinstance(prior, Prior):
            return prior, FIXED, 0, 0
        first, second = (parent(f"{stem}.{name}", value) for name, value in prior.settings.items())
        x, y = rows[first][0], rows[second][0]
        family = _FAMILIES[type(prior).__name__]
        if family == BETA:
            return x / (x + y), family, first, second
        centre = x / y if family == GAMMA else math.exp(x) if family == LOG_NORMAL else x
        return centre, family, first, second

    def parent(name: str, prior: float | Prior) -> int:
        if (name, prior) not in parents:
            rows.append(row(name, prior))
            names.append(name)
            parents[name, prior] = len(rows) - 1
        return parents[name, prior]

    for number, (kind, own, key) in enumerate(owners):
        setting = getattr(own, kind)
        prior = lookup(setting, key, kinds[kind])
        rows[number] = row(shared_name(f"{own.name}/{kind}", setting, prior), prior)
    return Hyperparameters(np.array(rows, NODE), names)


@compiled
def histograms(restaurant_of: Ints, size_of: Ints, restaurants: int) -> Histograms:
    """Count tables by restaurant and size. Tables of size zero are left out."""
    small = np.zeros((restaurants, 64), np.int64)
    large = np.empty(len(size_of), np.int64)
    found = 0
    for table in range(len(size_of)):
        if size_of[table] < 64:
            small[restaurant_of[table], size_of[table]] += 1
        else:
            large[found] = restaurant_of[table] << 44 | size_of[table]
            found += 1
    _heap_sort(large, found)
    starts = np.zeros(restaurants + 1, np.int64)
    sizes = np.zeros(found + 64 * restaurants, np.int64)
    tables = np.zeros(found + 64 * restaurants, np.int64)
    used = cursor = 0
    for restaurant in range(restaurants):
        for size in range(1, 64):
            if small[restaurant, size]:
                sizes[used], tables[used] = size, small[restaurant, size]
                used += 1
        while cursor < found and large[cursor] >> 44 == restaurant:
            if cursor == 0 or large[cursor] != large[cursor - 1]:
                sizes[used] = large[cursor] - (restaurant << 44)
                used += 1
            tables[used - 1] += 1
            cursor += 1
        starts[restaurant + 1] = used
    return Histograms(starts, sizes, tables)


@compiled
def resample(nodes: NDArray[Any], seating: Histograms, rng: np.random.Generator) -> None:
    """Slice-sample each learned node once given the table sizes, on an unbounded scale."""
    for node in range(len(nodes)):
        if nodes[node].family != FIXED:
            _slice(nodes, node, seating, rng)


@compiled
def log_seating(nodes: NDArray[Any], seating: Histograms) -> float:
    """The seatings' log probability, with the prior density of every node that they depend on."""
    restaurants = len(seating.starts) - 1
    used = np.zeros(len(nodes), np.int64)
    total = 0.0
    for restaurant in range(restaurants):
        if seating.starts[restaurant] < seating.starts[restaurant + 1]:
            total += _log_restaurant(nodes, restaurant, seating, True)
            used[restaurant] = used[restaurants + restaurant] = 1
    for step in range(len(nodes)):
        # Shared nodes come after their own parameters, so walk those backwards.
        node = step if step < 2 * restaurants else len(nodes) - 1 - (step - 2 * restaurants)
        if used[node] and nodes[node].family != FIXED:
            total += _log_prior(nodes, node)
            used[nodes[node].first] = used[nodes[node].second] = 1
    return total


@helper
def _log_restaurant(nodes: Any, restaurant: int, seating: Histograms, whole: bool) -> float:
    """Π(b + i·a) / (b)_N · Π(1 − a)_(n − 1), less the last factor unless `whole`."""
    a, b = nodes[restaurant].value, nodes[len(seating.starts) - 1 + restaurant].value
    total, tables, customers = 0.0, 0, 0
    for row in range(seating.starts[restaurant], seating.starts[restaurant + 1]):
        tables += seating.tables[row]
        customers += seating.tables[row] * seating.sizes[row]
        if whole:
            total += seating.tables[row] * log_rising(1.0 - a, seating.sizes[row] - 1)
    opened = (
        tables * math.log(a) + log_rising(b / a, tables) if a > 1e-200 else tables * math.log(b)
    )
    return float(total + opened - log_rising(b, customers))


@helper
def _log_prior(nodes: Any, node: int) -> float:
    x, family = nodes[node].value, nodes[node].family
    p, q = nodes[nodes[node].first].value, nodes[nodes[node].second].value
    if family == BETA:
        scale = math.lgamma(p + q) - math.lgamma(p) - math.lgamma(q)
        return float(scale + (p - 1) * math.log(x) + (q - 1) * math.log1p(-x))
    if family == GAMMA:
        return float(p * math.log(q) - math.lgamma(p) + (p - 1) * math.log(x) - q * x)
    y = math.log(x) if family == LOG_NORMAL else x
    normal = -0.5 * ((y - p) / q) ** 2 - math.log(q) - 0.5 * math.log(2 * math.pi)
    return float(normal - y if family == LOG_NORMAL else normal)


@helper
def _set_and_score(nodes: Any, node: int, point: float, seating: Histograms) -> float:
    """Move a node to a point on its unbounded scale, and give the conditional density there."""
    family, restaurants = nodes[node].family, len(seating.starts) - 1
    if family == NORMAL:
        x, total = point, 0.0
    elif family == BETA:
        x = 1.0 / (1.0 + math.exp(-point))
        total = math.log(x) + math.log1p(-x)
    else:
        x, total = math.exp(point), point
    if not total > -400.0 or total > 400.0:
        return -np.inf
    nodes[node].value = x
    total += _log_prior(nodes, node)
    if node < 2 * restaurants:
        return total + _log_restaurant(nodes, node % restaurants, seating, node < restaurants)
    for other in range(len(nodes)):
        child = nodes[other]
        if child.family != FIXED and (child.first == node or child.second == node):
            total += _log_prior(nodes, other)
    return total


@helper
def _unbounded(nodes: Any, node: int) -> float:
    x, family = nodes[node].value, nodes[node].family
    return float(x if family == NORMAL else math.log(x / (1.0 - x) if family == BETA else x))


@helper
def step_at_random(
    nodes: Any, node: int, reach: float, seating: Histograms, rng: np.random.Generator
) -> float:
    """Move a learned node up to `reach` on its unbounded scale; give its gain in log density."""
    if nodes[node].family == FIXED:
        return 0.0
    start = _unbounded(nodes, node)
    before = _set_and_score(nodes, node, start, seating)
    step = reach * (2.0 * rng.random() - 1.0)
    return _set_and_score(nodes, node, start + step, seating) - before


@helper
def _slice(nodes: Any, node: int, seating: Histograms, rng: np.random.Generator) -> None:
    x, start = nodes[node].value, _unbounded(nodes, node)
    level = _set_and_score(nodes, node, start, seating) + math.log(1.0 - rng.random())
    # A wide interval only shrinks, which takes fewer evaluations than stepping out would.
    low = start - 8.0 * rng.random()
    high = low + 8.0
    for _ in range(100):
        point = low + (high - low) * rng.random()
        if _set_and_score(nodes, node, point, seating) >= level:
            return
        low, high = (point, high) if point < start else (low, point)
    nodes[node].value = x


@helper
def _heap_sort(values: Ints, length: int) -> None:
    """Sort the first `length` values. Numba's own sort takes seconds to compile."""
    start, end = length // 2, length
    while end > 1:
        if start > 0:
            start -= 1
        else:
            end -= 1
            values[0], values[end] = values[end], values[0]
        root = start
        while 2 * root + 1 < end:
            child = 2 * root + 1
            if child + 1 < end and values[child] < values[child + 1]:
                child += 1
            if values[root] >= values[child]:
                break
            values[root], values[child] = values[child], values[root]
            root = child
