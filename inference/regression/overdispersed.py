"""The moves of the overdispersed accuracy regression.

Cells' effects are tied to each other and to their language's coefficients, so they all move at
once, in the standard scores of a `Frame`. Each move is corrected by the exact density.
"""

import math
from typing import NamedTuple

import numpy as np

from ..numerics.jit import compiled, helper
from .beta_binomial import CELLS, DISPERSION, INTERCEPT, SLOPE, Point, Rows, evaluate
from .frames import Frame, Guide, frame_at, from_scores, pull_back, to_scores
from .population import (
    Evidence,
    Priors,
    conditional,
    distribution,
    log_approximation,
    redraw_population,
    standardize,
)
from .slices import Floats, log_sd_prior, slice_move

MOVES = ("dispersion", "scale", "effects", "joint")
DISPERSIONS, SDS, SCALES, EFFECTS, POPULATION, JOINT = 1, 2, 4, 8, 16, 32
ALL_MOVES = 63

_MOST_LEAPS = 12
_WINDOW = 3.0
_SCALE_ACCEPTANCE, _EFFECT_ACCEPTANCE = 0.4, 0.8
_FEW_EFFECTS = 200
"""With no more, a frame is cheap enough to try all three scales in every round."""


class Language(NamedTuple):
    """What stays fixed for one language."""

    rows: Rows
    guide: Guide
    priors: Priors
    rounds: int
    """How often an iteration makes the language's moves."""


@compiled
def update_language(
    language: Language,
    point: Point,
    population: Floats,
    steps: Floats,
    moves: int,
    gain: float,
    acceptance: Floats,
    rng: np.random.Generator,
) -> tuple[Point, Frame]:
    """Make the `moves`, and add their chances of acceptance to `acceptance`.

    `steps` has the log step of the three scales and of the leaps. Warmup tunes them by `gain`.
    """
    size, left = len(point.position), language.rounds
    while True:
        if moves & DISPERSIONS:
            point, chance = redraw_dispersion(language, point, rng)
            acceptance[0] += chance / language.rounds
        if moves & SDS and size > CELLS:
            redraw_sds(point.position, language.priors, rng)
        frame = frame_at(language.rows, language.guide, point.position, population)
        first, count = (DISPERSION, 1) if size == CELLS else (0, 3)
        if size > _FEW_EFFECTS:
            first, count = int(3 * rng.random()), 1
        for at in range(first, first + count if moves & SCALES else 0):
            step = math.exp(steps[at]) * rng.standard_normal()
            point, frame, chance = move_scale(language, point, frame, population, at, step, rng)
            steps[at] += gain * (chance - _SCALE_ACCEPTANCE)
            acceptance[1] += chance / (count * language.rounds)
        if moves & EFFECTS:
            point, chance = move_effects(language, point, frame, population, steps[3], rng)
            steps[3] = min(steps[3] + gain * (chance - _EFFECT_ACCEPTANCE), 1.0)
            acceptance[2] += chance / language.rounds
        left -= 1
        if not left:
            return point, frame


@compiled
def redraw_dispersion(
    language: Language, point: Point, rng: np.random.Generator
) -> tuple[Point, float]:
    """Propose the dispersion's logit by a Newton step plus noise, with the effects held.

    With q that normal proposal, accept with p' q(back) / (p q(forth)).
    """
    precision, priors = language.guide.dispersion_precision, language.priors
    position, noise = point.position.copy(), rng.standard_normal()
    position[DISPERSION] = _newton_step(point, priors, precision) + noise / math.sqrt(precision)
    new = evaluate(language.rows, position)
    back = point.position[DISPERSION] - _newton_step(new, priors, precision)
    ratio = new.log_likelihood + _log_scale_prior(position, priors) - precision * back**2 / 2
    ratio -= point.log_likelihood + _log_scale_prior(point.position, priors) - noise**2 / 2
    chance = _chance(ratio)
    return new if rng.random() < chance else point, chance


@helper
def redraw_sds(position: Floats, priors: Priors, rng: np.random.Generator) -> None:
    """Slice-sample the two sds given the cells' effects. This is quick where the rows fix those."""
    for at in range(2):
        _slice(position, at, _log_scales_and_cells(position, at, priors), _WINDOW, priors, rng)


@compiled
def move_scale(
    language: Language,
    point: Point,
    frame: Frame,
    population: Floats,
    at: int,
    step: float,
    rng: np.random.Generator,
) -> tuple[Point, Frame, float]:
    """Move an sd or the dispersion by a random step, while the effects keep their scores.

    Accept with p' v' / (p v), where v is a frame's volume. This is quick where the rows say little.
    An sd steps in its own units, reflected at zero, since its logarithm can have a long tail; p is
    then a density in those units too.
    """
    scores = to_scores(frame, point.position)
    old = scores[at]
    scores[at] = old + step if at == DISPERSION else math.log(abs(math.exp(old) + step))
    new_frame = frame_at(language.rows, language.guide, scores, population)
    new = evaluate(language.rows, from_scores(new_frame, scores))
    ratio = log_density(new, population, language.priors) + new_frame.log_volume
    ratio += 0.0 if at == DISPERSION else old - scores[at]
    chance = _chance(ratio - log_density(point, population, language.priors) - frame.log_volume)
    return (new, new_frame, chance) if rng.random() < chance else (point, frame, chance)


