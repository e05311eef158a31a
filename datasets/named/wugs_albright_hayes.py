"""Albright and Hayes's ratings of made-up English pasts."""

from ..files import PathLike
from ..inflections import WugTest

SUMMARY = "Albright and Hayes's ratings of the pasts of 41 made-up verbs (a small download)"
CREDIT = (
    "Albright and Hayes (2003), as transcribed at github.com/colincwilson/mingen. No licence is "
    "stated. The lexicon is english-pasts."
)


def load(folder: PathLike | None = None) -> WugTest:
    """Read the study's tables from `folder`, or download them once, there or to the cache."""
    from ..inflections import studies

    return studies.albright_hayes("wugs-albright-hayes", folder)
