"""A fitted regression."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from ...datasets.design import Design
from ...datasets.errors import InputError
from ...models.base import require_whole
from ...models.regression import Regression
from ..diagnostics import arviz
from ..fits import SampledFit
from ..storage import Contents
from .kernels import RegressionKernel

MAX_VALUES = 50_000_000
"""The most draws times rows that are held at once."""


class RegressionFit(SampledFit):
    """Draws of a regression's variables, named as in its program."""

    model: Regression
    sampler: RegressionKernel

    def __init__(self, sampler: RegressionKernel) -> None:
        self.model, self.data, self.sampler = sampler.model, sampler.data, sampler
        self.default_warmup, self.default_draws = sampler.default_warmup, sampler.default_draws

    @property
    def parameters(self) -> xr.Dataset:
        """The posterior without the sampler's own statistics."""
        if not self.draws:
            raise InputError("this fit stopped during warmup and has no draws; call resume()")
        return self.sampler.monitored(self.posterior)

    @property
    def acceptance(self) -> dict[str, float]:
        """The acceptance rate of each move that can reject. Slice moves cannot."""
        if "acceptance" not in self.posterior:
            return {}
        rates = self.posterior["acceptance"].mean(("chain", "draw")).values
        return dict(zip(self.sampler.moves, rates.tolist(), strict=True))

    def summary(self, groups: bool = False) -> pd.DataFrame:
        """ArviZ's summary of the population's parameters, and with `groups` of each group's too.

        The effects of single cells, which may be thousands, are only in `posterior`.
        """
        draws = self.parameters.drop_dims("cell", errors="ignore")
        names = [k for k, v in draws.items() if groups or not {"language", "system"} & {*v.dims}]
        return arviz().summary(draws[names])

    def log_likelihood(self, draws: int = 1000, rows: Any = None) -> xr.DataArray:
        """The log density of each row, or of those numbered in `rows`, at about so many draws."""
        return self._by_row(lambda site: site["fn"].log_prob(site["value"]), draws, rows, 0)

    def predictive(self, draws: int = 200, rows: Any = None, seed: int = 0) -> xr.DataArray:
        """Outcomes drawn again for the same rows. The coordinate `observed` has the real ones."""
        return self._by_row(lambda site: site["fn"].sample(), draws, rows, seed)

    def loo(self, draws: int = 1000, rows: Any = None) -> Any:
        """ArviZ's Pareto-smoothed leave-one-out estimate, for `arviz.compare` among others."""
        pointwise = self.log_likelihood(draws, rows).drop_vars("observed")
        groups = {
            "posterior": self.parameters.sel(draw=pointwise["draw"]),
            "log_likelihood": pointwise.to_dataset(),
        }
        # A file is the one container that ArviZ takes both before and after version 1.
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            xr.DataTree.from_dict(groups).to_netcdf(f"{folder}/loo.nc", engine="h5netcdf")
            return arviz().loo(arviz().from_netcdf(f"{folder}/loo.nc"), pointwise=True)

    def describe(self) -> Contents:
        columns = self.data.columns
        digest = hashlib.sha256(b"".join(values.tobytes() for values in columns.values()))
        header = {"columns": [*columns], "levels": self.data.levels, "sha256": digest.hexdigest()}
        return Contents(header, {f"column{at}": v for at, v in enumerate(columns.values())})

    def __repr__(self) -> str:
        run = f"{len(self.chains)} chains of {self.draws:,} draws by {self.kernel}"
        rates = "".join(f"; {move} moves accept {p:.0%}" for move, p in self.acceptance.items())
        return f"<{self.model!r} on {len(self.data):,} rows: {run}; {self.convergence()}{rates}>"

    def _overview(self) -> pd.DataFrame | None:
        return self.summary().rename_axis("parameter") if self.draws else None

    def _by_row(
        self, value: Callable[[Any], Any], draws: int, rows: Any, seed: int
    ) -> xr.DataArray:
        from .programs import outcome, seeded

        chains = len(self.chains)
        stride = -(-self.draws * chains // require_whole("draws", draws))
        kept = self.parameters.isel(draw=slice(None, None, stride))
        numbers = np.arange(len(self.data))[slice(None) if rows is None else rows]
        data, shape = self.data.take(numbers), (chains, kept.sizes["draw"])
        if shape[0] * shape[1] * len(numbers) > MAX_VALUES:
            size = f"{shape[0] * shape[1]:,} draws of {len(numbers):,} rows"
            raise InputError(f"{size} are over {MAX_VALUES:,} values; pass fewer draws or rows")
        arrays = {str(name): variable.values for name, variable in kept.items()}
        values = np.empty((*shape, len(numbers)))
        with seeded(np.random.default_rng(seed)):
            for at in np.ndindex(shape):
                site = outcome(self.model, data, {name: a[at] for name, a in arrays.items()})
                values[at] = value(site).numpy()
        coords = {"chain": kept["chain"], "draw": kept["draw"], "row": numbers}
        result = xr.DataArray(values, coords, ("chain", "draw", "row"), site["name"])
        return result.assign_coords(observed=("row", site["value"].numpy()))


def saved_design(contents: Contents) -> Design:
    """The table that `describe` saved."""
    names = contents.header["columns"]
    columns: dict[str, NDArray[Any]] = {
        name: contents.arrays[f"column{at}"] for at, name in enumerate(names)
    }
    return Design(columns, contents.header["levels"])
