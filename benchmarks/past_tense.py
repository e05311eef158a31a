"""Time `wuglab past-tense` and `wuglab development`, start-up and figures included.

python benchmarks/past_tense.py --childes BROWN_FOLDER

With --original it follows the original procedure on english-verbs instead, beside the posterior.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from wuglab import analysis, datasets, inference, models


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


def original(workers: int) -> None:
    """What the fragment grammar stores as the original procedure goes on, and in the posterior."""
    model, corpus = models.FragmentGrammar(), datasets.load("english-verbs")
    runs = {
        f"Original, sweep {n:,}": {"original": True, "warmup": n - 1, "draws": 1}
        for n in (12, 1000)
    }
    runs |= {"Original, by default": {"original": True}, "The posterior": {}}
    print("| Run | Tables of `V` | P(*wugged*) |\n|---|--:|--:|")
    for name, options in runs.items():
        fit = inference.fit(model, corpus, keep=32, workers=workers, **options)
        tables = fit.posterior["tables"].sel(restaurant="V").mean().item()
        regular = analysis.wug_test(fit).set_index("inflection").loc["ed", "probability"]
        print(f"| {name} | {tables:,.0f} | {regular:.3f} |", flush=True)


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--childes", type=Path, help="English transcripts: a folder or an archive")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--original", action="store_true")
    arguments = parser.parse_args()
    if arguments.original:
        original(arguments.workers)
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
