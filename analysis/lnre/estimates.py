"""An estimate with its interval, and the difference between two."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, ndtri

from ...datasets.errors import InputError
from .densities import Floats


class Estimate(NamedTuple):
    """Values with the two ends of their intervals."""

    value: Floats
    low: Floats
    high: Floats

    def over(self, divisor: ArrayLike) -> Estimate:
        """The same in other units."""
        return Estimate(*(part / np.asarray(divisor) for part in self))

    def columns(self, name: str) -> dict[str, Floats]:
        """As three columns of a table."""
        return dict(zip([name, f"{name}_low", f"{name}_high"], self, strict=True))


class Share(NamedTuple):
    """Estimates of a proportion, their variances, and what one more new word would add."""

    value: Floats
    variance: Floats
    step: Floats
    ceiling: Floats
    """Another bound on the variance about the mean of all samples, which may be the lower one."""

    def about_mean(self) -> Share:
        """As an estimate of the mean of all samples, and not of what follows this one."""
        return self._replace(variance=np.minimum(self.variance, self.ceiling))

    def within(self, interval: float) -> Estimate:
        """The estimates with their central intervals."""
        return self.beyond((1 - checked_interval(interval)) / 2)

    def beyond(self, tail: Floats | float) -> Estimate:
        """Clopper and Pearson's interval, with this variance in place of the binomial's.

        Like theirs, it is lopsided when hapaxes are few, and has a width when there are none.
        """
        # A token that repeats a hapax takes away two of them: itself and its twin.
        down, up = 2 * self.step * self.value, self.step * (1 - self.value)
        low = _beta_quantile(self.value - down, self.variance + down**2, tail)
        high = _beta_quantile(self.value + up, self.variance + up**2, 1 - tail)
        return Estimate(self.value, np.minimum(low, self.value), np.maximum(high, self.value))


def difference(first: Estimate, second: Estimate, correlation: ArrayLike = 0.0) -> Estimate:
    """The first less the second, with an interval built from the distances to their ends."""

    def combined(a: Floats, b: Floats) -> Floats:
        distance: Floats = np.sqrt(a**2 + b**2 - 2 * np.asarray(correlation) * a * b)
        return distance

    gap = first.value - second.value
    below = combined(first.value - first.low, second.high - second.value)
    above = combined(first.high - first.value, second.value - second.low)
    return Estimate(gap, gap - below, gap + above)


def checked_interval(interval: float) -> float:
    """An interval's level, or an error."""
    if not 0 < interval < 1:
        raise InputError(f"interval must be between 0 and 1, such as 0.95, not {interval!r}")
    return interval


def normal_reach(interval: float) -> float:
    """How many standard deviations a central interval reaches: 1.96 for 0.95."""
    return float(ndtri((1 + checked_interval(interval)) / 2))


def _beta_quantile(mean: Floats, variance: Floats, level: Floats | float) -> Floats:
    inner = mean.clip(1e-100, 1 - 1e-12)
    weight = (inner * (1 - inner) / variance.clip(1e-200) - 1).clip(1e-3, 1e17)
    a, b = inner * weight, (1 - inner) * weight
    # With two huge shapes, SciPy's inverse is slow or fails, and the distribution is normal.
    huge = np.minimum(a, b) > 1e6
    normal = inner + ndtri(level) * np.sqrt(variance)
    ends = np.where(huge, normal, betaincinv(np.where(huge, 1, a), b, level))
    return np.where((mean > 0) & (mean < 1), ends, mean.clip(0, 1))
