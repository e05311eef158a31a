"""Tagged speech and text: CHAT, CoNLL-U and word/TAG files."""

from .reading import read_tagged
from .records import Skip, Transcript, Utterance, Word, describe_skips
from .speech import Speech

__all__ = ["Skip", "Speech", "Transcript", "Utterance", "Word", "describe_skips", "read_tagged"]
