import json
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from generic import theories

from wuglab import analysis, models
from wuglab.analysis.evaluation.ranking import verdict
from wuglab.datasets import Corpus, Grammar, InputError
from wuglab.inference import exact, log_evidence
from wuglab.inference.evidence import schedule, smc
from wuglab.inference.evidence.particles import CompiledParticles, GenericParticles
from wuglab.inference.evidence.result import pool

REFERENCE = json.loads((Path(__file__).parents[1] / "reference/exact-posteriors.json").read_text())
CASES = [(c["corpus"], f) for c in REFERENCE for f in c["fits"] if "log_evidence" in f]
WORDS = theories.WORDS
FIXED = {"discount": 0.5, "concentration": 1.0}


@pytest.mark.parametrize(("corpus", "case"), CASES)
def test_the_defaults_match_the_reference(corpus, case):
    model = getattr(models, case["model"])(**case["settings"])
    seating = case.get("seating", "by_token")
    result = log_evidence(model, Corpus(corpus), seating, vocabulary="closed")
    error = abs(result.estimate - case["log_evidence"])
    assert error < min(0.05, 4 * result.standard_error + 1e-9)


@pytest.mark.parametrize("seating", ["by_type", "by_token"])
@pytest.mark.parametrize("population", [CompiledParticles, GenericParticles])
def test_resampling_and_moves_keep_the_evidence(population, seating, monkeypatch):
    monkeypatch.setattr(smc, "LEAST_EFFECTIVE_SHARE", 2)
    model = models.FragmentGrammar(**FIXED)
    particles = population(model, WORDS, WORDS.grammar.opened(), seating)
    units = np.arange(len(particles.units))
    steps = schedule.Schedule(list(units[:, None]), units > 0)
    total = smc.run(particles, steps, 500, np.random.default_rng(0)).sum() + particles.offset
    assert total == pytest.approx(exact(model, WORDS, seating).log_evidence, abs=0.12)


def test_paradigms_that_are_partly_seated_keep_the_evidence(monkeypatch):
    monkeypatch.setattr(smc, "LEAST_EFFECTIVE_SHARE", 2)
    forms = {"(V (S go) (I (P ed)))": 150, "(V (S run) (I s))": 2, "(V (S go) (I s))": 1}
    model, corpus = models.FragmentGrammar(**FIXED), Corpus(forms)
    particles, units = CompiledParticles(model, corpus, corpus.grammar, "by_type"), np.arange(3)
    steps = schedule.Schedule(list(units[:, None]), units > 0)
    total = smc.run(particles, steps, 500, np.random.default_rng(0)).sum() + particles.offset
    expected = exact(model, corpus, "by_type", corpus.grammar).log_evidence
    assert total == pytest.approx(expected, abs=0.25)


@pytest.mark.parametrize("kernel", ["compiled", "generic"])
def test_a_learned_concentration_is_integrated_out(kernel, monkeypatch):
    monkeypatch.setattr(schedule, "FIRST_TOKENS", 0)
    corpus = Corpus({"(A good)": 8, "(A kind)": 3, "(A warm)": 1})
    # The shared location adds its variance, so log b is Normal(1, 1).
    prior = models.LogNormal(models.Normal(1.0, 0.8), 0.6)
    points, weights = np.polynomial.hermite_e.hermegauss(11)
    closed = {"corpus": corpus, "seating": "by_type", "vocabulary": "closed"}
    fixed = [exact(models.FullListing(0.3, np.exp(1 + x)), **closed).log_evidence for x in points]
    expected = np.log(np.average(np.exp(fixed), weights=weights))
    result = log_evidence(models.FullListing(0.3, prior), kernel=kernel, particles=100, **closed)
    assert abs(result.estimate - expected) < 4 * result.standard_error < 0.5
    assert abs(fixed[5] - expected) > 0.5


def test_a_program_of_ones_own_on_a_larger_grammar():
    grammar = Grammar.from_trees(WORDS, ["(A warm)", "(N (A warm) th)"])
    model = theories.SharedCoin()
    result = log_evidence(model, WORDS, "by_token", grammar=grammar, particles=400)
    assert result.kernel == "generic"
    expected = exact(model, WORDS, "by_token", grammar).log_evidence
    assert result.estimate == pytest.approx(expected, abs=0.05)


