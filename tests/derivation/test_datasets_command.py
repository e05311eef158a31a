from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from wuglab import datasets
from wuglab.cli.main import app
from wuglab.datasets import registry


def run(*arguments):
    return CliRunner().invoke(app, ["datasets", *map(str, arguments)], catch_exceptions=False)


def test_lists_every_data_set_with_its_credit():
    output = "".join(run().stdout.split())
    for name, credit in datasets.available()["credit"].items():
        assert name in output
        assert "".join(credit.split()) in output


def test_export_reads_back(tmp_path):
    run("english-derivation", "--out", tmp_path, "--seed", 3)
    exported = datasets.read_trees(tmp_path / "english-derivation.csv")
    assert exported.checksum == datasets.load("english-derivation").checksum
    assert "Princeton" in (tmp_path / "english-derivation-credit.txt").read_text()


def test_exports_a_data_set_that_can_only_save(tmp_path, monkeypatch):
    data = SimpleNamespace(save=lambda path: path.write_text("a b\n"))
    monkeypatch.setattr(registry, "load", lambda name: data)
    run("english-derivation", "--out", tmp_path)
    assert (tmp_path / "english-derivation.txt").read_text() == "a b\n"


def test_makes_trees_from_a_list(tmp_path):
    (tmp_path / "list.csv").write_text("word,count\nkindness,2\nthe,5\n")
    output = run("--words", tmp_path / "list.csv", "--out", tmp_path).stdout
    assert "5 of 7 tokens" in output
    assert datasets.read_trees(tmp_path / "trees.csv")["(N (A kind) ness)"] == 2


@pytest.mark.parametrize(
    "arguments",
    [
        ["klingon"],
        ["--tokens", 5],
        ["english-derivation", "--tokens", 5],
        ["english-derivation", "--words", "list.csv"],
    ],
)
def test_bad_requests(arguments):
    with pytest.raises(datasets.InputError):
        run(*arguments)
