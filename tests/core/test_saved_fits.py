"""Fits that earlier versions saved open whole, in wuglab and in ArviZ."""

import json

import arviz
import numpy as np
import pytest
import xarray as xr
from saved_fit_cases import FOLDER, OWN_MODELS, answers, cases, unpack

from wuglab import analysis, inference, models
from wuglab.inference.dispatch import FAMILIES

KEPT = sorted(FOLDER.glob("*/*.nc.xz"))
pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.ConvergenceWarning")


@pytest.fixture(params=KEPT, ids=lambda path: f"{path.parent.name}-{path.stem}")
def kept(request, tmp_path):
    """The file, and the answers that were recorded when it was saved."""
    path = unpack(request.param, tmp_path)
    return path, json.loads(request.param.with_name(f"{path.stem}.json").read_text())


def test_every_case_is_kept():
    assert {path.name.removesuffix(".nc.xz") for path in KEPT} >= cases().keys()
    assert {model.family for model, _, _ in cases().values()} == set(FAMILIES)


def test_a_kept_fit_answers_as_it_did_and_resumes(kept):
    path, recorded = kept
    fit = inference.load(path, OWN_MODELS.get(path.stem))
    found = answers(fit)
    for name, values in recorded.items():
        is_text = np.array(values).dtype.kind == "U"
        assert found[name] == (values if is_text else pytest.approx(values, nan_ok=True)), name
    if "posterior draw" in recorded and fit.draws > 1:
        longer = fit.resume(draws=2, workers=1)
        assert longer.draws == fit.draws + 2
        # A closed form is computed again, and another SciPy may round it otherwise.
        first = longer.posterior.isel(draw=slice(fit.draws))
        xr.testing.assert_allclose(first, fit.posterior, rtol=1e-12, atol=0)
        assert answers(longer).keys() >= recorded.keys()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_arviz_opens_a_kept_fit(kept):
    path, recorded = kept
    opened = arviz.from_netcdf(path)
    if len(recorded.get("posterior draw", ())) > 1:
        name = next(iter(opened.posterior.data_vars))
        draws = np.reshape(recorded[f"posterior {name}"], opened.posterior[name].shape)
        summary = arviz.summary(opened, var_names=[name], round_to="none")
        assert summary["mean"].tolist() == pytest.approx(np.ravel(draws.mean(axis=(0, 1))))


def test_a_setting_that_is_newer_than_the_file_takes_its_default():
    saved = models.FullListing(discount=0.5).to_json()
    del saved["settings"]["rule_prior"]
    assert models.FullListing(discount=0.5).matches(saved)
    assert not models.FullListing(discount=0.5, rule_prior=2).matches(saved)
    assert not models.FullListing(discount=0.4).matches(saved)


def test_a_fit_with_any_block_zeroed_is_refused(tmp_path):
    path = unpack(KEPT[0], tmp_path)
    whole = path.read_bytes()
    for at in range(0, len(whole), 512):
        if any(block := whole[at : at + 512]):
            path.write_bytes(whole[:at] + bytes(len(block)) + whole[at + 512 :])
            with pytest.raises(ValueError, match="no matching checksum"):
                inference.load(path)


@pytest.mark.parametrize("analyse", [analysis.summarize, analysis.compare, analysis.past_tense])
def test_a_fit_to_strings_is_refused_where_trees_are_needed(analyse, tmp_path):
    fit = inference.load(unpack(next(p for p in KEPT if "strings" in p.name), tmp_path))
    with pytest.raises(ValueError, match="needs a fit to trees"):
        analyse(fit)
