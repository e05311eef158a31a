"""The paper's results beside ours, under the defaults and the original procedure, as Markdown."""

from __future__ import annotations

from typing import Any

import pandas as pd

from .. import zoo
from ..formats import as_text
from ..report import Report
from . import adult, growth
from .runs import Source

ORIGINAL_SETTINGS = {
    "discount": 0.5,
    "concentration": 100,
    "rule_prior": 1,
    "grow_prior": (0.5, 0.5),
}

TABLE_1 = pd.DataFrame.from_dict(
    {
        "FullParsing": (0.042, 0.488, 0.446),
        "FullListing": (0.995, 0.995, 0.790),
        "DOP1": (0.057, 0.998, 0.920),
        "ENDOP": (0.175, 0.662, 0.480),
        "FragmentGrammar": (0.999, 0.999, 0.894),
    },
    orient="index",
    columns=["irregular", "regular", "unattested"],
)
"""O'Donnell's Table 1, where the models are MDPCFG, AG, DOP1, GDMN and FG."""


def original_theories() -> list[Any]:
    """The five theories with the original settings. `original=True` adds the procedure."""
    return zoo.theories(zoo.FIVE, **ORIGINAL_SETTINGS)


def both_procedures() -> list[Any]:
    """Each of the five theories, under the defaults and then by the original procedure."""
    return [item for model in zoo.theories() for item in (model, zoo.Original(model))]


def past_tense_markdown(source: Source | Report = None, **options: Any) -> str:
    """Table 1 beside ours. It takes the arguments of `past_tense`, or a report of that."""
    if not isinstance(report := source, Report):
        report = adult.past_tense(both_procedures(), report, figures=False, **options)
    ours = report.summary[adult.CORRECT_BY_TOKEN]
    paper = TABLE_1.reindex(ours.index.str.removesuffix(zoo.ORIGINAL)).set_axis(ours.index)
    columns = {}
    for verbs in ours:
        if verbs in paper:
            columns[f"{verbs}: paper"] = paper[verbs]
        columns[f"{verbs}: ours"] = ours[verbs]
    others = (adult.CORRECT_BY_TYPE, adult.LOG_ODDS, adult.PREFERRED, adult.RATINGS)
    tables = {adult.CORRECT_BY_TOKEN: pd.DataFrame(columns)}
    tables |= {caption: report.summary[caption] for caption in others if caption in report.summary}
    paper_data = "The paper used the tagged Switchboard corpus, with inflection classes of its own."
    return _page(report, paper_data, tables)


def development_markdown(source: Source | Report = None, **options: Any) -> str:
    """Our Figure 6 in numbers. It takes the arguments of `development`, or a report of that."""
    if not isinstance(report := source, Report):
        report = growth.development(both_procedures(), report, figures=False, **options)
    paper = (
        "The paper drew on all of CHILDES that had morphology and ages, and prints curves without "
        "numbers. There, only the fragment grammar overregularizes at a low rate above zero, and "
        "full listing does well with next to no such errors."
    )
    return _page(report, paper, report.summary)


def _page(report: Report, paper: str, tables: dict[str, pd.DataFrame]) -> str:
    parts = [f"{report.title}. {paper}"]
    for caption, table in tables.items():
        parts += [f"{caption}:", markdown_table(table)]
    return "\n\n".join([*parts, "\n".join(f"- {finding}" for finding in report.findings)]) + "\n"


def markdown_table(table: pd.DataFrame) -> str:
    """A table as Markdown, with a named index as its first columns."""
    text, _ = as_text(table)
    rows = [text.columns, ["---"] * text.shape[1], *text.to_numpy()]
    cells = ([cell.replace("|", r"\|") for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)
