"""A result as people receive it: findings, tables, figures and fits, written to one folder."""

from __future__ import annotations

import base64
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..datasets.files import PathLike, atomic_path, write_text
from ..datasets.tables import write_table
from ..datasets.views import html_view
from .formats import as_text, plain_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ..inference.fits import Fit


@dataclass
class Report:
    """Each key of `tables`, `figures`, `fits` and `texts` is a file name, so none is user text."""

    title: str
    findings: list[str] = field(default_factory=list)
    """Plain sentences, with all that was skipped or has not converged."""
    summary: dict[str, pd.DataFrame] = field(default_factory=dict)
    """Short tables under their captions, for the terminal and the top of the page."""
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)
    fits: dict[str, Fit] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    """Other files, by full name."""
    settings: dict[str, Any] = field(default_factory=dict)
    """All that makes the result again: the settings, the seed and the data's checksum."""
    unfinished: list[str] = field(default_factory=list)
    """What Ctrl-C kept from being fitted at all."""

    @property
    def interrupted(self) -> bool:
        """Whether Ctrl-C cut the work short."""
        return bool(self.unfinished) or any(fit.interrupted for fit in self.fits.values())

    def write(self, folder: PathLike) -> list[Path]:
        """Write every part and `report.html`, each file atomically, and return the paths."""
        from .page import render

        written, images = [], self._images()

        def target(name: str) -> Path:
            written.append(Path(folder) / name)
            return written[-1]

        for name, fit in self.fits.items():
            fit.save(target(f"{name}.nc"))
        for name, table in self.tables.items():
            write_table(table, target(f"{name}.csv"))
        for name, text in self.texts.items():
            write_text(target(name), text)
        for name, image in images.items():
            with atomic_path(target(f"{name}.png")) as scratch:
                scratch.write_bytes(image)
        write_text(target("report.html"), render(self, images))
        return written

    def __str__(self) -> str:
        tables = [f"{caption}\n{plain_text(table)}" for caption, table in self.summary.items()]
        return "\n\n".join([self.title, *tables, "\n".join(self.findings)]).rstrip()

    __repr__ = __str__

    def _repr_html_(self) -> str:
        parts = [html_view(self.title, note=" ".join(self.findings))]
        for caption, table in self.summary.items():
            parts.append(html_view(caption, as_text(table)[0], rows=len(table)))
        for image in self._images().values():
            parts.append(f'<img src="data:image/png;base64,{base64.b64encode(image).decode()}">')
        return "".join(parts)

    def _images(self) -> dict[str, bytes]:
        if not self.figures:
            return {}
        from .style import to_png

        return {name: to_png(figure) for name, figure in self.figures.items()}
