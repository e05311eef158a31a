"""Counts of words by category: from a frequency list, from CoNLL-U or from running text."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..columns import plain_name
from ..errors import InputError
from ..files import PathLike, located, normalize, read_text
from ..speech.conll import SIGNATURE as CONLL
from ..tables import Table, find_table, is_workbook, listed
from ..tallies import COUNT_HEADINGS, RATE_NAMES, parse_tallies, uncounted, without_total
from ..word_classes import CATEGORY_HEADINGS, CONTENT, word_class
from ..word_tables import picked_words, word_table
from ..words import WordList, lower_case

Frequencies = PathLike | Mapping[Any, float]
"""A file, or counts keyed by word or by word and tag."""

ROLES = ("word", "count", "category")
NAME = "Name"
OTHER = "other"

_NAME_TAGS = {"PROPN", "NNP", "NNPS", "NAME"}
_LEMMAS = ("lemma", "lemmas", "lexeme", "headword")
_CATEGORIES = tuple(map(plain_name, CATEGORY_HEADINGS))


@dataclass
class Counts:
    """Tokens by word, in lower case, and category: N, V, A, Adv, `NAME`, `OTHER`, or ""."""

    tokens: Counter[tuple[str, str]]
    no_hapaxes: str
    notes: list[str]


class Listing(NamedTuple):
    """A source's entries as it spells them: a word, its tag or "", its count and any line."""

    entries: list[tuple[str, str, int, int | None]]
    no_hapaxes: str
    notes: list[str]


def read_counts(
    source: Frequencies, picks: Mapping[str, str | int], format: str | None = None
) -> Counts:
    """The entries of a source, pooled by word and category."""
    entries, reason, notes = read_listing(source, picks, format)
    path = source if isinstance(source, str | os.PathLike) else None
    tokens: Counter[tuple[str, str]] = Counter()
    classes = {"": ""}
    for word, tag, count, _ in entries:
        if tag not in classes:
            own = word_class(tag)
            classes[tag] = own if own in CONTENT else NAME if tag.upper() in _NAME_TAGS else OTHER
        key = lower_case(word), classes[tag]
        tokens[key] = tokens.get(key, 0) + count
    tags = sorted(filter(None, classes))
    known = {classes[tag] for tag in tags}
    if tags and (known.isdisjoint(CONTENT) or (len(tags) > 8 and not {"N", "V"} <= known)):
        raise InputError(
            f"the tags ({listed(tags, 8)}) are not those of Universal Dependencies or the Penn "
            "Treebank; recode them as N, V, A, Adv and X, or remove that column",
            path,
        )
    if others := [tag for tag in tags if classes[tag] in (NAME, OTHER)]:
        notes.append(f"Tags read as those of names and function words: {listed(others, 20)}.")
    return Counts(tokens, reason, notes)


def read_listing(
    source: Frequencies, picks: Mapping[str, str | int], format: str | None = None
) -> Listing:
    """Lemmas are counted where the source has them."""
    if format not in (None, "text", "counts"):
        raise InputError(f"format must be 'text' or 'counts', not {format!r}")
    if not isinstance(source, str | os.PathLike):
        return _from_table(_as_table(source))
    if picks:
        return _from_table(picked_words(source, picks))
    if located(source).is_dir():
        return _from_tagged(source)
    text = "" if is_workbook(source) else read_text(source)
    if format is None and _is_conll(text):
        return _from_tagged(source)
    try:
        table = word_table(source, text, format, False, None)
    except InputError:
        # A column of rates is no column of counts, but it may be all that the list has.
        if not (table := find_table(source, ["word", "count"], dict.fromkeys(RATE_NAMES, "count"))):
            raise
    if table:
        return _from_table(_with_lemmas_and_tags(table))
    if not text.strip():
        raise InputError("holds no words", source)
    words = WordList.from_text(text)
    note = f"{Path(source).name}: {' '.join(words.notes)}"
    reason = uncounted(len(words), words.n_tokens)
    return Listing([(word, "", count, None) for word, count in words.items()], reason, [note])


def _is_conll(text: str) -> bool:
    """A wide list may number its rows too, but only sentences count from 1 again."""
    first = CONLL.search(text[:100_000])
    return bool(first) and (text.count("\n1\t", 0, 100_000) > 1 or text.lstrip()[0] in "#1")


def _as_table(source: Any) -> Table:
    if hasattr(source, "columns"):
        titles = [str(title) for title in source.columns]
        cells = source.astype(object).where(source.notna(), "").to_numpy().tolist()
    elif hasattr(source, "items"):
        titles = list(ROLES)
        keys = (key if isinstance(key, tuple) else (key, "") for key, _ in source.items())
        cells = [[w, n, tag] for (w, tag), (_, n) in zip(keys, source.items(), strict=True)]
    else:
        raise InputError("frequencies must be a file, a data frame or a dict of words and counts")
    rows = [(n, [normalize(str(cell)).strip() for cell in row]) for n, row in enumerate(cells, 1)]
    names = [title.casefold() for title in titles]
    word = next((names.index(name) for name in ("word", *_LEMMAS) if name in names), None)
    count = next((names.index(name) for name in COUNT_HEADINGS if name in names), None)
    if word is None or count is None:
        raise InputError(f"a data frame of frequencies needs the columns word and count: {titles}")
    table = Table("the frequencies", names, rows, titles)
    return _with_lemmas_and_tags(table.with_roles({"word": word, "count": count}))


def _with_lemmas_and_tags(table: Table) -> Table:
    names = list(map(plain_name, table.titles))
    places = {role: table.header.index(role) for role in ROLES if role in table.header}
    for role, headings in (("word", _LEMMAS), ("category", _CATEGORIES)):
        if found := [names.index(name) for name in headings if name in names]:
            places[role] = found[0]
    return table.with_roles(places)


def _from_table(table: Table) -> Listing:
    roles = [role for role in ROLES if role in table.header]
    table, total = without_total(table)
    notes = [table.describe(*roles), *total]
    rows = table.select(*roles)
    for line, cells in rows:
        if not cells[0]:
            raise InputError("has a count but no word", table.path, line)
    counts, reason = [1] * len(rows), ""
    if "count" in roles:
        title = table.titles[table.header.index("count")]
        numbers = [(line, cells[1]) for line, cells in rows]
        counts, reason, more = parse_tallies(numbers, table.path, title, zeros=True)
        notes += more
    tagged = "category" in roles
    entries: list[tuple[str, str, int, int | None]] = [
        (cells[0], cells[-1] if tagged else "", count, line)
        for (line, cells), count in zip(rows, counts, strict=True)
        if count
    ]
    if not entries:
        raise InputError("holds no words", table.path)
    if len(entries) < len(rows):
        notes.append(f"Left out for a count of 0: {len(rows) - len(entries):,} rows.")
    if not reason and max(counts) == 1:
        reason = uncounted(len({entry[:2] for entry in entries}), len(entries))
    return Listing(entries, reason, notes)


def _from_tagged(path: PathLike) -> Listing:
    from ..speech.reading import read_tagged

    speech = read_tagged(path)
    words = speech.tokens[["word", "lemma", "tag"]].astype(str).itertuples(index=False)
    tokens = Counter((lemma or word, tag) for word, lemma, tag in words)
    note = f"Counted the lemmas of {tokens.total():,} tagged words in {speech.name}."
    return Listing(
        [(*key, count, None) for key, count in tokens.items()], "", [note, *speech.notes]
    )