@compiled
def move_effects(
    language: Language,
    point: Point,
    frame: Frame,
    population: Floats,
    log_step: float,
    rng: np.random.Generator,
) -> tuple[Point, float]:
    """Split Hamiltonian Monte Carlo on the scores (Shahbaba, Lan, Johnson and Neal 2014).

    Under a standard normal the path is a circle, and a quarter turn is an independent draw. What
    the posterior adds to that normal kicks the momentum. Accept with exp(the fall in energy).
    """
    step = math.exp(log_step) * (0.5 + rng.random())
    leaps = math.ceil(min(math.pi / 2 / step, _MOST_LEAPS))
    angle = min(step, math.pi / 2 / leaps)
    scores, momentum, new = to_scores(frame, point.position), np.zeros(len(point.position)), point
    ratio = -log_density(point, population, language.priors)
    for at in range(INTERCEPT, len(scores)):
        momentum[at] = rng.standard_normal()
        ratio += momentum[at] ** 2 / 2
    for leap in range(leaps + 1):
        force = new.gradient.copy()
        _add_prior_gradient(force, new.position, population)
        pull_back(frame, force)
        kick = angle if 0 < leap < leaps else angle / 2
        for at in range(INTERCEPT, len(scores)):
            momentum[at] += kick * (force[at] + scores[at])
        if leap < leaps:
            cos, sin = math.cos(angle), math.sin(angle)
            for at in range(INTERCEPT, len(scores)):
                z, p = scores[at], momentum[at]
                scores[at], momentum[at] = cos * z + sin * p, cos * p - sin * z
            new = evaluate(language.rows, from_scores(frame, scores))
    for at in range(INTERCEPT, len(scores)):
        ratio -= momentum[at] ** 2 / 2
    chance = _chance(ratio + log_density(new, population, language.priors))
    return new if rng.random() < chance else point, chance


@compiled
def draw_population(
    population: Floats, priors: Priors, approximations: Floats, rng: np.random.Generator
) -> Floats:
    """A new population, by a move that is reversible if the approximations are the truth."""
    new = population.copy()
    redraw_population(new, Evidence(priors, approximations, np.empty(5)), rng)
    return new


@compiled
def follow(
    language: Language, point: Point, frame: Frame, population: Floats
) -> tuple[Point, float]:
    """Carry a language to a new population, keeping its scores, and give log w' / w.

    w is the density of its rows and cells, over the frame's approximation of it.
    """
    own = conditional(population, frame.approximation)
    moved = Frame(frame.factor, frame.shifts, frame.approximation, own, 0.0)
    new = evaluate(language.rows, from_scores(moved, to_scores(frame, point.position)))
    return new, _log_weight(language, new, frame) - _log_weight(language, point, frame)


@compiled
def log_density(point: Point, population: Floats, priors: Priors) -> float:
    """One language's log posterior given the population, up to a constant."""
    position = point.position
    u, v = standardize(distribution(population), position[INTERCEPT], position[SLOPE])
    return point.log_likelihood + _log_scales_and_cells(position, 0, priors) - (u * u + v * v) / 2


@helper
def _log_weight(language: Language, point: Point, frame: Frame) -> float:
    position = point.position
    value = point.log_likelihood + _log_scales_and_cells(position, 0, language.priors)
    return value - log_approximation(frame.approximation, position[INTERCEPT], position[SLOPE])


@helper
def _log_scales_and_cells(position: Floats, changed: int, priors: Priors) -> float:
    value = _log_scale_prior(position, priors)
    for term in range(2):
        squares = 0.0
        for at in range(CELLS + term, len(position), 2):
            squares += position[at] ** 2
        value -= (len(position) - CELLS) / 2 * position[term]
        value -= squares * math.exp(-2 * position[term]) / 2
    return value


_slice = slice_move(_log_scales_and_cells)


@helper
def _log_scale_prior(position: Floats, priors: Priors) -> float:
    value = log_sd_prior(position[0], priors.sd_scale) + log_sd_prior(position[1], priors.sd_scale)
    logit = position[DISPERSION]
    return float(value + logit - (1 + priors.dispersion) * math.log1p(math.exp(logit)))


@helper
def _newton_step(point: Point, priors: Priors, precision: float) -> float:
    logit = point.position[DISPERSION]
    slope = point.gradient[DISPERSION] + 1 - (1 + priors.dispersion) / (1 + math.exp(-logit))
    return float(logit + min(max(slope / precision, -1.0), 1.0))


@helper
def _add_prior_gradient(gradient: Floats, position: Floats, population: Floats) -> None:
    frame = distribution(population)
    u, v = standardize(frame, position[INTERCEPT], position[SLOPE])
    gradient[INTERCEPT] -= (u - frame[3] * v / frame[4]) / frame[2]
    gradient[SLOPE] -= v / frame[4]
    for term in range(2):
        precision = math.exp(-2 * position[term])
        for at in range(CELLS + term, len(position), 2):
            gradient[at] -= precision * position[at]


@helper
def _chance(log_ratio: float) -> float:
    """A proposal whose density overflowed is never taken."""
    return math.exp(min(log_ratio, 0.0)) if math.isfinite(log_ratio) else 0.0
