"""The theories of inflection as learners in time."""

import pytest
from typer.testing import CliRunner

from wuglab import analysis
from wuglab.cli.main import app
from wuglab.datasets import Inflections, InputError

REGULAR = [(stem, stem + "ed", 5) for stem in ("walk", "kick", "look", "pick", "lick", "talk")]
VERBS = Inflections([*REGULAR, ("stick", "stuck", 20), ("speak", "spoke", 10)])


def test_a_theory_with_a_memory_recovers_and_one_without_does_not():
    theories = ["tolerance-principle", "minimal-generalization"]
    report = analysis.wug_development(VERBS, theories, tokens=300, figures=False)
    heard = report.tables["input"]
    assert heard["tokens"].iloc[[0, -1]].tolist() == [3, 300]
    # Three of the regular verbs are never heard, so that they can be the wug test.
    assert heard["types"].iloc[-1] == 5
    last = report.tables["curves"].query("month == 60").set_index(["model", "measure"])
    assert last["probability"]["TolerancePrinciple"].tolist() == [1, 0, 1]
    assert last["probability"]["MinimalGeneralization"].tolist()[:2] == [0, 1]
    assert len(report.tables["findings"]) == 10


def test_a_lexicon_with_no_irregular_word_is_refused():
    with pytest.raises(InputError, match="needs an irregular word"):
        analysis.wug_development(Inflections(REGULAR))


def test_the_children_are_set_beside_the_theories(tmp_path):
    said = [("MOT", "went", "go&PAST"), ("CHI", "goed", "go-PAST"), ("CHI", "went", "go&PAST")]
    said += [("MOT", f"{stem}ed", f"{stem}-PAST") for stem in ("walk", "kick", "look")]
    for month in (0, 1):
        (tmp_path / f"{month}.cha").write_text(
            "@UTF8\n@Begin\n@Participants:\tCHI Ann Target_Child, MOT Mother\n"
            f"@ID:\teng|Test|CHI|2;0{month}.01|female|||Target_Child|||\n"
            "@ID:\teng|Test|MOT|||||Mother|||\n"
            + "".join(f"*{who}:\the {w} .\n%mor:\tpro|he v|{mor} .\n" for who, w, mor in said)
            + "@End\n"
        )
    options = ["--development=50", "--theory=schemas", f"--childes={tmp_path}"]
    out = tmp_path.with_name(f"{tmp_path.name}-out")
    result = CliRunner().invoke(app, ["wug", *options, f"--out={out}"], catch_exceptions=False)
    assert "25 (50)" in result.output
    assert (out / "children.csv").read_text().splitlines()[1].startswith("24,2,1,0.5")
