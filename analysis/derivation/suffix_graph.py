"""Which suffixes follow which in a corpus, and their mean ranks (Plag and Baayen, 2009)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...datasets.grammar import affix_name
from ...datasets.tree import Tree
from ...models.base import require_whole
from ..affixes import is_suffix

SEARCHES = 64
COOLING = np.geomspace(1.0, 0.1, 40)
"""The temperature of each sweep, in backward pairs."""
FROZEN, FROZEN_SWEEPS = 1e-3, 30


class MeanRanks(NamedTuple):
    """Each suffix's mean place in the best orders, from 1 next to the stem."""

    ranks: pd.Series
    pairs: int
    backward: int
    """How many of the attested pairs the best orders leave backwards."""


def suffix_name(rule: Tree) -> str | None:
    """The name of the suffix at the top of a rule or word, if there is one."""
    name = affix_name(rule)
    return name if name and is_suffix(name) else None


def suffixes_of(word: Tree) -> list[str]:
    """A word's suffixes from the stem outwards. Prefixes are passed over; a compound is a stem.

    >>> suffixes_of(Tree.parse("(N (A un (A (V read) able)) ity)"))
    ['able:V>A', 'ity:A>N']
    """
    found = []
    while len(branches := word.branches) == 1:
        if name := suffix_name(word):
            found.append(name)
        word = branches[0]
    return found[::-1]


def suffix_pairs(words: Iterable[Tree]) -> pd.DataFrame:
    """Each pair of adjacent suffixes, `first` and `second`, with its number of `types`."""
    pairs: Counter[tuple[str, str]] = Counter()
    for suffixes in map(suffixes_of, words):
        pairs.update(set(pairwise(suffixes)))
    rows = sorted(((*pair, types) for pair, types in pairs.items()), key=lambda r: (-r[2], r))
    return pd.DataFrame(rows, columns=["first", "second", "types"])


def mean_ranks(pairs: pd.DataFrame, seed: int = 0) -> MeanRanks:
    """Average the orders of the suffixes that leave the fewest attested pairs backwards.

    Independent searches anneal, then wander among equally good orders; those that tie for the
    best are averaged. A pair counts once, however many types it has.
    """
    rng = np.random.default_rng(require_whole("seed", seed, 0))
    pairs = pairs[pairs["first"] != pairs["second"]]
    names = pd.Index(sorted({*pairs["first"], *pairs["second"]}), name="affix", dtype=object)
    if names.empty:
        return MeanRanks(pd.Series([], names, float, "mean_rank"), 0, 0)
    precedes = np.zeros((len(names), len(names)), np.int64)
    precedes[names.get_indexer(pairs["first"]), names.get_indexer(pairs["second"])] = 1
    orders = rng.permuted(np.tile(np.arange(len(names)), (SEARCHES, 1)), axis=1)
    for temperature in COOLING:
        orders = _sweep(orders, precedes, temperature, rng)
    visited = []
    for _ in range(FROZEN_SWEEPS):
        orders = _sweep(orders, precedes, FROZEN, rng)
        visited.append(orders.argsort(axis=1))
    places, (first, second) = np.concatenate(visited), precedes.nonzero()
    backward = (places[:, first] > places[:, second]).sum(axis=1)
    ranks = 1 + places[backward == backward.min()].mean(axis=0)
    return MeanRanks(pd.Series(ranks, names, name="mean_rank"), len(first), int(backward.min()))


def _sweep(
    orders: NDArray[Any], precedes: NDArray[Any], temperature: float, rng: np.random.Generator
) -> NDArray[Any]:
    """Gibbs: take each suffix out, and put it back with weight exp(−backward / temperature)."""
    searches, count = orders.shape
    cost = np.zeros((searches, count))
    for suffix in range(count):
        others = orders[orders != suffix].reshape(searches, count - 1)
        # Moving past a suffix breaks a pair that leads to it, and mends one that comes from it.
        cost[:, 1:] = (precedes[suffix] - precedes[:, suffix])[others].cumsum(axis=1)
        weights = np.exp((cost.min(axis=1, keepdims=True) - cost) / temperature).cumsum(axis=1)
        place = (weights <= rng.random((searches, 1)) * weights[:, -1:]).sum(axis=1)
        orders = np.full_like(orders, suffix)
        orders[np.arange(count) != place[:, None]] = others.ravel()
    return orders
