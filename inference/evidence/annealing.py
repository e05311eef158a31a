"""The evidence by token: annealing between the posterior and one seating, in both directions.

The log evidence falls with a price at the rate of the mean count that pays it. So it is the plain
seating's log probability, plus the integral of that count over each price. A chain lags behind a
moving price: on the way up its integral is too large on average, and on the way down too small
(Grosse, Ghahramani and Adams, 2015). While the lag is short the two err alike, each by half the
variance of a run (Jarzynski, 1997), and their mean is right.
"""

from __future__ import annotations

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from ..grammar.automaton import Floats
from ..parallel import progress_bar, run_jobs
from .prices import TOP_PRICE, PricedChain

FIRST_SWEEPS, AIM = 1000, 1.0
"""By default: the sweeps of a run at first, and the error to aim at."""
RUN_WORK, SWEEP_OVERHEAD = 4e7, 3000
"""In nodes of trees: the most that a run visits by default, and what any sweep costs besides. Work
is counted, not timed, so that a seed decides all."""
THREADED_WORK = 1000
"""A shorter sweep spends its time in Python, where threads only hinder each other."""
PILOT_SHARE, WARMUP_SHARE, EVEN_SHARE = 0.12, 0.08, 0.25
"""Of a run's sweeps: the length of a pilot run, that of a warm-up, and those spread evenly."""
FEWEST_SWEEPS = 20
STAGES = 16
"""A run is cut into this many parts to estimate its variance."""
ASYMMETRY = 0.25
"""The share of the gap between the directions that is not trusted to cancel. On simulated corpora,
the mean of short runs missed that of long ones by a tenth to a third of it."""

Ladder = list[Floats]
"""The rising prices of each leg, from zero."""


class Run(NamedTuple):
    """The count on each step of each leg's ladder, from the lowest price."""

    counts: list[Floats]
    arrived: bool
    """False if the top prices left a run that went up short of the plain seating."""


class Annealed(NamedTuple):
    """The estimate, and each run's own, up and down in turn."""

    estimate: float
    standard_error: float
    converged: bool
    runs: tuple[float, ...]
    sweeps: int


def anneal(
    chain: PricedChain,
    sweeps: int | None,
    runs: int,
    rng: Generator,
    workers: int | None,
    title: str | None,
) -> Annealed:
    """Make rounds of runs. Each learns from the one before where prices must move slowly.

    The first is a short pilot. Unless `sweeps` is given, a rough result calls for a longer round.
    With a `title` there are progress bars.
    """
    most = sweeps or int(RUN_WORK / (chain.kernel.work + SWEEP_OVERHEAD))
    sweeps = sweeps or FIRST_SWEEPS
    workers = 1 if workers is None and chain.kernel.work < THREADED_WORK else workers

    def make_runs(ladder: Ladder, count: int) -> list[Run]:
        jobs, made = list(enumerate(rng.spawn(count))), []
        label = f"{title}, {sum(len(leg) - 1 for leg in ladder):,} sweeps a run"
        with progress_bar(label, count, title is not None) as advance:
            for run in run_jobs(partial(_run, chain, ladder), jobs, workers=workers, threads=True):
                made.append(run)
                advance(1)
        return made

    plain, plain_error = chain.log_plain(rng)
    steps = max(FEWEST_SWEEPS, int(PILOT_SHARE * sweeps / len(chain.legs)))
    lowest = 0.3 / chain.kernel.corpus.n_tokens
    ladder = [np.append(0.0, np.geomspace(lowest, TOP_PRICE, steps))] * len(chain.legs)
    made = make_runs(ladder, 2)
    while True:
        ladder = _respaced(ladder, made, sweeps)
        made, widths = make_runs(ladder, runs), np.concatenate([np.diff(leg) for leg in ladder])
        work = np.array([np.concatenate(run.counts) * widths for run in made])
        integral, error, converged = combine(work)
        converged &= all(run.arrived for run in made)
        wanted = min(most, int(sweeps * max((error / AIM) ** 1.5, 1 if converged else 4)))
        if wanted < 2 * sweeps:
            totals = tuple((plain + work.sum(axis=1)).tolist())
            return Annealed(
                plain + integral, math.hypot(error, plain_error), converged, totals, sweeps
            )
        sweeps = wanted


