"""The probability of one seating, with its discounts and concentrations integrated out."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import betaln, expit, gammaln, log_expit, logit, logsumexp

from ..grammar.automaton import Floats, Ints
from ..numerics import hyperparameters as hyper
from ..numerics.jit import compiled

WARMUP, DRAWS, REPEATS = 100, 400, 8
POINTS, SHARED_POINTS = 512, 96
"""How many values each process tries in a repeat: alone, or under as many of its shared priors."""
FREEDOM = 4.0
"""The proposals are Student's t, whose tails are heavier than any posterior's here."""


def integrate_hyperparameters(
    nodes: Any, seating: hyper.Histograms, rng: Generator
) -> tuple[float, float]:
    """The log integral and its standard error, by importance sampling around posterior draws.

    Given the shared nodes, the integral is a product over processes, each in two dimensions.
    """
    draws = _draw_posterior(nodes.copy(), seating, rng)[WARMUP:].T
    for node, family in enumerate(nodes["family"]):
        if family not in (hyper.FIXED, hyper.NORMAL):
            draws[node] = (logit if family == hyper.BETA else np.log)(draws[node])
    logs = np.array([_log_estimate(nodes, seating, draws, rng) for _ in range(REPEATS)])
    mean = float(np.logaddexp.reduce(logs) - np.log(REPEATS))
    return mean, float(np.exp(logs - mean).std(ddof=1) / np.sqrt(REPEATS))


def _log_estimate(nodes: Any, seating: hyper.Histograms, draws: Floats, rng: Generator) -> float:
    """Arrays have a row for each value of the shared nodes, and a column for a process's own."""
    processes, learned = len(seating.starts) - 1, nodes["family"] != hyper.FIXED
    values: list[Any] = list(nodes["value"])

    def propose(group: Ints, shape: tuple[int, int]) -> Any:
        """Give these nodes values, and return the log of prior over proposal."""
        if not len(group := group[learned[group]]):
            return np.zeros((1, 1))
        noise = rng.standard_t(FREEDOM, (len(group), *shape))
        scale = np.linalg.cholesky(np.atleast_2d(np.cov(draws[group])))
        points = np.tensordot(scale, noise, 1) + draws[group].mean(axis=1)[:, None, None]
        total = np.log(np.diag(scale)).sum() - _log_student(noise).sum(axis=0)
        for node, point in zip(group, points, strict=True):
            _, family, first, second = nodes[node]
            values[node] = _bounded(family, point)
            total = total + _log_prior(family, point, values[first], values[second])
        return total

    shared = np.arange(2 * processes, len(nodes))
    size = SHARED_POINTS if learned[shared].any() else POINTS
    total = propose(shared, (size, 1))[:, 0]
    for process in np.flatnonzero(np.diff(seating.starts)):
        own = np.array([process, processes + process])
        weights = propose(own, (1, size))
        pairs = np.column_stack(np.broadcast_arrays(*(np.ravel(values[node]) for node in own)))
        tables = seating._replace(starts=seating.starts[process : process + 2])
        weights = weights + _log_seatings(np.zeros(2, hyper.NODE), pairs, tables)
        total = total + logsumexp(weights, axis=1) - np.log(weights.shape[1])
    return float(logsumexp(total) - np.log(len(total)))


def _log_student(x: Floats) -> Any:
    scale = betaln(0.5, FREEDOM / 2) + np.log(FREEDOM) / 2
    return -(FREEDOM + 1) / 2 * np.log1p(x**2 / FREEDOM) - scale


def _bounded(family: int, point: Floats) -> Any:
    if family == hyper.BETA:
        return expit(point.clip(-100, 30))
    return point if family == hyper.NORMAL else np.exp(point.clip(-100, 100))


def _log_prior(family: int, point: Floats, p: Any, q: Any) -> Any:
    """The density on the unbounded scale."""
    if family == hyper.BETA:
        return p * log_expit(point) + q * log_expit(-point) - betaln(p, q)
    if family == hyper.GAMMA:
        return p * (point + np.log(q)) - q * _bounded(family, point) - gammaln(p)
    return -(((point - p) / q) ** 2) / 2 - np.log(q * np.sqrt(2 * np.pi))


@compiled
def _draw_posterior(nodes: Any, seating: hyper.Histograms, rng: Generator) -> Floats:
    draws = np.empty((WARMUP + DRAWS, len(nodes)))
    for draw in range(len(draws)):
        hyper.resample(nodes, seating, rng)
        for node in range(len(nodes)):
            draws[draw, node] = nodes[node].value
    return draws


@compiled
def _log_seatings(fixed: Any, pairs: Floats, seating: hyper.Histograms) -> Floats:
    """One process's tables under each pair of a discount and a concentration."""
    logs = np.empty(len(pairs))
    for at in range(len(pairs)):
        fixed[0].value, fixed[1].value = pairs[at, 0], pairs[at, 1]
        logs[at] = hyper.log_seating(fixed, seating)
    return logs
