import numpy as np
import pandas as pd
import pytest

from wuglab import analysis, models
from wuglab.analysis.verbs import development_markdown, growth, monthly_samples, u_shape
from wuglab.datasets.errors import InputError
from wuglab.datasets.verbs import verb_tree

WENT = "*MOT:\the went .\n%mor:\tpro:sub|he v|go&PAST .\n"
WALKED = "*MOT:\the walked .\n%mor:\tpro:sub|he v|walk-PAST .\n"
SANG = "*MOT:\the sang .\n%mor:\tpro:sub|he v|sing&PAST .\n"
MISALIGNED = "*MOT:\the went far away .\n%mor:\tpro:sub|he v|go&PAST .\n"
CHILD_WENT = WENT.replace("MOT", "CHI")
CHILD_GOED = CHILD_WENT.replace("went", "goed [: went]")


def transcript(age, body):
    return (
        "@UTF8\n@Begin\n@Participants:\tCHI Ann Target_Child, MOT Mother\n"
        f"@ID:\teng|Test|CHI|{age}|female|||Target_Child|||\n"
        f"@ID:\teng|Test|MOT|||||Mother|||\n{body}@End\n"
    )


@pytest.fixture
def folder(tmp_path):
    files = {
        "a": transcript("2;00.01", WENT + WALKED + CHILD_WENT * 2 + MISALIGNED),
        "b": transcript("2;02.01", SANG + CHILD_WENT * 3 + CHILD_GOED),
        "ageless": transcript("", WENT),
        "untagged": transcript("2;01.01", "*MOT:\the went .\n"),
    }
    (tmp_path / "Ann").mkdir()
    for name, text in files.items():
        (tmp_path / "Ann" / f"{name}.cha").write_text(text)
    return tmp_path / "Ann"


def test_samples_accumulate_and_do_not_depend_on_later_months(verbs):
    samples = monthly_samples(verbs, range(18, 22), tokens=50, seed=1)
    assert [sample.n_tokens for sample in samples.values()] == [50, 100, 150, 200]
    assert all(samples[21][tree] >= count for tree, count in samples[20].items())
    assert monthly_samples(verbs, [18, 19], 50, seed=1)[19] == samples[19]
    assert monthly_samples(verbs, [18, 19], 50, seed=2)[19] != samples[19]


def test_a_folder_gives_curves_and_says_what_was_skipped(folder):
    options = {"months": range(24, 27), "tokens": 100, "workers": 1, "figures": False}
    report = analysis.development(models.FullParsing(), folder, vocabulary="closed", **options)
    went = monthly_samples(growth.as_verbs(folder), [24], 100)[24][verb_tree("go", "PAST", "went")]
    curves = report.tables["curves"].query("by == 'token'").set_index(["month", "measure"])
    ed, right, sang = 101 - went, went + 1, 101
    weights = [went, 100]
    expected = {
        (24, "irregular"): right / 102,
        (24, "wug"): ed / 102,
        (26, "irregular"): np.average([right / 203, sang / 203], weights=weights),
        (26, "overregularization"): np.average(
            ed / (ed + np.array([right, sang])), weights=weights
        ),
    }
    assert {key: curves["probability"][key] for key in expected} == pytest.approx(expected)
    children = report.tables["children"][["month", "tokens", "rate"]]
    assert children.to_numpy().tolist() == [[24, 2, 0], [26, 4, 0.25]]
    notes = " ".join(report.findings)
    for skipped in ("misaligned", "no age (ageless", "no %mor", "no adult verbs (25)"):
        assert skipped in notes
    assert "| Children, since the month to the left | 0.000 | 0.250 |" in development_markdown(
        report
    )


def test_workers_change_no_result(verbs):
    options = {"months": [18, 19], "tokens": 60, "draws": 4, "warmup": 2, "figures": False}
    one, two = (
        analysis.development([models.FragmentGrammar()], verbs, workers=workers, **options)
        for workers in (1, 2)
    )
    pd.testing.assert_frame_equal(one.tables["curves"], two.tables["curves"])
    assert "NOT converged in 2 of 2 months" in one.findings[-1]


