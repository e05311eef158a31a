"""What all theories of inflection answer, their scores, and `wuglab wug`."""

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from wuglab import analysis, datasets, inference, models
from wuglab.cli.main import app
from wuglab.datasets import Inflections, InputError
from wuglab.datasets.paradigms import DataWarning

THEORIES = ["Schemas", "MinimalGeneralization", "GeneralizedContext", "TolerancePrinciple"]
REGULAR = "walk jump kick pick lick look help ask talk rain call pull wish mend lift hunt grunt"
VERBS = {stem: stem + "ed" for stem in REGULAR.split()}
VERBS |= {stem: stem.replace("i", "u") for stem in ("cling", "fling", "sling", "sting", "swing")}
JUDGED = pd.DataFrame(
    [
        (stem, form, rating + person)
        for at, stem in enumerate(["spling", "gling", "bick", "trisk", "dink", "plip"])
        for form, rating in ((stem + "ed", 4 + at % 3), (stem.replace("i", "u"), 5 - at))
        for person in (0, 1)
    ],
    columns=["lemma", "form", "rating"],
)


@pytest.fixture(params=THEORIES)
def model(request):
    return getattr(models, request.param)()


def test_every_theory_tells_spling_from_glip(model, tmp_path):
    fit = inference.fit(model, VERBS)
    rows = [("spling", "splung"), ("spling", "splinged"), ("glip", "glup"), ("glip", "gliped")]
    shares, ratings = fit.choose([*rows, ("glip", "xyz")]), fit.rate(rows)
    assert [shares[:2].sum(), shares[2:].sum()] == pytest.approx([1, 1])
    assert 0 < shares[4] < 0.001
    if model.name != "TolerancePrinciple":
        assert ratings[0] > ratings[2]
    forms = fit.inflect(["spling", "glip"], top=None)
    assert forms.groupby("lemma")["probability"].sum().tolist() == pytest.approx([1, 1])
    fit.save(tmp_path / "fit.nc")
    again = inference.load(tmp_path / "fit.nc")
    pd.testing.assert_frame_equal(again.inflect(["spling", "glip"], top=None), forms)


def test_slots_and_traits_are_kept_apart(model):
    rows = [
        (stem, stem + {"m": "e", "f": "en"}[gender] + "s" * (tag == "GEN"), 1, tag, (gender,))
        for stem, gender in zip(VERBS, "mf" * 11, strict=True)
        for tag in ("NOM", "GEN")
    ]
    fit = inference.fit(model, Inflections(rows, traits=["gender"]))
    asked = pd.DataFrame({"lemma": "wuk", "tag": ["NOM", "GEN"], "Gender": ["M", "f"]})
    assert fit.inflect(asked, top=1)["form"].tolist() == ["wuke", "wukens"]
    assert fit.inflect("wuk", tag="NOM")["form"][0] in ("wuke", "wuken")
    with pytest.raises(InputError, match="needs a tag; choose from GEN, NOM"):
        fit.inflect("wuk")
    with pytest.raises(InputError, match="has no gender 'x'; choose from f, m"):
        fit.inflect("wuk", tag="NOM", gender="x")


@pytest.mark.parametrize("lexicon", [{"a": "b"}, {"go": "went", "ab": "a"}, {"1": "1"}])
def test_the_smallest_lexicons_give_an_answer(model, lexicon):
    assert set(analysis.wug_report(lexicon, ["b", "ab"], theories=model).tables) == {"forms"}
    assert analysis.wug_report(lexicon, theories=model).findings


def test_a_segment_that_the_chart_lacks_is_named(model):
    chart = {letter: {"syllabic": "+-"[letter not in "aeiu"]} for letter in "abdeiknu"}
    with pytest.warns(DataWarning, match="chart lacks p;"):
        fit = inference.fit(
            model, Inflections({"bak": "baked", "dip": "diped", "nuk": "nuked"}, features=chart)
        )
    with pytest.warns(DataWarning, match="chart lacks z;"):
        assert fit.inflect("zik")["form"][0] == "ziked"


def test_stems_need_not_be_spaced_as_the_lexicon_is():
    assert inference.fit(models.Schemas(), VERBS).inflect("w u k")["form"][0] == "wuked"
    lexicon = {"b aɪ": "b aɪ d", "t aɪ": "t aɪ d", "tʃ u": "tʃ u d"}
    assert inference.fit(models.Schemas(), lexicon).inflect("tʃaɪ")["form"].tolist() == ["tʃ aɪ d"]


