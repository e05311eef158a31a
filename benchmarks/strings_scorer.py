"""String probabilities beside the scorer of the original fragment grammar program.

    python benchmarks/strings_scorer.py GRAMMAR RESULTS --runpcfg PROGRAM

GRAMMAR is one of that program's weighted grammars, and RESULTS the table that its scorer wrote.
"""

from __future__ import annotations

import argparse
import io
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from wuglab import datasets, inference
from wuglab.datasets.files import read_text

SCRIPT = """
import sys
from wuglab import datasets, inference
parser = inference.Parser(datasets.read_grammar(sys.argv[1]))
print(*parser.log_prob(datasets.read_strings(sys.argv[2])), sep="\\n")
"""


def cpu_seconds(*command: str | Path) -> float:
    """The CPU time of a whole process."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--runpcfg", type=Path, help="the original's scorer")
    options = parser.parse_args()
    table = pd.read_csv(io.StringIO(read_text(options.results)), keep_default_na=False)

    with tempfile.TemporaryDirectory() as name:
        grammar, strings = Path(name) / "grammar.txt", Path(name) / "strings.txt"
        grammar.write_text(read_text(options.grammar))
        strings.write_text("".join(f"{sentence}\n" for sentence in table["Sentence"]))
        inference.Parser(datasets.unigram_grammar("a")).log_prob("a")
        started = time.process_time()
        frozen = inference.Parser(datasets.read_grammar(grammar))
        scores = frozen.log_prob(datasets.read_strings(strings))
        times = {"wuglab, from files to scores": time.process_time() - started}
        times["wuglab, as a new process"] = cpu_seconds(
            sys.executable, "-c", SCRIPT, grammar, strings
        )
        if options.runpcfg:
            files = ["-outfile", Path(name) / "out.csv", "-debug-file", Path(name) / "debug.txt"]
            inputs = [
                "-input-grammar",
                grammar,
                "-test-sentences",
                strings,
                "-start-symbol",
                "START",
            ]
            times["runpcfg"] = cpu_seconds(options.runpcfg.resolve(), *inputs, *files)

    worst = np.abs(scores - table["InsideScore"]).max()
    print(f"{len(table):,} strings; the largest difference from InsideScore is {worst:.1e}\n")
    print("| Program | CPU s |\n|---|--:|")
    for program, seconds in times.items():
        print(f"| {program} | {seconds:.2f} |")


if __name__ == "__main__":
    main()
