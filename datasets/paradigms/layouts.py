"""The three layouts of a paradigm table: UniMorph's, long and wide."""

import re
from dataclasses import dataclass

from ..columns import Columns, plain_name
from ..errors import InputError, excerpt, option
from ..files import PathLike
from ..tables import Row, Table, read_rows, refuse_sheet_errors
from .roles import KNOWN, LEXEME, UNNAMED_FIRST, Picks, Roles, find_roles, parse_picks
from .tags import PARTS_OF_SPEECH, is_bundle

Record = tuple[int, str, str, str, str]
"""Line, part of speech (empty if not given), lexeme, cell and form."""

UNIMORPH = "UniMorph rows of lemma, form and tags"
NOT_AVAILABLE = {"n/a", "N/A", "#N/A"}
_VARIANTS = re.compile(r"[;/]")

_EXPECTED = (
    "is not a table of paradigms: expected UniMorph rows (lemma, form, tags), a header with "
    "lexeme, cell and form, or a header with lexeme and a column for each cell. Pick other "
    "columns by name or number. With a row for each form, give them as in "
    f"{option('columns', 'lexeme=1,cell=2,form=3')}; with a row for each lexeme, as in "
    + option("columns", "lexeme=1,cells=2+3")
)


@dataclass(frozen=True)
class Records:
    """What one table holds."""

    rows: list[Record]
    layout: str
    notes: list[str]
    """Which columns were used, unless the layout says it all."""
    phonemic: bool = False
    """Whether the forms come from Paralex's column of sounds, where spaces may part segments."""


def read_records(
    path: PathLike, column: str | None = None, columns: Columns | None = None
) -> Records:
    """Read a table in any layout. `column` picks the forms of a long table that has several."""
    picks = parse_picks(columns)
    if picks:
        rows, start = _picked_rows(path, picks)
    else:
        rows = read_rows(path, lambda cells: _is_unimorph(cells) or _is_header(cells)) or []
        if not rows:
            raise InputError(_EXPECTED, path)
        start = next(at for at, (_, row) in enumerate(rows) if _is_unimorph(row) or _is_header(row))
        if _is_unimorph(rows[start][1]):
            return _unimorph(rows, start, path)
    if picks and _lacks_header(rows[start:], picks):
        table = Table.bare(rows[start:], path)
    else:
        table = Table.headed(rows, start, path, least=3)
    if column and "cells" not in picks:
        picks.setdefault("form", [column.casefold()])
    return _records(table, find_roles(table, picks, rows[start][0]))


def _picked_rows(path: PathLike, picks: Picks) -> tuple[list[Row], int]:
    """The rows, and the place of the first that has all the picked columns."""
    wanted = [pick for own in picks.values() for pick in own]
    names = {pick for pick in wanted if isinstance(pick, str)}
    width = max([2, *(pick + 1 for pick in wanted if isinstance(pick, int))])

    def fits(cells: list[str]) -> bool:
        wide = len(cells) >= width and sum(map(bool, cells)) > 1
        return wide and names <= set(map(str.casefold, cells))

    # With a usual header, the message for a wrong name can list the right ones.
    for test in (fits, _is_header):
        if rows := read_rows(path, test):
            return rows, next(at for at, (_, cells) in enumerate(rows) if test(cells))
    shown = (excerpt(pick) if isinstance(pick, str) else str(pick + 1) for pick in wanted)
    raise InputError(f"has no table with the columns {', '.join(shown)}", path)


def _lacks_header(rows: list[Row], picks: Picks) -> bool:
    """Whether the first row of a long table, whose columns were picked by number, is data."""
    wanted = [pick for own in picks.values() for pick in own]
    if "cells" in picks or "cell" not in picks or any(isinstance(pick, str) for pick in wanted):
        return False
    first, at = rows[0][1], int(picks["cell"][0])
    if at >= len(first) or len(KNOWN.intersection(map(plain_name, first))) > 2:
        return False
    # The name of a cell comes again, and the heading above those names does not.
    again = any(cells[at : at + 1] == [first[at]] and cells != first for _, cells in rows[1:])
    return again or _is_unimorph(["", "", first[at]])


def _is_unimorph(cells: list[str]) -> bool:
    if len(cells) < 3 or is_bundle(cells[1]):
        return False
    if _is_header(cells) and any(map(is_bundle, cells[3:])):
        return False  # a wide table with a column such as `gloss` before its cells
    return is_bundle(cells[2]) or (cells[2] in PARTS_OF_SPEECH and not _is_header(cells))


def _is_header(cells: list[str]) -> bool:
    names = [plain_name(cell) for cell in cells]
    named = not set(names).isdisjoint(LEXEME) or cells[0].casefold() in UNNAMED_FIRST
    return named and sum(map(bool, cells[1:])) > 1


def _unimorph(rows: list[Row], start: int, path: PathLike) -> Records:
    # Above the first row with tags, a line with one filled cell is a title.
    body = [row for row in rows[:start] if any(row[1][1:])] + rows[start:]
    refuse_sheet_errors(body, path)
    records = []
    for line, cells in body:
        if len(cells) < 3 or not cells[2]:
            if cells[0].startswith("#"):
                continue
            message = f"expected a lemma, a form and tags, not {excerpt(' '.join(cells))}"
            raise InputError(message, path, line)
        if len(cells) > 3 and ";" not in cells[2] and _is_unimorph(["", "", cells[3]]):
            raise InputError("the tags are in the fourth column; is there a stray tab?", path, line)
        records.append((line, "", cells[0], cells[2], cells[1]))
    if not any(";" in record[3] for record in records):
        for line, cells in body:
            if any(cells[3:]):
                raise InputError("the tags run over several columns; quote them", path, line)
    notes = []
    if any(any(cells[3:]) for _, cells in body):
        places = {"lexeme": [0], "form": [1], "cell": [2]}
        notes.append(Table.bare(body, path).describe_places(places))
    return Records(records, UNIMORPH, notes)


def _records(table: Table, roles: Roles) -> Records:
    used = [roles.lexeme, *roles.labels, *roles.forms, *([] if roles.pos is None else [roles.pos])]
    refuse_sheet_errors(((n, [row[at] for at in used]) for n, row in table.rows), table.path)
    records = []
    for line, row in table.rows:
        pos, lexeme = "" if roles.pos is None else row[roles.pos], row[roles.lexeme]
        labels = [row[at] for at in roles.labels if row[at]]
        if not roles.wide:
            records.append((line, pos, lexeme, ".".join(labels), row[roles.forms[0]]))
            continue
        for at in roles.forms:
            cell = ".".join([*labels, table.titles[at]])
            forms = [row[at]] if row[at] in NOT_AVAILABLE else _VARIANTS.split(row[at])
            records += [(line, pos, lexeme, cell, form.strip()) for form in forms if form.strip()]
    phonemic = not roles.wide and plain_name(table.titles[roles.forms[0]]) == "phonform"
    layout = f"a {'wide' if roles.wide else 'long'} table"
    return Records(records, layout, [roles.describe(table)], phonemic)
