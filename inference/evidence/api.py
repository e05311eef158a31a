"""`log_evidence`: choose the method, and spend the effort."""

from __future__ import annotations

import warnings
from dataclasses import replace
from functools import partial

import numpy as np

from ...datasets.corpus import Corpus
from ...datasets.errors import InputError, excerpt
from ...datasets.grammar import Grammar
from ...models.base import require_one_of, require_whole
from ...models.exemplars import Exemplars
from ...models.grammar_model import GrammarModel
from ..diagnostics import ConvergenceWarning
from ..grammar.api import CLOSED_FORM, COMPILED, GENERIC, SEATINGS, base_grammar, best_kernel
from ..parallel import progress_bar, run_jobs
from .result import ROUGHEST_LOSS, Evidence, pool
from .schedule import Schedule, plan

FEWEST_PARTICLES, MOST_PARTICLES = 12, 1000
MAX_UNITS = 20_000_000
MAX_GENERIC_UNITS = 100_000
"""Each particle of the generic kernel holds a record for every unit."""
RUN_WORK, PARALLEL_WORK = 1e6, 5e6
"""In word updates, about a microsecond each: what a run gets, and what repays new processes."""
FEW_TOKENS = 30
"""Up to here, particles are more exact than annealing in the same time."""
WIDEST_SCATTER = 5.0
"""Particles by token whose runs scatter by more nats have missed most ways to store the words."""
LEAST_SWEEPS = 50


