"""English verbs and their past tenses, as they sound."""

from ..inflections import Inflections, read_inflections
from ..registry import embedded_path

SUMMARY = "English verbs with their pasts, in IPA segments, with counts"
CREDIT = (
    "Verbs from LemmInflect 0.2.3 (MIT licence), sounds from the CMU Pronouncing Dictionary "
    "(BSD licence), and counts from MASC ((c) 2014 American National Corpus)."
)
FILE_NAME = "english-pasts.tsv.xz"


def load() -> Inflections:
    """The embedded lexicon. A count is one more than the past's tokens in MASC."""
    return read_inflections(embedded_path(FILE_NAME))
