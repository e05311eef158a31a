"""The edit distance from one stem to every word of a lexicon."""

import numpy as np
from numpy.typing import NDArray

from ..numerics.jit import compiled


@compiled
def edit_distances(
    costs: NDArray[np.float64], segments: NDArray[np.int64], ends: NDArray[np.int64], indel: float
) -> NDArray[np.float64]:
    """`costs[i, s]` is the cost of putting segment s for the stem's i-th. Words lie end to end."""
    length = len(costs)
    distances, row, start = np.empty(len(ends)), np.empty(length + 1), 0
    for word in range(len(ends)):
        for i in range(length + 1):
            row[i] = i * indel
        for at in range(start, ends[word]):
            diagonal = row[0]
            row[0] += indel
            for i in range(length):
                best = min(diagonal + costs[i, segments[at]], min(row[i], row[i + 1]) + indel)
                diagonal, row[i + 1] = row[i + 1], best
        distances[word], start = row[length], ends[word]
    return distances
