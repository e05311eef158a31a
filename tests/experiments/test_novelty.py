"""The held-out gold standard, its rivals and its scores."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from typer.testing import CliRunner

from wuglab import analysis, datasets, models
from wuglab.analysis.derivation import affix_halves, fit_zipf_mandelbrot, novelty_rates
from wuglab.cli.main import app

pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.diagnostics.ConvergenceWarning")


@pytest.fixture(scope="module")
def report(zipf_corpus):
    theories = [models.FullParsing(), models.AffixGrammar()]
    quick = {"chains": 1, "warmup": 20, "draws": 15, "workers": 1, "progress": False}
    return analysis.held_out_novelty(theories, zipf_corpus, [1500, 500], **quick)


def test_rates_count_tokens_of_unseen_words_under_their_top_affix():
    sample = datasets.Corpus({"(N (A good) ness)": 2, "(A un (A kind))": 1, "(A kind)": 1})
    rest = datasets.Corpus({"(N (A good) ness)": 5, "(N (A un (A kind)) ness)": 3, "(A new)": 9})
    rates = novelty_rates(sample, rest)
    assert rates.loc["ness:A>N", ["observed", "new_types"]].tolist() == [3 / 8, 1]
    assert rates.loc["un-:A>A", "held_out_tokens"] == 0
    assert not rates["scored"].any()


def test_affixes_are_dealt_in_turn_by_their_types(zipf_corpus):
    halves = affix_halves(zipf_corpus)
    assert analysis.baayen(zipf_corpus).loc[halves.index, "types"].is_monotonic_decreasing
    assert halves.tolist() == (["development", "test"] * 4)[:7]


@pytest.mark.parametrize("alpha", [0.3, 0.6])
def test_zipf_mandelbrot_recovers_its_own_population(alpha):
    rng, lower, upper = np.random.default_rng(1), 1e-7, 1e-3
    scale = (1 - alpha) / (upper ** (1 - alpha) - lower ** (1 - alpha))
    types = round(scale / alpha * (lower**-alpha - upper**-alpha))
    chances = np.linspace(lower**-alpha, upper**-alpha, types) ** (-1 / alpha)
    counts = rng.poisson(1_000_000 * chances)
    fit = fit_zipf_mandelbrot(counts[counts > 0])
    assert fit.alpha == pytest.approx(alpha, abs=0.03)
    assert fit.novelty == pytest.approx(chances[counts == 0].sum(), rel=0.05)


def test_scores_follow_from_the_predictions(report):
    scores = report.tables["scores"].set_index(["half", "model", "sample"])
    groups = report.tables["predictions"].groupby(["half", "model", "sample"])
    assert len(groups) == 2 * 4 * 2
    for key, own in groups:
        error = np.log(own["predicted"] / own["observed"]).abs().mean()
        rho = spearmanr(own["predicted"], own["observed"]).statistic
        assert scores.loc[key, ["error", "spearman"]].tolist() == pytest.approx([error, rho])
    errors = scores.xs("test")["error"].unstack()
    overall = scores.xs("test").xs("all", level="sample")
    assert errors["all"].tolist() == pytest.approx(errors[[500, 1500]].mean(axis=1).tolist())
    pd.testing.assert_series_equal(
        overall["relative"],
        overall["error"] / overall.loc["Baayen's P", "error"],
        check_names=False,
    )
    assert (overall["error_low"] < overall["error_high"]).all()


def test_the_affix_grammar_foresees_new_words_far_better_than_full_parsing(report):
    assert (report.settings["seating"], report.settings["vocabulary"]) == ("by_token", "open")
    errors = report.tables["scores"].query("sample == 'all'").groupby("model")["error"].mean()
    assert errors["AffixGrammar"] < errors["FullParsing"] / 3


def test_an_affix_with_no_hapax_gets_half_a_hapax_or_is_left_out():
    common = {f"(N (A a{n}) {suffix})": 200 for n in range(5) for suffix in ("th", "ness")}
    rare = {f"(N (A b{n}) ness)": 1 for n in range(99)} | {"(N (A c) th)": 1}
    tables = analysis.held_out_novelty(
        [models.DOP1()], datasets.Corpus(common | rare), [200]
    ).tables
    th = tables["rates"].loc[200, "th:A>N"]
    given = tables["predictions"].set_index(["model", "affix"])["predicted"]
    assert (th["hapaxes"], given["Baayen's P", "th:A>N"]) == (0, 0.5 / th["tokens"])
    variants = tables["variants"].set_index("variant")
    errors = variants[(variants["half"] == "test") & (variants["model"] == "Baayen's P")]
    assert "affixes with no hapax left out" not in errors.index
    step = errors.loc["at least one hapax", "error"] - errors.loc["at least half a hapax", "error"]
    assert step == pytest.approx(np.log(2))


@pytest.mark.parametrize(
    ("sizes", "message"),
    [([10**6], "a sample needs"), ([3], "no affix has 5"), ([], "at least one")],
)
def test_useless_sizes_are_refused(zipf_corpus, sizes, message):
    with pytest.raises(ValueError, match=message):
        analysis.held_out_novelty([models.DOP1()], zipf_corpus, sizes)


def test_the_command_writes_tables_and_figures(zipf_corpus, tmp_path):
    zipf_corpus.save(tmp_path / "words.csv")
    arguments = ["novelty", str(tmp_path / "words.csv"), "--model", "dop1", "--out", str(tmp_path)]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert "finite Zipf-Mandelbrot" in result.stdout
    assert pd.read_csv(tmp_path / "scores.csv")["sample"].nunique() == 4
    assert (tmp_path / "errors.png").exists()
