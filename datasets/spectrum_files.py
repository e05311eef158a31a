"""Frequency spectra from zipfR's files, and from tables of words by affix."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .collector import collector_paused
from .derivation_tables.formats import is_morphynet
from .errors import InputError, excerpt
from .files import PathLike
from .spectrum import Spectra, Spectrum
from .tables import Table, parse_count, read_rows, read_table

_ALIASES = {
    **dict.fromkeys(["affixes", "suffix", "prefix"], "affix"),
    **dict.fromkeys(["words", "type", "form", "lemma"], "word"),
    **dict.fromkeys(["f", "counts", "freq", "frequency", "tokens", "n"], "count"),
}
# A table with one of these analyses its words, and is for the readers of trees and derivations.
_ANALYSES = {"tree", "trees", "parse", "base", "segmentation"}
_ZERO = re.compile(r"0+([.,]0*)?")
_FRACTION = re.compile(r"\d*[.,]\d+([eE][-+]?\d+)?|\d+[eE]-\d+")
_EXTENSIONS = re.compile(r"(\.(spc|tfl|csv|tsv|txt|xlsx|gz|bz2|xz|zst))+$", re.IGNORECASE)


@collector_paused()
def read_spectra(paths: PathLike | Iterable[PathLike]) -> Spectra:
    """Read frequency spectra from one or more tables with any of these headers:

    - `m` and `Vm`, as in zipfR's `.spc`: a frequency, and how many types have it;
    - `f`, as in zipfR's `.tfl`: a row for each type, with its count;
    - `affix`, `word` and `count`, or without `count` a row for each token.

    A column `affix` parts the rows into affixes. A file without one is named after itself.
    """
    files = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    return _joined([_read(path) for path in files])


def read_word_lists(paths: Iterable[PathLike], **options: Any) -> Spectra:
    """Take each file, as `read_words` reads it with these options, as the words of one affix."""
    from .words import read_words

    parts = []
    for path in paths:
        words = read_words(path, **options)
        spectrum, notes = Spectrum.from_counts(words), [f"{words.name}: {n}" for n in words.notes]
        parts.append(Spectra({_name_of(path): spectrum}, words.name, notes=notes))
    return _joined(parts)


def holds_spectra(path: PathLike) -> bool:
    """Whether a file is named as zipfR's are, or has a header that `read_spectra` knows."""
    return bool({".spc", ".tfl"} & set(Path(str(path).lower()).suffixes) or _columns(path))


def _joined(parts: list[Spectra]) -> Spectra:
    """The affixes of several files. No file says what corpus they are part of together."""
    if not parts:
        raise InputError("give at least one file")
    if len(parts) == 1:
        return parts[0]
    uses = Counter(affix for part in parts for affix in part)
    if repeated := [affix for affix in uses if uses[affix] > 1]:
        raise InputError(
            f"two files hold the affix {excerpt(repeated[0])}; rename one, "
            "or set one corpus against the other"
        )
    return Spectra(
        {affix: own for part in parts for affix, own in part.items()},
        ", ".join(part.name for part in parts) if len(parts) < 4 else f"{len(parts)} files",
        notes=[note for part in parts for note in part.notes],
    )


def _name_of(path: PathLike) -> str:
    """What the words of a file are called: `bar` for `bar.spc.gz`."""
    return _EXTENSIONS.sub("", Path(path).name) or Path(path).name


def _columns(path: PathLike) -> list[str]:
    """The columns to read, by the first header that fits, or none."""
    found: list[str] = []
    is_tfl = ".tfl" in Path(str(path).lower()).suffixes

    def note_header(cells: list[str]) -> bool:
        names = {cell.casefold() for cell in cells if cell}
        roles = {_ALIASES.get(name, name) for name in names}
        # A row such as `kind kindness J N ness suffix` would pass for the columns N and suffix.
        is_step = is_morphynet(cells) and "".join(cells[2:4]).isupper() and cells[5].islower()
        if found or names & _ANALYSES or is_step:
            return False
        if {"m", "vm"} <= names:
            found.extend(["m", "vm"])
        elif "affix" in roles and roles & {"word", "count"}:
            found.extend(role for role in ("word", "count") if role in roles)
        # Elsewhere, a lone f may be a word.
        elif "f" in names and (is_tfl or names & {"k", "type"}):
            found.append("count")
        if found and "affix" in roles:
            found.append("affix")
        return False  # Only the top of the file is split.

    read_rows(path, note_header)
    return found


