import numpy as np
import pandas as pd
import pytest

from wuglab import analysis, inference, models
from wuglab.analysis.verbs import blocking, choices, past_tense_markdown, rating_correlations
from wuglab.datasets import Corpus, Grammar
from wuglab.datasets.errors import InputError
from wuglab.datasets.verbs import Inflected, verb_tree
from wuglab.datasets.wug_ratings import read_wug_ratings

pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.diagnostics.ConvergenceWarning")

SHORT = {"chains": 2, "warmup": 10, "draws": 10, "workers": 1}
RATINGS = """lemma,form,rating,production,past_type
bize,baized,5.5,0.7,regular
spling,splinged,4.5,0.5,
spling,splang,4,NA,
gleed,gledd,2.5,0.2,no_change
"""


@pytest.fixture(scope="module")
def fit(verbs):
    return inference.fit(models.FragmentGrammar(), verbs, **SHORT)


@pytest.fixture
def ratings(tmp_path):
    (tmp_path / "ratings.csv").write_text(RATINGS)
    return tmp_path / "ratings.csv"


def test_full_parsing_scores_as_worked_out_by_hand(verbs):
    report = analysis.past_tense(models.FullParsing(), verbs, vocabulary="closed", figures=False)
    table = report.tables["accuracy"].set_index(["verbs", "by"])
    # With the prior, the past has 31 went, 11 ed, 5 sang and 2 dreamt; the participle 4 ed, 3 sung.
    # Dreamt is right beside dreamed, and goed is wrong though it was heard.
    sets = {
        "irregular": ([31 / 49, 5 / 49, 3 / 7], [31, 4, 2]),
        "regular": ([13 / 49, 11 / 49, 11 / 49, 4 / 7], [3, 6, 1, 3]),
        "unattested": ([11 / 49, 4 / 7], [45, 5]),
    }
    for name, (chances, tokens) in sets.items():
        odds = np.log(chances) - np.log1p(-np.array(chances))
        for unit, weights in (("token", tokens), ("type", None)):
            expected = np.average([chances, odds], axis=1, weights=weights)
            assert table.loc[(name, unit), ["correct", "log_odds"]].tolist() == pytest.approx(
                expected
            )


def test_models_that_store_prefer_the_adults_forms():
    theories = [models.FullListing(), models.FragmentGrammar()]
    report = analysis.past_tense(theories, chains=1, warmup=10, draws=2, figures=False)
    attested = report.tables["accuracy"].query("verbs == 'attested' and by == 'token'")
    listing, fragments = attested.itertuples()
    assert listing.correct >= 0.97
    assert min(listing.preferred, fragments.preferred) >= 0.97
    assert fragments.correct >= 0.97
    assert sum("NOT converged" in finding for finding in report.findings) == 2


@pytest.mark.parametrize("lemma", ["go", "ring", "wug", "=(a b)"])
def test_a_wug_test_is_the_fits_own_choice_whatever_else_is_asked(fit, lemma):
    table = analysis.wug_test(fit, ["blick", lemma.upper(), "walk"]).query("lemma == @lemma")
    trees = [Inflected(lemma, "PAST", name).tree for name in table["inflection"]]
    chances = np.exp(fit.log_prob(trees, made_up=True, by_draw=True))
    chances /= chances.sum(axis=1, keepdims=True)
    assert table["probability"].to_numpy() == pytest.approx(chances.mean(axis=0))
    assert table["probability_low"].to_numpy() == pytest.approx(np.quantile(chances, 0.025, axis=0))


@pytest.mark.parametrize("model", analysis.theories(), ids=lambda model: model.name)
def test_an_unheard_class_has_the_rest_of_the_slots_probability(model, verbs):
    # A class that the grammar lists but the corpus lacks is not counted a second time.
    grammar = Grammar.from_trees(verbs, [verb_tree("take", "PAST", "took")]).opened()
    fit = inference.fit(model, verbs, grammar=grammar, **SHORT)
    chances = analysis.wug_test(fit, "take").set_index("inflection")["probability"]
    assert set(chances.index) == {choices.UNHEARD}.union(
        *(own for (_, slot), own in choices.heard_classes(verbs).items() if slot == "PAST")
    )
    assert chances.sum() == pytest.approx(1)
    took = blocking(fit, "take").iloc[0]
    assert 0 < took["correct"] == pytest.approx(chances[choices.UNHEARD])
    assert took["analysis"]


def test_the_reported_probabilities_are_judged_chain_by_chain(verbs):
    options = {**SHORT, "draws": 20, "figures": False}
    report = analysis.past_tense(models.FragmentGrammar(), verbs, **options)
    fit = report.fits["fragment-grammar"]
    draws = report.tables["draws"].query("verbs == 'unattested' and by == 'type' and chain == 1")
    wugs = [choices.Cell("wug", slot, ("ed",), 1) for slot in ("PAST", "PART")]
    expected = choices.outcomes({"": fit}, wugs)[""].correct[20:].mean(axis=1)
    assert draws["correct"].to_numpy() == pytest.approx(expected)
    means = report.tables["draws"].groupby(["verbs", "by", "chain"])["correct"].mean().unstack()
    spread = (means[0] - means[1]).abs().max()
    assert f"chains agree on each mean to {spread:.3f}" in report.findings[-1]


