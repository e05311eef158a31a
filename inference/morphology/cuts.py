"""Every way to cut each word of a list, as arrays.

A cut is the place of the stem's last letter among the letters of all words, in alphabetical order.
A stem is known by its first cut, so stems' numbers are in alphabetical order too.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..numerics.jit import compiled, inline

Ints = NDArray[np.int64]

NO_SUFFIX = 1
"""The hash of the empty suffix."""


class Cuts(NamedTuple):
    """Word w has the cuts from `starts[w]` on. The other arrays are by cut."""

    starts: Ints
    letter: Ints
    word: Ints
    stem: Ints
    suffix: Ints
    """A 64-bit hash of the letters that follow."""
    end: Ints
    """For a stem, the first word after those that start with it."""

    @staticmethod
    def of(ordered: Sequence[str]) -> Cuts:
        """The cuts of distinct words in alphabetical order."""
        lengths = np.fromiter(map(len, ordered), np.int64, len(ordered))
        text = "".join(ordered).encode("utf-32-le", "surrogatepass")
        letters = np.frombuffer(text, "<u4").astype(np.int64)
        words = np.repeat(np.arange(len(ordered)), lengths)
        blanks = (np.empty_like(words) for _ in range(3))
        cuts = Cuts(np.append(0, lengths.cumsum()), letters, words, *blanks)
        _fill(cuts)
        return cuts


@inline
def mix(first: int, second: int) -> int:
    """A hash of an ordered pair, by the finalizer of SplitMix64."""
    value = first * -0x61C8864680B583EB + second
    value = (value ^ ((value >> 30) & 0x3FFFFFFFF)) * -0x40A7B892E31B1A47
    value = (value ^ ((value >> 27) & 0x1FFFFFFFFF)) * -0x6B2FB644ECCEEE15
    return value ^ ((value >> 31) & 0x1FFFFFFFF)


@inline
def stem_length(cuts: Cuts, cut: int) -> int:
    """The letters before a cut."""
    return int(cut + 1 - cuts.starts[cuts.word[cut]])


@inline
def suffix_length(cuts: Cuts, cut: int) -> int:
    """The letters after a cut."""
    return int(cuts.starts[cuts.word[cut] + 1] - 1 - cut)


@inline
def initial(cuts: Cuts, cut: int) -> int:
    """The first letter after a cut, or -1."""
    return cuts.letter[cut + 1] if suffix_length(cuts, cut) else -1


@compiled
def _fill(cuts: Cuts) -> None:
    for word in range(len(cuts.starts) - 1):
        start, stop = cuts.starts[word], cuts.starts[word + 1]
        above, shared = cuts.starts[max(word - 1, 0)], True
        for cut in range(start, stop):
            shared = shared and above < start and cuts.letter[above] == cuts.letter[cut]
            cuts.stem[cut] = cuts.stem[above] if shared else cut
            cuts.end[cuts.stem[cut]] = word + 1
            above += 1
        cuts.suffix[stop - 1] = NO_SUFFIX
        for cut in range(stop - 1, start, -1):
            cuts.suffix[cut - 1] = mix(cuts.suffix[cut], cuts.letter[cut])
