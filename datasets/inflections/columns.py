"""Tables of lemmas and forms, from a file or a data frame alike."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..errors import InputError
from ..files import normalize
from ..paradigms.tags import parse_tags
from ..tables import NO_VALUE, Table, find_table

FRAME = "the data frame"
ALIASES = {
    **dict.fromkeys(["stem", "base", "singular", "present"], "lemma"),
    **dict.fromkeys(["inflected", "plural", "past"], "form"),
    **dict.fromkeys(["frequency", "freq", "tokens"], "count"),
    **dict.fromkeys(["tags", "slot", "cell"], "tag"),
    "genus": "gender",
}


def table_of(source: Any, required: Sequence[str]) -> Table | None:
    """A file or data frame as text cells, or None if it lacks a required column."""
    if not hasattr(source, "columns"):
        # Where a table has the proper names, a column `stem` or `past` is something else.
        if (table := find_table(source, required)) is None:
            return find_table(source, required, ALIASES)
        return replace(table, header=_renamed(table.header))
    header = _renamed([str(name).strip().casefold() for name in source.columns])
    if not set(required) <= set(header):
        return None
    cells = source.astype(object).where(source.notna(), "").to_numpy().tolist()
    rows = [[normalize(str(cell)).strip() for cell in row] for row in cells]
    return Table(FRAME, header, list(enumerate(rows, start=1)), list(map(str, source.columns)))


def column(table: Table, name: str, default: str = "") -> list[str]:
    """The cells of a column, or the default throughout if there is no such column."""
    if name not in table.header:
        return [default] * len(table.rows)
    if table.header.count(name) > 1:
        raise InputError(f"two columns stand for {name!r}; keep one", table.path)
    return [cell for _, (cell,) in table.select(name)]


def standard_tag(tag: str) -> str:
    """UniMorph's tags in one order, and any other name as it is."""
    return parse_tags(tag)[1] if ";" in tag else tag


def standard_trait(value: str) -> str:
    """A trait's value in lower case, or "" for none."""
    return "" if value.casefold() in NO_VALUE else value.casefold()


def _renamed(header: list[str]) -> list[str]:
    return [name if ALIASES.get(name) in header else ALIASES.get(name, name) for name in header]
