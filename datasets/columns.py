"""Which column of a table holds what: as the user says, or where the cells leave no doubt."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from .errors import InputError, excerpt, option
from .files import PathLike, normalize
from .tables import HEADER_SEARCH_ROWS, Row, Table, find_table, read_rows

Columns = str | Mapping[str, str | int]
"""A column's name or number (from 1) for each role: "word=Form,count=3", or a dict of the same."""

NUMERIC = re.compile(r"[-+]?\d[\d.,'’ \u00a0\u202f]*([eE][-+]?\d+)?")

ROW_LABELS = {"", "#", "id", "index", "row", "no", "no.", "rank", "unnamed: 0", "x", "...1"}
"""What people, R and pandas call a column that only numbers the rows."""

_ROW_NUMBER = re.compile(r"\d{1,12}(\.\d+)?([eE]\+?\d{1,2})?")
_NEXT_ROLE = re.compile(r"[,;](?=\s*\w+\s*=)")
_SURE_RUN = 10
"""So many rows numbered 1, 2, 3 and so on are not counts that happen to fall that way."""


def parse_columns(
    columns: Columns, required: Sequence[str], optional: Sequence[str] = ()
) -> dict[str, str | int]:
    """For each role, the column's name in lower case, or its position counted from 0."""
    names = column_names(columns, required, optional)
    return {role: int(name) - 1 if name.isdecimal() else name for role, name in names.items()}


def column_names(
    columns: Columns, required: Sequence[str], optional: Sequence[str] = ()
) -> dict[str, str]:
    """What the user gave for each role, in lower case."""
    if isinstance(columns, str):
        pairs = [part.partition("=")[::2] for part in _NEXT_ROLE.split(columns)]
    else:
        pairs = [(role, str(column)) for role, column in columns.items()]
    picks = {
        role.strip().casefold(): normalize(column).strip().casefold() for role, column in pairs
    }
    if not set(required) <= set(picks) <= {*required, *optional} or len(
        set(picks.values()) - {"", "0"}
    ) < len(pairs):
        form = ",".join(f"{role}=NAME" for role in (*required, *optional))
        extra = f"; {', '.join(optional)} may be left out" if optional else ""
        raise InputError(
            f"the columns are given as {form}, each with the name or number of a column of its "
            f"own{extra}; found {excerpt(columns)}"
        )
    return picks


def picked_table(
    path: PathLike,
    picks: Mapping[str, str | int],
    is_data: Callable[[dict[str, str]], bool],
    split: Callable[[], list[Row]] = list,
) -> Table:
    """The table in which each picked column is named by its role.

    Where all are picked by number, the table starts at the first row whose picked cells satisfy
    `is_data`. `split` gives the rows of a file that has none of the usual separators.
    """
    names = [name for name in picks.values() if isinstance(name, str)]
    if names:
        table = find_table(path, names) or _under(split(), names, path)
    else:
        places = {role: int(at) for role, at in picks.items()}

        def fits(cells: list[str]) -> bool:
            whole = len(cells) > max(places.values())
            return whole and is_data({role: cells[at] for role, at in places.items()})

        rows = split_rows(path, lambda cells: len(cells) > 1 and fits(cells), split)
        fitting = [at for at, (_, cells) in enumerate(rows[:HEADER_SEARCH_ROWS]) if fits(cells)]
        # Where rows have several cells, one with a single cell above them is a title.
        start = min(fitting, key=lambda at: sum(map(bool, rows[at][1])) < 2, default=None)
        table = None if start is None else _from_row(rows, start, path)
    if table is None or any(
        isinstance(at, int) and at >= len(table.header) for at in picks.values()
    ):
        wanted = (
            f"{at!r} ({role})" if isinstance(at, str) else f"{at + 1} ({role})"
            for role, at in picks.items()
        )
        raise InputError(f"has no table with the columns {', '.join(wanted)}", path)
    return table.with_roles(
        {role: table.header.index(at) if isinstance(at, str) else at for role, at in picks.items()}
    )


def split_rows(
    path: PathLike, looks_right: Callable[[list[str]], bool], split: Callable[[], list[Row]]
) -> list[Row]:
    """The rows as `read_rows` gives them, or from `split` if most have none of its separators."""
    rows = read_rows(path, looks_right) or []
    # In a list parted by spaces, a comma or a bar may be a token, or part of one.
    return rows if 2 * sum(len(cells) > 1 for _, cells in rows) >= len(rows) > 0 else split()


