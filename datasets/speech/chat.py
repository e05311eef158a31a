"""CHAT transcripts: the main tier aligned with %mor, keeping what was really said."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from itertools import chain

from ..errors import InputError
from . import mor_tier
from .main_tier import CACHE_SIZE, Coverage, Spoken, precode_language, spoken_words
from .participants import HEADERS, Participants, Setting
from .records import UNREADABLE_AGE, Skip, Transcript, Utterance, Word

SIGNATURE = re.compile(r"^(?:@Begin|@Participants:|\*[^\s:]+:\t|%mor:)", re.MULTILINE)

_TIER = r"(.*(?:\n[ \t].*)*)"
_INDENTED_TIER = re.compile(r"\n[ \t]+(?=[*%@]\w+:\s|@Begin|@End)")
_TAGGED_TIERS = ("mor", "umor", "xmor", "MOR")


def parse_chat(text: str, name: str) -> Transcript:
    """The utterances whose words and %mor items pair off one to one."""
    text = _INDENTED_TIER.sub("\n", text)
    tier = next((tier for tier in _TAGGED_TIERS if f"\n%{tier}:" in text), None)
    if tier is None:
        raise InputError("it has no %mor tier")
    # The schemes share some tags, and `part` is a participle in one and a particle in the other.
    universal, mixed = mor_tier.scheme_of(text)
    utterances: list[Utterance] = []
    problems: list[tuple[int, str, str]] = []
    people, settings, languages = Participants(), dict[str, Setting](), ("", "und")
    for found in _entries(tier).finditer(text):
        speaker, main, mor, header, value = found.groups("")
        if header:
            people = Participants() if header.casefold() == "begin" else people
            unreadable = people.unreadable_ages()
            people.read(header, value)
            if people.unreadable_ages() not in ([], unreadable):
                problems.append((found.start(), "age", UNREADABLE_AGE))
            settings, languages = {}, people.languages()
            continue
        pairs = _aligned(main, mor)
        if isinstance(pairs, str):
            problems.append((found.start(), "utterance", pairs))
            continue
        scheme = mor_tier.is_universal(f" {mor}", universal) if mixed else universal
        own = people.languages(precode_language(main)) if "[-" in main else languages
        if words := list(chain.from_iterable(map(_analyser(scheme, own), *pairs))):
            if speaker not in settings:
                settings[speaker] = people.setting(speaker)
            utterances.append(Utterance(words, *settings[speaker]))
    return Transcript(name, utterances, list(_skips(problems, text, name)), "CHAT")


@cache
def _entries(tier: str) -> re.Pattern[str]:
    """An utterance with its tier of tags, or a header that matters."""
    between = rf"(?:\n+(?:%(?!{tier}:)|@Comment).*(?:\n[ \t].*)*)*"
    utterance = rf"\*([^\s:]+) ?:{_TIER}{between}(?:\n+%{tier}:{_TIER})?"
    return re.compile(rf"^(?:{utterance}|@((?i:{HEADERS}))(?::|[ \t]*$){_TIER})", re.MULTILINE)


@lru_cache(16)
def _analyser(
    universal: bool, languages: tuple[str, str]
) -> Callable[[Spoken, str], tuple[Word, ...]]:
    """Most pairs of a word and an item come again and again, so each is analysed once."""
    analyse = partial(mor_tier.analyse, universal=universal, languages=languages)
    return lru_cache(CACHE_SIZE)(analyse)


def _aligned(main: str, mor: str) -> tuple[list[Spoken], list[str]] | str:
    """The words and their items, or the reason why they cannot be paired."""
    if "^" in mor and mor_tier.RIVAL_ANALYSES.search(mor):
        return "its %mor tier has rival analyses joined by ^, which CLAN's POST chooses among"
    spoken, items = spoken_words(main), list(filter(mor_tier.is_word_item, mor.split()))
    if len(spoken) > len(items):
        spoken = spoken_words(main, Coverage.NARROW)
    elif len(spoken) < len(items):
        spoken = spoken_words(main, Coverage.WIDE)
        items = [
            one
            for one in mor.split()
            if mor_tier.is_word_item(one) or mor_tier.is_omitted_item(one)
        ]
    if len(spoken) == len(items):
        return spoken, items
    return "its words and its %mor tier are misaligned" if mor else "it has no %mor tier"


def _skips(problems: list[tuple[int, str, str]], text: str, name: str) -> Iterator[Skip]:
    line, counted_to = 1, 0
    for start, unit, reason in problems:
        line += text.count("\n", counted_to, start)
        counted_to = start
        yield Skip(name, line, unit, reason)
