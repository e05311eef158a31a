"""The whole experiment as a report."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ... import datasets, inference, models
from ...datasets.errors import InputError
from ...datasets.files import PathLike
from ...datasets.speech import Speech, read_tagged
from ..report import Report
from .claims import conclusions
from .experiment import CategoryExperiment
from .learners import NO_CONTEXTS, Learner, learner_grid
from .mixture import mixture_data, mixture_scores

SAMPLE = "english-tagged"

_DEFINITIONS = (
    "Precision is right answers over answers given, and recall is right answers over all test "
    "words. A word that no cue covers gets no answer, which lowers recall alone. "
    "Intervals are 95% Wilson intervals over words."
)


def category_report(
    speech: Speech | PathLike | None = None,
    *,
    child: str | None = None,
    learner: Learner | str = "both",
    endings: str | None = None,
    explain: Sequence[str] = (),
    mixture: bool = True,
    figures: bool = True,
    seed: int = 0,
    workers: int | None = None,
    progress: bool = True,
    **design: Any,
) -> Report:
    """The full grid, the slides' conclusions, and one learner in detail beside the mixture.

    With no speech it runs on the embedded sample. `endings` runs the grid again with cues below
    the word, `explain` names words whose answers to show, and other options are those of
    `CategoryExperiment`.
    """
    featured = Learner.parse(learner)
    featured = Learner(featured.contexts, featured.information, endings or featured.endings)
    learners = learner_grid()
    if featured.endings is not None:
        learners += [*learner_grid(featured.endings), Learner(NO_CONTEXTS, (), featured.endings)]
    findings = []
    if speech is None:
        speech = datasets.load(SAMPLE)
        findings.append(f"No corpus was given, so this is {SAMPLE}: speech among adults.")
    heard = speech if isinstance(speech, Speech) else read_tagged(speech)
    experiment = CategoryExperiment(heard if child is None else heard.of_child(child), **design)
    explanations = [experiment.explain(word, featured) for word in explain]
    overall, by_category = experiment.curves(
        [*learners, featured], workers=workers, progress=progress
    )

    last = experiment.stages[-1]
    own = by_category[(by_category["learner"] == featured.name) & (by_category["stage"] == last)]
    verdicts = conclusions(overall)
    report = Report(
        f"Word categories in {heard.name or 'the speech'}{f', {child}' if child else ''}",
        [*findings, f"Last stage: {experiment.design}.", _DEFINITIONS, *experiment.notes],
        summary={
            "Learners at the last stage": _brief(overall[overall["stage"] == last], "learner"),
            f"By category ({featured.name})": _brief(own, "category", "words"),
            "The conclusions of Cassani's slides": verdicts.assign(
                holds=verdicts["holds"].map({True: "yes", False: "no"})
            ),
        },
        tables={
            "curves": overall,
            "by_category": by_category,
            "conclusions": verdicts,
            "cues": experiment.cues(featured),
            "answers": experiment.answers(featured),
            "tags": experiment.tags,
            "skipped": pd.DataFrame(
                list(heard.skipped), columns=["file", "line", "unit", "reason"]
            ),
        },
        settings={
            "data": heard.name,
            "checksum": experiment.speech.checksum,
            "child": child,
            "learner": featured.name,
            **{
                key: dict(v) if isinstance(v, Mapping) else str(v) for key, v in design.items() if v
            },
            "seed": seed,
        },
    )
    report.tables["skipped"]["line"] = report.tables["skipped"]["line"].astype("Int64")
    for number, one in enumerate(explanations, start=1):
        report.findings.append(one.verdict)
        for part, table in (("neighbours", one.neighbours), ("cues", one.cues)):
            report.summary[f"The {part} of {one.word!r}"] = table.head(10)
            report.tables[f"word{number}_{part}"] = table
    if mixture:
        _add_mixture(report, experiment, featured, seed=seed, workers=workers, progress=progress)
    if figures:
        _add_figures(report, featured)
    return report


def _brief(table: pd.DataFrame, *names: str) -> pd.DataFrame:
    brief = (
        table[list(names)].assign(cues=table["cues"]) if "learner" in names else table[list(names)]
    )
    for rate in ("precision", "recall"):
        bounds = zip(table[f"{rate}_low"], table[f"{rate}_high"], strict=True)
        intervals = ["-" if pd.isna(low) else f"{low:.2f} to {high:.2f}" for low, high in bounds]
        brief = brief.assign(**{rate: table[rate], f"{rate} 95%": intervals})
    return brief


def _add_mixture(
    report: Report, experiment: CategoryExperiment, learner: Learner, **sampling: Any
) -> None:
    from ...inference.diagnostics import ConvergenceWarning

    try:
        data = mixture_data(experiment, learner, seed=sampling["seed"])
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # It becomes a finding.
            fit = inference.fit(models.CategoryMixture(), data, **sampling)
        if fit.interrupted and not fit.draws:
            report.unfinished.append("mixture")
        scores = mixture_scores(fit, experiment)
    except InputError as error:
        report.findings.append(f"The mixture has no scores: {error.message}.")
        return
    report.summary["The Pitman-Yor mixture, which sees no tags"] = scores
    report.tables |= {"mixture_scores": scores, "mixture_categories": fit.categories()}
    report.fits["mixture"] = fit
    stopped = "was interrupted and " * fit.interrupted
    report.findings.append(
        f"The mixture over the {len(data):,} most frequent words {stopped}has {fit.convergence()}."
    )


def _add_figures(report: Report, learner: Learner) -> None:
    from .figures import HEADLINE, plot_categories, plot_curves, plot_grid

    curves = report.tables["curves"]
    report.figures = {
        "curves": plot_curves(curves, list(dict.fromkeys([*HEADLINE, learner.name]))),
        "grid": plot_grid(curves),
        "by_category": plot_categories(report.tables["by_category"], learner),
    }
