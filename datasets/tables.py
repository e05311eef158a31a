"""Tables as people save them: any usual separator, a title above the header, or a workbook."""

from __future__ import annotations

import csv
import io
import math
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from .errors import InputError, excerpt
from .files import MAX_BYTES, PathLike, located, normalize, read_text, write_text
from .invisible import visible

if TYPE_CHECKING:
    import pandas as pd

Row = tuple[int, list[str]]
"""A line number and that line's cells."""

SEPARATORS = "\t,;|"
HEADER_SEARCH_ROWS = 30
MAX_COUNT = 10**12

NO_VALUE = {"", "na", "n/a", "#n/a", "nan"}
"""How R, pandas and spreadsheets write a number or feature that is missing, in lower case."""

_SHEET_ERRORS = {"#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!"}
_RULE = re.compile(r"^\|?( *:?-{3,}:? *\|)+( *:?-{3,}:?)? *$", re.MULTILINE)
_DECIMAL = re.compile(r"[+-]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?[0-9]{1,2})?")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_FENCE = re.compile(r"\A```\w*$|^```(?=\s*\Z)", re.MULTILINE)
_QUOTED = re.compile(r'"[^"]*"')
_R_VALUES = {"", "NA", "NaN", "Inf", "-Inf", "TRUE", "FALSE"}
_R_NUMBER = re.compile(r"-?\d[\d.,:e+ -]*")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '’\u00a0\u202f])\d{3}(\1\d{3})*")
_NUMBER = re.compile(r"\+?\d{1,20}(\.\d{1,20})?([eE]\+?\d{1,2})?")


_Value = TypeVar("_Value")


class Noted(dict[str, _Value]):
    """A dictionary that a reader made. Its `notes` say how, such as which columns were used."""

    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    """Text cells under a header. Names are in lower case; every row is as long as the header."""

    path: PathLike
    header: list[str]
    rows: list[Row]
    titles: list[str]
    """The names as the file spells them."""

    @staticmethod
    def under(header: Row, rows: list[Row], path: PathLike) -> Table:
        """The table that these rows make under this header."""
        titles = list(header[1])
        while not titles[-1]:
            titles.pop()
        # Files that were joined repeat their header.
        rows = [row for row in rows if row[1] != header[1]]
        if len(rows) > 1 and all(
            len(cells) == len(header[1]) + 1 and cells[0] == str(number)
            for number, (_, cells) in enumerate(rows, start=1)
        ):
            titles.insert(0, "")  # R's write.table gives its row numbers no name.
        width = len(titles)
        for line, cells in rows:
            if any(cells[width:]):
                message = f"has {len(cells)} cells under {width} column names"
                raise InputError(f"{message}; quote any cell that holds the separator", path, line)
        return Table(path, [title.casefold() for title in titles], _padded(rows, width), titles)

    @staticmethod
    def headed(rows: list[Row], start: int, path: PathLike, least: int) -> Table:
        """The table under `rows[start]`. A row above with `least` cells and a number is refused."""
        for line, cells in rows[:start]:
            if any(map(_NUMBER.fullmatch, cells)) and sum(map(bool, cells)) >= least > 1:
                message = f"looks like data, but stands above the header on line {rows[start][0]}"
                raise InputError(message, path, line)
        return Table.under(rows[start], rows[start + 1 :], path)

    @staticmethod
    def bare(rows: list[Row], path: PathLike) -> Table:
        """A table with no header, as wide as its widest row."""
        width = max((len(cells) for _, cells in rows), default=0)
        if width * len(rows) > MAX_BYTES // 10:
            line = next(line for line, cells in rows if len(cells) == width)
            raise InputError(f"has {width:,} cells, too many for a list this long", path, line)
        return Table(path, [""] * width, _padded(rows, width), [""] * width)

    def with_roles(self, places: Mapping[str, int]) -> Table:
        """The same table, in which the columns at these positions, and no others, have names."""
        roles = {at: role for role, at in places.items()}
        if len(roles) < len(places):
            raise InputError(f"one column cannot be both {' and '.join(places)}", self.path)
        return replace(self, header=[roles.get(at, "") for at in range(len(self.header))])

    def title(self, at: int) -> str:
        """A column as a message names it."""
        return excerpt(self.titles[at], 30) if self.titles[at] else f"column {at + 1}"

    def pick(self, at: int) -> str:
        """A column as the option `columns` names it: by a simple name, or else by its number."""
        title = self.titles[at]
        alone = [other.casefold() for other in self.titles].count(title.casefold()) == 1
        return title if alone and title.isidentifier() else str(at + 1)

    def describe(self, *names: str) -> str:
        """A sentence that says which columns were read as these, and which were not read."""
        return self.describe_places({name: [self.header.index(name)] for name in names})

    def describe_places(self, places: Mapping[str, Sequence[int]]) -> str:
        """The same sentence, from the positions of each role's columns."""
        read = [
            listed([self.title(at) for at in own], separator=" + ")
            + ("" if [self.titles[at].casefold() for at in own] == [role] else f" as {role}")
            for role, own in places.items()
            if own
        ]
        used = {at for own in places.values() for at in own}
        unused = [
            self.title(at)
            for at, title in enumerate(self.titles)
            if at not in used and (title or any(cells[at] for _, cells in self.rows))
        ]
        rest = f"; not used: {listed(unused)}" if unused else ""
        return f"Columns used in {Path(self.path).name}: {listed(read)}{rest}."

    def select(self, *names: str) -> list[Row]:
        """The rows, cut down to the named columns."""
        columns = [self.header.index(name) for name in names]
        rows = [(line, [cells[column] for column in columns]) for line, cells in self.rows]
        refuse_sheet_errors(rows, self.path)
        return rows


