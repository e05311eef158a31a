"""CoNLL-U, and the older CoNLL-X with the same first six columns."""

import re
from collections.abc import Sequence

from .records import Skip, Transcript, Utterance, Word, age_in_months

SIGNATURE = re.compile(r"^\d+(?:\t[^\t\n]*){7}", re.MULTILINE)

_NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # multiword tokens and empty nodes
_MONTHS = re.compile(r"(\d{1,4})(\.\d*)?")
_PER_SENTENCE = ("speaker", "speaker_role")


def parse_conll(text: str, name: str) -> Transcript:
    """The sentences, without punctuation. One with a broken row is skipped whole."""
    utterances, skipped = [], []
    comments: dict[str, str] = {}
    words: list[Word] = []
    in_sentence = broken = False
    for number, line in enumerate([*text.split("\n"), ""], start=1):
        cells = line.split("\t", 7)
        comment = line.startswith("#")
        if in_sentence and (cells[0] == "1" or comment or not line.strip()):
            if words and not broken:
                utterances.append(_utterance(words, comments))
            for key in _PER_SENTENCE:
                comments.pop(key, None)
            words, in_sentence, broken = [], False, False
        if len(cells) == 8 and cells[0].isdigit() and cells[1].strip():
            in_sentence = True
            _, form, lemma, tag, fine_tag, features = map(str.strip, cells[:6])
            tag = fine_tag if tag == "_" else tag
            if tag != "PUNCT" and (tag.isalpha() or not _is_penn_punctuation(form, tag)):
                features = fine_tag if features == "_" else features
                lemma, features = "" if lemma == "_" else lemma, features.strip("_")
                words.append(Word(form, tag, lemma, features, form))
        elif comment:
            key, _, value = line[1:].partition("=")
            comments[key.strip().casefold()] = value.strip()
        elif line.strip() and not broken and not _NOT_A_WORD.fullmatch(cells[0]):
            reason = "a row lacks its number or its tab-separated columns"
            skipped.append(Skip(name, number, "utterance", reason))
            in_sentence = broken = True
    return Transcript(name, utterances, skipped, "CoNLL")


def lemma_comes_first(transcripts: Sequence[Transcript]) -> bool:
    """Whether the second column holds lemmas, as in the Hagar corpus.

    A lemma has several forms far more often than a form has several lemmas of one tag.
    """
    words = {word for one in transcripts for said in one.utterances for word in said.words}
    pairs = {(word.word.casefold(), word.lemma.casefold(), word.tag) for word in words}
    extra_second = len(pairs) - len({(third, tag) for _, third, tag in pairs})
    extra_third = len(pairs) - len({(second, tag) for second, _, tag in pairs})
    return extra_third >= 3 * max(extra_second, 1)


def swap_form_and_lemma(transcript: Transcript) -> Transcript:
    """The transcript with its second and third columns exchanged."""

    def swap(word: Word) -> Word:
        form = word.lemma or word.word
        return Word(form, word.tag, word.word, word.features, form)

    utterances = [one._replace(words=list(map(swap, one.words))) for one in transcript.utterances]
    return transcript._replace(utterances=utterances)


def _is_penn_punctuation(form: str, tag: str) -> bool:
    return tag in ("-LRB-", "-RRB-") or not any(map(str.isalnum, form + tag))


def _utterance(words: list[Word], comments: dict[str, str]) -> Utterance:
    age = comments.get("child_age", "")
    months = _MONTHS.fullmatch(age)
    speaker, role = (comments.get(key, "") for key in _PER_SENTENCE)
    if not role and speaker == "CHI":
        role = "Target_Child"
    month = int(months[1]) if months else age_in_months(age)
    return Utterance(words, speaker, role, comments.get("child_name", ""), month)
