"""Cosine nearest neighbours over a changing choice of cues."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..numerics.jit import compiled, helper

Array = NDArray[Any]

TIE = 1e-11
"""Similarities within this share of each other are equal: rounding must not break a tie."""
NO_ANSWER = -1

_TIE_IN_BITS = int(TIE * 2**52)
_BLOCK = 128
_DENSE_SHARE = 8  # A cue seen with one word in eight is quicker to add as a whole row.


def classify(
    memory: Any, queries: Any, cues: Array, labels: Array, frequency: Array, own: Array
) -> Array:
    """The label of each query's nearest words, or NO_ANSWER if it shares no cue with any.

    `memory` (cues by words) and `queries` (queries by cues) are CSR matrices of counts, of which
    only the rows or columns `cues` are used. Words with a negative label are not stored, and
    query i never has the word `own[i]` as a neighbour. All the nearest words vote. Among labels
    with equal votes, the most frequent voter decides, and after that the first.
    """

    def parts(matrix: Any) -> list[Array]:
        return [np.asarray(part, np.int32) for part in (matrix.indptr, matrix.indices, matrix.data)]

    rest = (np.asarray(values, np.int64) for values in (cues, labels, frequency, own))
    answers: Array = _classify(*parts(memory), *parts(queries), *rest)
    return answers


@compiled
def _classify(
    starts: Array,
    words: Array,
    counts: Array,
    query_starts: Array,
    query_cues: Array,
    query_counts: Array,
    cues: Array,
    labels: Array,
    frequency: Array,
    own: Array,
) -> Array:
    # Stored words get consecutive places, with the reciprocal of their vector's length.
    scale = np.zeros(len(labels))
    for cue in cues:
        for entry in range(starts[cue], starts[cue + 1]):
            scale[words[entry]] += float(counts[entry]) * counts[entry]
    stored = np.empty(len(labels), np.int64)
    place = np.empty(len(labels), np.int64)
    size = n_labels = 0
    for word in range(len(labels)):
        place[word] = -1
        if scale[word] > 0 and labels[word] >= 0:
            stored[size], place[word], scale[word] = word, size, scale[word] ** -0.5
            size += 1
            n_labels = max(n_labels, labels[word] + 1)

    # Each cue's words become a dense row or a short list, of unit-length weights.
    n_dense = n_sparse = 0
    for cue in cues:
        length = starts[cue + 1] - starts[cue]
        n_dense += length * _DENSE_SHARE > size
        n_sparse += 0 if length * _DENSE_SHARE > size else length
    dense = np.zeros((n_dense, size))
    places = np.empty(n_sparse, np.uint32)
    weights = np.empty(n_sparse)
    first = np.zeros(len(starts), np.int32)  # a dense row r is marked by first = -1 - r
    last = np.zeros(len(starts), np.int32)
    n_dense = n_sparse = 0
    for cue in cues:
        is_dense = (starts[cue + 1] - starts[cue]) * _DENSE_SHARE > size
        first[cue] = -1 - n_dense if is_dense else n_sparse
        for entry in range(starts[cue], starts[cue + 1]):
            word = words[entry]
            if place[word] >= 0 and is_dense:
                dense[n_dense, place[word]] = counts[entry] * scale[word]
            elif place[word] >= 0:
                places[n_sparse], weights[n_sparse] = place[word], counts[entry] * scale[word]
                n_sparse += 1
        last[cue] = n_sparse
        n_dense += is_dense

    answers = np.empty(len(own), np.int64)
    similarity = np.zeros(-(-size // _BLOCK) * _BLOCK)
    bits = similarity.view(np.int64)  # Positive floats sort as their bits do, and far quicker.
    peaks = np.empty(len(bits) // _BLOCK, np.int64)
    nearest = np.empty(size, np.int64)
    votes = np.empty((2, n_labels), np.int64)
    for query in range(len(own)):
        any_dense, low, high = False, query_starts[query], query_starts[query + 1]
        for entry in range(low, high):
            cue, count = query_cues[entry], float(query_counts[entry])
            if first[cue] < 0:
                _add_row(similarity, dense, -1 - first[cue], count)
                any_dense = True
            elif first[cue] < last[cue]:
                _add_list(similarity, places, weights, first[cue], last[cue], count)
        if own[query] >= 0 and place[own[query]] >= 0:
            similarity[place[own[query]]] = 0.0
        if any_dense:
            found = _nearest_of_all(bits, peaks, nearest)
        else:
            found = _nearest_listed(bits, query_cues, low, high, places, first, last, nearest)
        answers[query] = _vote(nearest, found, stored, labels, frequency, votes)
    return answers


@helper
def _add_row(similarity: Array, dense: Array, row: int, count: float) -> None:
    for place in range(dense.shape[1]):
        similarity[place] += count * dense[row, place]


@helper
def _add_list(
    similarity: Array, places: Array, weights: Array, first: int, last: int, count: float
) -> None:
    for entry in range(np.uint32(first), np.uint32(last)):
        similarity[places[entry]] += count * weights[entry]


@helper
def _nearest_of_all(bits: Array, peaks: Array, nearest: Array) -> int:
    """List the places of the highest similarity, clear them all, and return the list's length."""
    highest = found = 0
    for block in range(len(peaks)):
        peak = 0
        for step in range(_BLOCK):
            peak = max(peak, bits[np.uint64(block * _BLOCK + step)])
        peaks[block], highest = peak, max(highest, peak)
    least = max(highest - _TIE_IN_BITS, 1)
    for block in range(len(peaks)):
        if peaks[block] >= least:
            for place in range(block * _BLOCK, (block + 1) * _BLOCK):
                if bits[place] >= least:
                    nearest[found] = place
                    found += 1
    for place in range(len(bits)):
        bits[place] = 0
    return found


@helper
def _nearest_listed(
    bits: Array,
    cues: Array,
    low: int,
    high: int,
    places: Array,
    first: Array,
    last: Array,
    nearest: Array,
) -> int:
    """The same for a query with no dense cue: only the words on its cues' lists are visited."""
    highest = found = 0
    for cue in range(low, high):
        for entry in range(first[cues[cue]], last[cues[cue]]):
            highest = max(highest, bits[places[entry]])
    least = max(highest - _TIE_IN_BITS, 1)
    for cue in range(low, high):
        for entry in range(first[cues[cue]], last[cues[cue]]):
            if bits[places[entry]] >= least:
                nearest[found] = places[entry]
                found += 1
            bits[places[entry]] = 0
    return found


@helper
def _vote(
    nearest: Array, found: int, stored: Array, labels: Array, frequency: Array, votes: Array
) -> int:
    if found == 0:
        return NO_ANSWER
    for label in range(votes.shape[1]):
        votes[0, label], votes[1, label] = 0, -1
    for voter in range(found):
        word = stored[nearest[voter]]
        votes[0, labels[word]] += 1
        rank = frequency[word] * len(labels) + len(labels) - 1 - word
        votes[1, labels[word]] = max(votes[1, labels[word]], rank)
    best = 0
    for label in range(1, votes.shape[1]):
        more = votes[0, label] - votes[0, best]
        if more > 0 or (more == 0 and votes[1, label] > votes[1, best]):
            best = label
    return best
