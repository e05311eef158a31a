import json
from pathlib import Path

import numpy as np
import pytest
from generic import theories
from generic.theories import WORDS

from wuglab import models
from wuglab.datasets import Corpus, Grammar, InputError
from wuglab.inference import exact
from wuglab.inference.checks.exchangeability import log_likelihood

REFERENCE = json.loads((Path(__file__).parents[1] / "reference/exact-posteriors.json").read_text())
CASES = [(c["corpus"], f) for c in REFERENCE for f in c["fits"] if "OP" not in f["model"]]
FIXED = {"discount": 0.5, "concentration": 1.0}


@pytest.mark.parametrize(("corpus", "case"), CASES)
def test_exact_matches_the_reference(corpus, case):
    model = getattr(models, case["model"])(**case["settings"])
    result = exact(model, Corpus(corpus), case.get("seating", "by_token"), vocabulary="closed")
    if "log_evidence" in case:
        assert result.log_evidence == pytest.approx(case["log_evidence"], abs=1e-10)
    assert result.tables == pytest.approx(case.get("tables", {}), abs=1e-10)
    predicted = np.exp(result.log_prob(case["predictive"]))
    assert predicted == pytest.approx(list(case["predictive"].values()), rel=1e-9)
    assert result.n_tables.sum() == pytest.approx(1)
    assert result.n_tables @ result.n_tables.index == pytest.approx(sum(result.tables.values()))


@pytest.mark.parametrize(
    "model",
    [
        theories.SharedCoin(grow_prior=0.3),
        theories.TwoLexicons(),
        theories.StoredPlans(),
        theories.StoredWords(),
        theories.BackOff(),
        theories.HandWritten(),
    ],
    ids=repr,
)
def test_the_evidence_is_the_sum_over_the_pyro_programs_runs(model):
    corpus = Corpus({"(N (A good) ness)": 2, "(N (N king) dom)": 1})
    words = [word for word, count in corpus.items() for _ in range(count)]
    expected, _ = log_likelihood(model, WORDS.grammar, words)
    assert exact(model, corpus, "by_token", WORDS.grammar).log_evidence == pytest.approx(expected)


def test_by_type_a_plain_urn_gives_a_rising_factorial():
    grammar = Grammar(["(A good)", "(A kind)"])
    result = exact(models.FullParsing(), Corpus({"(A good)": 10**6}), "by_type", grammar)
    assert result.log_evidence == pytest.approx(-np.log(10**6 + 1))


def test_a_rule_outside_the_grammar_has_probability_zero():
    result = exact(models.FullListing(**FIXED), WORDS, vocabulary="closed")
    assert result.log_prob("(A blick)") == [-np.inf]


@pytest.mark.parametrize(("types", "count"), [(5000, 1), (40, 1), (2, 25)])
def test_a_large_corpus_is_refused(types, count):
    corpus = Corpus({f"(N (V (A s{n}) ize) er)": count for n in range(types)})
    with pytest.raises(InputError, match="too many seatings"):
        exact(models.FragmentGrammar(**FIXED), corpus, "by_token")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((models.FullListing(discount=0.5), WORDS), "fixed hyperparameters.*concentration"),
        ((models.DOP1(), WORDS), "estimator"),
        ((models.FullParsing, WORDS), "grammar theory"),
        ((models.FullParsing(), {"(A good)": 1}), "takes a Corpus"),
        ((models.FullParsing(), WORDS, "tokens"), "seating must be"),
        ((models.FullParsing(), WORDS, "by_type", Grammar(["(A good)"])), "grammar lacks"),
    ],
)
def test_what_cannot_be_enumerated_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        exact(*arguments)
