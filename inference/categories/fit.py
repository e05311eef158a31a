"""A fitted category mixture."""

from collections import Counter
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...datasets.contexts import ContextCounts
from ...datasets.errors import InputError, excerpt
from ...datasets.files import normalize
from ...models.categories import CategoryMixture
from ..fits import SampledFit
from ..storage import Contents
from .kernel import MixtureKernel

_CANDIDATE_PARTITIONS = 64


class CategoryFit(SampledFit):
    """Draws of a partition of the words.

    `posterior` has log_joint, n_categories, discount and concentration.
    """

    default_warmup = 400
    default_draws = 1000
    max_default_draws = 10_000

    def __init__(self, model: CategoryMixture, data: ContextCounts, warmup: int | None) -> None:
        self.model = model
        self.data = data
        annealing = (self.default_warmup if warmup is None else warmup) // 2
        self.sampler = MixtureKernel(model, data, annealing)

    @property
    def words(self) -> list[str]:
        """The words, in the order of the columns of `partitions`."""
        return list(self.data)

    @cached_property
    def partitions(self) -> NDArray[np.int64]:
        """Each word's category in evenly spaced draws. The numbers mean nothing across draws."""
        return np.stack([draw["category_of"] for draw in self.snapshots]).astype(np.int64)

    def partition(self) -> pd.Series:
        """Each word's category in the most typical draw, with the largest category as 0.

        That draw disagrees least with the others about which pairs of words belong together.
        """
        draws = self.partitions[:: -(-len(self.partitions) // _CANDIDATE_PARTITIONS)]
        width = draws.max() + 1
        shared = np.array(
            [[np.square(np.bincount(one * width + two)).sum() for two in draws] for one in draws]
        )
        typical = draws[np.argmin(shared.diagonal() - 2 * shared.mean(axis=1))]
        rank = np.argsort(-np.bincount(typical), kind="stable").argsort()
        return pd.Series(rank[typical], pd.Index(self.words, name="word"), name="category")

    def categories(self, examples: int = 8) -> pd.DataFrame:
        """The typical draw's categories: size, most central words, and commonest cues."""
        partition, rows = self.partition(), []
        for category in range(partition.max() + 1):
            members = np.flatnonzero(partition == category)
            draws = self.partitions[:, members]
            company = sum(np.bincount(draw)[draw] for draw in draws)
            words = [partition.index[word] for word in members[np.argsort(-company, kind="stable")]]
            cues: Counter[str] = Counter()
            for word in words:
                cues.update(self.data[word])
            commonest = [cue for cue, _ in cues.most_common(examples)]
            rows.append((category, len(words), ", ".join(words[:examples]), ", ".join(commonest)))
        return pd.DataFrame(rows, columns=["category", "size", "words", "cues"])

    def together(self, word: str) -> pd.Series:
        """The posterior probability that each other word shares this one's category."""
        if (word := normalize(word)) not in self.data:
            raise InputError(f"{excerpt(word)} is not among the fitted words")
        same = self.partitions == self.partitions[:, [self.words.index(word)]]
        chances = pd.Series(same.mean(axis=0), pd.Index(self.words, name="word"), name="together")
        return chances.drop(word).sort_values(ascending=False, kind="stable")

    def describe(self) -> Contents:
        return Contents({"words": {word: dict(cues) for word, cues in self.data.items()}})

    def _overview(self) -> pd.DataFrame | None:
        return self.categories() if self.draws else None

    def __repr__(self) -> str:
        run = f"{len(self.chains)} chains of {self.draws:,} draws"
        return f"<{self.model!r} on {len(self.data):,} words: {run}, {self.convergence()}>"
