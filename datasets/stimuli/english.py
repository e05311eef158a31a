"""What the English analyser adds, for a corpus whose affixes are English."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache

from ..affix_lists import Key
from ..derivation.affixes import affixes, cuts, undo_spelling
from ..derivation.analyser import _FUNCTION_WORD, english_analyser
from ..derivation.inflection import regular_lemmas
from ..derivation.lexicon import CATEGORIES, embedded_lexicon
from ..tree import Tree

ENGLISH_SHARE = 0.8


def are_english(types: Counter[Key]) -> bool:
    """Whether most derived words have an affix of the English table."""
    table = {(affix.name, affix.is_prefix) for affix in affixes()}
    return sum(n for key, n in types.items() if key in table) > ENGLISH_SHARE * types.total()


def readings(word: str, category: str) -> dict[Tree, str]:
    """The analyser's trees, its favourite first, each with the lemma if the word is inflected."""
    parse, found = english_analyser().parse, dict[Tree, str]()
    for tag in (category if category in CATEGORIES else "", *CATEGORIES):
        if (tree := parse(word, tag)) and tree not in found:
            irregular = embedded_lexicon().inflections[tree.label].get(word, word)
            lemmas = [*(own for c in CATEGORIES for own in regular_lemmas(word, c)), irregular]
            same = (own for own in lemmas if own != word and parse(own, tree.label) == tree)
            found[tree] = next(same, "")
    return found


def spelling_cuts(word: str) -> Iterator[tuple[Key, str]]:
    """Each affix and base that English would spell this way."""
    for category in CATEGORIES:
        for affix, base, _ in cuts(word, category):
            yield (affix.name, affix.is_prefix), base


def joins_unchanged(base: str, suffix: str) -> bool:
    """Whether a base can keep its spelling before a suffix, as *plan* cannot before *-er*."""
    return base in undo_spelling(base, suffix)


def counted_as(word: str, category: str) -> str:
    """The category under which the analyser pools a word's uses, as A for the noun *academic*."""
    return embedded_lexicon().conversions.get(category, {}).get(word, category)


def is_left_out(word: str) -> bool:
    """Whether it is a function word or a name, which may look as if it had an affix."""
    return bool(_FUNCTION_WORD.fullmatch(word)) or word in _names()


@cache
def _names() -> frozenset[str]:
    return frozenset(embedded_lexicon().names)
