"""What all commands do alike."""

import os
import sys
from subprocess import PIPE, run

import pytest

READERS = ["categories", "compare", "complexity", "derivation", "evaluate", "fit", "morphology"]


@pytest.mark.parametrize("command", [*READERS, "development", "novelty", "past-tense", "segment"])
def test_a_missing_file_is_one_message(wuglab, command, tmp_path):
    status, out, error = wuglab(command, tmp_path / "absent.txt")
    assert (status, out) == (2, "")
    assert error.splitlines()[-1].startswith(f"error: {tmp_path / 'absent.txt'}: ")


@pytest.mark.parametrize("command", READERS)
def test_a_data_set_of_the_wrong_kind_is_named(wuglab, command):
    status, _, error = wuglab(command, "english-utterances")
    assert status == 2
    assert "english-utterances is a Strings, and this needs a" in error


def test_a_file_outranks_a_data_set_of_its_name(wuglab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "english-words").write_text("Walk, walked and walking.")
    assert "4 word types" in wuglab("morphology", "english-words")[2]


def test_a_pipe_gets_utf_8(tmp_path):
    (path := tmp_path / "words.txt").write_text("(N (A ɡʊd) nəs)\n", encoding="utf-8")
    script = "from wuglab.cli.main import main; main()"
    command = [sys.executable, "-c", script, "fit", path, "--model=dop1"]
    done = run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, stdout=PIPE)
    assert done.returncode == 0
    assert "nəs:A>N" in done.stdout.decode()
