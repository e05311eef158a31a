"""The verbs of tagged speech, and the children's overregularizations among them."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..corpus import Corpus
from ..errors import InputError
from ..files import PathLike
from ..speech import Speech, read_tagged
from ..views import html_view
from .inflection import PAST_SLOTS, Inflected, inflection_class, regular_pasts
from .lexicon import Paradigm, known_verbs

EXCLUDED_LEMMAS = frozenset({"be", "have", "do"})

_EXCLUDED_FORMS = frozenset(
    "be am is are was were been being ai s 's 'm 're have has had having 've 'd "  # noqa: SIM905
    "do does did done doing".split()
)
_TAG_SLOTS = {
    "VB": "BARE",
    "VBP": "BARE",
    "VBZ": "3SG",
    "VBG": "PROG",
    "VBD": "PAST",
    "VBN": "PART",
}
_TEXT_TAG = re.compile(r"\^?(VB[PZGDN]?)(?![A-Z])")
_VERB_TAGS = {"v", "part", "cop", "aux", "VERB"}
# Older CHILDES releases tag these as `aux`, not `mod`.
_MODALS = {"can", "could", "may", "might", "must", "shall", "should", "will", "would"}
_BEFORE_BARE_FORM = ("mod", "aux", "neg", "AUX")
_CONTRACTIONS = {"gonna": "going", "gotta": "got", "wanna": "want", "let's": "let"}
_DESCRIPTION = ["word", "tag", "lemma", "features"]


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

    Where the source gives no lemmas, they come from `known_verbs`. A past form that is tagged
    with the wrong one of the two past slots (*seen* as VBD) is moved to its own.
    """
    speech = source if isinstance(source, Speech) else read_tagged(source)
    tokens = speech.tokens
    kind_of = tokens.groupby(_DESCRIPTION, observed=True, sort=False).ngroup().to_numpy()
    kinds = list(tokens.drop_duplicates(_DESCRIPTION)[_DESCRIPTION].itertuples(False, None))
    sizes = np.bincount(kind_of).tolist()
    analyses, failures = _analyse_kinds(kinds, sizes)
    notes = speech.notes
    if untensed := sum(compress(sizes, (_lacks_tense(tag, own) for _, tag, _, own in kinds))):
        notes.append(f"Skipped {untensed:,} verb tokens with neither features nor a Penn tag.")
    if not analyses:
        message = "no English verbs were found"
        if untensed:
            message += "; VERB alone gives no tense, which needs features or a Penn tag"
        raise InputError(message, speech.name or None)
    kind_of = _mark_unchanged_pasts(tokens, kind_of, len(kinds), analyses)

    rows = [
        (*verb[:2], form, verb[2], verb.regular, str(verb.tree)) for verb, form in analyses.values()
    ]
    columns = ["lemma", "slot", "form", "inflection", "regular", "tree"]
    table = pd.DataFrame(rows, list(analyses), columns)
    is_verb = np.isin(kind_of, list(analyses))
    kept = tokens.loc[is_verb, ["transcript", "child", "month", "speaker", "role", "group", "said"]]
    verbs = pd.concat(
        [kept.reset_index(drop=True), table.loc[kind_of[is_verb]].reset_index(drop=True)], axis=1
    )
    if failures:
        examples = ", ".join(form for form, _ in failures.most_common(5))
        notes.append(
            f"Skipped {failures.total():,} verb tokens of no known verb form ({examples})."
        )
    return Verbs(verbs, tuple(notes), speech.name)


def overregularizations(source: Verbs | Speech | PathLike) -> pd.DataFrame:
    """The target children's past forms of irregular verbs, each right or overregularized.

    A row per token: transcript, child, month, lemma, slot, said, overregularized. Errors are
    read from what was said, so `goed [: went]`, a bare `goed` and `wented` all count. Verbs
    like *put* are left out, since their right past cannot be told from a missing one.
    """
    verbs = source if isinstance(source, Verbs) else read_verbs(source)
    tokens = verbs.tokens[verbs.tokens["group"] == "child"]
    keys = list(
        zip(*(tokens[name].tolist() for name in ("lemma", "slot", "form", "said")), strict=True)
    )
    verdicts = {key: _is_overregularized(*key) for key in set(keys)}
    judged = np.array([verdicts[key] is not None for key in keys], dtype=bool)
    wrong = np.array([bool(verdicts[key]) for key in keys], dtype=bool)
    columns = ["transcript", "child", "month", "lemma", "slot", "said"]
    return tokens[columns].assign(overregularized=wrong)[judged].reset_index(drop=True)


def _is_overregularized(lemma: str, slot: str, form: str, said: str) -> bool | None:
    """None for a token that is neither a right irregular past nor an overregularized one."""
    paradigm, said = known_verbs().get(lemma), said.casefold()
    if paradigm is None or slot not in PAST_SLOTS or lemma in paradigm["PAST"]:
        return None
    regular = regular_pasts(lemma)
    irregular = {*paradigm["PAST"], *paradigm["PART"]} - regular
    if said in regular:
        # *Lied* and *shined* are errors only where the transcriber corrected them.
        wrong = form in irregular or regular.isdisjoint(paradigm["PAST"])
        return True if wrong else None
    if said in irregular:
        return False
    return True if any(said in regular_pasts(past) for past in irregular) else None


