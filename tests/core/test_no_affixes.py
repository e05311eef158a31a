"""A function that finds no affixes says why."""

import pytest

from wuglab import analysis, inference, models
from wuglab.analysis.affixes import productivity_draws, why_no_affixes
from wuglab.datasets import Corpus, InputError

LABELLED = Corpus({"(N (A kind) (SUF ness))": 2, "(A kind)": 5, "(A good)": 1})


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        ("(A odd)", "no word is split"),
        ("(N (A kind) (SUF ness))", "Take the brackets and the category off"),
        ("(N kind ness)", "no part is bracketed"),
        ("(ROOT (N (A kind) ness))", "outer node"),
        ("(N (N friend) ly ness)", "more than two parts"),
        ("(S (NP (D a) (N dog)) (VP (V ran) (P off)))", "phrase or compound"),
    ],
)
def test_each_cause_is_named_with_a_word_that_shows_it(tree, cause):
    with pytest.raises(InputError, match=cause) as error:
        analysis.baayen(Corpus({tree: 3, "(A good)": 1, "(A kind)": 1}))
    assert tree in str(error.value)


def test_one_affix_is_enough():
    assert why_no_affixes(Corpus([*LABELLED, "(A un (A kind))"])) is None


@pytest.mark.parametrize("measure", [analysis.productivity, productivity_draws])
def test_a_fit_with_no_affixes(measure):
    with pytest.raises(InputError, match="category of its own"):
        measure(inference.fit(models.DOP1(), LABELLED))


def test_compare_gives_the_reason_in_place_of_its_tables():
    report = analysis.compare([models.DOP1()], LABELLED)
    assert "category of its own" in report.findings[0]
    assert list(report.tables) == ["convergence"]


def test_fit_gives_the_reason_in_place_of_the_table(wuglab, tmp_path):
    (tmp_path / "flat.txt").write_text("(N kind ness)\n")
    status, output, _ = wuglab("fit", tmp_path / "flat.txt", "--model", "dop1")
    assert status == 0
    assert "no part is bracketed" in output and "Most productive" not in output
