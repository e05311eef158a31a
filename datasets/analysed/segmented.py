"""Lists of words that are cut into morphs, such as read-able-ity."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ..affix_lists import AffixList, Key
from ..columns import NUMERIC, ROW_LABELS, count_column, numeric_columns
from ..errors import InputError, excerpt, option
from ..files import PathLike, normalize
from ..tables import Row, Table, is_workbook, listed, read_rows
from ..tallies import COUNT_HEADINGS, parse_tallies, without_total
from ..word_classes import CATEGORY_HEADINGS, CONTENT, word_class
from .entries import Entries
from .nesting import Cut, Shape, nest
from .roles import Morphs, likely_stems, listed_stems

if TYPE_CHECKING:
    import pandas as pd

MAX_MORPHS = 30

_CUT_HEADINGS = (
    "segmentation", "segmented", "segments", "morphs", "morphemes", "analysis", "parse", "tree",
)  # fmt: skip
_WORD_HEADINGS = ("word", "words", "form", "wordform", "lemma", "item")
_HEADINGS = {*_CUT_HEADINGS, *_WORD_HEADINGS}
_HYPHENS = "-‐‑–"
_CUTS = {
    "@@": re.compile(r"\s*@@\s*"),
    "+": re.compile(r"\s*\+\s*"),
    "=": re.compile(r"\s*=\s*"),
    "-": re.compile(rf"\s*[{_HYPHENS}]\s*"),
    " ": re.compile(r"\s+"),
}
_LETTER = re.compile(r"[^\W\d_]")
_NOT_A_WORD = re.compile(r"[()\t;|]|[,.!?](\s|$)")
_COUNT_FIRST = re.compile(rf"({NUMERIC.pattern})\s+(\D.*)")
_COUNT_LAST = re.compile(r"(.*\D)\s+([-+]?\d[\d.,]*)")
_SIGMORPHON_CLASS = re.compile("[01]{3}")


def find_segmented(path: PathLike, declared: bool) -> Table | None:
    """The file as a table with the role `segmentation`, or None if it holds no cut words.

    A plain list has a few hyphens too, so a tenth of the words must be cut, unless the header
    says that they are or the user has (`declared`).
    """
    table = _under_header(path) or _without_header(path)
    return table and _assign_roles(table, declared)


def segmented_frame(
    frame: pd.DataFrame, picks: Mapping[str, str | int] | None, declared: bool
) -> Table | None:
    """Like `find_segmented`, for a data frame. Its rows are numbered from 1."""
    first = frame.head(20).to_numpy().ravel()
    if "tree" in (picks or ()) or any(str(cell).lstrip()[:1] == "(" for cell in first):
        return None
    cells = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    rows = [(n, [normalize(str(cell)).strip() for cell in row]) for n, row in enumerate(cells, 1)]
    titles = [str(title).strip() for title in frame.columns]
    table = Table("the data frame", [title.casefold() for title in titles], rows, titles)
    if not picks:
        return _assign_roles(table, declared)
    known = {name: at for at, title in enumerate(table.header) for name in (at, title)}
    if not set(picks.values()) <= set(known):
        raise InputError(f"the data frame has only the columns {listed(titles)}")
    return table.with_roles({role: known[pick] for role, pick in picks.items()})


def is_segmented_row(row: Mapping[str, str]) -> bool:
    """Whether picked cells are a word and its count, not their headings."""
    if "count" in row:
        return bool(NUMERIC.fullmatch(row["count"]))
    return row["segmentation"].casefold() not in _HEADINGS


def _assign_roles(table: Table, declared: bool) -> Table | None:
    """Name the columns `segmentation` and, where there are such, `word`, `category` and `count`."""
    if not table.rows:
        return None
    numeric = numeric_columns(table)
    columns = list(zip(*(cells for _, cells in table.rows), strict=True))
    texts = [at for at, cells in enumerate(columns) if at not in numeric and any(cells)]
    named = _named(table, _CUT_HEADINGS)
    word = _named(table, _WORD_HEADINGS)
    able = [named] if named is not None else [word] if word is not None else texts
    shares = {at: _share_cut(columns[at]) for at in able}
    cut = max(able, key=shares.__getitem__, default=None)
    if cut is None or shares[cut] == 0 or (shares[cut] < 0.1 and named is None and not declared):
        return None
    for at in able:
        if 2 * sum(bool(_NOT_A_WORD.search(cell)) for cell in columns[at]) >= len(table.rows):
            return None
    places = {"segmentation": cut, "word": word, "category": _named(table, CATEGORY_HEADINGS)}
    if word is None and named is None:
        for at in texts:
            if at not in places.values():
                role = "category" if _are_categories(columns[at]) else "word"
                places[role] = at if places[role] is None else places[role]
    places["count"] = _counts(table, cut, numeric, columns)
    return table.with_roles(
        {k: at for k, at in places.items() if at is not None and (at != cut or k != "word")}
    )


def read_segmented(table: Table, affixes: AffixList | None) -> Entries:
    """The words of a table with those roles, as trees."""
    roles = [name for name in ("segmentation", "word", "category", "count") if name in table.header]
    table, total = without_total(table)
    rows = table.select(*roles)
    column = {role: [cells[at] for _, cells in rows] for at, role in enumerate(roles)}
    marks = _marks(column["segmentation"])
    splitter = re.compile("|".join(_CUTS[mark].pattern for mark in marks))
    words = [_morphs(cells[0], splitter, table.path, line) for line, cells in rows]
    spans = likely_stems(set(words)) if affixes is None else listed_stems(set(words), affixes)
    spellings: dict[Key, Counter[str]] = defaultdict(Counter)

    def names(morphs: Morphs, is_prefix: bool) -> Morphs:
        own = tuple(m if affixes is None else affixes.names[m, is_prefix] for m in morphs)
        for name, morph in zip(own, morphs, strict=True):
            spellings[name, is_prefix][morph] += 1
        return own

    shapes = {
        word: Shape(names(word[:i], True), "-".join(word[i:j]), names(word[j:], False))
        for word, (i, j) in sorted(spans.items())
    }
    categories = column.get("category", [""] * len(rows))
    cuts = [Cut(shapes[word], word_class(own)) for word, own in zip(words, categories, strict=True)]
    shown = " and ".join("spaces" if mark == " " else repr(mark) for mark in marks)
    source = "told from stems by the words themselves" if affixes is None else "those of the list"
    notes = [table.describe(*roles), *total, f"Words are cut at {shown}. Affixes are {source}."]
    if compounds := [shapes[word].stem for word, (i, j) in sorted(spans.items()) if j - i > 1]:
        notes.append(f"Kept whole, as compounds: {listed(list(dict.fromkeys(compounds)), 5)}.")
    tallies = None
    if "count" in roles:
        title = table.titles[table.header.index("count")]
        cells = [(line, cells[-1]) for line, cells in rows]
        tallies = parse_tallies(cells, table.path, title, zeros=True)
    trees = nest(cuts, affixes.joins if affixes else {})
    spelled = column.get("word") or ["".join(word) for word in words]
    return Entries(spelled, trees, tallies, notes, spellings)


def _morphs(text: str, splitter: re.Pattern[str], path: PathLike, line: int) -> Morphs:
    # Some write both marks, as in un- + kind + -ness.
    morphs = tuple(filter(None, (part.strip(f"{_HYPHENS} ") for part in splitter.split(text))))
    if not morphs:
        raise InputError(f"expected a word cut into morphs, not {excerpt(text)}", path, line)
    if len(morphs) > MAX_MORPHS:
        raise InputError(f"{excerpt(text)} is over the limit of {MAX_MORPHS} morphs", path, line)
    if text[0] == "(" and text[-1] == ")":
        raise InputError(f"{excerpt(text)} is a tree, among words that are only cut", path, line)
    return morphs


def _marks(cells: Sequence[str]) -> list[str]:
    """The marks that cut words. Hyphens and spaces do so only if no other mark is commoner."""
    uses = {mark: sum(bool(cut.search(cell)) for cell in cells) for mark, cut in _CUTS.items()}
    # Spaces beside another mark belong to it.
    uses[" "] = sum(bool(re.search(rf"[^{_HYPHENS}\s+=@]\s+[^{_HYPHENS}\s+=@]", c)) for c in cells)
    main = max(uses, key=uses.__getitem__)
    # Glosses part affixes by hyphens, and clitics by equals signs.
    also = {"-": "+=", "=": "+-", "+": "=", " ": "+=", "@@": ""}[main]
    return [*(mark for mark in also if uses[mark]), main]


def _share_cut(cells: Sequence[str]) -> float:
    sample = cells[:: len(cells) // 2000 + 1]
    inner = (cell[1:-1] for cell in sample if _LETTER.search(cell))
    return sum(any(cut.search(text) for cut in _CUTS.values()) for text in inner) / len(sample)


def _are_categories(cells: Sequence[str]) -> bool:
    kinds = set(cells) - {""}
    usual = sum(word_class(cell) in CONTENT for cell in cells)
    return 2 * usual >= len(cells) or all(map(str.isupper, kinds)) or 5 * len(kinds) <= len(cells)


def _named(table: Table, headings: Sequence[str]) -> int | None:
    for name in headings:
        if table.header.count(name) > 1:
            raise InputError(f"two columns stand for {name!r}; keep one", table.path)
        if name in table.header:
            return table.header.index(name)
    return None


def _counts(
    table: Table, cut: int, numeric: list[int], columns: Sequence[Sequence[str]]
) -> int | None:
    if (named := _named(table, COUNT_HEADINGS)) is not None:
        return named
    if not any(table.titles):
        if numeric and all(map(_SIGMORPHON_CLASS.fullmatch, columns[numeric[0]])):
            return None
        return count_column(table, cut, "segmentation")
    for at in numeric:
        if at or table.header[at] not in ROW_LABELS:
            alone = f"segmentation={cut + 1}"
            raise InputError(
                f"no column is named count. If {table.title(at)} is the counts, give "
                f"{option('columns', f'{alone},count={at + 1}')}; if each row is one token, give "
                f"{option('columns', alone)}",
                table.path,
            )
    return None


def _under_header(path: PathLike) -> Table | None:
    def is_header(cells: list[str]) -> bool:
        filled = [cell.casefold() for cell in cells if cell]
        plain = not any(map(NUMERIC.fullmatch, filled))
        return len(filled) > 1 and plain and not _HEADINGS.isdisjoint(filled)

    rows = read_rows(path, is_header)
    if rows is None:
        return None
    start = next(at for at, (_, cells) in enumerate(rows) if is_header(cells))
    return Table.headed(rows, start, path, least=2)


def _without_header(path: PathLike) -> Table | None:
    def is_row(cells: list[str]) -> bool:
        return sum(map(bool, cells)) > 1 and not any(re.search("[;|]", cell) for cell in cells)

    rows = read_rows(path, is_row) or []
    if 2 * sum(is_row(cells) for _, cells in rows) <= len(rows):
        lines = [(n, " ".join(filter(None, cells))) for n, cells in read_rows(path, bool) or []]
        lines = [(n, text) for n, text in lines if not text.startswith("# ")]
        if lines and lines[0][1].casefold() in _HEADINGS:
            return Table.under((lines[0][0], [lines[0][1]]), [(n, [t]) for n, t in lines[1:]], path)
        rows = [(n, [text]) for n, text in lines] if is_workbook(path) else _at_spaces(lines)
    if len(rows) < 2:
        return Table.bare(rows, path)
    table, top = Table.bare(rows, path), rows[0][1]
    if (numeric := numeric_columns(table)) and all(
        at < len(top) and _LETTER.match(top[at]) for at in numeric
    ):
        return Table.under(rows[0], rows[1:], path)
    return table


def _at_spaces(lines: list[tuple[int, str]]) -> list[Row]:
    """Lines in which only spaces part a word from its count, and perhaps from its category."""
    rows = [(line, text.split()) for line, text in lines]
    widths = Counter(len(cells) for _, cells in rows)
    marked = sum(bool(re.search(rf"\w[{_HYPHENS}+=]\w", text)) for _, text in lines)
    if len(widths) == 1 and 10 * marked >= len(lines):
        return rows
    for pattern, groups in ((_COUNT_LAST, (1, 2)), (_COUNT_FIRST, (3, 1))):
        found = [(line, text, pattern.fullmatch(text)) for line, text in lines]
        if 2 * sum(bool(match) for *_, match in found) >= len(lines):
            return [
                (line, [match[group].strip() for group in groups] if match else [text])
                for line, text, match in found
            ]
    return [(line, [text]) for line, text in lines]
