"""`fit` and `load` for regressions."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any

import pandas as pd

from ...datasets.design import Design
from ...models.base import require_one_of
from ...models.regression import (
    AccuracyRegression,
    CellCountRegression,
    FragmentationRegression,
    Regression,
)
from ..diagnostics import ConvergenceWarning
from ..fits import Sampling
from ..storage import Contents
from .binomial_kernel import BinomialKernel
from .fits import RegressionFit, saved_design
from .gaussian_kernels import CellCountKernel, FragmentationKernel
from .kernels import RegressionKernel
from .overdispersed_kernel import OverdispersedKernel

# By exact class: a subclass may have changed the program.
TUNED: dict[type, Callable[[Any, Design], RegressionKernel]] = {
    FragmentationRegression: FragmentationKernel,
    AccuracyRegression: BinomialKernel,
    CellCountRegression: CellCountKernel,
}


def fit(
    model: Regression, data: pd.DataFrame, *, kernel: str = "auto", **options: Any
) -> RegressionFit:
    """Sample with the model's tuned kernel, or with NUTS if it has none or `kernel` is "nuts"."""
    require_one_of("kernel", kernel, "auto", "nuts")
    sampling, nuts = Sampling.of(options), kernel == "nuts" or type(model) not in TUNED
    result = _prepare(model, model.design(data), nuts, sampling.warmup).run(sampling)
    if "diverging" in result.posterior and (count := int(result.posterior["diverging"].sum())):
        message = f"{model.name}: {count} draws diverged; see `non_centred`, or tighten the priors"
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
    return result


def load(model: Regression, contents: Contents) -> RegressionFit:
    """A saved regression, ready to resume."""
    run = contents.header["run"]
    nuts = run["kernel"] == "NUTS"
    return _prepare(model, saved_design(contents), nuts, run["warmup"]).adopt(contents)


def _tuned_kernel(model: Regression, data: Design, warmup: int | None) -> RegressionKernel:
    """The kernel of a built-in model."""
    if isinstance(model, AccuracyRegression) and model.overdispersion:
        return OverdispersedKernel(model, data, warmup)
    return TUNED[type(model)](model, data)


def _prepare(model: Regression, data: Design, nuts: bool, warmup: int | None) -> RegressionFit:
    if not nuts:
        return RegressionFit(_tuned_kernel(model, data, warmup))
    from .nuts import NutsKernel

    return RegressionFit(NutsKernel(model, data, warmup))
