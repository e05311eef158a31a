"""The report of `wuglab wug`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pandas as pd

from ...datasets.inflections import WugTest
from .. import zoo
from ..intervals import with_interval
from ..report import Report
from .scores import CEILING, judgements_of, predictions, score
from .stimuli import propose_stems
from .theories import THEORIES, Fits, Theories, fit_theories

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SHOWN_ROWS = 12


def wug_report(
    lexicon: Any,
    stems: Any = None,
    judgements: Any = None,
    theories: Theories = None,
    *,
    propose: int = 0,
    top: int = 3,
    figures: bool = True,
    seed: int = 0,
    **columns: str,
) -> Report:
    """Inflect `stems`, score the theories on `judgements`, and `propose` that many new stems.

    A wug test brings its own judgements. With none of the three, report what the theories learned.
    """
    fits = fit_theories(lexicon, theories, seed)
    words = next(iter(fits.values())).lexicon
    report = Report(f"Wug test on {repr(words).strip('<>').removeprefix('Inflections ')}")
    report.findings += words.notes
    report.findings += [
        f"{name} has {f.convergence()}." for name, f in fits.items() if not f.converged
    ]
    report.settings = {"data": words.name, "checksum": words.checksum, "theories": list(fits)}
    report.settings |= {"seed": seed, **columns}
    files = {name: file for file, name in THEORIES.items()}
    files |= {f"{name} with sound": file for file, name in zoo.NAMES.items()}
    report.fits = {
        files.get(name, f"theory-{at}"): fit for at, (name, fit) in enumerate(fits.items())
    }
    if stems is not None:
        _add_forms(report, fits, stems, top, columns)
    if judgements is not None or (isinstance(lexicon, WugTest) and not (report.tables or propose)):
        table = predictions(fits, judgements_of(lexicon, judgements, fits), columns)
        _add_scores(report, fits, table, seed, figures)
    if propose:
        proposed = propose_stems(words, list(fits.values()), number=propose, seed=seed, **columns)
        report.tables["proposed"] = report.summary["Stems that divide the theories"] = proposed
    if not report.tables:
        _add_knowledge(report)
    return report


def _add_forms(report: Report, fits: Fits, stems: Any, top: int, columns: dict[str, Any]) -> None:
    tables = {name: fit.inflect(stems, top=top, **columns) for name, fit in fits.items()}
    forms = pd.concat(tables, names=["theory"]).reset_index("theory").reset_index(drop=True)
    report.tables["forms"] = forms
    shown = forms["lemma"].unique()
    for name, table in tables.items():
        report.summary[name] = table[table["lemma"].isin(shown[:SHOWN_ROWS])]
        if silent := int((table["form"] == "").sum()):
            report.findings.append(f"{name} has no form for {silent:,} of the stems.")
    if len(shown) > SHOWN_ROWS:
        report.findings.append(
            f"Of {len(shown):,} stems, {SHOWN_ROWS} are shown; forms.csv has all."
        )


def _add_scores(report: Report, fits: Fits, table: pd.DataFrame, seed: int, figures: bool) -> None:
    scores = score(table, fits, seed)
    report.tables |= {"scores": scores, "predictions": table}
    first, measure = next(iter(fits)), "choices" if "share" in table else "ratings"
    for group, own in scores.groupby("group", sort=False):
        gaps = (own[f"difference{end}"] for end in ("", "_low", "_high"))
        caption = f"Correlation with people's {measure}: {group} ({own['forms'].iloc[0]:,} forms)"
        report.summary[caption] = pd.DataFrame(
            {
                "theory": own["theory"],
                "r": [
                    with_interval(r, a, b, 2) for r, a, b in own[["r", "low", "high"]].to_numpy()
                ],
                f"less {first}'s": [
                    with_interval(r, a, b, 2) for r, a, b in zip(*gaps, strict=True)
                ],
            }
        )
    report.findings.append("Intervals hold 95% of resamplings of the stems.")
    if scores["r"].isna().any():
        report.findings.append("There is no r where a predictor is constant, or forms are too few.")
    if CEILING not in set(scores["theory"]):
        report.findings.append("A noise ceiling needs a row for each person, or a column error.")
    for name in fits:
        if underived := int((~table[f"{name} derives it"]).sum()):
            count = f"{underived:,} of the {len(table):,} forms"
            report.findings.append(f"{name} does not give {count}; each has rating 0.")
    if figures:
        report.figures["scores"] = _plot(table[table["group"] != ""], list(fits))


def _add_knowledge(report: Report) -> None:
    for file, fit in report.fits.items():
        if learned := getattr(fit, "schemas", None) or getattr(fit, "rules", None):
            report.tables[f"learned-{file}"] = table = learned()
            caption = f"{fit.model.name}: the first {min(len(table), SHOWN_ROWS)} of {len(table):,}"
            report.summary[caption] = table.head(SHOWN_ROWS)
    report.findings.append("Give stems to inflect, or judgements to score the theories against.")


def _plot(table: pd.DataFrame, names: list[str]) -> Figure:
    from ..style import MARKERS, new_figure

    measure = "share" if "share" in table else "rating"
    with new_figure(1, len(names), size=(2.6 * len(names) + 1.6, 3), sharey=True) as (figure, axes):
        for name, panel in zip(names, axes[0], strict=True):
            for at, (group, own) in enumerate(table.groupby("group")):
                marker = MARKERS[at % len(MARKERS)]
                panel.scatter(own[name], own[measure], s=12, marker=marker, alpha=0.7, label=group)
            panel.set(title=name, xlabel=f"theory's {measure}", xlim=(-0.05, 1.05))
        axes[0, 0].set_ylabel(f"people's {measure}")
        figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside right center")
    return figure
