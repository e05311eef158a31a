from functools import partial

import pandas as pd
import pytest

from wuglab import datasets, inference
from wuglab.analysis.morphology import compare_priors, morphology_scores, read_gold

MORPHYNET = """carry\tcarried\tV|PST\tcarry|ed
carry\tcarries\tV|PRS;3;SG\tcarry|s
go\twent\tV;PST\t-
build\tbuilding\tV|V.PTCP;PRS\tbuild|ing
building\tbuildings\tN|PL\tbuilding|s
"""


@pytest.fixture
def run(wuglab):
    return partial(wuglab, "morphology")


def test_scores_match_a_worked_example(tmp_path):
    (gold := tmp_path / "gold.tsv").write_text(MORPHYNET)
    assert read_gold(gold)["building"] == {("build", "ing"), ("building", "")}
    rows = [
        ("carry", "carry", ""),
        ("carried", "carry", "ed"),
        ("carries", "carry", "es"),
        ("build", "build", ""),
        ("building", "build", "ing"),
        ("buildings", "buildings", ""),
        ("went", "wen", "t"),
    ]
    found = morphology_scores(pd.DataFrame(rows, columns=["word", "stem", "suffix"]), gold)
    assert found.to_dict() == pytest.approx(
        {
            "words": 6,
            "words_not_in_gold": 1,
            "stem": 5 / 6,
            "suffix": 4 / 6,
            "both": 4 / 6,
            "pair_precision": 1,
            "pair_recall": 4 / 5,
            "pair_f": 8 / 9,
            "boundary_precision": 2 / 3,
            "boundary_recall": 2 / 4,
            "boundary_f": 4 / 7,
        }
    )


def test_compare_priors(english):
    table = compare_priors(english.most_frequent(3000))
    assert table.loc["modified"].loc["stems", "change"] < 0
    assert table.loc["goldsmith"].loc["rules", "morphology"] == 0


def test_command(run, english, tmp_path):
    english.most_frequent(4000).save(path := tmp_path / "words.csv")
    (gold := tmp_path / "gold.csv").write_text("Word;Stem;Suffix\nmaking;make;ing\nmake;make;\n")
    out = tmp_path / "out"
    status, text, _ = run(path, "--try-rule", "e -> 0", "--gold", gold, "--out", out)
    assert status == 0
    for expected in ("e → ε / CeiC", "Read as a counted list", "pair_f 1.000", "The effect of"):
        assert expected in " ".join(text.split())
    assert datasets.read_trees(out / "corpus.csv") == inference.load(out / "fit.nc").to_corpus()
    assert (out / "rules.png").exists()


def test_command_on_text_reports_filtered_tokens(run, tmp_path):
    (path := tmp_path / "text.txt").write_text("In 1984 she walks and talks; we walk and talk.")
    status, text, _ = run(path, "--model", "pitman-yor", "--analyse", "stalks", "--workers", 1)
    assert status == 0
    assert "filtered out: 1 numbers" in text


@pytest.mark.parametrize(("text", "message"), [("", "no words"), ("a\t1\nb\tx\n", "line 2")])
def test_command_refuses_bad_input(run, tmp_path, text, message):
    (path := tmp_path / "words.txt").write_text(text)
    status, _, error = run(path)
    assert status == 2
    assert message in error
