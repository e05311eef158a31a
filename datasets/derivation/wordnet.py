"""The senses, definitions and links in WordNet's database files (the wndb format)."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..files import numbered_lines, read_text

Word = tuple[str, str]
"""A spelling and its category."""

_FILES = {"N": "noun", "V": "verb", "A": "adj", "Adv": "adv"}
_CATEGORY = {"n": "N", "v": "V", "a": "A", "s": "A", "r": "Adv"}
_SENSE_CATEGORY = {"1": "N", "2": "V", "3": "A", "4": "Adv", "5": "A"}
# Derivationally related form, pertainym, antonym and participle.
_LINKS = {"+", "\\", "!", "<"}
# Hypernym, similar adjective, verb group and attribute.
_NEIGHBOURS = {"@", "&", "$", "="}
_SPELLING = re.compile(r"[a-z]+(-[a-z]+)?")


@dataclass(frozen=True)
class Sense:
    """One meaning of one word."""

    uses: int
    """Its count in the sense-tagged texts."""
    links: frozenset[Word]
    """The words that WordNet relates to it by form."""
    mentions: frozenset[str]
    """The words of its definition, its synonyms and its nearest neighbours."""


@dataclass(frozen=True)
class WordNet:
    """Single words in lower case, their senses commonest first."""

    notice: str
    senses: dict[Word, list[Sense]]
    names: set[str]
    inflections: dict[str, dict[str, str]]


@dataclass(frozen=True)
class _Synset:
    words: list[str]
    pointers: list[list[str]]
    definition: str


def read_wordnet(folder: Path) -> WordNet:
    """Read a WordNet dictionary folder."""
    synsets = dict(_synsets(folder))
    ranked: dict[Word, list[tuple[int, Sense]]] = {}
    names = set()
    for _, line in numbered_lines(folder / "index.sense"):
        key, offset, rank, uses = line.split()
        word, _, code = key.partition("%")
        if not _SPELLING.fullmatch(word):
            continue
        category = _SENSE_CATEGORY[code[0]]
        synset = synsets[category, offset]
        if word in synset.words:
            sense = _sense(word, int(uses), synset, synsets)
            ranked.setdefault((word, category), []).append((int(rank), sense))
        else:
            names.add(word)
    senses = {
        word: [sense for _, sense in sorted(found, key=lambda pair: pair[0])]
        for word, found in ranked.items()
    }
    inflections = {
        category: {
            form: lemma
            for _, line in numbered_lines(folder / f"{name}.exc")
            for form, *lemmas in [line.split()]
            for lemma in reversed(lemmas)
            if (lemma, category) in senses
        }
        for category, name in _FILES.items()
    }
    names -= {word for word, _ in senses}
    return WordNet(read_text(folder / "LICENSE"), senses, names, inflections)


def _synsets(folder: Path) -> Iterator[tuple[tuple[str, str], _Synset]]:
    for category, name in _FILES.items():
        for line in read_text(folder / f"data.{name}").splitlines():
            if line.startswith(" "):
                continue
            head, _, gloss = line.partition("|")
            fields = head.split()
            end = 4 + 2 * int(fields[3], 16)
            words = [word.partition("(")[0] for word in fields[4:end:2]]
            starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
            pointers = [fields[start : start + 4] for start in starts]
            yield (category, fields[0]), _Synset(words, pointers, gloss.partition('"')[0])


def _sense(word: str, uses: int, synset: _Synset, synsets: dict[tuple[str, str], _Synset]) -> Sense:
    links = set()
    mentions = {*re.findall("[a-z]+", synset.definition), *synset.words}
    for symbol, offset, code, ends in synset.pointers:
        target = synsets[_CATEGORY[code], offset]
        source = int(ends[:2], 16)
        if symbol in _LINKS and source and synset.words[source - 1] == word:
            links.add((target.words[int(ends[2:], 16) - 1], _CATEGORY[code]))
        elif symbol in _NEIGHBOURS or symbol in _LINKS:
            mentions.update(target.words)
    return Sense(uses, frozenset(links), frozenset(mentions - {word}))
