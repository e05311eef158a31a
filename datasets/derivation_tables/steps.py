"""One step of derivation, and the change of spelling that it makes."""

from __future__ import annotations

import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ..affix_lists import Key

MIN_STEM = 2
MAX_DROPPED = 5


class Step(NamedTuple):
    """A word, and the base and affix that it is made of. A category that is not known is ""."""

    word: str
    base: str
    affix: Key
    base_category: str = ""
    category: str = ""
    line: int = 0


class Change(NamedTuple):
    """Put `front` before the base, take `dropped` off its end, and put `added` there."""

    front: str
    dropped: str
    added: str


class _Plain(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letter, *marks = list(unicodedata.normalize("NFD", chr(code)))
        self[code] = letter if all(map(unicodedata.combining, marks)) else chr(code)
        return self[code]


_PLAIN = _Plain()


def plain(word: str) -> str:
    """The word without accents, letter for letter."""
    return word if word.isascii() else word.translate(_PLAIN)


def shared_start(first: str, second: str) -> int:
    """How many letters two words begin with alike."""
    size = min(len(first), len(second))
    while first[:size] != second[:size]:
        size -= 1
    return size


@lru_cache(maxsize=2**17)
def change_of(base: str, word: str, affix: Key | None = None) -> Change | None:
    """How the spelling of `base` becomes `word`, accents in the stem aside; None if irregular.

    The change is the smallest one that still adds the whole of a given suffix.

    >>> change_of("químico", "quimicidad")
    Change(front='', dropped='o', added='idad')
    >>> change_of("rojo", "enrojecer")
    Change(front='en', dropped='o', added='ecer')
    """
    source, target = plain(base), plain(word)
    is_prefix = affix is not None and affix[1]
    if target.endswith(source) and (is_prefix or not target.startswith(source)):
        return Change(word[: len(word) - len(base)], "", "")
    start = 0
    if is_prefix or source[:MIN_STEM] != target[:MIN_STEM]:
        start = target.find(source[: max(3, len(source) - 3)], 1)
    kept = shared_start(source, target[start:]) if start >= 0 else 0
    if affix and not is_prefix and target.endswith(plain(affix[0])):
        kept = min(kept, len(word) - start - len(affix[0]))
    if kept < MIN_STEM or len(base) - kept > MAX_DROPPED:
        return None
    return Change(word[:start], source[kept:], word[start + kept :])
