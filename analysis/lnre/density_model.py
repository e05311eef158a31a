"""A Zipf-Mandelbrot or GIGP population, fitted by least chi-square."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ...datasets.spectrum import Spectrum
from .densities import Density, Floats
from .estimation import CLASSES, best_point, chi_square, moments, plausible_points
from .growth_model import Goodness, GrowthModel, classes_to_use


class DensityModel(GrowthModel):
    """The classes to fit are chosen by their observed sizes, and to test by their variances."""

    def __init__(self, name: str, density: Density, spectrum: Spectrum) -> None:
        self.name, self.spectrum, self._density = name, spectrum, density
        self._fitted_classes = classes_to_use(spectrum.head(CLASSES), density.n_parameters)
        residuals = chi_square(density, spectrum, self._fitted_classes)
        self._minimum = best_point(density, spectrum, residuals)
        self._best = self._minimum.points
        self._outlines: dict[float, Floats] = {}
        self.converged = bool(self._minimum.converged[0])
        self.parameters = density.parameters(self._best[0], spectrum.n_tokens)

    @cached_property
    def goodness(self) -> Goodness:
        _, covariance = moments(self._density, self._best, self.spectrum.n_tokens, CLASSES)
        classes = classes_to_use(covariance[0].diagonal()[1:], self._density.n_parameters)
        residuals = chi_square(self._density, self.spectrum, classes)(self._best)
        return Goodness.of((residuals**2).sum(), classes + 1 - self._density.n_parameters)

    def population(self, interval: float = 0.95) -> tuple[float, float, float]:
        points = self._plausible(interval)
        types = self.spectrum.n_tokens * self._density.population(points)
        # A lower cutoff so small leaves no mark on the data, which then set no limit.
        types[(points[:, 2:] < -15).any(axis=1)] = np.inf
        types = types.clip(self.spectrum.n_types)
        return float(types[0]), float(types.min()), float(types.max())

    def _growth(self, points: Floats, tokens: Floats) -> tuple[Floats, Floats]:
        observed = self.spectrum.n_tokens
        shares = [self._density.expected(points, size / observed, 1) for size in tokens]
        types, hapaxes = observed * np.array(shares).T.clip(0)
        return types, hapaxes

    def _classes(self, classes: int) -> Floats:
        return self.spectrum.n_tokens * self._density.expected(self._best, 1, classes)[0, 1:]

    def _outline(self, rise: float) -> Floats:
        if rise not in self._outlines:
            residuals = chi_square(self._density, self.spectrum, self._fitted_classes)
            self._outlines[rise] = plausible_points(self._density, residuals, self._minimum, rise)
        return self._outlines[rise]
