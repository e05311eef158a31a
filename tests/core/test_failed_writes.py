"""What is written along the way, such as a checkpoint, does not cost the work when it fails."""

import os
import subprocess
import sys

import pytest

from wuglab.analysis import Report, replication


@pytest.fixture
def full_disk(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "fsync", fail)


@pytest.mark.parametrize(
    ("line", "text", "shown"),
    [
        ("fit --checkpoint long.nc --draws 4 --warmup 2", "(N (A good) ness)\n", "ness:A>N"),
        ("complexity --out out", "a\ta\tN;SG\na\tas\tN;PL\nb\tb\tN;SG\nb\tbs\tN;PL\n", "accuracy"),
    ],
)
def test_a_failed_checkpoint(wuglab, full_disk, tmp_path, line, text, shown):
    (tmp_path / "mine.txt").write_text(text)
    status, out, error = wuglab(*line.split(), "mine.txt", "--workers", "1")
    assert (status, error.count("No space left")) == (2, 1)
    assert shown in out
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["mine.txt"]


def test_a_failed_results_page(wuglab, full_disk, monkeypatch):
    monkeypatch.setattr(replication, "derivation_report", lambda *_, **__: Report("", ["Found."]))
    monkeypatch.setattr(replication, "derivation_markdown", str)
    status, out, error = wuglab("replicate", "--only", "derivation")
    assert (status, error.count("No space left")) == (2, 1)
    assert "Found." in out


def test_arviz_needs_no_home(tmp_path):
    (file := tmp_path / "file").touch()
    env = os.environ | {"HOME": str(file), "XDG_CACHE_HOME": str(file)}
    script = "from wuglab.inference.diagnostics import arviz; arviz().summary"
    subprocess.run([sys.executable, "-c", script], env=env, check=True)
