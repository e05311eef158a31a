"""Tagged text: `word/TAG` or `word_TAG`, perhaps with lemmas, turn labels or chunk brackets."""

import re
from collections.abc import Callable
from functools import cache, lru_cache, partial
from itertools import filterfalse
from typing import NamedTuple

from ..errors import InputError, excerpt
from .records import Skip, Transcript, Utterance, Word

_TURN = re.compile(r"@*([A-Za-z]+)\.\d+:|Speaker([A-Z])\d+/SYM")
_TAG = re.compile(
    r"(?:[^\W\d_]|[*^$|+:-])(?:[^\W_]|[*^$|+:=-]|\.(?=\w)){0,63}[%@]?|[^\w\s]{1,3}(?:-[a-z]{2})*"
)
_BOUNDARY = re.compile(r"={4,}|</?[sp]>")
_CHUNK_END = re.compile(r"\]|.+[/_][A-Z]+\$?\]")
_CHUNK_BRACKET = re.compile(r"(?<!\S)\[(?:[A-Z]+(?!\S)|(?![/_]))|(?<![/_])\](?!\S)")
_PENN_NOTICE = re.compile(r"^\*x\*.*", re.MULTILINE)
_BRACKET_TAGS = {"-LRB-", "-RRB-", "-NONE-", "PUNCT", "HYPH"}
_SNIFFED_CHARACTERS = 20_000
_MOST = 0.7
_LEAST_CHUNK_SHARE = 0.03


class Layout(NamedTuple):
    """The mark between a word's fields, and whether a lemma is field 1 or 2 (0 for none)."""

    separator: str
    lemma_field: int = 0


def parse_tagged_text(text: str, name: str) -> Transcript:
    """The sentences, without punctuation. A full stop ends one, and so does a line's end.

    Text in Penn's chunks has a line for each phrase, so there a line's end does not.
    """
    if "*x*" in text:
        text = _PENN_NOTICE.sub("", text)
    if chunked := _is_chunked(text[:_SNIFFED_CHARACTERS]):
        text = _CHUNK_BRACKET.sub(" ", text)
    read_word = _reader(_layout(text[:_SNIFFED_CHARACTERS]))
    utterances, skipped = [], []
    speaker = ""
    words: list[Word] = []

    def end_utterance() -> None:
        if words:
            utterances.append(Utterance(words.copy(), speaker))
            words.clear()

    for number, line in enumerate(text.split("\n"), start=1):
        pieces = line.split()
        if pieces and (turn := _TURN.fullmatch(pieces[0])):
            end_utterance()
            speaker, pieces = turn[1] or turn[2], pieces[1:]
        for word in map(read_word, pieces):
            if word is None:
                skipped.append(Skip(name, number, "word", "it has no tag"))
            elif word.word:
                words.append(word)
            elif word.tag == ".":
                end_utterance()
        if not chunked:
            end_utterance()
    end_utterance()
    return Transcript(name, utterances, skipped, "tagged text")


def _is_chunked(sample: str) -> bool:
    if "]" not in sample:
        return False
    pieces = sample.split()
    ends = sum(bool(_CHUNK_END.fullmatch(piece)) for piece in pieces if piece[-1] == "]")
    return ends > _LEAST_CHUNK_SHARE * len(pieces)


def _layout(sample: str) -> Layout:
    pieces = list(filterfalse(_TURN.fullmatch, sample.split()))
    enough = _MOST * len(pieces)
    for separator in sorted("/_", key=sample.count, reverse=True):
        if sample.count(separator) > 2 * enough:
            rows = [piece.split(separator) for piece in pieces if piece.count(separator) > 1]
            if len(rows) > enough and (layout := _layout_with_lemmas(rows, separator)):
                return layout
        if sum(map(bool, map(_reader(Layout(separator)), pieces))) >= enough:
            return Layout(separator)
    raise InputError("it is not CHAT, CoNLL-U, or text tagged as word/TAG or word_TAG")


def _layout_with_lemmas(rows: list[list[str]], separator: str) -> Layout | None:
    """The lemma is the field that more often starts as the word does. None if all are dates."""
    if not any(_TAG.fullmatch(row[1]) or _TAG.fullmatch(row[2]) for row in rows):
        return None
    triples = [row for row in rows if len(row) == 3]
    second, third = (
        sum(row[field][:2] in (row[0][:2], row[0][:2].lower()) for row in triples)
        for field in (1, 2)
    )
    if second == third or len(triples) < _MOST * len(rows):
        wanted = " or ".join(map(separator.join, [("word", "TAG"), ("word", "TAG", "lemma")]))
        raise InputError(
            f"it is not clear which part of {excerpt(separator.join(rows[0]))} is the tag; "
            f"write each word as {wanted}, or save the text as CoNLL-U"
        )
    return Layout(separator, 1 if second > third else 2)


@cache
def _reader(layout: Layout) -> Callable[[str], Word | None]:
    return lru_cache(2**18)(partial(_word, layout=layout))


def _word(piece: str, layout: Layout) -> Word | None:
    """None for a piece with no tag, and a word with no letters for punctuation."""
    if _BOUNDARY.fullmatch(piece):
        return Word("", ".")
    form, tag, lemma = _fields(piece, layout)
    if not form or not _TAG.fullmatch(tag):
        return None
    if tag in _BRACKET_TAGS or not any(map(str.isalnum, form)):
        return Word("", "." if tag[0] == "." or form in ".?!。" else tag)
    form, lemma = (one.replace("\\/", "/") for one in (form, lemma))
    return Word(form, tag, "" if lemma == "<unknown>" else lemma, said=form)


def _fields(piece: str, layout: Layout) -> tuple[str, str, str]:
    """The form, the tag and the lemma. A separator in a word, as in 1/2, is in its lemma too."""
    join, fields = layout.separator.join, piece.split(layout.separator)
    if not layout.lemma_field or len(fields) < 3:
        return join(fields[:-1]), fields[-1], ""
    size = len(fields) // 2
    if layout.lemma_field == 1:
        return join(fields[:size]), fields[-1], join(fields[size:-1])
    return join(fields[:size]), fields[size], join(fields[size + 1 :])