def plain_name(title: str) -> str:
    """A column's name in lower case, without spaces or signs: "Word_Form" is "wordform"."""
    return "".join(filter(str.isalnum, title.casefold()))


def _under(rows: list[Row], names: list[str], path: PathLike) -> Table | None:
    for at, (_, cells) in enumerate(rows):
        if set(names) <= set(map(str.casefold, cells)):
            return Table.under(rows[at], rows[at + 1 :], path)
    return None


def _from_row(rows: list[Row], start: int, path: PathLike) -> Table:
    if start and len(rows[start - 1][1]) > 1:
        return Table.under(rows[start - 1], rows[start:], path)
    table = Table.bare(rows[start:], path)
    numeric, first = numeric_columns(table), table.rows[0][1]
    if numeric and not any(map(NUMERIC.fullmatch, first)) and all(first[1:]):
        return Table.under(rows[start], rows[start + 1 :], path)
    return table


def numeric_columns(table: Table) -> list[int]:
    """The positions of the columns in which at least half of the first cells are numbers."""
    sample = [cells for _, cells in table.rows[:1000]]
    return [
        at
        for at, cells in enumerate(zip(*sample, strict=True))
        if 2 * sum(bool(NUMERIC.fullmatch(cell)) for cell in cells) >= len(cells)
    ]


def numbers_rows(table: Table, at: int) -> bool:
    """Whether a column's name, or else its running 1, 2, 3 in first place, says that it does."""
    if any(table.titles):
        return table.titles[at].casefold() in ROW_LABELS
    return not at and _run(table, at) == "steps"


def count_column(table: Table, item: int, role: str) -> int | None:
    """Which column of a table counts the things in column `item`, where no name says so.

    Numbers that rise from row to row may only number the rows. They are passed over where that is
    certain, and otherwise the user is asked.
    """
    numeric = [at for at in numeric_columns(table) if at != item]
    runs = {at: _run(table, at) for at in numeric}
    others = [at for at in numeric if not runs[at] or (at and len(table.rows) < 3)]
    items = [cells[item] for _, cells in table.rows]
    # A counted list has each thing once.
    certain = len(set(items)) < len(items) or len(items) >= _SURE_RUN
    numbering = [
        at for at in numeric if at not in others and (others or (runs[at] == "steps" and certain))
    ]
    if len(numeric) > 1 and not others and runs[numeric[0]] == "steps":
        numbering = numeric[:1]
    if len(numeric) == 2 and len(table.rows) == 1 and table.rows[0][1][0] == "1" and item:
        numbering = [0]
    left = [at for at in numeric if at not in numbering]
    if not left or (len(left) == 1 and (others or numbering)):
        return left[0] if left else None
    counted = option("columns", f"{role}={item + 1},count={left[0] + 1}")
    if len(left) > 1:
        listed = ", ".join(table.title(at) for at in left)
        message = f"several columns could be the counts ({listed}); pick one, as with {counted}"
    else:
        message = (
            f"{table.title(left[0])} rises from row to row, so it could be row numbers or counts. "
            f"If it is counts, give {counted}; if each row is one token, give "
            + option("columns", f"{role}={item + 1}")
        )
    raise InputError(
        f"{message}. A header with the columns {role} and count also serves", table.path
    )


def _run(table: Table, at: int) -> str:
    """Give "steps" for 1, 2, 3 (or from 0), "rises" for other numbers that mostly rise, or ""."""
    cells = [row[at].removesuffix(".") for _, row in table.rows[:1000]]
    numbers = [float(cell) for cell in cells if _ROW_NUMBER.fullmatch(cell)]
    steps = [after - before for before, after in pairwise(numbers)]
    if not steps or not all(number.is_integer() for number in numbers):
        return ""
    if numbers[0] <= 1 and set(steps) == {1}:
        return "steps"
    # Rows may have been taken out, or files joined.
    rising = min(steps) > 0 or 3 * steps.count(1) >= 2 * len(steps)
    return "rises" if rising and at == 0 and len(numbers) > 3 else ""
