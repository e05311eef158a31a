"""The finite Zipf-Mandelbrot model of a frequency spectrum (Evert, 2004).

Types have the density C·p^(−α−1) for probabilities p from A to B. In a sample of N tokens, with
x = NA and y = NB, the expected number of types that occur m times is

    N · (1 − α) / (y^(1−α) − x^(1−α)) · [γ(m − α, y) − γ(m − α, x)] / m!
"""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize
from scipy.special import gammainc, gammaln

from ...datasets.errors import InputError

CLASSES = 15
"""Frequencies up to this are fitted one by one, and all higher ones as one class."""

# The ranges of α, log x and log(y/x).
_BOUNDS = ((0.01, 0.99), (-12.0, 6.0), (0.5, 30.0))


class ZipfMandelbrot(NamedTuple):
    """A fitted model."""

    alpha: float
    lower: float
    upper: float
    novelty: float
    """The chance that the next token is a new type: expected hapaxes over tokens."""


def fit_zipf_mandelbrot(counts: ArrayLike) -> ZipfMandelbrot:
    """Fit the types' token counts, by the Poisson likelihood of their frequency spectrum."""
    frequencies = np.asarray(counts, np.int64)
    if not frequencies.size or frequencies.min() < 1:
        raise InputError("a Zipf-Mandelbrot model needs a positive count for each type")
    tokens = int(frequencies.sum())
    spectrum = np.bincount(np.minimum(frequencies, CLASSES + 1), minlength=CLASSES + 2)[1:]

    def cost_and_slope(point: NDArray[Any]) -> tuple[float, NDArray[Any]]:
        step = 1e-6
        shares = _spectrum_per_token(point + step * np.eye(4, 3, -1))
        costs = tokens * shares.sum(axis=1) - np.log(shares) @ spectrum
        return costs[0], (costs[1:] - costs[0]) / step

    # The likelihood has long flat ridges, so the search starts from the best point of a grid.
    points, totals, logs = _grid()
    start = points[np.argmin(tokens * totals - logs @ spectrum)]
    best = minimize(cost_and_slope, start, jac=True, method="L-BFGS-B", bounds=_BOUNDS).x
    lower, upper = np.exp(np.cumsum(best[1:])) / tokens
    novelty = _spectrum_per_token(best[None])[0, 0]
    return ZipfMandelbrot(*map(float, (best[0], lower, upper, novelty)))


def _spectrum_per_token(points: NDArray[Any]) -> NDArray[Any]:
    """For each row of parameters, the expected types in each class, over N."""
    alpha, log_x, log_range = points.T[:, :, None]
    x, y, m = np.exp(log_x), np.exp(log_x + log_range), np.arange(1, CLASSES + 1)
    classes = np.exp(gammaln(m - alpha) - gammaln(m + 1)) * (
        gammainc(m - alpha, y) - gammainc(m - alpha, x)
    )
    types = (np.expm1(-y) * y**-alpha - np.expm1(-x) * x**-alpha + classes[:, :1]) / alpha
    spectrum = np.hstack([classes, types - classes.sum(axis=1, keepdims=True)])
    shares: NDArray[Any] = spectrum * (1 - alpha) / (y ** (1 - alpha) - x ** (1 - alpha))
    return shares.clip(1e-100)


@cache
def _grid() -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    axes = [np.linspace(*ends, steps) for ends, steps in zip(_BOUNDS, (12, 25, 40), strict=True)]
    points = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 3)
    shares = _spectrum_per_token(points)
    return points, shares.sum(axis=1), np.log(shares)
