"""Analysed words, such as MorphoLex's, as a table of derivations."""

from __future__ import annotations

from ..affix_lists import AffixList
from ..analysed.entries import Entries
from ..errors import InputError
from ..files import PathLike
from ..tree import Tree
from ..tree_files import read_entries
from ..words import lower_case
from .formats import Derivations
from .steps import Step

_FORMATS = (
    "is not a table of derivations. Give MorphyNet's six columns, UniMorph's four, DeriNet's "
    "format, or a header with the columns base, derived and affix; --columns picks them by number"
)


def read_database(path: PathLike, affixes: AffixList | None) -> Derivations:
    """Each word keeps its tree, and shows a step wherever its base is listed as a word too."""
    try:
        entries = read_entries(path, None, None, affixes)
    except InputError as error:
        raise (error if error.line else InputError(_FORMATS, path)) from None
    if not isinstance(entries, Entries):
        raise InputError(f"{_FORMATS}. Bracketed trees take their counts from a column", path)
    found = Derivations("its own")
    pairs = sorted(
        zip(map(lower_case, entries.words), entries.trees, strict=True),
        key=lambda pair: (len(pair[0]), pair[0], str(pair[1])),
    )
    # Inflected forms share a tree, and the shortest stands for them.
    spelling = {tree.leaves: word for word, tree in reversed(pairs)}
    for word, tree in pairs:
        if word not in found.trees:
            found.trees[word], found.categories[word] = tree, tree.label
    for word, tree in found.trees.items():
        if spelling[tree.leaves] == word:
            match tree.children:
                case (Tree() as base, str() as affix) | (str() as affix, Tree() as base):
                    if base.leaves in spelling:
                        key = affix, tree.children[0] is affix
                        labels = base.label, tree.label
                        found.steps.append(Step(word, spelling[base.leaves], key, *labels))
    if not found.steps:
        raise InputError(f"{_FORMATS}. Cut words serve only if their bases are listed too", path)
    return found