def test_scores_are_correlations_with_the_means():
    scores = analysis.wug_scores(VERBS, JUDGED).set_index(["group", "theory"])
    means = datasets.read_judgements(JUDGED)
    regular = means["form"].str.endswith("ed")
    for name in THEORIES[:3]:
        ratings = pd.Series(inference.fit(getattr(models, name)(), VERBS).rate(means))
        assert scores.loc[("all", name), "r"] == pytest.approx(ratings.corr(means["rating"]))
        irregular = ratings[~regular].corr(means["rating"])
        assert scores.loc[("irregular", name), "r"] == pytest.approx(irregular)
    rival, own = scores.loc["all", THEORIES[2]], scores.loc["all", "Schemas"]
    assert rival["difference"] == pytest.approx(rival["r"] - own["r"])
    assert rival["difference_low"] < rival["difference"] < rival["difference_high"]
    baseline = scores.loc[("all", "baseline: is regular"), "r"]
    assert baseline == pytest.approx(regular.corr(means["rating"]))
    ceiling = np.sqrt(1 - 0.25 / means["rating"].var())
    assert scores.loc[("all", "noise ceiling"), "r"] == pytest.approx(ceiling)


def test_proposed_stems_are_new_and_seeded():
    proposed = analysis.propose_stems(VERBS, number=3, seed=1)
    pd.testing.assert_frame_equal(proposed, analysis.propose_stems(VERBS, number=3, seed=1))
    assert len(proposed) == 3
    assert not set(proposed["lemma"]) & set(VERBS)
    assert proposed["disagreement"].is_monotonic_decreasing
    assert 0 < proposed["disagreement"][0] <= 2


def run(*arguments):
    return CliRunner().invoke(app, ["wug", *map(str, arguments)], catch_exceptions=False).output


def test_the_command_writes_forms_scores_and_fits(tmp_path):
    Inflections(VERBS).to_frame().to_csv(verbs := tmp_path / "verbs.csv", index=False)
    JUDGED.replace("plup", "xyz").to_csv(judged := tmp_path / "judged.csv", index=False)
    shown = run(verbs, "--stem=spling", "--judgements", judged, "--propose=2", "--out", tmp_path)
    assert "cling ~ clung" in shown
    assert "Schemas does not give 1 of the 12 forms" in shown
    written = {path.name for path in tmp_path.iterdir()}
    assert {"forms.csv", "scores.csv", "scores.png", "proposed.csv", "schemas.nc"} <= written
    assert "i → u" in run(verbs, "--out", tmp_path / "learned")
    with pytest.raises(InputError, match="--given takes tag, not 'top'"):
        run(verbs, "--given", "top=1")


def test_the_default_lexicon_follows_the_stems_script():
    assert "glipped" in run("--stem=glip", "--theory=schemas")
    assert "g l ɪ p t" in run("--stem=glɪp", "--theory=schemas")


def test_a_grammar_with_sound_stores_schemas_and_full_parsing_does_not():
    rows = [("spling", "splung"), ("glip", "glup")]
    parsing, exemplars = (
        inference.fit(models.WithSound(own), VERBS) for own in (models.FullParsing(), models.DOP1())
    )
    # With a flat prior, five words of 22 take the change.
    assert parsing.rate(rows) == pytest.approx([6 / 24] * 2)
    assert exemplars.rate(rows)[0] > 0.5 > exemplars.rate(rows)[1]
    assert "stored: i → u for" in exemplars.inflect("spling")["reason"][0]
    widest = exemplars.schemas().set_index(["change", "schema"]).loc["-ed", "any stem"]
    assert (widest["hits"], widest["scope"]) == (17, 22)


def test_a_sampled_grammar_with_sound_is_saved_and_resumes(tmp_path):
    rows = [(*pair, 1, tag, (pair[0][0],)) for pair in VERBS.items() for tag in ("A", "B")]
    model, run = models.WithSound(models.FragmentGrammar()), {"workers": 1, "progress": False}
    with pytest.warns(inference.ConvergenceWarning):
        fit = inference.fit(model, Inflections(rows, traits=["class"]), warmup=5, draws=5, **run)
        fit.save(tmp_path / "fit.nc")
        again = inference.load(tmp_path / "fit.nc")
        assert (again.resume(2, **run).grammar.draws, again.grammar.draws) == (7, 5)
    assert not again.converged
    pd.testing.assert_frame_equal(again.inflect("spling", tag="A"), fit.inflect("spling", tag="A"))