def test_months_state_their_procedure_and_resume_from_checkpoints(verbs, tmp_path, monkeypatch):
    theories = [models.FullParsing(), analysis.zoo.Original(models.FragmentGrammar())]
    options = {"months": [18, 19], "tokens": 60, "workers": 1, "figures": False}
    first = analysis.development(theories, verbs, checkpoint=tmp_path, **options)
    assert first.settings["vocabulary"] == "FullParsing: open, FragmentGrammar (original): closed"
    assert analysis.zoo.NOT_THE_POSTERIOR in first.findings
    monkeypatch.setattr("wuglab.inference.trees.original.OriginalKernel.step", None)
    again = analysis.development(theories, verbs, checkpoint=tmp_path, **options)
    pd.testing.assert_frame_equal(first.tables["curves"], again.tables["curves"])


def test_ctrl_c_keeps_the_finished_months(verbs, monkeypatch):
    test = growth._test

    def interrupted(theories, options, stage):
        if stage[0] == 20:
            raise KeyboardInterrupt
        return test(theories, options, stage)

    monkeypatch.setattr(growth, "_test", interrupted)
    report = analysis.development(
        models.DOP1(), verbs, months=range(18, 22), workers=1, figures=False
    )
    assert set(report.tables["curves"]["month"]) == {18, 19}
    assert "interrupted after 2 of 4 months" in " ".join(report.findings)


U = [0, 0, 0, 0.04, 0.08, 0.06, 0.04, 0.02]
RISING, FLAT = np.linspace(0.3, 0.9, 8), np.full(8, 0.4)


@pytest.mark.parametrize(
    ("rate", "wug", "share", "holds"),
    [
        (U, RISING, FLAT, "yes yes yes yes yes"),
        (U, FLAT, RISING, "yes yes no no yes"),
        ([0, 0, 0, 0.2, 0.3, 0, 0, 0], RISING, FLAT, "yes no yes yes no"),
        (np.linspace(0.08, 0.01, 8), RISING, FLAT, "no yes no yes yes"),
        (np.zeros(8), RISING, FLAT, "no yes no no no"),
    ],
)
def test_each_finding_is_told_from_its_opposite(rate, wug, share, holds):
    table = pd.DataFrame({"month": range(8), "overregularization": rate, "wug": wug})
    curves = table.melt("month", var_name="measure", value_name="probability")
    verbs = table.assign(model="m", lemma="go", overregularized=2 * np.array(rate))
    heard = table.assign(regular_share=share)
    assert u_shape(curves.assign(model="m", by="token"), verbs, heard)["holds"].tolist() == (
        holds.split()
    )


@pytest.mark.parametrize("options", [{"months": []}, {"months": [-1]}, {"tokens": 0}, {"seed": -1}])
def test_bad_settings_are_refused(verbs, options):
    with pytest.raises(InputError):
        analysis.development(None, verbs, **options)


def test_the_command_says_when_it_has_no_children(wuglab, tmp_path):
    options = ("--model", "dop1", "--last-month", 19, "--workers", 1, "--out", tmp_path)
    status, printed, _ = wuglab("development", *options)
    assert status == 0
    assert "growing samples of english-verbs" in printed
    assert pd.read_csv(tmp_path / "input.csv")["tokens"].tolist() == [1000, 2000]
    assert (tmp_path / "development.png").exists()


def test_a_folder_with_nothing_usable_is_an_error(wuglab, folder):
    status, _, message = wuglab("development", folder, "--first-month", 40)
    assert (status, "from 24 to 26 months" in message) == (2, True)
    for name, cause in (("[ab].cha", "the child's age"), ("ageless.cha", "no %mor")):
        for file in folder.glob(name):
            file.unlink()
        status, _, message = wuglab("development", folder)
        assert status == 2
        assert "nothing usable" in message
        assert cause in message
