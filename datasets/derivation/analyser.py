"""One English word to its tree of derivation."""

from __future__ import annotations

import re
from functools import cache

from ..affix_lists import affixed
from ..tree import Tree
from .affixes import Affix, cuts, is_in_table
from .inflection import regular_lemmas
from .lexicon import CATEGORIES, Lexicon, embedded_lexicon
from .misspellings import Misspellings

MAX_NEW_AFFIXES = 2
MAX_LETTERS = 40

_INFLECTED_TAGS = {
    "NNS": "N",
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

_TAGGED_FIRST = {
    tagged: sorted(CATEGORIES, key=tagged.__ne__) if tagged else CATEGORIES
    for tagged in (*CATEGORIES, None)
}
_SPELLING = re.compile(r"[a-z]+(-[a-z]+)?")
# WordNet lists these as content words, which they are only where a tag says so.
_FUNCTION_WORD = re.compile(
    "about|above|across|after|all|along|another|any|around|as|before|behind|below|besides?|between"
    "|beyond|both|but|by|can|despite|each|either|every|few|he|in|may|might|mine|must|neither|no|none"
    "|not|off|on|one|out|over|some|such|thou|through|under|up|whatever|while|why|will|within|yes"
)
_PLURAL = re.compile(r"(?<!ic)(?<![iu])s$")
_NEGATED_PARTICIPLE = re.compile(r"un.+ed")


class Analyser:
    """Looks a word up, or failing that builds it from affixes and a listed base."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._uses = lexicon.uses
        self._names = frozenset(lexicon.names)
        self._spellings = self._names.union(*lexicon.uses.values())
        self._misspellings = Misspellings(lexicon)
        self._trees: dict[tuple[str, str], Tree] = {}

    def parse(self, word: str, tag: str = "") -> Tree | None:
        """The word's tree, or None for a name, a function word or a word with no listed base."""
        tree = self._read(word.lower(), tag.upper())
        # Participles and gerunds are inflection, unless another affix attaches to them.
        if tree and tree.children[-1] in ("ed", "ing") and tree.branches:
            return tree.branches[0] if tree.branches[0].label == "V" else tree
        return tree

    def _read(self, word: str, tag: str) -> Tree | None:
        if (tag and tag not in TAGS) or len(word) > MAX_LETTERS or not _SPELLING.fullmatch(word):
            return None
        category = TAGS.get(tag)
        listed = category and self._lemma(word, category, tag in _INFLECTED_TAGS)
        if category and listed:
            return self._listed(listed, category)
        if word in self._names or _FUNCTION_WORD.fullmatch(word):
            return None
        # The tag is missing or wrong, so the commonest reading stands.
        readings = [(lemma, c) for c in CATEGORIES if (lemma := self._lemma(word, c, False))]
        if readings:
            return self._listed(*max(readings, key=lambda pair: self._uses[pair[1]][pair[0]]))
        return self._unlisted(word, category)

    def _lemma(self, form: str, category: str, inflected: bool) -> str | None:
        """The listed word of this category that `form` is, or is an inflection of."""
        uses = self._uses[category]
        irregular = self._lexicon.inflections[category].get(form)
        if irregular in uses and (inflected or uses[irregular] > 10 * uses.get(form, -1)):
            return irregular
        lemma = None
        for other in regular_lemmas(form, category):
            is_word = other in uses and (len(other) > 2 or uses[other] > 100)
            if is_word and (lemma is None or uses[other] > uses[lemma]):
                lemma = other
        # WordNet lists many abbreviations of one or two letters.
        if form not in uses or (len(form) < 3 and uses[form] < 3):
            return lemma
        if lemma and _PLURAL.search(form) and 2 * uses[lemma] >= uses[form]:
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
                tree = affixed(inner, affix, side == "prefix", category)
            self._trees[word, category] = tree
        return self._trees[word, category]

    def _unlisted(self, word: str, category: str | None) -> Tree | None:
        """The analysis with the fewest new steps. Taggers guess at new words, so a clear affix
        or a hyphen may overrule the tag."""
        depths = range(1, MAX_NEW_AFFIXES + 1)
        if category != "V" and _NEGATED_PARTICIPLE.fullmatch(word):
            for depth in depths:
                if tree := self._new(word, "A", depth, strict=True):
                    return tree
        readings = []
        for wanted in _TAGGED_FIRST[category]:
            if wanted != "A" and (lemmas := regular_lemmas(word, wanted)):
                readings.append((wanted, [lemma for lemma in lemmas if lemma not in self._names]))
            if any(cuts(word, wanted)):
                readings.append((wanted, [word]))
        for depth in depths:
            for wanted, lemmas in readings:
                strict = category not in (None, wanted) and "-" not in word
                found = [
                    (self._stem_uses(tree), lemma, tree)
                    for lemma in lemmas
                    if (tree := self._new(lemma, wanted, depth, strict))
                ]
                if found:
                    _, lemma, tree = max(found, key=lambda reading: reading[:2])
                    return tree if "-" in lemma or not self._misspellings.is_slip(lemma) else None
        return None

    def _new(
        self, word: str, category: str, depth: int, strict: bool, is_inner: bool = False
    ) -> Tree | None:
        """The analysis that adds `depth` affixes to a listed base; if `strict`, clear ones."""
        found = []
        for affix, base, regular in cuts(word, category):
            if affix.boundary == "learned" and (is_inner or depth > 1):
                continue
            if strict and (affix.boundary != "clear" or len(base) < 4):
                continue
            uses = self._uses[affix.base]
            if depth == 1:
                if base in uses and self._is_plausible(word, affix, base, regular):
                    found.append((affix, uses[base], self._tree(base, affix.base)))
            elif len(base) > 4 and base not in self._spellings:
                new = self._new(base, affix.base, depth - 1, strict, is_inner=True)
                if new and not self._misspellings.is_slip(base):
                    found.append((affix, self._stem_uses(new), new))
        if not found:
            return None
        affix, _, inner = min(found, key=lambda cut: (cut[0].rank, -cut[1]))
        return affix.attach(inner)

    def _stem_uses(self, tree: Tree) -> int:
        *_, stem = tree.subtrees()
        return self._uses[stem.label].get(stem.leaves[0], 0)

    def _is_plausible(self, word: str, affix: Affix, base: str, regular: bool) -> bool:
        """Short and rare bases match by chance, the more so under a less distinctive affix."""
        source = self._lexicon.conversions[affix.base].get(base)
        if source and is_in_table(affix.name, affix.is_prefix, source, affix.result):
            return False
        if source and affix.is_prefix and affix.base != "V":
            return False
        # These negate the adjective inside a noun, and in-house has the preposition.
        if affix.name in ("in", "un") and affix.base == "N":
            return False
        if affix.is_prefix and word[len(affix.name)] == "-":
            return len(base) > 2
        uses = self._uses[affix.base][base]
        if affix.boundary == "learned":
            return regular and uses > 0 and len(base) > (4 if uses > 4 else 6)
        if affix.boundary == "plain" or not regular:
            return len(base) > 5 or (regular and len(base) > 3 and (uses > 0 or word[-1] == "y"))
        return len(base) > 3 or (len(base) == 3 and uses > 2)


@cache
def english_analyser() -> Analyser:
    """The analyser with the embedded lexicon."""
    return Analyser(embedded_lexicon())
