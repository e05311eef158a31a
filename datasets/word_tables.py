"""Whether a file is a list of words or running text, and which columns hold words and counts."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

from .columns import (
    NUMERIC,
    Columns,
    count_column,
    numbers_rows,
    numeric_columns,
    parse_columns,
    picked_table,
    plain_name,
    split_rows,
)
from .errors import InputError, excerpt, option
from .files import PathLike, read_text
from .tables import HEADER_SEARCH_ROWS, Row, Table, is_workbook, listed, read_rows, unquote

# Each set of names is used only if a table has none from the sets before it.
_WORDS = (
    {"word", "words", "wordform", "form", "token", "spelling", "ortho", "orthography"},
    {"lemma", "lemmas", "lexeme", "headword"},
    {"type", "types"},
)
_COUNTS = (
    {"count", "counts", "freq", "frequency", "tokens", "freqcount", "occurrences"}
    | {"wordcount", "tokencount", "rawfrequency", "tokenfrequency", "absolutefrequency"},
    {"n", "f"},
)
_ANY_WORD, _ANY_COUNT = set[str]().union(*_WORDS), set[str]().union(*_COUNTS)
_TAGS = {"pos", "upos", "tag", "partofspeech"}

_CELLS = re.compile(r'[\s,;|"]+')
_WHOLE = re.compile(r"\d+(\.0+)?|\d{1,3}(\D\d{3})+")
# A word, perhaps its count, and its sounds as the CMU dictionary writes them.
_PRONOUNCED = re.compile(r"\S+(\s+\d+)?(\s+[A-Z]{1,2}[012]?){2,}")
_COUNT_LIKE = re.compile(r"fr[eé][qck]|count|occ?urr|token", re.IGNORECASE)
_SAMPLE_LINES = 1000


def word_table(
    path: PathLike, text: str, format: str | None, spaced: bool, columns: Columns | None
) -> Table | None:
    """The table with a column `word`, and `count` if it has counts. For running text, None."""
    if columns is not None:
        if format == "text":
            raise InputError("running text has no columns; leave out the format or the columns")
        return picked_words(path, parse_columns(columns, ["word"], ["count"]), spaced)
    if format == "text" and not is_workbook(path):
        return None
    if rows := read_rows(path, _is_header):
        start = next(at for at, (_, cells) in enumerate(rows) if _is_header(cells))
        # Prose may quote a small table near its top.
        if not start or 2 * sum(len(cells) > 1 for _, cells in rows[start:]) >= len(rows) - start:
            return _by_names(Table.headed(rows, start, path, least=2))
    lines = [line.strip() for line in text.lstrip()[: 1000 * _SAMPLE_LINES].split("\n")]
    lines = [line for line in lines[:_SAMPLE_LINES] if _CELLS.sub("", line)]
    if _is_dx1(path, lines):
        rows = [(n, line.split(maxsplit=2)) for n, line in enumerate(text.split("\n"), 1)]
        rows = [row for row in rows if row[1] and not row[1][0].startswith("#")]
        return _filled(Table.bare(rows, path), {"word": 0, "count": 1})
    kind = "counts" if is_workbook(path) else format or _recognise(lines, spaced)
    if kind == "text" and not _is_one_column(path, lines):
        return None
    rows = split_rows(path, lambda cells: sum(map(bool, cells)) > 1, list)
    if not rows and is_workbook(path):
        rows = read_rows(path, any) or []
    separated = bool(rows)
    if not (rows := rows or _at_spaces(text, spaced)):
        return None
    if (header := _header_among(rows)) is not None:
        return _by_names(Table.headed(rows, header, path, least=2))
    return _by_cells(rows, path, separated, pairs=kind == "counts", counted=format == "counts")


def picked_words(path: PathLike, picks: Mapping[str, str | int], spaced: bool = False) -> Table:
    """The list of words in the columns that the user picked, even if only spaces part them."""

    def split() -> list[Row]:
        return [] if is_workbook(path) else _at_spaces(read_text(path), spaced)

    return picked_table(path, picks, _is_entry, split)


def _is_entry(row: dict[str, str]) -> bool:
    if "count" in row:
        return bool(row["word"] and NUMERIC.fullmatch(row["count"]))
    return bool(row["word"]) and plain_name(row["word"]) not in _ANY_WORD


def _is_header(cells: list[str]) -> bool:
    names = set(map(plain_name, cells))
    named = not names.isdisjoint(_ANY_WORD) and not names.isdisjoint(_ANY_COUNT)
    return named and not any(map(NUMERIC.fullmatch, cells))


def _is_dx1(path: PathLike, lines: list[str]) -> bool:
    """Whether this is Linguistica's dictionary: a word, its count and its sounds on each line."""
    entries = [line for line in lines if line[0] != "#"]
    named = ".dx1" in Path(Path(path).name.lower()).suffixes
    if not entries or not all(re.match(r"\S+\s+\d+(\s|$)", line) for line in entries[:5]):
        return False
    return named or 5 * sum(bool(_PRONOUNCED.fullmatch(e)) for e in entries) >= 4 * len(entries)


