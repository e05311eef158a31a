"""CHAT's %mor tier, with the tags of the MOR program or the Universal ones."""

import re
from functools import lru_cache

from .main_tier import CACHE_SIZE, OTHER_LANGUAGE, Spoken
from .records import Word

_UNIVERSAL_ONLY = ("noun", "verb", "pron", "propn", "intj", "adp", "cconj", "sconj", "punct", "x")
_IN_BOTH = ("adj", "adv", "aux", "det", "num", "part", "sym")
_MOR_ONLY = ("v", "n", "pro", "prep", "co", "cop", "mod", "inf")

# MOR's `part` is a participle, and always has features.
_UNIVERSAL_TAG = re.compile(rf"[\s~](?:(?:{'|'.join(_UNIVERSAL_ONLY)})\||part\|\w+\s)")
# Today's transcripts keep MOR's tags for special forms, such as n:let for a letter.
_MOR_TAG = re.compile(rf"[\s~](?!n:let)(?:{'|'.join(_MOR_ONLY)})[|:]")
RIVAL_ANALYSES = re.compile(r"\^[^\s|]*\|")

_MOR_PARTICIPLE = re.compile(r"[&-](?:PASTP|PRESP|PERF|PROG|PP)\b")
_ITEM = re.compile(r"((?:[^|#]+#)*)([^|]*)\|(.*)")
_LEMMA_AND_FEATURES = re.compile(r"(.?[^&=-]*)([^=]*)")
_COMPOUND_TAG = re.compile(r"\+[^|+]*\|")
_PRECLITIC = re.compile(r"(?<=')(?=.)")
_ELIDED = re.compile(r"(?:[cdjlmnst]|\w*qu)'", re.IGNORECASE)
_ENCLITIC = re.compile(r"(?<=.)(?=n't$)|(?<=.)(?='(?!t$))", re.IGNORECASE)
_PUNCTUATION = {"cm", "beg", "end", "bq", "eq", "bq2", "eq2"}
_UNINTELLIGIBLE = re.compile(r"(?:unk|\?)\|(?:xxx?|yyy?|www)")


def scheme_of(text: str) -> tuple[bool, bool]:
    """Whether a transcript's tags are mostly Universal, and whether it has both kinds."""
    if not _MOR_TAG.search(text):
        return bool(_UNIVERSAL_TAG.search(text)), False
    # Looking for the commonest tags as plain strings is much quicker than the search.
    mixed = any(tag in text for tag in ("noun|", "verb|", "pron|", "intj|"))
    return mixed and is_universal(text, otherwise=True), mixed


def is_universal(tier: str, otherwise: bool) -> bool:
    """Whether most of the tags that belong to only one scheme are Universal."""
    lead = len(_UNIVERSAL_TAG.findall(tier)) - len(_MOR_TAG.findall(tier))
    return lead > 0 if lead else otherwise


@lru_cache(CACHE_SIZE)
def is_word_item(item: str) -> bool:
    """Whether the item is for a word that was said, and not an omitted one or punctuation."""
    tag, _, lemma = item.partition("|")
    if tag in _PUNCTUATION or (tag == "punct" and lemma in _PUNCTUATION):
        return False
    if is_omitted_item(item) or _UNINTELLIGIBLE.fullmatch(item):
        return False
    # A tagger may give a mark any tag and features, as in intj|‡ or noun|„-Acc.
    return any(map(str.isalnum, lemma[:1] + lemma[1:].partition("-")[0]))


def is_omitted_item(item: str) -> bool:
    """Whether the item is for a word that was left out, as in `0det|the` or `det|0the`."""
    return "|" in item and (item[0] == "0" or bool(re.match(r"[^|]*\|0[^\W\d]", item)))


def analyse(
    spoken: Spoken, item: str, universal: bool, languages: tuple[str, str]
) -> tuple[Word, ...]:
    """The word, or its host and clitics where apostrophes or tildes show how to split it.

    `languages` are the utterance's own, and that of a word marked only as foreign.
    """
    if not spoken.word:
        return ()
    *before, rest = re.split(r"\$(?=[^|]*\|)", item.rstrip(".?!"))
    host, *after = rest.split("~")
    parts = [*before, host, *after]
    forms, saids = (_split(one, len(parts), bool(before)) for one in (spoken.word, spoken.said))
    if len(forms) == 1:
        parts = [host]
    if len(saids) != len(forms):
        saids = list(forms)
        saids[len(before) if len(forms) > 1 else 0] = spoken.said
    language = languages[1] if spoken.language == OTHER_LANGUAGE else spoken.language
    return tuple(
        Word(form, *_describe(part, form, universal), said, language or languages[0])
        for form, part, said in zip(forms, parts, saids, strict=True)
    )


def _split(word: str, pieces: int, preclitic: bool) -> list[str]:
    """The word in that many pieces, or else whole."""
    if "~" in word:
        forms = word.split("~")
    else:
        forms = (_PRECLITIC if preclitic or _ELIDED.match(word) else _ENCLITIC).split(word)
    return forms if len(forms) == pieces and all(forms) else [word.replace("~", "")]


def _describe(part: str, form: str, universal: bool) -> tuple[str, str, str]:
    """The tag, the lemma and the features."""
    found = _ITEM.match(_COMPOUND_TAG.sub("+", part).replace("|+", "|"))
    if not found:
        return "?", part, ""
    prefixes, tag, rest = found.groups()
    if tag in _UNIVERSAL_ONLY or (
        universal and tag in _IN_BOTH and not _MOR_PARTICIPLE.search(rest)
    ):
        # Here = is no gloss: it joins a compound (maja=uks), or a feature to its value.
        tag, (lemma, *features) = tag.upper(), re.split(r"(?<=.)[&-]", rest)
        while features and "-" in form and _goes_on(lemma, features[0], form):
            lemma += "-" + features.pop(0)
    else:
        lemma, ending = _LEMMA_AND_FEATURES.findall(rest)[0]
        features = re.split("[&-]", ending)
    return tag, prefixes.replace("#", "") + lemma, "|".join(filter(None, features))


def _goes_on(lemma: str, following: str, form: str) -> bool:
    """Whether a hyphen is inside the lemma, as in merry-go-round, and not before a feature."""
    return form.startswith(f"{lemma}-{following[:2]}") and following.islower()
