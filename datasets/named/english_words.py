"""The `english-words` data set."""

from ..files import read_text
from ..registry import embedded_path
from ..words import WordList

SUMMARY = "English word forms with counts, from half a million tokens of writing and speech"
CREDIT = (
    "Counted from MASC, the Manually Annotated Sub-Corpus of the Open American National Corpus "
    "(Ide, Baker, Fellbaum and Passonneau), as packaged in nltk_data; free for any use."
)


def load() -> WordList:
    """Every alphabetic word form of MASC, in lower case."""
    rows = map(str.split, read_text(embedded_path("english-words.tsv.xz")).splitlines()[1:])
    return WordList({word: int(count) for word, count in rows}, "english-words")
