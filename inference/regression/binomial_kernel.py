"""The binomial regression of accuracy on fragmentation, laid out for its sampler."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...datasets.design import Design
from ...models.regression import AccuracyRegression
from ..chains import Arrays
from .binomial import ALL_MOVES, MOVES, Problem, State, start, sweep
from .kernels import RegressionKernel
from .population import population_variables, priors_of
from .slices import Floats

_WEAK_INFORMATION = 30.0
# A language with one value of x says nothing of its slope; this keeps its V finite.
_RIDGE = 0.01 * np.eye(2)


class BinomialKernel(RegressionKernel):
    """Laplace proposals for each language, and for all of them at once, inside Gibbs."""

    name = "Laplace within Gibbs"
    moves = MOVES
    enabled = ALL_MOVES

    def __init__(self, model: AccuracyRegression, data: Design) -> None:
        super().__init__(model, data)
        frame = pd.DataFrame({name: data.columns[name] for name in model.columns})
        rows = frame.groupby(["language", "fragmentation"], as_index=False).sum()
        language = rows["language"].to_numpy()
        x, correct, total = (np.array(rows[k]) for k in ("fragmentation", "correct", "total"))
        variances = np.array([model.intercept_scale, model.slope_scale], float) ** 2

        pooled, _, _ = _mode(0 * language, x, correct, total, np.zeros(2), 1 / variances)
        modes, gradients, information = _mode(language, x, correct, total, pooled[0], np.ones(2))
        spreads = np.linalg.inv(information + _RIDGE)
        estimates = modes + np.einsum("lij,lj->li", spreads, gradients)
        self._pooled = pooled[0]
        self.problem = Problem(
            x=x,
            total=total,
            starts=np.searchsorted(language, np.arange(data.size("language") + 1)),
            successes=np.column_stack([np.bincount(language, correct * z) for z in (1, x)]),
            approximations=np.column_stack([estimates, spreads[:, 0], spreads[:, 1, 1]]),
            weak=information[:, 0, 0] < _WEAK_INFORMATION,
            priors=priors_of(model),
        )

    def init(self, rng: np.random.Generator, chain: int) -> Arrays:
        spread, mean = rng.uniform([-2, -2, -1], 1), self._pooled + rng.uniform(-1, 1, 2)
        scores = 2 * rng.standard_normal((len(self.problem.weak), 2))
        return start(self.problem, np.concatenate([spread, mean]), scores)._asdict()

    def step(self, state: Arrays, rng: np.random.Generator, iteration: int) -> Arrays:
        current = State(state["population"], state["coefficients"], state["log_likelihoods"])
        state["acceptance"] = sweep(self.problem, current, self.enabled, rng)
        return state

    def observe(self, state: Arrays) -> dict[str, Any]:
        return {
            **population_variables(state["population"]),
            "coefficients": state["coefficients"],
            "acceptance": state["acceptance"],
        }


def _mode(
    group: NDArray[Any], x: Floats, correct: Floats, total: Floats, mean: Floats, precision: Floats
) -> tuple[Floats, Floats, Floats]:
    """Each group's mode under a normal prior, and the likelihood's gradient and curvature there."""
    starts = np.flatnonzero(np.diff(group, prepend=-1))
    modes = np.tile(mean, (len(starts), 1))
    for _ in range(100):
        chance = 0.5 + 0.5 * np.tanh((modes[group, 0] + modes[group, 1] * x) / 2)
        residual, weight = correct - total * chance, total * chance * (1 - chance)
        sums = np.add.reduceat(
            [residual, residual * x, weight, weight * x, weight * x * x], starts, 1
        )
        gradients, information = sums[:2].T, sums[[2, 3, 3, 4]].T.reshape(-1, 2, 2)
        pull = gradients - precision * (modes - mean)
        step = np.linalg.solve(information + np.diag(precision), pull[..., None])[..., 0]
        # Newton's method is safe while no logit moves far.
        reach = np.maximum.reduceat(np.abs(step[group, 0] + step[group, 1] * x), starts)
        if reach.max() < 1e-8:
            break
        modes = modes + step / np.maximum(reach, 1.0)[:, None]
    return modes, gradients, information
