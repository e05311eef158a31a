"""Time `wuglab past-tense` and `wuglab development`, start-up and figures included.

python benchmarks/past_tense.py --childes BROWN_FOLDER

Without a CHILDES folder, development runs on growing samples of english-verbs.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def seconds(*arguments: object) -> float:
    """The wall time of one command that writes all of its results."""
    with tempfile.TemporaryDirectory() as out:
        command = [Path(sys.executable).with_name("wuglab"), *map(str, arguments), "--out", out]
        start = time.perf_counter()
        done = subprocess.run([*map(str, command)], capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(done.stderr)
        return time.perf_counter() - start


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--childes", type=Path, help="English transcripts: a folder or an archive")
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    source = [arguments.childes] if arguments.childes else []
    jobs = {
        "`wuglab past-tense`": (["past-tense"], 20),
        "`wuglab development`, 43 months by five models": (["development", *source], 120),
    }
    # One month compiles the kernels, if they are not cached yet.
    seconds("development", "--last-month", 18, "--model", "fragment-grammar", "--draws", 1)
    print("| Job | Seconds | Target |\n|---|---|---|")
    for job, (command, target) in jobs.items():
        took = seconds(*command, "--workers", arguments.workers)
        print(f"| {job} | {took:.1f} | {target} |", flush=True)


if __name__ == "__main__":
    main()
