"""A report as one HTML page that needs nothing else."""

from __future__ import annotations

from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import jinja2
import pandas as pd

from .formats import as_text

if TYPE_CHECKING:
    from .report import Report
    from .style import Image

MOST_ROWS = 50_000
PAGE_ROWS = 50


class _Table(NamedTuple):
    columns: list[str]
    kinds: list[str]
    rows: list[list[str]]
    left_out: int


def render(report: Report, images: Mapping[str, Image]) -> str:
    """The page, given each figure as an image."""
    loader = jinja2.FileSystemLoader(Path(__file__).parent / "templates")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    return environment.get_template("report.html").render(
        title=report.title,
        findings=report.findings,
        summary={caption: _table(table) for caption, table in report.summary.items()},
        figures=[image.html(name) for name, image in images.items()],
        tables={name: _table(table) for name, table in report.tables.items()},
        settings={**report.settings, "wuglab": version("wuglab")},
        page_rows=PAGE_ROWS,
    )


def _table(frame: pd.DataFrame) -> _Table:
    text, numeric = as_text(frame.head(MOST_ROWS))
    kinds = ["number" if is_number else "text" for is_number in numeric]
    return _Table(list(text.columns), kinds, text.to_numpy().tolist(), len(frame) - len(text))
