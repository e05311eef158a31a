"""Three populations of words: Zipf-Mandelbrot, finite Zipf-Mandelbrot and GIGP.

A type's *rate* is its probability times the observed number of tokens, N. In each population the
density of types is proportional to rate^(−α−1) between a lower and an upper cutoff. A *point* is
a row of α, the log of the upper cutoff and, if there is one, the log of the lower. Every result
is per observed token, so it does not depend on N.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import exprel, gammainc, gammaln

Floats = NDArray[Any]

# The ranges of a point's three numbers.
_LOWEST = np.array([1e-4, -10.0, -25.0])
_HIGHEST = np.array([0.999, 40.0, 20.0])


class Density(ABC):
    """A family of populations. Each method takes many points at once."""

    n_parameters = 3

    @property
    def bounds(self) -> tuple[Floats, Floats]:
        """The lowest and the highest point."""
        return _LOWEST[: self.n_parameters], _HIGHEST[: self.n_parameters]

    @abstractmethod
    def expected(self, points: Floats, scale: float, classes: int) -> Floats:
        """For each point, the types in scale·N tokens, and then those seen 1 … `classes` times."""

    @abstractmethod
    def population(self, points: Floats) -> Floats:
        """For each point, all the types that there are."""

    @abstractmethod
    def parameters(self, point: Floats, tokens: int) -> dict[str, float]:
        """A point under the names that the literature uses."""


class FiniteZipfMandelbrot(Density):
    """Evert's (2004) model, with sharp cutoffs x and y. The types seen m times number

    (1 − α) / (y^(1−α) − x^(1−α)) · [γ(m − α, y) − γ(m − α, x)] / m!
    """

    def cutoffs(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """Columns of α, x and y. Whatever the point, y is above x."""
        lower = np.exp(points[:, 2:])
        return points[:, :1], lower, 1.5 * lower + np.exp(points[:, 1:2])

    def expected(self, points: Floats, scale: float, classes: int) -> Floats:
        alpha, x, y = self.cutoffs(points)
        x, y, m = scale * x, scale * y, np.arange(1, classes + 1)
        seen = np.exp(gammaln(m - alpha) - gammaln(m + 1)) * (
            gammainc(m - alpha, y) - gammainc(m - alpha, x)
        )
        top, bottom = y ** (1 - alpha), x ** (1 - alpha)
        types = (bottom * exprel(-x) - top * exprel(-y) + seen[:, :1]) / alpha
        shares: Floats = np.hstack([types, seen]) * (scale * (1 - alpha) / (top - bottom))
        return shares

    def population(self, points: Floats) -> Floats:
        alpha, x, y = self.cutoffs(points)
        with np.errstate(divide="ignore"):
            types = (x**-alpha - y**-alpha) / (y ** (1 - alpha) - x ** (1 - alpha))
        return np.ravel(types * (1 - alpha) / alpha)

    def parameters(self, point: Floats, tokens: int) -> dict[str, float]:
        alpha, x, y = (column.item() for column in self.cutoffs(point[None]))
        return {"alpha": alpha, "A": x / tokens, "B": y / tokens}


class ZipfMandelbrot(FiniteZipfMandelbrot):
    """The same with no lower cutoff, so that new words never run out."""

    n_parameters = 2

    def cutoffs(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        return points[:, :1], np.zeros((len(points), 1)), np.exp(points[:, 1:])


class InverseGaussPoisson(Density):
    """Sichel's generalized model, with soft cutoffs: a further factor exp(−rate/y − x/rate).

    Its closed form subtracts nearly equal Bessel functions when x is small. A sum over evenly
    spaced log rates has no such loss, and is exact to about seven digits.
    """

    def cutoffs(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """Columns of α, x and y. The floor under y keeps the peak wider than the spacing."""
        lower = np.exp(points[:, 2:])
        return points[:, :1], lower, lower / 50 + np.exp(points[:, 1:2])

    def expected(self, points: Floats, scale: float, classes: int) -> Floats:
        return self._types(points) @ _chances(scale, classes)

    def population(self, points: Floats) -> Floats:
        return np.ravel(self._types(points).sum(axis=1))

    def parameters(self, point: Floats, tokens: int) -> dict[str, float]:
        alpha, x, y = (column.item() for column in self.cutoffs(point[None]))
        return {"gamma": -alpha, "B": 2 * (x / y) ** 0.5, "C": y / tokens}

    def _types(self, points: Floats) -> Floats:
        alpha, x, y = self.cutoffs(points)
        # Arithmetic on numbers near underflow is slow.
        weights = np.exp((-alpha * _LOG_RATES - _RATES / y - x / _RATES).clip(-200))
        types: Floats = weights / (weights @ _RATES)[:, None]
        return types


_LOG_RATES = np.arange(-29, 44, 0.2)
_RATES = np.exp(_LOG_RATES)


@lru_cache(maxsize=64)
def _chances(scale: float, classes: int) -> Floats:
    """For each rate, the chance that a type is seen at all, and 1 … `classes` times."""
    mean, m = scale * _RATES[:, None], np.arange(1, classes + 1)
    logs = m * np.log(mean) - mean - gammaln(m + 1)
    return np.hstack([-np.expm1(-mean), np.exp(logs.clip(-200))])
