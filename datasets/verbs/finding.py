"""Find the English verbs among tagged words, including those that the tagger missed."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import forms
from .inflection import PAST_SLOTS, Inflected, inflection_class
from .lexicon import known_verbs
from .slots import lacks_tense, slot_of

_DESCRIPTION = ["word", "tag", "lemma", "features"]
_BEFORE_BARE_FORM = ("mod", "aux", "neg", "AUX")
_BEFORE_PARTICIPLE = ("have", "be", "get")
_ENGLISH_CODES = ("eng", "en")
_INVENTED_TAGS = ("neo", "chi")
# Quoted, foreign, sung or meaningless: a word with such a tag is no attempt at a past tense.
_NOT_USED_TAGS = ("meta", "l2", "bab", "on", "wplay", "sing", "test", "n:let")
_NAME_TAGS = ("n:prop", "propn", "nnp")

Analysis = tuple[Inflected, str]
"""A verb, and its form in standard spelling."""


class _Tagged(NamedTuple):
    form: str
    slot: str
    lemma: str


class FoundVerbs:
    """The verbs of `Speech.tokens`. Words that are described alike are one kind, analysed once.

    `kind_of` has each token's kind, and `analyses` has the kinds that are English verbs.
    """

    def __init__(self, tokens: pd.DataFrame) -> None:
        self._tokens = tokens
        groups = tokens.groupby(_DESCRIPTION, observed=True, sort=False).ngroup()
        self.kind_of: NDArray[np.int64] = groups.to_numpy(copy=True)
        first = tokens.drop_duplicates(_DESCRIPTION)[_DESCRIPTION]
        self._kinds: list[tuple[str, str, str, str]] = list(first.itertuples(False, None))
        self._n_kinds = len(self._kinds) + 1
        self._set_aside = len(self._kinds)
        self._tagged = self._tagged_verbs()
        self.analyses: dict[int, Analysis] = {
            kind: (verb, form)
            for kind, (form, slot, lemma) in self._tagged.items()
            if (verb := forms.inflect(lemma, slot, form))
        }
        foreign = self._in_another_language()
        self._foreign = tokens.loc[foreign & self._are(self._tagged), "transcript"]
        self.kind_of[foreign] = self._set_aside
        self._mark_unchanged_pasts()
        self._recover_errors((tokens["group"] == "child").to_numpy() & ~foreign)

    def notes(self) -> list[str]:
        """A sentence for each reason why words tagged as verbs were left out."""
        sizes = np.bincount(self.kind_of, minlength=self._n_kinds).tolist()
        notes = []
        untensed = (lacks_tense(tag, features) for _, tag, _, features in self._kinds)
        if count := sum(size for size, lacks in zip(sizes, untensed, strict=False) if lacks):
            notes.append(
                f"Skipped {count:,} verb tokens with neither features nor a Penn tag, since VERB "
                "alone gives no tense."
            )
        if len(self._foreign):
            notes.append(
                f"Skipped {len(self._foreign):,} verb tokens of speech that is not English, to "
                f"judge by its verbs (first: {self._foreign.iloc[0]})."
            )
        failures = Counter[str]()
        for kind, verb in self._tagged.items():
            if sizes[kind] and kind not in self.analyses and not _is_excluded(verb):
                failures[verb.form] += sizes[kind]
        if failures:
            examples = ", ".join(form for form, _ in failures.most_common(5))
            notes.append(
                f"Skipped {failures.total():,} verb tokens of no known verb form ({examples})."
            )
        return notes

    def _are(self, kinds: Any) -> NDArray[np.bool_]:
        """Whether each token is of one of these kinds."""
        chosen = np.zeros(self._n_kinds, bool)
        chosen[list(kinds)] = True
        return chosen[self.kind_of]

    def _reanalyse(self, rows: Any, verb: Inflected, form: str) -> None:
        self.kind_of[rows] = self._n_kinds
        self.analyses[self._n_kinds] = verb, form
        self._n_kinds += 1

    def _tagged_verbs(self) -> dict[int, _Tagged]:
        """The kinds that are tagged as verbs, with lemmas from the table where they have none."""
        verbs = {
            kind: _Tagged(forms.standard_spelling(word), slot, lemma.casefold())
            for kind, (word, tag, lemma, features) in enumerate(self._kinds)
            if (slot := slot_of(tag, lemma, features))
        }
        missing = [kind for kind, verb in verbs.items() if _needs_lemma(verb)]
        if missing:
            sizes, frequency = np.bincount(self.kind_of).tolist(), Counter[str]()
            for kind, verb in verbs.items():
                frequency[verb.form] += sizes[kind]
            lemmas = forms.lemmas_by_form(frequency)
            for kind in missing:
                form, slot, lemma = verbs[kind]
                verbs[kind] = _Tagged(form, slot, lemmas.get((form, slot), lemma))
        return verbs

    def _in_another_language(self) -> NDArray[np.bool_]:
        """Whether each token is in a transcript, or one language of it, with mostly foreign verbs.

        Headers alone will not do, since most formats have none and some are wrong. A bare form
        that is not in the table could be in any language, and counts as the corpus's others do.
        """
        signs = {kind: _english_sign(verb) for kind, verb in self._tagged.items()}
        is_verb = self._are(signs)
        english, unsure = (self._are(k for k in signs if signs[k] is one) for one in (True, None))
        languages, transcripts = (self._tokens[name].array for name in ("language", "transcript"))
        language = languages.codes.astype(np.int64)
        share = np.bincount(language, english) / np.bincount(language, is_verb).clip(1)
        share[np.flatnonzero(languages.categories.isin(_ENGLISH_CODES))] = 1
        part = language * len(transcripts.categories) + transcripts.codes
        votes = np.bincount(part, english + unsure * share[language])
        foreign: NDArray[np.bool_] = (2 * votes < np.bincount(part, is_verb))[part]
        return foreign

    def _mark_unchanged_pasts(self) -> None:
        """MOR gives *put* no tense. After *he* or *she*, with no auxiliary before, it is past."""
        tokens, utterance = self._tokens, self._tokens["utterance"]
        tenseless = (tokens["features"] == "ZERO") & (utterance == utterance.shift(1))
        after_subject = tokens["word"].shift(1).isin(["he", "she", "He", "She"])
        governed = tokens["tag"].shift(2).isin(_BEFORE_BARE_FORM) & (
            utterance == utterance.shift(2)
        )
        rows = np.flatnonzero(tenseless & after_subject & ~governed)
        for kind in sorted(set(self.kind_of[rows].tolist()) & set(self.analyses)):
            verb, form = self.analyses[kind]
            if as_past := forms.inflect(verb.lemma, "PAST", form):
                self._reanalyse(rows[self.kind_of[rows] == kind], as_past, form)

    def _recover_errors(self, by_child: NDArray[np.bool_]) -> None:
        """Taggers do not know *falled*, and call it a neologism, a noun or a verb "to falled"."""
        if not by_child.any():
            return
        tokens, errors = self._tokens, forms.verbs_by_error()
        said = tokens["said"].array
        suspect = np.array([any(map(errors.get, forms.said_words(one))) for one in said.categories])
        rows = np.flatnonzero(by_child & suspect[said.codes])
        utterance = tokens["utterance"].to_numpy()
        governed = tokens["lemma"].take(rows - 1).isin(_BEFORE_PARTICIPLE).to_numpy()
        governed = governed & (utterance[rows - 1] == utterance[rows]) & (rows > 0)
        found: dict[Analysis, list[int]] = {}
        for row, own, after_auxiliary in zip(rows.tolist(), said[rows], governed, strict=True):
            kind = int(self.kind_of[row])
            if kind >= self._set_aside:
                continue
            word, tag, _, _ = self._kinds[kind]
            tagged = self._tagged.get(kind)
            slot = tagged.slot if tagged and tagged.slot in PAST_SLOTS else None
            if not (attempt := _attempt(own, word, tag.casefold(), slot is not None)):
                continue
            lemma, form = attempt
            before = self.analyses.get(kind)
            if before and before[0].lemma == lemma and before[0].slot in PAST_SLOTS:
                continue
            slot = slot or ("PART" if after_auxiliary else "PAST")
            verb = forms.inflect(lemma, slot, form)
            verb = verb or Inflected(lemma, slot, inflection_class(lemma, slot, form))
            found.setdefault((verb, form), []).append(row)
        for analysis, own_rows in found.items():
            self._reanalyse(own_rows, *analysis)


def _is_excluded(verb: _Tagged) -> bool:
    return verb.lemma in forms.EXCLUDED_LEMMAS if verb.lemma else verb.form in forms.EXCLUDED_FORMS


def _needs_lemma(verb: _Tagged) -> bool:
    """A tagger that cannot find the lemma of a past, such as *fell*, repeats the form."""
    form, slot, lemma = verb
    if _is_excluded(verb):
        return False
    return not lemma or (
        form == lemma and slot in PAST_SLOTS and not forms.inflect(lemma, slot, form)
    )


def _english_sign(verb: _Tagged) -> bool | None:
    """Whether a word that is tagged as a verb looks English; None if nothing shows."""
    if _is_excluded(verb) or verb.lemma in known_verbs() or verb.form in forms.verbs_by_error():
        return True
    slots = forms.regular_slots(verb.lemma, verb.form) if verb.lemma else []
    return None if slots == ["BARE"] else bool(slots)


def _attempt(said: str, word: str, tag: str, tagged_past: bool) -> tuple[str, str] | None:
    """The irregular verb that a child's word overregularizes, and the form to list it under."""
    if tag in _NOT_USED_TAGS or (tag in _NAME_TAGS and said[0].isupper()):
        return None
    known, meant = forms.known_forms(), forms.said_words(word)
    for error in forms.said_words(said):
        for lemma in forms.verbs_by_error().get(error, ()):
            paradigm = known_verbs()[lemma]
            if error not in meant:  # The transcriber corrected it, and so names the verb.
                slots = [slot for slot, own in paradigm.items() if not set(own).isdisjoint(meant)]
                pasts = [one for one in meant if one in (*paradigm["PAST"], *paradigm["PART"])]
                form = pasts[0] if pasts else error
                if slots and forms.is_overregularized(lemma, form, error):
                    return lemma, form
            elif forms.is_overregularized(lemma, error, error):
                # *Seed* and *sawed* are words too, so they need a further sign.
                slots = list(PAST_SLOTS if tagged_past else known)
                if tag in _INVENTED_TAGS or not any(error in known[slot] for slot in slots):
                    return lemma, error
    return None
