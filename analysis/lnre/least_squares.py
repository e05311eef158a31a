"""Levenberg and Marquardt's search within bounds, from many starts at once.

The problems have two or three unknowns, so the time goes on calls and not on arithmetic. SciPy's
`least_squares` takes one start and one point a call; this takes them all in one.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .densities import Floats

Residuals = Callable[[Floats], Floats]
"""From a row for each point to a row of residuals for each."""

_STEP = 1e-6
_MOST_ROUNDS = 2000


class Minima(NamedTuple):
    """Where each search ended."""

    points: Floats
    costs: Floats
    curvatures: Floats
    """JᵀJ over the unknowns that were free: a step s raises the cost by about sᵀJᵀJs."""
    converged: Floats


def minimize(
    residuals: Residuals,
    starts: Floats,
    bounds: tuple[Floats, Floats],
    free: int,
    tolerance: float = 1e-6,
) -> Minima:
    """Lower the sum of squares from each start, by moving its first `free` numbers."""
    low, high = (end[:free] for end in bounds)
    points = starts.copy()
    costs, slopes, curvatures = _linearize(residuals, points, free)
    damping, active = np.full(len(points), 1e-2), np.arange(len(points))
    for _ in range(_MOST_ROUNDS):
        here, slope = points[active, :free], slopes[active]
        movable = ~(((here <= low) & (slope > 0)) | ((here >= high) & (slope < 0)))
        matrix = curvatures[active] * movable[:, None] * movable[:, :, None]
        # Damping in the points' own units keeps a flat direction from taking a wild step.
        matrix += (damping[active, None, None] + 1e-12 * matrix) * np.eye(free)
        step = -np.linalg.solve(matrix, (slope * movable)[..., None])[..., 0]
        promised = -(step * slope).sum(axis=1)
        hopeful = promised > tolerance * (1 + costs[active] / 100)
        if not (active := active[hopeful]).size:
            break
        trial = points[active]
        trial[:, :free] = (here + step)[hopeful].clip(low, high)
        cost, slope, curvature = _linearize(residuals, trial, free)
        gain = (costs[active] - cost) / promised[hopeful]
        better = cost < costs[active]
        moved = active[better]
        points[moved], costs[moved] = trial[better], cost[better]
        slopes[moved], curvatures[moved] = slope[better], curvature[better]
        damping[active] *= np.where(gain > 0.5, 0.2, np.where(better, 2, 10))
    return Minima(points, costs, curvatures, ~np.isin(np.arange(len(points)), active))


def _linearize(residuals: Residuals, points: Floats, free: int) -> tuple[Floats, Floats, Floats]:
    """Each point's cost, half its slope, and its curvature."""
    size = points.shape[1]
    probes = points[:, None] + _STEP * np.eye(free + 1, size, -1)
    values = residuals(probes.reshape(-1, size)).reshape(len(points), free + 1, -1)
    own, jacobian = values[:, 0], (values[:, 1:] - values[:, :1]) / _STEP
    return (own**2).sum(axis=1), (jacobian @ own[..., None])[..., 0], jacobian @ jacobian.mT