def _is_one_column(path: PathLike, lines: list[str]) -> bool:
    """Whether a file that is named as a table starts with the heading of a column of words."""
    named = not {".csv", ".tsv"}.isdisjoint(Path(Path(path).name.lower()).suffixes)
    return named and bool(lines) and not _ANY_WORD.isdisjoint(_names(lines[0]))


def _names(line: str) -> list[str]:
    return [plain_name(cell) for cell in re.split(r"[\t,;|]", line)]


def _recognise(lines: list[str], spaced: bool) -> str:
    """Say what the first lines look like: "text", "counts", or "either"."""
    pairs = doubtful = regular = 0
    leading = []
    for line in lines:
        cells = [cell for cell in _CELLS.split(line) if cell]
        numbers = [bool(NUMERIC.fullmatch(cell)) for cell in cells]
        words = 1 if spaced and not all(numbers) else numbers.count(False)
        pairs += words == 1 and numbers[0] != numbers[-1] and sum(numbers) == 1
        two_cells = len(cells) == 2 and bool(re.search(r"\S[,;|]\S", line))
        short = words <= 3 and any(cell[0].isdigit() for cell in cells)
        doubtful += "\t" in line or two_cells or short or sum(numbers) > words
        # Longer lines are rows too, if they keep a number or a separator in one place.
        regular += (
            any(cell.isdecimal() for cell in (*cells[1:2], cells[-1]))
            or (len(cells) > 2 and " " not in line)
            or (not spaced and bool(_PRONOUNCED.fullmatch(line)))
        )
        if cells[0].isdecimal() and len(cells[0]) < 13:
            leading.append(int(cells[0]))
    # The numbers of lines and verses rise, and counts do not.
    if 2 * sum(a >= b for a, b in pairwise(leading)) >= len(leading):
        regular = max(regular, len(leading))
    if lines and 2 * pairs >= len(lines):
        return "counts"
    many = len(lines) > 1 and 5 * regular >= 4 * len(lines)
    return "either" if many or 4 * max(pairs, doubtful) > len(lines) else "text"


def _at_spaces(text: str, spaced: bool) -> list[Row]:
    """The rows of a list that spaces part. In a list of pairs, a word may hold spaces itself."""
    lines = enumerate(text.split("\n"), 1)
    rows = [(n, line.split()) for n, line in lines if line.strip() and line[:3] != "```"]
    if '"' in text:
        rows = [(n, [unquote(cell) for cell in cells]) for n, cells in rows]
    sample = [cells for _, cells in rows[:_SAMPLE_LINES]]
    if not spaced and 2 * sum(len(cells) > 2 for cells in sample) > len(sample):
        return rows
    cut = 1 if 2 * sum(bool(NUMERIC.fullmatch(cells[0])) for cells in sample) > len(sample) else -1
    return [
        (n, cells if len(cells) < 3 else [" ".join(cells[:cut]), " ".join(cells[cut:])])
        for n, cells in rows
    ]


def _header_among(rows: list[Row]) -> int | None:
    """The place of a header that names words or counts, above the first row with a number."""
    head = [cells for _, cells in rows[:HEADER_SEARCH_ROWS]]
    first = next((at for at, cells in enumerate(head) if any(map(NUMERIC.fullmatch, cells))), 1)
    if not first:
        return None
    names = set(map(plain_name, cells := head[first - 1]))
    wide = len(cells) > 1 or all(len(row) == 1 for row in head)
    return first - 1 if wide and not names.isdisjoint(_ANY_WORD | _ANY_COUNT) else None


def _by_names(table: Table) -> Table:
    numeric = numeric_columns(table)
    text = [at for at in range(len(table.header)) if at not in numeric and _variety(table, at)]
    words = _named(table, _WORDS, text) or text
    counts = _named(table, _COUNTS, [at for at in numeric if _is_whole(table, at)])
    if not words:
        raise InputError(f"no column holds words, only {listed(table.titles)}", table.path)
    if len(words) != 1 or (words := _with_rivals(table, words[0], text))[1:]:
        raise _which_words(table, words, counts or numeric)
    if len(counts) == 1 and counts != words:
        return table.with_roles({"word": words[0], "count": counts[0]})
    if not counts and all(numbers_rows(table, at) for at in numeric):
        return table.with_roles({"word": words[0]})
    candidates = counts or [at for at in numeric if not numbers_rows(table, at)]
    likely = [at for at in candidates if _COUNT_LIKE.search(table.titles[at])]
    if likely and not counts and not any(_is_whole(table, at) for at in likely):
        # To advise some other column of whole numbers, such as lengths, would mislead.
        raise InputError(
            f"{table.title(likely[0])} holds rates, and counts must be whole numbers. Put the raw "
            "counts in a column named count, or if each row is one token, give "
            + _advice(table, words[0], []),
            table.path,
        )
    cause = "several columns could be the counts" if counts else "no column is named count"
    raise InputError(
        f"{cause} ({listed([table.title(at) for at in candidates])}); pick one, as with "
        f"{_advice(table, words[0], candidates)}, or if each row is one token, give "
        f"{_advice(table, words[0], [])}",
        table.path,
    )


