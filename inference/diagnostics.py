"""Convergence, as ArviZ measures it."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from types import ModuleType

import numpy as np
import pandas as pd
import xarray as xr

from .mixing import r_hat_and_ess

R_HAT_LIMIT = 1.05
LEAST_ESS = 100
MIN_DRAWS = 20
_VALUES_AT_ONCE = 500_000


class ConvergenceWarning(UserWarning):
    """The chains do not agree yet."""


@dataclass(frozen=True)
class Convergence:
    """R-hat and bulk effective sample size of each monitored quantity, and the verdict."""

    table: pd.DataFrame

    @property
    def r_hat(self) -> float:
        """The largest R-hat; infinite if there are too few draws to tell."""
        return float(self.table["r_hat"].max()) if len(self.table) else np.inf

    @property
    def ess(self) -> float:
        """The least effective sample size."""
        return float(self.table["ess_bulk"].min()) if len(self.table) else 0.0

    @property
    def converged(self) -> bool:
        """Whether every R-hat is within its limit, and every effective size large enough."""
        return self.r_hat <= R_HAT_LIMIT and self.ess >= LEAST_ESS

    def __str__(self) -> str:
        if self.table.empty:
            return f"NOT converged: fewer than {MIN_DRAWS} draws"
        if self.converged:
            return f"converged: R-hat at most {self.r_hat:.3f}, ESS at least {self.ess:.0f}"
        if self.r_hat <= R_HAT_LIMIT:
            worst = self.table["ess_bulk"].idxmin()
            return f"NOT converged: ESS of {worst} is {int(self.ess)}, below {LEAST_ESS}"
        worst = self.table["r_hat"].idxmax()
        return f"NOT converged: R-hat of {worst} is {self.r_hat:.3f}, above {R_HAT_LIMIT}"

    __repr__ = __str__


def arviz() -> ModuleType:
    """Import ArviZ, which takes two seconds, without its notice about version 1."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)
        try:
            import arviz
        except OSError:
            # ArviZ 0.23 dates that notice in the user's cache folder, and fails if it cannot.
            from tempfile import TemporaryDirectory
            from unittest.mock import patch

            with TemporaryDirectory() as spare, patch("platformdirs.user_cache_dir") as folder:
                folder.return_value = spare
                import arviz
    module: ModuleType = arviz
    return module


def diagnose(posterior: xr.Dataset) -> Convergence:
    """Judge every scalar in `posterior`. A single chain is judged by its two halves."""
    columns = ["r_hat", "ess_bulk"]
    if posterior.sizes["draw"] < MIN_DRAWS:
        return Convergence(pd.DataFrame(columns=columns))
    names, series = [], []
    for name, variable in posterior.data_vars.items():
        ordered = variable.transpose(..., "chain", "draw")
        values = ordered.values
        labels = [ordered[dim].values for dim in ordered.dims[:-2]]
        for index in np.ndindex(ordered.shape[:-2]):
            label = ", ".join(str(own[at]) for own, at in zip(labels, index, strict=True))
            names.append(f"{name}[{label}]" if index else str(name))
            series.append(values[index])
    draws = np.stack(series).astype(float)
    if draws.shape[1] == 1:
        draws = draws[..., draws.shape[2] % 2 :].reshape(len(draws), 2, -1)
    blocks = np.array_split(draws, min(len(draws), 1 + draws.size // _VALUES_AT_ONCE))
    with np.errstate(invalid="ignore"):
        r_hat, ess = np.concatenate([r_hat_and_ess(block) for block in blocks], axis=1)
        # A quantity that the data fix has no variance, and so no R-hat.
        constant = np.ptp(draws, axis=(1, 2)) <= 1e-12 * np.abs(draws[:, 0, 0])
    r_hat = np.where(constant, 1.0, np.where(np.isnan(r_hat), np.inf, r_hat))
    ess = np.where(constant, max(draws[0].size, LEAST_ESS), ess)
    return Convergence(pd.DataFrame(dict(zip(columns, (r_hat, ess), strict=True)), index=names))
