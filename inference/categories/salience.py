"""The statistics from which a context's salience is made."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..numerics.jit import compiled

Array = NDArray[Any]


def recurrent_contexts(counts: Any, frequency: Array) -> tuple[Array, Array, Array, Array]:
    """The rows of a CSR matrix, contexts by words, that have two or more counts of at least 2.

    With them come the number of such words and, over those words, the means of
    n(word, context) / n(word) and of log n(word, context) / log n(word).
    """
    starts, words, together = (
        np.asarray(part, np.int32) for part in (counts.indptr, counts.indices, counts.data)
    )
    return _recurrent_contexts(starts, words, together, frequency)


@compiled
def _recurrent_contexts(
    starts: Array, words: Array, together: Array, frequency: Array
) -> tuple[Array, Array, Array, Array]:
    size, found = len(starts) - 1, 0
    contexts, types = np.empty(size, np.int64), np.empty(size, np.int64)
    conditional, log = np.empty(size), np.empty(size)
    for context in range(size):
        if starts[context + 1] - starts[context] < 2:
            continue
        seen, shares, log_shares = 0, 0.0, 0.0
        for entry in range(starts[context], starts[context + 1]):
            if together[entry] >= 2:
                seen += 1
                shares += together[entry] / frequency[words[entry]]
                log_shares += math.log(together[entry]) / math.log(frequency[words[entry]])
        if seen >= 2:
            contexts[found], types[found] = context, seen
            conditional[found], log[found] = shares / seen, log_shares / seen
            found += 1
    return contexts[:found], types[:found], conditional[:found], log[:found]
