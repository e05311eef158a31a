"""German nouns and their plurals."""

from ..inflections import Inflections, read_inflections
from ..registry import embedded_path

SUMMARY = "German nouns with their plurals and genders (m, f, n), in lower-case spelling"
CREDIT = "The German Wiktionary's contributors, through german-nouns 1.2.5; CC BY-SA 4.0."
FILE_NAME = "german-plurals.tsv.xz"


def load() -> Inflections:
    """The embedded lexicon. It has no counts."""
    return read_inflections(embedded_path(FILE_NAME))
