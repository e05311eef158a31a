"""Forms as arrays of segment numbers."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Bits = NDArray[np.int64]
Segments = tuple[str, ...]

MARK_STRIDE = 11


class Lexicon(NamedTuple):
    """All forms, numbered by cell and then by lexeme."""

    text: Ints
    start: Ints
    """Form f is text[start[f]:start[f + 1]]."""
    owner: Ints
    """The lexeme of each form."""
    first: Ints
    """Lexeme l has the forms first[c, l] to first[c, l + 1] in cell c."""
    marks: Bits
    """A bit for each segment and its place, counted from the left (row 0) and from the right."""


def encode(
    cells: Sequence[Sequence[Sequence[Segments]]], alphabet: Sequence[str] = ()
) -> tuple[Lexicon, list[str]]:
    """Number the forms `cells[cell][lexeme]`. New segments are added to the end of `alphabet`."""
    forms = [form for cell in cells for variants in cell for form in variants]
    segments = [*alphabet, *sorted(set(chain.from_iterable(forms)).difference(alphabet))]
    number = {segment: at for at, segment in enumerate(segments)}
    text = np.fromiter(map(number.__getitem__, chain.from_iterable(forms)), np.int32)
    lengths = np.fromiter(map(len, forms), np.int32)
    start = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)

    counts = np.array([[*map(len, cell), 0] for cell in cells], np.int32)
    first = (np.cumsum(counts).reshape(counts.shape) - counts).astype(np.int32)
    owner = np.repeat(np.indices(counts.shape, np.int32)[1].ravel(), counts.ravel())

    form_at = np.repeat(np.arange(len(forms)), lengths)
    from_left = np.arange(len(text)) - start[form_at]
    marks = np.zeros((2, len(forms)), np.int64)
    for row, place in zip(marks, (from_left, lengths[form_at] - 1 - from_left), strict=True):
        np.bitwise_or.at(row, form_at, np.int64(1) << ((text + MARK_STRIDE * place) & 63))
    return Lexicon(text, start, owner, first, marks), segments


def forms_of(lexicon: Lexicon, cell: int) -> Ints:
    """The numbers of a cell's forms."""
    return np.arange(lexicon.first[cell, 0], lexicon.first[cell, -1], dtype=np.int32)


def from_edge(lexicon: Lexicon, forms: Ints, edge: str) -> Ints:
    """A row for each form, read inward from one edge and padded with -1."""
    begin, end = lexicon.start[forms, None], lexicon.start[forms + 1, None]
    places = np.arange((end - begin).max(initial=1))
    inside = places < end - begin
    rows = np.full(inside.shape, -1, np.int32)
    rows[inside] = lexicon.text[(begin + places if edge == "left" else end - 1 - places)[inside]]
    return rows
