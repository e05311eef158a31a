"""What the counts of one category's stems say of its discount d and concentration c.

With K stems and M draws, the counts m have the probability
Π_{i<K} (c + i·d) · Π (1 − d)_{m − 1} / (c)_M, which is integrated here over both priors.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev, legendre
from scipy.special import gammaln, logsumexp

from ...datasets.grammar import Grammar, OpenVocabulary
from ...models.priors import STEM_CONCENTRATION
from .automaton import Floats

DIMS = {"stem_discount": ("stem_category",), "stem_concentration": ("stem_category",)}
NEGLIGIBLE = 30.0
"""A density this many nats below the highest is left out of an integral."""
CANDIDATES = 16

_POINTS, _WEIGHTS = legendre.leggauss(48)
_POINTS, _WEIGHTS = (_POINTS + 1) / 2, _WEIGHTS / 2


class _Grid(NamedTuple):
    """A row for each value of log c, with its own range of d. A fixed value has one node."""

    discount: Floats
    log_concentration: Floats
    log_density: Floats
    width: Floats
    height: float

    @property
    def log_mass(self) -> Floats:
        mass: Floats = self.log_density + np.log(self.width * self.height)
        return mass


def stem_posterior(grammar: Grammar, counts: Iterable[int]) -> StemPosterior:
    """The posterior given how often each of a category's stems was drawn."""
    return _posterior(grammar.open, (*sorted(int(count) for count in counts if count),))