def _read(path: PathLike) -> Spectra:
    if not (columns := _columns(path)):
        message = "has no header with the columns m and Vm, k and f, or affix, word and count"
        raise InputError(message, path)
    table = read_table(path, columns, _ALIASES)
    if "vm" in columns:
        classes, kind = _from_classes(table, columns), "frequency classes"
    else:
        classes = _from_words(table, columns)
        kind = "words with counts" if "count" in columns else "one token a row"
    everything = sum(classes.values(), Counter[int]())
    if not everything:
        raise InputError("holds no word that occurs", path)
    name, whole = Path(path).name, Spectrum(everything)
    notes = [f"Read {name} as {kind}: {whole.n_types:,} types and {whole.n_tokens:,} tokens."]
    notes.append(table.describe(*columns))
    unused = [title for title in table.header if title not in (*columns, "", "k", "word")]
    if unused and "word" in columns and "count" not in columns and whole.n_types == whole.n_tokens:
        message = f"no word is repeated; if {excerpt(unused[0])} or another column counts them"
        raise InputError(f"{message}, name it count", path)
    if "affix" not in columns:
        return Spectra({_name_of(path): whole}, name, notes=notes)
    _refuse_twins(classes, path)
    if plain := classes.pop("", None):
        notes.append(f"Types with no affix, which count only toward P*: {plain.total():,}.")
    if absent := [affix for affix, own in classes.items() if not own.total()]:
        notes.append(f"Left out, with only counts of zero: {', '.join(absent)}.")
    affixes = {affix: Spectrum(own) for affix, own in classes.items() if own.total()}
    return Spectra(affixes, name, whole, notes)


def _refuse_twins(affixes: Iterable[str], path: PathLike) -> None:
    """`bar` and `Bar` may be a slip, which would split an affix, or two affixes in SAMPA."""
    spellings: dict[str, str] = {}
    for affix in affixes:
        key = unicodedata.normalize("NFKC", affix).casefold().rstrip(".")
        if (first := spellings.setdefault(key, affix)) != affix:
            raise InputError(
                f"the affixes {excerpt(first)} and {excerpt(affix)} are nearly the same; "
                "spell them alike if they are one, or further apart if they are two",
                path,
            )


def _from_classes(table: Table, columns: list[str]) -> dict[str, Counter[int]]:
    classes: dict[str, Counter[int]] = defaultdict(Counter)
    for line, (m, types, *affix) in table.select(*columns):
        own, frequency = classes["".join(affix)], _count(m, table.path, line)
        if not frequency:
            message = "the frequency 0 is for unseen types, which no sample can count; remove it"
            raise InputError(message, table.path, line)
        if frequency in own:
            raise InputError(f"the frequency {frequency} has a second row", table.path, line)
        own[frequency] = _count(types, table.path, line)
    return classes


def _from_words(table: Table, columns: list[str]) -> dict[str, Counter[int]]:
    counts: Counter[tuple[str, str | int]] = Counter()
    at = {name: place for place, name in enumerate(columns)}
    counted = {"word", "count"} <= at.keys()
    may_be_labels = counted and table.titles[table.header.index("word")].casefold() == "type"
    for line, cells in table.select(*columns):
        # Where no column names the words, each row is a type.
        word = cells[at["word"]] if "word" in at else line
        if word == "":
            raise InputError("has no word", table.path, line)
        key = cells[-1] if "affix" in at else "", word
        if may_be_labels and key in counts:
            raise InputError(
                f"the column type has {excerpt(word)} twice, so it could hold words or labels. "
                "If they are words, name it word; if each row is another word, remove it",
                table.path,
                line,
            )
        counts[key] += _count(cells[at["count"]], table.path, line) if "count" in at else 1
    classes: dict[str, Counter[int]] = defaultdict(Counter)
    for (affix, _), count in counts.items():
        classes[affix][count or 1] += count > 0
    return classes


def _count(text: str, path: PathLike, line: int) -> int:
    try:
        return parse_count(text, path, line)
    except InputError as error:
        if _ZERO.fullmatch(text):
            return 0
        if not _FRACTION.fullmatch(text) or "thousands" in error.message:
            raise
        message = (
            f"{error.message}. Rates and expected values do not show which words occur once, "
            "so P and extrapolation need the raw counts"
        )
        raise InputError(message, path, line) from error