def _lacks_tense(tag: str, features: str) -> bool:
    """Unlike MOR, Universal annotation gives even a bare form features."""
    return tag == "VERB" and not features


def _slot(tag: str, features: str) -> str | None:
    """The slot that MOR, Universal, Penn or Brown annotation gives; None if not a verb."""
    if _lacks_tense(tag, features):
        return None
    if tag.partition(":")[0] not in _VERB_TAGS:
        found = _TEXT_TAG.match(tag.upper())
        return _TAG_SLOTS[found[1]] if found else None
    if features in _TAG_SLOTS:
        return _TAG_SLOTS[features]
    values = set(re.split(r"[|=]", features.upper()))
    if "PASTP" in values or {"PART", "PAST"} <= values:
        return "PART"
    if values & {"PRESP", "GER", "PART"}:
        return "PROG"
    if "PAST" in values:
        return "PAST"
    return "3SG" if values & {"3S", "S3"} or {"3", "SING"} <= values else "BARE"


def _analyse_kinds(
    kinds: list[tuple[str, str, str, str]], sizes: list[int]
) -> tuple[dict[int, tuple[Inflected, str]], Counter[str]]:
    """Each kind of word that is a verb, with its form; and the forms that fit no verb."""
    verbs = {
        index: (_standard_spelling(word), slot, lemma.casefold())
        for index, (word, tag, lemma, features) in enumerate(kinds)
        if (slot := _slot(tag, features)) and not (tag.endswith("aux") and lemma in _MODALS)
    }
    frequency: Counter[str] = Counter()
    for index, (form, _, _) in verbs.items():
        frequency[form] += sizes[index]
    lemmas = _lemmas_by_form(frequency) if any(not verb[2] for verb in verbs.values()) else {}
    analyses, failures = {}, Counter[str]()
    for index, (form, slot, lemma) in verbs.items():
        if lemma in EXCLUDED_LEMMAS or (not lemma and form in _EXCLUDED_FORMS):
            continue
        if verb := _inflect(lemma or lemmas.get((form, slot), ""), slot, form):
            analyses[index] = verb, form
        else:
            failures[form] += sizes[index]
    return analyses, failures


def _standard_spelling(word: str) -> str:
    form = word.casefold().replace("’", "'")
    return _CONTRACTIONS.get(form) or re.sub("in'$", "ing", form)


def _lemmas_by_form(frequency: Mapping[str, int]) -> dict[tuple[str, str], str]:
    """Of rival lemmas (*routed*: rout or route), the one more often seen bare wins."""
    rivals = defaultdict(list)
    for lemma, paradigm in known_verbs().items():
        for slot, forms in paradigm.items():
            for other in PAST_SLOTS if slot in PAST_SLOTS else [slot]:
                for form in forms:
                    rivals[form, other].append((other != slot, -frequency.get(lemma, 0), lemma))
    return {key: min(ranked)[2] for key, ranked in rivals.items()}


def _inflect(lemma: str, slot: str, form: str) -> Inflected | None:
    if not lemma or lemma in EXCLUDED_LEMMAS:
        return None
    if slot in PAST_SLOTS and form not in regular_pasts(lemma):
        paradigm = _paradigm(lemma)
        fitting = [one for one in (slot, *PAST_SLOTS) if paradigm and form in paradigm[one]]
        if not fitting:
            return None
        slot = fitting[0]
    return Inflected(lemma, slot, inflection_class(lemma, slot, form))


def _paradigm(lemma: str) -> Paradigm | None:
    """A known verb's forms, or those of the longest known verb that ends it (re-wind)."""
    for cut in range(max(len(lemma) - 2, 1)):
        if known := known_verbs().get(lemma[cut:]):
            return {slot: tuple(lemma[:cut] + form for form in known[slot]) for slot in PAST_SLOTS}
    return None


def _mark_unchanged_pasts(
    tokens: pd.DataFrame,
    kind_of: NDArray[np.int64],
    n_kinds: int,
    analyses: dict[int, tuple[Inflected, str]],
) -> NDArray[np.int64]:
    """MOR gives *put* no tense. After *he* or *she*, with no auxiliary before, it is past."""
    utterance = tokens["utterance"]
    tenseless = (tokens["features"] == "ZERO") & (utterance == utterance.shift(1))
    after_subject = tokens["word"].shift(1).isin(["he", "she"])
    governed = tokens["tag"].shift(2).isin(_BEFORE_BARE_FORM) & (utterance == utterance.shift(2))
    past = (tenseless & after_subject & ~governed).to_numpy()
    for kind in set(kind_of[past].tolist()) & set(analyses):
        verb, form = analyses[kind]
        if as_past := _inflect(verb.lemma, "PAST", form):
            analyses[n_kinds + kind] = as_past, form
    moved = past & np.isin(kind_of + n_kinds, list(analyses))
    return np.where(moved, kind_of + n_kinds, kind_of)
