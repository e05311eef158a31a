"""One English word to its tree of derivation."""

from __future__ import annotations

import re
from functools import cache, cached_property

from ..tree import Tree
from .affixes import Affix, cuts
from .inflection import regular_lemmas
from .lexicon import CATEGORIES, Lexicon, embedded_lexicon

MAX_NEW_AFFIXES = 2
MAX_LETTERS = 40

_INFLECTED_TAGS = {
    **dict.fromkeys(["NNS"], "N"),
    **dict.fromkeys(["VBD", "VBG", "VBN", "VBZ"], "V"),
    **dict.fromkeys(["JJR", "JJS"], "A"),
    **dict.fromkeys(["RBR", "RBS"], "Adv"),
}
TAGS = {
    **dict.fromkeys(["N", "NOUN", "NN"], "N"),
    **dict.fromkeys(["V", "VERB", "VB", "VBP"], "V"),
    **dict.fromkeys(["A", "ADJ", "JJ"], "A"),
    **dict.fromkeys(["ADV", "RB"], "Adv"),
    **_INFLECTED_TAGS,
}
"""The category of each Universal Dependencies and Penn Treebank tag of a content word."""

_SPELLING = re.compile(r"[a-z]+(-[a-z]+)?")


class Analyser:
    """Looks a word up, or failing that builds it from affixes and a listed base."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._uses = lexicon.uses
        self._names = frozenset(lexicon.names)
        self._trees: dict[tuple[str, str], Tree] = {}

    def parse(self, word: str, tag: str = "") -> Tree | None:
        """The word's tree, or None for a name, a function word or a word with no listed base."""
        word, tag = word.lower(), tag.upper()
        if (tag and tag not in TAGS) or len(word) > MAX_LETTERS or not _SPELLING.fullmatch(word):
            return None
        category = TAGS.get(tag)
        listed = category and self._lemma(word, category, tag in _INFLECTED_TAGS)
        if category and listed:
            return self._listed(listed, category)
        if word in self._names:
            return None
        if category and word.endswith(("ing", "ed")) and (tree := self._new(word, category)):
            return tree
        # The tag is missing or wrong, so the commonest reading stands.
        readings = [(lemma, c) for c in CATEGORIES if (lemma := self._lemma(word, c, False))]
        if readings:
            return self._listed(*max(readings, key=lambda pair: self._uses[pair[1]][pair[0]]))
        return self._unlisted(word, category)

    def _lemma(self, form: str, category: str, inflected: bool) -> str | None:
        uses = self._uses[category]
        irregular = self._lexicon.inflections[category].get(form)
        if irregular in uses and (inflected or uses[irregular] > 10 * uses.get(form, -1) > -20):
            return irregular
        lemmas = [
            lemma
            for lemma in regular_lemmas(form, category)
            if lemma in uses and (len(lemma) > 2 or uses[lemma] > 100)
        ]
        lemma = max(lemmas, key=uses.__getitem__) if lemmas else None
        if form not in uses or (len(form) < 3 and uses[form] < 3):
            return lemma
        if lemma and form.endswith("s") and uses[lemma] > 2 * uses[form]:
            return lemma
        return lemma if lemma and inflected and not form.endswith("s") else form

    def _listed(self, word: str, category: str) -> Tree:
        return self._tree(word, self._lexicon.conversions[category].get(word, category))

    def _tree(self, word: str, category: str) -> Tree:
        if (word, category) not in self._trees:
            tree = Tree(category, [word])
            if step := self._lexicon.steps[category].get(word):
                affix, side, base, base_category = step.split()
                inner = self._tree(base, base_category)
                tree = Tree(category, (affix, inner) if side == "prefix" else (inner, affix))
            self._trees[word, category] = tree
        return self._trees[word, category]

    def _unlisted(self, word: str, category: str | None) -> Tree | None:
        for wanted in [category] if category else CATEGORIES:
            for lemma in [*regular_lemmas(word, wanted), word]:
                if lemma not in self._names and (tree := self._new(lemma, wanted)):
                    return tree if "-" in lemma or not self._is_misspelling(lemma) else None
        return None

    def _new(self, word: str, category: str, depth: int = MAX_NEW_AFFIXES) -> Tree | None:
        """The best analysis of a word that is not listed: the fewest new steps, then by table."""
        fitting = [cut for cut in cuts(word) if cut[0].result == category]
        found = [
            (affix.rank, -self._uses[affix.base][base], base, affix)
            for affix, base, regular in fitting
            if base in self._uses[affix.base] and self._is_plausible(word, affix, base, regular)
        ]
        if found:
            *_, base, affix = min(found, key=lambda cut: cut[:3])
            return affix.attach(self._tree(base, affix.base))
        if depth > 1:
            for affix, base, _ in sorted(fitting, key=lambda cut: cut[0].rank):
                if affix.boundary == "learned" or len(base) < 5 or self._is_listed(base):
                    continue
                if inner := self._new(base, affix.base, depth - 1):
                    return affix.attach(inner)
        return None

    def _is_listed(self, word: str) -> bool:
        return word in self._names or any(word in uses for uses in self._uses.values())

    def _is_plausible(self, word: str, affix: Affix, base: str, regular: bool) -> bool:
        """Short and rare bases match by chance, the more so under a less distinctive affix."""
        if affix.is_prefix and word[len(affix.name)] == "-":
            return len(base) > 2
        uses = self._uses[affix.base][base]
        if affix.boundary == "learned":
            return len(base) > 6 or (regular and len(base) > 4 and uses > 4)
        if affix.boundary == "plain" or not regular:
            return len(base) > 5 or (regular and len(base) > 3 and uses > 0)
        return len(base) > 3 or (len(base) == 3 and uses > 2)

    def _is_misspelling(self, word: str) -> bool:
        """Whether a listed word differs only in doubling, or a common one by a slip of one key."""
        swaps = (word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) - 1))
        return (
            word in self._slips
            or _undoubled(word) in self._skeletons
            or any(swap in self._common for swap in swaps)
        )

    @cached_property
    def _common(self) -> set[str]:
        return {word for uses in self._uses.values() for word, n in uses.items() if n > 2}

    @cached_property
    def _slips(self) -> set[str]:
        return {word[:i] + word[i + 1 :] for word in self._common for i in range(1, len(word))}

    @cached_property
    def _skeletons(self) -> set[str]:
        return {_undoubled(word) for uses in self._uses.values() for word in uses}


def _undoubled(word: str) -> str:
    return re.sub(r"([^aeiou])(?=\1)", "", word)


@cache
def english_analyser() -> Analyser:
    """The analyser with the embedded lexicon."""
    return Analyser(embedded_lexicon())
