"""One language's beta-binomial log likelihood and its gradient.

A position is the log sds of the cells' intercepts and slopes, the logit of the dispersion, the
language's intercept and slope, and then each cell's intercept and slope.

Nearly all of a fit's time goes into log gamma functions. They are written here without branches or
library calls, so that the compiler works on several rows at once.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..numerics.jit import compiled, helper, inline
from .slices import Floats

DISPERSION, INTERCEPT, SLOPE, CELLS = 2, 3, 4, 5
"""Places in a position."""

_BATCH = 256
_SHIFT = 6.0
_MANTISSA_BITS = 52
_ROOT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))
_LOG_2 = math.log(2)


class Rows(NamedTuple):
    """One language's rows."""

    x: Floats
    centred: Floats
    correct: Floats
    total: Floats
    source: NDArray[np.uint32]
    """The place of the source cell's intercept in a position. Empty if there are no cells."""
    target: NDArray[np.uint32]
    totals: Floats
    """The distinct totals."""
    frequencies: Floats
    """How many rows have each of those."""


class Point(NamedTuple):
    """A position, with the log likelihood there (less the binomial coefficients)."""

    position: Floats
    gradient: Floats
    log_likelihood: float


@compiled
def evaluate(rows: Rows, position: Floats) -> Point:
    """The log likelihood and its gradient."""
    gradient, terms = np.zeros(len(position)), np.empty((4, _BATCH))
    size = math.exp(-position[DISPERSION])
    value = by_size = by_intercept = by_slope = 0.0
    for first in range(0, len(rows.x), _BATCH):
        last = min(first + _BATCH, len(rows.x))
        for row in range(first, last):
            terms[0, row - first] = math.exp(-logit(rows, position, row))
        _row_terms(rows.correct[first:last], rows.total[first:last], size, terms)
        for row in range(first, last):
            value, by_size = value + terms[1, row - first], by_size + terms[3, row - first]
            score = terms[2, row - first]
            by_intercept, by_slope = by_intercept + score, by_slope + score * rows.x[row]
            if len(rows.source):
                for cell in (rows.source[row], rows.target[row]):
                    gradient[cell] += score / 2
                    gradient[cell + 1] += score / 2 * rows.centred[row]
    for at in range(len(rows.totals)):
        rising, slope = log_rising(size, rows.totals[at])
        value -= rows.frequencies[at] * rising
        by_size -= rows.frequencies[at] * slope
    gradient[DISPERSION] = -size * by_size
    gradient[INTERCEPT], gradient[SLOPE] = by_intercept, by_slope
    return Point(position, gradient, value)


@compiled
def logits_and_scores(rows: Rows, position: Floats, shift: float) -> tuple[Floats, Floats]:
    """Each row's logit, and the derivative of its log likelihood that far above the logit."""
    logits, terms = np.empty(len(rows.x)), np.empty((4, len(rows.x)))
    for row in range(len(logits)):
        logits[row] = logit(rows, position, row)
        terms[0, row] = math.exp(-logits[row] - shift)
    _row_terms(rows.correct, rows.total, math.exp(-position[DISPERSION]), terms)
    return logits, terms[2]


@inline
def logit(rows: Rows, position: Floats, row: int) -> float:
    """The logit of a row's expected accuracy."""
    value = position[INTERCEPT] + position[SLOPE] * rows.x[row]
    if len(rows.source):
        source, target = rows.source[row], rows.target[row]
        value += (position[source] + position[target]) / 2
        value += (position[source + 1] + position[target + 1]) / 2 * rows.centred[row]
    # Beyond this a chance would underflow.
    return float(min(max(value, -600.0), 600.0))


@helper
def _row_terms(correct: Floats, total: Floats, size: float, terms: Floats) -> None:
    """From the odds of an error, each row's log likelihood and derivatives by logit and size."""
    odds, values, by_logit, by_size = terms[0], terms[1], terms[2], terms[3]
    for row in range(len(correct)):
        right = 1 / (1 + odds[row])
        wrong = odds[row] * right
        hits, by_hits = log_rising(size * right, correct[row])
        misses, by_misses = log_rising(size * wrong, total[row] - correct[row])
        values[row] = hits + misses
        by_logit[row] = size * right * wrong * (by_hits - by_misses)
        by_size[row] = right * by_hits + wrong * by_misses


@inline
def log_rising(x: float, count: float) -> tuple[float, float]:
    """log Γ(x + count) − log Γ(x), and its derivative by x.

    Stirling's series is taken six steps further on, where it is right to 1e-10.
    """
    low, low_slope, low_steps = _shifted_log_gamma(x)
    high, high_slope, high_steps = _shifted_log_gamma(x + count)
    return high - low - count + _log(low_steps / high_steps), high_slope - low_slope


@inline
def _shifted_log_gamma(x: float) -> tuple[float, float, float]:
    """log Γ(x + 6) + x less a constant, the digamma function of x, and x (x + 1) … (x + 5)."""
    z, pair = x + _SHIFT, x * (x + 5)
    steps = pair * (pair + 4) * (pair + 6)
    both = 1 / (z * steps)
    r, log_z = steps * both, _log(z)
    s = r * r
    value = (z - 0.5) * log_z + r * (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680))))
    digamma = log_z - r / 2 - s * (1 / 12 - s * (1 / 120 - s * (1 / 252)))
    return value, digamma - (2 * x + 5) * (24 + pair * (20 + 3 * pair)) * z * both, steps


@inline
def _log(x: float) -> float:
    """With x = 2^e m and m near 1, e log 2 + 2 artanh((m − 1) / (m + 1)), by its series."""
    bits = np.float64(x).view(np.int64)
    exponent = (bits - _ROOT_HALF_BITS) >> _MANTISSA_BITS
    m = np.int64(bits - (exponent << _MANTISSA_BITS)).view(np.float64)
    t = (m - 1) / (m + 1)
    s = t * t
    q = s * s
    even = 2 + q * (2 / 5 + q * (2 / 9 + q * (2 / 13 + q * (2 / 17))))
    odd = 2 / 3 + q * (2 / 7 + q * (2 / 11 + q * (2 / 15 + q * (2 / 19))))
    return float(np.int32(exponent) * _LOG_2 + t * (even + s * odd))
