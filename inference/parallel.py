"""Independent jobs on this machine's cores or on a Dask cluster, through joblib."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, TypeVar

import joblib
from rich.console import Console
from rich.progress import Progress, TimeElapsedColumn

from ..datasets.errors import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")

_thread = threading.local()
_one_program = threading.Lock()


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
    if len(jobs) <= 1 or workers == 1 or getattr(_thread, "in_job", False):
        yield from map(function, jobs)
        return
    parallel = joblib.Parallel(
        n_jobs=workers or -1,
        prefer="threads" if threads else "processes",
        return_as="generator",
        batch_size=1,
        max_nbytes=None,
    )
    yield from parallel(joblib.delayed(_run_job)(function, job, threads) for job in jobs)


@contextmanager
def cluster(scheduler: Any) -> Iterator[Any]:
    """Run the block's parallel work on Dask, given a scheduler's address, a cluster or a client."""
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("a cluster needs Dask: install wuglab with its extra [dask]") from error
    try:
        opened = nullcontext(scheduler) if isinstance(scheduler, Client) else Client(scheduler)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {scheduler}: {error}") from error
    with opened as client, joblib.parallel_config(backend="dask", client=client):
        yield client


def _run_job(function: Callable[[Job], Result], job: Job, threads: bool) -> Result:
    # A Dask worker may have several threads, and Pyro's handler stack is shared between them.
    with nullcontext() if threads else _one_program:
        # The jobs already fill the cores, so any that this one starts run in turn.
        _thread.in_job = True
        try:
            return function(job)
        finally:
            _thread.in_job = False


@contextmanager
def progress_bar(title: str, total: int, show: bool = True) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, and a function that advances it."""
    console = Console(stderr=True)
    live = show and (console.is_terminal or console.is_jupyter)
    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    with Progress(*columns, console=console, disable=not live, transient=True) as bar:
        task = bar.add_task(title.replace("[", r"\["), total=total)
        yield lambda steps: bar.advance(task, steps)
