"""The verbs of tagged speech, and the children's overregularizations among them."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..corpus import Corpus
from ..errors import InputError
from ..files import PathLike
from ..speech import Speech, read_tagged
from ..views import html_view
from .finding import FoundVerbs
from .forms import is_overregularized
from .inflection import PAST_SLOTS


@dataclass(frozen=True, eq=False)
class Verbs:
    """Verb tokens, without *be*, *have*, *do* and the modals.

    `tokens` has a row for each: transcript, child, month, speaker, role and group as in
    `Speech.tokens`, then lemma, slot, form, said, inflection, regular and tree (as text).
    `notes` counts all that was skipped.
    """

    tokens: pd.DataFrame
    notes: tuple[str, ...]
    name: str = ""

    def corpus(self, group: str | None = "adult", month: int | None = None) -> Corpus:
        """The trees of one group of speakers (None for all), at one age or at any."""
        tokens = self.tokens
        if group is not None:
            tokens = tokens[tokens["group"] == group]
        if month is not None:
            tokens = tokens[tokens["month"] == month]
        if tokens.empty:
            age = "" if month is None else f" at {month} months"
            raise InputError(f"there are no verbs of {group or 'any'} speakers{age}", self.name)
        return Corpus(Counter(tokens["tree"].tolist()), self.name)

    def by_month(self, group: str = "adult") -> dict[int, Corpus]:
        """A corpus for each month in which the group used a verb, youngest first."""
        months = self.tokens.loc[self.tokens["group"] == group, "month"].dropna().unique()
        return {int(month): self.corpus(group, int(month)) for month in sorted(months)}

    @property
    def ageless(self) -> list[str]:
        """The transcripts with no age, which `by_month` leaves out."""
        return list(self.tokens.loc[self.tokens["month"].isna(), "transcript"].unique())

    def __repr__(self) -> str:
        counts = f"{self.tokens['tree'].nunique():,} types, {len(self.tokens):,} tokens"
        return "\n".join([f"<{f'Verbs {self.name}'.strip()}: {counts}>", *self.notes])

    def _repr_html_(self) -> str:
        counts = self.tokens.value_counts(["lemma", "slot", "inflection"]).rename("tokens")
        return html_view(repr(self).partition("\n")[0], counts.reset_index(), " ".join(self.notes))


def read_verbs(source: Speech | PathLike) -> Verbs:
    """The English verbs of tagged speech, or of anything that `read_tagged` reads.

    Where the source gives no lemmas, they come from `known_verbs`. A form that is tagged with
    the wrong slot (*seen* as VBD) is moved to its own, and a target child's *falled* is a past of
    *fall* whatever its tag. Speech in other languages is skipped and counted.
    """
    speech = source if isinstance(source, Speech) else read_tagged(source)
    tokens = speech.tokens
    found = FoundVerbs(tokens)
    is_verb = np.isin(found.kind_of, list(found.analyses))
    if not is_verb.any():
        message = " ".join(["no English verbs were found.", *found.notes()])
        raise InputError(message, speech.name or None)
    rows = [
        (*verb[:2], form, verb[2], verb.regular, str(verb.tree))
        for verb, form in found.analyses.values()
    ]
    columns = ["lemma", "slot", "form", "inflection", "regular", "tree"]
    table = pd.DataFrame(rows, list(found.analyses), columns).loc[found.kind_of[is_verb]]
    kept = tokens.loc[is_verb, ["transcript", "child", "month", "speaker", "role", "group", "said"]]
    verbs = pd.concat([kept.reset_index(drop=True), table.reset_index(drop=True)], axis=1)
    return Verbs(verbs, (*speech.notes, *found.notes()), speech.name)


def overregularizations(source: Verbs | Speech | PathLike) -> pd.DataFrame:
    """The target children's past forms of irregular verbs, each right or overregularized.

    A row per token: transcript, child, month, lemma, slot, said, overregularized. Errors are
    read from what was said, so `goed [: went]`, a bare `goed`, `goed@n` and `wented` all count.
    Verbs like *put* are left out, since their right past cannot be told from a missing one.
    """
    verbs = source if isinstance(source, Verbs) else read_verbs(source)
    tokens = verbs.tokens[
        (verbs.tokens["group"] == "child") & verbs.tokens["slot"].isin(PAST_SLOTS)
    ]
    keys = list(zip(*(tokens[name].tolist() for name in ("lemma", "form", "said")), strict=True))
    verdicts = {key: is_overregularized(*key) for key in set(keys)}
    judged = np.array([verdicts[key] is not None for key in keys], dtype=bool)
    wrong = np.array([bool(verdicts[key]) for key in keys], dtype=bool)
    columns = ["transcript", "child", "month", "lemma", "slot", "said"]
    return tokens[columns].assign(overregularized=wrong)[judged].reset_index(drop=True)
