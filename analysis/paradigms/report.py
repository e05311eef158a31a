"""From paradigm files to tables, regressions and figures."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from ...datasets.paradigms.tags import PARTS_OF_SPEECH
from ...inference.diagnostics import ConvergenceWarning
from ...inference.dispatch import fit
from ...inference.parallel import announce
from ...models.regression import (
    AccuracyRegression,
    CellCountRegression,
    FragmentationRegression,
    Regression,
)
from ..report import Report
from .surveys import SAMPLE, SAMPLE_SIZES, Source, Survey, survey

if TYPE_CHECKING:
    from ...inference.regression.fits import RegressionFit

MIN_LEXEMES = 100
MIN_LANGUAGES = 3
_SYSTEM = ["language", "pos"]
_MOST_HEATMAPS = 6


def complexity_report(
    source: Source | Mapping[str, Source],
    sample_sizes: Sequence[int] = SAMPLE_SIZES,
    *,
    seed: int = 0,
    regressions: bool = True,
    overdispersion: bool = True,
    figures: bool = True,
    min_lexemes: int | None = None,
    workers: int | None = None,
    progress: bool = True,
    **options: Any,
) -> Report:
    """Survey the paradigms, compare the languages, and judge the slides' six conclusions.

    The other options are those of `survey`. Systems with under `min_lexemes` lexemes (100, or half
    the smallest sample if that is less) are measured, but stay out of the comparison. Without
    `overdispersion`, accuracy is binomial, as on the slides.
    """
    found = survey(source, sample_sizes, seed=seed, workers=workers, progress=progress, **options)
    least = min(MIN_LEXEMES, min(sample_sizes) // 2) if min_lexemes is None else min_lexemes
    report = Report("Inflectional complexity", findings=list(found.notes))
    report.findings += getattr(options.get("features"), "notes", ())
    report.settings = {**found.settings, "min_lexemes": least, "overdispersion": overdispersion}
    report.tables.update(systems=found.systems, pairs=found.pairs)
    for measure in ("accuracy", "fragmentation", "entropy"):
        report.tables[measure] = found.table(measure)
    columns = [*_SYSTEM, "lexemes", "cells", "accuracy", "fragmentation", "entropy"]
    report.summary["Each system at its largest sample"] = largest_samples(found.systems)[columns]
    if found.systems["sample_size"].nunique() > 1:
        report.summary["Accuracy by sample size"] = report.tables["accuracy"]
        report.summary["Fragmentation by sample size"] = report.tables["fragmentation"]

    compared = large_systems(found, least)
    fits: dict[str, RegressionFit] = {}
    if compared.systems["language"].nunique() < MIN_LANGUAGES:
        compared = found
        need = f"{MIN_LANGUAGES} languages with {least} lexemes in a part of speech"
        report.findings += [f"No regressions: they need {need}."] * regressions
    elif regressions:
        fits = _compare(report, compared, overdispersion, seed, workers, progress)
        if small := len(largest_samples(found.systems)) - len(largest_samples(compared.systems)):
            report.findings.append(f"{small} systems with under {least} lexemes are not compared.")
    if figures:
        _draw(report, compared, fits, seed)
    return report


def largest_samples(systems: pd.DataFrame) -> pd.DataFrame:
    """Each system's first sample of its largest size."""
    return systems.loc[systems.groupby(_SYSTEM)["lexemes"].idxmax()]


def large_systems(found: Survey, least: int = MIN_LEXEMES) -> Survey:
    """The survey without the systems that have fewer lexemes than this."""
    pairs, systems = (t[t["lexemes"] >= least] for t in (found.pairs, found.systems))
    return Survey(pairs, systems, found.notes, found.settings)


def regression_tables(
    found: Survey, overdispersion: bool = True
) -> Iterator[tuple[str, Regression, pd.DataFrame]]:
    """Each regression that the survey allows: its name, its model and its table."""
    systems, largest = found.systems, largest_samples(found.systems)
    if systems["sample_size"].nunique() > 1:
        # A system of identical cells has no fragments, and so no logarithm.
        yield "fragmentation", FragmentationRegression(), systems[systems["fragmentation"] > 0]
    yield "cells", CellCountRegression(), largest
    for pos, pairs in _by_pos(found.pairs.merge(largest[SAMPLE])):
        if pairs["language"].nunique() >= MIN_LANGUAGES:
            table = pairs[["pos", "source", "target", *AccuracyRegression.columns]]
            yield f"accuracy-{pos}", AccuracyRegression(overdispersion=overdispersion), table


def _by_pos(pairs: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """The rows of each part of speech, under a name that is safe in a file name."""
    for number, (pos, rows) in enumerate(pairs.groupby("pos"), start=1):
        yield pos if pos in PARTS_OF_SPEECH else str(number), rows


def _compare(
    report: Report,
    found: Survey,
    overdispersion: bool,
    seed: int,
    workers: int | None,
    progress: bool,
) -> dict[str, RegressionFit]:
    from .conclusions import judge

    fits: dict[str, RegressionFit] = {}
    for name, model, table in regression_tables(found, overdispersion):
        announce(f"Regression {name}: {len(table):,} rows", progress)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            fits[name] = fit(model, table, seed=seed, workers=workers, progress=progress)
        if fits[name].interrupted:
            raise KeyboardInterrupt
        report.findings.append(f"Regression {name}: {repr(fits[name])[1:-1]}.")
    if flat := int((found.systems["fragmentation"] == 0).sum()):
        report.findings.append(f"{flat} samples with no fragments are not in the lognormal.")
    report.fits.update({f"regression-{name}": one for name, one in fits.items()})
    summaries = {name: one.summary() for name, one in fits.items()}
    report.tables["regressions"] = pd.concat(summaries, names=["regression", "parameter"])
    verdicts = judge(found.systems, largest_samples(found.systems), fits)
    report.tables["conclusions"] = verdicts
    report.findings += [f"{row[0]}: {row[1].upper()} ({row[2]})." for row in verdicts.to_numpy()]
    return fits


def _draw(report: Report, found: Survey, fits: Mapping[str, RegressionFit], seed: int) -> None:
    from ..regression import plot_groups, plot_parameters, plot_predictive
    from .figures import plot_cells, plot_pairs, plot_sample_sizes, plot_systems

    largest = largest_samples(found.systems)
    pairs, drawn = found.pairs.merge(largest[SAMPLE]), report.figures
    if found.systems["sample_size"].nunique() > 1:
        for measure in ("accuracy", "fragmentation"):
            drawn[f"{measure}-by-sample-size"] = plot_sample_sizes(found.systems, measure)
    if len(largest) > 1:
        drawn["systems"] = plot_systems(largest)
    drawn["pairs"] = plot_pairs(pairs)
    if len(largest) <= _MOST_HEATMAPS:
        for number, (system, rows) in enumerate(pairs.groupby(_SYSTEM), start=1):
            drawn[f"cells-{number}"] = plot_cells(rows, title=" ".join(system))
    for name, one in fits.items():
        title = f"{one.model.name}, {', '.join(one.data.levels['pos'])}"
        drawn[f"regression-{name}-population"] = plot_parameters(one, title=title)
        drawn[f"regression-{name}-languages"] = plot_groups(one, title=title)
        drawn[f"regression-{name}-check"] = plot_predictive(one, seed=seed, title=title)
