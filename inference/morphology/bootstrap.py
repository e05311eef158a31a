"""The likely splits from which the search starts."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache
from itertools import combinations, pairwise
from math import ceil, log2

from ...models.morphology.grammar import Signature, choice_bits
from ...models.morphology.spelling import NO_CHANGE, Analysis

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
        strength = {own: sum([links[own].get(other, 0) for other in endings]) for own in endings}
        chosen: list[str] = []
        for ending in sorted(endings, key=lambda own: -strength[own]):
            if 2 * len(links[ending].keys() & chosen) >= len(chosen):
                chosen.append(ending)
        if len({ending[:1] for ending in chosen}) < 2:
            return (), 0
        worth = sum([max([links[own].get(other, 0) for other in chosen]) for own in chosen])
        return tuple(sorted(chosen)), worth

    analyses: dict[str, Analysis] = {}

    def bid(stem: str) -> tuple[int, str, Signature]:
        free = [own for own in branches[stem] if own in links and stem + own not in analyses]
        signature, worth = best_signature(tuple(free))
        return -worth, stem, signature

    queue = [offer for offer in map(bid, branches) if offer[2]]
    heapq.heapify(queue)
    while queue:
        _, stem, signature = heapq.heappop(queue)
        if not any(stem + suffix in analyses for suffix in signature):
            analyses.update({stem + suffix: (stem, suffix, NO_CHANGE) for suffix in signature})
        elif (offer := bid(stem))[2]:
            heapq.heappush(queue, offer)
    return {word: analyses.get(word) or (word, "", NO_CHANGE) for word in words}


def _branches(words: Collection[str], min_stem: int, max_suffix: int) -> dict[str, list[str]]:
    """Each prefix after which words part ways, with its endings in order."""
    ordered = sorted(words)
    branches: dict[str, list[str]] = {}
    for first, second in pairwise(ordered):
        shared = 0
        for a, b in zip(first, second, strict=False):
            if a != b:
                break
            shared += 1
        if shared >= min_stem:
            branches[first[:shared]] = []
    for word in ordered:
        for cut in range(max(min_stem, len(word) - max_suffix), len(word) + 1):
            if (endings := branches.get(word[:cut])) is not None:
                endings.append(word[cut:])
    return branches


def _telling_length(words: Collection[str]) -> int:
    """The length from which two words are unlikely to share a prefix by chance."""
    letters = Counter("".join(words))
    entropy = choice_bits(list(letters.values())) / letters.total()
    return min(ceil(log2(len(words)) / max(entropy, 1)) + 1, letters.total() // len(words) - 1)


def _alternations(
    branches: dict[str, list[str]], length: int, types: int
) -> dict[str, dict[str, int]]:
    """For each pair of endings that enough long stems share, the log of their number."""
    least = witnesses(types)
    telling = [endings for stem, endings in branches.items() if len(stem) >= length]
    tally = Counter(ending for endings in telling for ending in endings)
    common = {ending for ending, stems in tally.most_common(MAX_ENDINGS) if stems >= least}
    pairs: Counter[tuple[str, str]] = Counter()
    for endings in telling:
        pairs.update(combinations([own for own in endings if own in common], 2))
    links: dict[str, dict[str, int]] = defaultdict(dict)
    for (first, second), stems in pairs.items():
        if stems >= least:
            # Whole numbers add up alike in any order.
            links[first][second] = links[second][first] = round(16 * log2(2 * stems / least))
    return dict(links)
