"""CELEX2's morphology of lemmas: eml.cd, dml.cd and gml.cd."""

from __future__ import annotations

import re

from ..errors import InputError, excerpt
from ..files import PathLike
from ..tallies import parse_tallies
from ..tree import MAX_DEPTH, Tree
from ..word_classes import UNKNOWN
from .entries import Entries

SIGNATURE = re.compile(r"\s*\d+\\[^\\\n]+\\\d*\\[^\\\n]*\\")

_STRUCTURE = re.compile(r"\(.*\)\[[^\[\]]*\]")
_TOKEN = re.compile(r"\(([^()]*)\)\[([^\[\]]*)\]|\)\[([^\[\]]*)\]|[(,]")
_CATEGORIES = {"B": "Adv", "": UNKNOWN}


def read_celex(text: str, path: PathLike) -> Entries:
    """Each lemma with its count and its first analysis.

    The three languages keep that analysis in different fields, so it is found by its look.
    """
    words, trees, counts, unanalysed = [], [], [], 0
    for line, row in enumerate(text.split("\n"), start=1):
        if not row.strip():
            continue
        if not SIGNATURE.match(row):
            message = f"expected CELEX's number\\lemma\\count\\…, not {excerpt(row)}"
            raise InputError(message, path, line)
        _, word, count, *rest = row.strip().split("\\")
        structure = next((cell for cell in rest if cell[:1] == "(" and "[" in cell), None)
        unanalysed += structure is None
        words.append(word)
        counts.append((line, count))
        trees.append(parse_structure(structure, path, line) if structure else Tree(UNKNOWN, [word]))
    if unanalysed == len(words):
        message = "has no analyses; of CELEX's files, give eml.cd, dml.cd or gml.cd"
        raise InputError(message, path)
    notes = [f"Read {len(words):,} lemmas in CELEX's format, each with its first analysis."]
    if unanalysed:
        notes.append(f"Lemmas with no analysis are stems of category {UNKNOWN}: {unanalysed:,}.")
    return Entries(words, trees, parse_tallies(counts, path, zeros=True), notes)


def parse_structure(text: str, path: PathLike | None = None, line: int | None = None) -> Tree:
    """A labelled analysis as a tree. A label with a bar, such as N|A., is that of an affix.

    >>> print(parse_structure("((kind)[A],(ness)[N|A.])[N]"))
    (N (A kind) ness)
    """
    fault = InputError(f"{excerpt(text)} is not an analysis in CELEX's notation", path, line)
    tokens = list(_TOKEN.finditer(text))
    if not _STRUCTURE.fullmatch(text) or "".join(token[0] for token in tokens) != text:
        raise fault
    stack: list[list[Tree | str]] = [[]]
    for token in tokens:
        morph, label, closing = token.groups()
        if token[0] == "(":
            stack.append([])
        elif morph:
            stack[-1].append(morph if "|" in label else _node(label, [morph]))
        elif closing is not None and len(stack) > 1 and stack[-1]:
            children = stack.pop()
            stack[-1].append(_node(closing, children))
        elif token[0] != ",":
            raise fault
        if len(stack) > MAX_DEPTH:
            raise InputError(f"brackets nest deeper than the limit of {MAX_DEPTH}", path, line)
    if len(stack) > 1 or len(stack[0]) != 1:
        raise fault
    return top if isinstance(top := stack[0][0], Tree) else Tree(UNKNOWN, [top])


def _node(label: str, children: list[Tree | str]) -> Tree:
    category = label.partition("|")[0]
    return Tree(_CATEGORIES.get(category, category), children)
