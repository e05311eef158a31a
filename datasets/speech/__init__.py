"""Tagged speech and text: CHAT, CoNLL-U and word/TAG files."""

from .reading import read_tagged
from .records import Skip, Transcript, Utterance, Word, describe_skips
from .speech import Speech
from .tags import DEFAULT_TAGS, category_of, read_tag_table

__all__ = [
    "DEFAULT_TAGS",
    "Skip",
    "Speech",
    "Transcript",
    "Utterance",
    "Word",
    "category_of",
    "describe_skips",
    "read_tag_table",
    "read_tagged",
]
