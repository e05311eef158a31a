"""The contexts around each token, and their counts stage by stage."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from ...inference.categories.salience import recurrent_contexts
from .timeline import Ints, Timeline, majority

SHAPES = {"a_X": (-1,), "X_b": (1,), "a_X_b": (-1, 1), "a_b_X": (-2, -1), "X_a_b": (1, 2)}
"""Each kind of context, as the places of its words relative to the slot X."""

BOUNDARY = "#"
_NONE = -1
# A frame must be heard twice; a salient context needs two words, each twice.
_LEAST_TOKENS = {"a_X": 2, "X_b": 2, "a_X_b": 2, "a_b_X": 4, "X_a_b": 4}


class Contexts:
    """The contexts that are frequent enough in training for some learner to keep them."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.boundary = len(timeline.vocabulary)
        base = self.boundary + 1
        beside = _neighbours(timeline.words, timeline.utterances, self.boundary)
        columns = []
        members: list[Ints] = []
        for shape, (name, offsets) in enumerate(SHAPES.items()):
            first, second = beside[offsets[0]], beside[offsets[-1]]
            keys = np.where(np.minimum(first, second) == _NONE, _NONE, first * base + second)
            codes, distinct = pd.factorize(keys)
            seen = np.bincount(codes[: timeline.test_start], minlength=len(distinct))
            kept = np.flatnonzero((seen >= _LEAST_TOKENS[name]) & (distinct != _NONE))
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
        tokens = np.zeros(len(self), np.int64)
        for index in indices:
            end = self.timeline.stage_ends[index]
            counts = counts + self.count(start, end)
            tokens = (
                tokens + np.bincount(self._of_token[start:end].ravel() + 1, None, len(self) + 1)[1:]
            )
            labels = labels + self.timeline.count_labels(start, end)
            yield Stage(self, index, counts, tokens, labels.sum(axis=1), majority(labels))
            start = end


@dataclass(frozen=True, eq=False)
class Stage:
    """All that a learner knows at one stage."""

    contexts: Contexts
    index: int
    counts: sparse.csr_array
    """Contexts by words."""
    tokens: Ints
    """How often each context has been heard."""
    frequency: Ints
    labels: Ints

    @cached_property
    def recurrent(self) -> dict[str, NDArray[Any]]:
        """The contexts in which two or more words were each seen twice, with their statistics.

        Of those words, `types` is the number, `conditional` the mean P(context | word), and
        `log` the mean of log n(word, context) / log n(word).
        """
        contexts, types, conditional, log = recurrent_contexts(self.counts, self.frequency)
        statistics = {"tokens": self.tokens[contexts], "types": types}
        return {"contexts": contexts, **statistics, "conditional": conditional, "log": log}


def _neighbours(words: Ints, utterances: Ints, boundary: int) -> dict[int, Ints]:
    """The word at each offset from every token. One boundary stands at each end."""
    beside = {}
    for step in (-1, 1):
        inside = np.roll(utterances, -step) == utterances
        inside[-1 if step > 0 else 0] = False
        beside[step] = np.where(inside, np.roll(words, -step), boundary)
        beside[2 * step] = np.where(inside, np.roll(beside[step], -step), _NONE)
    return beside
