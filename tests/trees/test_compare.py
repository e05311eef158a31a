"""The main job, from the library and the command line."""

import pandas as pd
import pytest
from scipy import stats

from wuglab import analysis, datasets, inference, models
from wuglab.inference.trees.kernel import TreeKernel


@pytest.fixture(scope="module")
def corpus():
    return datasets.load("english-derivation").split(1000)[0]


@pytest.fixture
def run(wuglab, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return wuglab


def test_baayen_counts_words_by_their_top_rule():
    words = {
        "(N (A un (A kind)) ness)": 1,
        "(N (A good) ness)": 3,
        "(A un (A kind))": 2,
        "(A x)": 1,
    }
    table = analysis.baayen(datasets.Corpus(words))
    assert table.loc["ness:A>N"].tolist() == [4, 2, 1, 0.25, 0.5]
    assert table.loc["un-:A>A"].tolist() == [2, 1, 0, 0, 0]


def test_correlations_agree_with_scipy(corpus):
    fit = inference.fit(models.ENDOP(), corpus)
    table = analysis.compare([fit]).tables["correlations"].set_index(["measure", "method"])["r"]
    both = analysis.baayen(corpus).join(analysis.productivity(fit))
    both = both[(both["types"] >= 5) & ~both.index.str.contains("-:")]
    pearson = stats.pearsonr(both["P"], both["novel_given_affix"]).statistic
    spearman = stats.spearmanr(both["P_star"], both["affix_given_novel"]).statistic
    assert table["P", "pearson"] == pytest.approx(pearson)
    assert table["P_star", "spearman"] == pytest.approx(spearman)


def test_compare_a_users_file(run, corpus, tmp_path):
    corpus.save("words.csv")
    status, printed, _ = run("compare", "words.csv", "--out", "out")
    assert status == 0
    assert "P* Spearman" in printed
    assert "NOT converged" not in printed
    table = pd.read_csv(tmp_path / "out" / "correlations.csv")
    assert len(table) == 20
    assert (table["low"] <= table["high"]).all()
    assert (tmp_path / "out" / "comparison.png").read_bytes().startswith(b"\x89PNG")
    fit = inference.load(tmp_path / "out" / "fragment-grammar.nc")
    assert (fit.corpus, fit.seating, fit.vocabulary) == (corpus, "by_token", "open")
    assert "by_token  open" in printed


@pytest.mark.parametrize("command", ["compare", "fit"])
@pytest.mark.parametrize(
    "words", ["(A good)\n(A kind)\n", "(N (A $x$) -ness)\n(N (A <b>) -ness)\n"]
)
def test_corpora_with_little_to_compare(run, tmp_path, command, words):
    (tmp_path / "few.txt").write_text(words)
    status, printed, _ = run(command, "few.txt")
    assert status == 0
    assert "2 types, 2 tokens" in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bad.txt"], "bad.txt, line 2: unbalanced brackets"),
        (["absent.txt"], "absent.txt: cannot be read"),
        (["good.txt", "--out", "good.txt/sub"], "cannot be written"),
        (["good.txt", "--discount", "1"], "discount must be"),
        (["good.txt", "--vocabulary", "ajar"], "vocabulary must be 'open' or 'closed'"),
        (["good.txt", "--original", "--seating", "by_token"], "cannot be 'by_token'"),
        (["good.txt", "--model", "rnn"], "there is no model 'rnn'"),
    ],
)
def test_bad_input_is_one_message_and_status_two(run, tmp_path, arguments, message):
    (tmp_path / "bad.txt").write_text("(A good)\n(N (A good) ness\n")
    (tmp_path / "good.txt").write_text("(A good)\n")
    status, printed, errors = run("compare", *arguments)
    assert (status, printed, "Traceback" in errors) == (2, "", False)
    assert message in errors.splitlines()[-1]


def test_ctrl_c_keeps_finished_fits_and_the_last_whole_result(run, tmp_path, monkeypatch):
    def interrupted(self, rng, chain):
        raise KeyboardInterrupt

    (tmp_path / "few.txt").write_text("(N (A good) ness)\n(A kind)\n")
    arguments = ["compare", "few.txt", "--out", "out", "--workers", "1"]
    assert run(*arguments, "--checkpoint", "saved")[0] == 0
    assert len(list((tmp_path / "saved").glob("*.nc"))) == 2
    whole = (tmp_path / "out" / "convergence.csv").read_bytes()
    monkeypatch.setattr(TreeKernel, "init", interrupted)
    status, printed, _ = run(*arguments)
    assert status == 130
    assert "Interrupted before any draws of FullListing, DOP1" in printed
    assert (tmp_path / "out" / "interrupted" / "full-parsing.nc").exists()
    assert (tmp_path / "out" / "convergence.csv").read_bytes() == whole
