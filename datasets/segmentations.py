"""Gold analyses of words into an underlying stem and suffix."""

from __future__ import annotations

from .errors import InputError, excerpt
from .files import PathLike
from .tables import Noted, Table, find_table, read_rows

Gold = Noted[set[tuple[str, str]]]
"""For each word, every stem and suffix that counts as right; "" is no suffix."""

_NO_SUFFIX = {"ε", "∅", "Ø", "0", "NULL", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "None"}


def read_gold(path: PathLike) -> Gold:
    """Read a table with the columns word, stem and suffix, or MorphyNet's inflection file.

    MorphyNet's rows are lemma, form, tags and a split such as `carry|ed`. Each lemma is its own
    stem. Irregular forms have no split, and so no analysis. The result's `notes` say which
    columns were used.
    """
    gold: Gold = Noted()
    if table := find_table(path, ("word", "stem", "suffix"), {"form": "word", "lemma": "stem"}):
        for line, (word, stem, suffix) in table.select("word", "stem", "suffix"):
            if not word or not stem:
                raise InputError("each row needs a word and a stem", path, line)
            gold.setdefault(word, set()).add((stem, _bare_suffix(word, suffix)))
        gold.notes = (table.describe("word", "stem", "suffix"),)
    else:
        rows = read_rows(path, lambda cells: len(cells) == 4 and _is_split(cells[3]))
        if rows is None:
            message = "expected a header with the columns word, stem and suffix, or MorphyNet rows"
            raise InputError(message, path)
        for line, cells in rows:
            if len(cells) != 4:
                found = excerpt(" ".join(cells))
                raise InputError(f"expected lemma, form, tags and split, not {found}", path, line)
            lemma, form, _, split = cells
            gold.setdefault(lemma, set()).add((lemma, ""))
            if "|" in split:
                gold.setdefault(form, set()).add((lemma, split.rpartition("|")[2]))
        columns = Table.bare(rows, path).with_roles({"word": 1, "stem": 0, "split": 3})
        gold.notes = (columns.describe("word", "stem", "split"),)
    if not gold:
        raise InputError("holds no analyses", path)
    return gold


def _bare_suffix(word: str, suffix: str) -> str:
    """Without the marks that linguists add, as in "-ed" or "∅", unless the word ends in them."""
    if word.endswith(suffix):
        return suffix
    bare = suffix.lstrip("-+")
    return "" if bare in _NO_SUFFIX and not word.endswith(bare) else bare


def _is_split(cell: str) -> bool:
    return cell == "-" or "|" in cell