def listed(items: Sequence[str], most: int = 12, separator: str = ", ") -> str:
    """Names for a message, cut short where there are many."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return separator.join(items[:most]) + more


def _padded(rows: list[Row], width: int) -> list[Row]:
    return [
        row if len(row[1]) == width else (row[0], (row[1] + [""] * width)[:width]) for row in rows
    ]


def refuse_sheet_errors(rows: Iterable[Row], path: PathLike) -> None:
    """Refuse what a spreadsheet leaves of a cell such as -ness, which it takes for a formula."""
    for line, cells in rows:
        if not _SHEET_ERRORS.isdisjoint(cells):
            found = min(_SHEET_ERRORS.intersection(cells))
            message = f"has the spreadsheet error {found}; format the cell as text and retype it"
            raise InputError(message, path, line)


def is_workbook(path: PathLike) -> bool:
    """Whether the file is named as an Excel workbook."""
    return Path(path).suffix.lower() in {".xlsx", ".xlsm"}


def read_rows(path: PathLike, looks_right: Callable[[list[str]], bool]) -> list[Row] | None:
    """All rows that are not empty, split so that one of the first satisfies `looks_right`.

    That row picks the separator, or the sheet of a workbook. With no such row, return None.
    """

    def fits(rows: Iterable[Row]) -> bool:
        return any(looks_right(cells) for _, cells in islice(rows, HEADER_SEARCH_ROWS))

    if is_workbook(path):
        sheets = {name: rows for name, rows in read_sheets(path).items() if fits(rows)}
        if len(sheets) > 1:
            raise InputError(f"several sheets hold data ({', '.join(sheets)}); keep one", path)
        return next(iter(sheets.values()), None)
    if "```" in (text := read_text(path)):
        # The fence around a table that was copied from Markdown. Line numbers stay.
        text = _FENCE.sub("", text)
    for separator in SEPARATORS:
        try:
            found = fits(_split(text[:200_000], separator, path, probing=True))
        except InputError:
            continue
        if found:
            # A Markdown table has a rule under its header.
            body = _RULE.sub("", text, count=1) if separator == "|" else text
            return list(_split(_without_r_gaps(body, separator), separator, path))
    return None


def find_table(
    path: PathLike, required: Sequence[str], aliases: Mapping[str, str] | None = None
) -> Table | None:
    """The table whose header has the required columns, or None. `aliases` renames columns."""

    def names(cells: list[str]) -> list[str]:
        own = [cell.casefold() for cell in cells]
        meant = [(aliases or {}).get(name, name) for name in own]
        # A column with the proper name outranks one with an alias.
        return [name if new in own else new for name, new in zip(own, meant, strict=True)]

    def is_header(cells: list[str]) -> bool:
        return set(required) <= set(names(cells))

    rows = read_rows(path, is_header)
    if rows is None:
        return None
    start = next(index for index, (_, cells) in enumerate(rows) if is_header(cells))
    header = names(rows[start][1])
    for name in required:
        if header.count(name) > 1:
            titles = zip(rows[start][1], header, strict=True)
            twins = listed([excerpt(title, 30) for title, own in titles if own == name])
            message = f"two columns stand for {name!r} ({twins}); give just one the name {name}"
            raise InputError(message, path, rows[start][0])
    table = Table.headed(rows, start, path, least=len(required))
    return replace(table, header=names(table.titles))


def read_table(
    path: PathLike, required: Sequence[str], aliases: Mapping[str, str] | None = None
) -> Table:
    """Like `find_table`, but a missing header is an error."""
    table = find_table(path, required, aliases)
    if table is None:
        raise InputError(f"no header row with the columns {', '.join(required)}", path)
    return table


def parse_count(value: object, path: PathLike | None = None, line: int | None = None) -> int:
    """A positive whole number, also as spreadsheets write it: 12.0, 1.2E+3, 1,234,567."""
    text = str(value).strip()
    if text.isascii() and text.isdigit() and len(text) < 13 and (count := int(text)):
        return count
    if grouped := _GROUPED.fullmatch(text):
        if grouped[1] in ".," and not grouped[2]:
            message = f"the count {text!r} could be a decimal or thousands; write digits only"
            raise InputError(message, path, line)
        text = text.replace(grouped[1], "")
    if not _NUMBER.fullmatch(text) or (number := Decimal(text)) < 1 or number != int(number):
        raise InputError(f"the count {excerpt(value)} is not a positive whole number", path, line)
    if number > MAX_COUNT:
        raise InputError(f"the count {text} is over the limit of {MAX_COUNT:,}", path, line)
    return int(number)


def parse_number(
    text: str, column: str, path: PathLike | None = None, line: int | None = None
) -> float:
    """A rating, share or rank, or NaN for none. All are small, so a comma is a decimal mark."""
    if text == "-" or text.casefold() in NO_VALUE:
        return math.nan
    digits = text.removesuffix("%").strip().replace("−", "-")
    if not _DECIMAL.fullmatch(digits):
        raise InputError(f"the {column} {excerpt(text)} is not a number", path, line)
    return float(digits.replace(",", ".")) / (100 if text.endswith("%") else 1)


def write_table(frame: pd.DataFrame, path: PathLike) -> None:
    """Write CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    if is_workbook(path):
        raise InputError("tables are written as CSV, which spreadsheets open; name it .csv", path)

    def guard(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    flat = frame.reset_index(drop=not any(frame.index.names))
    for name in flat.select_dtypes(exclude=["number", "bool"]):
        flat[name] = flat[name].astype(object).map(guard)
    # Excel needs the BOM to read the file as UTF-8.
    write_text(path, flat.rename(columns=guard).to_csv(index=False), encoding="utf-8-sig")


def _without_r_gaps(text: str, separator: str) -> str:
    """R quotes every string, so in a file that does, an NA with no quotes is an empty cell."""
    if "NA" not in text or not (first := re.search(r'^"', text, re.MULTILINE)):
        return text
    title, body = text[: first.start()], text[first.start() :]
    bare = set(map(str.strip, _QUOTED.sub("", body).replace("\n", separator).split(separator)))
    if "NA" not in bare or separator in title.replace(separator * 2, "").replace(
        separator + "\n", ""
    ):
        return text
    if not all(cell in _R_VALUES or _R_NUMBER.fullmatch(cell) for cell in bare):
        return text
    return title + re.sub(f"({_QUOTED.pattern})|NA", r"\1", body)


def _clean(cell: str) -> str:
    cell = cell.removeprefix("\ufeff").strip()
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _split(text: str, separator: str, path: PathLike, probing: bool = False) -> Iterable[Row]:
    if separator == "\t":
        # Word lists hold bare quotation marks, so a tab always ends a cell.
        for number, line in enumerate(text.split("\n"), start=1):
            if any(cells := [_clean(unquote(cell)) for cell in line.split("\t")]):
                yield number, cells
        return
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for raw in reader:
            spans_lines = reader.line_num > start and not probing
            if spans_lines and any("\n" in c and separator in c for c in raw):
                message = 'a quotation mark runs on over the next rows; write a lone " as """"'
                raise InputError(message, path, start)
            if any(cells := [_clean(cell) for cell in raw]):
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"cannot be split into cells: {error}", path, start) from error


def unquote(cell: str) -> str:
    """A cell without the quotation marks around it."""
    quoted = len(cell) > 1 and cell[0] == '"' == cell[-1]
    return cell[1:-1].replace('""', '"') if quoted else cell


def read_sheets(path: PathLike) -> dict[str, list[Row]]:
    """The rows that are not empty in each sheet of a workbook, by the sheet's name."""
    import openpyxl

    try:
        with zipfile.ZipFile(located(path)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size > MAX_BYTES:
            raise ValueError(f"it unpacks to more than the limit of {MAX_BYTES:,} bytes")
        book = openpyxl.load_workbook(located(path), read_only=True, data_only=True)
        sheets: dict[str, list[Row]] = {}
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            rows = (
                [
                    "" if value is None else _clean(normalize(visible(str(value))))
                    for value in values
                ]
                for values in sheet.iter_rows(values_only=True)
            )
            sheets[sheet.title] = [row for row in enumerate(rows, start=1) if any(row[1])]
        book.close()
    except (OSError, zipfile.BadZipFile, KeyError, ValueError, SyntaxError, zlib.error) as error:
        raise InputError(f"cannot be read as a workbook: {error}", path) from error
    return sheets
