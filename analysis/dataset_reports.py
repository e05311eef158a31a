"""The named data sets as reports: their list, and each one's export."""

from __future__ import annotations

import textwrap
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..datasets import registry
from ..datasets.derivation import derive_corpus, parse_frequencies
from ..datasets.errors import InputError
from ..datasets.files import PathLike, read_text
from ..datasets.named import unimorph
from .report import Report

PREVIEW_ROWS = 10


def list_datasets() -> Report:
    """Every named data set, with its summary and credit."""
    table = registry.available()
    entries = [
        f"{name}\n{_indent(row.summary)}\n{_indent(row.credit)}\n" for name, row in table.iterrows()
    ]
    hint = "To export one: wuglab datasets NAME --out FOLDER"
    return Report("Named data sets", [*entries, hint], tables={"datasets": table})


def export_dataset(name: str, **options: Any) -> Report:
    """A data set as a file that its reader reads back, with its credit beside it."""
    data = registry.load(name, **options)
    credit = registry.available().loc[name, "credit"]
    if name == "unimorph":
        credit = unimorph.credit(options["language"])
    report = Report(repr(data).strip("<>"), [credit], texts={f"{name}-credit.txt": f"{credit}\n"})
    report.holds_data = True
    report.settings = {"data": name, **options, "checksum": getattr(data, "checksum", None)}
    report.settings.pop("folder", None)
    if hasattr(data, "to_frame"):
        report.tables[name] = data.to_frame()
        report.summary["First rows"] = report.tables[name].head(PREVIEW_ROWS)
    elif hasattr(data, "save"):
        with TemporaryDirectory() as folder:
            data.save(path := Path(folder) / f"{name}.txt")
            report.texts[path.name] = read_text(path)
    else:
        raise InputError(f"{name} has no file form; use wuglab.datasets.load({name!r}) in Python")
    return report


def derive_dataset(frequencies: PathLike, **options: Any) -> Report:
    """An English frequency list as a corpus of trees, with each word's parse."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        corpus = derive_corpus(frequencies, **options)
    trees = corpus.marked(corpus.to_frame())
    return Report(
        repr(corpus).strip("<>"),
        findings=[*corpus.notes, *(str(warning.message) for warning in caught)],
        summary={"First rows": trees.head(PREVIEW_ROWS)},
        tables={"trees": trees, "parses": parse_frequencies(frequencies, **options)},
        settings={"data": corpus.name, "checksum": corpus.checksum},
        holds_data=True,
    )


def _indent(text: str) -> str:
    return textwrap.fill(text, 96, initial_indent="    ", subsequent_indent="    ")
