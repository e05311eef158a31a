"""The likely splits from which the search starts."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from itertools import chain, combinations, pairwise, repeat, starmap
from math import ceil, log2

import numpy as np

from ...models.morphology.grammar import Signature, choice_bits
from ...models.morphology.spelling import NO_CHANGE, Analysis, symbol_counts

TYPES_PER_WITNESS = 2500
MAX_ENDINGS = 300


def witnesses(types: int) -> int:
    """How many stems must bear out a pattern, among so many word types."""
    return max(2, types // TYPES_PER_WITNESS)


def likely_splits(words: Collection[str], min_stem: int, max_suffix: int) -> dict[str, Analysis]:
    """Cut words where they branch, if their endings alternate on many other stems too.

    The stems with the best attested endings claim their words first.
    """
    branches = _branches(words, min_stem, max_suffix)
    links = _alternations(branches, max(min_stem, _telling_length(words)), len(words))

    @cache
    def best_signature(endings: Signature) -> tuple[Signature, int]:
        """Grow a set in which each suffix alternates with at least half of those before it."""
        if len(endings) < 2:
            return (), 0
        strength = {own: -sum(map(links[own].get, endings, repeat(0))) for own in endings}
        chosen: list[str] = []
        for ending in sorted(endings, key=strength.__getitem__):
            if 2 * len(links[ending].keys() & chosen) >= len(chosen):
                chosen.append(ending)
        if len({ending[:1] for ending in chosen}) < 2:
            return (), 0
        worth = sum([max(map(links[own].get, chosen, repeat(0))) for own in chosen])
        return tuple(sorted(chosen)), worth

    analyses: dict[str, Analysis] = {}

    def bid(stem: str, free: Iterable[str]) -> tuple[int, str, Signature]:
        signature, worth = best_signature(tuple(filter(links.__contains__, free)))
        return -worth, stem, signature

    queue = [offer for offer in starmap(bid, branches.items()) if offer[2]]
    heapq.heapify(queue)
    while queue:
        _, stem, signature = heapq.heappop(queue)
        claimed = [stem + suffix for suffix in signature]
        if analyses.keys().isdisjoint(claimed):
            for word, suffix in zip(claimed, signature, strict=True):
                analyses[word] = (stem, suffix, NO_CHANGE)
        elif (offer := bid(stem, [own for own in branches[stem] if stem + own not in analyses]))[2]:
            heapq.heappush(queue, offer)
    return {word: analyses.get(word) or (word, "", NO_CHANGE) for word in words}


def _branches(words: Collection[str], min_stem: int, max_suffix: int) -> dict[str, list[str]]:
    """Each prefix after which words part ways, with its endings in order."""
    ordered = sorted(words)
    letters = np.array(ordered).view(np.uint32).reshape(len(ordered), -1)
    lengths = np.fromiter(map(len, ordered), int)
    # How many letters each word shares with the one before it.
    shared = np.append(0, (letters[1:] != letters[:-1]).argmax(axis=1))
    found = {}
    for cut in range(min_stem, shared.max() + 1):
        # Words with one prefix of this length are neighbours, and get one number.
        group = np.cumsum(shared < cut)
        parting = np.flatnonzero(shared == cut)
        groups, firsts = np.unique(group[parting], return_index=True)
        members = np.flatnonzero(np.isin(group, groups) & (lengths <= cut + max_suffix))
        endings = [ordered[word][cut:] for word in members.tolist()]
        bounds = pairwise([0, *np.searchsorted(group[members], groups, "right").tolist()])
        for word, (start, end) in zip(parting[firsts].tolist(), bounds, strict=True):
            found[word] = ordered[word][:cut], endings[start:end]
    return dict(map(found.__getitem__, sorted(found)))


def _telling_length(words: Collection[str]) -> int:
    """The length from which two words are unlikely to share a prefix by chance."""
    letters = symbol_counts("".join(words))
    entropy = choice_bits(list(letters.values())) / letters.total()
    return min(ceil(log2(len(words)) / max(entropy, 1)) + 1, letters.total() // len(words) - 1)


def _alternations(
    branches: dict[str, list[str]], length: int, types: int
) -> dict[str, dict[str, int]]:
    """For each pair of endings that enough long stems share, the log of their number."""
    least = witnesses(types)
    telling = [endings for stem, endings in branches.items() if len(stem) >= length]
    tally = Counter(chain.from_iterable(telling))
    common = {ending for ending, stems in tally.most_common(MAX_ENDINGS) if stems >= least}
    kept = (filter(common.__contains__, endings) for endings in telling)
    pairs = Counter(chain.from_iterable(combinations(endings, 2) for endings in kept))
    links: dict[str, dict[str, int]] = defaultdict(dict)
    for (first, second), stems in pairs.items():
        if stems >= least:
            # Whole numbers add up alike in any order.
            links[first][second] = links[second][first] = round(16 * log2(2 * stems / least))
    return dict(links)
