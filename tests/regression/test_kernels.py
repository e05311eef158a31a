"""The tuned kernels against the Pyro programs."""

import numpy as np
import pyro
import pytest
import torch
from regression.regression_tables import simulate, small_table
from scipy import stats

from wuglab import models
from wuglab.inference.regression import binomial, gaussian
from wuglab.inference.regression.api import TUNED

LOGNORMAL = models.FragmentationRegression(1.0, 0.3, 0.4, simplex_concentration=1.5)
BINOMIAL = models.AccuracyRegression(1.5, 0.7, 0.6, lkj_concentration=1.5, overdispersion=False)
CELLS = models.CellCountRegression(2.0, 0.5, 0.7)
EFFECTS = {"intercept", "b_size", "b_pos", "b_size_pos", "b_cells", "r_language", "r_system"}


def integrated_log_joint(model, data, draw):
    """The program's log density with the effects, in which it is quadratic, integrated out."""
    values = {name: torch.tensor(value) for name, value in draw.items()}
    effects = [name for name in values if name in EFFECTS]

    def log_joint(vector):
        parts = zip(effects, vector.split([values[name].numel() for name in effects]), strict=True)
        given = {**values, **{name: part.reshape(values[name].shape) for name, part in parts}}
        return pyro.poutine.trace(pyro.condition(model, given)).get_trace(data).log_prob_sum()

    zero = torch.zeros(sum(values[name].numel() for name in effects), dtype=torch.float64)
    slope = torch.autograd.functional.jacobian(log_joint, zero)
    precision = -torch.autograd.functional.hessian(log_joint, zero)
    return float(log_joint(zero) + (slope @ precision.inverse() @ slope - precision.logdet()) / 2)


@pytest.mark.parametrize("model", [LOGNORMAL, CELLS], ids=repr)
def test_the_collapsed_density_is_the_programs(model):
    data, rng = model.design(small_table()), np.random.default_rng(0)
    kernel, gaps = TUNED[type(model)](model, data), []
    for _ in range(4):
        state = kernel.step(kernel.init(rng, 0), rng, 0)
        draw = kernel.observe(state)
        # The kernel's coordinates are log sds and stick-breaking fractions.
        jacobian = sum(np.log(v).sum() for k, v in draw.items() if k.startswith(("sd_", "sigma")))
        if "simplex" in draw:
            jacobian += np.log(1 - draw["simplex"].cumsum(axis=1)[:, :-2]).sum()
        ours = gaussian.log_densities(kernel.problem, state["position"][None])[0]
        gaps.append(ours - jacobian - integrated_log_joint(model, data, draw))
    assert np.ptp(gaps) < 1e-6


@pytest.mark.parametrize("move", ["sweep", "jump"])
def test_each_collapsed_move_matches_quadrature(move):
    kernel, rng = TUNED[type(CELLS)](CELLS, CELLS.design(small_table())), np.random.default_rng(4)
    corner, spacing, weights, _ = kernel.grid
    points = corner + (np.indices((200, 200)).reshape(2, -1).T + 0.5) * spacing / 5
    density = np.exp(gaussian.log_densities(kernel.problem, np.ascontiguousarray(points)))
    # A poor grid must cost speed only.
    flat = np.exp(weights / 3).cumsum()
    poor = [gaussian.Grid(corner, spacing, weights / 3, flat / flat[-1])] * (move == "jump")
    position, draws = points[density.argmax()].copy(), []
    for _ in range(20_000):
        getattr(gaussian, move)(kernel.problem, position, *poor, rng)
        draws.append([*position, *position**2])
    batches = np.reshape(draws, (40, -1, 4)).mean(axis=1)
    exact = np.average(np.hstack([points, points**2]), axis=0, weights=density)
    assert np.abs((batches.mean(axis=0) - exact) / stats.sem(batches)).max() < 3.5


def ranks_of_truth(model, simulations, draws=19, thin=3):
    data, rng, ranks = model.design(small_table()), np.random.default_rng(1), []
    for _ in range(simulations):
        truth, simulated = simulate(model, data, rng)
        kernel = TUNED[type(model)](model, simulated)
        state, kept = kernel.init(rng, 0), []
        for step in range(-30, draws * thin):
            state = kernel.step(state, rng, step)
            if step >= 0 and step % thin == 0:
                draw = kernel.observe(state)
                kept.append(np.concatenate([np.ravel(draw[k] < truth[k]) for k in truth]))
        ranks.append(np.sum(kept, axis=0))
    return np.array(ranks)


@pytest.mark.parametrize("model", [LOGNORMAL, BINOMIAL, CELLS], ids=repr)
def test_simulation_based_calibration(model):
    ranks = ranks_of_truth(model, 400)
    tests = [stats.chisquare(np.bincount(column // 4, minlength=5)).pvalue for column in ranks.T]
    assert min(tests) > 0.01 / len(tests)


@pytest.fixture(scope="module")
def exact_draws():
    """Kernels on simulated data, each with its true parameters: a draw from its posterior."""
    data, rng, found = BINOMIAL.design(small_table()), np.random.default_rng(2), []
    for _ in range(500):
        truth, simulated = simulate(BINOMIAL, data, rng)
        problem = TUNED[type(BINOMIAL)](BINOMIAL, simulated).problem
        # A poor approximation must cost speed only.
        poor = problem.approximations * [1, 1, 2, 2, 2] + [0.4, 0, 0, 0, 0]
        problem = problem._replace(approximations=poor, weak=np.ones(4, bool))
        own, columns = truth["coefficients"], simulated.columns
        logits = (
            own[columns["language"], 0] + own[columns["language"], 1] * columns["fragmentation"]
        )
        rows = columns["correct"] * logits - columns["total"] * np.logaddexp(0, logits)
        spread = [*np.log(truth["sd_language"]), np.arctanh(truth["correlation"])]
        population = np.array([*spread, truth["intercept"], truth["b_fragmentation"]])
        found.append((problem, (population, own, np.bincount(columns["language"], rows))))
    return found


@pytest.mark.parametrize("move", ["LANGUAGE", "ELLIPSE", "POPULATION", "JOINT"])
def test_each_binomial_move_keeps_the_posterior(exact_draws, move):
    def statistics(state):
        population, own, likelihoods = state
        spread = np.log(np.square(own - population[3:]).sum(axis=0)) - 2 * population[:2]
        return np.array([*population, *population**2, *spread, *own.mean(0), likelihoods.sum()])

    rng, changes = np.random.default_rng(3), []
    for problem, arrays in exact_draws:
        state = binomial.State(*(values.copy() for values in arrays))
        before = statistics(state)
        for _ in range(20):
            binomial.sweep(problem, state, getattr(binomial, move), rng)
        changes.append(statistics(state) - before)
    moved = np.array(changes)[:, np.any(changes, axis=0)]
    assert (moved != 0).mean() > 0.8
    assert np.abs(moved.mean(axis=0) / stats.sem(moved)).max() < 3.5
