"""The overdispersed regression of accuracy on fragmentation, laid out for its sampler."""

import math
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import expit

from ...datasets.design import Design
from ...models.regression import AccuracyRegression, has_cells
from ..chains import Arrays
from . import overdispersed as moves
from .beta_binomial import CELLS, DISPERSION, INTERCEPT, Point, Rows, evaluate, logits_and_scores
from .frames import Frame, Guide, frame_at, from_scores, normal_equations
from .kernels import RegressionKernel
from .overdispersed import Language
from .population import Priors, population_variables, priors_of
from .slices import Floats

_SAVED = ("population", "positions", "steps")
_SEARCH_STEPS = 30
_NUDGE = 1e-3
# A small language is further from normal, so it repeats its moves until it has cost as much as an
# average one. Costs are in rows.
_LEAST_COST, _ROUND_COST, _MOST_ROUNDS = 1000, 300, 6
_LONG_TABLE, _LONG_TABLE_DRAWS = 20_000, 250


class OverdispersedKernel(RegressionKernel):
    """Hamiltonian moves on each language's effects, in the frame of a normal approximation."""

    name = "Hamiltonian within Gibbs"
    moves = moves.MOVES
    default_warmup = 100

    def __init__(self, model: AccuracyRegression, data: Design, warmup: int | None) -> None:
        super().__init__(model, data)
        self.priors, self.warmup = (
            priors_of(model),
            self.default_warmup if warmup is None else warmup,
        )
        if len(data) > _LONG_TABLE:
            self.default_draws = _LONG_TABLE_DRAWS
        self.rows = [_rows(data, language) for language in range(data.size("language"))]
        sizes = [2 * len(np.union1d(rows.source, rows.target)) + CELLS for rows in self.rows]
        ends = np.cumsum([0, *sizes])
        self.spans = [slice(*pair) for pair in pairwise(ends.tolist())]
        self._heads = ends[:-1, None] + np.arange(CELLS)
        self._cells = np.setdiff1d(np.arange(ends[-1]), self._heads).reshape(-1, 2)
        self._cell_language = ends.searchsorted(self._cells[:, 0]) - 1

    @cached_property
    def languages(self) -> list[tuple[Language, Floats]]:
        """Each language, and a position near its mode. Opening a saved fit needs neither."""
        found, cost = [], max(_LEAST_COST, len(self.data) // len(self.rows))
        for rows, span in zip(self.rows, self.spans, strict=True):
            mode = _typical_position(rows, span.stop - span.start, self.priors)
            rounds = int(np.clip(round(cost / (len(rows.x) + _ROUND_COST)), 1, _MOST_ROUNDS))
            found.append((Language(rows, _guide(rows, mode), self.priors, rounds), mode))
        return found

    def init(self, rng: np.random.Generator, chain: int) -> Arrays:
        centre = np.mean([mode[INTERCEPT:CELLS] for _, mode in self.languages], axis=0)
        population = np.concatenate([rng.uniform([-2, -2, -1], 1), centre + rng.uniform(-1, 1, 2)])
        positions, steps = [], []
        for language, mode in self.languages:
            width = language.guide.dispersion_precision**-0.5
            scores = rng.standard_normal(len(mode))
            scores[:INTERCEPT] = mode[:INTERCEPT] + rng.uniform(-1, 1, 3) * [1, 1, 3 * width]
            frame = frame_at(language.rows, language.guide, scores, population)
            positions.append(from_scores(frame, scores))
            steps.append(np.log([0.5, 0.5, 2 * width, 0.5]))
        arrays = population, np.concatenate(positions), np.array(steps)
        return self.restore(dict(zip(_SAVED, arrays, strict=True)))

    def step(self, state: Arrays, rng: np.random.Generator, iteration: int) -> Arrays:
        gain = (1 + iteration / 4) ** -0.6 if iteration < self.warmup else 0.0
        return self.sweep(state, moves.ALL_MOVES, gain, rng)

    def sweep(self, state: Arrays, chosen: int, gain: float, rng: np.random.Generator) -> Arrays:
        """Make the chosen moves: those of each language, and then those of the population."""
        population, acceptance = state["population"], np.zeros(len(self.moves))
        points, frames = [], []
        for at, ((language, _), span) in enumerate(zip(self.languages, self.spans, strict=True)):
            point = Point(state["positions"][span], state["gradients"][span], state["values"][at])
            point, frame = moves.update_language(
                language, point, population, state["steps"][at], chosen, gain, acceptance, rng
            )
            points.append(point)
            frames.append(frame)
        acceptance /= len(points)
        if chosen & moves.JOINT:
            population, points, acceptance[-1] = self._move_jointly(population, points, frames, rng)
        if chosen & moves.POPULATION:
            known = np.zeros((len(points), 5))
            known[:, :2] = [point.position[INTERCEPT:CELLS] for point in points]
            population = moves.draw_population(population, self.priors, known, rng)
        return {**state, **_joined(points), "population": population, "acceptance": acceptance}

    def _move_jointly(
        self, old: Floats, points: list[Point], frames: list[Frame], rng: np.random.Generator
    ) -> tuple[Floats, list[Point], float]:
        """Redraw the population under the frames' approximations, and carry every language along.

        Accept with the product of the languages' w' / w. This move crosses the funnel.
        """
        approximations = np.array([frame.approximation for frame in frames])
        new = moves.draw_population(old, self.priors, approximations, rng)
        carried = [
            moves.follow(language, point, frame, new)
            for (language, _), point, frame in zip(self.languages, points, frames, strict=True)
        ]
        if sum(ratio for _, ratio in carried) > -rng.standard_exponential():
            return new, [point for point, _ in carried], 1.0
        return old, points, 0.0

    def observe(self, state: Arrays) -> dict[str, Any]:
        heads = state["positions"][self._heads]
        draw = population_variables(state["population"])
        draw.update(coefficients=heads[:, INTERCEPT:], dispersion=expit(heads[:, DISPERSION]))
        if has_cells(self.data):
            sd = draw["sd_cell"] = np.exp(heads[:, :DISPERSION])
            # These are nearly all of a saved fit, and single precision halves it.
            scores = state["positions"][self._cells] / sd[self._cell_language]
            draw["z_cell"] = scores.astype(np.float32)
        return {**draw, "acceptance": state["acceptance"]}

    def dump(self, state: Arrays) -> Arrays:
        return {name: state[name] for name in _SAVED}

    def restore(self, arrays: Arrays) -> Arrays:
        state, pairs = super().restore(arrays), zip(self.rows, self.spans, strict=True)
        return state | _joined([evaluate(rows, state["positions"][span]) for rows, span in pairs])


def _joined(points: list[Point]) -> Arrays:
    positions, gradients, values = zip(*points, strict=True)
    return {
        "positions": np.concatenate(positions),
        "gradients": np.concatenate(gradients),
        "values": np.array(values),
    }


def _rows(data: Design, language: int) -> Rows:
    own = data.take(np.flatnonzero(data.columns["language"] == language)).columns
    x, total = own["fragmentation"], own["total"]
    ends, centred = np.zeros((2, 0), np.uint32), x
    if has_cells(data):
        # The cells of one language are numbered in a row.
        cells = np.array([own["source_cell"], own["target_cell"]])
        ends = (CELLS + 2 * (cells - cells.min())).astype(np.uint32)
        centred = own["centred_fragmentation"]
    totals, repeats = np.unique(total, return_counts=True)
    return Rows(x, centred, own["correct"], total, ends[0], ends[1], totals, repeats.astype(float))


def _typical_position(rows: Rows, size: int, priors: Priors) -> Floats:
    """Find a typical position, by Newton steps on the effects and EM on their scales."""
    position = np.zeros(size)
    position[:INTERCEPT] = 0, 0, -2
    position[INTERCEPT] = math.log(
        (rows.correct.sum() + 1) / ((rows.total - rows.correct).sum() + 1)
    )
    own_prior = np.diag([1 / priors.intercept_variance, 1 / priors.slope_variance])
    for _ in range(_SEARCH_STEPS):
        guide = _guide(rows, position)
        cells, sums = normal_equations(rows, guide, position)
        top = sums[1:, INTERCEPT:]
        covariance = np.linalg.inv(
            np.block([[top[:, :2] + own_prior, top[:, 2:]], [top[:, 2:].T, cells]])
        )
        change = np.zeros(size)
        change[INTERCEPT:] = covariance @ sums[0, INTERCEPT:] - position[INTERCEPT:]
        # Newton's method is safe while the logits move little.
        reach = np.quantile(np.abs(logits_and_scores(rows, change, 0.0)[0]), 0.99)
        change /= max(reach, 1.0)
        position += change
        variances = covariance.diagonal()[2:].reshape(-1, 2)
        fitted = 2 + (1 - variances * np.exp(-2 * position[:2])).sum()
        squares = (position[CELLS:].reshape(-1, 2) ** 2 + variances).sum(axis=0)
        position[:2] = np.log((squares + 1) / (len(variances) + 1)) / 2
        # The rows lie closer to a mode than to the truth, by half a nat for each effect fitted.
        excess = np.maximum(rows.total - 1, 0) * expit(position[DISPERSION])
        slope = evaluate(rows, position).gradient[DISPERSION]
        slope += fitted / 2 * np.mean(excess / (1 + excess))
        slope += 1 - (1 + priors.dispersion) * expit(position[DISPERSION])
        step = np.clip(slope / guide.dispersion_precision, -1, 1)
        position[DISPERSION] += step
        if max(reach, abs(step)) < 0.02:
            break
    return position


def _guide(rows: Rows, position: Floats) -> Guide:
    """The normal observations that have the rows' slopes and curvatures at a position."""
    logits, scores = logits_and_scores(rows, position, 0.0)
    weights = np.maximum(scores - logits_and_scores(rows, position, _NUDGE)[1], 0) / _NUDGE
    inflation = 1 + np.maximum(rows.total - 1, 0) * expit(position[DISPERSION])
    nudged = position + _NUDGE * (np.arange(len(position)) == DISPERSION)
    fall = evaluate(rows, position).gradient - evaluate(rows, nudged).gradient
    precision = max(float(fall[DISPERSION]) / _NUDGE, 0.0) + 1
    return Guide(inflation * weights, inflation * (weights * logits + scores), precision)
