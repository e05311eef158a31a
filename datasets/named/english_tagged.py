"""A sample of tagged English speech."""

from ..registry import embedded_path
from ..speech import Speech, read_tagged

SUMMARY = "Tagged conversations, meetings and debates among adults, for category learning"
CREDIT = (
    "The spoken part of the tagged MASC corpus (Nancy Ide, American National Corpus; free for "
    "research, education and commercial development), by way of NLTK's data."
)
FILE_NAME = "english-tagged.tar.xz"


def load() -> Speech:
    """Sixteen transcripts with Penn tags. They have no children and no ages."""
    return read_tagged(embedded_path(FILE_NAME))
