"""MorphoLex, English or French: one table, or a workbook with a sheet for each shape of word."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from ..errors import InputError, excerpt
from ..files import PathLike
from ..tables import HEADER_SEARCH_ROWS, Table, find_table, is_workbook, listed, read_sheets
from ..tallies import COUNT_HEADINGS, parse_tallies
from ..word_classes import CATEGORY_HEADINGS, word_class
from .entries import Entries
from .nesting import Cut, Joins, Shape, nest
from .segmented import MAX_MORPHS

_ROLES = {
    **dict.fromkeys(["morpholexsegm", "canon_segm"], "morpholexsegm"),
    "item": "word",
    **dict.fromkeys(CATEGORY_HEADINGS, "category"),
    **dict.fromkeys(COUNT_HEADINGS, "count"),
}
_TOKEN = re.compile(r"<[^<>(){}]+<|\([^<>(){}]+\)|>[^<>(){}]+>|[{}]")
_SHAPE_SHEET = re.compile(r"\d+-\d+-\d+")


def find_morpholex(path: PathLike) -> list[Table]:
    """The tables that have MorphoLex's column of segmentations."""
    if not is_workbook(path):
        return list(filter(None, [find_table(path, ["morpholexsegm"], _ROLES)]))
    tables: list[Table] = []
    for name, rows in read_sheets(path).items():
        place = f"{path}, sheet {name}"
        for at, (_, cells) in enumerate(rows[:HEADER_SEARCH_ROWS]):
            roles = [_ROLES.get(cell.casefold(), cell.casefold()) for cell in cells]
            # The first sheet explains the headings, one to a row.
            if "morpholexsegm" in roles and "word" in roles:
                table = Table.under(rows[at], rows[at + 1 :], place)
                tables.append(replace(table, header=[_ROLES.get(h, h) for h in table.header]))
                break
        else:
            if tables and rows and _SHAPE_SHEET.fullmatch(name):
                # A sheet of words with no header has its first columns where the others do.
                width = len(tables[0].header)
                padded = [(line, (cells + [""] * width)[:width]) for line, cells in rows]
                tables.append(replace(tables[0], path=place, rows=padded))
    return tables


def read_morpholex(tables: Sequence[Table], path: PathLike, joins: Joins) -> Entries:
    """Each word as a tree. Of several categories, as in NN|VB, the first is taken."""
    words, cuts, counts, broken = [], [], [], []
    counted = all("count" in table.header for table in tables)
    for table in tables:
        roles = [r for r in ("morpholexsegm", "word", "category", "count") if r in table.header]
        for line, cells in table.select(*roles):
            row = dict(zip(roles, cells, strict=True))
            category = word_class(row.get("category", "").partition("|")[0])
            if not (cut := parse_segmentation(cells[0], category)):
                broken.append((table.path, line, cells[0]))
                continue
            words.append(row.get("word") or re.sub(r"[<>(){}]", "", cells[0]))
            cuts.append(cut)
            counts.append((line, row.get("count", "")))
    # The database itself has a few slips, which its users cannot be asked to mend.
    if 100 * len(broken) > len(words):
        place, line, text = broken[0]
        message = f"{excerpt(text)} is not in MorphoLex's notation, as {{(kind)}}>ness> is"
        raise InputError(message, place, line)
    if not words:
        raise InputError("the corpus is empty", path)
    notes = [f"Read {len(words):,} words in MorphoLex's notation."]
    if broken:
        shown = listed([f"{excerpt(text, 30)} (line {line})" for _, line, text in broken], 3)
        notes.append(f"Left out, as not in that notation: {shown}.")
    tallies = None
    if counted:
        title = tables[0].titles[tables[0].header.index("count")]
        tallies = parse_tallies(counts, path, title, zeros=True)
    return Entries(words, nest(cuts, joins), tallies, notes)


def parse_segmentation(text: str, category: str = "") -> Cut | None:
    """The word's morphs, or None. Braces hold a base, and several roots make one stem.

    >>> parse_segmentation("{<un<(kind)}>ness>")[::2]
    (Shape(prefixes=('un',), stem='kind', suffixes=('ness',)), (1, 0))
    """
    tokens = _TOKEN.findall(text)
    roots = [at for at, token in enumerate(tokens) if token[0] == "("]
    if not roots or "".join(tokens) != text or len(tokens) > 2 * MAX_MORPHS:
        return None
    before, after = tokens[: roots[0]], tokens[roots[-1] + 1 :]

    def morphs(own: list[str]) -> tuple[str, ...]:
        return tuple(token[1:-1] for token in own if len(token) > 1)

    stem = "-".join(morphs(tokens[roots[0] : roots[-1] + 1]))
    inner = 0, 0
    if "{" in before and "}" in after:
        inner = len(morphs(before[before.index("{") :])), len(morphs(after[: after.index("}")]))
    return Cut(Shape(morphs(before), stem, morphs(after)), category, inner)
