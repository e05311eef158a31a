"""The finite Zipf-Mandelbrot model (Evert, 2004) as a rival in the test of held-out novelty."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...datasets.errors import InputError
from ...datasets.spectrum import Spectrum
from ..lnre.densities import FiniteZipfMandelbrot
from ..lnre.estimation import best_point, deviance


class ZipfMandelbrot(NamedTuple):
    """A fitted model. Types have the density p^(−α−1) for probabilities from lower to upper."""

    alpha: float
    lower: float
    upper: float
    novelty: float
    """The chance that the next token is a new type: expected hapaxes over tokens."""


def fit_zipf_mandelbrot(counts: ArrayLike) -> ZipfMandelbrot:
    """Fit the types' token counts, by the Poisson likelihood of their frequency spectrum.

    The likelihood holds for a handful of types too, where the chi-square of `fit_growth` does not.
    """
    frequencies = np.asarray(counts, np.int64)
    if not frequencies.size or frequencies.min() < 1:
        raise InputError("a Zipf-Mandelbrot model needs a positive count for each type")
    density, spectrum = FiniteZipfMandelbrot(), Spectrum.from_counts(frequencies)
    best = best_point(density, spectrum, deviance(density, spectrum)).points
    alpha, lower, upper = density.parameters(best[0], spectrum.n_tokens).values()
    return ZipfMandelbrot(alpha, lower, upper, max(0.0, density.expected(best, 1, 1)[0, 1].item()))
