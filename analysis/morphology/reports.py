"""The comparison of priors, and the report behind `wuglab morphology`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ...datasets.errors import InputError
from ...datasets.files import PathLike
from ...datasets.segmentations import read_gold
from ...datasets.words import WordList, checked_word
from ...inference import dispatch
from ...inference.morphology.mdl_fit import MDLFit
from ...models.morphology import GoldsmithPrior, MDLMorphology, PitmanYorMorphology
from ...models.morphology.spelling import Alphabet
from ..report import Report
from .figures import plot_rule, plot_rules
from .scores import morphology_scores

SHOWN_ROWS = 15


def compare_priors(
    words: WordList,
    priors: Sequence[str | GoldsmithPrior] = ("goldsmith", "modified"),
    **settings: Any,
) -> pd.DataFrame:
    """Signatures, stems and rules before and after the search for rules, under each prior."""
    tables = {
        str(prior): dispatch.fit(MDLMorphology(prior, **settings), words).stages()
        for prior in priors
    }
    return pd.concat(tables, names=["prior"])


def morphology_report(
    model: MDLMorphology | PitmanYorMorphology,
    words: WordList,
    *,
    gold: PathLike | None = None,
    try_rules: Sequence[str] = (),
    analyse: Sequence[str] = (),
    figures: bool = True,
    **options: Any,
) -> Report:
    """Fit a model and describe what it learned. Without `figures`, skip what only files show."""
    if try_rules and not isinstance(model, MDLMorphology):
        raise InputError("only the MDL model has a description length on which to try a rule")
    analyses = None if gold is None else read_gold(gold)
    # A slip in these must not cost the whole fit.
    if analyses is not None and analyses.keys().isdisjoint(words):
        raise InputError("the gold analyses have no word in common with the words", gold)
    for word in analyse:
        checked_word(word, words.spaced)
    for rule in try_rules:
        Alphabet.of(words, model.vowels).parse(rule)
    fit = dispatch.fit(model, words, **options)
    title = f"Stems, suffixes and spelling rules of {words.name or 'the words'}: {model!r}"
    settings = {"data": repr(words).strip("<>"), "checksum": words.checksum, "model": repr(model)}
    settings["seed"] = options.get("seed", 0)
    if not getattr(fit, "draws", 1):
        findings = [*words.notes, "The run stopped during warmup, so it has no draws."]
        return Report(title, findings=findings, fits={"fit": fit}, settings=settings)
    rules, signatures, segmentation = fit.rules(), fit.signatures(), fit.segmentation()
    report = Report(
        title,
        findings=[
            *words.notes,
            f"{(segmentation['suffix'] != '').sum():,} of {len(words):,} types have a suffix.",
            f"Vowels: {' '.join(fit.alphabet.vowels) or 'none'}.",
        ],
        tables={"segmentation": segmentation, "signatures": signatures, "rules": rules},
        fits={"fit": fit},
        settings=settings,
    )
    short = {"signatures": signatures, "rules": rules.drop(columns=["change", "context"])}
    for name, table in short.items():
        caption = f" (the first {SHOWN_ROWS} of {len(table):,})" * (len(table) > SHOWN_ROWS)
        report.summary[name.capitalize() + caption] = table.head(SHOWN_ROWS)

    def add(name: str, caption: str, table: pd.DataFrame) -> None:
        report.tables[name] = report.summary[caption] = table

    if isinstance(fit, MDLFit):
        if not fit.model.counts_tokens(words):
            report.findings.append("Each type counted once, whatever its frequency.")
        add("stages", "Before and after spelling rules", fit.stages())
        add("description-length", "Description length", fit.description_length().to_frame())
        for number, rule in enumerate(try_rules, start=1):
            try:
                effect = fit.try_rule(rule)
            except InputError as error:
                report.findings.append(f"Not tried: {error}.")
                continue
            add(f"tried-rule-{number}", f"The effect of {rule}", effect.round(1))
            if figures:
                report.figures[f"tried-rule-{number}"] = plot_rule(fit, rule)
        if figures:
            report.tables["candidate-rules"] = fit.candidates()
    if analyse:
        add("analyses", "Analyses", fit.analyses(analyse))
    if analyses is not None:
        report.findings += analyses.notes
        add(
            "scores",
            "Scores against the gold analyses",
            morphology_scores(segmentation, analyses).to_frame(),
        )
    if (convergence := fit.convergence()) is not None:
        report.findings.append(f"The chains have {convergence}.")
    if figures:
        report.tables["corpus"] = fit.to_corpus().to_frame()
        if len(rules):
            report.figures["rules"] = plot_rules(fit)
    return report
