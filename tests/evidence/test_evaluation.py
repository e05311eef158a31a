from collections import Counter
from functools import partial

import numpy as np
import pytest
from generic.theories import WORDS
from scipy.stats import sem
from typer.testing import CliRunner

from wuglab import analysis, inference, models
from wuglab.analysis.evaluation.predictive import shape
from wuglab.cli.main import app
from wuglab.datasets import Corpus, Grammar, InputError
from wuglab.inference.evidence.replicates import replicate

QUICK = {"chains": 1, "warmup": 5, "draws": 5, "workers": 1}
CLOSED = [models.FullParsing(), models.DOP1()]
ZIPF = Corpus({f"(N (A s{n % 29}) x{n % 7})": 1 + 150 // (n + 1) for n in range(100)})
TEST = Corpus({"(N (A good) ness)": 3, "(N (A warm) th)": 2, "(A good)": 1})

pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.ConvergenceWarning")


def test_held_out_scores_are_paired_over_tokens_on_the_shared_grammar():
    scores = analysis.held_out(CLOSED, WORDS, TEST).tables["scores"]
    grammar = Grammar.from_trees(WORDS, TEST).opened()
    tokens = [tree for tree, count in TEST.items() for _ in range(count)]
    own = {m.name: inference.fit(m, WORDS, grammar=grammar).log_prob(tokens) for m in CLOSED}
    best, second = (own[name] for name in scores.index)
    assert list(scores["log_prob"]) == pytest.approx([best.mean(), second.mean()])
    assert list(scores["standard_error"]) == pytest.approx([sem(best), sem(second)])
    assert list(scores["difference_error"]) == pytest.approx([0, sem(second - best)])
    assert scores["difference"].iloc[1] == pytest.approx((second - best).mean())
    assert scores["novel"].iloc[0] == pytest.approx(best[3])


@pytest.mark.parametrize("by", ["token", "type"])
def test_folds_score_each_token_once(by):
    words = analysis.cross_validate(CLOSED, ZIPF, 3, by=by).tables["words"]
    assert Corpus(zip(words["tree"], words["count"], strict=True)).checksum == ZIPF.checksum
    sizes = words.groupby("fold")["count"].agg("sum" if by == "token" else "size")
    assert sizes.max() - sizes.min() <= 1
    assert words["novel"].all() == (by == "type")
    assert np.isfinite(words[["FullParsing", "DOP1"]]).all(axis=None)


def test_impossible_words_are_reported():
    report = analysis.held_out([models.DOP1(rule_prior=0), models.FullParsing()], WORDS, TEST)
    assert list(report.tables["scores"].index) == ["FullParsing", "DOP1"]
    assert report.findings == ["DOP1 gives probability zero to 2 of the tokens."]


def test_a_fit_must_not_have_seen_the_test_or_have_another_grammar():
    fit = inference.fit(models.FullParsing(), WORDS)
    with pytest.raises(InputError, match="has seen the words"):
        analysis.cross_validate([fit])
    with pytest.raises(InputError, match="not on the shared"):
        analysis.held_out([fit], test=TEST)
    with pytest.raises(InputError, match="cannot make 9 folds"):
        analysis.cross_validate(CLOSED, WORDS, 9)
    with pytest.raises(InputError, match="one side empty"):
        analysis.held_out(CLOSED, WORDS, fraction=0.01)


def test_shape():
    spectrum, growth = shape("abacabad", np.array([1, 3, 4, 8]))
    assert (list(spectrum), list(growth)) == ([2, 1, 1, 0], [1, 2, 3, 4])


@pytest.mark.parametrize(
    ("model", "kernel"),
    [
        (models.FullParsing(), None),
        (models.FullListing(0.5, 1.0), None),
        (models.FragmentGrammar(0.5, 1.0), "generic"),
        (models.TreeSubstitutionGrammar(0.5, 1.0), None),
        (models.FragmentGrammar(0.5, 1.0, restaurants="rule"), None),
    ],
    ids=repr,
)
def test_a_replicates_words_have_the_predictive_probabilities(model, kernel):
    corpus = Corpus({"(N (A good) ness)": 6, "(N (A kind) th)": 1, "(A warm)": 2})
    fit = inference.fit(model, corpus, vocabulary="closed", kernel=kernel, **QUICK)
    said = Counter(word for c in replicate(fit, 4, 1000, np.random.default_rng(0)) for word in c)
    shares = np.array([*said.values()]) / said.total()
    assert shares == pytest.approx(np.exp(fit.log_prob(list(said))), abs=0.025)


def test_a_replicate_reuses_its_own_new_words():
    grammar = Grammar([f"(A s{n})" for n in range(5000)])
    fit = inference.fit(models.FullListing(0.5, 2.0), Corpus("(A s0)"), grammar=grammar, **QUICK)
    types = [len({*c, *fit.corpus}) for c in replicate(fit, 100, 150, np.random.default_rng(0))]
    expected = 1.0
    for seated in range(1, 101):
        expected += (2 + 0.5 * expected) / (2 + seated)
    assert np.mean(types) == pytest.approx(expected, abs=3 * sem(types))


def test_the_check_tells_a_wrong_theory_from_the_right_one():
    rng, chances = np.random.default_rng(0), np.arange(1, 21) ** -1.0
    pairs = rng.choice(20, (2000, 2), p=chances / chances.sum())
    free = Corpus(f"(N (A s{stem}) x{affix})" for stem, affix in pairs)
    tied = Corpus(f"(N (A s{stem}) x{stem})" for stem, _ in pairs)
    check = partial(analysis.predictive_check, models.FullParsing(), vocabulary="closed")
    right, wrong = check(free), check(tied)
    assert "matches" in right.findings[0]
    assert "too many types" in wrong.findings[0]


def test_the_command(tmp_path):
    WORDS.save(tmp_path / "mine.csv")
    chosen = ["--model", "full-listing", "--model", "dop1", "--model", "full-parsing"]
    quick = [f"--{name}={value}" for name, value in QUICK.items()]
    arguments = ["evaluate", str(tmp_path / "mine.csv"), "--folds=2", "--particles=4", *chosen]
    result = CliRunner().invoke(
        app, [*arguments, *quick, f"--out={tmp_path}"], catch_exceptions=False
    )
    assert "An estimator has no evidence: DOP1." in result.stdout
    assert "2-fold log probability per token" in result.stdout
    for name in ("scores.csv", "evidence.csv", "spectrum.csv", "growth.csv", "differences.png"):
        assert (tmp_path / name).stat().st_size
