"""The paradigms of English verbs and adjectives."""

from ..paradigms import Paradigms, read_paradigms
from ..registry import embedded_path

SUMMARY = "Paradigms of English verbs (five cells) and adjectives (three), in spelling"
CREDIT = (
    "LemmInflect 0.2.3 ((c) 2019 Brad Jascob, MIT licence), whose tables derive from the "
    "SPECIALIST Lexicon of the US National Library of Medicine."
)
FILE_NAME = "english-paradigms.tsv.xz"


def load() -> Paradigms:
    """The embedded paradigms."""
    return read_paradigms(embedded_path(FILE_NAME), name="english")
