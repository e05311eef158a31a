"""How alike two forms look."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...datasets.paradigms import DataWarning, Form, split_segments
from ...inference.analogy.distance import Metric
from ...inference.analogy.lexicon import encode, forms_of, from_edge
from ...models.analogy import Analogy


def edge_distance(first: Form, second: Form, edge: str = "right", **options: Any) -> float:
    """Levenshtein's distance, with each edit weighed by 1 / its distance from one edge.

    The options are `features`, `spaced`, and `distance="levenshtein"` for the plain distance.

    >>> edge_distance("casa", "masa"), edge_distance("casa", "masa", edge="left")
    (0.25, 1.0)
    """
    return float(distance_matrix([first], [second], edge=edge, **options)[0, 0])


def distance_matrix(
    forms: Sequence[Form],
    others: Sequence[Form] | None = None,
    *,
    spaced: bool = False,
    **options: Any,
) -> NDArray[np.float64]:
    """The distance from each form to each of the others, or among the forms themselves."""
    analogy = Analogy(**options)
    ours = [split_segments(form, spaced) for form in forms]
    theirs = ours if others is None else [split_segments(form, spaced) for form in others]
    lexicon, alphabet = encode([[ours], [theirs]])
    queries, columns = (from_edge(lexicon, forms_of(lexicon, at), analogy.edge) for at in (0, 1))
    metric, order = metric_for(analogy, alphabet), np.lexsort(queries.T[::-1])
    distances = np.empty((len(ours), len(theirs)))
    distances[order] = metric(queries[order], columns) / metric.unit
    return distances


def metric_for(analogy: Analogy, alphabet: Sequence[str]) -> Metric:
    """The analogy's distance, with a warning about segments that its features leave out."""
    if analogy.features and (unknown := [s for s in alphabet if not analogy.features.get(s)]):
        message = f"no features for {' '.join(map(repr, unknown))}; substituting one costs 1"
        warnings.warn(message, DataWarning, stacklevel=3)
    return Metric(analogy, alphabet)
