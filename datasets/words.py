"""Word types with their token counts, from running text or from a counted list."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

import regex

from .collector import collector_paused
from .columns import Columns
from .errors import InputError, excerpt, option
from .files import PathLike, normalize, read_text
from .invisible import visible
from .tables import Row, is_workbook, parse_count, write_table
from .views import html_view
from .word_tables import word_table

if TYPE_CHECKING:
    import pandas as pd

MAX_WORD_LENGTH = 100
"""In symbols."""

# Signs that stand inside words: hyphens, apostrophes, the joiners of Persian and Indic scripts,
# Catalan's middle dot, Hebrew's maqaf, geresh and gershayim, and Armenian's marks over a vowel.
_INNER = "-'\u200c\u200d\u00b7\u05be\u05f3\u05f4\u055a\u055b\u055c\u055e\u058a\u180e"
_FINAL = "[\u05f3\u200d]?"
_PLAIN_SIGNS = str.maketrans("\u2019\u2018\u00b4\u2010\u2011\u2027", "'''--\u00b7")
_TYPED_GERSHAYIM = regex.compile(r'(?<=\p{Hebrew}\pM*)["”](?=\p{Hebrew})')
_TOKEN = regex.compile(
    rf"[\pL\pM\pN]+(?:[{_INNER}{''.join(map(chr, _PLAIN_SIGNS))}.@/_&:]+[\pL\pM\pN]+)*{_FINAL}"
)
_WORD = regex.compile(rf"[\pL\pM]+(?:[{_INNER}][\pL\pM]+)*{_FINAL}")
_BLOCK = re.compile(r".{1,65536}\S*", re.DOTALL)


class WordList(Mapping[str, int]):
    """An immutable mapping from words to counts, most frequent first.

    Each character is one symbol. With `spaced=True`, spaces part the symbols: "w ɔ k t".

    >>> WordList({"walk": 12, "walked": 5})
    <WordList: 2 types, 17 tokens>
    """

    def __init__(
        self,
        words: Mapping[str, int] | Iterable[str],
        name: str = "",
        *,
        spaced: bool = False,
        filtered: Mapping[str, int] | None = None,
        notes: Iterable[str] = (),
    ) -> None:
        if isinstance(words, str):
            raise InputError("WordList takes words or counts; for a text use WordList.from_text")
        if hasattr(words, "columns"):
            raise InputError("WordList takes no table; pass dict(zip(table.word, table['count']))")
        counts: Counter[str] = Counter()
        for word, count in (words if isinstance(words, Mapping) else Counter(words)).items():
            counts[checked_word(word, spaced)] += parse_count(count)
        if not counts:
            raise InputError("the word list is empty")
        self._counts = {
            word: counts[word] for word in sorted(sorted(counts), key=lambda w: -counts[w])
        }
        self.name = name
        self.spaced = spaced
        self.filtered: Mapping[str, int] = dict(filtered or {})
        """How many tokens were left out, by reason."""
        self.notes = tuple(notes)
        """How the input was read, and what was left out, in sentences."""

    @staticmethod
    def from_text(text: str, *, verbatim: bool = False) -> WordList:
        """Count the words of a text, as `read_words` does.

        >>> WordList.from_text("Walk, walk 2 miles!").filtered
        {'numbers': 1}
        """
        tokens = _tokens(normalize(visible(text)), verbatim)
        return _sift(tokens, "running text", verbatim, False, None)

    @property
    def counts(self) -> Mapping[str, int]:
        """A read-only view that is as fast as a dict."""
        return MappingProxyType(self._counts)

    @cached_property
    def n_tokens(self) -> int:
        """The number of tokens."""
        return sum(self._counts.values())

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of the content, whatever file it was read from."""
        rows = "".join(f"{word}\t{count}\n" for word, count in self._counts.items())
        return hashlib.sha256(rows.encode()).hexdigest()

    def most_frequent(self, types: int) -> WordList:
        """The first so many types."""
        kept = dict(list(self._counts.items())[: max(types, 0)])
        return WordList(kept, self.name, spaced=self.spaced)

    def to_frame(self) -> pd.DataFrame:
        """A table with the columns word and count."""
        import pandas as pd

        return pd.DataFrame({"word": list(self._counts), "count": list(self._counts.values())})

    def save(self, path: PathLike) -> None:
        """Write a CSV file that `read_words` reads back."""
        write_table(self.to_frame(), path)

    def __getitem__(self, word: str) -> int:
        return self._counts[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __repr__(self) -> str:
        title = f"WordList {self.name}".strip()
        left_out = f", {sum(self.filtered.values()):,} filtered out" if self.filtered else ""
        return f"<{title}: {len(self):,} types, {self.n_tokens:,} tokens{left_out}>"

    def _repr_html_(self) -> str:
        return html_view(repr(self), self.to_frame(), " ".join(self.notes))


def checked_word(word: object, spaced: bool) -> str:
    """A word with composed accents and single spaces, or an error that says what is wrong."""
    if not isinstance(word, str) or not (parts := normalize(word).split()):
        raise InputError(f"a word must be text that is not empty, not {word!r}")
    if len(parts) > 1 and not spaced:
        raise InputError(f"{excerpt(word)} holds a space; if spaces part symbols, pass spaced=True")
    if len(parts if spaced else parts[0]) > MAX_WORD_LENGTH:
        raise InputError(f"{excerpt(word)} is longer than the limit of {MAX_WORD_LENGTH} symbols")
    return " ".join(parts)


def lower_case(word: str) -> str:
    """A word as `read_words` spells it: in lower case, with plain apostrophes and hyphens."""
    if word.isascii():
        return word.lower()
    if not word.isalpha():
        word = _with_gershayim(visible(word)).translate(_PLAIN_SIGNS)
    # Python lowers the Turkish İ to an i with a second dot.
    return word.replace("İ", "i").lower()


def _with_gershayim(text: str) -> str:
    """Hebrew keyboards type a quotation mark for the sign inside an acronym."""
    return text if text.isascii() else str(_TYPED_GERSHAYIM.sub("\u05f4", text))


@collector_paused()
def read_words(
    path: PathLike,
    format: str | None = None,
    *,
    verbatim: bool = False,
    spaced: bool = False,
    columns: Columns | None = None,
) -> WordList:
    """Read running text (`format="text"`) or a list of words and counts (`format="counts"`).

    With no format, a file that could be either is refused. `columns` picks a list's columns by name
    or number, as in "word=Form,count=3"; with no count, each row is one token. The result's `notes`
    say which columns were used.

    Words are put in lower case, and tokens with digits or other signs are left out and counted in
    `filtered`; `verbatim=True` keeps every token as typed. With `spaced=True`, each line holds one
    word, its symbols parted by spaces.
    """
    if format not in (None, "text", "counts"):
        raise InputError(f"format must be 'text' or 'counts', not {format!r}")
    verbatim = verbatim or spaced
    text = "" if is_workbook(path) else read_text(path)
    if table := word_table(path, text, format, spaced, columns):
        if "count" in table.header:
            counts, kind = _add_up(table.select("word", "count"), path), "a counted list"
            return _sift(counts, kind, verbatim, spaced, path, table.describe("word", "count"))
        counts = Counter(word for _, (word,) in table.select("word") if word)
        return _sift(counts, "one token a row", verbatim, spaced, path, table.describe("word"))
    if spaced:
        lines = Counter(filter(None, map(str.strip, text.split("\n"))))
        return _sift(lines, "one word a line", verbatim, spaced, path)
    return _sift(_tokens(text, verbatim), "running text", verbatim, spaced, path)


def _add_up(rows: list[Row], path: PathLike) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line, (word, count) in rows:
        if not word:
            raise InputError("has a count but no word", path, line)
        counts[word] += parse_count(count, path, line)
    if len(rows) > 2 and word.lower() in ("total", "sum") and 2 * counts[word] == counts.total():
        raise InputError(f"{word!r} adds up the other rows and is no word; remove it", path, line)
    return counts


def _tokens(text: str, verbatim: bool) -> Counter[str]:
    """Tokens without the punctuation around them."""
    chunks: Counter[str] = Counter()
    for block in _BLOCK.finditer(text):
        chunks.update(block[0].split())
    if verbatim:
        return chunks
    tokens: Counter[str] = Counter()
    for chunk, count in chunks.items():
        found = [] if chunk.isalpha() else _TOKEN.findall(_with_gershayim(chunk).replace("--", " "))
        for token in found or [chunk]:
            tokens[token] += count
    return tokens


def _fault(word: str, verbatim: bool, spaced: bool) -> str | None:
    if len(word.split() if spaced else word) > MAX_WORD_LENGTH:
        return "too long"
    if word.isalpha() or spaced:
        return None
    if len(word.split()) > 1:
        return "with spaces"
    if verbatim or _WORD.fullmatch(word):
        return None
    if any(map(str.isnumeric, word)):
        return "numbers"
    return "with other signs" if any(map(str.isalpha, word)) else "punctuation"


def _sift(
    tokens: Mapping[str, int],
    kind: str,
    verbatim: bool,
    spaced: bool,
    path: PathLike | None,
    *how: str,
) -> WordList:
    kept: Counter[str] = Counter()
    filtered: Counter[str] = Counter()
    examples: dict[str, str] = {}
    lowered = 0
    for token, count in tokens.items():
        word = token if verbatim else lower_case(token)
        if fault := _fault(word, verbatim, spaced):
            filtered[fault] += count
            examples.setdefault(fault, token)
        else:
            kept[word] += count
            lowered += count * (not verbatim and token != token.lower())
    reasons = ", ".join(
        f"{count:,} {fault} (such as {excerpt(examples[fault], 20)})"
        for fault, count in sorted(filtered.items())
    )
    if filtered["with spaces"] and sum(" " in token for token in tokens) > len(kept):
        raise InputError(
            f"most words hold spaces; if these part symbols, give {option('spaced')}", path
        )
    if not kept:
        raise InputError(f"holds no words, only {reasons}" if reasons else "holds no words", path)
    notes = [f"Read as {kind}: {len(kept):,} types and {kept.total():,} tokens.", *how]
    if lowered:
        notes.append(f"Tokens put in lower case: {lowered:,}.")
    if filtered:
        notes.append(f"Tokens filtered out: {reasons}.")
    name = "" if path is None else Path(path).name
    return WordList(kept, name, spaced=spaced, filtered=filtered, notes=notes)
