"""Goldsmith's search: change one signature at a time, while the description gets shorter."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from ...models.morphology.mdl import MDLMorphology
from ...models.morphology.priors import Text
from ...models.morphology.spelling import NO_CHANGE, Analysis
from ..numerics.jit import compiled, helper
from .bootstrap import likely_splits
from .cuts import Cuts, Ints, initial, stem_length, suffix_length
from .prices import UNIT, Prices, prices_of
from .signature_state import Morphology, begin, family, first_stem, look_up, move, n_stems

FORWARD, BACK, SPLIT, DROP = range(4)
MOVES = ("move a letter", "move a letter", "split a suffix", "drop a signature")
ROUNDING = 2.0**-46
"""A gain of less than this share of the whole length may be an error of rounding."""


class SignatureSearch:
    """From the likely splits of some encoded words to a grammar that no move shortens."""

    def __init__(self, model: MDLMorphology, counts: Mapping[str, int]) -> None:
        self.model, self.counts, self.ordered = model, counts, sorted(counts)
        self.cuts = Cuts.of(self.ordered)
        tokens = np.fromiter(map(counts.__getitem__, self.ordered), np.int64, len(counts))
        self.state = Morphology.empty(self.cuts, tokens)

    def steps(self) -> Iterator[tuple[str, float]]:
        """Each accepted move, and the length after it.

        Signatures are visited smallest first, and again whenever one has gained a tenth more stems.
        """
        cuts, state, limits = self.cuts, self.state, (self.model.min_stem, self.model.max_suffix)
        with prices_of(self.model.code, Text.of(self.counts), self.ordered, cuts) as (
            prices,
            check,
        ):
            length = begin(cuts, state, prices, likely_splits(cuts, *limits))
            check()
            yield "start", length / UNIT
            visited: dict[int, int] = {}
            while due := self._due(visited):
                for signature in due:
                    kind, least = FORWARD, ROUNDING * abs(length)
                    while kind >= 0:
                        kind, change, size = improve(cuts, state, prices, signature, *limits, least)
                        check()
                        if kind >= 0:
                            length += change
                            yield MOVES[kind], length / UNIT
                    visited[signature] = size

    def analyses(self) -> dict[str, Analysis]:
        """Each word's present analysis, in the order in which the words were given."""
        lengths = (self.state.cut + 1 - self.cuts.starts[:-1]).tolist()
        found: dict[str, Analysis] = dict.fromkeys(self.counts, ("", "", NO_CHANGE))
        for word, length in zip(self.ordered, lengths, strict=True):
            found[word] = word[:length], word[length:], NO_CHANGE
        return found

    def _due(self, visited: Mapping[int, int]) -> list[int]:
        cuts, stems = self.cuts, self.cuts.stem[self.state.cut]
        listed = np.flatnonzero(self.state.entries["listed"])
        found = np.unique(self.state.entries["signature"][listed], True, return_counts=True)
        due = []
        for signature, first, size in zip(*(own.tolist() for own in found), strict=True):
            if size > 1.1 * visited.get(signature, 0):
                stem = listed[first]
                start = cuts.word[stem]
                length = stem + 1 - cuts.starts[start]
                words = start + np.flatnonzero(stems[start : cuts.end[stem]] == stem)
                due.append((size, [self.ordered[own][length:] for own in words], signature))
        return [signature for _, suffixes, signature in sorted(due) if suffixes != [""]]


@compiled
def improve(
    cuts: Cuts,
    state: Morphology,
    prices: Prices,
    signature: int,
    min_stem: int,
    max_suffix: int,
    least: float,
) -> tuple[int, float, int]:
    """Make a signature's best move if it gains over `least`: its kind or -1, the change, the stems.

    Each proposal is priced by making it and taking it back.
    """
    stem, size = first_stem(state, signature), n_stems(state, signature)
    if not size:
        return -1, 0.0, 0
    width = family(cuts, state, stem, prices.cuts)
    grid, moved = np.empty((size, width), np.int64), np.empty(size * width, np.int64)
    for row in range(size):
        family(cuts, state, stem, grid[row])
        stem = state.entries[stem].after
    best, best_kind, best_inner = -least, -1, 0
    for kind in range(len(MOVES)):
        for inner in range(width if kind == SPLIT else 1):
            count = _propose(cuts, state, grid, kind, inner, min_stem, max_suffix, moved)
            if count:
                change = move(cuts, state, prices, moved[:count])
                move(cuts, state, prices, moved[:count])
                if change < best:
                    best, best_kind, best_inner = change, kind, inner
    if best_kind >= 0:
        count = _propose(cuts, state, grid, best_kind, best_inner, min_stem, max_suffix, moved)
        move(cuts, state, prices, moved[:count])
    return best_kind, best, size


@helper
def _propose(
    cuts: Cuts,
    state: Morphology,
    grid: Ints,
    kind: int,
    inner: int,
    min_stem: int,
    max_suffix: int,
    moved: Ints,
) -> int:
    """Put a move's new cuts in `moved`, and count them. `grid` has the cuts by stem and suffix.

    FORWARD gives the stems a letter that all suffixes start with, and BACK gives the suffixes one
    that most stems end in. SPLIT reads suffixes such as `er` (the `inner` one) and `ers` as a
    longer stem that takes known suffixes. DROP lists the words whole.
    """
    (size, width), count = grid.shape, 0
    shift = (1, -1, suffix_length(cuts, grid[0, inner]), 0)[kind]
    letter = _commonest_last(cuts, grid, min_stem) if kind == BACK else 0
    for column in range(width):
        top, length = grid[0, column], suffix_length(cuts, grid[0, column])
        if kind == FORWARD and initial(cuts, top) != initial(cuts, grid[0, 0]):
            return 0
        if kind == BACK and length >= max_suffix:
            return 0
        if kind == DROP:
            shift = length
        if kind == SPLIT and (
            length < shift
            or cuts.stem[top + shift] != cuts.stem[grid[0, inner] + shift]
            or not look_up(state.table, cuts.suffix[top + shift])
        ):
            continue
        for cut in grid[: size if shift else 0, column]:
            if kind != BACK or (cuts.letter[cut] == letter and stem_length(cuts, cut) > min_stem):
                moved[count] = cut + shift
                count += 1
    if kind == BACK:
        return count if width > 1 and 2 * count > size * width else 0
    return count if kind == DROP or count > size else 0


@helper
def _commonest_last(cuts: Cuts, grid: Ints, min_stem: int) -> int:
    """The letter that most stems which can spare one end in, if any does (Boyer and Moore)."""
    letter = lead = 0
    for cut in grid[:, 0]:
        if stem_length(cuts, cut) > min_stem:
            letter = letter if lead else cuts.letter[cut]
            lead += 1 if cuts.letter[cut] == letter else -1
    return letter
