"""What the analyser knows of English: each listed word's last step of derivation."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache

from ..files import PathLike, read_text, write_text
from ..registry import embedded_path

FILE_NAME = "english-lexicon.json.xz"
CATEGORIES = ("N", "V", "A", "Adv")


@dataclass(frozen=True)
class Lexicon:
    """All but `names` and `notice` are keyed by category, then by word."""

    notice: str
    """The licence of the dictionary that this came from."""
    uses: dict[str, dict[str, int]]
    """Every listed word, with its count in the dictionary's sense-tagged texts."""
    steps: dict[str, dict[str, str]]
    """A complex word's outermost step, as "affix side base category"."""
    conversions: dict[str, dict[str, str]]
    """The category of the complex word that this one is converted from."""
    inflections: dict[str, dict[str, str]]
    """The lemma of each irregular form."""
    names: list[str]
    """Words that are only ever written with a capital."""

    def save(self, path: PathLike) -> None:
        """Write JSON, the same bytes for the same lexicon."""
        write_text(path, json.dumps(vars(self), sort_keys=True, separators=(",", ":")))


@cache
def embedded_lexicon() -> Lexicon:
    """The lexicon that ships with the package."""
    return Lexicon(**json.loads(read_text(embedded_path(FILE_NAME))))
