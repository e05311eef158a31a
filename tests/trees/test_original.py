"""The original program's procedure: what it does, and that it is never called the posterior."""

import pandas as pd
import pytest
import xarray as xr

from wuglab import analysis, datasets, inference, models
from wuglab.datasets import Corpus

WORDS = Corpus({"(N (A good) ness)": 2, "(N (A kind) ness)": 1, "(N (A warm) th)": 3})
QUICK = {"original": True, "workers": 1, "chains": 2}


class Own(models.GrammarModel):
    def program(self, grammar):
        return models.choose_rule(grammar)


def test_it_gives_the_papers_kind_of_grammar_for_verbs():
    verbs = datasets.load("english-verbs")
    fit = inference.fit(models.FragmentGrammar(), verbs, original=True, chains=1, warmup=6, draws=6)
    stored = fit.lexicon().query("category == 'V'")
    assert stored["tables"].sum() < len(verbs) / 5
    assert stored["fragment"].iloc[0].startswith("(V (STEM) ")
    regular = analysis.wug_test(fit, ["go", "wug"]).query("inflection == 'ed'")["probability"]
    assert regular.iloc[0] < 0.05 < 0.9 < regular.iloc[1]


def test_its_sweeps_are_right_where_one_word_at_a_time_can_mix():
    fit = inference.fit(models.FragmentGrammar(), WORDS, draws=1500, **QUICK)
    exact = inference.exact(fit.model, WORDS, seating="by_type", vocabulary="closed")
    expected = sum(exact.tables.values())
    assert fit.posterior["n_tables"].mean().item() == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("model", analysis.theories(), ids=lambda model: model.name)
def test_it_saves_loads_and_resumes_as_what_it_is(model, tmp_path):
    inference.fit(model, WORDS, draws=5, **QUICK).save(tmp_path / "fit.nc")
    fit = inference.load(tmp_path / "fit.nc").resume(draws=4, workers=1)
    xr.testing.assert_equal(fit.posterior, inference.fit(model, WORDS, draws=9, **QUICK).posterior)
    assert (fit.seating, fit.vocabulary, fit.convergence()) == ("by_type", "closed", None)
    assert repr(fit).startswith("<Original procedure")
    assert list(analysis.zoo.named(fit)) == [f"{model.name} (original)"]


def test_it_makes_a_set_number_of_sweeps():
    fit = inference.fit(models.FullListing(), WORDS, **QUICK)
    assert fit.model == models.FullListing(0.5, 100)
    assert "100 sweeps" in repr(fit.resume())
    assert "NOT the posterior" in fit._repr_html_()


@pytest.mark.parametrize(
    ("model", "options"),
    [
        (models.FragmentGrammar(), {"seating": "by_token"}),
        (models.DOP1(), {"vocabulary": "open"}),
        (models.FullListing(), {"grammar": WORDS.grammar.opened()}),
        (models.FragmentGrammar(), {"kernel": "generic"}),
        (models.FragmentGrammar(discount=0.2), {}),
        (models.FullListing(concentration=models.Gamma(1, 1)), {}),
        (models.TreeSubstitutionGrammar(), {}),
        (Own(), {}),
    ],
)
def test_what_contradicts_it_is_refused(model, options):
    with pytest.raises(ValueError, match="the original procedure"):
        inference.fit(model, WORDS, original=True, **options)


def test_a_posterior_is_not_passed_off_as_original():
    with pytest.raises(ValueError, match="not made by the original procedure"):
        analysis.compare([inference.fit(models.FullParsing(), WORDS)], original=True)


@pytest.mark.parametrize("command", ["compare", "fit", "derivation"])
def test_every_table_of_a_command_is_labelled(wuglab, command, tmp_path):
    WORDS.save(file := tmp_path / "words.csv")
    options = ("--model", "fragment-grammar", "--workers", 1, "--out", tmp_path / "out")
    status, printed, _ = wuglab(command, file, "--original", *options)
    assert status == 0
    assert "not the posterior" in printed
    assert "Interrupted" not in printed
    for path in (tmp_path / "out").glob("*.csv"):
        if path.stem not in ("baayen", "reference", "suffix-pairs") and len(pd.read_csv(path)):
            assert "original" in path.name + path.read_text()
