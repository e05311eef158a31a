"""The paradigms of one language."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from ..errors import InputError, excerpt
from ..files import normalize
from ..views import html_view
from .segments import Features
from .tags import UNNAMED, parse_tags, standard_pos

if TYPE_CHECKING:
    import pandas as pd

Entry = tuple[str, str, str, str]
"""Part of speech, lexeme, cell and form."""
Paradigm = Mapping[str, tuple[str, ...]]

MAX_VARIANTS = 100


class DataWarning(UserWarning):
    """Part of the data could not be used, or there is less of it than was asked for."""


class Paradigms:
    """The forms of each lexeme in each cell, by part of speech. Order and repeats do not count.

    >>> verbs = Paradigms({"dream": {"base": "dream", "past": ["dreamt", "dreamed"]}}, pos="V")
    >>> verbs.paradigm("dream")["past"]
    ('dreamed', 'dreamt')
    """

    def __init__(
        self,
        forms: Mapping[str, Mapping[str, str | Sequence[str]]] | Iterable[Entry],
        *,
        pos: str = UNNAMED,
        name: str = "paradigms",
        spaced: bool = False,
        features: Features | None = None,
        notes: Sequence[str] = (),
        layout: str = "",
    ) -> None:
        self.name = name
        self.spaced = spaced
        """Whether spaces separate segments. If not, a segment is a grapheme cluster."""
        self.features = features
        """The features of the segments, where the source has them."""
        self.notes = tuple(notes)
        """Which columns the reader picked, and what it left out."""
        self.layout = layout
        """How the file was laid out, such as "a wide table"."""
        self._systems: dict[str, dict[str, dict[str, tuple[str, ...]]]] = {}
        if hasattr(forms, "columns"):
            raise InputError("save a data frame as CSV, and read that with read_paradigms")
        entries = _flatten(forms, standard_pos(pos)) if isinstance(forms, Mapping) else forms
        for part, lexeme, cell, form in entries:
            paradigm = self._systems.setdefault(part, {}).setdefault(lexeme, {})
            if (known := paradigm.get(cell)) is None:
                paradigm[cell] = (form,)
            elif form not in known:
                if len(known) == MAX_VARIANTS:
                    limit = f"the limit of {MAX_VARIANTS} forms"
                    raise InputError(f"{excerpt(lexeme)} is over {limit} in {excerpt(cell)}")
                paradigm[cell] = tuple(sorted((*known, form)))
        if not self._systems:
            raise InputError("there are no forms")

    @property
    def parts_of_speech(self) -> list[str]:
        """The parts of speech, in alphabetical order."""
        return sorted(self._systems)

    def find_pos(self, pos: str | None = None) -> str:
        """The name that a part of speech has here. It may be left out if there is only one."""
        known = ", ".join(self.parts_of_speech)
        if pos is None:
            if len(self._systems) > 1:
                raise InputError(f"{self.name} has several parts of speech; choose from {known}")
            return self.parts_of_speech[0]
        if (name := pos if pos in self._systems else standard_pos(pos)) not in self._systems:
            raise InputError(f"{self.name} has no part of speech {pos!r}; it has {known}")
        return name

    def find_cell(self, cell: str, pos: str | None = None) -> str:
        """The name that a cell has here. Its tags may come in any order."""
        cells = self.cells(pos)
        for name in (normalize(cell), parse_tags(cell)[1]):
            if name in cells:
                return name
        known = ", ".join(cells[:12]) + (", …" if len(cells) > 12 else "")
        raise InputError(f"{self.name} has no cell {cell!r}; it has {known}")

    def lexemes(self, pos: str | None = None) -> list[str]:
        """The lexemes of a part of speech, in alphabetical order."""
        return sorted(self._systems[self.find_pos(pos)])

    def cells(self, pos: str | None = None) -> list[str]:
        """The cells that any lexeme of a part of speech fills, in alphabetical order."""
        return sorted(set().union(*self._systems[self.find_pos(pos)].values()))

    def paradigm(self, lexeme: str, pos: str | None = None) -> Paradigm:
        """A lexeme's forms, by cell."""
        paradigm = self._systems[self.find_pos(pos)].get(normalize(lexeme))
        if paradigm is None:
            raise InputError(f"{self.name} has no lexeme {excerpt(lexeme)}")
        return MappingProxyType(paradigm)

    def entries(self) -> list[Entry]:
        """Every part of speech, lexeme, cell and form, in alphabetical order."""
        return [
            (pos, lexeme, cell, form)
            for pos, system in sorted(self._systems.items())
            for lexeme, paradigm in sorted(system.items())
            for cell, forms in sorted(paradigm.items())
            for form in forms
        ]

    def to_frame(self) -> pd.DataFrame:
        """A long table, with a row for each form."""
        import pandas as pd

        return pd.DataFrame(self.entries(), columns=["pos", "lexeme", "cell", "form"])

    def summary(self) -> pd.DataFrame:
        """The numbers of lexemes, cells and forms of each part of speech."""
        import pandas as pd

        rows = [
            (pos, len(system), len(self.cells(pos)), sum(map(_count_forms, system.values())))
            for pos, system in sorted(self._systems.items())
        ]
        return pd.DataFrame(rows, columns=["pos", "lexemes", "cells", "forms"]).set_index("pos")

    @property
    def checksum(self) -> str:
        """SHA-256 of the contents, whatever file they came from."""
        contents = json.dumps([self.spaced, self._systems], sort_keys=True)
        return hashlib.sha256(contents.encode()).hexdigest()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Paradigms):
            return NotImplemented
        return (self.spaced, self._systems) == (other.spaced, other._systems)

    def __hash__(self) -> int:
        return hash(self.checksum)

    def _repr_html_(self) -> str:
        return html_view(
            f"Paradigms {self.name}",
            self.summary(),
            " ".join(f"{note.removesuffix('.')}." for note in self.notes),
        )

    def __repr__(self) -> str:
        sizes = (
            f"{pos} {len(self._systems[pos]):,} lexemes × {len(self.cells(pos))} cells"
            for pos in self.parts_of_speech
        )
        return f"<Paradigms {self.name}: {', '.join(sizes)}>"


def _count_forms(paradigm: Paradigm) -> int:
    return sum(map(len, paradigm.values()))


def _flatten(table: Mapping[str, Mapping[str, str | Sequence[str]]], pos: str) -> Iterable[Entry]:
    for lexeme, paradigm in table.items():
        if not isinstance(paradigm, Mapping):
            raise InputError(f"{excerpt(lexeme)} needs a mapping from its cells to their forms")
        for cell, forms in paradigm.items():
            for form in forms if isinstance(forms, list | tuple | set) else [forms]:
                if not isinstance(form, str):
                    raise InputError(f"the {cell} of {excerpt(lexeme)} is not text: {form!r}")
                if form:
                    yield pos, normalize(str(lexeme)), normalize(str(cell)), normalize(form)
