"""All three comparisons in one report."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from ... import inference
from ...datasets.corpus import Corpus
from ...datasets.errors import InputError
from ...inference.evidence.api import LEAST_SWEEPS
from ...inference.fits import Fit
from ...inference.grammar.api import GENERIC, best_kernel
from ...models.base import require_one_of, require_whole
from ...models.exemplars import Exemplars
from .. import zoo
from ..comparison import corpus_for
from ..report import Report
from .predictive import predictive_check
from .ranking import rank_evidence, verdict
from .validation import cross_validate, held_out

MEASURES = ("held-out", "evidence", "predictive")
SHARED = ("seed", "grammar", "vocabulary", "workers", "progress")
"""The options of `fit` that go to `log_evidence` too. Evidences by type are never ranked."""


def evaluate(
    models: zoo.Theories = None,
    corpus: Corpus | None = None,
    *,
    measures: Collection[str] = MEASURES,
    test: Corpus | None = None,
    folds: int | None = None,
    by: str = "token",
    sweeps: int | None = None,
    particles: int | None = None,
    tokens: int | None = None,
    figures: bool = True,
    **options: Any,
) -> Report:
    """Compare theories by held-out log probability, evidence and predictive checks.

    Held out is `test`, or each of `folds` parts, or else a tenth. Options go to `inference.fit`.
    The evidence is by token whatever the seating; `sweeps` and `particles` set its effort.
    """
    measures = [measures] if isinstance(measures, str) else list(measures)
    for measure in measures or [""]:
        require_one_of("a measure", measure, *MEASURES)
    effort = {"sweeps": sweeps, "particles": particles}
    _require_usable(measures, test=test, folds=folds, tokens=tokens, **effort)
    theories = zoo.named(models)
    corpus = corpus_for(theories, corpus)
    unfitted = {name: it.model if isinstance(it, Fit) else it for name, it in theories.items()}
    parts = []
    if "held-out" in measures and folds is None:
        parts.append(held_out(unfitted, corpus, test, by=by, **options))
    elif "held-out" in measures and folds is not None:
        parts.append(cross_validate(unfitted, corpus, folds, by=by, **options))
    if "evidence" in measures:
        shared = {name: options[name] for name in SHARED if name in options}
        parts.append(_evidence_report(unfitted, corpus, **effort, **shared))
    if "predictive" in measures:
        parts.append(predictive_check(theories, corpus, tokens=tokens, figures=figures, **options))
    report = Report(
        f"Theories evaluated on {corpus.name or 'a corpus'}: "
        f"{len(corpus):,} types, {corpus.n_tokens:,} tokens"
    )
    for part in parts:
        report.findings += part.findings
        for name in ("summary", "tables", "figures", "fits", "settings"):
            getattr(report, name).update(getattr(part, name))
    return report


def _require_usable(measures: Collection[str], **given: Any) -> None:
    """Refuse before any long run begins."""
    if given["test"] is not None and given["folds"] is not None:
        raise InputError("give a test corpus or a number of folds, not both")
    owners = {
        "test": "held-out",
        "folds": "held-out",
        "sweeps": "evidence",
        "particles": "evidence",
        "tokens": "predictive",
    }
    for name, measure in owners.items():
        if given[name] is not None and measure not in measures:
            raise InputError(f"{name} belongs to the measure {measure}, which was not asked for")
    for name, least in (("sweeps", LEAST_SWEEPS), ("particles", 2), ("tokens", 1)):
        if given[name] is not None:
            require_whole(name, given[name], least)


def _evidence_report(
    models: Mapping[str, Any],
    corpus: Corpus,
    sweeps: int | None,
    particles: int | None,
    **options: Any,
) -> Report:
    def effort(model: Any) -> dict[str, Any]:
        anneals = sweeps and best_kernel(model) != GENERIC
        return {"sweeps": sweeps} if anneals else {"particles": particles}

    report = Report("Evidence")
    estimators = [name for name, model in models.items() if isinstance(model, Exemplars)]
    evidences = {
        name: inference.log_evidence(model, corpus, **effort(model), **options)
        for name, model in models.items()
        if name not in estimators
    }
    if evidences:
        table, first = rank_evidence(evidences), next(iter(evidences.values()))
        shown = ["log_evidence", "standard_error", "lost_mass", "difference", "difference_error"]
        report.summary["Log evidence by token, ranked with the lost mass added"] = table[
            shown
        ].round(2)
        report.tables["evidence"] = table
        report.findings += verdict(table, "evidence", "nats", 1)
        report.findings += [
            f"The evidence of {name} has NOT converged: {own.doubt}."
            for name, own in evidences.items()
            if not own.converged
        ]
        report.settings = {
            "data": repr(corpus).strip("<>"),
            "checksum": corpus.checksum,
            "models": ", ".join(map(repr, models.values())),
            "evidence seating": first.seating,
            "vocabulary": first.grammar.vocabulary,
            "seed": options.get("seed", 0),
            "sweeps": sweeps or "default",
            "particles": particles or "default",
        }
    if estimators:
        report.findings.append(f"An estimator has no evidence: {', '.join(estimators)}.")
    return report
