"""Choices between variants of made-up Hungarian words."""

from ..files import PathLike
from ..inflections import WugTest

SUMMARY = "Choices in three Hungarian alternations, with a lexicon (a small download)"
CREDIT = (
    "Péter Rácz (github.com/petyaracz/Racz2024b), with words from the Hungarian Webcorpus 2. "
    "No licence is stated."
)


def load(folder: PathLike | None = None) -> WugTest:
    """Read the study's tables from `folder`, or download them once, there or to the cache."""
    from ..inflections import studies

    return studies.racz("wugs-hungarian", folder)
