"""Pyro's No-U-Turn sampler, for any regression program."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
import pyro
import torch
from pyro.infer.autoguide.initialization import init_to_uniform
from pyro.infer.mcmc import NUTS
from pyro.infer.mcmc.util import initialize_model
from pyro.infer.reparam import LocScaleReparam

from ...datasets.design import Design
from ...models.regression import Regression
from ..chains import Arrays
from .kernels import RegressionKernel
from .programs import is_outcome, seeded, sites

TARGET_ACCEPTANCE = 0.9


class NutsKernel(RegressionKernel):
    """NUTS on one flat vector. The first iteration adapts the step size and the diagonal mass."""

    name = "NUTS"
    moves = ("NUTS",)
    in_threads = False
    default_warmup = 500

    def __init__(self, model: Regression, data: Design, warmup: int | None) -> None:
        super().__init__(model, data)
        self.warmup = self.default_warmup if warmup is None else warmup

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_target"}

    @cached_property
    def _target(self) -> _Target:
        return _Target(self.model, self.data)

    def init(self, rng: np.random.Generator, chain: int) -> Arrays:
        size = self._target.size
        position = rng.uniform(-1, 1, size)
        return {"position": position, "step_size": np.array([0.1]), "variances": np.ones(size)}

    def step(self, state: Arrays, rng: np.random.Generator, iteration: int) -> Arrays:
        # Pyro's adaptation has no state that could be saved, so the whole warmup is one step.
        if 0 < iteration < self.warmup:
            return state
        adapting = iteration < self.warmup
        with seeded(rng):
            kernel = NUTS(
                potential_fn=self._target.potential,
                step_size=float(state["step_size"][0]),
                adapt_step_size=adapting,
                adapt_mass_matrix=adapting,
                target_accept_prob=TARGET_ACCEPTANCE,
            )
            kernel.initial_params = point = {"z": torch.tensor(state["position"])}
            kernel.setup(self.warmup if adapting else 0)
            mass = kernel.mass_matrix_adapter
            if not adapting:
                mass.inverse_mass_matrix = {("z",): torch.tensor(state["variances"])}
            for _ in range(self.warmup if adapting else 1):
                point = kernel.sample(point)
        return {
            "position": point["z"].detach().numpy(),
            "step_size": np.array([kernel.step_size]),
            "variances": mass.inverse_mass_matrix["z",].numpy(),
            "acceptance": np.array([float(kernel.logging()["acc. prob"])]),
            "diverging": np.array([0 if adapting else len(kernel.diagnostics()["divergences"])]),
        }

    def observe(self, state: Arrays) -> dict[str, Any]:
        draw = self._target.variables(state["position"])
        return {**draw, "acceptance": state["acceptance"], "diverging": state["diverging"][0]}


class _Target:
    """A program's posterior, as a density of one unconstrained vector."""

    def __init__(self, model: Regression, data: Design) -> None:
        standard = {
            name: LocScaleReparam(centered=0.0, shape_params=()) for name in model.non_centred
        }
        self.program, self.data = pyro.poutine.reparam(model, standard), data
        with seeded(np.random.default_rng(0)):
            found = initialize_model(self.program, (data,), init_strategy=init_to_uniform)
        start, self._potential, self._transforms, _ = found
        self._shapes = {name: value.shape for name, value in start.items()}
        self.size = sum(shape.numel() for shape in self._shapes.values())

    def potential(self, point: dict[str, Any]) -> Any:
        """The negative log density."""
        return self._potential(self._split(point["z"]))

    def variables(self, position: Any) -> Arrays:
        """The value of each site that is not data."""
        parts = self._split(torch.tensor(position))
        values = {name: self._transforms[name].inv(part) for name, part in parts.items()}
        with seeded(np.random.default_rng(0)):
            run = sites(self.program, self.data, values)
        names = [name for name, site in run.items() if not is_outcome(name, site, values)]
        # A variable that was sampled in standard units is reported in its own.
        return {
            name: run[name]["value"].numpy()
            for name in (name.removesuffix("_decentered") for name in names)
        }

    def _split(self, vector: Any) -> dict[str, Any]:
        parts = vector.split([shape.numel() for shape in self._shapes.values()])
        pairs = zip(self._shapes.items(), parts, strict=True)
        return {name: part.reshape(shape) for (name, shape), part in pairs}
