from itertools import product

import numpy as np
import pytest

from wuglab import models
from wuglab.datasets import Corpus, Grammar
from wuglab.inference import ConvergenceWarning, exact, log_evidence
from wuglab.inference.evidence import lost_mass

KINGDOM = Grammar(["(N king)", "(N (N) dom)"])


def kingdom(depth):
    return "(N " * depth + "(N king)" + " dom)" * depth


@pytest.mark.parametrize(
    "model",
    [models.FullListing(0.1, 0.3), models.FragmentGrammar(0.1, 0.3, grow_prior=0.99)],
    ids=repr,
)
def test_renormalised_evidences_sum_to_one(model):
    # Deeper words are left out, so the coin must seldom halt.
    pairs = [depths for depths in product(range(5), repeat=2) if sum(depths) < 6]
    logs = [exact(model, Corpus(map(kingdom, own)), grammar=KINGDOM).log_evidence for own in pairs]
    result = log_evidence(model, Corpus({kingdom(0): 2}), grammar=KINGDOM, particles=4)
    assert result.estimate == pytest.approx(logs[0], abs=0.05)
    assert result.lost_mass > 0.3
    assert result.lost_mass == pytest.approx(-np.logaddexp.reduce(logs), abs=0.04)


def test_long_strides_lose_as_much_as_single_words(monkeypatch):
    model, rng = models.FullListing(0.8, 100.0), np.random.default_rng(0)
    monkeypatch.setattr(lost_mass, "MOST_CHOICES", 150_000)
    (early, _), strided = (lost_mass.lost_mass(model, KINGDOM, n, rng) for n in (50, 600))
    monkeypatch.setattr(lost_mass, "ONE_BY_ONE", 600)
    plain = lost_mass.lost_mass(model, KINGDOM, 600, rng)
    assert abs(strided[0] - plain[0]) < 3 * np.hypot(strided[1], plain[1]) < plain[0] - early


def test_full_parsing_loses_only_words_that_branch_for_ever():
    # With the chance p of a compound, a word ends with the chance min(1, (1 − p)/p).
    compounds = Grammar(["(N king)", "(N (N) (N))"])
    result = log_evidence(models.FullParsing(), Corpus(kingdom(0)), grammar=compounds)
    assert result.lost_mass == pytest.approx(-np.log(np.log(2)), abs=0.05)
    assert log_evidence(models.FullParsing(), Corpus(kingdom(2))).lost_mass == 0


def test_a_theory_whose_corpora_hardly_ever_end_is_not_trusted():
    model = models.FullParsing(rule_prior={"(N (N) (N))": 1e4, "(N king)": 1e3})
    with pytest.warns(ConvergenceWarning, match="too few of its corpora end"):
        result = log_evidence(model, Corpus({"(N (N king) (N king))": 50}), vocabulary="closed")
    assert not result.converged


def test_recurrence_may_pass_through_other_categories():
    rules = ["(N (A) ness)", "(A good)", "(A (N) ful)", "(N (N) (A))"]
    assert [lost_mass.most_recurrences(Grammar(rules[:n])) for n in (2, 3, 4)] == [0, 1, 2]
