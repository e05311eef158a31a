"""A binomial regression with an intercept and a slope for each language.

Each language's likelihood L has a fixed normal approximation, N(estimate | coefficients, V). The
approximation only proposes: every move is corrected by the weight w = L / approximation, so the
chain is exact however poor it is.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..numerics.jit import compiled, helper, inline
from .population import (
    Evidence,
    Priors,
    conditional,
    distribution,
    log_approximation,
    place,
    redraw_population,
    standardize,
)
from .slices import Floats

MOVES = ("language", "joint")
ALL_MOVES = 15
LANGUAGE, ELLIPSE, POPULATION, JOINT = 1, 2, 4, 8

_T_DEGREES = 10.0


class Problem(NamedTuple):
    """The rows, merged by language and fragmentation, and the priors."""

    x: Floats
    total: Floats
    starts: NDArray[np.int64]
    successes: Floats
    """Each language's sums of correct, and of correct times x."""
    approximations: Floats
    """Each language's estimate, and the three numbers of V."""
    weak: NDArray[np.bool_]
    """Languages with so few errors, or successes, that the approximation may be poor."""
    priors: Priors


class State(NamedTuple):
    """One draw."""

    population: Floats
    """The two log sds, the correlation's inverse tanh, the intercept and the slope."""
    coefficients: Floats
    log_likelihoods: Floats


@compiled
def sweep(problem: Problem, state: State, moves: int, rng: np.random.Generator) -> Floats:
    """Make each of the `moves` in place, and return the acceptance rates of `MOVES`."""
    languages = len(problem.weak)
    acceptance, mean, known = np.zeros(2), np.empty(5), np.zeros((languages, 5))
    trial = State(np.empty(5), np.empty((languages, 2)), np.empty(languages))
    for language in range(languages):
        if moves & LANGUAGE:
            acceptance[0] += redraw_language(problem, state, language, rng) / languages
        if moves & ELLIPSE and problem.weak[language]:
            slice_language(problem, state, language, rng)
        known[language, 0] = state.coefficients[language, 0]
        known[language, 1] = state.coefficients[language, 1]
    if moves & POPULATION:
        redraw_population(state.population, Evidence(problem.priors, known, mean), rng)
    if moves & JOINT:
        evidence = Evidence(problem.priors, problem.approximations, mean)
        acceptance[1] = move_jointly(problem, state, trial, evidence, rng)
    return acceptance


@helper
def redraw_language(problem: Problem, state: State, at: int, rng: np.random.Generator) -> bool:
    """Propose a language's coefficients from a t, shaped like their approximate conditional.

    With z their standard score there, accept with w' N(z') t(z) / (w N(z) t(z')).
    """
    known = problem.approximations[at]
    frame = conditional(state.population, known)
    a, b = state.coefficients[at, 0], state.coefficients[at, 1]
    # A chi-square with an even number of degrees of freedom is a sum of exponentials.
    chi_square = 0.0
    for _ in range(int(_T_DEGREES) // 2):
        chi_square += 2 * rng.standard_exponential()
    stretch = math.sqrt(_T_DEGREES / chi_square)
    u, v = stretch * rng.standard_normal(), stretch * rng.standard_normal()
    new_a, new_b = place(frame, u, v)
    old_u, old_v = standardize(frame, a, b)
    likelihood = _log_likelihood(problem, at, new_a, new_b)
    ratio = likelihood - log_approximation(known, new_a, new_b) + _log_normal_over_t(u, v)
    ratio -= state.log_likelihoods[at] - log_approximation(known, a, b)
    ratio -= _log_normal_over_t(old_u, old_v)
    if not ratio > -rng.standard_exponential():
        return False
    _set(state, at, new_a, new_b, likelihood)
    return True


@helper
def slice_language(problem: Problem, state: State, at: int, rng: np.random.Generator) -> None:
    """Elliptical slice sampling under the population's normal (Murray, Adams and MacKay 2010).

    It uses no approximation and never rejects.
    """
    frame = distribution(state.population)
    u, v = standardize(frame, state.coefficients[at, 0], state.coefficients[at, 1])
    du, dv = rng.standard_normal(), rng.standard_normal()
    level = state.log_likelihoods[at] - rng.standard_exponential()
    angle = 2 * math.pi * rng.random()
    low, high = angle - 2 * math.pi, angle
    while high - low > 1e-12:
        cos, sin = math.cos(angle), math.sin(angle)
        a, b = place(frame, u * cos + du * sin, v * cos + dv * sin)
        likelihood = _log_likelihood(problem, at, a, b)
        if likelihood >= level:
            _set(state, at, a, b, likelihood)
            return
        low, high = (angle, high) if angle < 0 else (low, angle)
        angle = low + (high - low) * rng.random()


@helper
def move_jointly(
    problem: Problem, state: State, trial: State, evidence: Evidence, rng: np.random.Generator
) -> bool:
    """Redraw the population under the approximation, and carry every language along.

    Each keeps its standard score in its approximate conditional, so the proposal is reversible for
    the approximate posterior. Accept with the product of w' / w. This move crosses the funnel.
    """
    ratio = 0.0
    for at in range(5):
        trial.population[at] = state.population[at]
    redraw_population(trial.population, evidence, rng)
    for at in range(len(problem.weak)):
        a, b = state.coefficients[at, 0], state.coefficients[at, 1]
        known = evidence.approximations[at]
        u, v = standardize(conditional(state.population, known), a, b)
        new_a, new_b = place(conditional(trial.population, known), u, v)
        _set(trial, at, new_a, new_b, _log_likelihood(problem, at, new_a, new_b))
        ratio += trial.log_likelihoods[at] - log_approximation(known, new_a, new_b)
        ratio -= state.log_likelihoods[at] - log_approximation(known, a, b)
    if not ratio > -rng.standard_exponential():
        return False
    for at in range(5):
        state.population[at] = trial.population[at]
    for at in range(len(problem.weak)):
        a, b = trial.coefficients[at, 0], trial.coefficients[at, 1]
        _set(state, at, a, b, trial.log_likelihoods[at])
    return True


@compiled
def start(problem: Problem, population: Floats, scores: Floats) -> State:
    """The state whose coefficients have these standard scores in their approximate conditionals."""
    state = State(population, np.empty(scores.shape), np.empty(len(scores)))
    for at in range(len(scores)):
        frame = conditional(population, problem.approximations[at])
        a, b = place(frame, scores[at, 0], scores[at, 1])
        _set(state, at, a, b, _log_likelihood(problem, at, a, b))
    return state


@helper
def _log_likelihood(problem: Problem, language: int, a: float, b: float) -> float:
    value = a * problem.successes[language, 0] + b * problem.successes[language, 1]
    for row in range(problem.starts[language], problem.starts[language + 1]):
        logit = a + b * problem.x[row]
        value -= problem.total[row] * (max(logit, 0.0) + math.log(1.0 + math.exp(-abs(logit))))
    return float(value)


@inline
def _log_normal_over_t(u: float, v: float) -> float:
    square = u * u + v * v
    return 0.5 * ((_T_DEGREES + 2) * math.log1p(square / _T_DEGREES) - square)


@inline
def _set(state: State, language: int, a: float, b: float, likelihood: float) -> None:
    state.coefficients[language, 0], state.coefficients[language, 1] = a, b
    state.log_likelihoods[language] = likelihood
