"""The table of English affixes, and the ways a spelling can be cut into affix and base."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import ascii_lowercase

from ..affix_lists import affixed
from ..tables import read_table
from ..tree import Tree

VOWELS = "aeiouy"
MIN_BASE = 2

_LETTERS = ascii_lowercase + "-"
_NEVER_DOUBLES = {"ic", "if", "it", "al", "ar", "ua"}
_MUST_DOUBLE = re.compile(r"(?:[^aeiou]*|s?qu)[aeiou][^aeiouwxy]")
_MAY_DOUBLE = re.compile(r"(?:[^aeiou]|qu|^)[aeiou]([^aeiouwxy])\1$")


@dataclass(frozen=True, eq=False)
class Affix:
    """A row of affixes.tsv. Where two rows fit a word equally well, the earlier one wins."""

    rank: int
    name: str
    is_prefix: bool
    base: str
    result: str
    boundary: str
    """How far a match of spelling alone can be trusted: "clear", "plain" or "learned".

    A "listed" row is never matched: it serves only the words of exceptions.tsv.
    """
    spellings: tuple[str, ...]
    """Each is an allomorph ("ible"), or an ending and what it turns into ("de>sion")."""
    cues: frozenset[str]
    """Words that give the affix's meaning away in a definition, as "again" does for re-."""

    def attach(self, base: Tree) -> Tree:
        """The tree of the derived word."""
        return affixed(base, self.name, self.is_prefix, self.result)


@cache
def affixes() -> tuple[Affix, ...]:
    """Every row of the table."""
    columns = ["affix", "side", "base", "result", "boundary", "spellings", "cue"]
    rows = read_table(Path(__file__).with_name("affixes.tsv"), columns).select(*columns)
    return tuple(
        Affix(
            line,
            name,
            side == "prefix",
            base,
            result,
            boundary,
            tuple(spellings.split()),
            frozenset(cue.split()),
        )
        for line, (name, side, base, result, boundary, spellings, cue) in rows
    )


def is_in_table(name: str, is_prefix: bool, base: str | None, result: str) -> bool:
    """Whether the affix makes a word of the category `result` from one of the category `base`."""
    return (name, is_prefix, base, result) in _signatures()


def undo_spelling(stem: str, suffix: str) -> list[str]:
    """The bases that are written `stem` before `suffix`, by the regular rules of spelling.

    >>> undo_spelling("happi", "ness"), undo_spelling("hop", "ing")
    (['happy', 'happi'], ['hope'])
    """
    bases = [stem[:-1] + "y"] if stem.endswith("i") and suffix[0] != "i" else []
    if suffix[0] not in VOWELS:
        return [*bases, stem]
    if suffix[:2] in _NEVER_DOUBLES or not _MUST_DOUBLE.fullmatch(stem):
        bases.append(stem)
    bases.append(stem + "e")
    if (stem[-1:] == stem[-2:-1] and _MAY_DOUBLE.search(stem)) or stem.endswith("ick"):
        bases.append(stem[:-1])
    return bases


def cuts(word: str, category: str) -> Iterator[tuple[Affix, str, bool]]:
    """Each affix and base that would be spelled `word`, and whether the spelling is regular."""
    prefixes, suffixes = _by_spelling(category)
    for written, rows in suffixes.get(word[-2:], ()):
        if word.endswith(written) and (stem := word[: -len(written)]):
            for affix, ending in rows:
                if ending:
                    yield affix, stem + ending, False
                elif len(stem) >= MIN_BASE:
                    for base in undo_spelling(stem.removesuffix("-"), written):
                        yield affix, base, written == affix.name
    for written, rows in prefixes.get(word[:2], ()):
        if word.startswith(written):
            base = word[len(written) :].removeprefix("-")
            for affix, _ in rows:
                if len(base) >= MIN_BASE and _assimilates(affix, written, base):
                    yield affix, base, True


def _assimilates(affix: Affix, spelling: str, base: str) -> bool:
    """im-, em-, il- and ir- stand only before the sounds that they copy."""
    return spelling == affix.name or base[0] in ("bmp" if spelling[-1] == "m" else spelling[-1])


@cache
def _signatures() -> set[tuple[str, bool, str, str]]:
    return {(affix.name, affix.is_prefix, affix.base, affix.result) for affix in affixes()}


_Index = dict[str, list[tuple[str, list[tuple[Affix, str]]]]]


@cache
def _by_spelling(category: str) -> tuple[_Index, _Index]:
    """Prefixes under their first two letters, and suffixes under their last two."""
    rows: dict[tuple[bool, str], list[tuple[Affix, str]]] = {}
    for affix in affixes():
        if affix.result == category and affix.boundary != "listed":
            for spelling in affix.spellings:
                ending, _, written = spelling.rpartition(">")
                rows.setdefault((affix.is_prefix, written), []).append((affix, ending))
    prefixes: _Index = {}
    suffixes: _Index = {}
    for (is_prefix, written), found in rows.items():
        if is_prefix:
            prefixes.setdefault(written[:2], []).append((written, found))
        else:
            for key in [written[-2:]] if written[1:] else [c + written for c in _LETTERS]:
                suffixes.setdefault(key, []).append((written, found))
    return prefixes, suffixes
