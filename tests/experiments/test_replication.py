"""The results page is made section by section, and loses nothing."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from wuglab.analysis import Report, replication
from wuglab.cli.main import app
from wuglab.datasets import registry

pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.diagnostics.ConvergenceWarning")


def test_sections_are_made_again_and_the_others_kept(zipf_corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "load", lambda name, **options: zipf_corpus)
    monkeypatch.setattr(Report, "write", lambda report, folder: folder.mkdir())
    page = tmp_path / "results.md"
    replication.write_sections(page, {"development": "Kept.", "derivation": "Stale."})
    quick = "--only derivation --only novelty --chains 1 --warmup 3 --draws 4 --workers 1"
    CliRunner().invoke(
        app, ["replicate", *quick.split(), "--out", str(tmp_path)], catch_exceptions=False
    )
    sections = replication.read_sections(page)
    assert sections["development"] == "Kept."
    assert "| FragmentGrammar (original) | 0.907 |" in sections["derivation"]
    assert "NOT converged" in sections["derivation"]
    assert "| AffixGrammar |" in sections["novelty"]
    assert sections["novelty"].endswith("--only novelty --chains 1 --warmup 3 --draws 4 --seed 0`.")
    assert (tmp_path / "novelty").is_dir()


def test_an_interrupted_experiment_leaves_the_page_alone(tmp_path, monkeypatch):
    stopped = Report("", findings=["The run was interrupted during FullListing."])
    monkeypatch.setattr(replication, "derivation_report", lambda *models, **options: stopped)
    page = tmp_path / "results.md"
    replication.write_sections(page, {"derivation": "Whole."})
    replication.replicate(page, ["derivation", "novelty"])
    assert replication.read_sections(page)["derivation"] == "Whole."


def test_another_file_is_not_overwritten(tmp_path):
    page = tmp_path / "notes.md"
    page.write_text("# Results\n\nMy own.\n")
    with pytest.raises(ValueError, match="would be lost"):
        replication.replicate(page)
    with pytest.raises(ValueError, match="no section 'verbs'"):
        replication.replicate(page, ["verbs"])


def test_the_shipped_page_is_one_that_the_command_writes(tmp_path):
    shipped = Path(__file__).parents[2] / "docs" / "results.md"
    replication.write_sections(tmp_path / "copy.md", replication.read_sections(shipped))
    assert (tmp_path / "copy.md").read_bytes() == shipped.read_bytes()
