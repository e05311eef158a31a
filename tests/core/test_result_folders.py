"""No run replaces an input or a file of the user's, and none leaves an earlier run's results."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from wuglab import analysis, datasets, inference, models
from wuglab.analysis import Report, comparison, replication
from wuglab.analysis.folders import RECORD
from wuglab.cli import common, output
from wuglab.cli.main import app

TREES = "tree,count\n(N (A good) ness),2\n(N (A kind) ness),1\n(N (A warm) th),9\n"
QUICK = ["--model", "dop1"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.csv").write_text(TREES)


def report(*names, value=1, **parts):
    return Report("A run", tables={name: pd.DataFrame({"x": [value]}) for name in names}, **parts)


def contents(folder="."):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def listing(folder="out"):
    return {path.name for path in Path(folder).iterdir()} - {RECORD}


def refused(wuglab, *arguments):
    """The one message, given that nothing else was said or changed."""
    before = contents()
    status, out, error = wuglab(*arguments)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert contents() == before
    return error


@pytest.mark.parametrize(
    "line",
    [
        "morphology corpus.csv",
        "compare baayen.csv",
        "past-tense --ratings ratings.csv",
        "segment --grammar grammar.lt",
        "past-tense --fit dop1.nc",
        "categories --tags tags.csv",
        "derivation --published reference.csv",
        "evaluate --test words.csv",
        "datasets --words trees.csv",
        "complexity pairs.csv",
        "fit Lexicon.CSV",
        "trees parses.csv",
        "trees mine.csv --affixes affixes.csv",
        "trees mine.csv --frequencies coverage.csv",
        "productivity mine.csv growth.csv",
        "productivity --against observed.csv",
    ],
)
def test_an_input_is_refused_before_the_work(wuglab, line):
    Path(name := line.split()[-1]).write_text(TREES)
    assert refused(wuglab, *line.split(), "--out", ".").startswith(f"error: {name}: is an input")


@pytest.mark.parametrize("command", [command.name for command in app.registered_commands])
def test_every_command_spares_a_page_of_the_user(wuglab, command):
    folder = Path("out/novelty" if command == "replicate" else "out")
    folder.mkdir(parents=True)
    (folder / "report.html").write_text("My own.")
    needed = [p for p in _parameters(command) if p.required]
    words = [word for p in needed for word in [*p.opts[:1] * p.opts[0].startswith("-"), "mine.csv"]]
    assert "not on record" in refused(wuglab, command, *words, "--out", "out")


def _parameters(command):
    from typer.main import get_command

    return get_command(app).commands[command].params


def test_a_new_command_is_guarded_with_no_word_of_its_own():
    def command(anything: Path, out: common.Out = None):
        raise AssertionError("the work began")

    with pytest.raises(datasets.InputError, match=r"mine\.csv: is an input"):
        common.prepared("new", command)(anything=Path("mine.csv"), out=Path())


def test_results_may_stand_beside_other_files(wuglab):
    Path("notes.txt").write_text("Mine.")
    for _ in range(2):
        assert wuglab("fit", "mine.csv", *QUICK, "--out", ".")[0] == 0
    assert (Path("mine.csv").read_text(), Path("notes.txt").read_text()) == (TREES, "Mine.")


def test_a_second_run_removes_the_first_ones_results(wuglab):
    report("old", "lexicon", texts={"deep/old.txt": "x"}).write("out")
    Path("out/notes.csv").write_text("Mine.")
    assert wuglab("fit", "mine.csv", *QUICK, "--out", "out")[0] == 0
    new = {"fit.nc", "lexicon.csv", "productivity.csv", "report.html"}
    assert listing() == {*new, "notes.csv"}
    assert "fragment" in Path("out/lexicon.csv").read_text()


def test_an_edited_result_is_the_users(wuglab):
    report("lexicon", "other").write("out")
    Path("out/lexicon.csv").write_text("x\n2\n")
    assert "was edited" in refused(wuglab, "fit", "mine.csv", "--out", "out")
    with pytest.warns(UserWarning, match=r"lexicon.csv \(edited\)"):
        report("new").write("out")
    report("newer").write("out")
    assert listing() == {"lexicon.csv", "newer.csv", "report.html"}


def test_an_earlier_result_that_is_an_input_stays(wuglab):
    Report("", texts={"corpus.csv": TREES, "baayen.csv": TREES}).write("out")
    Path("link.csv").symlink_to("out/baayen.csv")
    os.link("out/baayen.csv", "hard.csv")
    for name in ("out/baayen.csv", "link.csv", "hard.csv", "out/../out/baayen.csv"):
        assert "is an input" in refused(wuglab, "compare", name, "--out", "out")
    status, _, error = wuglab("fit", "out/corpus.csv", *QUICK, "--out", "out")
    assert status == 0
    assert "corpus.csv (an input)" in error
    report().write("out", inputs=[])
    assert listing() == {"corpus.csv", "report.html"}


def test_the_library_spares_what_it_read():
    Report("", texts={"corpus.csv": TREES, "lexicon.csv": TREES}).write("out")
    fit = inference.fit(models.DOP1(), datasets.read_trees("out/lexicon.csv"))
    before = contents()
    with pytest.raises(datasets.InputError, match=r"lexicon\.csv: is an input"):
        analysis.summarize(fit).write("out")
    assert contents() == before
    with pytest.warns(UserWarning, match="an input"):
        Report("", fits={"fit": fit}).write("out")
    assert listing() == {"fit.nc", "lexicon.csv", "report.html"}
    inference.load("out/fit.nc")
    Report("", fits={"fit": inference.fit(models.ENDOP(), fit.corpus)}).write("out")
    assert inference.load("out/fit.nc").model.name == "ENDOP"


@pytest.mark.parametrize("kind", ["file", "link", "dangling link", "folder"])
def test_nothing_else_is_replaced(kind):
    (path := Path("out/b.csv")).parent.mkdir()
    if "link" in kind:
        path.symlink_to("../mine.csv" if kind == "link" else "nowhere")
    else:
        path.mkdir() if kind == "folder" else path.write_text("Mine.")
    before = contents()
    with pytest.raises(datasets.InputError, match=r"b\.csv: is not on record"):
        report("a", "b").write("out")
    assert contents() == before


def test_a_file_of_the_user_stays_so_though_a_result_is_the_same():
    Report("", texts={"mine.csv": TREES}).write(".")
    report("other").write(".")
    assert Path("mine.csv").read_text() == TREES


@pytest.mark.parametrize("record", [None, "", "[1]", '{"a": 1}', '[{"name": 3}]'])
def test_a_folder_with_no_usable_record_is_the_users(wuglab, record):
    report("lexicon").write("out")
    Path("out", RECORD).unlink() if record is None else Path("out", RECORD).write_text(record)
    assert "also in the way: report.html" in refused(wuglab, "fit", "--out", "out")


def test_a_record_reaches_nothing_outside_its_folder():
    Report("", texts={"copy.csv": TREES}).write("out")
    Path("out/up").symlink_to("..")
    entry = json.loads(Path("out", RECORD).read_text())[0]
    names = ["../mine.csv", "up/mine.csv", str(Path("mine.csv").absolute())]
    Path("out", RECORD).write_text(json.dumps([entry | {"name": name} for name in names]))
    Path("out/report.html").unlink()
    report("a").write("out")
    assert Path("mine.csv").read_text() == TREES
    with pytest.raises(datasets.InputError, match="cannot be named"):
        report("../mine").write("out")


def test_a_folder_may_be_moved_or_linked():
    report("a").write("first")
    Path("first").rename("moved")
    Path("out").symlink_to("moved")
    report("b").write("out")
    assert listing("moved") == {"b.csv", "report.html"}


def test_exported_data_sets_stay(wuglab):
    for name in ("english-verbs", "english-words", "english-verbs"):
        assert wuglab("datasets", name, "--out", "out")[0] == 0
    report().write("out")
    assert {"english-verbs.csv", "english-verbs-credit.txt", "english-words.csv"} < listing()
    Path("out/english-verbs.csv").write_text("Mine.")
    assert "was edited" in refused(wuglab, "datasets", "english-verbs", "--out", "out")


def test_a_folder_may_be_named_after_its_data_set():
    report("lexicon").write("english-verbs")
    with output.guarded("fit", {"file": Path("english-verbs"), "out": Path("english-verbs")}):
        assert output._running.inputs == []


@pytest.mark.parametrize("line", ["fit --checkpoint out/fit.nc", "compare --checkpoint out"])
def test_a_checkpoint_is_not_in_a_results_place(wuglab, line):
    assert "would replace this checkpoint" in refused(wuglab, *line.split(), "--out", "out")


def test_half_a_result_stands_apart_until_a_whole_one_comes(wuglab, monkeypatch):
    def run(made):
        monkeypatch.setattr(comparison, "compare", lambda *_, **__: made)
        return wuglab("compare", "mine.csv", *QUICK, "--out", "out")[0]

    assert run(report("baayen", "productivity")) == 0
    whole = contents("out")
    assert run(report("baayen", value=2, unfinished=["DOP1"])) == 130
    assert whole.items() < contents("out").items()
    assert listing("out/interrupted") == {"baayen.csv", "report.html"}
    assert run(report("baayen", value=3)) == 0
    assert listing() == {"baayen.csv", "report.html"}


def test_a_file_that_comes_during_the_work_costs_neither_it_nor_the_work(wuglab, monkeypatch):
    def work(*_, **__):
        Path("baayen.csv").write_text("Mine.")
        return report("baayen")

    monkeypatch.setattr(comparison, "compare", work)
    status, out, error = wuglab("compare", "mine.csv", *QUICK, "--out", ".")
    assert (status, out) == (2, "A run\n")
    assert error.endswith("so the results are in run-2\n")
    assert Path("baayen.csv").read_text() == "Mine."
    assert listing("run-2") == {"baayen.csv", "report.html"}


def test_an_edited_results_page_is_the_users(wuglab, monkeypatch):
    monkeypatch.setattr(replication, "derivation_report", lambda *_, **__: report("cues"))
    monkeypatch.setattr(replication, "derivation_markdown", lambda _: "Ours.")
    line = ["replicate", "--only", "derivation", "--out", "out"]
    assert [wuglab(*line)[0] for _ in range(2)] == [0, 0]
    page = Path("out/results.md")
    page.write_text(page.read_text("utf-8").replace("Ours.", "Mine."), "utf-8")
    assert "results.md: was edited" in refused(wuglab, *line)


LIMITED = """
import resource
from wuglab.cli.main import main
resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
main()
"""


def test_a_full_disk_costs_no_result_old_or_new():
    pytest.importorskip("resource")
    report("lexicon", "old").write("out")
    before = contents()
    line = [sys.executable, "-B", "-c", LIMITED, "fit", "mine.csv", *QUICK, "--out", "out"]
    done = subprocess.run(line, capture_output=True, text=True)
    assert done.returncode == 2
    assert "ness:A>N" in done.stdout
    after_fitting = done.stderr.partition("Fitting")[2].splitlines()[1:]
    assert after_fitting == ["error: out/fit.nc: cannot be written: File too large"]
    assert contents() == before


def test_a_failed_write_leaves_no_new_folder(monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(datasets.InputError, match=r"^new.out.a\.csv: cannot be written: No space"):
        report("a").write("new/out")
    assert listing(".") == {"mine.csv"}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_to_a_full_disk_is_one_message():
    line = [sys.executable, "-c", "from wuglab.cli.main import main; main()", "datasets"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(line, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr == "error: standard output: cannot be written: No space left on device\n"
