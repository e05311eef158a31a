"""The Pitman-Yor process as a model of growth, fitted by its exact likelihood.

After N tokens of V types, the next token is a new type with the chance (θ + dV) / (θ + N), where
d is the discount and θ the concentration. A point is a row of d and log(θ + d).
"""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy.special import betaln, gammaln, poch

from ...datasets.spectrum import Spectrum
from .densities import Floats
from .estimation import CLASSES
from .growth_model import Goodness, GrowthModel, classes_to_use

_BOX = np.array([[1e-4, -7.0], [0.9999, 25.0]])
_SIDE = 31
_MOST_ZOOMS = 40


class PitmanYor(GrowthModel):
    """Unlike the other models, it uses all frequencies, and grows on from the observed types."""

    name = "pitman-yor"

    def __init__(self, spectrum: Spectrum) -> None:
        self.spectrum = spectrum
        points, deviances, self.converged = self._zoom(1e-4)
        self._best = points[[deviances.argmin()]]
        d, theta = (column.item() for column in _natural(self._best))
        self.parameters = {"discount": d, "concentration": theta}

    @cached_property
    def goodness(self) -> Goodness:
        """Pearson's test of how the observed types are shared among the classes."""
        expected, seen = self._classes(CLASSES), self.spectrum.n_types
        classes = classes_to_use(np.minimum(expected, seen - expected.cumsum()), 1)
        observed, expected = self.spectrum.head(classes), expected[:classes]
        observed, expected = (np.append(own, seen - own.sum()) for own in (observed, expected))
        return Goodness.of(((observed - expected) ** 2 / expected.clip(1e-6)).sum(), classes - 1)

    def _growth(self, points: Floats, tokens: Floats) -> tuple[Floats, Floats]:
        (d, theta), own = _natural(points), self.spectrum
        start, end = theta + own.n_tokens, theta + tokens
        growth = poch(end, d) / poch(start, d)
        weight = theta + d * own.n_types
        still_once = own.n_hapaxes * (start + d - 1) + (tokens - own.n_tokens) * weight
        return own.n_types + weight * (growth - 1) / d, still_once * growth / (end + d - 1)

    def _classes(self, classes: int) -> Floats:
        """The process's own expected spectrum, scaled to the observed number of types."""
        d, theta, tokens = *self.parameters.values(), self.spectrum.n_tokens
        m = np.arange(1, classes)
        ratios = (
            np.clip(tokens - m, 0, None) * (m - d) / (m + 1) / (theta + d + abs(tokens - m - 1))
        )
        # With g = (θ + d)ₙ / (θ + 1)ₙ₋₁, the process expects (g − θ) / d types.
        g = poch(theta + tokens, d) / poch(theta + 1, d) * (theta + d)
        hapaxes = tokens * g / (theta + d + tokens - 1)
        sizes: Floats = hapaxes * np.cumprod([1, *ratios]) * self.spectrum.n_types * d / (g - theta)
        return sizes

    def _variance(self, mean: Floats) -> Floats:
        """Each new type makes more of them likelier, as in a pure birth process."""
        d, theta = self.parameters.values()
        variance: Floats = mean * (1 + mean / (self.spectrum.n_types + theta / d))
        return variance

    def _outline(self, rise: float) -> Floats:
        points, deviances, _ = self._zoom(rise)
        return np.vstack([self._best, points[deviances <= rise]])

    def _zoom(self, rise: float) -> tuple[Floats, Floats, bool]:
        """A grid that closes in on the points whose deviance is within `rise` of the least."""
        box = _BOX
        for _ in range(_MOST_ZOOMS):
            axes = np.linspace(box[0], box[1], _SIDE).T
            points = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, 2)
            deviances = -2 * self._log_likelihood(axes[0, :, None], np.exp(axes[1])).ravel()
            deviances -= deviances.min()
            # A ridge may pass between the grid's points, so the best few are always kept.
            near = points[deviances <= max(rise, np.sort(deviances)[8])]
            width = box[1] - box[0]
            margin = 2 * width / _SIDE
            box = np.array([near.min(axis=0) - margin, near.max(axis=0) + margin]).clip(*_BOX)
            settled = (box[1] - box[0] > 0.75 * width).all()
            if settled or (width < 1e-7).all():
                return points, deviances, True
        return points, deviances, False

    def _log_likelihood(self, d: Floats, shifted: Floats) -> Floats:
        """Up to a constant, for a column of discounts and a row of θ + d."""
        (frequencies, types), own = self.spectrum.arrays, self.spectrum
        repeats = np.log(poch(frequencies, -d)) @ types - own.n_types * gammaln(1 - d[:, 0])
        # log (a)ₖ is log Γ(k) − log B(a, k), which stays exact when a is large.
        openings = (own.n_types - 1) * np.log(d) - betaln(shifted / d, own.n_types - 1)
        total: Floats = repeats[:, None] + openings + betaln(shifted - d + 1, own.n_tokens - 1)
        return total


def _natural(points: Floats) -> tuple[Floats, Floats]:
    return points[:, :1], np.exp(points[:, 1:]) - points[:, :1]
