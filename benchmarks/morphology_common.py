"""Data, peers and tables that the morphology benchmarks share."""

import json
import subprocess
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from wuglab.datasets import WordList


def brown(archive: Path, tokens: int) -> WordList:
    """The first so many alphabetic tokens of NLTK's brown.zip, in lower case."""
    words = []
    with zipfile.ZipFile(archive) as files:
        for name in sorted(files.namelist()):
            if name[-2:].isdigit():
                tagged = files.read(name).decode("latin-1").lower().split()
                words += [word for token in tagged if (word := token.rpartition("/")[0]).isalpha()]
    return WordList(words[:tokens], "Brown")


def run_peer(python: Path, peer: str, words: WordList) -> Any:
    """A peer's training time and stems, from the Python that has it installed."""
    command = [str(python), str(Path(__file__).with_name("morphology_peers.py")), peer]
    done = subprocess.run(command, input=json.dumps(dict(words)), text=True, capture_output=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, a row as soon as it is ready."""
    print("", "| " + " | ".join(header) + " |", "|" + "---|" * len(header), sep="\n")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
