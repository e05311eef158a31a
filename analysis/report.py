"""A result as people receive it: findings, tables, figures and fits, written to one folder."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..datasets.files import PathLike, atomic_path, write_text
from ..datasets.tables import write_table
from ..datasets.views import html_view
from .folders import PAGE, ResultFolder
from .formats import as_text, plain_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ..inference.fits import Fit
    from .style import Image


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
    holds_data: bool = False
    """Whether its files are data for later runs, which a later report in the folder leaves."""

    @property
    def interrupted(self) -> bool:
        """Whether Ctrl-C cut the work short."""
        return bool(self.unfinished) or any(fit.interrupted for fit in self.fits.values())

    @property
    def file_names(self) -> list[str]:
        """The files that `write` writes."""
        return [
            *(f"{name}.nc" for name in self.fits),
            *(f"{name}.csv" for name in self.tables),
            *self.texts,
            *(f"{name}.png" for name in self.figures),
            PAGE,
        ]

    def write(self, folder: PathLike, *, inputs: Collection[Path] | None = None) -> list[Path]:
        """Write every part and `report.html` in place of an earlier report's, and return the paths.

        Either all files are written or none. An input, or a file that wuglab did not write, is
        never replaced or removed. The `inputs` are by default all that this process has read.
        """
        names = self.file_names
        lasting = {*names} - {PAGE} if self.holds_data else ()
        with ResultFolder(folder, inputs).replaced(names, lasting) as scratch:
            self._write_parts(scratch)
        return [Path(folder) / name for name in names]

    def _write_parts(self, folder: Path) -> None:
        from .page import render

        for name, fit in self.fits.items():
            fit.save(folder / f"{name}.nc")
        for name, table in self.tables.items():
            write_table(table, folder / f"{name}.csv")
        for name, text in self.texts.items():
            write_text(folder / name, text)
        images = self._images()
        for name, image in images.items():
            with atomic_path(folder / f"{name}.png") as scratch:
                scratch.write_bytes(image.png)
        write_text(folder / PAGE, render(self, images))

    def __str__(self) -> str:
        tables = [f"{caption}\n{plain_text(table)}" for caption, table in self.summary.items()]
        return "\n\n".join([self.title, *tables, "\n".join(self.findings)]).rstrip()

    __repr__ = __str__

    def _repr_html_(self) -> str:
        parts = [html_view(self.title, note=" ".join(self.findings))]
        for caption, table in self.summary.items():
            parts.append(html_view(caption, as_text(table)[0], rows=len(table)))
        parts += [image.html(name) for name, image in self._images().items()]
        return "".join(parts)

    def _images(self) -> dict[str, Image]:
        if not self.figures:
            return {}
        from .style import to_images

        return to_images(self.figures)
