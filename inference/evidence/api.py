"""`log_evidence`: choose the method, and spend the effort."""

from __future__ import annotations

import warnings
from functools import partial
from typing import TYPE_CHECKING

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
from .result import ADVICE, Evidence, pool
from .schedule import Schedule, plan

if TYPE_CHECKING:
    from .particles import Particles

FEWEST_PARTICLES, MOST_PARTICLES = 12, 1000
MAX_UNITS = 20_000_000
MAX_GENERIC_UNITS = 100_000
"""Each particle of the generic kernel holds a record for every unit."""
RUN_WORK, PARALLEL_WORK = 1e6, 5e6
"""In word updates, about a microsecond each: what a run gets, and what repays new processes."""


def log_evidence(
    model: GrammarModel,
    corpus: Corpus,
    seating: str = "by_type",
    *,
    seed: int = 0,
    grammar: Grammar | None = None,
    vocabulary: str | None = None,
    particles: int | None = None,
    runs: int = 8,
    kernel: str | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> Evidence:
    """The log marginal likelihood, with `.estimate` and `.standard_error`.

    Full parsing has a closed form. Other theories take `runs` independent runs of sequential Monte
    Carlo, each with `particles` particles: by default from 1,000 on a tiny corpus down to 12.
    More particles cost time in proportion, and are the way to a smaller error.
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
    seed, runs = require_whole("seed", seed, 0), require_whole("runs", runs, 4)
    particles = None if particles is None else require_whole("particles", particles, 2)
    workers = None if workers is None else require_whole("workers", workers)
    best = best_kernel(model)
    kernel = best if kernel is None else kernel
    require_one_of("kernel", kernel, *dict.fromkeys([best, GENERIC]))
    grammar = base_grammar(model, corpus, grammar, vocabulary)
    if kernel == CLOSED_FORM:
        from ..closed_form.fits import ParsingFit

        exact = ParsingFit(model, corpus, grammar, seating).log_evidence
        return Evidence(exact, 0.0, model, corpus, grammar, seating, kernel)

    from . import smc

    population = _population(kernel, model, corpus, grammar, seating)
    planning, *streams = np.random.default_rng(seed).spawn(runs + 1)
    schedule = plan(corpus, grammar, population.units, planning)
    work = _work(schedule, len(corpus) if kernel == COMPILED else len(population.units))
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
    estimate += population.offset
    if not converged:
        message = f"the evidence of {model.name} has NOT converged: {ADVICE}"
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return Evidence(
        estimate, error, model, corpus, grammar, seating, kernel, totals, count, seed, converged
    )


def _population(
    kernel: str, model: GrammarModel, corpus: Corpus, grammar: Grammar, seating: str
) -> Particles:
    from .particles import CompiledParticles, GenericParticles

    units = corpus.n_tokens if seating == "by_token" else len(corpus)
    if units > (limit := MAX_UNITS if kernel == COMPILED else MAX_GENERIC_UNITS):
        whose = model.name if kernel == COMPILED else "a program of your own"
        raise InputError(
            f"the evidence of {whose} takes at most {limit:,} "
            f"{seating.removeprefix('by_')}s, and this corpus has {units:,}; use a sample"
        )
    population = CompiledParticles if kernel == COMPILED else GenericParticles
    return population(model, corpus, grammar, seating)


def _work(schedule: Schedule, most_moved: int) -> float:
    """One particle's cost in word updates. It is counted, not timed, so that a seed decides all."""
    present = np.cumsum([len(batch) for batch in schedule.batches])
    swept = np.minimum(present, most_moved)[schedule.sweeps].sum()
    return float(150 * len(present) + present[-1] + swept)
