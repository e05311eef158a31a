"""What a reader made of a user's files, for the user to check and correct."""

from __future__ import annotations

from ..datasets.corpus import Corpus
from .report import Report

SHOWN = 12


def describe_corpus(corpus: Corpus, seed: int = 0) -> Report:
    """The reader's notes and tables, with a random few of the parses."""
    tables = corpus.tables
    parses = tables.setdefault("parses", corpus.marked(corpus.to_frame()))
    report = Report(repr(corpus).strip("<>"), list(corpus.notes), tables=tables)
    if corpus.no_hapaxes:
        report.findings.append(f"Productivity cannot be measured, because {corpus.no_hapaxes}.")
    if "coverage" in tables:
        report.summary["Words of the frequency list, by count"] = tables["coverage"]
    if len(tables.get("affixes", ())):
        report.summary["Commonest affixes"] = tables["affixes"].head(SHOWN)
    shown = parses[parses["tree"].str.count(r"\(") > 1].drop(columns="no_hapaxes", errors="ignore")
    if len(shown):
        sample = shown.sample(min(SHOWN, len(shown)), random_state=seed)
        report.summary["Some complex words"] = sample.sort_index().reset_index(drop=True)
    report.settings = {"data": corpus.name, "checksum": corpus.checksum, "seed": seed}
    return report
