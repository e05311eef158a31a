import json
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import pytest
import xarray as xr
from generic import theories
from generic.theories import WORDS, SharedCoin
from scipy.special import logsumexp

from wuglab import inference, models
from wuglab.datasets import Corpus, Grammar, InputError, Tree
from wuglab.inference.checks.posterior import sampler_gaps
from wuglab.inference.generic import moves
from wuglab.inference.generic.kernel import GenericKernel

pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.ConvergenceWarning")

REFERENCE = json.loads((Path(__file__).parents[1] / "reference/exact-posteriors.json").read_text())
CASES = [(c["corpus"], f) for c in REFERENCE for f in c["fits"] if "seating" in f]
OWN = [
    SharedCoin(grow_prior=0.3),
    theories.TwoLexicons(),
    theories.StoredPlans(),
    theories.StoredWords(),
    theories.BackOff(),
    theories.HandWritten(),
]


def fit(model, corpus=WORDS, **options):
    defaults = {"chains": 2, "warmup": 10, "draws": 30, "workers": 1, "kernel": "generic"}
    return inference.fit(model, corpus, **defaults | options)


def standard_errors(series, expected):
    """How far each column's mean is from its expected value, by batch means."""
    batches = series.reshape(30, -1, series.shape[1]).mean(axis=1)
    error = batches.std(axis=0, ddof=1) / np.sqrt(len(batches))
    return np.abs(series.mean(axis=0) - expected) / np.maximum(error, 1e-9)


@pytest.mark.parametrize(("corpus", "case"), CASES)
def test_the_kernel_matches_the_reference(corpus, case):
    model = getattr(models, case["model"])(**case["settings"])
    result = fit(
        model, Corpus(corpus), seating=case["seating"], vocabulary="closed", chains=1, draws=3000
    )
    predicted = np.exp(result.log_prob(case["predictive"], by_draw=True))
    assert standard_errors(predicted, list(case["predictive"].values())).max() < 4.5
    tables = result.lexicon().set_index("fragment")["tables"]
    assert tables.reindex(case["tables"], fill_value=0).to_dict() == pytest.approx(
        case["tables"], abs=0.13
    )


@pytest.mark.parametrize("seating", ["by_type", "by_token"])
@pytest.mark.parametrize("model", OWN, ids=repr)
def test_any_program_matches_enumeration(model, seating):
    rng = np.random.default_rng(0)
    gaps = sampler_gaps(model, WORDS, WORDS.grammar, seating, "generic", 1200, rng)
    assert max(gap.errors for gap in gaps) < 4.5


@pytest.mark.parametrize(("strictness", "is_right"), [(1.0, True), (0.0, False)])
def test_the_move_of_shared_tables_is_right_by_itself(strictness, is_right):
    """By type, both tokens share one table, so this move alone reaches every seating."""
    part = "(N (A good) ness)"
    model, corpus = models.FullListing(0.4, 1.0), Corpus({f"(S {part} {part} {part})": 2})
    grammar = Grammar.from_trees(corpus, ["(N (A kind) th)"])
    kernel, rng = GenericKernel(model, corpus, grammar, "by_type"), np.random.default_rng(0)
    state, tables = kernel.init(rng, 0), []
    for _ in range(3000):
        moves.redraw_tables(kernel.graph, state.counts, state.seats, state.scratch, strictness, rng)
        tables.append([state.counts.opened.sum()])
    expected = sum(inference.exact(model, corpus, "by_type", grammar).tables.values())
    assert (standard_errors(np.array(tables), expected)[0] < 4) == is_right


@pytest.mark.parametrize("seating", ["by_type", "by_token"])
def test_adding_words_one_at_a_time_estimates_the_evidence(seating):
    kernel, rng = (
        GenericKernel(SharedCoin(), WORDS, WORDS.grammar, seating),
        np.random.default_rng(0),
    )
    empty, weights = kernel.empty(rng), []
    for _ in range(1000):
        state = empty.copy()
        weights.append(sum(kernel.add(state, unit, rng) for unit in range(len(kernel.units))))
    expected = inference.exact(SharedCoin(), WORDS, seating, WORDS.grammar).log_evidence
    assert logsumexp(weights) - np.log(len(weights)) == pytest.approx(expected, abs=0.06)
    with pytest.raises(ValueError, match="only once"):
        kernel.add(state, 0, rng)


