"""`check`: run every test that applies to a model."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.random import Generator

from ...datasets.corpus import Corpus
from ...datasets.errors import InputError, excerpt
from ...models.base import require_one_of, require_whole
from ...models.exemplars import Exemplars
from ...models.grammar_model import GrammarModel
from ...models.interpreters import UnsupportedProgram
from ..enumeration import TooManySeatings
from ..generic.restaurants import Restaurants
from ..generic.vetting import require_bayesian, trace_program
from ..grammar.api import CLOSED_FORM, GENERIC, SEATINGS, best_kernel
from .examples import Examples, examples_for, without_recursion
from .exchangeability import check_exchangeability
from .findings import FAILED, PASSED, SKIPPED, CheckReport, Finding, judge
from .geweke import STEPS, geweke_gaps
from .posterior import closed_form_gaps, sampler_gaps

CROWDED = {"discount": 0.4, "concentration": 1.0}
"""Under the default priors a few words seldom share a table, which would leave little to test."""
DRAWS_PER_REPLICATE = 20


def check(
    model: GrammarModel,
    corpus: Corpus | None = None,
    *,
    vocabulary: str | None = None,
    kernel: str | None = None,
    draws: int = 4000,
    seed: int = 0,
) -> CheckReport:
    """Test a grammar theory, and the kernel that `fit` would give it, on a few words.

    The words are English, with the categories N, A and V. If the model names other categories or
    rules, pass a `corpus` to take words from. More `draws` find smaller faults. The
    `vocabulary` is as for `fit`.
    """
    if not isinstance(model, GrammarModel) or isinstance(model, Exemplars):
        require_bayesian(model)
    if corpus is not None and not isinstance(corpus, Corpus):
        raise InputError(f"corpus must be a Corpus, not {excerpt(corpus)}")
    best, draws = best_kernel(model), require_whole("draws", draws, 1000)
    if kernel not in (None, best, GENERIC):
        raise InputError(f"{model.name} runs on the kernel {best!r} or {GENERIC!r}, not {kernel!r}")
    if vocabulary is not None:
        require_one_of("vocabulary", vocabulary, "open", "closed")
    kernel, rng = kernel or best, np.random.default_rng(require_whole("seed", seed, 0))
    try:
        examples = examples_for(model, corpus, vocabulary)
        findings = {"program": _check_program(model, examples)}
        traceable = findings["program"].status == PASSED
        findings["exchangeability"] = _or_skip(check_exchangeability, model, examples, traceable)
        if any(finding.status == FAILED for finding in findings.values()):
            skipped = Finding(SKIPPED, "No sampler can be right until the fault above is mended.")
            findings.update(enumeration=skipped, Geweke=skipped)
        else:
            arguments = model, examples, kernel, draws, rng
            findings["enumeration"] = _check_enumeration(*arguments)
            findings["Geweke"] = _or_skip(_check_geweke, *arguments)
    except InputError as error:
        if corpus is not None:
            raise
        advice = "to check it on your own words, call check(model, corpus)"
        raise InputError(
            f"{model.name} does not suit the example words: {error}; {advice}"
        ) from None
    return CheckReport(repr(model), kernel, findings)


def _check_program(model: GrammarModel, examples: Examples) -> Finding:
    try:
        for corpus in examples.corpora:
            Restaurants(trace_program(model, corpus, examples.grammar))
    except UnsupportedProgram as error:
        return Finding(FAILED, f"{error}.")
    return Finding(PASSED, "The primitives make every choice, and each tree stays where drawn.")


def _check_enumeration(
    model: GrammarModel, examples: Examples, kernel: str, draws: int, rng: Generator
) -> Finding:
    gaps = []
    for corpus in examples.corpora:
        variant, grammar = model, examples.grammar
        if corpus is not examples.corpora[-1]:
            variant = _crowded(model)
            grammar = grammar.opened(**CROWDED) if grammar.open else grammar
        for seating in SEATINGS:
            with suppress(TooManySeatings):
                if kernel == CLOSED_FORM:
                    gaps += closed_form_gaps(variant, corpus, grammar, seating)
                else:
                    gaps += sampler_gaps(variant, corpus, grammar, seating, kernel, draws, rng)
    if not gaps:
        return Finding(SKIPPED, "Even these few words have too many seatings to list.")
    agreement = "On tiny corpora the fit agrees with the exact posterior, by type and by token."
    return judge(gaps, agreement, "enumeration")


def _check_geweke(
    model: GrammarModel, examples: Examples, kernel: str, draws: int, rng: Generator
) -> Finding:
    if kernel == CLOSED_FORM:
        return Finding(SKIPPED, "The posterior has a formula, so there is no sampler to test.")
    if (grammar := without_recursion(examples.grammar)) is None:
        raise InputError("every word of this grammar holds a category inside itself")
    replicates, variants = draws // DRAWS_PER_REPLICATE, (_crowded(model), model)
    gaps = [gap for one in variants for gap in geweke_gaps(one, grammar, kernel, replicates, rng)]
    agreement = (
        f"{2 * replicates} states that the program simulated have the program's log joint, and "
        f"keep their distribution through {STEPS} sweeps."
    )
    return judge(gaps, agreement, "the program")


def _crowded(model: GrammarModel) -> Any:
    own: Any = model
    return dataclasses.replace(own, **{k: v for k, v in CROWDED.items() if k in model.settings})


def _or_skip(test: Callable[..., Finding], *arguments: Any) -> Finding:
    try:
        return test(*arguments)
    except UnsupportedProgram as error:
        return Finding(FAILED, f"{error}.")
    except InputError as error:
        return Finding(SKIPPED, f"It could not be run: {error}.")
