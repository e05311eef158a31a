"""Unparsed utterances, with their true word boundaries where these are known."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import Any, overload

from .errors import InputError, excerpt, option
from .files import PathLike, normalize, numbered_lines
from .views import html_view

Utterance = tuple[str, ...]

WORD_MARK, SYLLABLE_MARK = ";eword", ";esyll"
_WORDSEG_MARK = re.compile(f"{WORD_MARK}|{SYLLABLE_MARK}")
_SPACED, _LETTERS = "spaces between symbols", "each letter a symbol"
MAX_LENGTH = 1000
"""The most symbols in one utterance. A chart grows with the square of the length."""


class Strings(Sequence[Utterance]):
    """An immutable list of utterances, each a tuple of symbols. Text is split at spaces.

    >>> Strings(["D 6 b U k", "l U k"])
    <Strings: 2 utterances, 8 symbols of 6 kinds>
    >>> Strings.from_words([["D6", "bUk"]]).gold
    [['D6', 'bUk']]
    """

    def __init__(
        self,
        utterances: Iterable[str | Iterable[str]],
        name: str = "",
        *,
        word_ends: Iterable[Iterable[int]] | None = None,
        path: PathLike | None = None,
        lines: Iterable[int] | None = None,
        notes: Iterable[str] = (),
    ) -> None:
        """`word_ends` gives, for each utterance, the number of symbols up to each word's end."""
        if hasattr(utterances, "columns"):
            raise InputError("Strings takes no table; pass its column of utterances")
        if isinstance(utterances, str) and "\n" in utterances.strip():
            raise InputError("the text has several lines; pass a list, such as text.splitlines()")
        given = [utterances] if isinstance(utterances, str) else utterances
        self._utterances = tuple(map(_symbols, given))
        self.name = name
        self.path = path
        self.notes = tuple(notes)
        """How the input was read, in sentences."""
        self.lines = tuple(range(1, len(self) + 1) if lines is None else lines)
        self.word_ends = None if word_ends is None else tuple(map(tuple, word_ends))
        if not self._utterances:
            raise InputError("there are no utterances", path)
        for index, utterance in enumerate(self._utterances):
            if not utterance or not all(utterance):
                raise self.error(index, "the utterance, or one of its symbols, is empty")
            if len(utterance) > MAX_LENGTH:
                message = f"has {len(utterance):,} symbols, over the limit of {MAX_LENGTH:,}"
                raise self.error(index, f"the utterance {message}; put one utterance on each line")

    @staticmethod
    def from_words(
        utterances: Iterable[Iterable[str | Sequence[str]]], name: str = "", **place: Any
    ) -> Strings:
        """Utterances as their true words, in a list or in text with spaces between them.

        A word is its symbols, or text to split into letters.
        """
        given = [utterances] if isinstance(utterances, str) else utterances
        split = [
            [letters(word) if isinstance(word, str) else word for word in words]
            for words in (own.split() if isinstance(own, str) else own for own in given)
        ]
        symbols = ([symbol for word in words for symbol in word] for words in split)
        ends = [accumulate(len(word) for word in words if word) for words in split]
        return Strings(symbols, name, word_ends=ends, **place)

    @cached_property
    def alphabet(self) -> tuple[str, ...]:
        """The distinct symbols, sorted."""
        return tuple(sorted({symbol for utterance in self for symbol in utterance}))

    @property
    def gold(self) -> list[list[str]] | None:
        """Each utterance's true words, if they are known."""
        if self.word_ends is None:
            return None
        return [cut(*pair) for pair in zip(self, self.word_ends, strict=True)]

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of the symbols, whatever file they were read from."""
        return hashlib.sha256(json.dumps(self._utterances).encode()).hexdigest()

    def error(self, index: int, message: str) -> InputError:
        """An error that says where one utterance came from."""
        return InputError(message, self.path, self.lines[index])

    @overload
    def __getitem__(self, index: int) -> Utterance: ...
    @overload
    def __getitem__(self, index: slice) -> Strings: ...
    def __getitem__(self, index: int | slice) -> Utterance | Strings:
        if not isinstance(index, slice):
            return self._utterances[index]
        ends = None if self.word_ends is None else self.word_ends[index]
        part, lines = self._utterances[index], self.lines[index]
        return Strings(part, self.name, word_ends=ends, path=self.path, lines=lines)

    def __len__(self) -> int:
        return len(self._utterances)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Strings) and self._utterances == other._utterances

    def __hash__(self) -> int:
        return hash(self._utterances)

    def __repr__(self) -> str:
        title = f"Strings {self.name}".strip()
        symbols = f"{sum(map(len, self)):,} symbols of {len(self.alphabet):,} kinds"
        return f"<{title}: {len(self):,} utterances, {symbols}>"

    def _repr_html_(self) -> str:
        import pandas as pd

        table = pd.DataFrame({"line": self.lines, "symbols": [*map(" ".join, self)]})
        if gold := self.gold:
            table["true words"] = [*map(" ".join, gold)]
        return html_view(repr(self), table, " ".join(self.notes))


def read_strings(
    path: PathLike, *, characters: bool = False, boundary: str | None = None
) -> Strings:
    """Read one utterance a line, with symbols split at spaces. Blank lines are skipped.

    With `characters`, each letter is a symbol, and spaces are the true word boundaries, if there
    are any. Otherwise the symbol `boundary`, such as ";eword", marks those. No model sees them.
    The syllable marks of wordseg, ";esyll", are left out unless they are the boundary.
    """
    numbered = numbered_lines(path)
    name, lines = Path(path).name, [line for line, _ in numbered]
    rows = [_WORDSEG_MARK.sub(r" \g<0> ", text).split() for _, text in numbered]
    marks = {WORD_MARK, SYLLABLE_MARK}.intersection(chain.from_iterable(rows))
    if marks and boundary not in marks and (boundary is None or WORD_MARK in marks):
        line, found = next((n, m) for n, text in numbered if (m := _WORDSEG_MARK.search(text)))
        advice = option("boundary", WORD_MARK if WORD_MARK in marks else SYLLABLE_MARK)
        advice += ", and leave out characters" * characters
        raise InputError(f"{found[0]} is wordseg's mark, not a symbol; give {advice}", path, line)

    def place(symbols: str, gold: str = "") -> dict[str, Any]:
        how = f"Read {name} as one utterance a line, with {symbols}"
        how += f"; {gold} marks the true boundaries." if gold else "."
        return {"path": path, "lines": lines, "notes": [how, *dropped]}

    dropped = []
    if boundary is not None:
        if characters:
            raise InputError("with characters, spaces mark the boundaries; leave one of them out")
        if rows and not any(boundary in row for row in rows):
            raise InputError(f"the boundary {boundary!r} stands between spaces nowhere", path)
        if boundary == SYLLABLE_MARK:
            # The end of a word is the end of a syllable too.
            rows = [[boundary if s == WORD_MARK else s for s in row] for row in rows]
        elif SYLLABLE_MARK in marks:
            rows = [[s for s in row if s != SYLLABLE_MARK] for row in rows]
            dropped.append(f"The syllable marks {SYLLABLE_MARK} were left out.")
        words = (_split_at(row, boundary) for row in rows)
        return Strings.from_words(words, name, **place(_SPACED, boundary))
    if not characters:
        return Strings(rows, name, **place(_SPACED))
    if all(len(row) == 1 for row in rows):
        return Strings([letters(row[0]) for row in rows], name, **place(_LETTERS))
    if all(len(letters(word)) == 1 for row in rows for word in row):
        # These spaces part symbols, and say nothing of words.
        return Strings(rows, name, **place(_SPACED))
    return Strings.from_words(rows, name, **place(_LETTERS, "a space"))


def as_strings(strings: Strings | str | Iterable[str | Iterable[str]]) -> Strings:
    """Accept `Strings`, or what would make them."""
    return strings if isinstance(strings, Strings) else Strings(strings)


def letters(text: str) -> list[str]:
    """The characters that a reader sees: an accent or vowel sign stays with its letter."""
    if text.isascii():
        return list(text)
    import regex

    return list(regex.findall(r"\X", normalize(text)))


def cut(utterance: Utterance, ends: Iterable[int], separator: str = "") -> list[str]:
    """The pieces of an utterance that end at those positions."""
    return [separator.join(utterance[start:end]) for start, end in pairwise([0, *ends])]


def _symbols(utterance: str | Iterable[str]) -> Utterance:
    if isinstance(utterance, str):
        return tuple(normalize(utterance).split())
    if not isinstance(utterance, Iterable):
        raise InputError(
            f"an utterance must be text or a list of symbols, not {excerpt(utterance)}"
        )
    return tuple([s if s.isascii() else normalize(s) for s in map(str, utterance)])


def _split_at(symbols: list[str], boundary: str) -> list[list[str]]:
    marks = [-1, *(at for at, symbol in enumerate(symbols) if symbol == boundary), len(symbols)]
    return [symbols[before + 1 : after] for before, after in pairwise(marks)]
