"""Tables 2 to 4, with the corpus's statistics and with published ones."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr, spearmanr
from typer.testing import CliRunner

from wuglab import analysis, datasets, inference, models
from wuglab.analysis.derivation import derivation, read_published
from wuglab.cli.main import app

TABLE = (
    "suffix,P,mean rank\n-ness,0.3,4\n-ity,0.1,2\nth:A>N,0.0,\n-ism,0.15,3\n-able,,1\n-ling,0.2,5\n"
)


@pytest.fixture(scope="module")
def fit(zipf_corpus):
    return inference.fit(models.DOP1(), zipf_corpus)


def test_cues_and_ranking_follow_from_the_productivity(fit):
    tables, observed = derivation([fit]), analysis.baayen(fit.corpus)
    share = analysis.productivity(fit)["affix_given_novel"][observed.index]
    cues = tables["cues"].set_index(["measure", "cue"]).loc["affix_given_novel", "r"]
    assert cues["type frequency"] == pytest.approx(spearmanr(share, observed["types"]).statistic)
    rare = observed["hapaxes"] / observed["types"]
    assert cues["share of rare types"] == pytest.approx(spearmanr(share, rare).statistic)
    ranking = tables["ranking"].query("measure == 'affix_given_novel'")
    assert ranking["affix"].tolist() == share.sort_values(ascending=False).index.tolist()
    assert tables["reference"]["mean_rank"].idxmin() == "able:V>A"


def test_a_published_table_replaces_only_what_it_gives(fit, tmp_path):
    (tmp_path / "p.csv").write_text(TABLE)
    report = analysis.derivation_report([fit], published=tmp_path / "p.csv")
    r = report.tables["correlations"].set_index(["measure", "method"])["r"]
    own = analysis.productivity(fit)["novel_given_affix"][
        ["ness:A>N", "ity:A>N", "th:A>N", "ism:A>N"]
    ]
    assert r["P", "pearson"] == pytest.approx(pearsonr(own, [0.3, 0.1, 0.0, 0.15]).statistic)
    computed = derivation([fit])["correlations"].set_index(["measure", "method"])["r"]
    assert r["P_star", "pearson"] == pytest.approx(computed["P_star", "pearson"])
    assert report.tables["reference"]["mean_rank"].dropna().sort_values().index.tolist() == [
        "able:V>A",
        "ity:A>N",
        "ism:A>N",
        "ness:A>N",
    ]
    assert "The corpus lacks these published affixes: -ling." in report.findings


def test_a_table_saved_another_way_reads_the_same(tmp_path):
    (tmp_path / "a.csv").write_text(TABLE)
    other = "Table 1\r\n\r\n" + TABLE.replace(",", ";").replace(".", ",").replace("suffix", "Affix")
    (tmp_path / "b.csv").write_text(other, encoding="utf-8-sig")
    pd.testing.assert_frame_equal(*(read_published(tmp_path / name) for name in ("a.csv", "b.csv")))
    assert np.isnan(read_published(tmp_path / "a.csv").loc["-able", "P"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("affix,P\n-ness,high\n", r"2.*'high' is not a number"),
        ("affix,P\n-ness,1\n-ness,2\n", r"3.*listed twice"),
        ("affix,P\n-ness,1\nness:A>N,2\n", "two published rows stand for ness:A>N"),
        ("affix,P\n-ness,40\n", "from 0 to 1, but not for ness:A>N"),
        ("affix,types\n-ness,1\n", "none of the columns"),
        ("affix,P\n-heit,1\n", "none of the published table's affixes"),
    ],
)
def test_a_bad_published_table_is_refused(fit, tmp_path, text, message):
    (tmp_path / "p.csv").write_text(text)
    with pytest.raises(ValueError, match=message):
        derivation([fit], published=tmp_path / "p.csv")


@pytest.mark.parametrize("word", ["(N (A good) ness)", "(A un (A good))"])
def test_a_corpus_with_no_suffix_pairs_says_what_is_missing(word):
    report = analysis.derivation_report([models.DOP1()], datasets.Corpus({word: 1, "(A bad)": 2}))
    assert any("no mean ranks" in line for line in report.findings)
    assert report.tables["ordering-correlations"]["r"].isna().all()


def test_the_command_writes_tables_and_figures(zipf_corpus, tmp_path):
    zipf_corpus.save(tmp_path / "words.csv")
    arguments = ["derivation", str(tmp_path / "words.csv"), "--model", "endop"]
    result = CliRunner().invoke(app, [*arguments, "--out", str(tmp_path)], catch_exceptions=False)
    assert "Chance of -ity rather than -ness" in result.stdout
    assert {"ordering.png", "competition.csv"} <= {path.name for path in tmp_path.iterdir()}
