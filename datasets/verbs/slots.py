"""From a corpus's tags and features to the slots of the English verb."""

import re

_ENDING_SLOTS = {"": "BARE", "Z": "3SG", "G": "PROG", "D": "PAST", "N": "PART"}
# Penn's and Brown's VB, and CLAWS's and TreeTagger's VV. CLAWS's VBM, VBR and so on are all *be*.
_TEXT_TAG = re.compile(r"\^?(?:VBP?|VV[0BIP]?|VB([ZGDN])|VV([ZGDN])K?)(?![A-Z])")
_VERB_TAGS = {"v", "part", "cop", "aux", "VERB"}
# Older CHILDES releases tag these as `aux`, not `mod`.
_MODALS = {"can", "could", "may", "might", "must", "shall", "should", "will", "would"}


def lacks_tense(tag: str, features: str) -> bool:
    """Unlike MOR, Universal annotation gives even a bare form features."""
    return tag == "VERB" and not features


def slot_of(tag: str, lemma: str, features: str) -> str | None:
    """The slot that MOR, Universal, Penn, Brown or CLAWS annotation gives; None if not a verb."""
    if lacks_tense(tag, features) or (tag.endswith("aux") and lemma in _MODALS):
        return None
    if tag.partition(":")[0] not in _VERB_TAGS:
        return _slot_of_text_tag(tag.upper())
    if tag == "part" and not features:  # a particle: a participle always has its kind
        return None
    values = set(re.split(r"[|=]", features.upper()))
    if values & {"PASTP", "PERF"} or {"PART", "PAST"} <= values:
        return "PART"
    if values & {"PRESP", "PROG", "GER", "PART"}:
        return "PROG"
    if "PAST" in values:
        return "PAST"
    if values & {"3S", "S3"} or {"3", "SING"} <= values:
        return "3SG"
    return _slot_of_text_tag(features) or "BARE"


def _slot_of_text_tag(tag: str) -> str | None:
    found = _TEXT_TAG.match(tag)
    return _ENDING_SLOTS[found[1] or found[2] or ""] if found else None
