"""The three layouts of a paradigm table: UniMorph's, long and wide."""

import re
from dataclasses import dataclass

from ..errors import InputError, excerpt
from ..files import PathLike
from ..tables import Row, Table, read_rows, read_table, refuse_sheet_errors
from .tags import PARTS_OF_SPEECH, parse_tags

Record = tuple[int, str, str, str, str]
"""Line, part of speech (empty if not given), lexeme, cell and form."""

_LEXEME = ("lexeme", "lemma", "lexeme_id", "word", "verb", "noun", "adjective", "gloss", "")
_CELL = ("cell", "cell_id", "tags", "features", "msd", "slot")
_FORM = ("phon_form", "form", "orth_form", "wordform", "inflected")
_POS = ("pos", "part of speech", "part_of_speech")
REMARKS = {"comment", "comments", "note", "notes", "remark", "remarks", "source", "label"}
_NOT_CELLS = {*_LEXEME, *_POS, *REMARKS, "id", "frequency", "count", "class", "translation"}
# Beside a column of lexemes, these are the cells of a derivational paradigm.
_NOT_CELLS -= {"verb", "noun", "adjective"}
NOT_AVAILABLE = {"n/a", "N/A", "#N/A"}
_VARIANTS = re.compile(r"[;/]")

_EXPECTED = (
    "is not a table of paradigms: expected UniMorph rows (lemma, form, tags), a header with "
    "lexeme, cell and form, or a header with lexeme and a column for each cell"
)


@dataclass(frozen=True)
class Records:
    """What one table holds."""

    rows: list[Record]
    tagged: bool = False
    """Whether the cells are known to be UniMorph tags."""
    spaced: bool = False


def read_records(path: PathLike, column: str | None = None) -> Records:
    """Read a table in any layout. `column` picks the forms of a long table that has several."""
    rows = read_rows(path, lambda cells: _is_unimorph(cells) or _is_header(cells))
    if rows is None:
        raise InputError(_EXPECTED, path)
    start = next(at for at, (_, row) in enumerate(rows) if _is_unimorph(row) or _is_header(row))
    line, header = rows[start]
    if _is_unimorph(header):
        return _unimorph(rows, start, path)
    names = [name.casefold() for name in header]
    lexeme = next(name for name in _LEXEME if name in names)
    cell = next((name for name in _CELL if name in names), None)
    forms = [column.casefold()] if column else [name for name in _FORM if name in names]
    if cell and forms:
        return _long(read_table(path, [lexeme, cell, forms[0]]), lexeme, cell, forms)
    if cell or forms:
        raise InputError(f"has no column named {'form' if cell else 'cell'}", path, line)
    return _wide(rows[start], read_table(path, [lexeme] if lexeme else names[1:3]), lexeme)


def _is_unimorph(cells: list[str]) -> bool:
    def is_bundle(text: str) -> bool:
        return ";" in text and parse_tags(text)[0] is not None

    if len(cells) < 3 or is_bundle(cells[1]):
        return False
    if _is_header(cells) and any(map(is_bundle, cells[3:])):
        return False  # a wide table with a column such as `gloss` before its cells
    return is_bundle(cells[2]) or (cells[2] in PARTS_OF_SPEECH and not _is_header(cells))


def _is_header(cells: list[str]) -> bool:
    names = [cell.casefold() for cell in cells]
    # R and pandas leave the name of the first column empty.
    named = any(name in names for name in _LEXEME if name) or not names[0]
    return named and sum(map(bool, names[1:])) > 1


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
    return Records(records, tagged=True)


def _long(table: Table, lexeme: str, cell: str, forms: list[str]) -> Records:
    filled = (name for name in forms if any(form for _, (form,) in table.select(name)))
    form = next(filled, forms[0])
    rows = zip(_parts_of_speech(table), table.select(lexeme, cell, form), strict=True)
    records = [(line, pos, cells[0], cells[1], cells[2]) for pos, (line, cells) in rows]
    return Records(records, spaced=form == "phon_form")


def _wide(header: Row, table: Table, lexeme: str) -> Records:
    line, names = header
    key = table.header.index(lexeme)
    columns = [at for at, name in enumerate(table.header) if name not in _NOT_CELLS and at != key]
    for at, name in enumerate(table.header):
        if at in columns and table.header.count(name) > 1:
            raise InputError(f"two columns are named {excerpt(names[at])}", table.path, line)
        if at and not name and any(cells[at] for _, cells in table.rows):
            raise InputError(f"column {at + 1} has forms but no name", table.path, line)
    used = ((number, [cells[at] for at in (key, *columns)]) for number, cells in table.rows)
    refuse_sheet_errors(used, table.path)
    records = [
        (number, pos, cells[key], names[at], form.strip())
        for pos, (number, cells) in zip(_parts_of_speech(table), table.rows, strict=True)
        for at in columns
        for form in ([cells[at]] if cells[at] in NOT_AVAILABLE else _VARIANTS.split(cells[at]))
        if form.strip()
    ]
    return Records(records)


def _parts_of_speech(table: Table) -> list[str]:
    name = next((name for name in _POS if name in table.header), None)
    return [pos for _, (pos,) in table.select(name)] if name else [""] * len(table.rows)
