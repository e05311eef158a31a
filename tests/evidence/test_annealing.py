import numpy as np
import pytest
from scipy.special import betaln, gammaln
from scipy.stats import norm

from wuglab import analysis, models
from wuglab.datasets import Corpus
from wuglab.inference import ConvergenceWarning, exact, log_evidence
from wuglab.inference.evidence import annealing, prices
from wuglab.inference.evidence.integration import integrate_hyperparameters
from wuglab.inference.numerics import hyperparameters as hyper

NESTED = Corpus(
    {"(N (N (A good) ness) dom)": 2, "(N (A good) ness)": 2, "(N (A kind) ness)": 1, "(A good)": 1}
)
# Simulated from a fragment grammar. By type, that theory is far behind full parsing.
SIMULATED = Corpus(
    {
        f"(N (A s{stem}) {affix})": count
        for affix, counts in {
            "ity": {7: 117, 8: 31, 11: 30, 1: 15, 0: 14, 6: 9, 10: 2},
            "ness": {7: 29, 11: 12, 0: 7, 1: 5, 8: 4, 2: 1, 3: 1, 6: 1},
            "th": {8: 14, 7: 4, 0: 3, 6: 1},
        }.items()
        for stem, count in counts.items()
    }
)


@pytest.mark.parametrize(
    "model",
    [
        models.FragmentGrammar(0.5, 1.0),
        models.FullListing(0.5, 1.0),
        models.FragmentGrammar(0.5, 1.0, grow_prior={"ness:A>N": 0.0}, base="pcfg"),
        models.FragmentGrammar(0.2, 3.0, restaurants="rule"),
        models.FragmentGrammar(0.5, 1.0, memoized=["A"]),
    ],
    ids=repr,
)
def test_annealing_matches_enumeration(model):
    vocabulary = "closed" if model.memoized or isinstance(model, models.FullListing) else "open"
    result = log_evidence(model, NESTED, vocabulary=vocabulary, sweeps=1000)
    expected = exact(model, NESTED, vocabulary=vocabulary).log_evidence
    assert result.converged
    assert abs(result.estimate - expected) < 3.5 * result.standard_error < 1.0


def test_restaurants_that_never_reuse_are_full_parsing():
    result = log_evidence(models.FullListing(0.0, 1e9), SIMULATED, sweeps=2000)
    expected = log_evidence(models.FullParsing(), SIMULATED).estimate
    assert abs(result.estimate - expected) < 2 * result.standard_error < 30


def test_annealing_and_particles_agree_on_learned_hyperparameters():
    model = models.AffixGrammar()
    annealed = log_evidence(model, NESTED, sweeps=600)
    assert annealed.estimate == pytest.approx(log_evidence(model, NESTED).estimate, abs=0.4)


def test_the_theory_that_simulated_a_corpus_wins_by_default():
    theories = [models.FullParsing(), models.FragmentGrammar()]
    report = analysis.evaluate(theories, SIMULATED, measures="evidence")
    table = report.tables["evidence"]
    assert list(table.index[table["winner"]]) == ["FragmentGrammar"]
    assert report.findings[0].startswith("FragmentGrammar has the highest evidence")


@pytest.mark.filterwarnings("ignore::wuglab.inference.ConvergenceWarning")
def test_the_workers_do_not_change_the_result():
    one, two, other = (
        log_evidence(models.FragmentGrammar(), NESTED, sweeps=50, seed=seed, workers=workers).runs
        for seed, workers in ((1, 1), (1, 2), (2, 1))
    )
    assert one == two != other


def test_prices_too_low_to_reach_the_plain_seating_are_noticed(monkeypatch):
    for module in (annealing, prices):
        monkeypatch.setattr(module, "TOP_PRICE", 0.01)
    with pytest.warns(ConvergenceWarning, match="more than 50 sweeps"):
        assert not log_evidence(models.FullListing(0.5, 100.0), SIMULATED, sweeps=50).converged


@pytest.mark.parametrize(("variance", "least"), [(0.01, 0.7), (30.0, 0.25)])
def test_a_short_lag_cancels_and_the_error_covers_the_scatter(variance, least):
    lag = np.array([[1], [-1], [1], [-1]]) * variance / 64 / 2
    trials = np.random.default_rng(0).normal(lag, np.sqrt(variance / 64), (400, 4, 64))
    estimates, errors, converged = np.transpose([annealing.combine(work) for work in trials])
    assert abs(estimates.mean()) < 0.2 * estimates.std()
    assert least < estimates.std() / errors.mean() < 1.1
    assert converged.mean() > 0.98


def test_chains_that_stick_alike_are_not_trusted():
    work = np.random.default_rng(0).normal(0, 0.1, (4, 64))
    work[0::2, 10] += 200
    estimate, error, converged = annealing.combine(work)
    assert not converged
    assert estimate < 1.1 * error


def test_a_shared_prior_is_integrated_out():
    sizes = [[9, 3, 1, 1], [], [40, 2]]
    owners = np.repeat(np.arange(3), [*map(len, sizes)])
    seating = hyper.histograms(owners, np.concatenate(sizes).astype(np.int64), 3)
    prior = models.LogNormal(models.Normal(1.0, 2.0), 0.5)
    nodes = hyper.lay_out("ABC", models.Beta(2.0, 3.0), prior).nodes

    a, log_b = (np.arange(200)[:, None] + 0.5) / 200, np.linspace(-12, 12, 481)
    b, chances = np.exp(log_b), 0.05 * norm.pdf(log_b, 1.0, 2.0)
    for own in filter(None, sizes):
        logs = np.log(a) + 2 * np.log1p(-a) - betaln(2, 3) + gammaln(b) - gammaln(b + sum(own))
        for table, size in enumerate(own):
            logs = logs + np.log(b + table * a) + gammaln(size - a) - gammaln(1 - a)
        chances *= np.exp(logs).mean(axis=0) @ (0.05 * norm.pdf(log_b[:, None], log_b, 0.5))
    estimate, error = integrate_hyperparameters(nodes, seating, np.random.default_rng(0))
    assert abs(estimate - np.log(chances.sum())) < 4 * error < 0.3
