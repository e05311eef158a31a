"""Corpora from files and data frames."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .affix_lists import Affixes, AffixList, read_affixes
from .analysed.celex import SIGNATURE as CELEX
from .analysed.celex import read_celex
from .analysed.entries import Entries
from .analysed.labels import lower_affixes
from .analysed.morpholex import find_morpholex, read_morpholex
from .analysed.segmented import find_segmented, is_segmented_row, read_segmented, segmented_frame
from .collector import collector_paused
from .columns import ROW_LABELS, Columns, count_column, numeric_columns, parse_columns, picked_table
from .corpus import Corpus, require_complete
from .errors import InputError, option
from .files import PathLike, numbered_lines, read_text
from .invisible import visible
from .tables import Row, Table, find_table, is_workbook, parse_count, read_rows
from .tallies import RATE_NAMES, Tallies, cut_off, parse_tallies
from .tree import Tree, as_tree, parse_trees

if TYPE_CHECKING:
    import pandas as pd

_ALIASES = {
    **dict.fromkeys(["trees", "parse"], "tree"),
    **dict.fromkeys(["counts", "freq", "frequency", "tokens"], "count"),
}
_NUMBER_BESIDE = re.compile(r"(?:(\d+)\.?\s+)?(\(.*\))(?:\s+(\d\S*))?")

_NOT_A_CORPUS = (
    "holds neither bracketed trees nor the columns tree and count, nor words cut into morphs "
    "such as kind-ness. A table of derivations needs --frequencies (in Python, read_derivations)"
)


class _Trees(NamedTuple):
    """Trees as a file gives them, with their counts and sentences on how they were read."""

    trees: Sequence[Tree]
    tallies: Tallies
    notes: list[str]
    words: Sequence[str] = ()


@collector_paused()
def read_trees(
    source: PathLike | pd.DataFrame,
    counts: PathLike | None = None,
    *,
    columns: Columns | None = None,
    affixes: Affixes | None = None,
) -> Corpus:
    """Read a corpus from any of these:

    - a table, workbook or data frame with the columns `tree` and `count`;
    - bracketed trees, a token each, which may span lines as in the Penn Treebank;
    - the original fragment grammar program's forms file, with its `counts` file;
    - words cut into morphs, such as read-able-ity, with or without counts and categories;
    - CELEX's morphology of lemmas, or MorphoLex.

    `columns` picks other columns by name or number, as in "tree=Parse,count=3" or
    "segmentation=2,category=3". If it names no count, each row is one token. `affixes` is a list
    such as ["un-", "-ness"], or a file of one; without it the reader tells affixes from stems by
    itself. The corpus's `notes` and `tables` say what was decided.
    """
    listed = None if affixes is None else read_affixes(affixes)
    found = read_entries(source, counts, columns, listed)
    path = source if isinstance(source, str | os.PathLike) else None
    name = "" if path is None else Path(path).name
    if not found.trees:
        raise InputError("the corpus is empty", path)
    if isinstance(found, Entries):
        return found.to_corpus(name, path)
    trees, labels = lower_affixes(found.trees, listed)
    notes = [*found.notes, *found.tallies.notes]
    if labels:
        notes.append(
            f"What stands under {', '.join(labels)} is read as an affix of the node above, as in "
            "(N (A kind) ness)."
        )
    words = [pair for pair in zip(trees, found.tallies.counts, strict=True) if pair[1]]
    if len(words) < len(trees):
        notes.append(f"Left out for a rate of 0: {len(trees) - len(words):,} rows.")
    spellings = zip(found.words, map(str, trees), strict=False)
    reason = found.tallies.no_hapaxes
    return Corpus(words, name, notes=notes, no_hapaxes=reason, spellings=spellings)


def read_entries(
    source: PathLike | pd.DataFrame,
    counts: PathLike | None,
    columns: Columns | None,
    affixes: AffixList | None,
) -> _Trees | Entries:
    """The rows of anything that `read_trees` reads, before they are pooled."""
    picks = None if columns is None else _picks(columns)
    if not isinstance(source, str | os.PathLike):
        return _from_frame(source, picks, affixes)
    if counts is None:
        return _from_file(source, picks, affixes)
    if picks:
        raise InputError("a file of counts goes with one tree a line, which has no columns", source)
    return _from_pair(source, counts)


def _picks(columns: Columns) -> dict[str, str | int]:
    if re.search(r"segmentation['\"]?\s*[=:]", str(columns), re.IGNORECASE):
        return parse_columns(columns, ["segmentation"], ["count", "category", "word"])
    return parse_columns(columns, ["tree"], ["count"])


def _word(text: str, path: PathLike, line: int) -> Tree:
    return require_complete(Tree.parse(text, path, line), path, line)


def _is_tree(cell: str) -> bool:
    return cell[:1] == "(" and cell[-1] == ")"


def _from_file(
    path: PathLike, picks: Mapping[str, str | int] | None, affixes: AffixList | None
) -> _Trees | Entries:
    if picks and "segmentation" in picks:
        return read_segmented(picked_table(path, picks, is_segmented_row), affixes)
    if picks:
        table = picked_table(path, picks, lambda row: _is_tree(row["tree"]), lambda: _spaced(path))
        return _from_table(table)
    found = find_table(path, ["tree", "count"], _ALIASES)
    if found and _has_brackets(found):
        return _from_table(found)
    if tables := find_morpholex(path):
        return read_morpholex(tables, path, affixes.joins if affixes else {})
    text = "" if is_workbook(path) else read_text(path)
    if CELEX.match(text):
        return read_celex(text, path)
    found = found or find_table(path, ["tree"], _ALIASES)
    if found and _has_brackets(found):
        return _from_table(_without_counts(found))
    if not found and not is_workbook(path) and _is_bracketed(text):
        lines = list(parse_trees(text, path, 1))
        _require_one_tree_a_line(text, {line for line, _ in lines}, path)
        trees = [require_complete(tree, path, line) for line, tree in lines]
        note = f"Read {Path(path).name} as bracketed trees, one token each."
        return _Trees(trees, Tallies([1] * len(trees)), [note])
    if not found and (bare := _without_header(path)):
        return _from_table(bare)
    if cut := find_segmented(path, declared=affixes is not None):
        return read_segmented(cut, affixes)
    if found:
        return _from_table(found)
    raise InputError(_NOT_A_CORPUS, path)


def _has_brackets(table: Table) -> bool:
    at = table.header.index("tree")
    return not table.rows or any("(" in cells[at] for _, cells in table.rows)


def _from_table(table: Table) -> _Trees:
    path, notes, words = table.path, [], []
    reasons = table.select("no_hapaxes") if "no_hapaxes" in table.header else []
    reason = next((cell for _, (cell,) in reasons if cell), "")
    if "word" in table.header:
        # A table of parses also lists the words that have none.
        tree, word = table.header.index("tree"), table.header.index("word")
        parsed = [row for row in table.rows if row[1][tree] or not row[1][word]]
        if left_out := len(table.rows) - len(parsed):
            notes.append(f"Left out for having no tree: {left_out:,} words.")
        table, words = replace(table, rows=parsed), [cells[word] for _, cells in parsed]
    if "count" not in table.header:
        trees = [_word(tree, path, line) for line, (tree,) in table.select("tree")]
        notes = [table.describe("tree"), "Each row is one token.", *notes]
        return _Trees(trees, Tallies([1] * len(trees)), notes, words)
    rows = table.select("tree", "count")
    trees = [_word(tree, path, line) for line, (tree, _) in rows]
    title = table.titles[table.header.index("count")]
    tallies = parse_tallies([(line, count) for line, (_, count) in rows], path, title)
    tallies = tallies._replace(no_hapaxes=reason or tallies.no_hapaxes)
    return _Trees(trees, tallies, [table.describe("tree", "count"), *notes], words)


def _without_counts(table: Table) -> Table:
    """A table of tokens, unless a column under some other name could be their counts."""
    tree = table.header.index("tree")
    for at, name in enumerate(table.header):
        if name in RATE_NAMES:
            return table.with_roles({"tree": tree, "count": at})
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


def _without_header(path: PathLike) -> Table | None:
    def is_word(cells: list[str]) -> bool:
        return sum(map(bool, cells)) > 1 and any(map(_is_tree, cells))

    rows = read_rows(path, is_word) or _spaced(path)
    start = next((at for at, (_, cells) in enumerate(rows) if is_word(cells)), None)
    if start is None:
        return None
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


def _from_pair(forms: PathLike, counts: PathLike) -> _Trees:
    trees, numbers = numbered_lines(forms), numbered_lines(counts)
    if len(trees) != len(numbers):
        raise InputError(f"has {len(trees)} forms, but {counts} has {len(numbers)} counts", forms)
    note = f"Read {Path(forms).name} as trees, with the counts in {Path(counts).name}."
    words = [_word(text, forms, line) for line, text in trees]
    return _Trees(words, parse_tallies(numbers, counts), [note])


def _from_frame(
    frame: pd.DataFrame, picks: Mapping[str, str | int] | None, affixes: AffixList | None
) -> _Trees | Entries:
    frame = frame.dropna(how="all")
    if cut := segmented_frame(frame, picks, declared=affixes is not None):
        return read_segmented(cut, affixes)
    if {"word", "tree"} <= set(frame.columns):
        frame = frame[frame["tree"].notna() & (frame["tree"] != "")]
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
    numbers = [count for _, count in words]
    reason = next((own for own in frame.get("no_hapaxes", ()) if isinstance(own, str) and own), "")
    tallies = Tallies(numbers, reason or cut_off(numbers))
    return _Trees([tree for tree, _ in words], tallies, [f"Columns used: {used}."])
