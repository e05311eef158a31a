"""UniMorph's tags, and names for parts of speech."""

import re
from functools import lru_cache

# A label with two of these, such as V;ADV for a converb, belongs to the earlier one.
PARTS_OF_SPEECH = ("V", "ADJ", "N", "PROPN", "PRO", "ADV", "DET", "ART", "NUM", "ADP", "AUX")
UNNAMED = "all"
"""The part of speech of a table that names none."""

_VERBAL = {"V.PTCP", "V.CVB", "V.MSDR"}
_LONG_NAMES = {"NOUN": "N", "VERB": "V", "ADJECTIVE": "ADJ", "ADVERB": "ADV", "PRONOUN": "PRO"}
_TOKEN = re.compile(r"[();,]|[^();,]+")


def standard_pos(name: str) -> str:
    """UniMorph's name for a part of speech, if it has one: "noun" and "n" are "N"."""
    upper = name.strip().upper().removesuffix("S")
    return _LONG_NAMES.get(upper, name.upper() if name.upper() in PARTS_OF_SPEECH else name)


def is_bundle(text: str) -> bool:
    """Whether this is a list of UniMorph's tags with a part of speech among them."""
    return ";" in text and parse_tags(text)[0] is not None


@lru_cache(maxsize=20_000)
def parse_tags(label: str) -> tuple[str | None, str]:
    """The part of speech, and the one spelling that all orders of these tags share.

    >>> parse_tags("PST;NOM(SG,3);V")
    ('V', 'V;NOM(3,SG);PST')
    """
    levels: list[list[str]] = [[""]]
    for token in _TOKEN.findall(label.upper()):
        if token == "(":
            levels.append([""])
        elif token == ")" and len(levels) > 1:
            inner = ",".join(sorted(filter(None, levels.pop())))
            levels[-1][-1] += f"({inner})"
        elif token in ";,":
            levels[-1].append("")
        else:
            levels[-1][-1] += token.strip()
    if len(levels) > 1:
        return None, label
    tags = set(filter(None, levels[0]))
    named = tags | {"V"} if tags & _VERBAL else tags
    pos = next((name for name in PARTS_OF_SPEECH if name in named), None)
    return pos, ";".join(sorted(tags, key=lambda tag: (tag != pos, tag not in _VERBAL, tag)))
