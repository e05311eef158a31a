import os
import sys

import pytest
from hypothesis import settings

# Test processes already fill the cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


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
