"""The exact posterior of every schema that fits a stem, and the rating made of them.

At one grain, the program of `Schemas` is a Beta-Bernoulli model for each schema, so a posterior
needs only two counts: the kinds of stem in the schema that could take the change (its scope), and
those that do (its hits). Each stem of the lexicon matches the one asked about to some depth in each
part. A histogram of those depths, summed from the deep end, holds the counts at all grains at once.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv

from ...models.schemas import Grain, Schemas, Shape

Label = TypeVar("Label", bound=Hashable)
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

INTERVAL = (0.025, 0.975)
SURE = 2.0
"""A narrower schema caps a wider one at this many standard deviations above its own mean."""


class Stem(NamedTuple, Generic[Label]):
    """A lemma: its shape, the labels that it takes, and the conditions on labels that it meets."""

    shape: Shape
    labels: frozenset[Label]
    meets: Iterable[Hashable]
    row: int


class Support(NamedTuple):
    """The schemas that fit one stem, for one label. Each array has an entry for each grain."""

    hits: Ints
    scope: Ints
    reliability: Floats
    """The posterior mean, or the cap if that is lower."""
    cap: Floats
    chance: Floats
    """That this schema is the most reliable of those that a speaker recalls."""

    @property
    def rating(self) -> float:
        """The reliability that speakers go by, on average."""
        return float((self.chance * self.reliability).sum())

    @property
    def best(self) -> Grain:
        """The most reliable schema, and the widest if several tie."""
        return tuple(map(int, np.unravel_index(self.reliability.argmax(), self.hits.shape)))

    def interval(
        self, prior: tuple[float, float], grain: Grain | None = None
    ) -> tuple[float, float]:
        """One schema's 95% interval, or those of all, averaged as the rating averages means."""
        chance = self.chance
        if grain is not None:
            chance = np.zeros_like(chance)
            chance[grain] = 1
        used, mean = chance > 1e-6, float((chance * self.reliability).sum())
        weights = (self.hits[used] + prior[0], (self.scope - self.hits)[used] + prior[1])
        ends = (np.minimum(betaincinv(*weights, end), self.cap[used]) for end in INTERVAL)
        low, high = (float(chance[used] @ own) for own in ends)
        return min(low, mean), max(high, mean)


