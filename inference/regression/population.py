"""The population from which each language draws an intercept and a slope.

A population is the two log sds, the correlation's inverse tanh, the intercept and the slope. What a
language's rows say of its coefficients is an approximation N(estimate | coefficients, V), written
as the estimate and then V. Symmetric 2 × 2 matrices are written (a, b, c) for [a b; b c].
"""

import math
from typing import NamedTuple

import numpy as np

from ...models.regression import AccuracyRegression
from ..numerics.jit import helper, inline
from .slices import Floats, log_sd_prior, slice_move

Symmetric = tuple[float, float, float]
Affine = tuple[float, float, float, float, float]
"""A mean, and the lower Cholesky factor of a covariance."""

_WINDOW = 2.0
_PASSES = 3


class Priors(NamedTuple):
    """The model's settings."""

    intercept_variance: float
    slope_variance: float
    sd_scale: float
    lkj: float
    dispersion: float


class Evidence(NamedTuple):
    """What the population is drawn from."""

    priors: Priors
    approximations: Floats
    mean: Floats
    """Room for the conditional distribution of the population's mean, as an `Affine`."""


def priors_of(model: AccuracyRegression) -> Priors:
    """The settings as compiled code takes them."""
    variances = model.intercept_scale**2, model.slope_scale**2
    concentrations = model.lkj_concentration, model.dispersion_concentration
    return Priors(*variances, model.sd_scale, *concentrations)


def population_variables(population: Floats) -> dict[str, Floats]:
    """The sites of the program that a population sets."""
    return {
        "intercept": population[3],
        "b_fragmentation": population[4],
        "sd_language": np.exp(population[:2]),
        "correlation": np.tanh(population[2]),
    }


@helper
def redraw_population(population: Floats, evidence: Evidence, rng: np.random.Generator) -> None:
    """Slice-sample the covariance with the mean integrated out, then draw the mean exactly.

    With V = 0 and the coefficients as estimates, this is a Gibbs move. The coordinates take their
    turns from a random start in a random direction, which makes the move reversible.
    """
    current = _log_marginal(population, 0, evidence)
    first, direction = int(3 * rng.random()), 1 + int(2 * rng.random())
    for turn in range(3 * _PASSES):
        at = (first + direction * turn) % 3
        current = _slice(population, at, current, _WINDOW, evidence, rng)
    mean = evidence.mean
    frame = mean[0], mean[1], mean[2], mean[3], mean[4]
    population[3], population[4] = place(frame, rng.standard_normal(), rng.standard_normal())


@helper
def _log_marginal(population: Floats, changed: int, evidence: Evidence) -> float:
    """The covariance's log density, if each estimate is normal with it plus its own V."""
    priors, rows = evidence.priors, evidence.approximations
    a, b, c = _covariance(population)
    value = log_sd_prior(population[0], priors.sd_scale)
    value += log_sd_prior(population[1], priors.sd_scale)
    value -= 2 * priors.lkj * math.log(math.cosh(population[2]))
    p, q, r = 1 / priors.intercept_variance, 0.0, 1 / priors.slope_variance
    g, h, growth = 0.0, 0.0, 1.0
    for at in range(len(rows)):
        x, y = rows[at, 0], rows[at, 1]
        spread = a + rows[at, 2], b + rows[at, 3], c + rows[at, 4]
        i, j, k = inverse(spread)
        p, q, r, g, h = p + i, q + j, r + k, g + i * x + j * y, h + j * x + k * y
        value -= 0.5 * (i * x * x + 2 * j * x * y + k * y * y)
        growth *= _determinant(spread)
        if not 1e-100 < growth < 1e100:
            value, growth = value - 0.5 * math.log(growth), 1.0
    i, j, k = inverse((p, q, r))
    mean, determinant = evidence.mean, _determinant((p, q, r))
    mean[0], mean[1] = i * g + j * h, j * g + k * h
    mean[2], mean[3], mean[4] = math.sqrt(i), j / math.sqrt(i), 1 / math.sqrt(r)
    return float(value + 0.5 * (g * mean[0] + h * mean[1] - math.log(growth * determinant)))


_slice = slice_move(_log_marginal)


@helper
def conditional(population: Floats, approximation: Floats) -> Affine:
    """The normal that the population and one language's approximation give its coefficients."""
    a, b, c = _covariance(population)
    own = approximation[2], approximation[3], approximation[4]
    spread = a + own[0], b + own[1], c + own[2]
    i, j, k = inverse(spread)
    gain = a * i + b * j, a * j + b * k, b * i + c * j, b * j + c * k
    x, y = approximation[0] - population[3], approximation[1] - population[4]
    sd = math.sqrt(gain[0] * own[0] + gain[1] * own[1])
    determinant = a * c / math.cosh(population[2]) ** 2 * _determinant(own) / _determinant(spread)
    return (
        population[3] + gain[0] * x + gain[1] * y,
        population[4] + gain[2] * x + gain[3] * y,
        sd,
        (gain[0] * own[1] + gain[1] * own[2]) / sd,
        math.sqrt(determinant) / sd,
    )


@inline
def distribution(population: Floats) -> Affine:
    """The normal from which a language draws its coefficients."""
    sd, other, rho = math.exp(population[0]), math.exp(population[1]), math.tanh(population[2])
    return population[3], population[4], sd, other * rho, other / math.cosh(population[2])


@inline
def log_approximation(row: Floats, a: float, b: float) -> float:
    """One language's approximate log likelihood of these coefficients, up to a constant."""
    i, j, k = inverse((row[2], row[3], row[4]))
    x, y = a - row[0], b - row[1]
    return float(-0.5 * (i * x * x + 2 * j * x * y + k * y * y))


@inline
def _covariance(population: Floats) -> Symmetric:
    sd, other = math.exp(population[0]), math.exp(population[1])
    return sd * sd, sd * other * math.tanh(population[2]), other * other


@inline
def _determinant(matrix: Symmetric) -> float:
    return matrix[0] * matrix[2] - matrix[1] * matrix[1]


@inline
def inverse(matrix: Symmetric) -> Symmetric:
    """The inverse of a symmetric matrix."""
    scale = 1 / _determinant(matrix)
    return scale * matrix[2], -scale * matrix[1], scale * matrix[0]


@inline
def place(frame: Affine, u: float, v: float) -> tuple[float, float]:
    """The point with these standard scores."""
    return frame[0] + frame[2] * u, frame[1] + frame[3] * u + frame[4] * v


@inline
def standardize(frame: Affine, a: float, b: float) -> tuple[float, float]:
    """The standard scores of a point."""
    u = (a - frame[0]) / frame[2]
    return u, (b - frame[1] - frame[3] * u) / frame[4]