def combine(work: Floats) -> tuple[float, float, bool]:
    """The integral, its standard error and whether to trust it, from terms by run and step.

    Even runs went up, and odd ones down. A short lag makes their gap equal to a run's variance.
    A gap well beyond that means that chains were stuck, and the truth may be anywhere within it.
    """
    stages = np.array([part.sum(axis=1) for part in np.array_split(work, STAGES, axis=1)])
    up, down = stages[:, 0::2], stages[:, 1::2]
    high, low = up.sum(axis=0).mean(), down.sum(axis=0).mean()
    variance = (up.var(axis=1, ddof=1) + down.var(axis=1, ddof=1)).sum() / 2
    gap, share = abs(high - low), (1 / up.shape[1] + 1 / down.shape[1]) / 4
    noise = 2 * np.sqrt(variance * share)  # The standard error of the gap.
    stuck = max(0.0, gap - 2 * variance - 3 * noise)
    of_mean = max(variance, gap - 2 * noise) * share
    error = np.sqrt(of_mean + (ASYMMETRY * gap) ** 2 + stuck**2 / 4)
    return float(high + low) / 2, float(error), bool(stuck <= max(1.0, gap / 2))


def _run(chain: PricedChain, ladder: Ladder, job: tuple[int, Generator]) -> Run:
    """A run up starts as a fit does, so a basin that the way down misses shows as a gap."""
    (number, rng), counts = job, list[Floats]()
    legs = list(zip(chain.legs, ladder, strict=True))
    if number % 2:
        state, _ = chain.walk(chain.plain(), legs[-1][0], np.full(FEWEST_SWEEPS, TOP_PRICE), rng)
        for leg, prices in reversed(legs):
            state, falling = chain.walk(state, leg, prices[:0:-1], rng)
            counts.insert(0, falling[::-1])
        return Run(counts, True)
    warmup = np.zeros(FEWEST_SWEEPS + int(WARMUP_SHARE * sum(map(len, ladder))))
    state, _ = chain.walk(chain.kernel.init(rng, number // 2), legs[0][0], warmup, rng)
    for leg, prices in legs:
        state, rising = chain.walk(state, leg, prices[:-1], rng)
        counts.append(rising)
    return Run(counts, not any(chain.count(state, leg) for leg in chain.legs))


def _respaced(ladder: Ladder, runs: list[Run], sweeps: int) -> Ladder:
    """Prices at which each sweep loses about as much to its lag (Sivak and Crooks, 2012).

    A step of these runs lost its width times their gap, and at least its width times the fall in
    the count. The best number of sweeps for it goes with the square root of that.
    """
    lengths = []
    for leg, prices in enumerate(ladder):
        up, down = (np.mean([run.counts[leg] for run in runs[way::2]], axis=0) for way in (0, 1))
        losses = np.array([up - down, np.gradient(up + down) / 2]) * np.diff(prices)
        smooth = gaussian_filter1d(losses, min(len(prices) / 30, 30))
        lengths.append(np.sqrt(np.abs(smooth).max(axis=0)))
    even = EVEN_SHARE * (np.concatenate(lengths).mean() or 1.0)
    reached = [np.append(0.0, (leg + even).cumsum()) for leg in lengths]
    total, spaced = sum(leg[-1] for leg in reached), []
    for running, prices in zip(reached, ladder, strict=True):
        steps = max(FEWEST_SWEEPS, round(sweeps * running[-1] / total))
        spaced.append(np.interp(np.linspace(0.0, running[-1], steps + 1), running, prices))
    return spaced
