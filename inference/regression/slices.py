"""Slice sampling of one coordinate (Neal 2003), and the prior that the kernels share."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...models.regression import SD_DEGREES
from ..numerics.jit import helper, inline

Floats = NDArray[np.float64]
Density = Callable[[Floats, int, Any], float]
Move = Callable[[Floats, int, float, float, Any, np.random.Generator], float]

_MAX_SHRINKS = 200


def slice_move(density: Density) -> Move:
    """The move for `density(position, changed coordinate, context)`, which is -inf out of range."""

    def move(
        position: Floats,
        at: int,
        current: float,
        width: float,
        context: Any,
        rng: np.random.Generator,
    ) -> float:
        """Place a window at random over the point, and shrink it until a draw is in the slice.

        The move is reversible and never rejects. It returns the new log density.
        """
        start, level = position[at], current - rng.standard_exponential()
        low = start - width * rng.random()
        high = low + width
        for _ in range(_MAX_SHRINKS):
            position[at] = low + (high - low) * rng.random()
            value = density(position, at, context)
            if value >= level:
                return value
            if position[at] < start:
                low = position[at]
            else:
                high = position[at]
        position[at] = start
        return density(position, at, context)

    move.__qualname__ += density.__name__
    return helper(move)


@inline
def log_sd_prior(log_sd: float, scale: float) -> float:
    """The half Student t, as a density of the logarithm and up to a constant."""
    ratio = math.exp(log_sd) / scale
    return log_sd - 0.5 * (SD_DEGREES + 1) * math.log1p(ratio * ratio / SD_DEGREES)