class StemPosterior:
    """Quadrature: Gauss-Legendre in d, whose prior is uniform, and trapezoids in log c."""

    def __init__(self, fixed: OpenVocabulary, counts: tuple[int, ...]) -> None:
        self.fixed, self.stems, self.total = fixed, len(counts), sum(counts)
        sizes, stems = np.unique([m for m in counts if m > 1], return_counts=True)
        self._repeated = int(stems.sum())
        # Less its factors 1 − d, Π (1 − d)_{m − 1} is so smooth that a short series is exact.
        self._smooth = Chebyshev.interpolate(
            lambda d: _log_rising(2 - d[:, None], sizes - 2) @ stems, 20, [0, 1]
        )

    @cached_property
    def log_evidence(self) -> float:
        """The log probability of one sequence of stems with these counts, up to their names."""
        return float(logsumexp(self._grid.log_mass)) if self.total else 0.0

    def log_joint(self, discount: Floats, concentration: Floats) -> Floats:
        """The log probability of the counts, with the density of the values that they use."""
        if not self.total:
            return np.zeros_like(discount)
        log_c = np.log(concentration)
        density = self._log_density(discount, log_c)
        return density - log_c if self.fixed.concentration is None else density

    @cached_property
    def typical(self) -> tuple[float, float]:
        """The d and c under which each stem has its posterior mean chance."""
        discount, concentration, weights = self._nodes
        if not self.total:
            return float(weights @ discount), 1.0
        shares = weights / (self.total + concentration)
        return float(shares @ discount / shares.sum()), float(shares @ concentration / shares.sum())

    def nodes(self, stems: int) -> list[tuple[float, float, float]]:
        """A few values of d and c with weights, for the mean chance of that many stems together.

        A stem's chance is linear in 1/(M + c) and d/(M + c), so their moments are all that count.
        """
        from scipy.optimize import nnls

        discount, concentration, weights = self._nodes
        if stems < 2 or not self.total or len(weights) == 1:
            return [(*self.typical, 1.0)]
        share = 1 / (self.total + concentration)
        x, y = (values / (values.max() or 1.0) for values in (share, share * discount))
        powers = np.array([x**i * y**j for i in range(stems + 1) for j in range(stems + 1 - i)])
        moments = powers @ weights
        scaled = powers[moments > 0] / moments[moments > 0, None]
        few = nnls(scaled, np.ones(len(scaled)), maxiter=100_000)[0]
        return [(discount[at], concentration[at], few[at]) for at in np.flatnonzero(few)]

    def draw(self, size: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Independent draws of d and c: each the weighted pick of some points near the nodes."""
        grid, (cell, across, up, pick) = self._grid, rng.random((size, CANDIDATES, 4)).T
        running = self._nodes[2].cumsum()
        cells = np.unravel_index(running.searchsorted(cell * running[-1]), grid.discount.shape)
        discount, log_c = grid.discount[cells], grid.log_concentration[cells[0], 0]
        if self.fixed.discount is None:
            start = _POINTS - (_WEIGHTS.cumsum() - _WEIGHTS)
            discount = discount + grid.width[cells] * (across - (start / _WEIGHTS)[cells[1]])
        if self.fixed.concentration is None:
            log_c = log_c + grid.height * (up - 0.5)
        discount = np.clip(discount, 0.0, 1 - 1e-15)
        gain = self._log_density(discount, log_c) - grid.log_density[cells]
        best = (gain - np.log(-np.log(pick))).argmax(axis=0), np.arange(size)
        return discount[best], np.exp(log_c[best])

    @cached_property
    def _nodes(self) -> tuple[Floats, Floats, Floats]:
        grid = self._grid
        concentration = np.broadcast_to(np.exp(grid.log_concentration), grid.discount.shape)
        weights = np.exp(grid.log_mass - logsumexp(grid.log_mass))
        return grid.discount.ravel(), concentration.ravel(), weights.ravel()

    @cached_property
    def _grid(self) -> _Grid:
        """Close in on the values of c that matter, then add rows until half of them would do."""
        if self.fixed.concentration is not None:
            return self._rows(np.log([self.fixed.concentration]), 1.0)
        low, high, rows = -30.0, 50.0, 65
        while True:
            log_c = np.linspace(low, high, rows)
            grid = self._rows(log_c, log_c[1] - log_c[0])
            masses = np.logaddexp.reduce(grid.log_mass, axis=1)
            masses = np.exp(masses - masses.max())
            kept = np.flatnonzero(masses > np.exp(-NEGLIGIBLE))
            first, last = max(kept[0] - 1, 0), min(kept[-1] + 1, rows - 1)
            if 2 * (last - first) >= rows:
                if abs(2 * masses[::2].sum() / masses.sum() - 1) < 1e-5 or rows > 1000:
                    return grid
                rows = 2 * rows - 1
            low, high = log_c[first], log_c[last]

    def _rows(self, log_c: Floats, height: float) -> _Grid:
        """Given c, the density is log-concave in d, so each row closes in on one peak."""
        log_c, rows = log_c[:, None], np.arange(len(log_c))
        low, high = np.zeros_like(log_c), np.ones_like(log_c)
        if self.fixed.discount is not None:
            discount = low + self.fixed.discount
            return _Grid(discount, log_c, self._log_density(discount, log_c), high, height)
        while True:
            span = high - low
            discount = low + span * _POINTS
            density = self._log_density(discount, log_c)
            kept = density > density.max(axis=1, keepdims=True) - NEGLIGIBLE
            ends = np.hstack([low, discount, high])
            low = ends[rows, kept.argmax(axis=1), None]
            high = ends[rows, -1 - kept[:, ::-1].argmax(axis=1), None]
            if (2 * (high - low) >= span).all():
                return _Grid(discount, log_c, density, span * _WEIGHTS, height)

    def _log_density(self, discount: Floats, log_c: Floats) -> Floats:
        """Over d and log c."""
        total, c = np.zeros_like(discount), np.exp(log_c)
        if self.total:
            d, later = np.maximum(discount, 1e-100), self.stems - 1
            total += later * np.log(d) + _log_rising(c / d + 1, later)
            total += self._repeated * np.log1p(-discount) + self._smooth(discount)
            total -= _log_rising(c + 1, self.total - 1)
        if self.fixed.concentration is None:
            loc, scale = STEM_CONCENTRATION.settings.values()
            total -= ((log_c - loc) / scale) ** 2 / 2 + np.log(scale * np.sqrt(2 * np.pi))
        return total


_posterior = lru_cache(maxsize=256)(StemPosterior)


def _log_rising(x: Any, n: Any) -> Any:
    """Stirling's series takes over where a difference of log gammas would lose its digits."""
    small, large = np.minimum(x, 1e3), np.maximum(x, 1e3)
    series = (large - 0.5) * np.log1p(n / large) + n * (np.log(large + n) - 1)
    series += (1 / (large + n) - 1 / large) / 12
    return np.where(x < 1e3, gammaln(small + n) - gammaln(small), series)
