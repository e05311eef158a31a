"""A normal approximation to one language's effects, given its sds and its dispersion.

Each row counts as a normal observation of its logit. The approximation is only a frame, a system
of coordinates in which the effects are nearly standard normal, so its errors cost speed alone.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..numerics.jit import compiled, helper, inline
from .beta_binomial import CELLS, DISPERSION, INTERCEPT, SLOPE, Rows
from .population import Affine, conditional, inverse, place, standardize
from .slices import Floats

# A language with one value of x says nothing of its slope; this keeps its V finite.
_RIDGE = 0.01
_ROUNDING = 1e-9


class Guide(NamedTuple):
    """The rows as normal observations, and how to move in this language."""

    weights: Floats
    """Each row's precision, if there were no dispersion."""
    pulls: Floats
    """That precision times the row's observation."""
    dispersion_precision: float
    """Of the dispersion's logit, given the effects."""


class Frame(NamedTuple):
    """Given coefficients (a, b), the cells' effects are L⁻ᵀ (y₀ − a y₁ − b y₂ + scores)."""

    factor: Floats
    """Lᵀ, where L Lᵀ is the precision of the cells."""
    shifts: Floats
    """The three vectors y."""
    approximation: Floats
    """What the rows say of the coefficients, as `population` writes it."""
    coefficients: Affine
    log_volume: float
    """The log determinant of the map from standard scores to effects."""


@compiled
def normal_equations(rows: Rows, guide: Guide, position: Floats) -> tuple[Floats, Floats]:
    """The cells' precision with their prior's, and three rows of sums, laid out like a position.

    Those are the observations' pull on each effect, and the precision's rows for a and for b.
    """
    count = len(position) - CELLS
    precision, sums = np.zeros((count, count)), np.zeros((3, len(position)))
    dispersion = 1 / (1 + math.exp(-position[DISPERSION]))
    for row in range(len(rows.x)):
        share = 1 / (1 + max(rows.total[row] - 1, 0.0) * dispersion)
        weight, x, centred = share * guide.weights[row], rows.x[row], rows.centred[row]
        parts = share * guide.pulls[row], weight, weight * x
        for at in range(3):
            sums[at, INTERCEPT] += parts[at]
            sums[at, SLOPE] += parts[at] * x
        if count:
            source, target = rows.source[row] - CELLS, rows.target[row] - CELLS
            for cell in (source, target):
                for at in range(3):
                    sums[at, CELLS + cell] += parts[at] / 2
                    sums[at, CELLS + cell + 1] += parts[at] / 2 * centred
                _add(precision, cell, cell, weight / 4, centred)
            _add(precision, source, target, weight / 4, centred)
            _add(precision, target, source, weight / 4, centred)
    priors = math.exp(-2 * position[0]), math.exp(-2 * position[1])
    for at in range(count):
        precision[at, at] = (1 + _ROUNDING) * precision[at, at] + priors[at % 2]
    return precision, sums


@compiled
def frame_at(rows: Rows, guide: Guide, position: Floats, population: Floats) -> Frame:
    """The frame for a position's sds and dispersion. Its effects play no part."""
    precision, sums = normal_equations(rows, guide, position)
    # LAPACK works by columns, so this transpose and the next are free.
    upper: Any = np.linalg.cholesky(precision.T).T if len(precision) else precision
    factor = np.ascontiguousarray(upper)
    shifts, approximation = np.empty((3, len(factor))), np.empty(5)
    for at in range(3):
        for cell in range(len(factor)):
            shifts[at, cell] = sums[at, CELLS + cell]
        _solve_lower(factor, shifts[at])
    g = sums[0, INTERCEPT] - _dot(shifts[0], shifts[1])
    h = sums[0, SLOPE] - _dot(shifts[0], shifts[2])
    p = (1 + _ROUNDING) * sums[1, INTERCEPT] - _dot(shifts[1], shifts[1]) + _RIDGE
    q = sums[1, SLOPE] - _dot(shifts[1], shifts[2])
    r = (1 + _ROUNDING) * sums[2, SLOPE] - _dot(shifts[2], shifts[2]) + _RIDGE
    i, j, k = inverse((p, q, r))
    approximation[0], approximation[1] = i * g + j * h, j * g + k * h
    approximation[2], approximation[3], approximation[4] = i, j, k
    own = conditional(population, approximation)
    log_volume = math.log(own[2] * own[4])
    for cell in range(len(factor)):
        log_volume -= math.log(factor[cell, cell])
    return Frame(factor, shifts, approximation, own, log_volume)


@compiled
def from_scores(frame: Frame, scores: Floats) -> Floats:
    """The position whose effects have these standard scores. The first three places carry over."""
    position, y = scores.copy(), frame.shifts
    a, b = place(frame.coefficients, scores[INTERCEPT], scores[SLOPE])
    position[INTERCEPT], position[SLOPE], cells = a, b, position[CELLS:]
    for at in range(len(cells)):
        cells[at] += y[0, at] - a * y[1, at] - b * y[2, at]
    _solve_upper(frame.factor, cells)
    return position


@compiled
def to_scores(frame: Frame, position: Floats) -> Floats:
    """The inverse of `from_scores`."""
    scores, y, a, b = position.copy(), frame.shifts, position[INTERCEPT], position[SLOPE]
    scores[INTERCEPT], scores[SLOPE] = standardize(frame.coefficients, a, b)
    for at in range(len(frame.factor)):
        value = _dot(frame.factor[at][at:], position[CELLS + at :])
        scores[CELLS + at] = value - y[0, at] + a * y[1, at] + b * y[2, at]
    return scores


@helper
def pull_back(frame: Frame, gradient: Floats) -> None:
    """Turn a gradient by the effects into one by their standard scores, in place."""
    cells, own = gradient[CELLS:], frame.coefficients
    _solve_lower(frame.factor, cells)
    by_a = gradient[INTERCEPT] - _dot(frame.shifts[1], cells)
    by_b = gradient[SLOPE] - _dot(frame.shifts[2], cells)
    gradient[INTERCEPT], gradient[SLOPE] = own[2] * by_a + own[3] * by_b, own[4] * by_b


@helper
def _solve_upper(factor: Floats, vector: Floats) -> None:
    for at in range(len(vector) - 1, -1, -1):
        vector[at] = (vector[at] - _dot(factor[at][at + 1 :], vector[at + 1 :])) / factor[at, at]


@helper
def _solve_lower(factor: Floats, vector: Floats) -> None:
    for at in range(len(vector)):
        value = vector[at] = vector[at] / factor[at, at]
        row, rest = factor[at][at + 1 :], vector[at + 1 :]
        for later in range(len(rest)):
            rest[later] -= value * row[later]


@helper
def _dot(one: Floats, other: Floats) -> float:
    """Two running sums, so that an addition need not wait for the last."""
    even = odd = 0.0
    for pair in range(len(one) // 2):
        even += one[2 * pair] * other[2 * pair]
        odd += one[2 * pair + 1] * other[2 * pair + 1]
    return even + odd + (one[-1] * other[-1] if len(one) % 2 else 0.0)


@inline
def _add(precision: Floats, one: int, other: int, weight: float, x: float) -> None:
    precision[one, other] += weight
    precision[one, other + 1] += weight * x
    precision[one + 1, other] += weight * x
    precision[one + 1, other + 1] += weight * x * x