def _named(table: Table, ranks: tuple[set[str], ...], fitting: list[int]) -> list[int]:
    """The columns with the best of these names. Those whose cells fit the part come first."""
    for places in (fitting, range(len(table.header))):
        for names in ranks:
            if found := [at for at in places if plain_name(table.titles[at]) in names]:
                return found
    return []


def _with_rivals(table: Table, word: int, text: list[int]) -> list[int]:
    """A column `type` or `form` may hold words or labels for them; words vary the more."""
    names = [plain_name(title) for title in table.titles]
    others = [at for at in text if at != word and names[at] not in _TAGS]
    own = _variety(table, word)
    if names[word] in _WORDS[2]:
        rivals = [at for at in others if _variety(table, at) >= own]
    elif names[word] in _WORDS[1]:
        rivals = [at for at in others if names[at] in _WORDS[2] and _variety(table, at) >= own]
    else:
        rivals = [at for at in others if names[word] == "form" and _variety(table, at) > 1.4 * own]
    return [word, *rivals] if names[word] in _WORDS[1] else [*rivals, word]


def _by_cells(
    rows: list[Row], path: PathLike, separated: bool, *, pairs: bool, counted: bool
) -> Table:
    """The columns of a list with no known header.

    It may have a separator other than spaces, look like `pairs` of a word and a count, or be
    `counted` by the user's own word. With none of these, it could be running text.
    """
    start = next(
        (at for at, (_, cells) in enumerate(rows[:HEADER_SEARCH_ROWS]) if _has_number(cells)), 0
    )
    table = Table.bare(rows[start:], path)
    numeric = numeric_columns(table)
    sample = [cells for _, cells in table.rows[:_SAMPLE_LINES]]
    text = [
        at
        for at in range(len(table.header))
        if at not in numeric and 2 * sum(bool(cells[at]) for cells in sample) >= len(sample)
    ]
    word = max(text, key=lambda at: _variety(table, at), default=0)
    phrases = 2 * sum(" " in cells[word] for cells in sample) > len(sample)
    if not counted and not (pairs or (separated and numeric and text and not phrases)):
        raise InputError(
            f"could be running text or a counted list. For text, give {option('format', 'text')}; "
            f"for a list, name its columns, as with {_advice(table, word, numeric)}",
            path,
        )
    if len(text) > 1:
        raise _which_words(table, text, numeric)
    if start:
        found = excerpt(" ".join(rows[0][1]).strip())
        raise InputError(
            f"expected a word and a count, not {found}. If it is a title or a header, give "
            + _advice(table, word, numeric),
            path,
            rows[0][0],
        )
    if counted and len(numeric) < 2:
        count: int | None = next((at for at in numeric if at != word), int(not word))
    else:
        count = count_column(table, word, "word")
    places = {"word": word} | ({} if count is None else {"count": count})
    return _filled(table, places, max([*numeric, *places.values()]) + 1)


def _has_number(cells: list[str]) -> bool:
    return any(map(NUMERIC.fullmatch, cells))


def _filled(table: Table, places: dict[str, int], width: int | None = None) -> Table:
    """The table under these roles, if each row has a cell for each, and none past `width`."""
    last = max(places.values())
    for line, cells in table.rows:
        if (
            len(cells) <= last
            or not all(cells[at] for at in places.values())
            or (width and any(cells[width:]))
        ):
            found = excerpt(" ".join(cells).strip())
            raise InputError(f"expected a word and a count, not {found}", table.path, line)
    return table.with_roles(places)


def _which_words(table: Table, words: list[int], counts: list[int]) -> InputError:
    choices = listed([table.title(at) for at in words])
    return InputError(
        f"several columns could be the words ({choices}); pick one, as with "
        + _advice(table, words[0], counts),
        table.path,
    )


def _advice(table: Table, word: int, numeric: list[int]) -> str:
    """The option that reads this column of words with the likeliest of these columns of counts."""
    whole = [at for at in numeric if at != word and _is_whole(table, at)]
    counts = [at for at in whole if not numbers_rows(table, at)]
    counts.sort(key=lambda at: not _COUNT_LIKE.search(table.titles[at]))
    picks = [f"word={table.pick(word)}", *(f"count={table.pick(at)}" for at in counts[:1])]
    return option("columns", ",".join(picks))


def _variety(table: Table, at: int) -> int:
    return len({cells[at] for _, cells in table.rows[:_SAMPLE_LINES]} - {""})


def _is_whole(table: Table, at: int) -> bool:
    sample = [cells[at] for _, cells in table.rows[:_SAMPLE_LINES]]
    return 10 * sum(bool(_WHOLE.fullmatch(cell)) for cell in sample) >= 9 * len(sample)
