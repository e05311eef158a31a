"""The evidence by token: annealing between the posterior and one seating, in both directions.

The log evidence falls with a price at the rate of the mean count that pays it. So it is the plain
seating's log probability, plus the integral of that count over each price. A chain lags behind a
moving price: on the way up its integral is too large on average, and on the way down too small
(Grosse, Ghahramani and Adams, 2015). While the lag is short the two err alike, each by half the
variance of a run (Jarzynski, 1997), and their mean is right.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from ..grammar.automaton import Floats
from ..parallel import run_jobs
from .prices import TOP_PRICE, PricedChain

PILOT_SHARE, WARMUP_SHARE, EVEN_SHARE = 0.12, 0.08, 0.1
"""Of a run's sweeps: the length of a pilot run, that of a warm-up, and those spread evenly."""
FEWEST_SWEEPS = 20
STAGES = 16
"""A run is cut into this many parts to estimate its variance."""
ASYMMETRY = 0.05
"""The share of the gap between the directions that is not trusted to cancel."""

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
    error: float
    converged: bool
    runs: tuple[float, ...]


def anneal(
    chain: PricedChain,
    sweeps: int,
    runs: int,
    rng: Generator,
    workers: int | None,
    advance: Callable[[int], None],
) -> Annealed:
    """Two pilot runs find where prices must move slowly, and the others measure."""

    def make_runs(ladder: Ladder, count: int) -> list[Run]:
        jobs, made = list(enumerate(rng.spawn(count))), []
        for run in run_jobs(partial(_run, chain, ladder), jobs, workers=workers, threads=True):
            made.append(run)
            advance(1)
        return made

    steps = max(FEWEST_SWEEPS, int(PILOT_SHARE * sweeps / len(chain.legs)))
    lowest = 0.3 / chain.kernel.corpus.n_tokens
    even = np.append(0.0, np.geomspace(lowest, TOP_PRICE, steps))
    ladder = _spaced(even, *make_runs([even] * len(chain.legs), 2), sweeps)
    made, widths = make_runs(ladder, runs), np.concatenate([np.diff(leg) for leg in ladder])
    work = np.array([np.concatenate(run.counts) * widths for run in made])
    integral, error, converged = combine(work)
    plain, plain_error = chain.log_plain(rng)
    return Annealed(
        plain + integral,
        float(np.hypot(error, plain_error)),
        converged and all(run.arrived for run in made),
        tuple((plain + work.sum(axis=1)).tolist()),
    )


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
    noise = 2 * np.sqrt(variance * share)
    stuck = max(0.0, gap - 2 * variance - 2 * noise)
    of_mean = max(variance, gap - noise) * share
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


def _spaced(even: Floats, up: Run, down: Run, sweeps: int) -> Ladder:
    """Prices at which each sweep loses about as much to its lag (Sivak and Crooks, 2012).

    A step of the pilots lost its width times their gap, and at least its width times the fall in
    the count. The best number of sweeps for it goes with the square root of that.
    """
    lengths, blur = [], len(even) / 40
    for rising, falling in zip(up.counts, down.counts, strict=True):
        fall = -np.gradient((rising + falling) / 2)
        gap, fall = (gaussian_filter1d(x * np.diff(even), blur) for x in (rising - falling, fall))
        lengths.append(np.sqrt(np.maximum(np.abs(gap), np.abs(fall))))
    shares = np.array(lengths) + EVEN_SHARE * (np.mean(lengths) or 1.0)
    ladder = []
    for leg in shares * sweeps / shares.sum():
        reached = np.append(0.0, leg.cumsum())
        rungs = np.linspace(0.0, reached[-1], max(FEWEST_SWEEPS, round(reached[-1])) + 1)
        ladder.append(np.interp(rungs, reached, even))
    return ladder
