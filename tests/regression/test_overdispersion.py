"""The overdispersed accuracy regression: its kernel against its program, and its intervals."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyro
import pytest
import torch
import xarray as xr
from regression.regression_tables import simulate, small_table
from saved_fit_cases import unpack
from scipy import special, stats

from wuglab import inference, models
from wuglab.analysis.regression import plot_groups, plot_parameters
from wuglab.datasets import InputError
from wuglab.inference.regression import overdispersed
from wuglab.inference.regression.beta_binomial import Point, Rows, evaluate
from wuglab.inference.regression.frames import Guide
from wuglab.inference.regression.overdispersed_kernel import OverdispersedKernel

MODEL = models.AccuracyRegression(1.5, 0.7, 0.6, 1.5, dispersion_concentration=5)
QUIET = {"workers": 1, "progress": False}
OLD_FIT = Path(__file__).parents[1] / "saved_fits" / "0.1.0" / "accuracy-regression.nc.xz"
pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.ConvergenceWarning")


@pytest.mark.parametrize("dispersion", [-12.0, -3.0, 0.0, 6.0])
def test_the_likelihood_and_its_gradient(dispersion):
    rng = np.random.default_rng(0)
    total = rng.choice([0, 1, 2, 7, 300, 5000], 600).astype(float)
    correct = np.round(total * rng.choice([0, 0.3, 0.99, 1], 600))
    x, (source, target) = rng.normal(0, 4, 600), rng.choice(np.uint32([5, 7, 9]), (2, 600))
    totals, frequencies = np.unique(total, return_counts=True)
    rows = Rows(x, x - 1, correct, total, source, target, totals, 1.0 * frequencies)
    position = np.r_[0, 0, dispersion, rng.normal(size=8)]

    def exact(at):
        cells = at[source] + at[target] + (at[source + 1] + at[target + 1]) * (x - 1)
        logits = at[3] + at[4] * x + cells / 2
        shapes = np.exp(-at[2]) * special.expit([logits, -logits])
        outcomes = correct + shapes[0], total - correct + shapes[1]
        return (special.betaln(*outcomes) - special.betaln(*shapes)).sum()

    point = evaluate(rows, position)
    slopes = [(exact(position + h) - exact(position - h)) / 2e-4 for h in 1e-4 * np.eye(11)]
    assert point.log_likelihood == pytest.approx(exact(position), abs=1e-6)
    assert point.gradient == pytest.approx(slopes, rel=1e-5, abs=1e-3)


@pytest.mark.parametrize("dropped", [[], ["source", "target"]], ids=["cells", "no cells"])
def test_a_languages_density_is_the_programs(dropped):
    data, rng = MODEL.design(small_table().drop(columns=dropped)), np.random.default_rng(0)
    kernel, gaps = OverdispersedKernel(MODEL, data, 0), []
    state = kernel.init(rng, 0)
    for _ in range(5):
        state = kernel.sweep(state, overdispersed.SCALES | overdispersed.EFFECTS, 0.0, rng)
        draw, ours = kernel.observe(state), 0.0
        for span, value in zip(kernel.spans, state["values"], strict=True):
            position = state["positions"][span]
            point = Point(position, position, value)
            ours += overdispersed.log_density(point, state["population"], kernel.priors)
            # The kernel has log sds, a logit, and cells' effects where the program has scores.
            ours += position[:2].sum() * (len(position) - 7) / 2 * (not dropped)
        ours -= np.log(draw["dispersion"] * (1 - draw["dispersion"])).sum()
        values = {name: torch.tensor(value).double() for name, value in draw.items()}
        trace = pyro.poutine.trace(pyro.condition(MODEL, values)).get_trace(data)
        gaps.append(ours - float(trace.log_prob_sum()))
    assert np.ptp(gaps) < 1e-5
    assert ("z_cell" in draw) != bool(dropped)


@pytest.fixture(scope="module")
def exact_draws():
    """Kernels on simulated data, each with its true parameters: a draw from its posterior."""
    data, rng, found = MODEL.design(small_table()), np.random.default_rng(2), []
    owners = np.array([label.split(":")[0] for label in data.levels["source_cell"]])
    for _ in range(300):
        truth, simulated = simulate(MODEL, data, rng)
        kernel, positions = OverdispersedKernel(MODEL, simulated, 0), []
        # A poor approximation must cost speed only.
        guides = (Guide(r.total / 4, r.correct - r.total / 3, 1.5) for r in kernel.rows)
        kernel.languages = [
            (overdispersed.Language(rows, guide, kernel.priors, 1), None)
            for rows, guide in zip(kernel.rows, guides, strict=True)
        ]
        for at, name in enumerate(data.levels["language"]):
            sd, logit = truth["sd_cell"][at], special.logit(truth["dispersion"][at])
            cells = sd * truth["z_cell"][owners == name]
            positions += [*np.log(sd), logit, *truth["coefficients"][at], *cells.flat]
        spread = [*np.log(truth["sd_language"]), np.arctanh(truth["correlation"])]
        population = np.array([*spread, truth["intercept"], truth["b_fragmentation"]])
        arrays = {"population": population, "positions": np.array(positions)}
        found.append((kernel, {**arrays, "steps": np.tile([-0.3, -0.3, -0.3, 1.0], (4, 1))}))
    return found


@pytest.mark.parametrize("move", ["DISPERSIONS", "SDS", "SCALES", "EFFECTS", "POPULATION", "JOINT"])
def test_each_move_keeps_the_posterior(exact_draws, move):
    def statistics(kernel, state):
        population, draw = state["population"], kernel.observe({**state, "acceptance": 0})
        own, logs = draw["coefficients"], np.log(np.c_[draw["sd_cell"], draw["dispersion"]])
        spread = np.log(np.square(own - population[3:]).sum(axis=0)) - 2 * population[:2]
        means = (part.mean(axis=0) for part in (own, logs, logs**2, draw["z_cell"] ** 2))
        return np.r_[population, population**2, spread, *means, state["values"].sum()]

    rng, changes = np.random.default_rng(3), []
    for kernel, arrays in exact_draws:
        state = kernel.restore(arrays)
        before = statistics(kernel, state)
        for _ in range(6):
            state = kernel.sweep(state, getattr(overdispersed, move), 0.0, rng)
        changes.append(statistics(kernel, state) - before)
    moved = np.array(changes)[:, np.any(changes, axis=0)]
    assert (moved != 0).mean() > 0.4
    assert np.abs(moved.mean(axis=0) / stats.sem(moved)).max() < 3.5


def test_intervals_cover_where_the_binomials_do_not():
    """The data are not the model's: sources and targets differ, and pairs vary as logits."""
    rng, tables = np.random.default_rng(0), []
    truth = rng.normal([2, -0.5], [0.7, 0.3], (20, 2))
    source, target = np.nonzero(1 - np.eye(10))
    for language, (intercept, slope) in enumerate(truth):
        x = rng.uniform(0.5, 2, (10, 10))
        x = (x + x.T)[source, target]
        cells = rng.normal(0, 0.3, (3, 10))
        logits = intercept + slope * x + cells[0, source] + cells[1, target]
        logits += (cells[2, source] + cells[2, target]) * (x - 2.5) + rng.normal(0, 0.2, len(x))
        correct = rng.binomial(500, special.expit(logits))
        columns = {"Source": source, "Target": target, "fragmentation": x, "correct": correct}
        tables.append(pd.DataFrame({"language": f"{language:02}", **columns, "total": 500}))

    def coverage(model):
        fit = inference.fit(model, pd.concat(tables), chains=2, warmup=50, draws=150, **QUIET)
        low, high = fit.posterior["coefficients"].quantile([0.025, 0.975], ("chain", "draw")).values
        return np.mean((low < truth) & (truth < high)), np.median((high - low)[:, 1])

    share, width = coverage(models.AccuracyRegression())
    assert share >= 0.85 and width < 1
    assert coverage(models.AccuracyRegression(overdispersion=False))[0] < 0.4


