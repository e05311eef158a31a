"""Any English frequency list to a corpus of trees."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ..columns import Columns, parse_columns
from ..corpus import Corpus
from ..derivation_tables.frequencies import ROLES, Frequencies, Listing, read_listing
from ..errors import InputError, excerpt
from ..files import PathLike
from ..tree import Tree
from .analyser import TAGS, Analyser, english_analyser

if TYPE_CHECKING:
    import pandas as pd

Row = tuple[str, str, int]
"""A word, its part of speech or "", and its count."""

_OTHER_TAGS = re.compile(
    r"ADP|AUX|[CS]?CONJ|DET|INTJ|NUM|PART|PRON|PROPN|PRT|PUNCT|SPACE|SYM|X|CC|CD|DT|EX|FW|IN|LS|MD"
    r"|NNPS?|PDT|POS|PRP\$?|RP|TO|UH|WDT|WP\$?|WRB|-?[LR]RB-?|ADD|AFX|GW|HYPH|NFP|XX|[\W\d_]*"
)


def parse_word(word: str, tag: str = "") -> Tree | None:
    """One word's tree, or None if it is a name or has no base that WordNet lists.

    >>> print(parse_word("readability"))
    (N (A (V read) able) ity)
    """
    return english_analyser().parse(word, _tag(tag))


def parse_frequencies(
    frequencies: Frequencies, *, columns: Columns | None = None, format: str | None = None
) -> pd.DataFrame:
    """A row for each word: word, pos, count and tree, which is empty if the word has none."""
    import pandas as pd

    words, _ = _read(frequencies, columns, format)
    rows = [(*row, str(parse_word(*row[:2]) or "")) for row in words]
    return pd.DataFrame(rows, columns=["word", "pos", "count", "tree"])


def derive_corpus(
    frequencies: Frequencies, *, columns: Columns | None = None, format: str | None = None
) -> Corpus:
    """The corpus of a frequency list. A warning tells how many words have no tree.

    `columns` and `format` are those of `read_derivations`, and the `notes` say what was read.

    >>> derive_corpus({"dog": 5, "dogs": 2, "dogless": 1}).texts
    ('(N dog)', '(A (N dog) less)')
    """
    rows, listing = _read(frequencies, columns, format)
    name = Path(frequencies).name if isinstance(frequencies, str | os.PathLike) else ""
    corpus = count_trees(rows, english_analyser(), name, listing.no_hapaxes, listing.notes)
    if lost := (total := sum(count for *_, count in rows)) - corpus.n_tokens:
        warnings.warn(
            f"{lost:,} of {total:,} tokens are left out as names, function words or unknown "
            "words; they have no tree in the table of parses",
            stacklevel=2,
        )
    return corpus


def count_trees(
    rows: Iterable[Row],
    analyser: Analyser,
    name: str,
    no_hapaxes: str = "",
    notes: Iterable[str] = (),
) -> Corpus:
    """Pool the counts by tree, leaving out words that have none."""
    counts: dict[Tree, int] = {}
    for word, tag, count in rows:
        if tree := analyser.parse(word, tag):
            counts[tree] = counts.get(tree, 0) + count
    if not counts:
        raise InputError("no word is an English noun, verb, adjective or adverb", name or None)
    return Corpus(counts, name, notes=notes, no_hapaxes=no_hapaxes)


def _read(
    frequencies: Frequencies, columns: Columns | None, format: str | None
) -> tuple[list[Row], Listing]:
    """The rows, and the listing that says how they were read."""
    picks = {} if columns is None else parse_columns(columns, ROLES[:1], ROLES[1:])
    listing = read_listing(frequencies, picks, format)
    path = frequencies if isinstance(frequencies, str | os.PathLike) else None
    rows = [
        (word, _tag(tag, path, line if path else None), count)
        for word, tag, count, line in listing.entries
    ]
    return rows, listing


def _tag(tag: str, path: PathLike | None = None, line: int | None = None) -> str:
    """Refuse another tag set, whose content words would be lost as function words."""
    if tag.upper() not in TAGS and not _OTHER_TAGS.fullmatch(tag.upper()):
        message = f"{excerpt(tag)} is not a Universal Dependencies or Penn Treebank tag"
        raise InputError(f"{message}; recode the tags as N, V, A, Adv and X", path, line)
    return tag
