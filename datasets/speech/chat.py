"""CHAT transcripts: the main tier aligned with %mor, keeping what was really said."""

import re
from functools import lru_cache

from ..errors import InputError
from .records import Skip, Transcript, Utterance, Word, age_in_months

SIGNATURE = re.compile(r"^(?:@Begin|@Participants:|\*[^\s:]+:\t)", re.MULTILINE)

Spoken = tuple[str, str]
"""A word as said, and as the transcriber corrected it."""

_TIER = r"(.*(?:\n[ \t].*)*)"
_UTTERANCE = re.compile(
    rf"^\*([^\s:]+):{_TIER}(?:\n+(?!%mor:)%.*(?:\n[ \t].*)*)*(?:\n+%mor:{_TIER})?", re.MULTILINE
)
_HEADER = re.compile(rf"^@(ID|Participants|Age of \w+):{_TIER}", re.MULTILINE)
_BULLET = re.compile(r"\x15[^\x15]*\x15")
_PIECE = re.compile(r"\[[^\]]*\]|\+<|[<>]|[^\s\[<>]+")
_NOT_IN_SPELLING = re.compile(r"@.*|\$.*|\(\.+\)|↫[^↫]*↫|[():^“”\"‹›⌈⌉⌊⌋↑↓ˈˌ≠,.?!;\x01\x02]")
_MOR = re.compile(r"((?:[^|#]+#)*)([^|]*)\|(.[^&=-]*)([^=]*)")
_COMPOUND_TAG = re.compile(r"\+[^|+]*\|")
_UNIVERSAL_TAG = re.compile(r"[\s~](?:noun|verb|pron|propn|intj)\|")
_OLD_TAG = re.compile(r"(?<![^\s~])(?:v|n|pro)[|:]")
_PRECLITIC = re.compile(r"(?<=['’])(?=.)")
_ELIDED = re.compile(r"(?:[cdjlmnst]|\w*qu)['’]")
_ENCLITIC = re.compile(r"(?<=.)(?=n['’]t$)|(?<=.)(?=['’](?!t$))")

_NOT_ANALYSED = {"[/]", "[//]", "[///]", "[/-]", "[/?]", "[e]"}
_UNINTELLIGIBLE = {"xxx", "yyy", "www", "xx", "yy"}
_PUNCTUATION_TAGS = {"cm", "beg", "end", "bq", "eq", "bq2", "eq2", "punct"}
_CACHE_SIZE = 2**18


def parse_chat(text: str, name: str) -> Transcript:
    """The utterances whose words and %mor items pair off one to one."""
    if "\n%mor:" not in text:
        raise InputError("it has no %mor tier")
    roles, child, month = _participants(text)
    # Newer CHILDES releases use the Universal tags, whose `part` is a particle, not a participle.
    universal = bool(_UNIVERSAL_TAG.search(text))
    utterances, skipped = [], []
    line, counted_to = 1, 0
    for found in _UTTERANCE.finditer(text):
        speaker, main, mor = found.groups()
        spoken = _spoken_words(main)
        items = list(filter(_is_word_item, mor.split())) if mor else []
        if len(items) != len(spoken):
            line += text.count("\n", counted_to, found.start())
            counted_to = found.start()
            reason = "its words and its %mor tier are misaligned" if mor else "it has no %mor tier"
            skipped.append(Skip(name, line, "utterance", reason))
        elif items:
            words: list[Word] = []
            is_universal = universal and not _OLD_TAG.search(mor)
            for word, item in zip(spoken, items, strict=True):
                words += _analyse(word, item, is_universal)
            utterances.append(Utterance(words, speaker, roles.get(speaker, ""), child, month))
    return Transcript(name, utterances, skipped, "CHAT")


def _participants(text: str) -> tuple[dict[str, str], str, int | None]:
    """Each speaker's role, and the target child's name and age."""
    roles, names, ages = {}, {}, {}
    for header, value in _HEADER.findall(text):
        if header == "Participants":
            for parts in map(str.split, value.split(",")):
                if len(parts) > 1:
                    roles[parts[0]], names[parts[0]] = parts[-1], " ".join(parts[1:-1])
        elif header != "ID":
            ages[header.split()[-1]] = value
        elif len(fields := [field.strip() for field in value.split("|")]) > 7:
            ages[fields[2]] = fields[3]
            roles[fields[2]] = fields[7] or roles.get(fields[2], "")
    targets = [code for code, role in roles.items() if role.casefold() == "target_child"]
    target = "CHI" if "CHI" in targets or not targets else targets[0]
    roles[target] = "Target_Child"
    return roles, names.get(target, ""), age_in_months(ages.get(target, ""))


def _spoken_words(main: str) -> list[Spoken]:
    """The words that %mor analyses: no retracings, fillers, pauses or punctuation."""
    if "\x15" in main:
        main = _BULLET.sub(" ", main)
    if "[" not in main and "<" not in main:
        return list(filter(None, map(_spoken, main.split())))
    words: list[Spoken] = []
    open_groups: list[int] = []
    scope = 0  # where the word or <group> that a [code] applies to starts
    for piece in _PIECE.findall(main):
        if piece == "<":
            open_groups.append(len(words))
        elif piece == ">":
            scope = open_groups.pop() if open_groups else scope
        elif piece in _NOT_ANALYSED:
            del words[scope:]
        elif piece.startswith("[: "):
            meant = [word for word, _ in filter(None, map(_spoken, piece[3:-1].split()))]
            said = [word for word, _ in words[scope:]]
            words[scope:] = zip(said if len(said) == len(meant) else meant, meant, strict=True)
        elif piece[0] != "[":
            scope = len(words)
            if word := _spoken(piece):
                words.append(word)
    return words


@lru_cache(_CACHE_SIZE)
def _spoken(piece: str) -> Spoken | None:
    word = _NOT_IN_SPELLING.sub("", piece)
    if word[:1] in "&+0#" or word in _UNINTELLIGIBLE or not any(map(str.isalnum, word)):
        return None
    return word, word


@lru_cache(_CACHE_SIZE)
def _is_word_item(item: str) -> bool:
    tag, bar, _ = item.partition("|")
    return bool(bar) and tag not in _PUNCTUATION_TAGS and not tag.startswith("0")


@lru_cache(_CACHE_SIZE)
def _analyse(spoken: Spoken, item: str, universal: bool) -> tuple[Word, ...]:
    """The word, or its host and clitics where apostrophes show how to split it."""
    said, word = spoken
    *before, rest = item.split("$")
    host, *after = rest.split("~")
    parts = [*before, host, *after]
    forms = [word]
    if len(parts) > 1:
        forms = (_PRECLITIC if before or _ELIDED.match(word) else _ENCLITIC).split(word)
        if len(forms) != len(parts):
            forms, parts = [word], [host]
    words = []
    for form, part in zip(forms, parts, strict=True):
        pieces = _MOR.match(_COMPOUND_TAG.sub("+", part).replace("|+", "|"))
        prefixes, tag, lemma, features = pieces.groups() if pieces else ("", "?", part, "")
        words.append(
            Word(
                form,
                tag.upper() if universal else tag,
                prefixes.replace("#", "") + lemma,
                features.replace("&", "-").strip("-").replace("-", "|"),
                said if len(forms) == 1 else form,
            )
        )
    return tuple(words)
