"""Sequential Monte Carlo over a growing corpus (Chopin, 2002)."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.random import Generator

from ..grammar.automaton import Floats
from .particles import Particles
from .schedule import Schedule

LEAST_EFFECTIVE_SHARE = 0.7
"""Particles are resampled when their effective number falls below this share."""


def run(particles: Particles, schedule: Schedule, count: int, rng: Generator) -> Floats:
    """Each batch's log probability given those before. The product is unbiased for the evidence."""
    states = particles.start(count, rng)
    log_weights = np.full(count, -np.log(count))
    increments = np.empty(len(schedule.batches))
    for step, (units, sweep) in enumerate(zip(schedule.batches, schedule.sweeps, strict=True)):
        if step and 1 / np.exp(2 * log_weights).sum() < LEAST_EFFECTIVE_SHARE * count:
            _resample(particles, states, np.exp(log_weights), rng)
            log_weights[:] = -np.log(count)
        for at, state in enumerate(states):
            if step:
                state = states[at] = particles.move(state, sweep, rng)
            log_weights[at] += particles.add(state, units, rng)
        increments[step] = np.logaddexp.reduce(log_weights)
        log_weights -= increments[step]
    return increments


def _resample(particles: Particles, states: list[Any], weights: Floats, rng: Generator) -> None:
    """Systematic resampling in place, so that only a particle's second offspring is a copy."""
    count, running = len(states), np.cumsum(weights)
    points = (np.arange(count) + rng.random()) / count * running[-1]
    offspring = np.bincount(running[:-1].searchsorted(points, side="right"), minlength=count)
    parents = np.repeat(np.arange(count), np.maximum(offspring - 1, 0))
    for dead, parent in zip(np.flatnonzero(offspring == 0), parents, strict=True):
        states[dead] = particles.copy(states[parent])
