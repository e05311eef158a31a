"""English words as trees of derivation, with their counts in MASC."""

from ..corpus import Corpus
from ..registry import embedded_path
from ..tree_files import read_trees

SUMMARY = "English content words as trees of prefixes and suffixes, with token counts from MASC"
CREDIT = (
    "Counts: the Manually Annotated Sub-Corpus (Nancy Ide; (c) 2014 American National Corpus), "
    "free for education, research and development, commercial included. "
    "Analyses: made by rule from WordNet 3.0 ((c) 2006 Princeton University, WordNet licence)."
)
FILE_NAME = "english-derivation.tsv.xz"


def load() -> Corpus:
    """The embedded corpus."""
    return Corpus(read_trees(embedded_path(FILE_NAME)), "english-derivation")
