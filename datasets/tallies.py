"""Columns of counts, and whether they can show which words were met only once."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from .errors import InputError, excerpt
from .files import PathLike
from .tables import MAX_COUNT, Table, parse_count

MANY_TYPES = 100
"""Real text with this many types has hapaxes. A shorter list may lack them by chance."""

UNCOUNTED = "the words came without counts"
RATES = "the frequencies are rates, not counts"

RATE_NAMES = (
    "rate", "per million", "per_million", "permillion", "freq per million", "frequency per million",
    "ipm", "pmw", "fpm", "fpmw", "wpm", "freqpm", "freq_pm", "relative frequency", "relfreq",
    "rel_freq", "probability",
)  # fmt: skip
"""Headings that stand over rates, even where those are rounded to whole numbers."""

COUNT_HEADINGS = ("count", "counts", "freq", "frequency", "tokens", "n", *RATE_NAMES)

_TOTALS = {"total", "totals", "[total]", "grand total", "sum"}
_DECIMAL = re.compile(r"(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_ZERO = re.compile(r"0+([.,]0*)?")


class Tallies(NamedTuple):
    """A whole number for each row, and why the hapaxes cannot be told from them, if so."""

    counts: list[int]
    no_hapaxes: str = ""
    notes: tuple[str, ...] = ()


def parse_tallies(
    cells: Sequence[tuple[int, str]], path: PathLike, title: str = "", zeros: bool = False
) -> Tallies:
    """Read numbered cells as counts or, if they are rates, as multiples of the lowest rate.

    With `zeros`, a word may have the count 0, as in a dictionary with a corpus's counts.

    >>> parse_tallies([(1, "0.5"), (2, "1.5"), (3, "20.25")], "list.csv")[:2]
    ([1, 3, 40], 'the frequencies are rates, not counts')
    """
    if title.casefold() in RATE_NAMES or _are_rates([text for _, text in cells]):
        return _from_rates(cells, path)
    counts = [
        0 if zeros and text[:1] == "0" and _ZERO.fullmatch(text) else parse_count(text, path, line)
        for line, text in cells
    ]
    return Tallies(counts, cut_off(counts))


def without_total(table: Table) -> tuple[Table, list[str]]:
    """The table without a last row that adds up the others, and a sentence if it had one."""
    if len(table.rows) < 3 or "count" not in table.header:
        return table, []
    count, last = table.header.index("count"), table.rows[-1][1]
    name = next((cell for cell in last if cell.lower() in _TOTALS), "")
    if not name or not last[count].isdecimal():
        return table, []
    others = (cells[count] for _, cells in table.rows[:-1])
    if name[0] != "[" and int(last[count]) != sum(int(own) for own in others if own.isdecimal()):
        return table, []
    return replace(table, rows=table.rows[:-1]), [f"The last row, {name}, is a total and no word."]


def cut_off(counts: Collection[int], types: int | None = None) -> str:
    """Why these counts must come from a list that has lost its rare words, or "".

    Where a count stands for several words, as in a spectrum, `types` is the number of words.
    """
    least, types = min(filter(None, counts), default=1), types or len(counts)
    if least == 1 or types < MANY_TYPES:
        return ""
    return (
        f"none of the {types:,} entries has a count below {least:,}, "
        "so the list was cut off or scaled"
    )


def refuse_hidden_hapaxes(reason: str, name: str, purpose: str = "productivity") -> None:
    """Refuse to measure anything by the hapaxes, if there is a reason why they cannot be told."""
    if reason:
        raise InputError(
            f"{purpose} cannot be measured, because {reason}. It rests on the "
            "hapaxes, the words that occur once; give raw counts that go down to 1",
            name or None,
        )


def uncounted(types: int, tokens: int) -> str:
    """A long list in which hardly a word comes twice is one of types, not of tokens."""
    return UNCOUNTED if types >= MANY_TYPES and types > 0.97 * tokens else ""


def _are_rates(texts: list[str]) -> bool:
    """A few fractions among whole numbers are slips, and 1.200 may be twelve hundred."""
    fractions = [
        text
        for text in texts
        if not text.isdigit() and _DECIMAL.fullmatch(text) and float(text.replace(",", ".")) % 1
    ]
    common = len(fractions) > 1 and 4 * len(fractions) > len(texts)
    return common and not all(map(_THOUSANDS.fullmatch, fractions))


def _from_rates(cells: Sequence[tuple[int, str]], path: PathLike) -> Tallies:
    for line, text in cells:
        if not _DECIMAL.fullmatch(text):
            raise InputError(f"the rate {excerpt(text)} is not a number from 0 up", path, line)
    rates = [float(text.replace(",", ".")) for _, text in cells]
    least = min(filter(None, rates), default=1.0)
    if max(rates, default=0) > least * MAX_COUNT:
        raise InputError(f"the highest rate is over {MAX_COUNT:,} times the lowest", path)
    note = f"Each rate was divided by the lowest, {least:g}, and rounded to make a count."
    return Tallies([round(rate / least) for rate in rates], RATES, (note,))
