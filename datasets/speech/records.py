"""What each format's parser hands over."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

UNREADABLE_AGE = "it is not written as years;months.days, like 2;06.14"

_AGE = re.compile(r"(\d{1,3}) ?; ?(\d{1,2})?(?:[.,;]\d*)?(?: ?-.*)?")


class Word(NamedTuple):
    """One word. `said` differs from `word` where the transcriber corrected it."""

    word: str
    tag: str
    lemma: str = ""
    features: str = ""
    said: str = ""
    language: str = ""


class Child(NamedTuple):
    """A target child's name, and age in whole months."""

    name: str
    month: int | None


class Utterance(NamedTuple):
    """Words with their speaker, and the target child's name and age in whole months.

    `other_children` are any further target children of the same recording.
    """

    words: Sequence[Word]
    speaker: str = ""
    role: str = ""
    child: str = ""
    month: int | None = None
    other_children: tuple[Child, ...] = ()


class Skip(NamedTuple):
    """Something that could not be used. `unit` is "file", "utterance", "word" or "age"."""

    file: str
    line: int | None
    unit: str
    reason: str


class Transcript(NamedTuple):
    """One file's utterances, and what was skipped in it."""

    name: str
    utterances: Sequence[Utterance]
    skipped: Sequence[Skip] = ()
    format: str = ""


def age_in_months(age: str) -> int | None:
    """Whole months of an age in CHAT's notation, or None.

    >>> age_in_months("2;07.14")
    31
    """
    parts = _AGE.fullmatch(age.strip())
    return 12 * int(parts[1]) + int(parts[2] or 0) if parts else None


def describe_skips(skipped: Iterable[Skip]) -> list[str]:
    """One sentence for each reason, with its count and its first place."""
    kinds: dict[tuple[str, str], list[Skip]] = {}
    for skip in skipped:
        kinds.setdefault((skip.unit, skip.reason), []).append(skip)
    sentences = []
    for (unit, reason), skips in kinds.items():
        first, several = skips[0], len(skips) > 1
        place = first.file if first.line is None else f"{first.file}, line {first.line}"
        count = f"{len(skips):,} {unit}{'s' * several}"
        sentences.append(f"Skipped {count}: {reason} ({'first: ' * several}{place}).")
    return sentences
