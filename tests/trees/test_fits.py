"""The methods that all five fits share."""

import os
import signal
from collections import Counter
from itertools import product

import arviz
import numpy as np
import pytest
import xarray as xr
from tiny import BRANCHING, RECURSIVE, SHARED, reference_fits

from wuglab import analysis, datasets, inference, models
from wuglab.inference import chains, storage
from wuglab.inference.trees.kernel import TreeKernel
from wuglab.models.exemplars import Exemplars

pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.diagnostics.ConvergenceWarning")

ZOO = [*analysis.theories(), models.TreeSubstitutionGrammar(), models.AffixGrammar()]
QUICK = {"chains": 2, "warmup": 10, "draws": 20}
WORDS = [f"(N (A {a}) {b})" for a, b in product(["good", "kind", "warm"], ["ness", "th"])]
LANGUAGE = [*WORDS, "(A good)", "(A kind)", "(A warm)"]


@pytest.fixture(scope="module", params=ZOO, ids=repr)
def fit(request):
    return inference.fit(request.param, SHARED, vocabulary="closed", **QUICK)


@pytest.fixture(scope="module")
def english():
    corpus = datasets.load("english-derivation")
    return corpus.split(2000)[0]


@pytest.mark.parametrize(("model", "corpus", "exact"), reference_fits(sampled=False))
def test_closed_forms(model, corpus, exact):
    fit, words = inference.fit(model, corpus, vocabulary="closed"), list(exact["predictive"])
    expected = list(exact["predictive"].values())
    np.testing.assert_allclose(np.exp(fit.log_prob(words)), expected, rtol=0, atol=1e-10)
    listed = [np.exp(fit.analyses(word)["log_prob"]).sum() for word in words]
    np.testing.assert_allclose(listed, expected, rtol=0, atol=1e-10)


def test_probabilities_sum_to_one(fit):
    assert np.exp(fit.log_prob(LANGUAGE)).sum() == pytest.approx(1)
    assert fit.log_prob(["(N (A odd) ness)", "(Q x)", "(N (A good) ity)"]).tolist() == [-np.inf] * 3
    assert fit.log_prob([]).shape == (0,)


def test_analyses_share_a_words_probability(fit):
    ways = fit.analyses(WORDS[0])
    assert ways["probability"].sum() == pytest.approx(1)
    assert ways["probability"].is_monotonic_decreasing
    assert fit.analyses("(N (A odd) ness)").empty


def test_samples_follow_the_probabilities(fit):
    said = Counter(map(str, fit.sample(3000, seed=1)))
    shares = [said[word] / 3000 for word in LANGUAGE]
    np.testing.assert_allclose(shares, np.exp(fit.log_prob(LANGUAGE)), atol=0.03)
    assert fit.sample(5, seed=2) == fit.sample(5, seed=2)


def test_productivity_is_the_mass_of_unseen_words(fit):
    chance = np.exp(fit.log_prob(LANGUAGE, by_draw=True))
    unseen = np.array([word not in SHARED for word in LANGUAGE])
    ness = np.array([word.endswith("ness)") for word in LANGUAGE])
    novel = chance[:, ness & unseen].sum(axis=1)
    row = analysis.productivity(fit).loc["ness:A>N"]
    assert row["novel_given_affix"] == pytest.approx((novel / chance[:, ness].sum(axis=1)).mean())
    assert row["affix_given_novel"] == pytest.approx((novel / chance[:, unseen].sum(axis=1)).mean())
    assert row["novel_given_affix_low"] <= row["novel_given_affix"] <= row["novel_given_affix_high"]


def test_a_made_up_stem_is_one_more_rule(fit):
    wugs = ["(N (A wug) ness)", "(N (A wug) th)"]
    choice = analysis.choice_probabilities(fit, wugs)
    assert choice.sum() == pytest.approx(1)
    whole = fit.log_prob([*LANGUAGE, *wugs, "(A wug)"], made_up=True)
    assert np.exp(whole).sum() == pytest.approx(1)
    np.testing.assert_allclose(choice, np.exp(whole[-3:-1]) / np.exp(whole[-3:-1]).sum())


def test_lexicon_probability_is_that_of_drawing_the_fragment(fit):
    lexicon = fit.lexicon().set_index("fragment")
    assert list(lexicon.columns) == ["category", "customers", "tables", "probability"]
    whole = fit.analyses(WORDS[0]).query("pieces == 1")
    if len(whole):
        drawn = np.exp(whole["log_prob"].item()) / (6 / 8)
        assert lexicon.loc[WORDS[0], "probability"] == pytest.approx(drawn)
    else:
        assert lexicon.groupby("category")["probability"].sum().tolist() == pytest.approx([1, 1])


@pytest.mark.parametrize("model", [models.DOP1(0), models.ENDOP(0.5)], ids=repr)
@pytest.mark.parametrize("corpus", [RECURSIVE, BRANCHING])
def test_exemplar_lexicon_lists_each_fragment_once(model, corpus):
    lexicon = inference.fit(model, corpus, vocabulary="closed").lexicon()
    assert lexicon["fragment"].is_unique
    np.testing.assert_allclose(lexicon.groupby("category")["probability"].sum(), 1)


def test_save_and_load(fit, tmp_path):
    fit.save(tmp_path / "fit.nc")
    loaded = inference.load(tmp_path / "fit.nc")
    assert loaded.model == fit.model
    xr.testing.assert_equal(loaded.posterior, fit.posterior)
    assert loaded.lexicon().equals(fit.lexicon())
    assert "log_joint" in arviz.from_netcdf(tmp_path / "fit.nc").posterior


