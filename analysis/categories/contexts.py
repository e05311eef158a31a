"""The contexts around each token, and their counts stage by stage."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from .timeline import Ints, Timeline, majority

SHAPES = {"a_X": (-1,), "X_b": (1,), "a_X_b": (-1, 1), "a_b_X": (-2, -1), "X_a_b": (1, 2)}
"""Each kind of context, as the places of its words relative to the slot X."""

BOUNDARY = "#"
_NONE = -1


class Contexts:
    """The contexts that training has at least twice; no rule of selection keeps a rarer one."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.boundary = len(timeline.vocabulary)
        base = self.boundary + 1
        beside = _neighbours(timeline.words, timeline.utterances, self.boundary)
        columns, members = [], []
        for shape, offsets in enumerate(SHAPES.values()):
            first, second = beside[offsets[0]], beside[offsets[-1]]
            keys = np.where(np.minimum(first, second) == _NONE, _NONE, first * base + second)
            codes, distinct = pd.factorize(keys)
            seen = np.bincount(codes[: timeline.test_start], minlength=len(distinct))
            kept = np.flatnonzero((seen >= 2) & (distinct != _NONE))
            kept = kept[np.argsort(distinct[kept])]
            numbers = np.full(len(distinct), _NONE, np.int32)
            numbers[kept] = np.arange(len(kept)) + sum(part.shape[1] for part in members)
            columns.append(numbers[codes])
            members.append(np.stack([np.full(len(kept), shape), *divmod(distinct[kept], base)]))
        self._of_token = np.stack(columns, axis=1)
        self.shape, self.first, self.second = np.concatenate(members, axis=1)

    def __len__(self) -> int:
        return len(self.shape)

    def having(self, *shapes: str) -> NDArray[np.bool_]:
        """Which contexts have one of these shapes."""
        return np.asarray(np.array([shape in shapes for shape in SHAPES])[self.shape])

    def names(self, contexts: Iterable[int]) -> list[str]:
        """Contexts as text, such as `the X is` or `# X`."""
        words = [*self.timeline.vocabulary, BOUNDARY]
        shapes = list(SHAPES.values())
        names = []
        for context in contexts:
            offsets = shapes[self.shape[context]]
            places = {0: "X", offsets[0]: words[self.first[context]]}
            places[offsets[-1]] = words[self.second[context]]
            names.append(" ".join(places[offset] for offset in sorted(places)))
        return names

    def count(self, start: int, end: int) -> sparse.csr_array:
        """Contexts by words, over that span of tokens."""
        contexts = self._of_token[start:end].ravel()
        words = np.repeat(self.timeline.words[start:end].astype(np.int32), len(SHAPES))
        known = contexts != _NONE
        cells = np.ones(known.sum(), np.int32), (contexts[known], words[known])
        return sparse.csr_array(cells, shape=(len(self), self.boundary))

    def stages(self, indices: Iterable[int]) -> Iterator["Stage"]:
        """What has been heard by each of these stages, which must be in rising order."""
        start, counts, labels = 0, self.count(0, 0), self.timeline.count_labels(0, 0)
        for index in indices:
            end = self.timeline.stage_ends[index]
            counts = counts + self.count(start, end)
            labels = labels + self.timeline.count_labels(start, end)
            yield Stage(self, index, counts, labels.sum(axis=1), majority(labels))
            start = end


@dataclass(frozen=True, eq=False)
class Stage:
    """All that a learner knows at one stage."""

    contexts: Contexts
    index: int
    counts: sparse.csr_array
    """Contexts by words."""
    frequency: Ints
    labels: Ints

    def tokens(self, contexts: Ints) -> Ints:
        """How often each of these contexts has been heard."""
        return np.asarray(self.counts[contexts].sum(axis=1))

    @cached_property
    def recurrent(self) -> dict[str, NDArray[Any]]:
        """The contexts in which two or more words were each seen twice, with their statistics.

        Of those words, `types` is the number, `conditional` the mean P(context | word), and
        `log` the mean of log n(word, context) / log n(word).
        """
        counts = self.counts
        candidates = np.flatnonzero(np.diff(counts.indptr) >= 2)
        counts = counts[candidates]
        twice = np.flatnonzero(counts.data >= 2)
        rows = np.repeat(np.arange(len(candidates)), np.diff(counts.indptr))[twice]
        together, alone = counts.data[twice], self.frequency[counts.indices[twice]]
        types = np.bincount(rows, minlength=len(candidates))
        kept = types >= 2

        def mean(values: NDArray[Any]) -> NDArray[Any]:
            return np.asarray(np.bincount(rows, values, len(candidates))[kept] / types[kept])

        return {
            "contexts": candidates[kept],
            "tokens": counts.sum(axis=1)[kept],
            "types": types[kept],
            "conditional": mean(together / alone),
            "log": mean(np.log(together) / np.log(alone)),
        }


def _neighbours(words: Ints, utterances: Ints, boundary: int) -> dict[int, Ints]:
    """The word at each offset from every token. One boundary stands at each end."""
    beside = {}
    for step in (-1, 1):
        inside = np.roll(utterances, -step) == utterances
        inside[-1 if step > 0 else 0] = False
        beside[step] = np.where(inside, np.roll(words, -step), boundary)
        beside[2 * step] = np.where(inside, np.roll(beside[step], -step), _NONE)
    return beside
