"""The plurals that people gave to made-up German nouns."""

from ..files import PathLike
from ..inflections import WugTest

SUMMARY = "The plurals that people gave to 24 made-up German nouns (a download of 4 MB)"
CREDIT = (
    "McCurdy, Goldwater and Lopez (2020), CC0, from the copy at github.com/cbelth/ATP-morphology. "
    "The lexicon is german-plurals."
)


def load(folder: PathLike | None = None) -> WugTest:
    """Read the study's tables from `folder`, or download them once, there or to the cache."""
    from ..inflections import studies

    return studies.mccurdy("wugs-german-plurals", folder)
