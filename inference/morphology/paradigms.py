"""Telling the suffixes of paradigms from those that make new words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from itertools import combinations

from ...models.morphology.grammar import Signature
from .bootstrap import witnesses

MAJOR_SHARE = 0.25
"""A suffix with this share of the commonest one's stems needs no other evidence."""


def paradigm_suffixes(
    signatures: Mapping[Signature, int], types: int, min_cohesion: float
) -> list[str]:
    """The suffixes that are very common or that cohere, given each signature's number of stems.

    Inflections imply each other: a stem with -ed has -ing, and the reverse. Derivation is optional,
    so -er implies -ing but not the reverse. A suffix's cohesion sums, over the other suffixes, the
    square of the weaker implication. Its own extensions (-er, -ers) make it a stem, and add
    nothing.
    """
    stems: Counter[str] = Counter()
    both: Counter[tuple[str, str]] = Counter()
    for signature, size in signatures.items():
        if len(signature) > 1:
            stems.update(dict.fromkeys(signature, size))
            both.update(dict.fromkeys(combinations(signature, 2), size))
    cohesion = dict.fromkeys(stems, 0.0)
    # A few stems may agree by chance.
    doubt = 10 + witnesses(types)
    for (first, second), shared in sorted(both.items()):
        if not (first and second.startswith(first)):
            weaker = shared / (max(stems[first], stems[second]) + doubt)
            cohesion[first] += weaker**2
            cohesion[second] += weaker**2
    del stems[""]
    major = MAJOR_SHARE * max(stems.values(), default=0)
    return sorted(own for own in stems if stems[own] >= major or cohesion[own] >= min_cohesion)
