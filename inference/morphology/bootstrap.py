"""The likely splits from which the search starts."""

from __future__ import annotations

import heapq
from math import ceil, log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...models.morphology.grammar import choice_bits
from ..numerics.jit import compiled, helper
from .cuts import Cuts, Ints, initial

TYPES_PER_WITNESS = 2500
MAX_ENDINGS = 300


class Forks(NamedTuple):
    """Stems after which words part ways. Fork f has the entries from `starts[f]` on."""

    starts: Ints
    cut: Ints
    ending: Ints
    """The number of each entry's ending."""
    links: Ints
    """For each pair of endings that enough long stems share, the log of their number."""
    chosen: Ints
    """Whether an entry is in its fork's last bid."""


def witnesses(types: int) -> int:
    """How many stems must bear out a pattern, among so many word types."""
    return max(2, types // TYPES_PER_WITNESS)


def likely_splits(cuts: Cuts, min_stem: int, max_suffix: int) -> Ints:
    """Cut words where they branch, if their endings alternate on many other stems too.

    The stems with the best attested endings claim their words first.
    """
    least = witnesses(len(cuts.starts) - 1)
    cut = _branches(cuts, min_stem, max_suffix)
    telling = cut - cuts.starts[cuts.word[cut]] + 1 >= _telling_length(cuts)
    _, endings = np.unique(cuts.suffix[cut], return_inverse=True)
    seen, first, tally = np.unique(endings[telling], return_index=True, return_counts=True)
    common = np.lexsort((first, -tally))[: min(MAX_ENDINGS, (tally >= least).sum())]
    numbers = np.full(len(cut), -1)
    numbers[seen[common]] = np.arange(len(common))
    ending, stem = numbers[endings], cuts.stem[cut]
    by_stem = np.argsort(stem, kind="stable")

    def forks(wanted: NDArray[np.bool_], links: Ints) -> Forks:
        kept = by_stem[wanted[by_stem]]
        starts = np.append(np.flatnonzero(np.diff(stem[kept], prepend=-1)), len(kept))
        return Forks(starts, cut[kept], ending[kept], links, np.zeros_like(cut[kept]))

    pairs = np.zeros((len(common) + 1, len(common) + 1), np.int64)
    _count_pairs(forks(telling & (ending >= 0), pairs))
    # Whole numbers add up alike in any order.
    links = (pairs >= least) * np.rint(16 * np.log2(2 * pairs.clip(1) / least)).astype(np.int64)
    chosen = cuts.starts[1:] - 1
    _claim(cuts, forks(links.any(axis=1)[ending], links), chosen)
    return chosen


def _branches(cuts: Cuts, min_stem: int, max_suffix: int) -> Ints:
    """The cuts of each stem after which words part ways, in the order in which they first do."""
    starts = cuts.starts[:-1]
    shared = np.add.reduceat(cuts.stem != np.arange(len(cuts.stem)), starts, dtype=np.int64)
    stems, first = np.unique(cuts.stem[(starts + shared - 1)[shared >= min_stem]], True)
    number = np.full(len(cuts.stem), -1)
    number[stems] = first
    found = np.flatnonzero(number[cuts.stem] >= 0)
    found = found[cuts.starts[cuts.word[found] + 1] - 1 - found <= max_suffix]
    return found[np.argsort(number[cuts.stem[found]], kind="stable")]


def _telling_length(cuts: Cuts) -> int:
    """The length from which two words are unlikely to share a prefix by chance."""
    words, letters, counts = len(cuts.starts) - 1, len(cuts.letter), np.bincount(cuts.letter)
    entropy = choice_bits(counts[counts > 0].tolist()) / letters
    return min(ceil(log2(words) / max(entropy, 1)) + 1, letters // words - 1)


@compiled
def _count_pairs(forks: Forks) -> None:
    for fork in range(len(forks.starts) - 1):
        for first in range(forks.starts[fork], forks.starts[fork + 1]):
            for second in range(forks.starts[fork], forks.starts[fork + 1]):
                forks.links[forks.ending[first], forks.ending[second]] += first != second


@compiled
def _claim(cuts: Cuts, forks: Forks, chosen: Ints) -> None:
    """The best bid is met if its words are still free, and otherwise made again without them."""
    taken, scratch = np.zeros(len(chosen), np.int64), np.empty((3, MAX_ENDINGS), np.int64)
    # A key is a fork less its worth times 2³². All forks bid once before any bid is met.
    queue = list(range(-(2**62), len(forks.starts) - 1 - 2**62))
    while queue:
        fork = heapq.heappop(queue) % 2**32
        claimed = lost = 0
        for entry in range(forks.starts[fork], forks.starts[fork + 1]):
            claimed += forks.chosen[entry]
            lost += forks.chosen[entry] * taken[cuts.word[forks.cut[entry]]]
        if claimed and not lost:
            for entry in range(forks.starts[fork], forks.starts[fork + 1]):
                if forks.chosen[entry]:
                    word = cuts.word[forks.cut[entry]]
                    taken[word], chosen[word] = 1, forks.cut[entry]
            continue
        worth = _bid(cuts, forks, fork, taken, scratch)
        if worth:
            heapq.heappush(queue, fork - worth * 2**32)


@helper
def _bid(cuts: Cuts, forks: Forks, fork: int, taken: Ints, scratch: Ints) -> int:
    """Grow a set in which each suffix alternates with at least half of those before it.

    The best linked come first. The set is worth the sum of each suffix's best link in it, or
    nothing if all start alike.
    """
    free, strength, grown = scratch[0], scratch[1], scratch[2]
    count = size = worth = 0
    for entry in range(forks.starts[fork], forks.starts[fork + 1]):
        forks.chosen[entry] = 0
        if not taken[cuts.word[forks.cut[entry]]]:
            free[count], strength[count] = entry, 0
            count += 1
    for own in range(count):
        for other in range(count):
            strength[own] += forks.links[forks.ending[free[own]], forks.ending[free[other]]]
    for _ in range(count):
        best = linked = 0
        for own in range(count):
            best = own if strength[own] > strength[best] else best
        strength[best] = -1
        for other in range(size):
            linked += forks.links[forks.ending[free[best]], forks.ending[grown[other]]] > 0
        if 2 * linked >= size:
            grown[size], forks.chosen[free[best]] = free[best], 1
            size += 1
    varied = False
    for own in range(size):
        varied |= initial(cuts, forks.cut[grown[own]]) != initial(cuts, forks.cut[grown[0]])
        best = 0
        for other in range(size):
            best = max(best, forks.links[forks.ending[grown[own]], forks.ending[grown[other]]])
        worth += best
    return worth if varied else 0
