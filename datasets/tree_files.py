"""Corpora from files and data frames."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from .collector import collector_paused
from .columns import ROW_LABELS, Columns, count_column, numeric_columns, parse_columns, picked_table
from .corpus import Corpus, require_complete
from .errors import InputError, option
from .files import PathLike, numbered_lines, read_text
from .invisible import visible
from .tables import Row, Table, find_table, is_workbook, parse_count, read_rows
from .tree import Tree, as_tree, parse_trees

if TYPE_CHECKING:
    import pandas as pd

_ALIASES = {
    **dict.fromkeys(["trees", "parse"], "tree"),
    **dict.fromkeys(["counts", "freq", "frequency", "tokens"], "count"),
}
_NUMBER_BESIDE = re.compile(r"(?:(\d+)\.?\s+)?(\(.*\))(?:\s+(\d\S*))?")

Words = tuple[list[tuple[Tree, int]], list[str]]
"""Trees with their counts, and sentences on how they were read."""


@collector_paused()
def read_trees(
    source: PathLike | pd.DataFrame,
    counts: PathLike | None = None,
    *,
    columns: Columns | None = None,
) -> Corpus:
    """Read a corpus from any of these:

    - a table, workbook or data frame with the columns `tree` and `count`;
    - bracketed trees, a token each, which may span lines as in the Penn Treebank;
    - the original fragment grammar program's forms file, with its `counts` file.

    `columns` picks other columns by name or number, as in "tree=Parse,count=3". If it names no
    count, each row is one token. The corpus's `notes` say which columns were used.
    """
    picks = None if columns is None else parse_columns(columns, ["tree"], ["count"])
    if not isinstance(source, str | Path) and hasattr(source, "columns"):
        words, notes = _from_frame(source, picks)
        return Corpus(words, notes=notes)
    if counts is None:
        words, notes = _from_file(source, picks)
    elif picks:
        raise InputError("a file of counts goes with one tree a line, which has no columns", source)
    else:
        words = list(_from_pair(source, counts))
        notes = [f"Read {Path(source).name} as trees, with the counts in {Path(counts).name}."]
    if not words:
        raise InputError("the corpus is empty", source)
    return Corpus(words, Path(source).name, notes=notes)


def _word(text: str, path: PathLike, line: int) -> Tree:
    return require_complete(Tree.parse(text, path, line), path, line)


def _is_tree(cell: str) -> bool:
    return cell[:1] == "(" and cell[-1] == ")"


def _from_file(path: PathLike, picks: Mapping[str, str | int] | None) -> Words:
    if picks:
        table = picked_table(path, picks, lambda row: _is_tree(row["tree"]), lambda: _spaced(path))
    elif found := find_table(path, ["tree", "count"], _ALIASES):
        table = found
    elif found := find_table(path, ["tree"], _ALIASES):
        table = _without_counts(found)
    elif not is_workbook(path) and _is_bracketed(text := read_text(path)):
        trees = list(parse_trees(text, path, 1))
        _require_one_tree_a_line(text, {line for line, _ in trees}, path)
        words = [(require_complete(tree, path, line), 1) for line, tree in trees]
        return words, [f"Read {Path(path).name} as bracketed trees, one token each."]
    else:
        table = _without_header(path)
    if "count" not in table.header:
        words = [(_word(tree, path, line), 1) for line, (tree,) in table.select("tree")]
        return words, [table.describe("tree"), "Each row is one token."]
    rows = table.select("tree", "count")
    words = [(_word(tree, path, line), parse_count(n, path, line)) for line, (tree, n) in rows]
    return words, [table.describe("tree", "count")]


def _without_counts(table: Table) -> Table:
    """A table of tokens, unless a column under some other name could be their counts."""
    tree = table.header.index("tree")
    for at in numeric_columns(table):
        if table.header[at] not in ROW_LABELS or at:
            raise InputError(
                f"no column is named count. If {table.title(at)} is the counts, give "
                f"{option('columns', f'tree={tree + 1},count={at + 1}')}; if each row is one "
                f"token, give {option('columns', f'tree={tree + 1}')}",
                table.path,
            )
    return table


def _require_one_tree_a_line(text: str, starts: set[int | None], path: PathLike) -> None:
    """Where no line is indented, a word that swallows the next lines has lost a bracket."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if all(line[0] == "(" for _, line in lines):
        for (before, _), (number, line) in pairwise(lines):
            if number not in starts and (len(starts) > 1 or line.count("(") == line.count(")")):
                raise InputError("unbalanced brackets: a '(' is never closed", path, before)


def _is_bracketed(text: str) -> bool:
    """Whether the first line holds nothing after its tree, such as a count."""
    first = text.lstrip().partition("\n")[0].rstrip()
    return not first or (first[0] == "(" and not re.search(r"\)(\s*[\t,;|][^()]*| +\d+)$", first))


def _spaced(path: PathLike) -> list[Row]:
    """Rows in which only spaces part a tree from its numbers, as `uniq -c` and `cat -n` write."""
    lines = [] if is_workbook(path) else numbered_lines(path)
    matches = ((line, text, _NUMBER_BESIDE.fullmatch(text)) for line, text in lines)
    return [(line, list(filter(None, m.groups())) if m else [text]) for line, text, m in matches]


def _without_header(path: PathLike) -> Table:
    def is_word(cells: list[str]) -> bool:
        return sum(map(bool, cells)) > 1 and any(map(_is_tree, cells))

    rows = read_rows(path, is_word) or _spaced(path)
    start = next((at for at, (_, cells) in enumerate(rows) if is_word(cells)), None)
    if start is None:
        raise InputError("holds neither bracketed trees nor the columns tree and count", path)
    first = rows[start][1]
    tree = next(at for at, cell in enumerate(first) if _is_tree(cell))
    table = Table.bare(rows[start:], path)
    count = count_column(table, tree, "tree")
    places = {"tree": tree} | ({} if count is None else {"count": count})
    if start or sum(map(_is_tree, first)) > 1:
        picks = ",".join(f"{role}={at + 1}" for role, at in places.items())
        message = "expected one tree and its count, or the header tree,count; for other columns"
        raise InputError(f"{message} give {option('columns', picks)}", path, rows[0][0])
    for line, cells in table.rows:
        if not _is_tree(cells[tree]) or any(cells[len(first) :]):
            raise InputError("expected a tree and its count, or the header tree,count", path, line)
    return table.with_roles(places)


def _from_pair(forms: PathLike, counts: PathLike) -> Iterable[tuple[Tree, int]]:
    trees, numbers = numbered_lines(forms), numbered_lines(counts)
    if len(trees) != len(numbers):
        raise InputError(f"has {len(trees)} forms, but {counts} has {len(numbers)} counts", forms)
    for (line, text), (count_line, count) in zip(trees, numbers, strict=True):
        yield _word(text, forms, line), parse_count(count, counts, count_line)


def _from_frame(frame: pd.DataFrame, picks: Mapping[str, str | int] | None) -> Words:
    frame = frame.dropna(how="all")
    keys = [str(column).strip().casefold() for column in frame.columns]
    if picks is None:
        names = [_ALIASES.get(key, key) for key in keys]
        roles = ["tree", "count"] if len(keys) > 1 else ["tree"]
        found = {role: [at for at, name in enumerate(names) if name == role] for role in roles}
    else:
        found = {
            role: [at for at, key in enumerate(keys) if pick in (at, key)]
            for role, pick in picks.items()
        }
    if any(len(places) != 1 for places in found.values()):
        raise InputError(
            f"a data frame needs one column tree and one count, not {keys}; pick them as in "
            "columns='tree=NAME,count=NAME', with no count if each row is one token"
        )
    trees = frame.iloc[:, found["tree"][0]]
    counts = frame.iloc[:, found["count"][0]] if "count" in found else [1] * len(frame)
    words = []
    for label, tree, count in zip(frame.index, trees, counts, strict=True):
        try:
            word = as_tree(visible(tree) if isinstance(tree, str) else tree)
            words.append((require_complete(word), parse_count(count)))
        except InputError as error:
            raise InputError(f"row {label}: {error}") from error
    used = ", ".join(f"{frame.columns[at]!r} as {role}" for role, (at,) in found.items())
    return words, [f"Columns used: {used}."]
