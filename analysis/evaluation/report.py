"""All three comparisons in one report."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from ... import inference
from ...datasets.corpus import Corpus
from ...datasets.errors import InputError
from ...inference.evidence.result import ADVICE
from ...inference.fits import Fit
from ...models.base import require_one_of, require_whole
from ...models.exemplars import Exemplars
from .. import zoo
from ..comparison import corpus_for
from ..report import Report
from .predictive import predictive_check
from .ranking import rank_evidence, verdict
from .validation import cross_validate, held_out

MEASURES = ("held-out", "evidence", "predictive")
SHARED = ("seating", "seed", "grammar", "workers", "progress")
"""The options of `fit` that `log_evidence` takes too."""


def evaluate(
    models: zoo.Theories = None,
    corpus: Corpus | None = None,
    *,
    measures: Collection[str] = MEASURES,
    test: Corpus | None = None,
    folds: int | None = None,
    by: str = "token",
    particles: int | None = None,
    tokens: int | None = None,
    figures: bool = True,
    **options: Any,
) -> Report:
    """Compare theories by held-out log probability, evidence and predictive checks.

    Held out is `test`, or each of `folds` parts, or else a tenth. Options go to `inference.fit`.
    """
    measures = [measures] if isinstance(measures, str) else list(measures)
    for measure in measures or [""]:
        require_one_of("a measure", measure, *MEASURES)
    _require_usable(measures, test=test, folds=folds, particles=particles, tokens=tokens)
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
        parts.append(_evidence_report(unfitted, corpus, particles=particles, **shared))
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
        "particles": "evidence",
        "tokens": "predictive",
    }
    for name, measure in owners.items():
        if given[name] is not None and measure not in measures:
            raise InputError(f"{name} belongs to the measure {measure}, which was not asked for")
    for name, least in (("particles", 2), ("tokens", 1)):
        if given[name] is not None:
            require_whole(name, given[name], least)


def _evidence_report(models: Mapping[str, Any], corpus: Corpus, **options: Any) -> Report:
    report = Report("Evidence")
    estimators = [name for name, model in models.items() if isinstance(model, Exemplars)]
    evidences = {
        name: inference.log_evidence(model, corpus, **options)
        for name, model in models.items()
        if name not in estimators
    }
    if evidences:
        table, first = rank_evidence(evidences), next(iter(evidences.values()))
        report.summary[f"Log evidence, seated {first.seating}"] = table.round(3)
        report.tables["evidence"] = table
        report.findings += verdict(table, "evidence", "nats", 1)
        rough = table.index[~table["converged"]]
        report.findings += [
            f"The evidence of {name} has NOT converged: {ADVICE}." for name in rough
        ]
        report.settings = {
            "data": repr(corpus).strip("<>"),
            "checksum": corpus.checksum,
            "models": ", ".join(map(repr, models.values())),
            "seating": first.seating,
            "seed": options.get("seed", 0),
            "particles": options["particles"] or "default",
        }
    if estimators:
        report.findings.append(f"An estimator has no evidence: {', '.join(estimators)}.")
    return report
