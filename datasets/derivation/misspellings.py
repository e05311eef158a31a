"""Tells a mistyped old word from a new one, so that typing errors do not pass as coinages."""

import re

from .lexicon import Lexicon

_DOUBLED = re.compile(r"([^aeiou])(?=\1)")
_VOWEL = re.compile("[aeiouy]")
_LONG = 8


class Misspellings:
    """Changed consonants are not slips: *nerdiness* is no misspelling of *neediness*."""

    def __init__(self, lexicon: Lexicon) -> None:
        pairs = [pair for uses in lexicon.uses.values() for pair in uses.items()]
        self._common = {word for word, uses in pairs if uses > 1}
        self._skeletons = {_skeleton(word) for word, _ in pairs}
        self._shortened = {
            word[:i] + word[i + 1 :] for word in self._common for i in range(1, len(word))
        }

    def is_slip(self, word: str) -> bool:
        """Whether a listed word differs only in doubling or in weak vowels, or a common word by
        a dropped letter, two swapped letters or an added vowel."""
        inner = range(1, len(word) - 1)
        swapped = [word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in inner]
        unpadded = [word[:i] + word[i + 1 :] for i in inner if word[i] in "aeiou"]
        return (
            word in self._shortened
            or _skeleton(word) in self._skeletons
            or not self._common.isdisjoint(swapped + unpadded)
        )


def _skeleton(word: str) -> str:
    """The word without doubled consonants and, if it is long, with its later vowels all alike."""
    single = _DOUBLED.sub("", word)
    return (
        single[:3] + _VOWEL.sub("a", single[3:-3]) + single[3:][-3:]
        if len(single) >= _LONG
        else single
    )
