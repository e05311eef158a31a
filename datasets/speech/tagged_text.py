"""Tagged text: `word/TAG` or `word_TAG`, with or without turn labels such as `A.1:`."""

import re
from functools import lru_cache

from ..errors import InputError
from .records import Skip, Transcript, Utterance, Word

_TURN = re.compile(r"@*([A-Za-z]+)\.\d+:")
_TAG = re.compile(r"[A-Za-z^*$|+:-]{1,24}\d?|[^\w\s]{1,3}(?:-[a-z]{2})*")
_BRACKET_TAGS = {"-LRB-", "-RRB-", "-NONE-", "PUNCT", "HYPH"}
_SNIFFED_CHARACTERS = 20_000
_LEAST_TAGGED_SHARE = 0.7


def parse_tagged_text(text: str, name: str) -> Transcript:
    """The sentences, without punctuation. A line's end or a full stop ends one."""
    separator = _separator(text)
    utterances, skipped = [], []
    speaker = ""
    for number, line in enumerate(text.split("\n"), start=1):
        pieces = line.split()
        if pieces and (turn := _TURN.fullmatch(pieces[0])):
            speaker, pieces = turn[1], pieces[1:]
        words: list[Word] = []
        for piece in pieces:
            word = _word(piece, separator)
            if word is None:
                skipped.append(Skip(name, number, "word", "it has no tag"))
            elif word.word:
                words.append(word)
            elif word.tag == "." and words:
                utterances.append(Utterance(words, speaker))
                words = []
        if words:
            utterances.append(Utterance(words, speaker))
    return Transcript(name, utterances, skipped, "tagged text")


def _separator(text: str) -> str:
    pieces = [piece for piece in text[:_SNIFFED_CHARACTERS].split() if not _TURN.fullmatch(piece)]
    tagged = {mark: sum(_word(piece, mark) is not None for piece in pieces) for mark in "/_"}
    separator = max(tagged, key=tagged.__getitem__)
    if tagged[separator] < _LEAST_TAGGED_SHARE * len(pieces):
        raise InputError("it is not CHAT, CoNLL-U, or text tagged as word/TAG or word_TAG")
    return separator


@lru_cache(2**18)
def _word(piece: str, separator: str) -> Word | None:
    """None for a piece with no tag, and a word with no letters for punctuation."""
    form, _, tag = piece.rpartition(separator)
    if not form or not _TAG.fullmatch(tag):
        return None
    if tag in _BRACKET_TAGS or not any(map(str.isalnum, form)):
        return Word("", "." if tag[0] == "." or form in ".?!" else tag)
    return Word(form, tag, said=form)
