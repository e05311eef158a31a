"""A normal regression with nested group effects, all of its effects integrated out.

Every effect multiplies a column of the design, so all that the data say is in the Gram matrix G of
[design, response]. In units of σ², an effect of column j with prior variance v integrates out by

    G ← G − G[j] G[j]ᵀ / (G[j, j] + 1 / v),    with a factor (1 + v G[j, j])^−½.

Systems are reduced and summed into languages, and those into the population. What remains is the
exact density of the standard deviations and the simplexes, whatever its shape.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..numerics.jit import compiled, helper, inline
from .slices import Floats, log_sd_prior, slice_move

Ints = NDArray[np.int64]

# A fit without residuals would otherwise drive σ to zero.
_LEAST_LOG_SIGMA = -12.0
_LOG_SD_WINDOW, _STICK_WINDOW = 3.0, 2.0


class Problem(NamedTuple):
    """A position holds the log sds of systems, of languages and of the residual, then sticks."""

    rows: Floats
    """The design without its monotonic factors, and last the mean response; sorted by system."""
    weights: Floats
    """How many observations each row stands for."""
    within: float
    """The sum of squares of the observations about their rows' means."""
    level: Ints
    simplex_of: Ints
    """For each column, the simplex whose mo(level) multiplies it, or -1."""
    system_starts: Ints
    language_starts: Ints
    """The first system of each language."""
    system_terms: int
    """How many of the first columns have an effect by system."""
    language_terms: int
    simplexes: int
    steps: int
    prior_sds: Floats
    sd_scale: float
    concentration: float


class Grid(NamedTuple):
    """A proposal on two coordinates that is flat within each cell of a square grid."""

    corner: Floats
    spacing: Floats
    log_weights: Floats
    cumulative: Floats


class _Work(NamedTuple):
    problem: Problem
    simplex: Floats
    mo: Floats
    grams: Floats
    """Of each system."""
    sums: Floats
    """The Gram matrices being reduced: a system's, a language's, the population's."""
    pivots: Floats
    """For each effect, its row of G as it was integrated out, and last its precision."""
    row: Floats
    variances: Floats


