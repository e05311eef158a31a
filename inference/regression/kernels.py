"""What the kernels of all regressions share."""

from collections.abc import Mapping, Sequence
from typing import Any

import xarray as xr

from ...datasets.design import Design
from ...models.regression import Regression
from ..chains import Arrays, Kernel

STATISTICS = ("acceptance", "diverging")
"""Variables of a draw that are about the sampler, not the model."""


class RegressionKernel(Kernel[Arrays]):
    """A state is a dictionary of arrays, and the variables are the program's sites."""

    moves: tuple[str, ...] = ()
    """The moves that can reject."""
    default_warmup = 200
    default_draws = 500

    def __init__(self, model: Regression, data: Design) -> None:
        self.model, self.data = model, data

    def dump(self, state: Arrays) -> Arrays:
        return state

    def restore(self, arrays: Arrays) -> Arrays:
        return {name: values.copy() for name, values in arrays.items()}

    def dims(self) -> Mapping[str, Sequence[str]]:
        return {**self.model.dims, "acceptance": ("move",)}

    def coords(self) -> Mapping[str, Sequence[Any]]:
        # Further columns of the table have levels too, under any name, even "draw".
        used = {dim for dims in self.dims().values() for dim in dims}
        labels = {**self.model.coords(self.data), "move": self.moves}
        return {dim: values for dim, values in labels.items() if dim in used}

    def monitored(self, posterior: xr.Dataset) -> xr.Dataset:
        return posterior.drop_vars(STATISTICS, errors="ignore")
