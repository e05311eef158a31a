"""Edit distances from many forms to many forms.

    d[i][j] = min(d[i-1][j] + w, d[i][j-1] + w, d[i-1][j-1] + w * cost(a[i], b[j]))

with both forms read from the edge, and w = 1 / max(i, j), or 1 for Levenshtein's. Each cell of the
table is filled for a tile of forms at once, and a query reuses the rows of the segments that it
shares with the query before it. Distances are integers, so that equal ones tie exactly.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...datasets.paradigms.segments import MAX_SEGMENTS
from ...models.analogy import Analogy
from ..numerics.jit import compiled, inline
from .lexicon import Ints

Costs = NDArray[np.float32]
Indices = NDArray[np.intp]

LANES = 128
_EDGE_UNIT = 232_792_560  # divisible by 1 to 22
_LEVENSHTEIN_UNIT = 720_720


class Metric:
    """One analogy's distance over one alphabet."""

    def __init__(self, analogy: Analogy, alphabet: Sequence[str]) -> None:
        by_edge = analogy.distance == "edge"
        self.unit = _EDGE_UNIT if by_edge else _LEVENSHTEIN_UNIT
        """The integer that stands for a distance of 1."""
        places = np.arange(MAX_SEGMENTS + 1).clip(1, None if by_edge else 1)
        self._weights = (self.unit // places).astype(np.int32)
        weighted = alphabet if analogy.features else ()
        costs = [analogy.substitution_cost(a, b) for a in weighted for b in weighted]
        self._costs = np.array(costs, np.float32).reshape(len(weighted), len(weighted))

    def __call__(self, queries: Ints, forms: Ints) -> Ints:
        """A row of distances for each query. Both come from `from_edge`; sort the queries."""
        lengths = (forms >= 0).sum(axis=1)
        order = np.argsort(lengths, kind="stable")
        return _distances(queries, forms, lengths, order, self._weights, self._costs)


@compiled
def _distances(
    queries: Ints, forms: Ints, lengths: Indices, order: Indices, weights: Ints, costs: Costs
) -> Ints:
    out = np.empty((len(queries), len(forms)), np.int32)
    depth, width = queries.shape[1], forms.shape[1]
    table = np.empty((depth + 1, width + 1, LANES), np.int32)
    tile = np.empty((width, LANES), np.int32)
    border = 0
    for at in range(max(depth, width) + 1):
        for lane in range(LANES):
            if at <= depth:
                table[at, 0, lane] = border
            if at <= width:
                table[0, at, lane] = border
        border += weights[min(at + 1, MAX_SEGMENTS)]
    for first in range(0, len(forms), LANES):
        members = order[first : first + LANES]
        longest = lengths[members[-1]]
        for j in range(longest):
            for lane in range(LANES):
                tile[j, lane] = max(forms[members[min(lane, len(members) - 1)], j], 0)
        for query in range(len(queries)):
            i = 0
            while query and i < depth and 0 <= queries[query, i] == queries[query - 1, i]:
                i += 1
            while i < depth and queries[query, i] >= 0:
                i += 1
                for j in range(1, longest + 1):
                    _fill_cell(table, i, j, weights[max(i, j)], queries[query, i - 1], tile, costs)
            for lane in range(len(members)):
                out[query, members[lane]] = table[i, lengths[members[lane]], lane]
    return out


@inline
def _fill_cell(
    table: Ints, i: int, j: int, weight: np.int32, segment: int, tile: Ints, costs: Costs
) -> None:
    here, above, beside = table[i, j], table[i - 1, j], table[i, j - 1]
    diagonal, others = table[i - 1, j - 1], tile[j - 1]
    # The casts keep the arithmetic in 32 bits, and so eight lanes to an instruction.
    if len(costs):
        row = costs[segment]
        for lane in range(LANES):
            change = np.int32(np.float32(weight) * row[np.uint32(others[lane])])
            indel = np.int32(min(above[lane], beside[lane]) + weight)
            here[lane] = min(indel, np.int32(diagonal[lane] + change))
    else:
        for lane in range(LANES):
            change = weight if others[lane] != segment else np.int32(0)
            indel = np.int32(min(above[lane], beside[lane]) + weight)
            here[lane] = min(indel, np.int32(diagonal[lane] + change))
