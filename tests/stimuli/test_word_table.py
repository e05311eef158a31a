"""The measures of `word_table`, against enumeration and against each fit's own analyses."""

import numpy as np
import pandas as pd
import pytest

from wuglab import analysis, datasets, inference, models
from wuglab.datasets import Corpus, InputError, Tree
from wuglab.inference.generic.prediction import Query

CORPUS = Corpus({"(N (A good) ness)": 3, "(N (A (V read) able) ness)": 1, "(A good)": 1})
HEARD = ["(N (A good) ness)", "(N (A (V read) able) ness)"]
UNHEARD = ["(N (A wug) ness)", "(N (A (V wug) able) ness)"]
WORDS = [*HEARD, *UNHEARD, "(A (V read) able)", "(A good)", "(A wug)"]
FIXED = {"discount": 0.4, "concentration": 1.5}
SHORT = {"chains": 1, "warmup": 5, "draws": 20, "workers": 1, "progress": False}

pytestmark = pytest.mark.filterwarnings("ignore:.*converge")


def enumerated(model, word):
    """Surprisal, stored and pieces over every seating. The tables are read here by hand."""
    exact, tree = inference.exact(model, CORPUS, vocabulary="closed"), Tree.parse(word)
    states, weights = zip(*exact._states([tree]), strict=True)
    weights, circuit = np.exp(weights), exact._seatings.circuit
    (ways,) = Query(model, exact.grammar, circuit, [tree]).analyses(states)
    chances = {way: weights @ np.exp(values) for way, values in ways.items()}
    total, fetched = sum(chances.values()), 0.0
    root = (1 + sum(n for own, n in CORPUS.items() if own.label == tree.label)) / 7
    for (restaurant, value), item in circuit.items.items():
        if restaurant >= 0 and value == tree:
            seats = [
                (own.customers[item] - 0.4 * own.tables[item]) / (own.seated[restaurant] + 1.5)
                for own in states
            ]
            fetched += root * weights @ seats
    pieces = sum(len(way) * chance for way, chance in chances.items())
    return -np.log2(total), fetched / total, pieces / total


@pytest.mark.parametrize("kernel", ["compiled", "generic"])
@pytest.mark.parametrize("theory", [models.FragmentGrammar, models.FullListing])
def test_the_measures_match_enumeration(theory, kernel):
    model, words = theory(**FIXED), [*HEARD, "(A (V read) able)"]
    options = SHORT | {"draws": 2000, "kernel": kernel, "vocabulary": "closed"}
    table = analysis.word_table(inference.fit(model, CORPUS, **options), words)
    expected = np.array([enumerated(model, word) for word in words])
    assert table[["surprisal", "stored", "pieces"]].to_numpy() == pytest.approx(expected, abs=0.06)
    assert table["stored"].to_numpy() == pytest.approx(expected[:, 1], abs=0.03)


@pytest.mark.parametrize(
    ("model", "kernel"),
    [
        (models.FragmentGrammar(), None),
        (models.FragmentGrammar(), "generic"),
        (models.FragmentGrammar(memoized=["N"]), None),
        (models.FullListing(), None),
        (models.TreeSubstitutionGrammar(), None),
        (models.AffixGrammar(), None),
        (models.FullParsing(), None),
        (models.DOP1(), None),
        (models.ENDOP(), None),
    ],
    ids=str,
)
def test_every_theory_agrees_with_its_own_analyses(model, kernel):
    fit = inference.fit(model, CORPUS, kernel=kernel, **SHORT)
    table = analysis.word_table(fit, WORDS).set_index("word")
    assert table["surprisal"].to_numpy() == pytest.approx(-fit.log_prob(WORDS) / np.log(2))
    for word, row in table.iterrows():
        ways = fit.analyses(word)
        assert row["pieces"] == pytest.approx(ways["pieces"] @ ways["probability"])
        best = ways.set_index("analysis")["probability"]
        assert row["analysis_probability"] == pytest.approx(best.max())
        assert best[row["analysis"]] == pytest.approx(best.max())
        assert row["stored"] <= ways.loc[ways["pieces"] == 1, "probability"].sum() + 1e-9
    for name in ("surprisal", "stored", "pieces"):
        assert table[name].between(table[f"{name}_low"], table[f"{name}_high"]).all()
    never = table.loc[[*UNHEARD, "(A wug)"], ["count", "stored", "stored_high", "in_lexicon"]]
    assert not never.to_numpy().any()
    assert table.loc["(A good)", ["count", "count_inside", "stored"]].tolist() == [1, 3, 1]
    assert (table["spelling_bits"] > 0).tolist() == ["wug" in word for word in WORDS]
    is_estimator = isinstance(model, models.DOP1 | models.ENDOP)
    assert (table["surprisal_low"] == table["surprisal_high"]).all() == is_estimator
    alone = analysis.word_table(fit, WORDS[2:3]).iloc[0]
    assert alone["pieces"] == pytest.approx(table.loc[WORDS[2], "pieces"])


