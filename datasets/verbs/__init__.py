"""English verbs as trees, such as `(V (STEM sing) (INFL (PAST i>a)))`."""

from .inflection import (
    PAST_SLOTS,
    REGULAR_CLASS,
    SLOTS,
    Inflected,
    inflection_class,
    is_regular,
    verb_parts,
    verb_tree,
)
from .lexicon import Paradigm, known_verbs
from .tokens import Verbs, overregularizations, read_verbs

__all__ = [
    "PAST_SLOTS",
    "REGULAR_CLASS",
    "SLOTS",
    "Inflected",
    "Paradigm",
    "Verbs",
    "inflection_class",
    "is_regular",
    "known_verbs",
    "overregularizations",
    "read_verbs",
    "verb_parts",
    "verb_tree",
]
