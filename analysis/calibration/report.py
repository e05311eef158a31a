"""`recovery`: many trials, and the tables of coverage and confusion that they add up to."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pandas as pd
from scipy.special import bdtr

from ...datasets.corpus import Corpus
from ...datasets.errors import InputError, excerpt
from ...datasets.grammar import Grammar
from ...inference.parallel import progress_bar, run_jobs
from ...models.base import require_one_of, require_whole
from ...models.exemplars import Exemplars
from ...models.grammar_model import grammar_of
from .. import zoo
from ..intervals import bounds
from ..report import Report
from .trials import EVIDENCE, HELD_OUT, UNDECIDED, Study, Trial

TOY = Corpus(
    {
        **{f"(A {stem})": 4 for stem in ("good", "kind", "dark", "odd", "pure", "sane")},
        **{f"(V {stem})": 4 for stem in ("read", "wash", "drink", "move")},
        **{f"(N {stem})": 4 for stem in ("dog", "cup")},
        **{f"(N (A {stem}) ness)": 1 for stem in ("good", "kind", "dark")},
        **{"(N (A pure) ity)": 6, "(A (V wash) able)": 2, "(N (A (V read) able) ity)": 2},
    },
    "a toy lexicon",
)
"""A dozen stems and three suffixes, with no category inside itself."""
LEVEL = 0.01
"""The chance that a report of right intervals calls any of them too narrow."""


def recovery(
    models: zoo.Theories = None,
    source: Grammar | Corpus | None = None,
    *,
    fitted: zoo.Theories = None,
    corpora: int = 20,
    tokens: int = 2000,
    by: str | None = None,
    known_grammar: bool = False,
    interval: float = 0.95,
    figures: bool = True,
    seed: int = 0,
    workers: int | None = None,
    progress: bool = True,
    **options: Any,
) -> Report:
    """Simulate corpora from theories, refit them, and report coverage and a confusion table.

    Each of `models` says `corpora` corpora with the rules of `source`, a toy lexicon by default.
    The `fitted` theories, by default the same, compete for each corpus `by` "evidence", or by
    "held-out" words if any has no evidence. They get only the corpus, unless `known_grammar` gives
    them the source's rules too. The options are those of `inference.fit`.
    """
    simulated = _models(models)
    rivals = simulated if fitted is None else _models(fitted)
    source = TOY if source is None else source
    if not isinstance(source, Grammar | Corpus):
        raise InputError(f"expected a Grammar or a Corpus to simulate from, not {excerpt(source)}")
    options = {name: value for name, value in options.items() if value is not None}
    if unusable := sorted(options.keys() & {"checkpoint", "grammar", "original"}):
        raise InputError(f"recovery takes no {unusable[0]}: it fits the posterior to new corpora")
    bounds([0.0], interval)
    study = Study(
        simulated,
        rivals,
        source,
        require_whole("tokens", tokens),
        _measure(by, simulated, rivals, options),
        known_grammar,
        interval,
        require_whole("seed", seed, 0),
        options,
    )
    jobs = [(n, name) for n in range(require_whole("corpora", corpora)) for name in simulated]
    trials: list[Trial] = []
    try:
        with progress_bar("Corpora", len(jobs), progress) as tick:
            for trial in run_jobs(study.run, jobs, workers=workers):
                trials.append(trial)
                tick(1)
    except KeyboardInterrupt:
        if not trials:
            raise
    report = _report(study, trials, corpora)
    report.unfinished = [f"corpus {n} of {name}" for n, name in jobs[len(trials) :]]
    if report.unfinished:
        report.findings.append(f"Interrupted after {len(trials)} of {len(jobs)} corpora.")
    if figures and report.tables.keys() & {"coverage", "confusion"}:
        from .figures import plot_recovery

        report.figures["recovery"] = plot_recovery(report.tables)
    return report


def coverage_table(estimates: pd.DataFrame) -> pd.DataFrame:
    """By theory and hyperparameter, the intervals that hold the truth, and those that miss it."""
    sides = estimates.assign(
        too_low=estimates["high"] < estimates["truth"],
        too_high=estimates["low"] > estimates["truth"],
        width=estimates["high"] - estimates["low"],
    )
    table = sides.groupby(["simulated", "parameter", "of"]).agg(
        corpora=("covered", "size"),
        covered=("covered", "sum"),
        too_low=("too_low", "sum"),
        too_high=("too_high", "sum"),
        median_width=("width", "median"),
    )
    return table.loc[estimates["simulated"].unique()]


def confusion_table(scores: pd.DataFrame, fitted: Mapping[str, Any]) -> pd.DataFrame:
    """A row for each simulated theory, with the number of its corpora that each rival won."""
    choices = scores.drop_duplicates(["simulated", "corpus"])
    table = pd.crosstab(choices["simulated"], choices["chosen"])
    table = table.reindex(choices["simulated"].unique(), columns=[*fitted, UNDECIDED], fill_value=0)
    return table.rename_axis(index="simulated", columns=None)


def _models(given: zoo.Theories) -> dict[str, Any]:
    items = zoo.named(given)
    if any(map(zoo.is_original, items.values())):
        raise InputError("the original procedure is not a posterior, so it has nothing to recover")
    if UNDECIDED in items:
        raise InputError(f"{UNDECIDED!r} names a column of the table; give the model another name")
    return {name: zoo.model_of(item) for name, item in items.items()}


def _measure(
    by: str | None,
    simulated: Mapping[str, Any],
    fitted: Mapping[str, Any],
    options: Mapping[str, Any],
) -> str | None:
    """How the fitted theories compete, or None if there is only one."""
    lacking = [name for name, model in fitted.items() if isinstance(model, Exemplars)]
    reason = f"{lacking[0]} is an estimator, with no evidence" if lacking else ""
    if options.get("seating") == "by_type":
        reason = "evidences by type cannot be ranked"
    if by is not None:
        require_one_of("by", by, EVIDENCE, HELD_OUT)
    if by == EVIDENCE and reason:
        raise InputError(f"{reason}; use by={HELD_OUT!r}")
    if len(fitted) > 1:
        return by or (HELD_OUT if reason else EVIDENCE)
    if others := simulated.keys() - fitted.keys():
        raise InputError(
            f"{min(others)} has no fitted theory of its own name, and there are no rivals to "
            "choose among; give both lists as dictionaries with the same names, or fit several"
        )
    return None


def _report(study: Study, trials: list[Trial], corpora: int) -> Report:
    estimates, fits, scores = (
        pd.DataFrame([row for rows in part for row in rows]) for part in zip(*trials, strict=True)
    )
    grammar = grammar_of(study.source)
    known = {"grammar": grammar} if study.known_grammar else {}
    report = Report(
        f"Recovery from {corpora:,} corpora of {study.tokens:,} tokens for each theory",
        settings={
            "data": repr(study.source).strip("<>"),
            **({"checksum": study.source.checksum} if isinstance(study.source, Corpus) else {}),
            "simulated": ", ".join(map(repr, study.simulated.values())),
            "simulated vocabulary": grammar.vocabulary,
            **zoo.planned_provenance(study.fitted, {**study.options, **known}),
            "corpora": corpora,
            "tokens": study.tokens,
            "seed": study.seed,
        },
    )
    if len(estimates):
        coverage = coverage_table(estimates)
        report.tables |= {"coverage": coverage, "estimates": estimates}
        report.summary[f"Coverage of the truth by {100 * study.interval:g}% intervals"] = coverage
        report.findings += _coverage_findings(coverage, study.interval)
    else:
        report.findings.append("No fitted theory learns a hyperparameter that was simulated.")
    if len(scores):
        confusion = confusion_table(scores, study.fitted)
        measure = "evidence" if study.by == EVIDENCE else "held-out words"
        report.tables |= {"confusion": confusion, "scores": scores}
        report.summary[f"The theory chosen by {measure}"] = confusion
        report.findings += _confusion_findings(confusion, scores)
        report.settings["by"] = study.by
    if len(fits):
        report.tables["fits"] = fits
        for name, verdicts in fits.groupby("model", sort=False)["converged"]:
            if failed := (verdicts == "NO").sum():
                report.findings.append(
                    f"{name} has NOT converged on {failed} of {len(verdicts)} corpora."
                )
    return report


def _coverage_findings(coverage: pd.DataFrame, interval: float) -> list[str]:
    chance = bdtr(coverage["covered"], coverage["corpora"], interval)
    covered, total = coverage[["covered", "corpora"]].sum()
    overall = f"In all, {covered:,} of {total:,} intervals cover the truth ({covered / total:.0%})."
    return [overall] + [
        f"{name}'s intervals for {parameter} of {label} cover it in only {row['covered']:.0f} of "
        f"{row['corpora']:.0f} corpora, which is too few for chance."
        for (name, parameter, label), row in coverage[chance < LEVEL / len(coverage)].iterrows()
    ]


def _confusion_findings(confusion: pd.DataFrame, scores: pd.DataFrame) -> list[str]:
    findings = []
    if own := [name for name in confusion.index if name in confusion]:
        right, total = sum(confusion.loc[name, name] for name in own), confusion.loc[own].sum()
        findings.append(
            f"The simulated theory is chosen for {right} of {total.sum()} corpora, and a rival for "
            f"{total.sum() - right - total[UNDECIDED]}. For the rest, none is clearly ahead."
        )
    if rough := len(scores[~scores["converged"]].drop_duplicates(["simulated", "corpus"])):
        findings.append(f"For {rough} corpora a score has NOT converged, so they name no winner.")
    return findings