def test_dop_fetches_the_whole_words_own_weight():
    corpus = Corpus({"(N (A good) ness)": 3, "(N (A kind) ness)": 1})
    fit = inference.fit(models.DOP1(rule_prior=0), corpus, vocabulary="closed")
    (row,) = analysis.word_table(fit, ["goodness"]).itertuples()
    # Of 8 fragments of N, 3 are the word, and 4 leave a slot that good fills 3 times in 4.
    assert (row.surprisal, row.stored, row.pieces) == pytest.approx((-np.log2(6 / 8), 0.5, 1.5))


def test_a_new_word_in_one_piece_is_not_stored():
    fit = inference.fit(models.FullListing(), CORPUS, **SHORT)
    (row,) = analysis.word_table(fit, ["wugness"]).itertuples()
    assert (row.analysis, row.pieces, row.stored) == (UNHEARD[0], pytest.approx(1), 0)


class OwnSpeaker(models.GrammarModel):
    def speaker(self, grammar):
        rule, root = models.choose_rule(grammar), models.Urn(grammar.roots, 1.0, "root")

        def compute(category):
            return models.expand(rule(category), lambda slot: compute(slot.category))

        word = models.pitman_yor(0.4, 1.5)(compute)
        return lambda: word(root())


def test_a_speaker_of_ones_own_stores_but_has_no_pieces():
    table = analysis.word_table(
        inference.fit(OwnSpeaker(), CORPUS, **SHORT), [HEARD[0], UNHEARD[0]]
    )
    assert table["stored"][0] > 0.5 and table["stored"][1] == 0
    assert table["pieces"].isna().all() and table["note"].str.contains("speaker").all()


def test_a_large_tree_has_all_but_pieces():
    large = "(A " * 15 + "good" + ") ish" * 14 + ")"
    fit = inference.fit(models.FullListing(), Corpus({large: 5}), **SHORT)
    (row,) = analysis.word_table(fit, [large]).itertuples()
    assert 0 < row.stored < 1 and np.isnan(row.pieces) and "13 nodes" in row.note


def test_no_row_is_lost():
    fit = inference.fit(models.DOP1(), CORPUS, vocabulary="closed")
    reasons = {
        ("xq", "Prep"): "category Prep",
        "(N (A good) ness": "never closed",
        "(N (A) ness)": "needs both",
        "(N (A good) th)": "no rule (N (A) th)",
        "wugness": "closed vocabulary",
        "(V read)": "no whole word",
        "two words": "neither one word",
        "": "empty",
    }
    table = analysis.word_table(fit, [*reasons, "goodness", "(N (A good) (SUF ness))", "goodness"])
    assert all(map(str.__contains__, table["note"], reasons.values()))
    assert table["count"].tolist() == [0] * len(reasons) + [3, 3, 3]
    assert not np.isfinite(table["surprisal"][: len(reasons)]).any()
    assert analysis.word_table(fit, []).columns.equals(table.columns)


def test_a_data_frame_keeps_its_index_and_columns():
    given = pd.DataFrame({"rt": [5, 6], "Word": ["good", None], "count": [8, 9]}, index=[7, 7])
    table = analysis.word_table(inference.fit(models.DOP1(), CORPUS), given)
    assert table[["rt", "count", "count_given"]].to_numpy().tolist() == [[5, 1, 8], [6, 0, 9]]
    assert table.index.tolist() == [7, 7]


def test_other_things_than_fits_to_trees_are_refused():
    with pytest.raises(InputError, match="fitted to trees"):
        analysis.word_table(datasets.WordList({"walk": 1}), ["walk"])
