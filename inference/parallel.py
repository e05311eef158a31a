"""Independent jobs on this machine's cores or on a Dask cluster, through joblib."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import joblib
from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

from ..datasets.errors import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")


def run_jobs(
    function: Callable[[Job], Result],
    jobs: Sequence[Job],
    *,
    workers: int | None = None,
    threads: bool = False,
) -> Iterator[Result]:
    """Yield `function(job)` for each job, in order. `workers` defaults to every core.

    Ask for threads only if the work frees the GIL and runs no Pyro program. A job carries its own
    seed and changes nothing that it is given, so that it may run anywhere, or twice.
    """
    if workers is not None and workers < 1:
        raise InputError(f"workers must be at least 1, not {workers}")
    parallel = joblib.Parallel(
        n_jobs=1 if len(jobs) == 1 else workers or -1,
        prefer="threads" if threads else "processes",
        return_as="generator",
        batch_size=1,
        max_nbytes=None,
    )
    yield from parallel(joblib.delayed(function)(job) for job in jobs)


@contextmanager
def progress_bar(title: str, total: int, show: bool = True) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, and a function that advances it."""
    console = Console(stderr=True)
    live = show and (console.is_terminal or console.is_jupyter)
    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    with Progress(*columns, console=console, disable=not live, transient=True) as bar:
        task = bar.add_task(title.replace("[", r"\["), total=total)
        yield lambda steps: bar.advance(task, steps)
