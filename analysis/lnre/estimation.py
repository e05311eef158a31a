"""Finding the population that best explains a spectrum, and the others that could."""

from __future__ import annotations

from functools import cache

import numpy as np
from scipy.special import comb, kl_div

from ...datasets.spectrum import Spectrum
from .densities import Density, Floats
from .least_squares import Minima, Residuals, minimize

CLASSES = 15
"""At most this many frequency classes are fitted one by one."""

# Added to every variance, so that a class in which nothing is expected has a finite cost.
_LEAST_VARIANCE = 1e-6
_LOWER_CUTOFFS = np.array([-25.0, -9, -5, -3, -1.5, 0, 1.5, 4])
_STARTS = 3


def chi_square(density: Density, spectrum: Spectrum, classes: int) -> Residuals:
    """Residuals whose squares add up to the multivariate X² of the types and the first classes."""
    observed = np.append(spectrum.n_types, spectrum.head(classes))

    def residuals(points: Floats) -> Floats:
        mean, covariance = moments(density, points, spectrum.n_tokens, classes)
        covariance += (_LEAST_VARIANCE + 1e-9 * mean[:, :1, None]) * np.eye(classes + 1)
        return np.linalg.solve(np.linalg.cholesky(covariance), (observed - mean)[..., None])[..., 0]

    return residuals


def deviance(density: Density, spectrum: Spectrum) -> Residuals:
    """Residuals whose squares add up to the Poisson deviance of the classes and of the rest."""
    observed = _with_rest(np.append(spectrum.n_types, spectrum.head(CLASSES)))

    def residuals(points: Floats) -> Floats:
        mean = spectrum.n_tokens * _with_rest(density.expected(points, 1, CLASSES)).clip(1e-100)
        signed: Floats = np.sign(observed - mean) * np.sqrt(2 * kl_div(observed, mean).clip(0))
        return signed

    return residuals


def moments(density: Density, points: Floats, tokens: int, classes: int) -> tuple[Floats, Floats]:
    """The means and covariances of V, V₁, V₂ … at N tokens, when types occur independently.

    Var V = V(2N) − V(N), Cov(V, Vₘ) = Vₘ(2N) / 2^m, and
    Cov(Vₘ, Vₖ) = [m = k]·Vₘ(N) − C(m + k, m)·Vₘ₊ₖ(2N) / 2^(m+k).
    """
    mean = tokens * density.expected(points, 1, classes)
    doubled = tokens * density.expected(points, 2, 2 * classes)
    sums, weights, signs = _covariance_pattern(classes)
    return mean, doubled[:, sums] * weights + mean[:, None] * signs


def best_point(density: Density, spectrum: Spectrum, residuals: Residuals) -> Minima:
    """The point of least cost. The cost has flat ridges, so several starts are tried."""
    found = minimize(residuals, _starts(density, spectrum), density.bounds, 2, tolerance=1e-2)
    starts = found.points[np.argsort(found.costs)[:_STARTS]]
    found = minimize(residuals, starts, density.bounds, density.n_parameters)
    return Minima(*(column[[np.argmin(found.costs)]] for column in found))


def plausible_points(density: Density, residuals: Residuals, best: Minima, rise: float) -> Floats:
    """Points that outline the region in which the cost is within `rise` of its least.

    The range of a quantity over that region is its profile interval. The region bends, and often
    runs on to a lower cutoff of zero, so it is cut into slices at fixed lower cutoffs. Each slice
    is close to an ellipse.
    """
    slices = best
    if density.n_parameters == 3:
        low, high = (end[2] for end in density.bounds)
        reach = np.sqrt(rise * _inverse(best.curvatures)[0, 2, 2])
        near = best.points[0, 2] + min(reach, 4) * np.array([-1.4, -1, -0.6, 0, 0.5, 0.8, 1, 1.3])
        cutoffs = np.append(near, [-25, -12, -8, -6, -5, -4, -3, -2, -1, 0]).clip(low, high)
        starts = np.column_stack([np.tile(best.points[0, :2], (len(cutoffs), 1)), cutoffs])
        slices = minimize(residuals, starts, density.bounds, 2, tolerance=2e-2)
    room = best.costs[0] + rise - slices.costs
    inside = room >= 0
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    axes = np.linalg.cholesky(
        _inverse(slices.curvatures[inside]) * (room[inside, None, None] + 1e-9)
    )
    steps = np.zeros((inside.sum(), len(angles), density.n_parameters))
    steps[..., :2] = (axes @ np.array([np.cos(angles), np.sin(angles)])).mT
    centres = np.broadcast_to(slices.points[inside, None], steps.shape)
    rim = (centres + steps).reshape(-1, density.n_parameters).clip(*density.bounds)
    # Where a slice is no ellipse, its rim moves in or out to the cost that it should have.
    floor = np.repeat(slices.costs[inside], len(angles))
    risen = ((residuals(rim) ** 2).sum(axis=1) - floor).clip(1e-9)
    stretch = np.sqrt(np.repeat(room[inside], len(angles)) / risen).clip(0, 1.5)
    middle = centres.reshape(rim.shape)
    return np.vstack(
        [best.points, (middle + stretch[:, None] * (rim - middle)).clip(*density.bounds)]
    )


def _inverse(curvatures: Floats) -> Floats:
    size = curvatures.shape[-1]
    return np.linalg.inv(curvatures + (1e-3 + 1e-9 * curvatures) * np.eye(size))


def _starts(density: Density, spectrum: Spectrum) -> Floats:
    """For each of some lower cutoffs, the point of a grid with the best Poisson likelihood."""
    points, totals, logs = _grid(type(density))
    observed = _with_rest(np.append(spectrum.n_types, spectrum.head(CLASSES)))
    costs = spectrum.n_tokens * totals - logs @ observed
    starts: Floats = points[np.arange(len(points)), costs.argmin(axis=1)]
    return starts


@cache
def _grid(family: type[Density]) -> tuple[Floats, Floats, Floats]:
    density = family()
    lowers = _LOWER_CUTOFFS if density.n_parameters == 3 else _LOWER_CUTOFFS[:1]
    uppers = np.append(np.arange(-4.0, 16), np.arange(16, 40, 2))
    mesh = np.meshgrid(lowers, uppers, np.linspace(0.05, 0.95, 7), indexing="ij")
    points = np.stack(mesh[::-1][: density.n_parameters], axis=-1)
    points = points.reshape(len(lowers), -1, density.n_parameters)
    shares = np.array([_with_rest(density.expected(own, 1, CLASSES)) for own in points])
    return points, shares.sum(axis=2), np.log(shares.clip(1e-100))


def _with_rest(values: Floats) -> Floats:
    """From the types and the first classes to those classes and all the higher ones as one."""
    rest = values[..., :1] - values[..., 1:].sum(axis=-1, keepdims=True)
    return np.concatenate([values[..., 1:], rest], axis=-1)


@cache
def _covariance_pattern(classes: int) -> tuple[Floats, Floats, Floats]:
    m = np.arange(classes + 1)
    sums, signs = m[:, None] + m, np.where(m, 1, -1)
    weights = comb(sums, m) / 2.0**sums * np.where(m[:, None] * m, -1, 1)
    return sums, weights, np.diag(signs)