def test_batches_change_no_score(fit, verbs, monkeypatch):
    cells = choices.attested_cells(verbs)
    whole = choices.outcomes({"": fit}, cells)[""]
    monkeypatch.setattr(choices, "SCORES_PER_BATCH", 1)
    np.testing.assert_allclose(choices.outcomes({"": fit}, cells)[""], whole)


def test_a_heard_irregular_blocks_the_default_unless_nothing_is_stored(verbs):
    theories = [models.FullListing(0.5, 1), models.FullParsing()]
    stems = ["go", "sing", "ring", "take", "wug"]
    table = blocking(theories, stems, verbs, vocabulary="closed", **SHORT)
    stores, parses = (table[table["model"] == m.name].set_index("lemma") for m in theories)
    assert 0.5 < stores.loc["sing", "blocked"] < stores.loc["go", "blocked"]
    assert stores.loc["sing", "analysis"] == str(verb_tree("sing", "PAST", "sang"))
    assert stores.loc["ring", ["right", "heard"]].tolist() == ["i>a", 0]
    assert stores.loc["take", ["correct", "analysis"]].tolist() == [0, ""]
    assert stores.loc[["ring", "wug"], "blocked"].tolist() == pytest.approx([0, 0], abs=1e-9)
    assert parses["blocked"].tolist() == pytest.approx([0] * 5, abs=1e-9)


def test_ratings_are_correlated_except_where_a_model_cannot_differ(verbs, ratings):
    table, forms = rating_correlations(models.FullParsing(), ratings, verbs, vocabulary="closed")
    assert forms["inflection"].tolist() == ["ed", "ed", "i>a", "0"]
    r = table.set_index(["forms", "measure"])["r"]
    assert r["all", "rating"] == pytest.approx(
        np.corrcoef([11, 11, 5, 0], [5.5, 4.5, 4, 2.5])[0, 1]
    )
    assert r["all", "production"] == pytest.approx(np.corrcoef([11, 11, 0], [7, 5, 2])[0, 1])
    assert r["regular"].isna().all()


def test_ratings_read_the_same_as_a_spreadsheet_saves_them(ratings):
    clean = read_wug_ratings(ratings)
    saved = RATINGS.replace(",", ";").replace("0.7", "70%").replace(".", ",").upper()
    ratings.write_text(f"Wugs\n\n{saved}", encoding="utf-8-sig", newline="\r\n")
    pd.testing.assert_frame_equal(read_wug_ratings(ratings), clean)


@pytest.mark.parametrize("row", ["wug,wugged,high", "wug,wugged,", ",wugged,3", "wug,wugged,inf"])
def test_a_bad_rating_is_named_by_its_line(ratings, row):
    ratings.write_text(RATINGS + row)
    with pytest.raises(InputError) as error:
        read_wug_ratings(ratings)
    assert error.value.line == 6


@pytest.mark.parametrize(
    ("trees", "message"),
    [(["(N (A good) ness)"], "is not like"), ([verb_tree("go", "BARE")], "none of the verbs")],
)
def test_a_corpus_without_pasts_is_refused(trees, message):
    with pytest.raises(InputError, match=message):
        analysis.past_tense(None, Corpus(trees))


@pytest.mark.parametrize("arguments", [{"verbs": " "}, {"verbs": []}, {"slot": "3SG"}])
def test_a_wug_test_refuses_what_it_cannot_test(fit, arguments):
    with pytest.raises(InputError):
        analysis.wug_test(fit, **arguments)


def test_one_class_in_a_closed_slot_is_always_right():
    corpus = Corpus([verb_tree("walk", "PART")])
    report = analysis.past_tense([models.DOP1()], corpus, vocabulary="closed", figures=False)
    assert (report.tables["accuracy"]["correct"] == 1).all()


def test_markdown_sets_the_paper_beside_both_procedures(verbs):
    text = past_tense_markdown(verbs, **SHORT)
    assert "| FragmentGrammar (original) | 0.999 | " in text
    closed = (31 * 31 / 49 + 4 * 5 / 49 + 2 * 3 / 7) / 37
    assert f"| FullParsing (original) | 0.042 | {closed:.3f} |" in text


def test_the_command_tests_a_saved_fit(wuglab, fit, ratings, tmp_path):
    fit.save(saved := tmp_path / "fit.nc")
    options = ("--verb", "blick", "--ratings", ratings, "--out", tmp_path / "out")
    status, printed, _ = wuglab("past-tense", "--fit", saved, *options)
    assert status == 0
    assert "no phonology" in printed
    written = pd.read_csv(tmp_path / "out" / "wug-test.csv")["probability"]
    assert written.tolist() == pytest.approx(
        analysis.wug_test(fit, "blick")["probability"].tolist()
    )
    assert len(list((tmp_path / "out").glob("*.png"))) == 3
    assert wuglab("past-tense", "--fit", saved, "--discount", 0.5)[0] == 2
