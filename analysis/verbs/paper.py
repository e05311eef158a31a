"""The paper's results beside ours, under the original settings and the defaults, as Markdown."""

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
ORIGINAL = " (original)"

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

_SETTINGS_NOTE = (
    'Rows marked "original" fix a = 0.5 and b = 100, which the defaults learn. Both have π = 1 and '
    "Beta(0.5, 0.5) coins, so full parsing and the DOP models are the same under both."
)


def original_theories() -> list[Any]:
    """The five theories under the original settings."""
    return zoo.theories(zoo.FIVE, **ORIGINAL_SETTINGS)


def both_settings() -> dict[str, Any]:
    """The five theories, each followed by its original form if that differs."""
    models = {}
    for default, original in zip(zoo.theories(), original_theories(), strict=True):
        models[default.name] = default
        if original.to_json() != default.to_json():
            models[default.name + ORIGINAL] = original
    return models


def past_tense_markdown(source: Source | Report = None, **options: Any) -> str:
    """Table 1 beside ours. It takes the arguments of `past_tense`, or a report of that."""
    if not isinstance(report := source, Report):
        report = adult.past_tense(both_settings(), report, figures=False, **options)
    ours = report.summary[adult.CORRECT_BY_TOKEN]
    paper = TABLE_1.reindex(ours.index.str.removesuffix(ORIGINAL)).set_axis(ours.index)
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
        report = growth.development(both_settings(), report, figures=False, **options)
    paper = (
        "The paper drew on all of CHILDES that had morphology and ages, and prints curves without "
        "numbers. There, only the fragment grammar overregularizes at a low rate above zero, and "
        "full listing does well with next to no such errors."
    )
    return _page(report, paper, report.summary)


def _page(report: Report, paper: str, tables: dict[str, pd.DataFrame]) -> str:
    parts = [f"{report.title}. {paper} {_SETTINGS_NOTE}"]
    for caption, table in tables.items():
        parts += [f"{caption}:", markdown_table(table)]
    return "\n\n".join([*parts, "\n".join(f"- {finding}" for finding in report.findings)]) + "\n"


def markdown_table(table: pd.DataFrame) -> str:
    """A table as Markdown, with a named index as its first columns."""
    text, _ = as_text(table)
    rows = [text.columns, ["---"] * text.shape[1], *text.to_numpy()]
    cells = ([cell.replace("|", r"\|") for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)
