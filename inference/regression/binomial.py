"""A binomial regression with an intercept and a slope for each language.

Each language's likelihood L has a fixed normal approximation, N(estimate | coefficients, V). The
approximation only proposes: every move is corrected by the weight w = L / approximation, so the
chain is exact however poor it is. Symmetric 2 × 2 matrices are written (a, b, c) for [a b; b c].
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..numerics.jit import compiled, helper, inline
from .slices import Floats, log_sd_prior, slice_move

Symmetric = tuple[float, float, float]
Affine = tuple[float, float, float, float, float]
"""A mean, and the lower Cholesky factor of a covariance."""

MOVES = ("language", "joint")
ALL_MOVES = 15
LANGUAGE, ELLIPSE, POPULATION, JOINT = 1, 2, 4, 8

_T_DEGREES = 10.0
_WINDOW = 2.0
_PASSES = 3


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
    prior_variances: Floats
    sd_scale: float
    lkj: float


class State(NamedTuple):
    """One draw."""

    population: Floats
    """The two log sds, the correlation's inverse tanh, the intercept and the slope."""
    coefficients: Floats
    log_likelihoods: Floats


class _Evidence(NamedTuple):
    problem: Problem
    approximations: Floats
    mean: Floats
    """The conditional distribution of the population's mean, as an `Affine`."""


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
        redraw_population(state.population, _Evidence(problem, known, mean), rng)
    if moves & JOINT:
        evidence = _Evidence(problem, problem.approximations, mean)
        acceptance[1] = move_jointly(state, trial, evidence, rng)
    return acceptance


