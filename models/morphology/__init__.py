"""Theories of stems, suffixes and spelling rules."""

from .grammar import SignatureGrammar, Usage
from .joint import Inventory, PitmanYorMorphology
from .letters import LetterModel
from .mdl import MDLMorphology
from .priors import GoldsmithPrior, ModifiedPrior, Text
from .spelling import Alphabet

__all__ = [
    "Alphabet",
    "GoldsmithPrior",
    "Inventory",
    "LetterModel",
    "MDLMorphology",
    "ModifiedPrior",
    "PitmanYorMorphology",
    "SignatureGrammar",
    "Text",
    "Usage",
]
