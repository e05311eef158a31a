"""Tagged utterances with their speakers and ages."""

import copy
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, count
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from ..views import html_view
from .records import Skip, Transcript, describe_skips
from .sources import natural_key

_NOT_ADULT_ROLES = {
    "boy", "brother", "child", "cousin", "environment", "girl", "lena", "media", "non_human",
    "playmate", "sibling", "sister", "student", "teenager", "text", "toy", "uncertain",
    "unidentified",
}  # fmt: skip


class Speech:
    """Tagged words in utterances, with transcripts in natural order of their names.

    >>> from wuglab.datasets.speech import Transcript, Utterance, Word
    >>> said = Utterance([Word("look", "v"), Word("here", "adv")], "MOT", "Mother", "Ann", 24)
    >>> Speech([Transcript("day1", [said])])
    <Speech: 1 transcripts, 1 utterances, 2 words, ages 24 to 24 months>
    """

    def __init__(
        self, transcripts: Iterable[Transcript], name: str = "", notes: Iterable[str] = ()
    ) -> None:
        ordered = sorted(transcripts, key=lambda transcript: natural_key(transcript.name))
        self._tokens = _token_table(ordered)
        self._overheard = _overheard(ordered)
        self._skipped = tuple(skip for transcript in ordered for skip in transcript.skipped)
        self._name = name
        self._notes = tuple(notes)

    @property
    def name(self) -> str:
        """The data set, file or folder that the speech came from."""
        return self._name

    @property
    def tokens(self) -> pd.DataFrame:
        """A row per word, in order. Text columns are categorical, with "" for what is unknown.

        transcript, utterance (a running number), child and month (the target child's name and
        age; NaN for no age), speaker, role, group ("child" for the target child, "adult", or
        "other" for siblings, playmates and media), word, tag, lemma, features, said (the
        word before the transcriber corrected it), and language (the file's code for it).
        """
        return self._tokens.copy(deep=False)

    @property
    def skipped(self) -> tuple[Skip, ...]:
        """Each file, utterance, word or age that could not be used, with its place and why."""
        return self._skipped

    @property
    def notes(self) -> list[str]:
        """Sentences for a report: what was skipped, and any choice that the reader made."""
        notes = [*self._notes, *describe_skips(self._skipped)]
        if self._overheard:
            notes.append(
                f"Speech around several target children is listed once, at the age of CHI or of "
                f"the first. To have it at the age of {' or '.join(sorted(self._overheard))}, "
                "choose that child."
            )
        return notes

    @property
    def children(self) -> list[str]:
        """The target children's names."""
        return sorted(filter(None, {*self._tokens["child"].unique(), *self._overheard}))

    @property
    def has_ages(self) -> bool:
        """Whether any transcript gives the child's age."""
        return bool(self._tokens["month"].notna().any())

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of the content, whatever files it was read from."""
        content = self._tokens.drop(columns="transcript")
        hashes = pd.util.hash_pandas_object(content, index=False).to_numpy()
        return hashlib.sha256(hashes.astype("<u8").tobytes()).hexdigest()

    def of_child(self, child: str) -> Self:
        """One target child's speech, and the speech around that child.

        Other target children are left out. `skipped` still covers all that was read.
        """
        matches = [name for name in self.children if name.casefold() == child.casefold()]
        if not matches:
            known = ", ".join(self.children) or "none with a name"
            raise InputError(f"there is no child {child!r}; the children are {known}")
        part = copy.copy(self)
        part.__dict__.pop("checksum", None)
        tokens = self._tokens
        for name in filter(self._overheard.__contains__, matches):
            months = pd.Series(self._overheard[name], dtype=float)
            heard = tokens["utterance"].isin(months.index)
            tokens = tokens.assign(
                child=tokens["child"].astype(str).mask(heard, name).astype("category"),
                month=tokens["month"].mask(heard, tokens["utterance"].map(months)),
            )
        part._tokens = tokens[tokens["child"].isin(matches)].reset_index(drop=True)
        part._overheard = {}
        for name in part._tokens.select_dtypes("category"):
            part._tokens[name] = part._tokens[name].cat.remove_unused_categories()
        return part

    def summary(self) -> pd.DataFrame:
        """A row per child: transcripts, ages, and words by each group of speakers."""
        by_child = self._tokens.groupby("child", observed=True)
        table = by_child.agg(
            transcripts=("transcript", "nunique"),
            first_month=("month", "min"),
            last_month=("month", "max"),
        )
        words = by_child["group"].value_counts().unstack(fill_value=0)
        return table.join(words.rename(columns="{}_words".format))

    def _repr_html_(self) -> str:
        return html_view(repr(self).partition("\n")[0], self.summary(), " ".join(self.notes))

    def __len__(self) -> int:
        return len(self._tokens)

    def __repr__(self) -> str:
        tokens = self._tokens
        parts = [
            f"{tokens['transcript'].nunique():,} transcripts",
            f"{tokens['utterance'].nunique():,} utterances",
            f"{len(tokens):,} words",
        ]
        if self.has_ages:
            parts.append(f"ages {tokens['month'].min():.0f} to {tokens['month'].max():.0f} months")
        skips = describe_skips(self._skipped)
        return "\n".join([f"<{f'Speech {self.name}'.strip()}: {', '.join(parts)}>", *skips])


def _group(role: str) -> str:
    role = role.casefold().replace(" ", "_")
    return "child" if role == "target_child" else "other" if role in _NOT_ADULT_ROLES else "adult"


def _overheard(transcripts: Sequence[Transcript]) -> dict[str, dict[int, int | None]]:
    """For each child, the utterances around them that are listed under another, with their age."""
    months: dict[str, dict[int, int | None]] = {}
    for number, one in enumerate(chain.from_iterable(own.utterances for own in transcripts)):
        if one.other_children and _group(one.role) != "child":
            for name, month in one.other_children:
                months.setdefault(name, {})[number] = month
    return months


def _token_table(transcripts: Sequence[Transcript]) -> pd.DataFrame:
    utterances = [one for transcript in transcripts for one in transcript.utterances]
    words, word_of = _distinct(chain.from_iterable(one.words for one in utterances))
    if not words:
        raise InputError("the speech has no words")
    settings, setting_of = _distinct(
        (transcript.name, *one[1:5]) for transcript in transcripts for one in transcript.utterances
    )
    utterance_of = np.repeat(np.arange(len(utterances)), [len(one.words) for one in utterances])
    setting_of = setting_of[utterance_of]
    names, speakers, roles, children, months = zip(*settings, strict=True)
    columns = {
        "transcript": _column(names, setting_of),
        "utterance": utterance_of,
        "child": _column(children, setting_of),
        "month": np.array(months, dtype=float)[setting_of],
        "speaker": _column(speakers, setting_of),
        "role": _column(roles, setting_of),
        "group": _column(list(map(_group, roles)), setting_of),
    }
    for field in ("word", "tag", "lemma", "features"):
        columns[field] = _column([getattr(word, field) for word in words], word_of)
    columns["said"] = _column([word.said or word.word for word in words], word_of)
    columns["language"] = _column([word.language for word in words], word_of)
    return pd.DataFrame(columns)


def _distinct(items: Iterable[Any]) -> tuple[list[Any], NDArray[np.int32]]:
    """The distinct items in order of appearance, and each item's place among them."""
    places: dict[Any, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(places.__getitem__, items), np.int32)
    return list(places), codes


def _column(values: Sequence[str], rows: NDArray[np.int32]) -> pd.Categorical:
    categories, codes = _distinct(values)
    return pd.Categorical.from_codes(codes[rows], categories)
