"""Ratings of made-up Dutch pasts."""

from ..files import PathLike
from ..inflections import WugTest

SUMMARY = "Ratings of made-up Dutch pasts, with a lexicon (a download of about 1 MB)"
CREDIT = (
    "SIGMORPHON 2021 shared task 0, part 2 (github.com/sigmorphon/2021Task0), with the lexicon "
    "that Wilson and Li (2021) drew from it (github.com/colincwilson/mingen). No licence is stated."
)


def load(folder: PathLike | None = None) -> WugTest:
    """Read the study's tables from `folder`, or download them once, there or to the cache."""
    from ..inflections import studies

    return studies.sigmorphon("wugs-dutch", "nld", folder)
