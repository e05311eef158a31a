"""Independent jobs on this machine's cores or on a Dask cluster, through joblib."""

import signal
import sys
import threading
import time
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
        for job in jobs:
            with _interrupts_deferred() if threads else nullcontext():
                result = function(job)
            yield result
        return
    parallel = joblib.Parallel(
        n_jobs=workers or -1,
        prefer="threads" if threads else "processes",
        return_as="generator",
        batch_size=1,
        max_nbytes=None,
    )
    yield from parallel(joblib.delayed(_run_job)(function, job, threads) for job in jobs)


def side_by_side(function: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    """Yield the results of jobs that each start parallel work of their own, such as fits.

    One such job fills one machine, so they run in turn. A cluster takes them all at once, each
    whole on a worker, if there are enough of them to occupy half its threads.
    """
    backend, _ = joblib.parallel.get_active_backend()
    spread = hasattr(backend, "client") and 2 * len(jobs) >= joblib.effective_n_jobs(-1)
    return run_jobs(function, jobs) if spread else map(function, jobs)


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


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    """Hold Ctrl-C until the block ends: numba can crash if it comes between Python and a kernel."""
    main = threading.current_thread() is threading.main_thread()
    if not main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    caught = []
    signal.signal(signal.SIGINT, lambda *_: caught.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if caught:
        raise KeyboardInterrupt


def _run_job(function: Callable[[Job], Result], job: Job, threads: bool) -> Result:
    # A Dask worker may have several threads, and Pyro's handler stack is shared between them.
    with nullcontext() if threads else _one_program:
        # The jobs already fill the cores, so any that this one starts run in turn.
        _thread.in_job = True
        try:
            return function(job)
        finally:
            _thread.in_job = False


def announce(message: str, show: bool = True) -> None:
    """A line of progress on standard error, for steps that are worth a place in a log."""
    if show:
        print(message, file=sys.stderr, flush=True)


@contextmanager
def progress_bar(title: str, total: int, show: bool = True) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, and a function that advances it."""
    console = Console(stderr=True)
    live = show and (console.is_terminal or console.is_jupyter)
    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    bar = Progress(*columns, console=console, transient=True)
    task, started = bar.add_task(title.replace("[", r"\["), total=total), time.monotonic()

    def advance(steps: int) -> None:
        bar.advance(task, steps)
        # A bar leaves an empty output behind in a notebook, so quick jobs show none.
        if live and time.monotonic() - started > 0.5:
            bar.start()

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()
