"""Installing, and running where little can be written."""

import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from wuglab.datasets.named import unimorph

ROOT = Path(__file__).parents[2]

# Stands in for Python and pip: it logs each installation, and fails those that name $LACKING.
FAKE = """#!/bin/sh
case "$*" in
"-m venv"*) mkdir -p .venv/bin; cp "$0" .venv/bin/pip; cp "$0" .venv/bin/wuglab;;
install*) echo "$*" >> log; for word in $LACKING; do case "$*" in *$word*) exit 1;; esac; done;;
esac
"""


@pytest.fixture
def make(tmp_path):
    if shutil.which("make") is None:
        pytest.skip("needs make")
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "python").write_text(FAKE)
    (tmp_path / "python").chmod(0o755)

    def run(*words, **variables):
        line, env = ["make", "PYTHON=./python", *words], {"PATH": os.environ["PATH"], **variables}
        status = subprocess.run(line, cwd=tmp_path, env=env, capture_output=True).returncode
        return status, [own.split()[-1] for own in (tmp_path / "log").read_text().splitlines()]

    return run


@pytest.mark.parametrize(
    ("system", "lacking", "installed"),
    [
        ("Darwin", "", ["."]),
        ("Linux", "", ["constraints.txt", "."]),
        ("Linux", "constraints", ["constraints.txt", "torch<3", "."]),
        ("Linux", "constraints index-url", ["constraints.txt", "torch<3", "."]),
    ],
)
def test_the_demo_installs_a_small_torch_and_no_tools(make, system, lacking, installed):
    assert make("demo", SYSTEM=system, LACKING=lacking) == (0, installed)
    assert make("demo", SYSTEM=system) == (0, installed)


def test_ci_takes_the_small_build_or_fails(make):
    assert "make .venv/.ci TORCH_INDEX=\n" in (ROOT / ".ci" / "run").read_text()
    line, ci = [".venv/.ci", "TORCH_INDEX="], {"SYSTEM": "Linux", "CI": "true"}
    assert make(*line, **ci, LACKING="constraints") == (2, ["constraints.txt"])
    assert make(*line, **ci) == (0, ["constraints.txt", "constraints.txt", ".[ci]"])


def test_every_dependency_has_a_lowest_version():
    pins = runpy.run_path(str(ROOT / ".ci" / "lowest.py"))["lowest_versions"]()
    assert all("==" in pin for pin in pins)
    assert any(pin.startswith("numba") and "<" in pin for pin in pins)


KERNEL = """
from wuglab.inference.numerics.jit import compiled

@compiled
def double(x):
    return 2 * x

if "{fault}" == "full disk":
    import resource
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
print(double(21))
"""


@pytest.mark.parametrize("fault", ["none", "no folder", "full disk"])
def test_kernels_compile_with_or_without_a_cache(tmp_path, fault):
    pytest.importorskip("resource")
    (script := tmp_path / "kernel.py").write_text(KERNEL.format(fault=fault))
    if fault == "no folder":
        # Not even root can make a folder inside a file.
        (tmp_path / "__pycache__").touch()
    env = os.environ | {"HOME": str(script), "XDG_CACHE_HOME": str(script), "NUMBA_CACHE_DIR": ""}
    done = subprocess.run([sys.executable, "-B", script], env=env, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("42\n", "")
    assert len(list(tmp_path.glob("__pycache__/*"))) == (2 if fault == "none" else 0)


def test_the_notices_give_each_pins_licence():
    notice = (ROOT / "NOTICE.md").read_text(encoding="utf-8")
    licences = {language: licence for language, (_, licence) in unimorph._pins("licence").items()}
    assert licences["ckb"] == "LGPLLR"
    for language, licence in licences.items():
        assert unimorph.credit(language).endswith(f"Licence: {licence}.")
        if f"| All others | {licence} |" not in notice:
            assert f"| `{language}` | {licence}" in notice
            assert f"{licence} for {language}" in unimorph.CREDIT
