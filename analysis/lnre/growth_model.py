"""What every fitted model of vocabulary growth can say."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import chdtrc, gammaincinv

from ...datasets.errors import InputError
from ...datasets.spectrum import MAX_TOKENS, Spectrum
from .densities import Floats
from .estimates import Estimate, normal_reach
from .estimation import CLASSES

REJECTED_BELOW = 0.01
"""A fit whose p-value is under this is called poor."""


class Goodness(NamedTuple):
    """A chi-square test of a model against the spectrum. A small `p` means a poor fit."""

    chi_square: float
    df: int
    p: float

    @staticmethod
    def of(chi_square: float, df: int) -> Goodness:
        """The test of a statistic with so many degrees of freedom."""
        return Goodness(float(chi_square), df, float(chdtrc(df, chi_square)))


class GrowthModel(ABC):
    """A model fitted to one frequency spectrum, which says what more tokens would bring."""

    name: str
    spectrum: Spectrum
    converged: bool
    parameters: dict[str, float]

    @property
    @abstractmethod
    def goodness(self) -> Goodness:
        """How well the model fits the numbers of rare types."""

    @property
    def fits_poorly(self) -> bool:
        """Whether the test rejects the model."""
        return self.goodness.p < REJECTED_BELOW

    def population(self, interval: float = 0.95) -> tuple[float, float, float]:
        """The number of types that there are, seen or not, and the ends of its interval."""
        return np.inf, np.inf, np.inf

    def expected_spectrum(self, classes: int = CLASSES) -> pd.DataFrame:
        """The `observed` and `expected` numbers of types that occur 1 … `classes` times."""
        columns = {"observed": self.spectrum.head(classes), "expected": self._classes(classes)}
        return pd.DataFrame(columns, pd.RangeIndex(1, classes + 1, name="frequency"))

    def extrapolate(self, tokens: ArrayLike, interval: float = 0.95) -> pd.DataFrame:
        """The types, hapaxes and P that the corpus would have if it grew to so many tokens.

        Each has `_low` and `_high`. They allow for chance in the further tokens and for doubt
        about the parameters and the model, and are wider if the model fits badly.
        """
        sizes = checked_sizes(tokens)
        if sizes.min() < self.spectrum.n_tokens:
            raise InputError(
                f"{sizes.min():,.0f} tokens are fewer than the {self.spectrum.n_tokens:,} "
                "observed, and need no model; growth_curves interpolates them"
            )
        return pd.DataFrame(self.columns(sizes, interval), pd.Index(np.int64(sizes), name="tokens"))

    def columns(self, sizes: Floats, interval: float) -> dict[str, Floats]:
        """The columns of `extrapolate`."""
        points, seen = self._plausible(interval), self.spectrum.n_types
        types, hapaxes = self._growth(points, np.append(self.spectrum.n_tokens, sizes))
        # Real vocabularies often outgrow these models. So the intervals also allow that types go
        # on rising as a power of the tokens, with the slope that they have now.
        rise = (sizes / self.spectrum.n_tokens) ** (self.spectrum.n_hapaxes / seen)
        gains = np.vstack([types[:, 1:] - types[:, :1], seen * (rise - 1)])
        new = self._with_chance(gains.clip(0), interval)
        # The curve is the model's own, which passes near the observed types and not through them.
        curve = types[0, 1:].clip(seen, seen + sizes - self.spectrum.n_tokens)
        ends = np.minimum(seen + new.low, curve), np.maximum(seen + new.high, curve)
        once = self._with_chance(
            np.vstack([hapaxes[:, 1:], self.spectrum.n_hapaxes * rise]), interval
        )
        grown = Estimate(curve, *(end.clip(max=sizes) for end in ends))
        once = Estimate(*(np.minimum(own, most) for own, most in zip(once, grown, strict=True)))
        return grown.columns("types") | once.columns("hapaxes") | once.over(sizes).columns("P")

    @abstractmethod
    def _growth(self, points: Floats, tokens: Floats) -> tuple[Floats, Floats]:
        """The expected types and hapaxes, with a row for each point and a column for each size."""

    @abstractmethod
    def _classes(self, classes: int) -> Floats:
        """The expected sizes of the first frequency classes."""

    @abstractmethod
    def _outline(self, rise: float) -> Floats:
        """The best point, and then others whose X² or deviance is within `rise` of its own."""

    def _variance(self, mean: Floats) -> Floats:
        """The variance of a count in a larger corpus, if the parameters were known."""
        return mean

    def _plausible(self, interval: float) -> Floats:
        misfit = max(1, self.goodness.chi_square / self.goodness.df)
        return self._outline(normal_reach(interval) ** 2 * misfit)

    def _with_chance(self, means: Floats, interval: float) -> Estimate:
        mean, tail = means[0].clip(1e-12), (1 - interval) / 2
        scale = self._variance(mean) / mean
        # The quantiles of a count lie between those of these two gamma distributions.
        low = scale * gammaincinv(mean / scale, tail)
        high = scale * gammaincinv(mean / scale + 1, 1 - tail)
        below = np.hypot(mean - low, mean - means.min(axis=0))
        above = np.hypot(high - mean, means.max(axis=0) - mean)
        return Estimate(means[0], (mean - below).clip(0), mean + above)

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={value:.4g}" for name, value in self.parameters.items())
        test = "X²={:.1f}, df={}, p={:.2g}".format(*self.goodness)
        return f"<{self.name}: {shown}; {test}{'' if self.converged else '; not converged'}>"


def checked_sizes(tokens: Any) -> Floats:
    """One or more numbers of tokens as an array, or an error."""
    sizes = np.ravel(tokens)
    if (
        sizes.dtype.kind not in "iuf"
        or not sizes.size
        or not ((sizes >= 1) & (sizes <= MAX_TOKENS) & (np.floor(sizes) == sizes)).all()
    ):
        raise InputError(f"tokens must be whole numbers from 1 to {MAX_TOKENS:,}, not {tokens!r}")
    return sizes.astype(float)


def classes_to_use(sizes: Floats, n_parameters: int) -> int:
    """The classes before the first that is under 5, or enough to leave three degrees of freedom."""
    return max(int(np.cumprod(sizes >= 5).sum()), n_parameters + 2)
