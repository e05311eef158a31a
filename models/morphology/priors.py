"""Priors over signature grammars, as code lengths in bits.

To write another, subclass one and replace the methods that differ. The search needs nothing more.
"""

from __future__ import annotations

from collections.abc import Mapping
from math import log2
from typing import NamedTuple

from ..base import Settings, require_positive


class Text(NamedTuple):
    """What a prior may know of the corpus."""

    tokens: float
    letter_bits: float
    """The log of the alphabet's size."""
    word_bits: float
    """What Goldsmith's prior charges for the average word type, listed whole as a stem."""

    @staticmethod
    def of(counts: Mapping[str, float]) -> Text:
        """Measure encoded words."""
        tokens, spelled = sum(counts.values()), "".join(counts)
        letter_bits = log2(len(set(spelled)))
        pointer = log2(tokens) - sum(map(log2, counts.values())) / len(counts)
        return Text(tokens, letter_bits, len(spelled) / len(counts) * letter_bits + 2 * pointer)


class GoldsmithPrior(Settings):
    """Goldsmith (2001): spell each morph once, and point to it at a cost that follows its use."""

    def lists(self, stems: int, suffixes: int, signatures: int) -> float:
        """The lengths of the three lists."""
        return log2(stems + 1) + log2(suffixes + 1) + log2(signatures + 1)

    def stem(self, stem: str, tokens: float, text: Text) -> float:
        """A stem's entry in the list of stems."""
        return len(stem) * text.letter_bits + log2(text.tokens / tokens)

    def suffix(self, suffix: str, tokens: float, text: Text) -> float:
        """A suffix's entry in the list of suffixes."""
        return len(suffix) * text.letter_bits + log2(text.tokens / tokens)

    def signature(self, stems: int, suffixes: Mapping[str, float], text: Text) -> float:
        """A signature without its stems. `suffixes` has each suffix's tokens in this signature."""
        tokens = sum(suffixes.values())
        pointers = sum([log2(tokens / own) for own in suffixes.values()])
        return log2(text.tokens / tokens) + log2(stems + 1) + log2(len(suffixes) + 1) + pointers

    def member(self, tokens: float, text: Text) -> float:
        """A signature's pointer to one of its stems."""
        return log2(text.tokens / tokens)

    def rule(self, text: Text) -> float:
        """A rule: the two sides of its change, and four symbols of context."""
        return 6 * text.letter_bits

    def exception(self, tokens: float, text: Text) -> float:
        """A stem's pointer to a rule that is not the default, and that so many tokens use."""
        return log2(text.tokens / tokens)


class ModifiedPrior(GoldsmithPrior):
    """Goldwater and Johnson (2004): all stems cost the same, and signatures spell their suffixes.

    At weights of 1, nothing is rescaled: a stem costs what the average word costs Goldsmith, and a
    symbol in a signature costs what a symbol costs anywhere else.
    """

    stem_weight: float = 1.0
    signature_weight: float = 1.0

    def __post_init__(self) -> None:
        require_positive("stem_weight", self.stem_weight)
        require_positive("signature_weight", self.signature_weight)

    def stem(self, stem: str, tokens: float, text: Text) -> float:
        return self.stem_weight * text.word_bits

    def member(self, tokens: float, text: Text) -> float:
        return 0.0

    def signature(self, stems: int, suffixes: Mapping[str, float], text: Text) -> float:
        symbols = sum([len(suffix) + 1 for suffix in suffixes])  # One more ends each suffix.
        return self.signature_weight * symbols * text.letter_bits
