"""Which verb a form belongs to, and whether it is an overregularized past."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from .inflection import PAST_SLOTS, SLOTS, Inflected, inflection_class, regular_pasts
from .lexicon import Paradigm, known_verbs

EXCLUDED_LEMMAS = frozenset({"be", "have", "do"})
EXCLUDED_FORMS = frozenset(
    "be am is are was were been being ai s 's 'm 're have has had having 've 'd "  # noqa: SIM905
    "do does did done doing".split()
)

_CONTRACTIONS = {"gonna": "going", "gotta": "got", "wanna": "want", "let's": "let"}
# The table allows these -ed for senses that a child hardly means, as in "flied out" or "teared up".
_RARELY_REGULAR = ("bend", "fly", "grind", "hang", "tear", "wake", "wind")
_JOINER = re.compile(r"[+_–-]")


def standard_spelling(word: str) -> str:
    """The word in small letters, with *gonna* as *going* and *singin'* as *singing*."""
    form = word.casefold().replace("’", "'")
    return _CONTRACTIONS.get(form) or re.sub("in'$", "ing", form)


def lemmas_by_form(frequency: Mapping[str, int]) -> dict[tuple[str, str], str]:
    """Of rival lemmas (*routed*: rout or route), the one more often seen bare wins."""
    rivals = defaultdict(list)
    for lemma, paradigm in known_verbs().items():
        for slot, forms in paradigm.items():
            for other in PAST_SLOTS if slot in PAST_SLOTS else [slot]:
                for form in forms:
                    rivals[form, other].append((other != slot, -frequency.get(lemma, 0), lemma))
    return {key: min(ranked)[2] for key, ranked in rivals.items()}


def inflect(lemma: str, slot: str, form: str) -> Inflected | None:
    """The verb in the slot that its form shows, or None if English has no such form of it."""
    if not lemma or lemma in EXCLUDED_LEMMAS:
        return None
    if slot in PAST_SLOTS:
        fitting = [slot] if form in regular_pasts(lemma) else _irregular_slots(lemma, form)
    elif known := known_verbs().get(lemma):
        # Taggers go by the subject, and call the verb of "he go" 3SG. *Gimme* fits no slot.
        fitting = [one for one in SLOTS if form in known[one]] or regular_slots(lemma, form)
        fitting = fitting or [slot]
    else:
        fitting = regular_slots(lemma, form)
    if not fitting:
        return None
    if slot not in fitting:
        slot = "PART" if slot == "PROG" and "PART" in fitting else fitting[0]
    return Inflected(lemma, slot, inflection_class(lemma, slot, form))


def regular_slots(lemma: str, form: str) -> list[str]:
    """The slots in which a regular verb, real or made up, has this form."""
    lemma, form = _JOINER.sub("", lemma) or lemma, _JOINER.sub("", form)
    if form == lemma:
        return ["BARE"]
    if form in (f"{lemma}s", f"{lemma}es", f"{lemma[:-1]}ies"):
        return ["3SG"]
    stems = lemma, lemma.removesuffix("e"), lemma + lemma[-1], f"{lemma}k", f"{lemma[:-2]}y"
    if any(form in (f"{stem}ing", f"{stem}in") for stem in stems):
        return ["PROG"]
    return list(PAST_SLOTS) if form in regular_pasts(lemma) else []


def is_overregularized(lemma: str, form: str, said: str) -> bool | None:
    """None for a token that is neither a right irregular past nor an overregularized one."""
    paradigm = known_verbs().get(lemma)
    if paradigm is None or lemma in paradigm["PAST"]:
        return None
    regular, irregular = regular_pasts(lemma), _irregular_pasts(lemma)
    for word in said_words(said):
        if word in regular:
            # *Lied* and *shined* are errors only where the transcriber corrected them.
            allowed = lemma not in _RARELY_REGULAR and not regular.isdisjoint(paradigm["PAST"])
            return None if allowed and form not in irregular else True
        if word in irregular:
            return False
        if any(word in regular_pasts(past) for past in irregular):
            return True
    return None


def said_words(said: str) -> list[str]:
    """The parts of *falled+down*. Old transcripts write *goed* as *go-ed*."""
    return list(map(standard_spelling, re.split("[+_]", said.replace("-ed", "ed"))))


@cache
def verbs_by_error() -> Mapping[str, tuple[str, ...]]:
    """For each form like *goed* or *wented*, the irregular verbs that it may be an attempt at."""
    verbs = defaultdict(list)
    for lemma in sorted(known_verbs().keys() - EXCLUDED_LEMMAS):
        for stem in (lemma, *pasts) if (pasts := _irregular_pasts(lemma)) else ():
            for error in regular_pasts(stem):
                # *Singed* is sing + ed before it is anything else, and *maked* is make + d.
                verbs[error].append((stem != lemma, error != f"{stem}ed", lemma))
    return {error: tuple(one[2] for one in sorted(ranked)) for error, ranked in verbs.items()}


@cache
def known_forms() -> Mapping[str, frozenset[str]]:
    """For each slot, the forms of all known verbs."""
    paradigms = known_verbs().values()
    return {slot: frozenset(form for one in paradigms for form in one[slot]) for slot in SLOTS}


def _irregular_pasts(lemma: str) -> set[str]:
    paradigm = known_verbs()[lemma]
    return {*paradigm["PAST"], *paradigm["PART"]} - regular_pasts(lemma)


def _irregular_slots(lemma: str, form: str) -> list[str]:
    paradigm = _paradigm(lemma)
    return [slot for slot in PAST_SLOTS if paradigm and form in paradigm[slot]]


def _paradigm(lemma: str) -> Paradigm | None:
    """A known verb's forms, or those of the longest known verb that ends it (re-wind)."""
    for cut in range(max(len(lemma) - 2, 1)):
        if known := known_verbs().get(lemma[cut:]):
            return {slot: tuple(lemma[:cut] + form for form in known[slot]) for slot in PAST_SLOTS}
    return None
