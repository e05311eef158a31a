"""Adult speech in order of time, cut into training stages and a test."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...datasets.errors import InputError
from ...datasets.speech import Speech, category_of
from ...models.base import require_one_of, require_whole

Ints = NDArray[np.int64]

NO_CATEGORY = -1
TEST_SHARE = 0.2
MAX_STAGES_WITHOUT_AGES = 30
PARTS_OF_ONE_TRANSCRIPT = 10
_TAGS_LISTED = 30
_TIME_COLUMNS = ["transcript", "utterance", "child", "month"]


class Timeline:
    """The adults' tokens as numbers, earliest first. Words are numbered alphabetically."""

    unit: str
    """What a stage counts: "month", or with no ages "transcript" or "part"."""

    def __init__(
        self, speech: Speech, tags: Mapping[str, str], test_months: int | None, test_words: str
    ) -> None:
        require_one_of("test_words", test_words, "shared", "all")
        self.name = speech.name or None
        self.notes: list[str] = []
        everyone = speech.tokens
        forms = [form.casefold() for form in everyone["word"].cat.categories.tolist()]
        self.vocabulary: list[str] = sorted(set(forms))
        numbers = dict(zip(self.vocabulary, range(len(forms)), strict=False))
        words = np.array([numbers[form] for form in forms])[everyone["word"].array.codes]
        adults = np.flatnonzero(everyone["group"] == "adult")
        if not len(adults):
            raise InputError("there is no adult speech to learn from", self.name)

        sections = self._sections(everyone[_TIME_COLUMNS].take(adults))
        order = np.argsort(sections, kind="stable")[: np.isfinite(sections).sum()]
        adults = adults[order]
        self.words: Ints = words[adults]
        self.utterances: Ints = everyone["utterance"].to_numpy()[adults]
        self._label_tokens(everyone["tag"].array[adults], tags)
        self._cut(sections[order].astype(int), test_months)
        self._choose_test_words(everyone, words, test_words)

    def count_labels(self, start: int, end: int) -> Ints:
        """Tokens in that span by word and category, with those of no category last."""
        width = len(self.categories) + 1
        cells = self.words[start:end] * width + self.labels[start:end] % width
        return np.bincount(cells, minlength=len(self.vocabulary) * width).reshape(-1, width)

    def _sections(self, adults: pd.DataFrame) -> NDArray[Any]:
        """Each token's month or the like; NaN for a token that cannot be placed in time."""
        if adults["month"].min() < adults["month"].max():
            self.unit = "month"
            return self._months(adults)
        cause = "All transcripts have one age" if adults["month"].notna().any() else None
        cause = cause or "The transcripts have no ages"
        numbers = pd.factorize(adults["transcript"])[0] + 1.0
        if numbers[-1] > 1:
            self.unit = "transcript"
            self.notes.append(f"{cause}, so they are ordered by file name, in natural order.")
            return np.asarray(numbers)
        self.unit = "part"
        utterances = pd.factorize(adults["utterance"])[0]
        self.notes.append(
            f"There is one transcript and no range of ages, so it is cut into up to "
            f"{PARTS_OF_ONE_TRANSCRIPT} parts, in file order."
        )
        return np.asarray(utterances * PARTS_OF_ONE_TRANSCRIPT // (utterances[-1] + 1) + 1.0)

    def _months(self, adults: pd.DataFrame) -> NDArray[Any]:
        months = adults["month"]
        if (ageless := months.isna()).any():
            child = adults["child"]
            months = months.groupby(child, observed=True).ffill()
            months = months.groupby(child, observed=True).bfill()
            placed = "ordered by file name, in natural order, among the same child's others"
            left = "skipped, since that child has no transcript with an age"
            for rows, fate in ((ageless & months.notna(), placed), (months.isna(), left)):
                if len(names := adults.loc[rows, "transcript"].unique()):
                    count = f"{len(names)} (first: {names[0]})"
                    self.notes.append(f"Transcripts with no ages were {fate}: {count}.")
        return np.asarray(months)

    def _label_tokens(self, tags: pd.Categorical, table: Mapping[str, str]) -> None:
        self.categories = list(dict.fromkeys(filter(None, table.values())))
        names = tags.categories.tolist()
        mapped = [category_of(tag, table) for tag in names]
        numbers = [self.categories.index(name) if name else NO_CATEGORY for name in mapped]
        self.labels: Ints = np.array(numbers)[tags.codes]
        sizes = np.bincount(tags.codes, minlength=len(names)).tolist()
        found = [row for row in zip(names, mapped, sizes, strict=True) if row[2]]
        self.tags: list[tuple[str, str, int]] = sorted(found, key=lambda row: (-row[2], row[0]))
        unmapped = {tag: size for tag, category, size in self.tags if not category}
        listed = [f"{tag} ({size:,})" for tag, size in unmapped.items()]
        shown = ", ".join(listed[:_TAGS_LISTED]) + " and more" * (len(listed) > _TAGS_LISTED)
        if len(unmapped) == len(found):
            raise InputError(f"no tag has a category; pass a tag table for {shown}", self.name)
        if listed:
            self.notes.append(
                f"Tags with no mapping ({len(listed)}, on {sum(unmapped.values()):,} adult "
                f"tokens) label no word, though their words serve as context: {shown}."
            )

    def _cut(self, sections: Ints, test_months: int | None) -> None:
        sizes = np.bincount(sections)
        names, sizes = np.flatnonzero(sizes), sizes[sizes > 0]
        if len(names) < 2:
            raise InputError("there is too little speech for both training and a test", self.name)
        if test_months is None:
            enough = np.cumsum(sizes[::-1]) >= TEST_SHARE * len(sections)
            test_months = min(int(enough.argmax()) + 1, len(names) - 1)
        if (n_training := len(names) - require_whole("test_months", test_months)) < 1:
            message = (
                f"testing on {test_months} of {len(names)} {self.unit}s leaves none to train on"
            )
            raise InputError(message, self.name)
        stages = np.arange(n_training)
        if self.unit != "month" and n_training > MAX_STAGES_WITHOUT_AGES:
            stages = np.linspace(0, n_training, MAX_STAGES_WITHOUT_AGES + 1)[1:].astype(int) - 1
        self.stages: list[int] = names[stages].tolist()
        self.stage_ends: list[int] = np.cumsum(sizes)[stages].tolist()
        self.test_start = self.stage_ends[-1]
        self.test_span = int(names[n_training]), int(names[-1])

    def _choose_test_words(self, everyone: pd.DataFrame, words: Ints, test_words: str) -> None:
        gold = majority(self.count_labels(self.test_start, len(self.words)))
        chosen = gold != NO_CATEGORY
        child, group = everyone["child"].array, everyone["group"].array
        by_child, by_adult = group == "child", group == "adult"
        children = np.flatnonzero(np.bincount(child.codes[by_child]))
        self.shared = test_words == "shared" and len(children) > 0
        if self.shared:
            for speakers in (by_child, by_adult):
                says = np.zeros((len(child.categories), len(chosen)), bool)
                says[child.codes[speakers], words[speakers]] = True
                heard = says[children]
                chosen &= heard[heard.any(axis=1)].all(axis=0)
        elif test_words == "shared":
            self.notes.append("No child speaks, so every word of the test speech is a test word.")
        if not chosen.any():
            message = "no word of the test speech has a category"
            if self.shared:
                message += " and is said by every child and their adults; test on all words instead"
            raise InputError(message, self.name)
        self.test_words: Ints = np.flatnonzero(chosen)
        self.gold: Ints = gold[chosen]


def majority(label_counts: Ints) -> Ints:
    """Each word's commonest category. A word that mostly has none gets none."""
    best = label_counts.argmax(axis=1)
    missing = (best == label_counts.shape[1] - 1) | (label_counts.max(axis=1) == 0)
    return np.where(missing, NO_CATEGORY, best)
