"""English verbs and their past tenses, as they sound."""

from ..inflections import Inflections, read_inflections
from ..registry import embedded_path
from ..tables import read_table

SUMMARY = "English verbs with their pasts, in IPA segments, with counts"
CREDIT = (
    "Verbs from LemmInflect 0.2.3 (MIT licence), sounds from the CMU Pronouncing Dictionary "
    "(BSD licence), and counts from MASC ((c) 2014 American National Corpus)."
)
FILE_NAME = "english-pasts.tsv.xz"


def load(spelling: bool = False) -> Inflections:
    """The lexicon, in sounds or in `spelling`. A count is one more than the past's in MASC."""
    if not spelling:
        return read_inflections(embedded_path(FILE_NAME))
    names = ("lemma_spelling", "form_spelling", "count")
    rows = read_table(embedded_path(FILE_NAME), names).select(*names)
    words = [(lemma, form, int(count)) for _, (lemma, form, count) in rows]
    return Inflections(words, name="english-pasts in spelling")


def sounds_by_spelling() -> dict[tuple[str, str], tuple[str, str]]:
    """The segments of each verb and its past, by how the two are spelled."""
    names = ("lemma_spelling", "form_spelling", "lemma", "form")
    rows = read_table(embedded_path(FILE_NAME), names).select(*names)
    return {(verb, past): (lemma, form) for _, (verb, past, lemma, form) in rows}
