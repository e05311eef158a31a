"""A small corpus for word segmentation."""

from ..registry import embedded_path
from ..strings import Strings, read_strings

SUMMARY = "Short utterances from a children's book, in phonemes, with their true words"
CREDIT = (
    "The Adventures of Buster Bear by Thornton W. Burgess (public domain), transcribed with the "
    "CMU Pronouncing Dictionary (Copyright 1993-2008 Carnegie Mellon University, BSD 2-clause); "
    "both as packaged in nltk_data"
)

FILE_NAME = "english-utterances.txt.xz"
BOUNDARY = "|"
VOWELS = ("ɑ", "æ", "ʌ", "ə", "ɔ", "aʊ", "aɪ", "ɛ", "ɚ", "eɪ", "ɪ", "i", "oʊ", "ɔɪ", "ʊ", "u")


def load() -> Strings:
    """The utterances. Their `gold` holds the true words."""
    read = read_strings(embedded_path(FILE_NAME), boundary=BOUNDARY)
    return Strings(read, "english-utterances", word_ends=read.word_ends)
