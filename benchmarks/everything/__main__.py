"""Time every public function and command on a small input and on ten times the usual one.

python benchmarks/everything [JOB ...] [--page docs/speed.md]
"""

import argparse
import gc
import inspect
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from inputs import Inputs
from jobs import JOBS, left_out

HEADER = """\
| Job | Names | Small, cold | Small, warm | Large, cold | Large, warm | Peak MB | Compiling |
|---|---|--:|--:|--:|--:|--:|--:|
"""
SIZES = ("small", "large")


def needs(title: str) -> list[str]:
    """The inputs of a job."""
    return list(inspect.signature(JOBS[title].run).parameters)


def make_inputs(titles: list[str], folder: Path) -> None:
    """Write the files that these jobs read."""
    inputs = Inputs(folder, folder.name == "large", folder)
    for name in {name for title in titles for name in needs(title)}:
        getattr(inputs, name)


def measure(title: str, folder: Path, result: Path) -> None:
    """Run a job twice in this process, which is new."""
    seconds = []
    for _ in ("cold", "warm"):
        with tempfile.TemporaryDirectory() as out:
            inputs = Inputs(folder, folder.name == "large", Path(out))
            arguments = [getattr(inputs, name) for name in needs(title)]
            started = time.process_time() if seconds else 0.0
            JOBS[title].run(*arguments)
            seconds.append(time.process_time() - started)
            del inputs, arguments
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    result.write_text(json.dumps({"seconds": seconds, "peak": megabytes, "compiled": compiled()}))


def compiled() -> bool:
    """Whether this process compiled a kernel that it could not find on disk."""
    kernels = (own for own in gc.get_objects() if type(own).__name__ == "CPUDispatcher")
    return any(own.stats.cache_path and own.stats.cache_misses for own in kernels)


def in_new_process(title: str, folder: Path, empty_cache: bool = False) -> Any:
    """What `measure` finds."""
    with tempfile.TemporaryDirectory() as scratch:
        result = Path(scratch) / "result.json"
        settings = {"OMP_NUM_THREADS": "1"} | ({"NUMBA_CACHE_DIR": scratch} if empty_cache else {})
        command = [sys.executable, __file__, title, "--measure", folder, result]
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{title} failed on the {folder.name} input:\n{done.stderr[-2000:]}")
        return json.loads(result.read_text())


def row(title: str, folder: Path, compiling: bool) -> str:
    """One job's line of the table."""
    runs = []
    for size in SIZES if set(needs(title)) - {"out"} else SIZES[:1]:
        found = in_new_process(title, folder / size)
        runs.append(in_new_process(title, folder / size) if found["compiled"] else found)
    seconds = [f"{own:.{2 if own < 10 else 0}f}" for run in runs for own in run["seconds"]]
    extra = ""
    if compiling and JOBS[title].compiles:
        first = in_new_process(title, folder / "small", empty_cache=True)
        extra = f"{first['seconds'][0] - runs[0]['seconds'][0]:.0f}"
    names = ", ".join(f"`{own.split('.')[1]}`" for own in JOBS[title].names if "." in own)
    cells = [title, names, *[*seconds, "", ""][:4], f"{runs[-1]['peak']:,.0f}", extra]
    return f"| {' | '.join(cells)} |\n"


def update(page: Path, rows: dict[str, str]) -> None:
    """Put these rows in the page's table, and keep those of the jobs that did not run."""
    from wuglab.datasets.files import write_text

    before, after = page.read_text("utf-8").split(HEADER)
    table = re.match(r"(\|.*\n)*", after)[0]
    rows = {line.split("|")[1].strip(): line for line in table.splitlines(keepends=True)} | rows
    body = "".join(rows[title] for title in JOBS if title in rows)
    write_text(page, before + HEADER + body + after.removeprefix(table))


def main() -> None:
    """Print the table, a row at a time."""
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Jobs: {', '.join(JOBS)}")
    parser.add_argument("jobs", nargs="*", metavar="JOB", help="the start of a job's name")
    parser.add_argument("--page", type=Path, help="write the rows into the table on this page")
    parser.add_argument("--inputs", type=Path, help="keep the generated inputs in this folder")
    parser.add_argument("--processes", type=int, default=2, help="jobs that run at once")
    parser.add_argument("--compiling", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--measure", nargs=2, type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        return measure(options.jobs[0], *options.measure)
    if missing := left_out():
        sys.exit(f"no job times {', '.join(missing)}")
    for start in options.jobs:
        if not any(title.startswith(start) for title in JOBS):
            parser.error(f"no job's name starts with {start!r}")
    titles = [title for title in JOBS if title.startswith(tuple(options.jobs or [""]))]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.processes) as pool:
        folder = options.inputs or Path(scratch)
        # A process inherits its parent's peak of memory, so another makes the inputs.
        with ProcessPoolExecutor(options.processes) as makers:
            list(makers.map(partial(make_inputs, titles), [folder / size for size in SIZES]))
        print(HEADER, end="")
        # The commands come last and take longest, so they start first.
        running = {t: pool.submit(row, t, folder, options.compiling) for t in reversed(titles)}
        for title, future in running.items():
            print(future.exception() or future.result().rstrip(), flush=True)
            if options.page and not future.exception():
                update(options.page, {title: future.result()})
    sys.exit(any(future.exception() for future in running.values()))


if __name__ == "__main__":
    main()
