"""CoNLL-U, and the older CoNLL-X with the same first six columns."""

import re
from collections.abc import Sequence

from ..errors import InputError
from .records import UNREADABLE_AGE, Skip, Transcript, Utterance, Word, age_in_months

SIGNATURE = re.compile(r"^\d+(?:\t[^\t\n]*){7}|^# global\.columns", re.MULTILINE)

_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS"]
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # multiword tokens and empty nodes
_COMMENT = re.compile(r"#\s*([^=:]*)[=:]?(.*)")
_MONTHS = re.compile(r"(\d{1,4})([.,]\d*)?")
_LANGUAGE = re.compile(r"[\t|]Lang=(\w+)")
_ABOUT_A_CHILD = re.compile(r"^#\s*(?:child_name|speaker_role.*target.child)", re.I | re.MULTILINE)
_ADULT_MONTHS = 18 * 12


def parse_conll(text: str, name: str) -> Transcript:
    """The sentences, without punctuation. One with a broken row is skipped whole."""
    utterances, skipped = [], []
    # UD English-CHILDES gives the child's age as speaker_age, whoever speaks. In treebanks of
    # adults' speech the same comment is the speaker's own age, in years.
    age_keys = ["child_age", *["speaker_age"] * bool(_ABOUT_A_CHILD.search(text))]
    lasting: dict[str, str] = {}
    comments: dict[str, str] = {}
    words: list[Word] = []
    in_sentence = broken = False
    for number, line in enumerate([*text.split("\n"), ""], start=1):
        cells = line.split("\t", 7)
        comment = _COMMENT.match(line) if line.startswith("#") else None
        if in_sentence and (cells[0] == "1" or comment or not line.strip()):
            lasting = _lasting(lasting, comments)
            if words and not broken:
                utterances.append(_utterance(words, comments | lasting, age_keys))
            comments, words, in_sentence, broken = {}, [], False, False
        if len(cells) == 8 and cells[0].isdigit() and cells[1].strip():
            in_sentence = True
            _, form, lemma, tag, fine_tag, features = map(str.strip, cells[:6])
            tag = fine_tag if tag == "_" else tag
            if tag != "PUNCT" and (tag.isalpha() or not _is_penn_punctuation(form, tag)):
                features = fine_tag if features == "_" else features
                lemma, features = "" if lemma == "_" else lemma, features.strip("_")
                language = _LANGUAGE.search(line) if "Lang=" in line else None
                words.append(
                    Word(form, tag, lemma, features, form, language[1] if language else "")
                )
        elif comment:
            key, value = comment[1].strip().casefold(), comment[2].strip()
            comments[key] = value
            if key in age_keys and _months(value) is None and any(map(str.isdigit, value)):
                skipped.append(Skip(name, number, "age", f"{UNREADABLE_AGE}, or as months"))
            elif key == "global.columns" and value.upper().split()[:6] != _COLUMNS:
                raise InputError(f"its columns must start with {' '.join(_COLUMNS)}", line=number)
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
        return Word(form, word.tag, word.word, word.features, form, word.language)

    utterances = [one._replace(words=list(map(swap, one.words))) for one in transcript.utterances]
    return transcript._replace(utterances=utterances)


def _is_penn_punctuation(form: str, tag: str) -> bool:
    return tag in ("-LRB-", "-RRB-") or not any(map(str.isalnum, form + tag))


def _lasting(before: dict[str, str], comments: dict[str, str]) -> dict[str, str]:
    """The child's name holds until the next. So does the age, unless a new child or text starts."""
    child = comments.get("child_name", before.get("child_name", ""))
    lasting = {"child_name": child}
    new_text = "newdoc" in comments or "newdoc id" in comments
    if "child_age" in comments:
        lasting["child_age"] = comments["child_age"]
    elif child == before.get("child_name") and not new_text:
        return before
    return lasting


def _months(age: str) -> int | None:
    months = _MONTHS.fullmatch(age)
    return int(months[1]) if months else age_in_months(age)


def _utterance(words: list[Word], comments: dict[str, str], age_keys: list[str]) -> Utterance:
    speaker, role = comments.get("speaker", ""), comments.get("speaker_role", "")
    if not role and speaker == "CHI":
        role = "Target_Child"
    key = next(filter(comments.__contains__, age_keys), "")
    month = _months(comments[key]) if key else None
    if key == "speaker_age" and month is not None and month >= _ADULT_MONTHS:
        month = None
    return Utterance(words, speaker, role, comments["child_name"], month)
