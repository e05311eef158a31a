"""Time learning curves beside scikit-learn and TiMBL, and the CHAT reader beside pylangacq.

    python benchmarks/categories.py BROWN [--timbl PROGRAM]

BROWN is the Brown corpus of CHILDES, as a folder or an archive. Times are CPU seconds on one core.
Each peer is handed the vectors of every stage, and the time to make those is added to its own.
"""

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pylangacq
from sklearn.neighbors import NearestNeighbors

from wuglab import analysis, datasets
from wuglab.analysis.categories import CategoryExperiment, Learner

LEARNER = Learner("both")
TIMBL_SECONDS = 10


class Problem(NamedTuple):
    """One stage as a peer takes it: only stored words, and only queries that have a cue."""

    vectors: Any
    labels: Any
    queries: Any
    own: Any
    """Each query's own row among the vectors, or -1."""
    asked: Any


def cpu_seconds(job: Callable[[], object], repeats: int = 1) -> float:
    def clock() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    times = []
    for _ in range(repeats):
        start = clock()
        job()
        times.append(clock() - start)
    return min(times)


def memories(speech: datasets.Speech) -> list[Any]:
    experiment = CategoryExperiment(speech)
    stages = experiment.contexts.stages(range(len(experiment.stages)))
    return [next(experiment.memories([LEARNER], stage)) for stage in stages]


def as_problem(memory: Any) -> Problem:
    vectors = memory.stored[memory.cues].T.tocsr().astype(float)
    queries = memory.queries[:, memory.cues].astype(float)
    stored = np.flatnonzero((np.diff(vectors.indptr) > 0) & (memory.stage.labels >= 0))
    asked = np.flatnonzero(np.diff(queries.indptr) > 0)
    row = np.full(vectors.shape[0], -1)
    row[stored] = np.arange(len(stored))
    own = row[memory.query_words[asked]]
    return Problem(vectors[stored], memory.stage.labels[stored], queries[asked], own, asked)


def nearest_others(problem: Problem, count: int) -> tuple[Any, Any]:
    """scikit-learn's distances and rows of the nearest words that are not the query's own."""
    search = NearestNeighbors(n_neighbors=count + 1, metric="cosine", algorithm="brute")
    distances, rows = search.fit(problem.vectors).kneighbors(problem.queries)
    others = np.argsort(rows == problem.own[:, None], axis=1, kind="stable")[:, :count]
    return np.take_along_axis(distances, others, 1), np.take_along_axis(rows, others, 1)


def agreement(memory: Any, problem: Problem) -> tuple[int, int]:
    """Answers equal to scikit-learn's, and answers compared: all that have no tie."""
    distances, rows = nearest_others(problem, 2)
    clear = distances[:, 1] - distances[:, 0] > 1e-9
    same = memory.classify()[problem.asked] == problem.labels[rows[:, 0]]
    return int(same[clear].sum()), int(clear.sum())


def timbl_seconds(program: str, problems: list[Problem]) -> tuple[float, int]:
    """Its time and its answers until it is done or stopped: it gives only a few answers a second.

    Writing its files is not timed, and it is spared leaving out each query's own word.
    """

    def write(path: Path, matrix: Any, labels: Any) -> None:
        rows = zip(matrix.toarray().astype(int).tolist(), labels, strict=True)
        path.write_text("".join(f"{','.join(map(str, row))},c{label}\n" for row, label in rows))

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (TIMBL_SECONDS, TIMBL_SECONDS))

    total, answered = 0.0, 0
    with tempfile.TemporaryDirectory() as folder:
        train, test, answers = (Path(folder, name) for name in ("train", "test", "answers"))
        for problem in problems:
            write(train, problem.vectors, problem.labels)
            write(test, problem.queries, [0] * len(problem.asked))
            options = ["-mC", "-w0", "-k1", "+vS", "-N", str(problem.vectors.shape[1])]
            command = [program, *options, "-f", str(train), "-t", str(test), "-o", str(answers)]
            run = partial(subprocess.run, command, capture_output=True, preexec_fn=limit)
            total += cpu_seconds(run)
            done = len(answers.read_text().splitlines())
            answered += done
            if done < len(problem.asked):
                break
    return total, answered


def run_seconds(command: list[str]) -> float:
    return cpu_seconds(lambda: subprocess.run(command, check=True, capture_output=True))


def curve_rows(name: str, speech: datasets.Speech, timbl: str | None) -> None:
    ours = cpu_seconds(lambda: analysis.category_learning(speech, [LEARNER], workers=1), 3)
    shared = cpu_seconds(lambda: memories(speech), 3)
    stages = memories(speech)
    problems = list(map(as_problem, stages))
    theirs = cpu_seconds(lambda: [nearest_others(one, 1) for one in problems], 2)
    same, compared = np.sum(list(map(agreement, stages, problems)), axis=0)
    job = f"One curve, {name}, {len(stages)} stages"
    print_row(job, ours, "scikit-learn", theirs + shared, f"{same:,} of {compared:,}")
    if timbl:
        theirs, answered = timbl_seconds(timbl, problems)
        asked = sum(len(one.asked) for one in problems)
        print_row(
            job, ours, f"TiMBL, stopped at {answered:,} of {asked:,} answers", theirs + shared
        )


def print_row(job: str, ours: float, peer: str = "", theirs: float = 0, agreed: str = "") -> None:
    rival = f"{peer} | {theirs:.2f} s | {theirs / ours:.1f}×" if peer else " | | "
    print(f"| {job} | {ours:.2f} s | {rival} | {agreed} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("brown", type=Path)
    parser.add_argument("--timbl", help="TiMBL's program; it runs on Eve, the smallest child")
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "mor/word misalignment")
    print("| Job | wuglab | Peer | Its time | Ratio | Untied answers that agree |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.brown
        if folder.is_file():
            shutil.unpack_archive(folder, scratch)
            folder = Path(scratch)
        read, kept = datasets.read_tagged, []
        ours = cpu_seconds(lambda: kept.append(read(folder)))
        speech = kept[0]
        for child in ("Eve", "Adam", "Sarah"):
            curve_rows(child, speech.of_child(child), arguments.timbl if child == "Eve" else None)
        curve_rows("all children", speech, None)
        sarah = speech.of_child("Sarah")
        grid = cpu_seconds(lambda: analysis.category_learning(sarah, workers=1))
        print_row("Full grid, Sarah", grid)
        theirs = cpu_seconds(lambda: pylangacq.read_chat(str(folder), strict=False).tokens())
        print_row("Read the corpus", ours, "pylangacq", theirs)
        command = [str(Path(sys.executable).with_name("wuglab")), "categories", str(folder)]
        options = ["--child", "Sarah", "--out", str(Path(scratch, "out"))]
        print_row("The command, Sarah, with mixture and figures", run_seconds(command + options))


if __name__ == "__main__":
    main()
