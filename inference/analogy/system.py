"""Every ordered pair of cells of one inflectional system."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ...models.analogy import Analogy
from ..parallel import run_jobs
from .distance import Metric
from .induction import Classes, Floats, induce, pair_forms
from .lexicon import Ints, Lexicon, forms_of, from_edge
from .neighbours import RIGHT, Neighbourhoods, classify, shortlist

_DISTANCES_AT_ONCE = 4_000_000
_SHORTLIST_PER_NEIGHBOUR = 10


@dataclass(frozen=True)
class Scores:
    """Each measure by source cell and target cell."""

    correct: NDArray[np.int64]
    total: NDArray[np.int64]
    patterns: NDArray[np.int64]
    fragmentation: Floats
    entropy: Floats


def neighbourhoods(
    lexicon: Lexicon, queries: Ints, cell: int, metric: Metric, analogy: Analogy
) -> Iterator[Neighbourhoods]:
    """The distances from the queries to a cell's forms, a block of queries at a time."""
    forms = forms_of(lexicon, cell)
    theirs, ours = (from_edge(lexicon, numbers, analogy.edge) for numbers in (forms, queries))
    order = np.lexsort(ours.T[::-1])
    step = max(64, _DISTANCES_AT_ONCE // len(forms))
    for start in range(0, len(order), step):
        block = order[start : start + step]
        distances = metric(ours[block], theirs)
        nearest = shortlist(distances, _SHORTLIST_PER_NEIGHBOUR * analogy.neighbours)
        yield Neighbourhoods(queries[block], int(forms[0]), distances, nearest)


def score(lexicon: Lexicon, metric: Metric, analogy: Analogy, workers: int | None) -> Scores:
    """Induce each pair's proportions once, then predict in both directions, leaving one out."""
    filled = (np.diff(lexicon.first) > 0).astype(np.float32)
    total = (filled @ filled.T).astype(np.int64)
    np.fill_diagonal(total, 0)
    shape, cells = total.shape, range(len(total))
    scores = Scores(total.copy(), total, np.zeros_like(total), np.zeros(shape), np.zeros(shape))

    classes: dict[tuple[int, int], Classes] = {}
    job = partial(_induce_onward, lexicon, total, analogy.rearrange)
    for left, found in enumerate(run_jobs(job, cells, workers=workers, threads=True)):
        for right, (labels, patterns, pool, fragmentation, forward, backward) in found.items():
            classes[left, right] = Classes(labels, patterns, pool)
            scores.patterns[left, right] = scores.patterns[right, left] = len(patterns)
            scores.fragmentation[left, right] = scores.fragmentation[right, left] = fragmentation
            scores.entropy[left, right], scores.entropy[right, left] = forward, backward

    count = partial(_count_errors, lexicon, total, classes, metric, analogy)
    for source, errors in enumerate(run_jobs(count, cells, workers=workers, threads=True)):
        scores.correct[source] -= errors
    return scores


def _induce_onward(
    lexicon: Lexicon, total: NDArray[np.int64], rearrange: bool, left: int
) -> dict[int, tuple[Ints, Ints, Ints, float, float, float]]:
    later = (right for right in np.flatnonzero(total[left]).tolist() if right > left)
    return {right: induce(lexicon, pair_forms(lexicon, left, right), rearrange) for right in later}


def _count_errors(
    lexicon: Lexicon,
    total: NDArray[np.int64],
    classes: dict[tuple[int, int], Classes],
    metric: Metric,
    analogy: Analogy,
    source: int,
) -> NDArray[np.int64]:
    """For each target, the lexemes with a source form that leads to none of their target forms."""
    wrong = np.zeros((len(total), lexicon.first.shape[1]), bool)
    targets = np.flatnonzero(total[source]).tolist()
    k = int(analogy.neighbours)
    queries = forms_of(lexicon, source)
    for near in neighbourhoods(lexicon, queries, source, metric, analogy) if targets else ():
        right = np.ones((len(total), len(near.queries)), np.int32)
        for target in targets:
            pair = min(source, target), max(source, target)
            examples, side = pair_forms(lexicon, *pair), pair.index(source)
            right[target] = classify(lexicon, examples, side, classes[pair], near, k)[RIGHT]
        rows, columns = np.nonzero(right == 0)
        wrong[rows, lexicon.owner[near.queries[columns]]] = True
    errors: NDArray[np.int64] = wrong.sum(axis=1)
    return errors
