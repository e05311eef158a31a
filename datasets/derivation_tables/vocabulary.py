"""The words of the frequency list and of the table, each with one count and one category."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import regex

from ..word_classes import CONTENT
from ..words import MAX_WORD_LENGTH
from .frequencies import NAME, OTHER
from .steps import Step

_WORD = regex.compile(r"[\pL\pM]+(?:[-'·\u200c\u200d][\pL\pM]+)*")
_ENDINGS = (4, 3, 2, 1, 0)


def is_word(text: str) -> bool:
    """Whether the text is letters, perhaps with a hyphen or an apostrophe among them."""
    return len(text) <= MAX_WORD_LENGTH and (text.isalpha() or bool(_WORD.fullmatch(text)))


class Vocabulary:
    """What the frequency list and the table say about each spelling."""

    def __init__(
        self, tokens: Mapping[tuple[str, str], int], steps: Iterable[Step], more: Mapping[str, str]
    ) -> None:
        """`more` has the categories of words that the table lists with no step."""
        self.counts: dict[str, int] = {}
        self.tags: dict[str, str] = {}
        """Each word's commonest category. It is a name or a function word only if nothing else."""
        best: dict[str, tuple[bool, int, str]] = {}
        for (word, tag), count in tokens.items():
            if word in best:
                self.counts[word] += count
                best[word] = max(best[word], (tag not in (NAME, OTHER), count, tag))
            elif is_word(word):
                self.counts[word] = count
                best[word] = tag not in (NAME, OTHER), count, tag
        self.tags = {word: tag for word, (_, _, tag) in best.items()}
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for step in steps:
            votes[step.base][step.base_category] += 1
            votes[step.word][step.category] += 1
        self.listed = dict(more) | {word: _commonest(own) for word, own in votes.items()}
        """The table's words, each with the category that it most often gives them."""
        endings: dict[str, Counter[str]] = defaultdict(Counter)
        for word, category in self.listed.items() if "" in self.tags.values() else ():
            for size in _ENDINGS:
                endings[word[-size:] if size else ""][category] += 1
        self._by_ending = {ending: _commonest(own) for ending, own in endings.items()}

    def kind(self, word: str) -> str:
        """The word's category or `NAME`: its tag, else the table's, else that of words like it."""
        tag = self.tags.get(word)
        if tag in CONTENT or tag == NAME:
            return tag
        if word in self.listed or tag == OTHER:
            return self.listed.get(word, OTHER)
        endings = (word[-size:] if size else "" for size in _ENDINGS)
        return next((self._by_ending[own] for own in endings if own in self._by_ending), "")


def _commonest(votes: Counter[str]) -> str:
    return max(votes, key=lambda category: (bool(category), votes[category], category))
