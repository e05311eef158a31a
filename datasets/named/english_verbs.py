"""English verb tokens as trees."""

from ..corpus import Corpus
from ..registry import embedded_path
from ..tree_files import read_trees

SUMMARY = "English verb tokens in all five slots, as trees of a stem and an inflection class"
CREDIT = (
    "Counts from the tagged MASC corpus (Nancy Ide, American National Corpus; free for research, "
    "education and commercial development), by way of NLTK's data. Lemmas from lemminflect "
    "(Brad Jascob; MIT), whose tables derive from the SPECIALIST Lexicon of the US National "
    "Library of Medicine."
)


def load() -> Corpus:
    """The verbs of MASC, without *be*, *have* and *do*."""
    return Corpus(read_trees(embedded_path("english-verbs.csv.xz")), "english-verbs")
