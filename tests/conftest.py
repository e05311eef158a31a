import os
import sys

import pytest
from hypothesis import settings

# Test processes already fill the cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def results_are_foreseen(monkeypatch):
    """Whatever a command writes in any test must be in `cli/result_names.py`."""
    from wuglab.cli import output
    from wuglab.cli.result_names import may_write

    def checked(report, out, write=output._write):
        write(report, out)
        command, data_set = output._running.command, str(report.settings.get("data"))
        unforeseen = [n for n in report.file_names if not may_write(command, n, data_set)]
        assert not unforeseen, f"add these to {command!r} in cli/result_names.py"

    monkeypatch.setattr(output, "_write", checked)


@pytest.fixture
def wuglab(monkeypatch, capsys):
    """A function that runs a command line, and returns its status, output and error output."""
    from wuglab.cli.main import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["wuglab", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run