def test_the_seed_decides_the_result():
    first, again, other = (
        log_evidence(models.FullListing(), WORDS, seed=seed, particles=4).estimate
        for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize("variance", [0.01, 15.0])
def test_pooling_is_unbiased_and_its_error_is_the_scatter(variance):
    step = variance / 40
    trials = np.random.default_rng(0).normal(-step / 2, np.sqrt(step), (400, 8, 40))
    estimates, errors, converged = np.transpose([pool(increments) for increments in trials])
    assert abs(estimates.mean()) < 0.2 * estimates.std()
    assert 0.6 < estimates.std() / errors.mean() < 1.1
    assert converged.mean() > 0.99


def test_one_wild_batch_is_not_taken_for_normal():
    increments = np.zeros((8, 40))
    increments[0, 5] = -300
    estimate, error, converged = pool(increments)
    assert not converged
    assert abs(estimate) < error < 100


@pytest.mark.parametrize("seating", ["by_type", "by_token"])
def test_the_schedule_adds_every_unit_once(seating):
    corpus = Corpus({f"(N (A s{n // 3}) x{n % 3})": 1 + 200 // (n + 1) for n in range(60)})
    units = np.repeat(np.arange(60), corpus.counts if seating == "by_token" else 1)
    steps = schedule.plan(corpus, corpus.grammar, units, np.random.default_rng(0))
    assert sorted(np.concatenate(steps.batches)) == list(range(len(units)))
    assert len(steps.sweeps) == len(steps.batches) > steps.sweeps.sum() > 5


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (models.DOP1(), {}, "estimator"),
        (models.ENDOP(), {}, "estimator"),
        ("FullListing", {}, "grammar model"),
        (models.FullListing(), {"seating": "type"}, "seating must be"),
        (models.FullListing(), {"runs": 1}, "runs must be"),
        (models.FullListing(), {"sweeps": 3}, "sweeps must be"),
        (models.FullListing(), {"sweeps": 99, "particles": 9}, "not both"),
        (theories.SharedCoin(), {"sweeps": 99}, "give particles"),
        (models.FullListing(), {"particles": 0}, "particles must be"),
        (models.FullListing(), {"grammar": Grammar(["(A good)"])}, "the grammar lacks"),
        (theories.SharedCoin(), {"kernel": "compiled"}, "kernel must be"),
    ],
)
def test_refusals(model, options, message):
    with pytest.raises(InputError, match=message):
        log_evidence(model, WORDS, **options)


def evidence_of(estimate, error, **fields):
    exactly = log_evidence(models.FullParsing(), WORDS)
    return replace(exactly, estimate=estimate, standard_error=error, **fields)


def test_the_ranking_adds_the_lost_mass():
    lossy = evidence_of(-11.0, 0.3, lost_mass=3.0, lost_mass_error=0.4)
    table = analysis.rank_evidence({"whole": evidence_of(-10.0, 0.0), "lossy": lossy})
    assert list(table.index) == ["lossy", "whole"]
    assert list(table["log_evidence"]) == [-11, -10]
    assert list(table["difference"]) == [0, -2]
    assert list(table["difference_error"]) == [0, 0.5]
    assert list(table["winner"]) == [True, False]


@pytest.mark.parametrize(
    ("last", "sentence"),
    [
        ({"error": 30.0}, "does not separate first from last"),
        ({"error": 1.0, "converged": False}, "no winner, since that of last cannot be trusted"),
    ],
)
def test_any_rough_evidence_leaves_no_winner(last, sentence):
    sure = {"first": evidence_of(0.0, 1.0), "second": evidence_of(-10.0, 1.0)}
    table = analysis.rank_evidence(sure | {"last": evidence_of(-50.0, **last)})
    assert not table["winner"].any()
    assert sentence in verdict(table, "evidence", "nats", 1)[0]


def test_ranking_needs_one_event():
    parsing = partial(log_evidence, models.FullParsing())
    for other, message in [
        (parsing(WORDS, "by_type"), "by type, which cannot be ranked"),
        (parsing(Corpus("(A good)")), "different corpora"),
        (parsing(WORDS, vocabulary="closed"), "one vocabulary"),
        (-3.0, "results of"),
    ]:
        with pytest.raises(InputError, match=message):
            analysis.rank_evidence([parsing(WORDS), other])
    with pytest.raises(InputError, match="by type"):
        analysis.rank_evidence([parsing(WORDS, "by_type")] * 2)
