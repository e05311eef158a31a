"""Corpora from files and data frames."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from .collector import collector_paused
from .corpus import Corpus, require_complete
from .errors import InputError
from .files import PathLike, numbered_lines, read_text
from .tables import find_table, is_workbook, parse_count, read_rows
from .tree import Tree, as_tree, parse_trees

if TYPE_CHECKING:
    import pandas as pd

_ALIASES = {
    **dict.fromkeys(["trees", "parse"], "tree"),
    **dict.fromkeys(["counts", "freq", "frequency", "tokens"], "count"),
}


@collector_paused()
def read_trees(source: PathLike | pd.DataFrame, counts: PathLike | None = None) -> Corpus:
    """Read a corpus from any of these:

    - a table, workbook or data frame with the columns `tree` and `count`;
    - bracketed trees, a token each, which may span lines as in the Penn Treebank;
    - the original fragment grammar program's forms file, with its `counts` file.
    """
    if not isinstance(source, str | Path) and hasattr(source, "columns"):
        return Corpus(_from_frame(source))
    words = list(_from_file(source) if counts is None else _from_pair(source, counts))
    if not words:
        raise InputError("the corpus is empty", source)
    return Corpus(words, Path(source).name)


def _word(text: str, path: PathLike, line: int) -> Tree:
    return require_complete(Tree.parse(text, path, line), path, line)


def _from_file(path: PathLike) -> Iterable[tuple[Tree, int]]:
    if table := find_table(path, ["tree", "count"], _ALIASES):
        rows = table.select("tree", "count")
    elif table := find_table(path, ["tree"], _ALIASES):
        if any(table.header[1:]) or table.header[0] != "tree":
            raise InputError(f"none of the columns {table.header} is named count", path)
        rows = [(line, [tree, "1"]) for line, (tree,) in table.select("tree")]
    elif not is_workbook(path) and _is_bracketed(text := read_text(path)):
        trees = list(parse_trees(text, path, 1))
        _require_one_tree_a_line(text, {line for line, _ in trees}, path)
        return [(require_complete(tree, path, line), 1) for line, tree in trees]
    else:
        rows = _without_header(path)
    return [(_word(tree, path, line), parse_count(n, path, line)) for line, (tree, n) in rows]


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
    return not first or (first[0] == "(" and not re.search(r"\)\s*[\t,;|][^()]*$", first))


def _without_header(path: PathLike) -> list[tuple[int, list[str]]]:
    def is_word(cells: list[str]) -> bool:
        filled = [cell for cell in cells if cell]
        return len(filled) == 2 and any(cell[0] == "(" and cell[-1] == ")" for cell in filled)

    rows = read_rows(path, is_word)
    if rows is None:
        raise InputError("holds neither bracketed trees nor the columns tree and count", path)
    pairs = []
    for line, cells in rows:
        filled = sorted((cell for cell in cells if cell), key=lambda cell: cell[0] != "(")
        if len(filled) != 2 or filled[0][0] != "(":
            raise InputError("expected a tree and its count, or the header tree,count", path, line)
        pairs.append((line, filled))
    return pairs


def _from_pair(forms: PathLike, counts: PathLike) -> Iterable[tuple[Tree, int]]:
    trees, numbers = numbered_lines(forms), numbered_lines(counts)
    if len(trees) != len(numbers):
        raise InputError(f"has {len(trees)} forms, but {counts} has {len(numbers)} counts", forms)
    for (line, text), (count_line, count) in zip(trees, numbers, strict=True):
        yield _word(text, forms, line), parse_count(count, counts, count_line)


def _from_frame(frame: pd.DataFrame) -> Iterable[tuple[Tree, int]]:
    frame = frame.dropna(how="all")
    keys = [str(column).strip().casefold() for column in frame.columns]
    names = [_ALIASES.get(key, key) for key in keys]
    if names.count("tree") != 1 or (names.count("count") != 1 and len(names) > 1):
        raise InputError(f"a data frame needs one column tree and one count, not {keys}")
    trees = frame.iloc[:, names.index("tree")]
    counts = frame.iloc[:, names.index("count")] if len(names) > 1 else [1] * len(frame)
    for label, tree, count in zip(frame.index, trees, counts, strict=True):
        try:
            yield require_complete(as_tree(tree)), parse_count(count)
        except InputError as error:
            raise InputError(f"row {label}: {error}") from error
