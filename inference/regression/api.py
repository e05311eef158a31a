"""`fit` and `load` for regressions."""

from __future__ import annotations

import dataclasses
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
from .binomial_kernel import AccuracyKernel
from .fits import RegressionFit, saved_design
from .gaussian_kernels import CellCountKernel, FragmentationKernel
from .kernels import RegressionKernel

# By exact class: a subclass may have changed the program.
TUNED: dict[type, Callable[[Any, Design], RegressionKernel]] = {
    FragmentationRegression: FragmentationKernel,
    AccuracyRegression: AccuracyKernel,
    CellCountRegression: CellCountKernel,
}
NUTS_WARMUP = 500


def fit(
    model: Regression, data: pd.DataFrame, *, kernel: str = "auto", **options: Any
) -> RegressionFit:
    """Sample with the model's tuned kernel, or with NUTS if it has none or `kernel` is "nuts"."""
    require_one_of("kernel", kernel, "auto", "nuts")
    sampling, nuts = Sampling.of(options), kernel == "nuts" or type(model) not in TUNED
    if nuts and sampling.warmup is None:
        sampling = dataclasses.replace(sampling, warmup=NUTS_WARMUP)
    result = _prepare(model, model.design(data), nuts, sampling.warmup or 0).run(sampling)
    if "diverging" in result.posterior and (count := int(result.posterior["diverging"].sum())):
        message = f"{model.name}: {count} draws diverged; see `non_centred`, or tighten the priors"
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
    return result


def load(model: Regression, contents: Contents) -> RegressionFit:
    """A saved regression, ready to resume."""
    run = contents.header["run"]
    nuts = run["kernel"] == "NUTS"
    return _prepare(model, saved_design(contents), nuts, run["warmup"]).adopt(contents)


def _prepare(model: Regression, data: Design, nuts: bool, warmup: int) -> RegressionFit:
    if not nuts:
        return RegressionFit(TUNED[type(model)](model, data))
    from .nuts import NutsKernel

    return RegressionFit(NutsKernel(model, data, warmup))