def log_evidence(
    model: GrammarModel,
    corpus: Corpus,
    seating: str = "by_token",
    *,
    seed: int = 0,
    grammar: Grammar | None = None,
    vocabulary: str | None = None,
    sweeps: int | None = None,
    particles: int | None = None,
    runs: int | None = None,
    kernel: str | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> Evidence:
    """The log marginal likelihood, with `.estimate` and `.standard_error`.

    Full parsing has a closed form. The other built-in theories take 4 `runs` of annealing, each of
    so many `sweeps`: by default enough for an error of one nat, if that takes under a minute or so.
    Tiny corpora, seating by type and programs of your own take 8 runs of
    sequential Monte Carlo, each with so many `particles`. Giving either number chooses its method.
    More of them cost time in proportion, and are the way to a smaller error.
    """
    if not isinstance(model, GrammarModel):
        raise InputError(f"expected a grammar model like FullListing(), not {excerpt(model)}")
    if isinstance(model, Exemplars):
        raise InputError(
            f"{model.name} is an estimator with no prior, so it has no evidence; "
            "compare it on held-out words with analysis.cross_validate"
        )
    if not isinstance(corpus, Corpus):
        raise InputError(f"log_evidence takes a Corpus of trees, not {excerpt(corpus)}")
    require_one_of("seating", seating, *SEATINGS)
    seed = require_whole("seed", seed, 0)
    runs = None if runs is None else require_whole("runs", runs, 4)
    sweeps = None if sweeps is None else require_whole("sweeps", sweeps, LEAST_SWEEPS)
    particles = None if particles is None else require_whole("particles", particles, 2)
    workers = None if workers is None else require_whole("workers", workers)
    best = best_kernel(model)
    kernel = best if kernel is None else kernel
    require_one_of("kernel", kernel, *dict.fromkeys([best, GENERIC]))
    if sweeps and particles:
        raise InputError("give sweeps, for annealing, or particles, but not both")
    anneals = kernel == COMPILED and seating == "by_token"
    if sweeps and not anneals and kernel != CLOSED_FORM:
        raise InputError("sweeps are for the built-in theories by token; give particles here")
    grammar = base_grammar(model, corpus, grammar, vocabulary)
    result = Evidence(0.0, 0.0, model, corpus, grammar, seating, kernel, seed=seed)
    if kernel == CLOSED_FORM:
        from ..closed_form.fits import ParsingFit

        result = replace(result, estimate=ParsingFit(model, corpus, grammar, seating).log_evidence)
    else:
        _require_room(result)
        if anneals and (sweeps or (not particles and corpus.n_tokens > FEW_TOKENS)):
            result = _by_annealing(result, sweeps, runs or 4, workers, progress)
        else:
            result = _by_particles(result, particles, runs or 8, workers, progress)
    result = _with_lost_mass(result)
    if not result.converged:
        message = f"the evidence of {model.name} has NOT converged: {result.doubt}"
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return result


def _by_annealing(
    blank: Evidence, sweeps: int | None, runs: int, workers: int | None, progress: bool
) -> Evidence:
    from ..trees.kernel import TreeKernel
    from .annealing import anneal
    from .prices import PricedChain

    kernel = TreeKernel(blank.model, blank.corpus, blank.grammar, blank.seating)
    rng = np.random.default_rng(blank.seed)
    title = f"Evidence of {blank.model.name}" if progress else None
    found = anneal(PricedChain(kernel, rng), sweeps, runs, rng, workers, title)
    return replace(blank, **found._asdict())


def _by_particles(
    blank: Evidence, particles: int | None, runs: int, workers: int | None, progress: bool
) -> Evidence:
    from . import smc
    from .particles import CompiledParticles, GenericParticles

    model, corpus, is_compiled = blank.model, blank.corpus, blank.kernel == COMPILED
    kind = CompiledParticles if is_compiled else GenericParticles
    population = kind(model, corpus, blank.grammar, blank.seating)
    planning, *streams = np.random.default_rng(blank.seed).spawn(runs + 1)
    schedule = plan(corpus, blank.grammar, population.units, planning)
    work = _work(schedule, len(corpus) if is_compiled else len(population.units))
    count = particles or int(np.clip(RUN_WORK / work, FEWEST_PARTICLES, MOST_PARTICLES))
    if workers is None and runs * count * work < PARALLEL_WORK:
        workers = 1
    increments, job = [], partial(smc.run, population, schedule, count)
    with progress_bar(f"Evidence of {model.name}", runs, progress) as advance:
        for result in run_jobs(job, streams, workers=workers):
            increments.append(result)
            advance(1)
    if not np.isfinite(increments).all():
        raise InputError(f"{model.name} gives this corpus probability zero")
    estimate, error, converged = pool(np.array(increments))
    totals = tuple(float(run.sum() + population.offset) for run in increments)
    is_narrow = blank.seating == "by_type" or bool(np.std(totals, ddof=1) <= WIDEST_SCATTER)
    return replace(
        blank,
        estimate=estimate + population.offset,
        standard_error=error,
        runs=totals,
        particles=count,
        converged=converged and is_narrow,
    )


def _with_lost_mass(result: Evidence) -> Evidence:
    from .lost_mass import lost_mass, most_recurrences

    # Full parsing has no tables, and a program of one's own may re-enter one in any grammar.
    needed = {CLOSED_FORM: 2, COMPILED: 1, GENERIC: 0}[result.kernel]
    if most_recurrences(result.grammar) < needed:
        return result
    rng = np.random.default_rng([result.seed, 1])
    lost, error = lost_mass(result.model, result.grammar, result.corpus.n_tokens, rng)
    converged = result.converged and error <= ROUGHEST_LOSS
    return replace(result, lost_mass=lost, lost_mass_error=error, converged=converged)


def _require_room(blank: Evidence) -> None:
    corpus, is_compiled = blank.corpus, blank.kernel == COMPILED
    units = corpus.n_tokens if blank.seating == "by_token" else len(corpus)
    if units > (limit := MAX_UNITS if is_compiled else MAX_GENERIC_UNITS):
        whose = blank.model.name if is_compiled else "a program of your own"
        raise InputError(
            f"the evidence of {whose} takes at most {limit:,} "
            f"{blank.seating.removeprefix('by_')}s, and this corpus has {units:,}; use a sample"
        )


def _work(schedule: Schedule, most_moved: int) -> float:
    """One particle's cost in word updates. It is counted, not timed, so that a seed decides all."""
    present = np.cumsum([len(batch) for batch in schedule.batches])
    swept = np.minimum(present, most_moved)[schedule.sweeps].sum()
    return float(150 * len(present) + present[-1] + swept)
