import random
import sys

import pandas as pd
import pytest

from wuglab import inference
from wuglab.analysis.paradigms import survey
from wuglab.cli.main import main


@pytest.fixture
def folder(tmp_path):
    """Three small languages, and a file that is none."""
    root = tmp_path / "languages"
    root.mkdir()
    rng = random.Random(0)
    for number, name in enumerate(["aaa", "bbb", "ccc"]):
        rows = []
        for lexeme in range(50):
            stem = "".join(rng.choices("ptkaiu", k=5))
            for cell in range(3 + number):
                form = "e" * (cell % 2) + stem + rng.choice(["", "s", "n", "s", "s"][: cell + 1])
                rows.append(f"w{lexeme}\t{form}\tN;C{cell}\n")
        (root / f"{name}.tsv").write_text("".join(rows))
    (root / "broken.tsv").write_text("a\tab\tN;SG\nonly one cell\n")
    return root


def run(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["wuglab", "complexity", *map(str, arguments)])
    monkeypatch.setattr("warnings.showwarning", print)
    with pytest.raises(SystemExit) as caught:
        main()
    return caught.value.code


def test_a_folder_gives_tables_regressions_and_figures(folder, monkeypatch, capsys):
    out, sizes = folder / "results", ["--sample-size", 10, "--sample-size", 60]
    assert run(monkeypatch, folder, *sizes, "--repeats", 2, "--workers", 1, "--out", out) == 0
    printed = capsys.readouterr().out
    assert "broken.tsv, line 2" in printed
    assert "aaa N has 50 lexemes, fewer than the 60" in printed
    assert "NOT converged" not in printed
    systems = pd.read_csv(out / "systems.csv")
    assert systems["lexemes"].tolist() == [10, 10, 50] * 3
    assert len(pd.read_csv(out / "pairs.csv")) == 3 * (6 + 12 + 20)
    assert "untested" not in pd.read_csv(out / "conclusions.csv")["verdict"].tolist()
    assert inference.load(out / "regression-accuracy-N.nc").converged
    assert (out / "regression-fragmentation-languages.png").stat().st_size > 1000

    options = ["--repeats", 2, "--workers", 1, "--no-regressions", "--pos", "V"]
    assert run(monkeypatch, folder, *sizes, *options, "--out", out) == 2
    message = capsys.readouterr().err
    assert "aaa has no part of speech 'V'" in message
    assert "results" not in message


def test_an_interrupted_folder_resumes(folder, tmp_path, capsys, monkeypatch):
    def interrupt(message, show):
        if "bbb" in message:
            raise KeyboardInterrupt

    def states(**changes):
        capsys.readouterr()
        found = survey(folder, [20], **{**options, **changes})
        lines = capsys.readouterr().err.splitlines()
        return found, [line.split()[-1] for line in lines]

    options = {"workers": 1, "checkpoint": tmp_path / "saved"}
    with pytest.raises(KeyboardInterrupt), monkeypatch.context() as patch:
        patch.setattr("wuglab.analysis.paradigms.surveys.announce", interrupt)
        survey(folder, [20], **options)
    resumed, seen = states()
    assert seen == ["resumed", "resumed", "skipped", "done"]
    unbroken = survey(folder, [20], workers=1)
    pd.testing.assert_frame_equal(resumed.pairs, unbroken.pairs)
    assert (resumed.notes, resumed.settings) == (unbroken.notes, unbroken.settings)

    with (folder / "aaa.tsv").open("a") as file:
        file.write("new\tnew\tN;C0\n")
    assert states()[1] == ["done", "resumed", "skipped", "resumed"]
    for path in (tmp_path / "saved").iterdir():
        path.write_bytes(path.read_bytes()[:500])
    assert "resumed" not in states()[1]
    assert "resumed" not in states(neighbours=3)[1]


def test_a_bad_file_alone_is_an_error(folder, monkeypatch, capsys):
    assert run(monkeypatch, folder / "broken.tsv") == 2
    assert "broken.tsv, line 2: expected a lemma" in capsys.readouterr().err
