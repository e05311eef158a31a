"""The examples in the README, the manual and the docstrings run as written."""

import doctest
import re
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SOURCES = [
    path
    for package in ("datasets", "models", "inference", "analysis")
    for path in sorted((ROOT / package).rglob("*.py"))
]


def containing(paths, marker):
    found = [path for path in paths if marker in path.read_text(encoding="utf-8")]
    return [pytest.param(path, id=path.relative_to(ROOT).as_posix()) for path in found]


@pytest.mark.parametrize("page", containing(PAGES, "```python"))
def test_page_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for block in BLOCK.findall(page.read_text(encoding="utf-8")):
        exec(compile(block, page.name, "exec"), namespace)


@pytest.mark.parametrize("source", containing(SOURCES, ">>> "))
def test_docstrings_run(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = ".".join(["wuglab", *source.relative_to(ROOT).with_suffix("").parts])
    result = doctest.testmod(import_module(name.removesuffix(".__init__")))
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize("package", ["datasets", "models", "inference", "analysis"])
def test_the_reference_lists_the_public_names(package):
    module = import_module(f"wuglab.{package}")
    page = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    section = page.split(f"## `{module.__name__}`")[1].split("\n## ")[0]
    listed = re.findall(r"^\| `(\w+)`", section, re.MULTILINE)
    assert sorted(listed) == sorted(module.__all__)
    assert all(callable(getattr(module, name)) for name in listed)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for target, anchor in re.findall(r"\]\(((?!https?:)[^)#]*)#([^)]+)", page.read_text("utf-8")):
        text = (page.parent / target if target else page).read_text("utf-8")
        headings = re.findall(r"^#+ (.*)", text.lower(), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", own).replace(" ", "-") for own in headings]


def test_the_benchmark_has_a_job_for_every_public_name(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks" / "everything")
    assert import_module("jobs").left_out() == []
