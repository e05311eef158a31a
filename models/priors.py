"""Priors on a restaurant's discount and concentration.

A parameter may itself be a prior. It is then drawn once and shared by every restaurant, so
`Beta(LogNormal(1, 1), LogNormal(1, 1))` gives each its own discount under a common, learned prior.
"""

from __future__ import annotations

import math
from numbers import Real
from typing import Any, ClassVar

from ..datasets.errors import InputError
from .base import Settings, require_positive


class Prior(Settings):
    """A distribution with two parameters, named and parametrised as in Pyro."""

    signed: ClassVar[tuple[str, ...]] = ()
    """The parameters that may be negative."""

    def __post_init__(self) -> None:
        for name, value in self.settings.items():
            title = f"the {name} of {type(self).__name__}"
            if isinstance(value, Normal) and name not in self.signed:
                raise InputError(f"{title} must be positive, so its prior cannot be Normal")
            if not isinstance(value, Prior):
                signed = name in self.signed and isinstance(value, Real)
                require_positive(title, abs(value) if signed else value, or_zero=signed)


class Beta(Prior):
    """On the interval from 0 to 1."""

    alpha: float | Prior
    beta: float | Prior


class Gamma(Prior):
    """On positive numbers, with mean shape / rate."""

    shape: float | Prior
    rate: float | Prior


class LogNormal(Prior):
    """On positive numbers whose logarithm is Normal(loc, scale)."""

    loc: float | Prior
    scale: float | Prior
    signed = ("loc",)


class Normal(Prior):
    """For the `loc` of a shared `LogNormal`."""

    loc: float | Prior
    scale: float | Prior
    signed = ("loc",)


DEFAULT_DISCOUNT = Beta(1.0, 1.0)
DEFAULT_CONCENTRATION = LogNormal(math.log(100), 2.0)
STEM_CONCENTRATION = LogNormal(math.log(10), 3.0)
"""Wide enough for a closed class of one ending, and for a dictionary's nouns."""


def as_prior(value: Any) -> Any:
    """Turn Pyro's distribution of one of these families into ours; leave anything else."""
    if not hasattr(value, "log_prob"):
        return value
    match type(value).__name__:
        case "Beta":
            return Beta(float(value.concentration1), float(value.concentration0))
        case "Gamma":
            return Gamma(float(value.concentration), float(value.rate))
        case "LogNormal":
            return LogNormal(float(value.loc), float(value.scale))
    raise InputError(f"a prior must be Beta, Gamma or LogNormal, not {value!r}")
