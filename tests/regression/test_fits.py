import numpy as np
import pandas as pd
import pyro.distributions as dist
import pytest
import xarray as xr
from regression.regression_tables import small_table
from scipy import stats

from wuglab import inference, models
from wuglab.analysis.regression import plot_groups, plot_parameters, plot_predictive, size_effect
from wuglab.datasets import InputError
from wuglab.inference.diagnostics import arviz
from wuglab.models.regression import Regression, column

MODELS = [
    models.FragmentationRegression(),
    models.AccuracyRegression(),
    models.CellCountRegression(),
    models.AccuracyRegression(overdispersion=False),
]
QUIET = {"workers": 1, "progress": False}
pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.ConvergenceWarning")


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_saved_fit_resumes_exactly(model, tmp_path):
    table = small_table()
    inference.fit(model, table, draws=30, warmup=10, **QUIET).save(tmp_path / "fit.nc")
    resumed = inference.load(tmp_path / "fit.nc").resume(20, **QUIET)
    whole = inference.fit(model, table, draws=50, warmup=10, workers=2, progress=False)
    xr.testing.assert_identical(resumed.posterior, whole.posterior)


@pytest.mark.filterwarnings("ignore:Estimated shape")
def test_summaries_loo_and_figures():
    table = small_table()
    fit = inference.fit(models.AccuracyRegression(overdispersion=False), table, **QUIET)
    assert fit.converged
    assert all(0.3 < rate < 1 for rate in fit.acceptance.values())
    assert len(fit.summary()) == 5
    assert "coefficients[b2, fragmentation]" in fit.summary(groups=True).index

    own = fit.posterior["coefficients"][0, 0].sel(language=table["language"].to_numpy()).values
    chance = 1 / (1 + np.exp(-own[:, 0] - own[:, 1] * table["fragmentation"]))
    expected = stats.binom.logpmf(table["correct"], table["total"], chance)
    pointwise = fit.log_likelihood(200)
    np.testing.assert_allclose(pointwise[0, 0], expected)
    in_sample = np.log(np.exp(pointwise).mean(("chain", "draw"))).sum()
    assert in_sample - 10 < fit.loo(200).iloc[0] < in_sample
    assert abs(fit.predictive(100).sum("row").mean() - table["correct"].sum()) < 10

    labels = [label.get_text() for label in plot_groups(fit).axes[0].get_yticklabels()]
    assert sorted(labels) == ["a", "b", "b2", "c"]
    assert len(plot_parameters(fit).axes[0].get_yticks()) == 5
    assert plot_predictive(fit, 8).axes[0].get_xlabel() == "accuracy"


def test_one_part_of_speech_and_two_sizes():
    table = small_table().assign(pos="N", sample_size=lambda t: t["sample_size"].clip(upper=200))
    noise = np.exp(np.random.default_rng(0).normal(0, 0.01, len(table)))
    table["fragmentation"] = np.where(table["sample_size"] == 200, 3, 2) * noise
    renamed = table.rename(columns={"language": "Lang", "fragmentation": "mean_fragmentation"})
    fit = inference.fit(models.FragmentationRegression(), renamed, **QUIET)
    assert float(size_effect(fit).median()) == pytest.approx(1.5, abs=0.03)
    assert fit.predictive(8).shape[-1] == len(table)


class Pooled(Regression):
    """A normal mean with known noise, so the posterior is known."""

    non_centred = ("mean",)

    def __call__(self, data):
        mean = self.normal("mean", self.intercept_scale)
        self.observe("cells", dist.Normal(mean, 10.0), *column(data, "cells"))


def test_a_variant_runs_on_nuts_and_resumes(tmp_path):
    table, options = small_table(), {"chains": 1, "warmup": 100, **QUIET}
    fit = inference.fit(Pooled(), table, draws=500, **options)
    precision = len(table) / 100 + 1 / 2.5**2
    draws, error = fit.posterior["mean"], float(arviz().mcse(fit.parameters)["mean"])
    assert fit.kernel == "NUTS"
    assert float(draws.mean()) == pytest.approx(
        table["cells"].sum() / 100 / precision, abs=4 * error
    )
    assert float(draws.std()) == pytest.approx(precision**-0.5, rel=0.2)
    assert fit.log_likelihood(10).shape[-1] == len(table)

    inference.fit(Pooled(), table, draws=5, **options).save(tmp_path / "fit.nc")
    resumed = inference.load(tmp_path / "fit.nc", Pooled()).resume(5, **QUIET)
    xr.testing.assert_identical(resumed.posterior, fit.posterior.isel(draw=slice(10)))


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_nuts_names_the_same_variables(model):
    short = {"chains": 1, "warmup": 0, "draws": 1, **QUIET}
    tuned, nuts = (inference.fit(model, small_table(), kernel=k, **short) for k in ("auto", "nuts"))
    assert {k: v.sizes for k, v in nuts.parameters.items()} == {
        k: v.sizes for k, v in tuned.parameters.items()
    }


@pytest.mark.parametrize(
    ("model", "change", "message"),
    [
        (0, lambda t: t.drop(columns="pos"), "no column 'pos'"),
        (0, lambda t: t.assign(sample_size=200), "two sample sizes"),
        (0, lambda t: t.sort_index().assign(fragmentation=0), "row 0: fragmentation must be"),
        (1, lambda t: t.assign(total=1), "correct must be at most total"),
        (1, lambda t: t.assign(correct=0.5), "whole number"),
        (1, lambda t: t.drop(columns="target"), "no column 'target'"),
        (1, lambda t: t.assign(source=None), "source must be a label"),
        (2, lambda t: t.assign(language=None), "language must be a label"),
        (2, lambda t: t.to_numpy(), "takes a data frame"),
    ],
)
def test_bad_tables(model, change, message):
    with pytest.raises(InputError, match=message):
        inference.fit(MODELS[model], change(small_table()))


def test_numpy_settings_further_columns_and_the_notebook_view():
    table = pd.DataFrame({"language": [*"aabb"], "cells": [2, 4, 8, 4], "correct": [5, 4, 2, 3]})
    model = models.CellCountRegression(slope_scale=np.float32(2))
    assert type(model.slope_scale) is float
    fit = inference.fit(model, table.assign(total=5, draw=[*"wxyz"]), workers=1, progress=False)
    assert "<th>b_cells</th>" in fit._repr_html_()
