"""Files of stimuli."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..columns import NUMERIC, plain_name
from ..errors import InputError, excerpt
from ..files import PathLike, normalize
from ..tables import Row, Table, listed, read_rows, refuse_sheet_errors

if TYPE_CHECKING:
    import pandas as pd

HEADINGS = ("word", "words", "stimulus", "stimuli", "target", "tree", "trees", "item", "items")
"""The names that the column of stimuli may have. The earliest here wins."""


def read_stimuli(path: PathLike, column: str | None = None) -> pd.DataFrame:
    """A table with its stimuli first, in the column `word`, and its other columns as text.

    The file has one word or tree a line, or a header that names the column. `column` picks
    another by its name.
    """
    names = HEADINGS if column is None else (plain_name(normalize(column)),)

    def is_header(cells: list[str]) -> bool:
        named = any(plain_name(cell) in names for cell in cells)
        return named and (column is not None or not any(map(NUMERIC.fullmatch, cells)))

    def is_wide(cells: list[str]) -> bool:
        return len(cells) > 1

    rows = (
        read_rows(path, lambda cells: is_wide(cells) and is_header(cells))
        or read_rows(path, is_wide)
        or read_rows(path, bool)
        or []
    )
    start = _header_at(rows, [is_header(cells) for _, cells in rows[:30]])
    if start is not None and column is None and _is_first_stimulus(rows, start):
        start = None
    if start is None and names is not HEADINGS:
        raise InputError(f"has no column named {excerpt(column)}", path)
    table = Table.bare(rows, path) if start is None else Table.headed(rows, start, path, least=2)
    if not table.rows:
        raise InputError("holds no stimuli", path)
    return _frame(table, _place(table, names))


def _header_at(rows: list[Row], named: list[bool]) -> int | None:
    """*Word* and *target* are words too, so in a plain list only a title may stand above them."""
    is_table = any(sum(map(bool, cells)) > 1 for _, cells in rows)
    for at, (is_named, (_, cells)) in enumerate(zip(named, rows, strict=False)):
        filled = [cell for cell in cells if cell]
        if is_named and (len(filled) > 1 or not is_table):
            return at
        is_title = len(filled) == 1 and (is_table or (" " in filled[0] and filled[0][0] != "("))
        if not is_title and (not is_table or not any(" " in cell for cell in filled)):
            return None
    return None


def _is_first_stimulus(rows: list[Row], at: int) -> bool:
    """Whether a plain list only happens to begin with *tree*, *target* or *item*."""
    name, *more = [plain_name(cell) for cell in rows[at][1] if cell]
    over_trees = all("".join(cells).startswith("(") for _, cells in rows[at + 1 :])
    return not (more or name.startswith(("word", "stimul")) or over_trees)


def _place(table: Table, names: tuple[str, ...]) -> int:
    filled = [at for at in range(len(table.header)) if any(row[at] for _, row in table.rows)]
    if not any(table.titles) and len(filled) == 1:
        return filled[0]
    titles = [plain_name(title) for title in table.titles]
    for name in filter(titles.__contains__, names):
        if titles.count(name) > 1:
            raise InputError(f"two columns are named {name}; rename one", table.path)
        # A column named item often only numbers the rows.
        at = titles.index(name)
        if not all(NUMERIC.fullmatch(row[at]) for _, row in table.rows):
            return at
    first = table.titles if any(table.titles) else table.rows[0][1]
    raise InputError(
        f"has the columns {listed([excerpt(cell, 20) for cell in first], 6)}, and none with words "
        "is named word or stimulus; add a header that names it so, or give --column NAME",
        table.path,
    )


def _frame(table: Table, at: int) -> pd.DataFrame:
    import pandas as pd

    refuse_sheet_errors([(line, [cells[at]]) for line, cells in table.rows], table.path)
    columns = {"word": [cells[at] for _, cells in table.rows]}
    if not any(columns["word"]):
        raise InputError(f"holds no stimuli under {table.title(at)}", table.path)
    for other, title in enumerate(table.titles):
        cells = [row[other] for _, row in table.rows]
        if other != at and (title or any(cells)):
            name = title or f"column {other + 1}"
            columns[f"{name} {other + 1}" if name in columns else name] = cells
    return pd.DataFrame(columns)