@pytest.mark.parametrize("model", OWN, ids=repr)
def test_novelty_and_samples_follow_the_probabilities_of_words(model):
    """A grammar without recursion has few words, so each mass is a plain sum."""
    corpus = Corpus({"(N (A good) ness)": 3, "(A kind)": 1, "(A good)": 1})
    result = fit(model, corpus, vocabulary="closed", chains=1, draws=4)
    words = [*corpus, Tree.parse("(N (A kind) ness)"), Tree.parse("(N (N king) dom)")]
    chances = np.exp(result.log_prob(words, by_draw=True))
    assert chances.sum(axis=1) == pytest.approx(1)
    ness = chances[:, 0] + chances[:, 3]
    posterior = result.posterior.isel(chain=0, affix=0)
    assert posterior["affix_mass"].values == pytest.approx(ness)
    assert posterior["novel_given_affix"].values == pytest.approx(chances[:, 3] / ness)
    assert posterior["novel_mass"].values == pytest.approx(chances[:, 3:].sum(axis=1))
    said = result.sample(2000, seed=1)
    shares = [said.count(word) / len(said) for word in words]
    assert shares == pytest.approx(chances.mean(axis=0), abs=0.04)
    assert result.sample(5, seed=2) == result.sample(5, seed=2)


def test_analyses_share_out_a_words_probability():
    result, word = fit(SharedCoin()), "(N (N (A kind) ness) dom)"
    table = result.analyses(word)
    assert len(table) == 4
    assert "(N (N) dom) + (N (A) ness) + (A kind)" in set(table["analysis"])
    assert logsumexp(table["log_prob"]) == pytest.approx(result.log_prob(word)[0])
    assert result.analyses("(A (N king) ly)").empty


def test_a_made_up_stem_is_one_more_rule_not_yet_used():
    wug, grammar = "(N (A blick) ness)", WORDS.grammar
    larger = Grammar([*grammar.rules, "(A blick)"], grammar.roots)
    result = fit(models.FullParsing(), vocabulary="closed")
    expected = inference.exact(models.FullParsing(), WORDS, grammar=larger).log_prob(wug)
    assert result.log_prob(wug, made_up=True) == pytest.approx(expected)
    assert result.log_prob(wug) == [-np.inf]


@pytest.mark.parametrize("seating", ["by_type", "by_token"])
def test_a_saved_fit_resumes_exactly(seating, tmp_path):
    model = SharedCoin(discount=None, concentration=models.Gamma(2, models.LogNormal(0, 1)))
    corpus = Corpus({word: 4 * count for word, count in WORDS.items()})
    whole = fit(model, corpus, seating=seating, draws=60, keep=8)
    fit(model, corpus, seating=seating, draws=23, keep=8).save(tmp_path / "fit.nc")
    resumed = inference.load(tmp_path / "fit.nc", model).resume(37, workers=2)
    xr.testing.assert_identical(resumed.posterior, whole.posterior)
    assert resumed.lexicon().equals(whole.lexicon())
    assert resumed.kernel == "generic"
    assert whole.posterior["concentration.rate"].std() > 0


def test_a_fit_is_not_loaded_into_a_changed_program(tmp_path):
    def define(weight):
        class Mine(models.GrammarModel):
            def program(self, grammar):
                return models.choose_rule(grammar, weight)

        return Mine()

    fit(define(1.0)).save(tmp_path / "fit.nc")
    assert inference.load(tmp_path / "fit.nc", define(1.0)).draws == 30
    with pytest.raises(InputError, match="has changed"):
        inference.load(tmp_path / "fit.nc", define(2.0))
    with pytest.raises(InputError, match="your own Mine"):
        inference.load(tmp_path / "fit.nc")


def test_the_numbering_that_saved_fits_rely_on_stays_as_it_is():
    circuit = GenericKernel(SharedCoin(), WORDS, WORDS.grammar, "by_type").circuit
    assert circuit.checksum[:16] == "57ccfa6875474d82"


def test_threads_and_processes_give_the_result_of_one_worker():
    class Local(SharedCoin):
        def program(self, grammar):
            return super().program(grammar)

    expected = fit(Local()).posterior
    xr.testing.assert_identical(fit(Local(), workers=2).posterior, expected)
    with joblib.parallel_config(backend="loky"):
        xr.testing.assert_identical(fit(Local(), workers=2).posterior, expected)


def test_a_class_in_a_script_is_traced_without_torch():
    script = """
import sys
from wuglab import datasets, inference, models

class Mine(models.GrammarModel):
    def program(self, grammar):
        return models.pitman_yor(0.5, 1)(models.choose_rule(grammar))

corpus = datasets.Corpus({"(N (A good) ness)": 2, "(A good)": 1})
print(len(inference.exact(Mine(), corpus).tables), "torch" in sys.modules)
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert output.stdout.split() == ["2", "False"], output.stderr


def test_a_count_in_the_millions_costs_nothing_by_type_and_is_refused_by_token():
    corpus = Corpus({"(N (A good) ness)": 7_000_000, "(A good)": 3})
    assert np.isfinite(fit(SharedCoin(), corpus, seating="by_type").posterior["log_joint"]).all()
    with pytest.raises(InputError, match="by_type"):
        fit(SharedCoin(), corpus, seating="by_token")
