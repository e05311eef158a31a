"""Cues below the word."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from .timeline import Ints

LETTERS = 2
LEAST_STEM = 2


def ending_cues(
    kind: str, vocabulary: Sequence[str], frequency: Ints
) -> tuple[list[str], sparse.csr_array]:
    """The endings that two or more heard words have, and which words have each (0 or 1)."""
    if kind == "letters":
        ends = [word[-LETTERS:] * (len(word) >= LETTERS + LEAST_STEM) for word in vocabulary]
    else:
        ends = _suffixes(vocabulary, frequency)
    codes, endings = pd.factorize(np.array(ends, dtype=object), sort=True)
    has = sparse.csr_array((np.ones(len(codes), np.int32), (codes, np.arange(len(codes)))))
    kept = np.flatnonzero((has @ (frequency > 0).astype(int) >= 2) & (endings != ""))
    return [f"-{ending}" for ending in endings[kept]], has[kept]


def weigh_endings(has: sparse.csr_array, frequency: Ints) -> sparse.csr_array:
    """Count the ending of a word with n tokens √n times, rounded.

    That is the length of n tokens in n different contexts. Counted n times, it would drown them.
    """
    weighted = has.multiply(np.rint(np.sqrt(frequency)).astype(np.int32)).tocsr()
    weighted.eliminate_zeros()
    return weighted


def _suffixes(vocabulary: Sequence[str], frequency: Ints) -> list[str]:
    """The MDL learner's suffix of each heard word; a new word takes the longest that ends it."""
    from ... import datasets, inference, models

    counts = zip(vocabulary, frequency.tolist(), strict=True)
    heard = {word: count for word, count in counts if count and word.isalpha()}
    if not heard:
        return [""] * len(vocabulary)
    fit = inference.fit(models.MDLMorphology(), datasets.WordList(heard), progress=False)
    split = fit.segmentation()
    found = dict(zip(split["word"], split["suffix"], strict=True))
    suffixes = set(found.values())

    def longest(word: str) -> str:
        ends = (word[cut:] for cut in range(LEAST_STEM, len(word)))
        return next((end for end in ends if end in suffixes), "")

    return [found[word] if word in found else longest(word) for word in vocabulary]