def test_the_default_converges_on_awkward_languages_and_reports_no_cells():
    table = small_table()
    table["correct"] = table["correct"].mask(table["language"] == "a", table["total"])
    table.loc[table["language"] == "b", ["correct", "fragmentation"]] = 0, 2.0
    fit = inference.fit(models.AccuracyRegression(), table, **QUIET)
    assert fit.converged and fit.convergence().ess >= 100
    assert "a:sg" in fit.posterior["cell"]
    assert len(fit.summary()) == len(plot_parameters(fit).axes[0].get_yticks()) == 5
    assert len(fit.summary(groups=True)) == 5 + 4 * 5
    assert len(plot_groups(fit, "sd_cell").axes[0].get_yticks()) == 4
    xr.testing.assert_allclose(fit.log_likelihood(8, [3, 9]), fit.log_likelihood(8)[..., [3, 9]])


def test_an_older_file_is_the_binomial_that_it_was(tmp_path):
    path, binomial = unpack(OLD_FIT, tmp_path), models.AccuracyRegression(overdispersion=False)
    for given in (None, models.AccuracyRegression(), binomial):
        fit = inference.load(path, given)
        assert fit.model == binomial and fit.kernel == "Laplace within Gibbs"
    with pytest.raises(InputError, match="was fitted with"):
        inference.load(path, models.AccuracyRegression(sd_scale=1))
    longer = fit.resume(2, checkpoint=path, **QUIET)
    assert inference.load(path).model == binomial
    assert longer.posterior.keys() == fit.posterior.keys()
    with pytest.raises(InputError, match="was fitted with"):
        inference.load(path, models.AccuracyRegression())


def test_a_subclass_keeps_its_parents_older_values():
    class Variant(models.AccuracyRegression):
        in_older_files = {"width": 1}  # noqa: RUF012
        width: int = 2

    saved = Variant().to_json()
    assert Variant().as_when_saved(saved) == Variant()
    del saved["settings"]["width"], saved["settings"]["overdispersion"]
    older = Variant(overdispersion=False, width=1)
    assert Variant().as_when_saved(saved) == older
    assert older.matches(saved) and not Variant().matches(saved)
    assert not Variant(width=3).as_when_saved(saved).matches(saved)


def test_overdispersion_is_true_or_false():
    with pytest.raises(InputError, match="True or False"):
        models.AccuracyRegression(overdispersion="no")
