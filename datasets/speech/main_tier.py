"""CHAT's main tier: the words of an utterance, without the marks around and inside them."""

import re
from enum import Enum
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

CACHE_SIZE = 2**18
OTHER_LANGUAGE = "@s"
"""Stands for the language of a word that is marked as foreign, with no code."""

_BULLET = re.compile(r"\x15[^\x15]*\x15|[•·]\d+_\d+[•·]")
_OPENER_OF = {">": "<", "›": "‹", "〕": "〔", "”": "“"}
_OPENERS = frozenset(_OPENER_OF.values())
_PIECE = re.compile(r"\[[^\]]*\]|\+<|[<>‹›〔〕“”]|[^\s\[<>‹›〔〕“”]+")
_PRECODE = re.compile(r"\[-\s+(\w+)\s*\]")
_REPLACEMENT = re.compile(r"\[:(?![:=])([^\]]*)")
_NOT_ANALYSED = {"[/]", "[//]", "[///]", "[/-]", "[/?]", "[//?]", "[e]"}

_PAUSE = r"\((?:\.+|[\d:]*\d\.\d*)\)"
_LINKER_OR_TERMINATOR = r'^\+[\^",+≈≋]|\+[/"]*[.?!]+$'
_BETWEEN_WORDS = re.compile(rf"{_LINKER_OR_TERMINATOR}|[,;‡„←→↖↗↘↙⇗⇘≈≋∞≡]")
_VOICE = "⁇§⁎°∆∇∬∮▁▔◉☺♋Ϋ⁑↑↓↻≠∙∾⤆⤇Ἡ"  # conversation analysis: pitch, pace, loudness and the like
_MARKS = re.compile(
    rf'{_PAUSE}|↫[^↫]*↫|[⌈⌉⌊⌋][2-9]?|[{_VOICE}:^ˈˌ‹›〔〕“”"‘.?!\\\x01-\x04\x07\x08]'
)
_SUFFIX = re.compile(r"@[a-z]*(?::[^@$]*)?|\$.*")  # special form, language, part of speech
_LANGUAGE = re.compile(r"@s(?![a-z])(?::([a-z+&]+))?")
_SHORTENING_OR_PREFIX = re.compile(r"[()#]")
_UNINTELLIGIBLE = re.compile(r"(?i:xxx|yyy|www)|xx|yy")
_JOINERS = "+_-"


class Coverage(Enum):
    """How a tagger may depart from giving a %mor item to each word that was said."""

    NARROW = "not words in parentheses, nor those excluded by @x"
    WIDE = "also omitted words and @fp fillers"


class Spoken(NamedTuple):
    """A word as the transcriber corrected it, and as said. Both are empty for an omitted one."""

    word: str
    said: str
    language: str = ""


def precode_language(main: str) -> str:
    """The language that `[- spa]` gives a whole utterance, or ""."""
    found = _PRECODE.search(main)
    return found[1] if found else ""


def spoken_words(main: str, coverage: Coverage | None = None) -> list[Spoken]:
    """The words that %mor analyses: no retracings, fillers, pauses, events or punctuation.

    >>> [one.said for one in spoken_words("<I go> [//] &-uh °it (1.5) goed [: went]° +...")]
    ['it', 'goed']
    """
    if "\x15" in main or "•" in main or "·" in main:
        main = _BULLET.sub(" ", main)
    words_of = _usual_words if coverage is None else lambda one: _words(one, coverage)
    if "[" not in main and "<" not in main:
        return list(chain.from_iterable(map(words_of, main.split())))
    words: list[Spoken] = []
    starts: dict[str, list[int]] = {}
    scope = 0  # where the word or group that a [code] applies to starts
    for piece in _PIECE.findall(main):
        if piece in _OPENERS:
            starts.setdefault(piece, []).append(len(words))
        elif piece in _OPENER_OF:
            if open_groups := starts.get(_OPENER_OF[piece]):
                scope = open_groups.pop()
        elif piece[0] != "[":
            scope = len(words)
            words += words_of(piece)
        elif piece in _NOT_ANALYSED:
            del words[scope:]
        elif replacement := _REPLACEMENT.match(piece):
            meant = [word for one in replacement[1].split() for word in words_of(one)]
            words[scope:] = _replaced(words[scope:], meant)
    return words


@lru_cache(CACHE_SIZE)
def _usual_words(piece: str) -> tuple[Spoken, ...]:
    return _words(piece, None)


def _words(piece: str, coverage: Coverage | None) -> tuple[Spoken, ...]:
    """The words of a run of characters: usually one, but `yes,please` has two."""
    return tuple(filter(None, (_word(one, coverage) for one in _BETWEEN_WORDS.split(piece))))


def _word(written: str, coverage: Coverage | None) -> Spoken | None:
    bare = _MARKS.sub("", _SUFFIX.sub("", written)).replace("’", "'")
    if bare[:1] in "&+#" or not any(map(str.isalnum, bare)) or _UNINTELLIGIBLE.fullmatch(bare):
        return None
    suffixes = _SUFFIX.findall(written)
    if bare[0] == "0" or "@fp" in suffixes:
        return Spoken("", "") if coverage is Coverage.WIDE and bare != "0" else None
    if coverage is Coverage.NARROW and ("@x" in suffixes or re.fullmatch(r"\([^()]*\)", bare)):
        return None
    word, foreign = _SHORTENING_OR_PREFIX.sub("", bare), _LANGUAGE.search(written)
    return Spoken(word, word, (foreign[1] or OTHER_LANGUAGE) if foreign else "")


def _replaced(spoken: list[Spoken], meant: list[Spoken]) -> list[Spoken]:
    """The words of a `[: correction]`, each with what was said in its place."""
    if spoken and not any(one.word for one in spoken):
        return spoken
    said = [one.said for one in spoken]
    if len(said) != len(meant):
        said = _share_out("_".join(said), [one.word for one in meant])
    return [one._replace(said=own or one.word) for one, own in zip(meant, said, strict=True)]


def _share_out(said: str, meant: list[str]) -> list[str]:
    """Cut what was said into a part for each word meant. Where no cut shows, each gets it all.

    >>> _share_out("falled+down", ["fell", "down"]), _share_out("hafta", ["have", "to"])
    (['falled', 'down'], ['hafta', 'hafta'])
    """
    parts = re.split(f"[{_JOINERS}]", said)
    if len(parts) == len(meant):
        return parts
    last = len(meant)
    while last > 1 and said.endswith(meant[last - 1]) and said != meant[last - 1]:
        last -= 1
        said = said.removesuffix(meant[last]).rstrip(_JOINERS)
    return [*[said] * last, *meant[last:]]
