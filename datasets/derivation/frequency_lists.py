"""Any English frequency list to a corpus of trees."""

from __future__ import annotations

from collections.abc import Iterable

from ..corpus import Corpus
from ..tree import Tree
from .analyser import Analyser


def count_trees(rows: Iterable[tuple[str, str, int]], analyser: Analyser, name: str) -> Corpus:
    """Pool the counts of (word, tag, count) rows by tree; a word with no tree is left out."""
    counts: dict[Tree, int] = {}
    for word, tag, count in rows:
        if tree := analyser.parse(word, tag):
            counts[tree] = counts.get(tree, 0) + count
    return Corpus(counts, name)
