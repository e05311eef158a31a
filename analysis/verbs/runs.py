"""The data and the fits that the verb experiments run on."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ...datasets import registry
from ...datasets.corpus import Corpus
from ...datasets.files import PathLike
from ...datasets.speech import Speech
from ...datasets.verbs import Verbs, read_verbs
from ...inference.diagnostics import ConvergenceWarning
from ...inference.fits import Fit
from ...models.full_listing import FullListing
from .. import zoo

if TYPE_CHECKING:
    from ...inference.grammar.automaton import Floats

Source = Corpus | Verbs | Speech | PathLike | None
"""Verb trees, tagged speech, or the path of any; None stands for `english-verbs`."""

ADULT_RUN = {"warmup": 60, "keep": 32}
# There are 43 of these, so they have a set length and the report says how far their chains differ.
MONTHLY_RUN = {"warmup": 60, "draws": 160, "keep": 10}
OPEN_CLASSES = ("V", "STEM")


def run_options(defaults: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """The options of `inference.fit` that were given, over an experiment's own."""
    return {**defaults, **{name: value for name, value in options.items() if value is not None}}


def as_verbs(source: Verbs | Speech | PathLike) -> Verbs:
    """Verb tokens, read if they have not been."""
    return source if isinstance(source, Verbs) else read_verbs(source)


def as_theories(models: Any) -> dict[str, Any]:
    """One model or fit, or several, by name."""
    return zoo.named([models] if hasattr(models, "log_prob") or callable(models) else models)


def adult_corpus(models: Mapping[str, Any], source: Source) -> tuple[Corpus, list[str]]:
    """The adults' verbs, and notes on what was skipped. With no source, a fit's own corpus."""
    if source is None:
        fitted: list[Any] = [item for item in models.values() if isinstance(item, Fit)]
        return fitted[0].corpus if fitted else registry.load("english-verbs"), []
    if isinstance(source, Corpus):
        return source, []
    verbs = as_verbs(source)
    return verbs.corpus("adult"), list(verbs.notes)


def with_inflections_fixed(models: Mapping[str, Any], corpus: Corpus) -> dict[str, Any]:
    """Full listing with the paper's a and b for the inflections, where it would learn them.

    The data say nothing about those restaurants, so their chains would wander over the prior.
    """
    closed = [category for category in corpus.grammar.categories if category not in OPEN_CLASSES]
    fixed = FullListing(dict.fromkeys(closed, 0.5), dict.fromkeys(closed, 100.0))
    return {name: fixed if model == FullListing() else model for name, model in models.items()}


def fit_quietly(models: Mapping[str, Any], corpus: Corpus, **options: Any) -> dict[str, Any]:
    """Fit the models for a report, which must then say itself which have not converged."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return zoo.fit_all(with_inflections_fixed(models, corpus), corpus, **options)


def by_chain(fit: Any, draws: Floats) -> Floats:
    """A quantity that is given by kept draw, with a row for each chain."""
    return draws.reshape(len(getattr(fit, "chains", ())) or 1, -1)