@pytest.mark.parametrize("seating", ["by_type", "by_token"])
@pytest.mark.parametrize("model", [ZOO[0], *ZOO[4:]], ids=repr)
def test_resuming_equals_an_unbroken_run(model, seating, english, tmp_path, monkeypatch):
    options = {"chains": 2, "warmup": 5, "seating": seating, "keep": 4, "seed": 3}
    whole = inference.fit(model, english, draws=30, workers=1, **options)
    monkeypatch.setattr(chains, "ROUND_SECONDS", 0.0)
    inference.fit(model, english, draws=7, workers=2, **options).save(tmp_path / "part.nc")
    resumed = inference.load(tmp_path / "part.nc").resume(draws=23)
    xr.testing.assert_equal(resumed.posterior, whole.posterior)
    assert resumed.lexicon().equals(whole.lexicon())
    assert resumed.sample(10) == whole.sample(10)


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_keeps_the_draws_so_far(monkeypatch):
    step = TreeKernel.step

    def interrupted(self, state, rng, iteration):
        if iteration == 200:
            os.kill(os.getpid(), signal.SIGINT)
        return step(self, state, rng, iteration)

    options = {"chains": 2, "warmup": 10, "draws": 300, "workers": 1}
    whole = inference.fit(ZOO[4], SHARED, **options)
    with monkeypatch.context() as patch, pytest.warns(UserWarning, match="interrupted"):
        patch.setattr(TreeKernel, "step", interrupted)
        part = inference.fit(ZOO[4], SHARED, **options)
    assert part.interrupted
    assert 0 < part.draws < 200
    xr.testing.assert_equal(part.resume(draws=300 - part.draws).posterior, whole.posterior)


def test_a_short_run_says_that_it_has_not_converged(english):
    with pytest.warns(inference.ConvergenceWarning, match="NOT converged"):
        fit = inference.fit(ZOO[4], english, seating="by_token", warmup=0, draws=20)
    assert not fit.converged
    assert "NOT converged" in repr(fit)


@pytest.mark.parametrize("model", ZOO[:5], ids=repr)
def test_sentences_far_too_large_to_list(model):
    def sentence(words):
        return "(S " + " ".join(f"(P (W w{word}) (T t{word % 3}))" for word in words) + ")"

    rng = np.random.default_rng(0)
    corpus = datasets.Corpus([sentence(rng.integers(400, size=200)) for _ in range(3)])
    # By token, the moves on a tree of 600 nodes take about a second.
    fit = inference.fit(model, corpus, seating="by_type", **QUICK)
    shuffled = sentence(rng.permutation([int(w[1:]) for w in corpus.trees[0].leaves[::2]]))
    assert -np.inf < fit.log_prob(shuffled)[0] < -745
    assert len(fit.lexicon(top=1000) if isinstance(model, Exemplars) else fit.lexicon())
    if fit.kernel == "compiled":
        assert 0 < fit.analyses(corpus.trees[0])["probability"].sum() <= 1 + 1e-9


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (models.FragmentGrammar(), {"seating": "type"}, "seating must be"),
        (models.FragmentGrammar(), {"chains": 0}, "chains must be"),
        (models.FragmentGrammar(), {"draws": 1.5}, "draws must be"),
        (models.FragmentGrammar(), {"sweeps": 3}, "no option 'sweeps'"),
        (models.FragmentGrammar(discount={"Noun": 0.5}), {}, "'Noun'"),
        (models.FullListing(memoized=["Noun"]), {}, "'Noun'"),
        (models.DOP1(), {"grammar": datasets.Grammar(["(A good)"])}, "the grammar lacks"),
        (models.FragmentGrammar, {}, "must be a model"),
    ],
)
def test_bad_settings(model, options, message):
    with pytest.raises(ValueError, match=message):
        inference.fit(model, SHARED, **options)


def test_damaged_fits(tmp_path, monkeypatch):
    path, fit = tmp_path / "fit.nc", inference.fit(ZOO[4], SHARED, **QUICK)
    fit.save(path)
    whole = path.read_bytes()
    at = whole.index(fit.posterior["log_joint"].values.tobytes())
    for damaged in (b"", whole[: len(whole) // 2], whole[:at] + b"\xff" * 4 + whole[at + 4 :]):
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match=r"fit\.nc: is damaged"):
            inference.load(path)
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT_VERSION", 99)
        fit.save(path)
    with pytest.raises(ValueError, match="upgrade wuglab"):
        inference.load(path)


def test_resuming_respects_a_checkpoint(tmp_path):
    path, short = tmp_path / "run.nc", inference.fit(ZOO[4], SHARED, **QUICK)
    assert short.resume(50, checkpoint=path).draws == 70
    assert short.resume(5, checkpoint=path).draws == inference.load(path).draws == 70
    with pytest.raises(ValueError, match="other data or settings"):
        inference.fit(ZOO[1], SHARED, **QUICK).resume(5, checkpoint=path)


def test_a_fit_refuses_to_predict_from_a_changed_program():
    class Weighted(models.GrammarModel):
        def program(self, grammar):
            return models.choose_rule(grammar, weight)

    weight = 0.5
    fit = inference.fit(Weighted(), SHARED, **QUICK)
    assert np.isfinite(fit.log_prob(WORDS)).all()
    weight = 50.0
    with pytest.raises(ValueError, match="has changed"):
        fit.log_prob(WORDS)


def test_a_misspelt_category_inside_a_program_is_named():
    class Misspelt(models.GrammarModel):
        def program(self, grammar):
            return models.pitman_yor({"n": 0.1})(models.choose_rule(grammar))

    with pytest.raises(ValueError, match="names 'n'"):
        inference.fit(Misspelt(), SHARED)
