"""R-hat and ESS are ArviZ's, without the wait for ArviZ."""

import subprocess
import sys

import arviz
import numpy as np
import pytest
import xarray as xr
from scipy.signal import lfilter

from wuglab.inference.diagnostics import diagnose


def posterior(chains, draws):
    rng = np.random.default_rng(draws)
    noise = rng.normal(size=(8, chains, draws))
    series = {f"ar{rho}": lfilter([1], [1, -rho], noise) for rho in (-0.9, -0.3, 0, 0.6, 0.99)}
    series["apart"] = noise + np.arange(chains)[:, None]
    series["wider"] = noise * (1 + 3 * np.arange(chains)[:, None])
    series["ties"] = rng.poisson(0.7, noise.shape)
    series["binary"] = rng.permuted(np.broadcast_to(np.arange(draws) % 2, noise.shape), axis=2)
    return xr.Dataset({name: (("copy", "chain", "draw"), own) for name, own in series.items()})


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("chains", "draws"), [(2, 20), (4, 23), (3, 101), (4, 1000)])
def test_they_equal_arviz(chains, draws):
    data = posterior(chains, draws)
    table = diagnose(data).table
    for column, measure in {"r_hat": arviz.rhat, "ess_bulk": arviz.ess}.items():
        expected = np.concatenate([own.values for own in measure(data).values()])
        np.testing.assert_allclose(table[column], expected, rtol=1e-9)


def test_stuck_chains_and_missing_values_never_pass():
    stuck, holed = np.repeat([[0.0], [1.0]], 40, axis=1), np.random.default_rng(0).random((2, 40))
    holed[0, 3] = np.nan
    for draws, passes in ((stuck, False), (holed, False), (stuck * 0 + 3, True)):
        assert diagnose(xr.Dataset({"x": (("chain", "draw"), draws)})).converged == passes


def test_a_fit_is_judged_without_arviz_or_torch():
    program = (
        "import sys; from wuglab import datasets, inference, models\n"
        "inference.fit(models.FullListing(), datasets.Corpus({'(A good)': 2})).converged\n"
        "print({'arviz', 'torch'} & sys.modules.keys())"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.strip() == "set()", done.stderr
