"""One fit as a report."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import zoo
from .affixes import productivity, why_no_affixes
from .report import Report

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def summarize(fit: Any, *, figures: bool = True) -> Report:
    """A grammar's lexicon, productivity, convergence and traces."""
    fits, mark = zoo.named(fit), zoo.ORIGINAL if zoo.is_original(fit) else ""
    report = Report(
        f"{fit.model!r}{mark} on {repr(zoo.corpus_of(fit)).strip('<>')}",
        findings=zoo.convergence_findings(fits),
        fits={"fit": fit},
        settings=zoo.provenance(fits, {}),
    )
    if getattr(fit, "draws", 1):
        lexicon = fit.lexicon()
        open_ended = lexicon[lexicon["fragment"].str.contains(r"\([^\s()]+\)")]
        report.tables |= {"lexicon": lexicon}
        report.summary |= {
            "Most used fragments": lexicon.head(10),
            "Most used fragments with a variable": open_ended.head(10),
        }
        if reason := why_no_affixes(zoo.corpus_of(fit)):
            report.findings.append(reason)
        elif reason := zoo.corpus_of(fit).no_hapaxes:
            report.findings.append(f"Productivity cannot be measured, because {reason}.")
        else:
            affixes = productivity(fit).sort_values("affix_given_novel", ascending=False)
            report.tables["productivity"] = affixes
            shown = affixes[["novel_given_affix", "affix_given_novel"]]
            report.summary["Most productive affixes"] = shown.head(10)
        if convergence := fit.convergence():
            report.tables["convergence"] = convergence.table.rename_axis("quantity")
        if zoo.is_sampled(fit):
            report.figures = {"traces": plot_traces(fit)} if figures else {}
            report.settings |= {"chains": len(fit.chains), "warmup": fit.warmup, "draws": fit.draws}
    if mark:
        report.summary = {caption + mark: table for caption, table in report.summary.items()}
        report.tables = {name: t.assign(procedure="original") for name, t in report.tables.items()}
    report.summary["Convergence"] = zoo.convergence_table(fits)
    return report


def plot_traces(fit: Any) -> Figure:
    """Each chain's log joint and number of tables, draw by draw."""
    from .style import new_figure

    with new_figure(1, 2) as (figure, grid):
        for axes, name in zip(grid[0], ("log_joint", "n_tables"), strict=True):
            for chain, values in enumerate(fit.posterior[name].to_numpy()):
                axes.plot(values, linewidth=0.6, label=f"chain {chain}")
            axes.set(xlabel="draw", title=name + (zoo.ORIGINAL if zoo.is_original(fit) else ""))
            axes.ticklabel_format(axis="y", style="plain", useOffset=False)
        figure.legend(handles=grid[0, 0].lines, loc="outside right upper")
    return figure
