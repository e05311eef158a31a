"""Simulating from a theory, and getting it back."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from wuglab import analysis, inference, models
from wuglab.analysis.calibration import trials
from wuglab.datasets import Corpus, Grammar
from wuglab.inference.simulation import Hyperparameter, simulate

SHORT = {"chains": 2, "warmup": 30, "draws": 60, "workers": 1, "figures": False}


class Nouns(models.GrammarModel):
    discount: float | None = None

    def program(self, grammar):
        rule, or_stem = models.vocabulary(grammar)

        @or_stem
        @models.pitman_yor(self.discount, 5, only=["N"])
        def word(category):
            return models.expand(rule(category), lambda slot: word(slot.category))

        return word


@pytest.mark.parametrize(
    "grammar",
    [
        Grammar(["(N (N) dom)", "(N king)"]),
        Grammar(["(N (A) ness)", "(A good)", "(A kind)"]).opened(0.4, 1),
    ],
    ids=["recursive", "open"],
)
def test_corpora_come_as_often_as_the_fitted_model_says(grammar):
    model, rng = models.FragmentGrammar(0.3, 1), np.random.default_rng(0)
    said = Counter(tuple(simulate(model, grammar, 3, rng).words) for _ in range(4000))
    commonest, counts = zip(*said.most_common(5), strict=True)
    corpora = map(Corpus, commonest)
    chances = np.exp(
        [
            inference.exact(model, c, grammar=trials._with_stems(grammar, c)).log_evidence
            for c in corpora
        ]
    )
    assert stats.chisquare(counts, sum(counts) * chances / chances.sum()).pvalue > 0.01


def test_hyperparameters_come_from_their_priors():
    model = models.FullListing(models.Beta(2, 5), models.Gamma(3, models.LogNormal(1, 0.001)))
    grammar, rng = Grammar(["(N (A) ness)", "(A good)"]), np.random.default_rng(0)
    drawn = pd.DataFrame(
        {
            "/".join(map(str, k)): v
            for k, v in simulate(model, grammar, 1, rng).hyperparameters.items()
        }
        for _ in range(500)
    )
    assert stats.kstest(drawn["seat/discount/N"], stats.beta(2, 5).cdf).pvalue > 0.01
    assert (
        stats.kstest(drawn["seat/concentration/A"], stats.gamma(3, 0, 1 / np.e).cdf).pvalue > 0.01
    )
    assert Hyperparameter("seat", "concentration.rate") in simulate(model, grammar, 1, rng)[1]


def test_a_theory_that_never_finishes_a_word_is_refused(monkeypatch):
    monkeypatch.setattr("wuglab.inference.simulation.MAX_ATTEMPTS", 3)
    with pytest.raises(ValueError, match="keeps drawing itself"):
        analysis.recovery(models.FullParsing(), Grammar(["(N (N) dom)"]), corpora=1)


def test_right_intervals_cover_and_a_wrong_prior_is_named():
    options = {"corpora": 6, "tokens": 100, **SHORT}
    right = analysis.recovery(models.FullListing(), **options)
    assert right.tables["estimates"]["covered"].mean() > 0.8
    assert not any("too few" in finding for finding in right.findings)
    sure = models.FullListing(models.Beta(900, 100))
    wrong = analysis.recovery(models.FullListing(0.1), fitted=sure, **options)
    assert wrong.tables["coverage"].loc[("FullListing", "discount", "N"), "too_high"] == 6
    assert any("discount of N cover it in only 0 of 6" in finding for finding in wrong.findings)


def test_a_theory_of_your_own_is_recovered():
    options = {**SHORT, "corpora": 1, "tokens": 40, "draws": 5, "warmup": 5}
    report = analysis.recovery(Nouns(0.25), fitted=Nouns(), known_grammar=True, **options)
    estimates = report.tables["estimates"].set_index(["parameter", "of"])
    assert estimates.loc[("discount", "N"), "truth"] == 0.25
    assert "concentration" not in estimates.index
    assert "NOT converged on 1 of 1" in report.findings[-1]


def test_evidence_finds_the_speaker_who_stores():
    listing = models.FullListing(0.1, 3, memoized=["N"])
    stems = [f"(A a{number})" for number in range(10)]
    grammar = Grammar([f"(N (A) s{number})" for number in range(6)] + stems)
    options = {"corpora": 2, "tokens": 60, "vocabulary": "closed", **SHORT}
    report = analysis.recovery(listing, grammar, fitted=[models.FullParsing(), listing], **options)
    assert report.tables["confusion"].loc["FullListing"].tolist() == [0, 2, 0]


def test_estimators_compete_on_held_out_words_whatever_the_workers(tmp_path):
    theories, options = [models.FullParsing(), models.DOP1()], {"corpora": 2, "tokens": 200}
    one = analysis.recovery(theories, workers=1, **options)
    two = analysis.recovery(theories, workers=2, figures=False, **options)
    assert one.settings["by"] == "held-out"
    assert one.tables["confusion"].sum(axis=1).tolist() == [2, 2]
    pd.testing.assert_frame_equal(one.tables["scores"], two.tables["scores"])
    assert tmp_path / "recovery.png" in one.write(tmp_path)


@pytest.mark.parametrize(
    ("difference", "converged", "chosen"),
    [(-3, True, "a"), (-np.inf, True, "a"), (-1.5, True, "undecided"), (-3, False, "undecided")],
)
def test_a_winner_needs_a_clear_lead_and_scores_that_converged(difference, converged, chosen):
    scores = pd.DataFrame([(0, 0, True), (difference, 1, converged)], ["a", "b"], trials.SCORES)
    assert set(trials._with_choice(scores)["chosen"]) == {chosen}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "evidence"}, "DOP1 is an estimator"),
        ({"corpora": 0}, "corpora"),
        ({"original": True}, "takes no original"),
        ({"fitted": models.DOP1()}, "ENDOP has no fitted theory"),
        ({"source": "words.csv"}, "expected a Grammar"),
    ],
)
def test_what_cannot_be_recovered_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        analysis.recovery(**options)