@compiled
def sweep(problem: Problem, position: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Slice-sample each coordinate, then draw the effects. Returns them and the simplexes.

    The effects come language by language, each after its systems, and the population's last.
    """
    work = _workspace(problem)
    current = _log_density(position, len(position), work)
    for at in range(len(position)):
        width = _LOG_SD_WINDOW if at < _count_sds(problem) else _STICK_WINDOW
        current = _slice(position, at, current, width, work, rng)
    effects = np.empty(len(work.pivots))
    _draw_effects(work, math.exp(position[_count_sds(problem) - 1]), effects, rng)
    return effects, work.simplex


@compiled
def jump(
    problem: Problem, position: Floats, grid: Grid, rng: np.random.Generator
) -> tuple[Floats, bool]:
    """Propose both of two coordinates afresh from a grid, then draw the effects.

    With p the density and q the weight of a point's cell, accept with p' q / (p q'). Returns the
    effects, and whether the proposal was accepted.
    """
    work, side = _workspace(problem), len(grid.log_weights)
    chance, low, high = rng.random(), 0, side * side - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if grid.cumulative[middle] < chance else (low, middle)
    trial = np.empty(2)
    for axis, cell in enumerate((low // side, low % side)):
        trial[axis] = grid.corner[axis] + (cell + rng.random()) * grid.spacing[axis]
    i = math.floor((position[0] - grid.corner[0]) / grid.spacing[0])
    j = math.floor((position[1] - grid.corner[1]) / grid.spacing[1])
    ratio = grid.log_weights[i, j] if 0 <= i < side and 0 <= j < side else -math.inf
    ratio -= _log_density(position, len(position), work) + grid.log_weights[low // side, low % side]
    accepted = ratio + _log_density(trial, 0, work) > -rng.standard_exponential()
    if accepted:
        position[0], position[1] = trial[0], trial[1]
    else:
        _log_density(position, 0, work)
    effects = np.empty(len(work.pivots))
    _draw_effects(work, math.exp(position[1]), effects, rng)
    return effects, accepted


@compiled
def log_densities(problem: Problem, positions: Floats) -> Floats:
    """The log posterior density of each position, up to a constant."""
    work, values = _workspace(problem), np.empty(len(positions))
    for at in range(len(positions)):
        values[at] = _log_density(positions[at], positions.shape[1], work)
    return values


@compiled
def _workspace(problem: Problem) -> _Work:
    systems, languages = len(problem.system_starts) - 1, len(problem.language_starts) - 1
    size = problem.rows.shape[1]
    effects = systems * problem.system_terms + languages * problem.language_terms + size - 1
    return _Work(
        problem,
        np.empty((problem.simplexes, problem.steps)),
        np.empty((problem.simplexes + 1, problem.steps + 1)),
        np.empty((systems, size * (size + 1) // 2)),
        np.empty((3, size * (size + 1) // 2)),
        np.empty((effects, size + 1)),
        np.empty(size),
        np.empty(_count_sds(problem)),
    )


@inline
def _count_sds(problem: Problem) -> int:
    return problem.system_terms + problem.language_terms + 1


@inline
def _break_sticks(position: Floats, work: _Work) -> float:
    """Set the simplexes and mo(). A Dirichlet's sticks are beta; return their log density."""
    problem, at, total = work.problem, _count_sds(work.problem), 0.0
    steps, alpha = problem.steps, problem.concentration
    for level in range(steps + 1):
        work.mo[problem.simplexes, level] = 1.0
    for term in range(problem.simplexes):
        left = 1.0
        work.mo[term, 0] = 0.0
        for step in range(steps):
            stick = 1.0
            if step < steps - 1:
                stick = position[at]
                at += 1
                if not 0.0 < stick < 1.0:
                    return -math.inf
                total += (alpha - 1) * math.log(stick)
                total += (alpha * (steps - 1 - step) - 1) * math.log1p(-stick)
            work.simplex[term, step] = left * stick
            left *= 1.0 - stick
            work.mo[term, step + 1] = steps * (1.0 - left)
    return total


@inline
def _fill_grams(work: _Work) -> None:
    """Gram matrices are symmetric, so only their lower triangles are kept, row after row."""
    problem, row = work.problem, work.row
    for system in range(len(work.grams)):
        gram = work.grams[system]
        for at in range(len(gram)):
            gram[at] = 0.0
        for r in range(problem.system_starts[system], problem.system_starts[system + 1]):
            for i in range(len(row)):
                row[i] = problem.rows[r, i] * work.mo[problem.simplex_of[i], problem.level[r]]
            _add_outer(gram, row, len(row), problem.weights[r])


@inline
def _add_outer(gram: Floats, row: Floats, size: int, factor: float) -> None:
    for i in range(size):
        scaled = factor * row[i]
        # A system has nothing in the columns of the other parts of speech.
        if scaled != 0.0:
            start = i * (i + 1) // 2
            for j in range(i + 1):
                gram[np.uint64(start + j)] += scaled * row[j]


@inline
def _integrate(gram: Floats, column: int, variance: float, pivot: Floats) -> float:
    """Integrate out one effect, and return the factor by which it grows the determinant."""
    size = len(pivot) - 1
    for i in range(size):
        high, low = max(i, column), min(i, column)
        pivot[i] = gram[np.uint64(high * (high + 1) // 2 + low)]
    pivot[size] = pivot[column] + 1.0 / variance
    _add_outer(gram, pivot, size, -1.0 / pivot[size])
    return float(pivot[size] * variance)


@helper
def _log_density(position: Floats, changed: int, work: _Work) -> float:
    problem, sds = work.problem, _count_sds(work.problem)
    inner, outer, log_sigma = problem.system_terms, problem.language_terms, position[sds - 1]
    total = _break_sticks(position, work)
    if total == -math.inf or log_sigma < _LEAST_LOG_SIGMA:
        return -math.inf
    if changed >= sds:
        _fill_grams(work)
    variances = work.variances
    for at in range(sds):
        total += log_sd_prior(position[at], problem.sd_scale)
        variances[at] = math.exp(2 * (position[at] - log_sigma))

    system, language, population = work.sums[0], work.sums[1], work.sums[2]
    effect, cells = 0, len(population)
    for at in range(cells):
        population[at] = 0.0
    for number in range(len(problem.language_starts) - 1):
        growth = 1.0
        for at in range(cells):
            language[at] = 0.0
        for member in range(problem.language_starts[number], problem.language_starts[number + 1]):
            for at in range(cells):
                system[at] = work.grams[member, at]
            for term in range(inner):
                growth *= _integrate(system, term, variances[term], work.pivots[effect])
                effect += 1
            for at in range(cells):
                language[at] += system[at]
            if growth > 1e100:
                total, growth = total - 0.5 * math.log(growth), 1.0
        for term in range(outer):
            growth *= _integrate(language, term, variances[inner + term], work.pivots[effect])
            effect += 1
        for at in range(cells):
            population[at] += language[at]
        total -= 0.5 * math.log(growth)
    precision = math.exp(-2 * log_sigma)
    for column in range(len(problem.prior_sds)):
        variance = problem.prior_sds[column] ** 2 * precision
        total -= 0.5 * math.log(_integrate(population, column, variance, work.pivots[effect]))
        effect += 1
    observations = 0.0
    for weight in problem.weights:
        observations += weight
    squares = max(population[cells - 1], 0.0) + problem.within
    return float(total - observations * log_sigma - 0.5 * squares * precision)


_slice = slice_move(_log_density)


@helper
def _draw_effects(work: _Work, sigma: float, effects: Floats, rng: np.random.Generator) -> None:
    """An exact draw, in the reverse of the order in which the effects were integrated out."""
    problem, columns = work.problem, len(work.problem.prior_sds)
    system, language, population = work.sums[0], work.sums[1], work.sums[2]
    for column in range(columns):
        population[column] = 0.0
    end = _draw_level(work, columns, population, population, len(effects), sigma, effects, rng)
    for number in range(len(problem.language_starts) - 2, -1, -1):
        terms = problem.language_terms
        end = _draw_level(work, terms, population, language, end, sigma, effects, rng)
        for _ in range(problem.language_starts[number], problem.language_starts[number + 1]):
            end = _draw_level(
                work, problem.system_terms, language, system, end, sigma, effects, rng
            )


@helper
def _draw_level(
    work: _Work,
    terms: int,
    above: Floats,
    totals: Floats,
    end: int,
    sigma: float,
    effects: Floats,
    rng: np.random.Generator,
) -> int:
    """Draw one group's effects, given each column's total coefficient in the groups above it."""
    columns = len(work.problem.prior_sds)
    for column in range(columns):
        totals[column] = above[column]
    for term in range(terms - 1, -1, -1):
        end -= 1
        pivot = work.pivots[end]
        residual, precision = pivot[columns], pivot[columns + 1]
        for column in range(columns):
            residual -= pivot[column] * totals[column]
        effects[end] = residual / precision + sigma * rng.standard_normal() / math.sqrt(precision)
        totals[term] += effects[end]
    return end
