"""What the English analyser adds, for a corpus whose affixes are English."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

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


def is_function_word(word: str) -> bool:
    """Whether it is a word such as *under*, which only looks as if it had an affix."""
    return bool(_FUNCTION_WORD.fullmatch(word))
