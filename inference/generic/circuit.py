"""A traced program: every way in which it can say some words, as sums of products of draws.

An item is a value with the source that gives it, such as a fragment in a restaurant. A way to make
an item is a list of draws, each an urn's outcome or an earlier item.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...datasets.tree import Tree
from ...models.base import encode
from ...models.settings import Hyperparameter

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

PIECE, SUBTREE, WORD = -1, -2, -3
"""The sources that store nothing: the program's function, `build`, and the speaker.

A source from zero up is a restaurant.
"""


class Way(NamedTuple):
    """Draw `d` is an item, or if negative the outcome `~d`. Fixed chances are multiplied out."""

    steps: tuple[int, ...]
    """The draws as the program sees them: an item, or `~index` in any urn, fixed or not."""
    draws: tuple[int, ...]
    log_fixed: float


class Top(NamedTuple):
    """Stands for every value that has this top rule."""

    rule: Tree


class Item(NamedTuple):
    """A value, and where it comes from."""

    source: int
    value: Any


class Memoizer(NamedTuple):
    """A memoizer's settings, and the keys and numbers of its restaurants."""

    name: str
    discount: Hyperparameter
    concentration: Hyperparameter
    keys: list[Hashable]
    restaurants: list[int]


class Graph(NamedTuple):
    """The circuit as arrays. Item i has the ways from `first_way[i]` on, and so for draws.

    The stems of open category s are the outcomes of urn s, which has no prior weights. They take
    their discount and concentration from restaurant s, which counts each stem as a table.
    """

    source: Ints
    first_way: Ints
    first_draw: Ints
    log_fixed: Floats
    draws: Ints
    urn_of: Ints
    outcome_prior: Floats
    urn_prior: Floats
    stems: int
    """The number of open categories."""


class Counts(NamedTuple):
    """All that prediction needs of a state."""

    outcomes: Ints
    urns: Ints
    customers: Ints
    """By item; for one that is not stored, how often it is used."""
    tables: Ints
    seated: Ints
    """Customers by restaurant."""
    opened: Ints
    discount: Floats
    concentration: Floats


@dataclass(frozen=True)
class Circuit:
    """It holds no code, so it can go to any worker."""

    graph: Graph
    steps: list[tuple[int, ...]]
    items: dict[Item, int]
    outcomes: dict[Hashable, int]
    memoizers: list[Memoizer]
    witnesses: tuple[Tree, ...]
    """Tracing these words first gives urns and restaurants the same numbers again."""
    top_of: Ints
    """For a stored item, the item that stands for its top rule, or -1."""

    @property
    def n_restaurants(self) -> int:
        """How many restaurants the words can reach."""
        return sum(len(memoizer.keys) for memoizer in self.memoizers)

    @property
    def draws_stems(self) -> bool:
        """Whether a word can take a stem from an open vocabulary."""
        return bool((self.graph.urn_of < self.graph.stems).any())

    @property
    def checksum(self) -> str:
        """Saved states refer to items and ways by number, so that numbering is a file format."""
        digest = hashlib.sha256()
        # Only what the program says is hashed, by name: no derived array, and no repr.
        for name in ("source", "first_way", "first_draw", "draws", "urn_of"):
            digest.update(getattr(self.graph, name).astype("<i8").tobytes())
        for weights in (self.graph.log_fixed, self.graph.outcome_prior):
            digest.update(weights.astype("<f4").tobytes())
        priors = [encode((own.discount, own.concentration)) for own in self.memoizers]
        digest.update(json.dumps(priors, sort_keys=True).encode())
        return digest.hexdigest()

    def word(self, tree: Tree) -> int:
        """The item of a traced word, or -1 if the program cannot say it."""
        return self.items.get(Item(WORD, tree), -1)

    def ways(self, item: int) -> list[Way]:
        """The ways to make an item."""
        graph = self.graph
        return [
            Way(
                self.steps[way],
                tuple(graph.draws[graph.first_draw[way] : graph.first_draw[way + 1]].tolist()),
                float(graph.log_fixed[way]),
            )
            for way in range(graph.first_way[item], graph.first_way[item + 1])
        ]

    def counts(
        self, outcomes: Any, customers: Any, tables: Any, discount: Floats, concentration: Floats
    ) -> Counts:
        """Counts with their totals by urn and restaurant."""
        graph = self.graph
        outcomes, customers, tables = (np.array(x, np.int64) for x in (outcomes, customers, tables))
        stored = graph.source >= 0
        seated, opened = (
            totals(graph.source[stored], by_item[stored], self.n_restaurants)
            for by_item in (customers, tables)
        )
        urns = totals(graph.urn_of, outcomes, len(graph.urn_prior))
        opened[: graph.stems] = totals(graph.urn_of, outcomes > 0, len(urns))[: graph.stems]
        return Counts(outcomes, urns, customers, tables, seated, opened, discount, concentration)


def totals(groups: Ints, values: NDArray[Any], size: int) -> Ints:
    """The sum of the values in each group."""
    return np.bincount(groups, values, size).astype(np.int64)
