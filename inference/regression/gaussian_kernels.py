"""The two normal regressions, laid out for the collapsed sampler."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any

import numpy as np

from ...datasets.design import Design
from ...models.regression import CellCountRegression, FragmentationRegression, Regression
from ..chains import Arrays
from .gaussian import Grid, Problem, jump, log_densities, sweep
from .kernels import RegressionKernel
from .slices import Floats

_GRID_SIDE = 40
_GRID_DEPTH = 12.0
_SLICE_FIRST, _SLICE_EVERY = 30, 8


class CollapsedKernel(RegressionKernel):
    """Slice sampling with every normal effect integrated out, and then an exact draw of those."""

    name = "collapsed slice"

    def __init__(self, model: Regression, data: Design) -> None:
        super().__init__(model, data)
        self.problem = problem = self.lay_out(model, data)
        inner, outer, starts = problem.system_terms, problem.language_terms, problem.language_starts
        languages = np.arange(len(starts) - 1)
        earlier = np.repeat(languages, np.diff(starts))
        self._by_system = (np.arange(starts[-1]) * inner + earlier * outer)[:, None] + np.arange(
            inner
        )
        self._by_language = (starts[1:] * inner + languages * outer)[:, None] + np.arange(outer)
        self._sds = inner + outer + 1

    @abstractmethod
    def lay_out(self, model: Any, data: Design) -> Problem:
        """The model and its data as arrays."""

    def init(self, rng: np.random.Generator, chain: int) -> Arrays:
        sticks = self.problem.simplexes * max(self.problem.steps - 1, 0)
        parts = rng.uniform(-3, 1, self._sds), rng.uniform(0.05, 0.95, sticks)
        return {"position": np.concatenate(parts)}

    def step(self, state: Arrays, rng: np.random.Generator, iteration: int) -> Arrays:
        state["effects"], state["simplex"] = sweep(self.problem, state["position"], rng)
        return state

    def dump(self, state: Arrays) -> Arrays:
        return {"position": state["position"]}

    def parts(self, state: Arrays) -> tuple[Floats, Floats, Floats, Floats]:
        """The standard deviations, and the effects of the population, languages and systems."""
        effects, sds = state["effects"], np.exp(state["position"][: self._sds])
        population = effects[-len(self.problem.prior_sds) :]
        return sds, population, effects[self._by_language], effects[self._by_system]


class FragmentationKernel(CollapsedKernel):
    """The columns are the intercept, mo(size), the other parts of speech and their mo(size)."""

    def lay_out(self, model: FragmentationRegression, data: Design) -> Problem:
        keys = np.stack([data.columns[k] for k in ("system", "sample_size", "language", "pos")], 1)
        rows, row_of, counts = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
        system, level, language, pos = np.ascontiguousarray(rows.T)
        response = np.log(data.columns["fragmentation"])
        means = np.bincount(row_of, response) / counts
        others = np.arange(1, data.size("pos"))
        dummies = pos[:, None] == others
        starts = np.searchsorted(system, np.arange(data.size("system") + 1))
        return Problem(
            rows=np.column_stack([np.ones((len(rows), 2)), dummies, dummies, means]),
            weights=counts.astype(float),
            within=float(np.square(response - means[row_of]).sum()),
            level=level,
            simplex_of=np.array([-1, 0, *[-1] * len(others), *others, -1]),
            system_starts=starts,
            language_starts=np.searchsorted(
                language[starts[:-1]], range(data.size("language") + 1)
            ),
            system_terms=2,
            language_terms=2,
            simplexes=data.size("pos"),
            steps=data.size("sample_size") - 1,
            prior_sds=np.array(
                [model.intercept_scale, *[model.slope_scale] * (1 + 2 * len(others))], float
            ),
            sd_scale=float(model.sd_scale),
            concentration=float(model.simplex_concentration),
        )

    def observe(self, state: Arrays) -> dict[str, Any]:
        sds, b, by_language, by_system = self.parts(state)
        others = self.problem.simplexes - 1
        draw = {"intercept": b[0], "b_size": b[1]}
        if others:
            draw.update(b_pos=b[2 : 2 + others], b_size_pos=b[2 + others :])
        if self.problem.steps > 1:
            draw.update(simplex=state["simplex"])
        draw.update(sd_language=sds[2:4], r_language=by_language)
        return {**draw, "sd_system": sds[:2], "r_system": by_system, "sigma": sds[4]}


class CellCountKernel(CollapsedKernel):
    """The columns are the intercept and log2(cells). A language is one system with no effects.

    Only two coordinates are left, so a grid of their density makes a near-perfect proposal. An
    occasional slice sweep reaches the tails that lie outside it.
    """

    name = "collapsed grid"
    moves = ("grid",)

    def __init__(self, model: CellCountRegression, data: Design) -> None:
        super().__init__(model, data)
        self.grid = _fit_grid(self.problem)

    def step(self, state: Arrays, rng: np.random.Generator, iteration: int) -> Arrays:
        if iteration < _SLICE_FIRST or iteration % _SLICE_EVERY == 0:
            super().step(state, rng, iteration)
        state["effects"], accepted = jump(self.problem, state["position"], self.grid, rng)
        state["acceptance"] = np.array([accepted], float)
        return state

    def lay_out(self, model: CellCountRegression, data: Design) -> Problem:
        columns = data.take(np.argsort(data.columns["language"], kind="stable")).columns
        ones, languages = np.ones(len(data)), np.arange(data.size("language") + 1)
        return Problem(
            rows=np.column_stack([ones, np.log2(columns["cells"]), columns["logit_accuracy"]]),
            weights=ones,
            within=0.0,
            level=np.zeros(len(data), np.int64),
            simplex_of=np.full(3, -1),
            system_starts=np.searchsorted(columns["language"], languages),
            language_starts=languages,
            system_terms=0,
            language_terms=1,
            simplexes=0,
            steps=0,
            prior_sds=np.array([model.intercept_scale, model.slope_scale], float),
            sd_scale=float(model.sd_scale),
            concentration=1.0,
        )

    def observe(self, state: Arrays) -> dict[str, Any]:
        sds, b, by_language, _ = self.parts(state)
        draw = {"intercept": b[0], "b_cells": b[1], "sd_language": sds[0]}
        draw["r_language"] = by_language[:, 0]
        return {**draw, "sigma": sds[1], "acceptance": state["acceptance"]}


def _fit_grid(problem: Problem) -> Grid:
    """Lay a wide grid over the two log sds, and close it in twice on where the density is high."""
    low, high = np.full(2, -12.0), np.full(2, 6.0)
    for _ in range(3):
        corner, spacing = low, (high - low) / _GRID_SIDE
        centres = corner + (np.indices((_GRID_SIDE,) * 2).reshape(2, -1).T + 0.5) * spacing
        values = log_densities(problem, np.ascontiguousarray(centres))
        values -= values.max()
        dense = centres[values > -_GRID_DEPTH]
        low, high = dense.min(axis=0) - spacing, dense.max(axis=0) + spacing
    # No cell is much less likely to be proposed than that, so the chain cannot stick in one.
    log_weights = np.maximum(values, -_GRID_DEPTH)
    cumulative = np.exp(log_weights).cumsum()
    return Grid(corner, spacing, log_weights.reshape(_GRID_SIDE, -1), cumulative / cumulative[-1])
