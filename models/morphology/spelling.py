"""Symbols, and the spelling rules that change the end of a stem before a suffix."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...datasets.errors import InputError, excerpt
from ...datasets.files import normalize
from ...datasets.words import WordList

Change = tuple[str, str]
"""What goes from the end of a stem and what comes: ("y", "i"), ("e", "") or ("", "e")."""
Analysis = tuple[str, str, Change]
"""A word's underlying stem and suffix, and the change that joins them."""

NO_CHANGE: Change = ("", "")
EMPTY = "ε"

_PRIVATE_USE = 0xF0000
_RULE = re.compile(r"(?:no.change|(\S+?)\s*(?:→|->)\s*([^\s/]+))\s*(?:/\s*(.+))?")


def join(stem: str, suffix: str, change: Change) -> str:
    """The written word.

    >>> join("carry", "ed", ("y", "i"))
    'carried'
    """
    old, new = change
    return stem[: len(stem) - len(old)] + new + suffix


def undo(surface: str, change: Change) -> str:
    """The stem that this change writes as `surface`, or "" if there is none."""
    old, new = change
    return surface.removesuffix(new) + old if surface.endswith(new) else ""


class Rule(NamedTuple):
    """A change in a context."""

    change: Change
    context: str


class Alphabet:
    """A language's symbols and vowels. Models see each symbol as one character."""

    def __init__(self, symbols: Iterable[str], vowels: Iterable[str], spaced: bool = False) -> None:
        self.symbols = tuple(sorted(symbols))
        self.vowels = tuple(sorted(vowels))
        self.spaced = spaced
        self._codes: dict[str, str] = {}
        self._symbols: dict[str, str] = {}
        self.letters = "".join(map(self._code, self.symbols))
        """The symbols, encoded."""
        self._vowels = frozenset(map(self._code, self.vowels))

    @staticmethod
    def of(words: WordList, vowels: Collection[str] | None = None) -> Alphabet:
        """The alphabet of a word list. Its vowels are found unless they are given."""
        text = " \n ".join(words).split(" ") if words.spaced else "\n".join(words)
        symbols = set(text) - {"\n"}
        if vowels is None:
            vowels = _find_vowels(text)
        elif isinstance(vowels, str):
            vowels = normalize(vowels).split() if words.spaced else normalize(vowels)
        if len(vowels) and symbols.isdisjoint(vowels):
            raise InputError(f"none of the vowels {excerpt(' '.join(vowels))} is in the words")
        return Alphabet(symbols, symbols.intersection(vowels), words.spaced)

    def encode(self, written: str) -> str:
        """One character for each symbol."""
        return "".join(map(self._code, written.split())) if self.spaced else written

    def decode(self, text: str) -> str:
        """The written form of encoded text."""
        return " ".join([self._symbols.get(c, c) for c in text]) if self.spaced else text

    def context(self, stem: str, suffix: str, reach: int = 2) -> str:
        """The stem's last `reach` symbols and the suffix's first two, the outer ones as C, V or #.

        >>> Alphabet("bdejmpu", "eu").context("jump", "ed")
        'CpeC'
        """
        vowels = self._vowels
        after = "#" if len(suffix) < 2 else "V" if suffix[1] in vowels else "C"
        context = stem[-1] + suffix[0] + after
        for back in range(2, reach + 1):
            context = ("#" if len(stem) < back else "V" if stem[-back] in vowels else "C") + context
        return context

    def show_change(self, change: Change) -> str:
        """A change as `y → i`."""
        if change == NO_CHANGE:
            return "no change"
        return " → ".join(self.decode(side) or EMPTY for side in change)

    def show(self, rule: Rule) -> str:
        """A rule as `y → i / CyeC`."""
        return f"{self.show_change(rule.change)} / {self.decode(rule.context)}"

    def parse(self, text: str) -> Rule:
        """Read what `show` writes; `->` may stand for the arrow and `0` for ε.

        With no context, the rule has XXXX, in which each X matches anything.
        """
        if match := _RULE.fullmatch(normalize(text).strip()):
            nothing = {None, "∅", *({EMPTY, "0"} - set(self.symbols))}
            old, new = ("" if side in nothing else self.encode(side) for side in match.group(1, 2))
            context = self.encode(match[3]) if match[3] else "XXXX"
            sized = len(old) <= 1 and len(new) <= 1 and len(context) == 4
            if (
                sized
                and {context[0], context[3]} <= set("CVX#")
                and context[1] in (old + "X" if old else context)
            ):
                return Rule((old, new), context)
        raise InputError(f"{excerpt(text)} is not a rule like 'y → i / CyeC' or 'e -> 0'")

    def _code(self, symbol: str) -> str:
        if len(symbol) == 1:
            return symbol
        if symbol not in self._codes:
            self._codes[symbol] = code = chr(_PRIVATE_USE + len(self._codes))
            self._symbols[code] = symbol
        return self._codes[symbol]


def symbol_counts(text: Sequence[str]) -> Counter[str]:
    """As `Counter(text)`, but many times faster on a long string."""
    if not isinstance(text, str):
        return Counter(text)
    counts = np.bincount(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4"))
    return Counter({chr(code): int(counts[code]) for code in np.flatnonzero(counts)})


def _find_vowels(text: Sequence[str]) -> set[str]:
    """In plain Latin spelling, a e i o u. Otherwise, the smaller of two classes that alternate.

    The classes are the signs of the last eigenvector of the symbols' normalised adjacency matrix.
    """
    counts = symbol_counts(text)
    del counts["\n"]
    bases = {symbol: unicodedata.normalize("NFD", symbol)[0] for symbol in counts}
    plain = {s for s in counts if len(s) == 1 and ("a" <= bases[s] <= "z" or s in "'-")}
    if sum(counts[symbol] for symbol in plain) >= 0.999 * counts.total():
        return {symbol for symbol in plain if bases[symbol] in "aeiou"}
    symbols = sorted(counts, key=lambda symbol: (-counts[symbol], symbol))[:500]
    size, index = len(symbols) + 1, {symbol: at for at, symbol in enumerate(symbols)}
    codes = np.array([index.get(symbol, size - 1) for symbol in text])
    pairs = np.bincount(codes[:-1] * size + codes[1:], minlength=size**2).reshape(size, size)
    adjacent = (pairs + pairs.T)[:-1, :-1] * (1 - np.eye(size - 1))
    scale = np.sqrt(adjacent.sum(axis=0) + 1)
    side = np.linalg.eigh(adjacent / np.outer(scale, scale))[1][:, 0]
    classes = ([s for s, x in zip(symbols, side, strict=True) if sign * x > 0] for sign in (1, -1))
    # The effective number of symbols, so that rare ones have no say.
    return set(min(classes, key=lambda own: _spread([counts[symbol] for symbol in own])))


def _spread(counts: list[int]) -> float:
    return sum(counts) ** 2 / max(sum(count**2 for count in counts), 1)
