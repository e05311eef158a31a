"""Time `wuglab past-tense` and `wuglab development`, start-up and figures included.

python benchmarks/past_tense.py --childes BROWN_FOLDER

With --basins it weighs the fragment grammar's two basins on english-verbs instead.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from wuglab import datasets, models
from wuglab.inference.trees import starts
from wuglab.inference.trees.kernel import TreeKernel


def seconds(*arguments: object) -> float:
    """The wall time of one command that writes all of its results."""
    with tempfile.TemporaryDirectory() as out:
        command = [Path(sys.executable).with_name("wuglab"), *map(str, arguments), "--out", out]
        start = time.perf_counter()
        done = subprocess.run([*map(str, command)], capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(done.stderr)
        if "NOT converged" in done.stdout and "--draws" not in arguments:
            print(*(line for line in done.stdout.splitlines() if "NOT" in line), sep="\n")
        return time.perf_counter() - start


def basins() -> None:
    """Each start's estimated log mass, after 1,000 iterations."""
    corpus = datasets.load("english-verbs")
    print("| Settings | Start | Log mass | Tables of V |\n|---|---|--:|--:|")
    for name, settings in {"Learned": (), "Original": (0.5, 100)}.items():
        kernel = TreeKernel(models.FragmentGrammar(*settings), corpus, corpus.grammar, "by_type")
        for title, cuts in {"Store": starts.STORE_ALL, "Compute": starts.COMPUTE_ALL}.items():
            rng = np.random.default_rng(0)
            start = starts.Start(kernel, cuts, rng)
            for iteration in range(1000):
                start.state = kernel.step(start.state, rng, iteration)
            start.weigh(rng)
            tables = start.state.seats.restaurants["tables"][kernel.layout.keys.index("V")]
            print(f"| {name} | {title} all | {start.mass:,.0f} | {tables:,} |", flush=True)


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--childes", type=Path, help="English transcripts: a folder or an archive")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--basins", action="store_true")
    arguments = parser.parse_args()
    if arguments.basins:
        basins()
        return
    jobs = {f"`wuglab past-tense --seed {s}`": ["past-tense", "--seed", s] for s in range(3)}
    if arguments.childes:
        jobs["`wuglab development`, on CHILDES"] = ["development", arguments.childes]
    jobs["`wuglab development`, on english-verbs"] = ["development"]
    # One month compiles the kernels, if they are not cached yet.
    seconds("development", "--last-month", 18, "--model", "fragment-grammar", "--draws", 1)
    print("| Job | Seconds |\n|---|--:|")
    for job, command in jobs.items():
        took = seconds(*command, "--workers", arguments.workers)
        print(f"| {job} | {took:.1f} |", flush=True)


if __name__ == "__main__":
    main()