@helper
def redraw_language(problem: Problem, state: State, at: int, rng: np.random.Generator) -> bool:
    """Propose a language's coefficients from a t, shaped like their approximate conditional.

    With z their standard score there, accept with w' N(z') t(z) / (w N(z) t(z')).
    """
    frame = _conditional(state.population, problem.approximations[at])
    a, b = state.coefficients[at, 0], state.coefficients[at, 1]
    # A chi-square with an even number of degrees of freedom is a sum of exponentials.
    chi_square = 0.0
    for _ in range(int(_T_DEGREES) // 2):
        chi_square += 2 * rng.standard_exponential()
    stretch = math.sqrt(_T_DEGREES / chi_square)
    u, v = stretch * rng.standard_normal(), stretch * rng.standard_normal()
    new_a, new_b = _place(frame, u, v)
    old_u, old_v = _standardize(frame, a, b)
    likelihood = _log_likelihood(problem, at, new_a, new_b)
    ratio = likelihood - _log_approximation(problem, at, new_a, new_b) + _log_normal_over_t(u, v)
    ratio -= state.log_likelihoods[at] - _log_approximation(problem, at, a, b)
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
    population = state.population
    sd, other, rho = math.exp(population[0]), math.exp(population[1]), math.tanh(population[2])
    frame = population[3], population[4], sd, other * rho, other / math.cosh(population[2])
    u, v = _standardize(frame, state.coefficients[at, 0], state.coefficients[at, 1])
    du, dv = rng.standard_normal(), rng.standard_normal()
    level = state.log_likelihoods[at] - rng.standard_exponential()
    angle = 2 * math.pi * rng.random()
    low, high = angle - 2 * math.pi, angle
    while high - low > 1e-12:
        cos, sin = math.cos(angle), math.sin(angle)
        a, b = _place(frame, u * cos + du * sin, v * cos + dv * sin)
        likelihood = _log_likelihood(problem, at, a, b)
        if likelihood >= level:
            _set(state, at, a, b, likelihood)
            return
        low, high = (angle, high) if angle < 0 else (low, angle)
        angle = low + (high - low) * rng.random()


@helper
def redraw_population(population: Floats, evidence: _Evidence, rng: np.random.Generator) -> None:
    """Slice-sample the covariance with the mean integrated out, then draw the mean exactly.

    With V = 0 and the coefficients as estimates, this is a Gibbs move. The coordinates take their
    turns from a random start in a random direction, which makes the move reversible.
    """
    current = _log_marginal(population, 0, evidence)
    first, direction = int(3 * rng.random()), 1 + int(2 * rng.random())
    for turn in range(3 * _PASSES):
        at = (first + direction * turn) % 3
        current = _slice(population, at, current, _WINDOW, evidence, rng)
    mean = evidence.mean
    frame = mean[0], mean[1], mean[2], mean[3], mean[4]
    population[3], population[4] = _place(frame, rng.standard_normal(), rng.standard_normal())


@helper
def move_jointly(state: State, trial: State, evidence: _Evidence, rng: np.random.Generator) -> bool:
    """Redraw the population under the approximation, and carry every language along.

    Each keeps its standard score in its approximate conditional, so the proposal is reversible for
    the approximate posterior. Accept with the product of w' / w. This move crosses the funnel.
    """
    problem, ratio = evidence.problem, 0.0
    for at in range(5):
        trial.population[at] = state.population[at]
    redraw_population(trial.population, evidence, rng)
    for at in range(len(problem.weak)):
        a, b, known = state.coefficients[at, 0], state.coefficients[at, 1], evidence.approximations
        u, v = _standardize(_conditional(state.population, known[at]), a, b)
        new_a, new_b = _place(_conditional(trial.population, known[at]), u, v)
        _set(trial, at, new_a, new_b, _log_likelihood(problem, at, new_a, new_b))
        ratio += trial.log_likelihoods[at] - _log_approximation(problem, at, new_a, new_b)
        ratio -= state.log_likelihoods[at] - _log_approximation(problem, at, a, b)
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
        frame = _conditional(population, problem.approximations[at])
        a, b = _place(frame, scores[at, 0], scores[at, 1])
        _set(state, at, a, b, _log_likelihood(problem, at, a, b))
    return state


@helper
def _log_likelihood(problem: Problem, language: int, a: float, b: float) -> float:
    value = a * problem.successes[language, 0] + b * problem.successes[language, 1]
    for row in range(problem.starts[language], problem.starts[language + 1]):
        logit = a + b * problem.x[row]
        value -= problem.total[row] * (max(logit, 0.0) + math.log(1.0 + math.exp(-abs(logit))))
    return float(value)


@helper
def _log_marginal(population: Floats, changed: int, evidence: _Evidence) -> float:
    """The covariance's log density, if each estimate is normal with it plus its own V."""
    problem, rows = evidence.problem, evidence.approximations
    a, b, c = _covariance(population)
    value = log_sd_prior(population[0], problem.sd_scale)
    value += log_sd_prior(population[1], problem.sd_scale)
    value -= 2 * problem.lkj * math.log(math.cosh(population[2]))
    p, q, r = 1 / problem.prior_variances[0], 0.0, 1 / problem.prior_variances[1]
    g, h, growth = 0.0, 0.0, 1.0
    for at in range(len(rows)):
        x, y = rows[at, 0], rows[at, 1]
        spread = a + rows[at, 2], b + rows[at, 3], c + rows[at, 4]
        i, j, k = _inverse(spread)
        p, q, r, g, h = p + i, q + j, r + k, g + i * x + j * y, h + j * x + k * y
        value -= 0.5 * (i * x * x + 2 * j * x * y + k * y * y)
        growth *= _determinant(spread)
        if not 1e-100 < growth < 1e100:
            value, growth = value - 0.5 * math.log(growth), 1.0
    i, j, k = _inverse((p, q, r))
    mean, determinant = evidence.mean, _determinant((p, q, r))
    mean[0], mean[1] = i * g + j * h, j * g + k * h
    mean[2], mean[3], mean[4] = math.sqrt(i), j / math.sqrt(i), 1 / math.sqrt(r)
    return float(value + 0.5 * (g * mean[0] + h * mean[1] - math.log(growth * determinant)))


_slice = slice_move(_log_marginal)


@helper
def _conditional(population: Floats, approximation: Floats) -> Affine:
    """The normal that the population and one language's approximation give its coefficients."""
    a, b, c = _covariance(population)
    own = approximation[2], approximation[3], approximation[4]
    spread = a + own[0], b + own[1], c + own[2]
    i, j, k = _inverse(spread)
    gain = a * i + b * j, a * j + b * k, b * i + c * j, b * j + c * k
    x, y = approximation[0] - population[3], approximation[1] - population[4]
    sd = math.sqrt(gain[0] * own[0] + gain[1] * own[1])
    determinant = a * c / math.cosh(population[2]) ** 2 * _determinant(own) / _determinant(spread)
    return (
        population[3] + gain[0] * x + gain[1] * y,
        population[4] + gain[2] * x + gain[3] * y,
        sd,
        (gain[0] * own[1] + gain[1] * own[2]) / sd,
        math.sqrt(determinant) / sd,
    )


@inline
def _log_approximation(problem: Problem, language: int, a: float, b: float) -> float:
    row = problem.approximations[language]
    i, j, k = _inverse((row[2], row[3], row[4]))
    x, y = a - row[0], b - row[1]
    return float(-0.5 * (i * x * x + 2 * j * x * y + k * y * y))


@inline
def _log_normal_over_t(u: float, v: float) -> float:
    square = u * u + v * v
    return 0.5 * ((_T_DEGREES + 2) * math.log1p(square / _T_DEGREES) - square)


@inline
def _set(state: State, language: int, a: float, b: float, likelihood: float) -> None:
    state.coefficients[language, 0], state.coefficients[language, 1] = a, b
    state.log_likelihoods[language] = likelihood


@inline
def _covariance(population: Floats) -> Symmetric:
    sd, other = math.exp(population[0]), math.exp(population[1])
    return sd * sd, sd * other * math.tanh(population[2]), other * other


@inline
def _determinant(matrix: Symmetric) -> float:
    return matrix[0] * matrix[2] - matrix[1] * matrix[1]


@inline
def _inverse(matrix: Symmetric) -> Symmetric:
    scale = 1 / _determinant(matrix)
    return scale * matrix[2], -scale * matrix[1], scale * matrix[0]


@inline
def _place(frame: Affine, u: float, v: float) -> tuple[float, float]:
    return frame[0] + frame[2] * u, frame[1] + frame[3] * u + frame[4] * v


@inline
def _standardize(frame: Affine, a: float, b: float) -> tuple[float, float]:
    u = (a - frame[0]) / frame[2]
    return u, (b - frame[1] - frame[3] * u) / frame[4]
