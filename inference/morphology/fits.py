"""What can be done with any fitted morphology."""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from math import exp
from operator import itemgetter
from typing import Any

import pandas as pd

from ...datasets.corpus import Corpus
from ...datasets.tree import Tree
from ...datasets.words import WordList, checked_word, lower_case
from ...models.morphology.letters import LetterModel
from ...models.morphology.spelling import EMPTY, NO_CHANGE, Alphabet, Analysis, Change, join, undo
from ..fits import Fit
from ..storage import Contents


class MorphologyFit(Fit):
    """Stems, suffixes and spelling rules for a word list."""

    words: WordList
    alphabet: Alphabet

    @property
    @abstractmethod
    def _analyses(self) -> Mapping[str, Analysis]:
        """Each encoded word's analysis, in the order of `words`."""

    @abstractmethod
    def rules(self) -> pd.DataFrame:
        """The spelling rules."""

    @abstractmethod
    def _changes(self, stem: str, suffix: str) -> Mapping[Change, float]:
        """The chance of each change between an encoded stem and a suffix that is not empty."""

    def segmentation(self) -> pd.DataFrame:
        """Each word's underlying stem and suffix ("" for none), most frequent word first."""
        return self._table(self._analyses, self._analyses.values())

    def signatures(self) -> pd.DataFrame:
        """Each set of suffixes, with the stems that take just those, the largest first."""
        decode = self.alphabet.decode
        suffixes: dict[str, set[str]] = defaultdict(set)
        tokens: Counter[str] = Counter()
        for (stem, suffix, _), count in zip(
            self._analyses.values(), self.words.counts.values(), strict=True
        ):
            suffixes[stem].add(suffix)
            tokens[stem] += count
        members = defaultdict(list)
        for stem, own in suffixes.items():
            members[".".join([decode(suffix) or EMPTY for suffix in sorted(own)])].append(stem)
        rows = [
            (name, len(stems), sum(map(tokens.__getitem__, stems)), self._examples(stems))
            for name, stems in sorted(members.items(), key=lambda own: (-len(own[1]), own[0]))
        ]
        return pd.DataFrame(rows, columns=["signature", "stems", "tokens", "examples"])

    def analyses(self, words: str | Iterable[str]) -> pd.DataFrame:
        """The best stem and suffix for any words. Those in the data keep their analysis.

        An unseen word weighs each suffix and rule by its use, and each stem by its number of words
        or, if it is new, by its letters. `known_stem` tells which.
        """
        encoded = [self._encode(word) for word in ([words] if isinstance(words, str) else words)]
        found = [self._analyses.get(word) or self._guess(word) for word in encoded]
        known = [stem in self._use[0] for stem, _, _ in found]
        return self._table(encoded, found).assign(known_stem=known)

    def inflect(self, stem: str, suffix: str) -> str:
        """Write a stem, known or new, with a suffix."""
        base, ending = self._encode(stem), self._encode(suffix) if suffix else ""
        changes = self._changes(base, ending) if ending else {NO_CHANGE: 1.0}
        return self.alphabet.decode(join(base, ending, max(changes, key=changes.__getitem__)))

    def to_corpus(self) -> Corpus:
        """The words as trees such as `(Word (Stem carry) ed)`, for the theories of storage."""
        decode = self.alphabet.decode
        trees = (
            Tree("Word", [Tree("Stem", [decode(stem)]), *filter(None, [decode(suffix)])])
            for stem, suffix, _ in self._analyses.values()
        )
        return Corpus(zip(trees, self.words.counts.values(), strict=True), self.words.name)

    def _overview(self) -> pd.DataFrame | None:
        if not getattr(self, "draws", 1):
            return None
        rules = self.rules()
        return rules.drop(columns=["change", "context"]) if len(rules) else self.signatures()

    def _describe_words(self) -> dict[str, Any]:
        words = self.words
        return {
            "words": dict(words.counts),
            "name": words.name,
            "spaced": words.spaced,
            "filtered": words.filtered,
            "notes": words.notes,
            "symbols": self.alphabet.symbols,
            "vowels": self.alphabet.vowels,
        }

    def _encode(self, word: str) -> str:
        written = checked_word(word, self.words.spaced)
        # Where the data has no capitals, neither does a word that is asked about.
        if all(symbol == lower_case(symbol) for symbol in self.alphabet.symbols):
            written = lower_case(written)
        return self.alphabet.encode(written)

    def _examples(self, encoded: list[str]) -> str:
        return ", ".join(map(self.alphabet.decode, encoded[:4]))

    def _table(self, words: Iterable[str], analyses: Collection[Analysis]) -> pd.DataFrame:
        columns = {
            "stem": [*map(itemgetter(0), analyses)],
            "suffix": [*map(itemgetter(1), analyses)],
        }
        table = pd.DataFrame({"word": [*words], **columns}, dtype="str")
        return table.map(self.alphabet.decode) if self.alphabet.spaced else table

    @cached_property
    def _use(self) -> tuple[Counter[str], Counter[str], list[Change], LetterModel]:
        stems, suffixes, changes = zip(*self._analyses.values(), strict=True)
        letters = LetterModel(set(stems), self.alphabet.letters)
        return Counter(stems), Counter(suffixes), sorted({*changes, NO_CHANGE}), letters

    def _guess(self, word: str) -> Analysis:
        stems, suffixes, changes, letters = self._use

        def stem_weight(stem: str) -> float:
            return stems[stem] + len(stems) * exp(letters.log_prob(stem))

        weights = {(word, "", NO_CHANGE): stem_weight(word) * (suffixes[""] + 1)}
        for cut in range(1, len(word)):
            for change in changes if (suffix := word[cut:]) in suffixes else ():
                stem = undo(word[:cut], change)
                if len(stem) >= self.model.settings["min_stem"]:
                    chances = self._changes(stem, suffix)
                    chance = chances.get(change, 0.0)
                    # A new stem is never supposed to be an exception.
                    if stem not in stems and chance < max(chances.values()):
                        continue
                    weights[stem, suffix, change] = stem_weight(stem) * suffixes[suffix] * chance
        return max(weights, key=weights.__getitem__)


def saved_words(contents: Contents) -> tuple[WordList, Alphabet]:
    """The words and the alphabet of a saved fit."""
    saved = contents.header
    options = {name: saved[name] for name in ("name", "spaced", "filtered", "notes")}
    alphabet = Alphabet(saved["symbols"], saved["vowels"], saved["spaced"])
    return WordList(saved["words"], **options), alphabet
