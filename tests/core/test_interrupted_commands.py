"""After Ctrl-C, the experiments put what they have in `interrupted/`, and spare a whole result."""

from itertools import count

import pytest

from wuglab import inference
from wuglab.analysis import Report
from wuglab.analysis.derivation import novelty
from wuglab.analysis.verbs import growth
from wuglab.datasets import Corpus

STEPS = {
    "derivation words.csv --model dop1": (inference, "fit", "ranking.csv"),
    "novelty words.csv --sample-size 150 --sample-size 200": (novelty, "_trial", "scores.csv"),
    "development --first-month 18 --last-month 20 --tokens 200": (growth, "_test", "curves.csv"),
}


@pytest.mark.parametrize("line", STEPS)
def test_half_a_result_stands_apart(wuglab, line, tmp_path, monkeypatch):
    module, name, table = STEPS[line]
    step, calls = getattr(module, name), count()

    def only_once(*arguments, **options):
        if next(calls):
            raise KeyboardInterrupt
        return step(*arguments, **options)

    monkeypatch.setattr(module, name, only_once)
    monkeypatch.chdir(tmp_path)
    counts = {f"(N (A a{n}) {end})": 1 + 40 // (n + 1) for n in range(60) for end in ("ness", "th")}
    Corpus(counts).save("words.csv")
    Report("A whole result", texts={table: "Whole."}).write("out")
    options = ["--model", "full-parsing", "--workers", 1, "--out", "out"]
    status, printed, _ = wuglab(*line.split(), *options)
    assert (status, "was interrupted" in printed) == (130, True)
    assert (tmp_path / "out" / table).read_text() == "Whole."
    assert (tmp_path / "out" / "interrupted" / table).exists()
