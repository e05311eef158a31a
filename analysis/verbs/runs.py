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
from .. import zoo

if TYPE_CHECKING:
    from ...inference.grammar.automaton import Floats

Source = Corpus | Verbs | Speech | PathLike | None
"""Verb trees, tagged speech, or the path of any; None stands for `english-verbs`."""

KEPT = 32
"""Draws of each chain to predict from. Each scores every verb with every class, which is costly."""


def run_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options of `inference.fit` that were given, and how many draws to keep."""
    return {"keep": KEPT, **{name: value for name, value in options.items() if value is not None}}


def as_verbs(source: Verbs | Speech | PathLike) -> Verbs:
    """Verb tokens, read if they have not been."""
    return source if isinstance(source, Verbs) else read_verbs(source)


def adult_corpus(models: Mapping[str, Any], source: Source) -> tuple[Corpus, list[str]]:
    """The adults' verbs, and notes on what was skipped. With no source, a fit's own corpus."""
    if source is None:
        fitted = [item for item in models.values() if isinstance(item, Fit)]
        return zoo.corpus_of(fitted[0]) if fitted else registry.load("english-verbs"), []
    if isinstance(source, Corpus):
        return source, list(source.notes)
    verbs = as_verbs(source)
    return verbs.corpus("adult"), list(verbs.notes)


def fit_quietly(models: Mapping[str, Any], corpus: Corpus, **options: Any) -> dict[str, Any]:
    """Fit the models for a report, which must then say itself which have not converged."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return zoo.fit_all(models, corpus, **options)


def by_chain(fit: Any, draws: Floats) -> Floats:
    """A quantity that is given by kept draw, with a row for each chain."""
    return draws.reshape(len(getattr(fit, "chains", ())) or 1, -1)