class Reliabilities(Generic[Label]):
    """Words of one shape that inflect alike are one kind: *retake* adds nothing to *mistake*."""

    def __init__(
        self, model: Schemas, words: Iterable[Stem[Label]], attention: Mapping[int, float]
    ) -> None:
        """`attention` gives a part the factor by which each step into it is less often recalled."""
        self.model = model
        kinds: dict[tuple[Shape, frozenset[Label]], int] = {}
        scopes: dict[Hashable, set[int]] = defaultdict(set)
        hits: dict[Label, list[int]] = defaultdict(list)
        self.kinds: list[Stem[Label]] = []
        for word in words:
            kind = kinds.setdefault((word.shape, word.labels), len(kinds))
            if kind == len(self.kinds):
                self.kinds.append(word)
                for label in word.labels:
                    hits[label].append(kind)
            for condition in word.meets:
                scopes[condition].add(kind)
        self.hits = {label: np.array(own) for label, own in hits.items()}
        self._scopes = {condition: np.array(sorted(own)) for condition, own in scopes.items()}
        self.grains = tuple(len(part) + 1 for part in self.kinds[0].shape)
        # Each distinct description of a part is matched against a stem's only once.
        self._parts = []
        for part in zip(*(word.shape for word in self.kinds), strict=True):
            numbers: dict[tuple[Hashable, ...], int] = {}
            codes = np.array([numbers.setdefault(own, len(numbers)) for own in part])
            steps: dict[Hashable, int] = {}
            table = np.array([[steps.setdefault(s, len(steps)) for s in own] for own in numbers])
            self._parts.append((codes, steps, table))
        depths = np.indices(self.grains)
        self.recall: Floats = np.ones(self.grains)
        """How often the schema of each grain is recalled."""
        for at, factor in attention.items():
            self.recall = self.recall * factor ** depths[at]

    def support(
        self, shape: Shape, labels: Sequence[tuple[Label, Hashable]], unknown: Sequence[int] = ()
    ) -> list[Support]:
        """For each label with its condition. No schema looks at the parts that are `unknown`."""
        grains = tuple(1 if at in unknown else size for at, size in enumerate(self.grains))
        depths = [
            np.minimum(own, size - 1) for own, size in zip(self._depths(shape), grains, strict=True)
        ]
        cells = np.ravel_multi_index(depths, grains)
        conditions = {own: at for at, own in enumerate(dict.fromkeys(c for _, c in labels))}
        groups = [self.hits[label] for label, _ in labels] + [self._scopes[c] for c in conditions]
        size = int(np.prod(grains))
        counts = np.array([np.bincount(cells[own], minlength=size) for own in groups])
        counts = _from_the_deep_end(np.add, counts.reshape(-1, *grains))
        hits = counts[: len(labels)]
        scope = counts[[len(labels) + conditions[condition] for _, condition in labels]]
        cap = caps(hits, scope)
        means = np.minimum((hits + self.model.prior[0]) / (scope + sum(self.model.prior)), cap)
        recall = self.recall[tuple(map(slice, grains))]
        chances = best_of(means.reshape(-1, size), recall.ravel(), self.model.recalled)
        return list(map(Support, hits, scope, means, cap, chances.reshape(means.shape)))

    def examples(self, shape: Shape, grain: Grain, label: Label) -> list[int]:
        """The rows of the schema's hits, those most like the stem first."""
        kinds = self.hits[label]
        depths = np.array(self._depths(shape))[:, kinds]
        inside = (grain <= depths.T).all(axis=1)
        order = np.argsort(-depths.sum(axis=0)[inside], kind="stable")
        return [self.kinds[kind].row for kind in kinds[inside][order][:3]]

    def _depths(self, shape: Shape) -> list[Ints]:
        """For each part, how many steps each kind shares with the shape."""
        return [
            (table == [steps.get(step, -1) for step in own]).cumprod(axis=1).sum(axis=1)[codes]
            for own, (codes, steps, table) in zip(shape, self._parts, strict=True)
        ]


def caps(hits: Ints, scope: Ints) -> Floats:
    """The most that each schema can be worth, given the upper limits of those that overrule it.

    What is known of -t after voiced sounds overrules what is known of -t at large: a schema is
    capped by every narrower one. A gap at the edge, such as no -əd after f, caps them all.
    """
    mean = (hits + 1) / (scope + 2)
    limits = mean + SURE * np.sqrt(mean * (1 - mean) / (scope + 3))
    edge_only = (slice(None), slice(None), *[slice(1)] * (hits.ndim - 2))
    gaps = np.where(hits[edge_only] == 0, limits[edge_only], 1).min(axis=1, keepdims=True)
    return np.asarray(np.minimum(_from_the_deep_end(np.minimum, limits), gaps))


def best_of(values: Floats, weights: Floats, draws: int) -> Floats:
    """In each row, the chance that each value is the greatest of so many weighted draws."""
    order = np.argsort(values, axis=1, kind="stable")
    at_most = (weights[order].cumsum(axis=1) / weights.sum()) ** draws
    chances = np.empty_like(values)
    np.put_along_axis(chances, order, np.diff(at_most, axis=1, prepend=0), axis=1)
    return chances


def _from_the_deep_end(combine: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
    """Combine each grain's value with those of all finer grains, in place."""
    for axis in range(1, values.ndim):
        steps = np.moveaxis(values, axis, 0)
        for depth in range(len(steps) - 2, -1, -1):
            combine(steps[depth], steps[depth + 1], out=steps[depth])
    return values
