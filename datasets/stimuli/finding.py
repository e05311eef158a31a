"""From a word as it is spelled to its tree, which holds underlying parts.

The choice rests on the corpus alone. So every theory is asked about the same tree, and no stimulus
bears on another.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from ..affix_lists import Key, affixed
from ..corpus import Corpus
from ..derivation_tables.rules import Base, Rules
from ..derivation_tables.steps import Step
from ..derivation_tables.vocabulary import is_word
from ..grammar import Grammar
from ..tree import Tree
from ..word_classes import UNKNOWN, word_class
from ..words import lower_case
from . import english

GIVEN, FOUND, PARSED, NEW_STEM, NONE = "given", "found", "parsed", "new stem", "none"

MAX_NEW_AFFIXES = 2
MIN_NEW_STEM = 3
MIN_GUESSED_AFFIX = 2
"""A single letter is too little reason to cut a word whose stem is unknown."""


class Reading(NamedTuple):
    """The tree that a stimulus is taken to be, how it was come by, and its rivals."""

    tree: Tree | None
    source: str
    others: tuple[Tree, ...] = ()
    note: str = ""


class Finder:
    """Looks words up in a corpus, and parses those that it lacks with its own affixes.

    >>> finder = Finder(Corpus({"(N (A happy) ness)": 2, "(A silly)": 1}))
    >>> [str(finder.read(word).tree) for word in ("Happiness", "silliness", "wugness")]
    ['(N (A happy) ness)', '(N (A silly) ness)', '(N (A wug) ness)']
    """

    def __init__(self, corpus: Corpus, grammar: Grammar | None = None) -> None:
        self._corpus, self._grammar = corpus, grammar or corpus.grammar
        self._is_analysers = corpus.name.startswith("english-derivation")
        self._parses: dict[tuple[str, int], dict[Tree, float]] = {}
        self.tokens: Counter[Tree] = Counter()
        """How often each tree was heard, alone or inside a longer word."""
        for tree, count in corpus.items():
            for node in tree.subtrees():
                self.tokens[node] += count

    def read(self, spelled: str, category: str = "") -> Reading:
        """The word's tree, of this category if one is given. Of homographs, the commonest."""
        word = lower_case(spelled)
        if category and category not in self._grammar.categories:
            category = word_class(category)
        if self._grammar.categories == (UNKNOWN,):
            category = ""
        analysed = english.readings(word, category) if self._has_english_categories else {}
        if self._is_analysers:
            category = english.counted_as(word, category)
        rivals: dict[Tree, None] = {}
        for trees in self._candidates(spelled, word, category, analysed):
            if fitting := [tree for tree in trees if category in ("", tree.label)]:
                tree = fitting[0]
                others = tuple(own for own in {**rivals, **dict.fromkeys(trees)} if own != tree)
                note = f"Read as a form of {analysed[tree]}." if analysed.get(tree) else ""
                return Reading(tree, self._source(tree), others, note)
            # A table of derivations pools a word's uses as noun and adjective under one tree.
            for tree in trees if self._corpus.spellings and not rivals else ():
                if self.tokens[tree] and {category, tree.label} == {"N", "A"}:
                    others = tuple(own for own in trees if own != tree)
                    return Reading(tree, FOUND, others, f"The corpus has it as {tree.label}.")
            rivals |= dict.fromkeys(trees)
        return Reading(None, NONE, tuple(rivals), self._why_not(word, category, rivals))

    def _candidates(
        self, spelled: str, word: str, category: str, analysed: Mapping[Tree, str]
    ) -> Iterator[list[Tree]]:
        """Lists of trees, each best first, from the surest source to the least sure."""
        known = self._known.get(word) or self._known.get(word.replace("-", ""), {})
        heard = [tree for tree in {**known, **analysed} if self.tokens[tree]]
        yield sorted(
            heard,
            key=lambda tree: (
                known.get(tree, word) != spelled,
                bool(analysed.get(tree)),
                -self._corpus.get(tree, 0),
                -self.tokens[tree],
            ),
        )
        yield list(known)
        if not is_word(word):
            return
        if self._is_analysers and not (analysed or category) and english.is_left_out(word):
            return
        # Unless the analyser made the corpus, the corpus's own bases come before its cuts.
        if not self._is_analysers:
            looks_derived = all(tree.branches for tree in analysed)
            yield [tree for tree in self._ranked(word, 1) if looks_derived or self.tokens[tree]]
        yield [tree for tree in analysed if self._has_rules(tree)]
        for depth in range(1, MAX_NEW_AFFIXES + 1):
            yield self._ranked(word, depth)
        yield list(analysed)
        if self._misspelled(word):
            return
        yield self._on_new_stem(word, category)
        categories = [own for own in self._grammar.stems if own in self._grammar.roots]
        if category in categories or (not category and len(categories) == 1):
            yield [Tree(category or categories[0], [word])]

    def _source(self, tree: Tree) -> str:
        if self.tokens[tree]:
            return FOUND
        stems = (node for node in tree.subtrees() if not node.branches)
        return PARSED if all(self.tokens[stem] for stem in stems) else NEW_STEM

    def _why_not(self, word: str, category: str, rivals: Iterable[Tree]) -> str:
        if labels := sorted({tree.label for tree in rivals}):
            return f"It is found only as {' or '.join(labels)}, not as {category}."
        if not is_word(word):
            return "It is not in the corpus, and is neither one word nor a bracketed tree."
        if self._is_analysers and english.is_left_out(word):
            return "The corpus leaves out names and function words. To score it, give its tree."
        if twin := self._misspelled(word):
            return f"It is not in the corpus, which spells the same parts as {twin}."
        if category and category not in self._grammar.roots:
            return f"No word of the corpus has the category {category}."
        return "It is not in the corpus, and no affix fits it. Give its category or its tree."

    def _has_rules(self, tree: Tree) -> bool:
        index, stems = self._grammar.index, self._grammar.stems
        return all(n.rule in index if n.branches else n.label in stems for n in tree.subtrees())

    def _ranked(self, word: str, depth: int) -> list[Tree]:
        """The parses, without any that would pass an unheard spelling off as a heard word."""
        parses = self._parse(word, depth)
        own = [tree for tree in parses if tree not in self._respelled]
        return sorted(own, key=lambda tree: (not self.tokens[tree], -parses[tree], str(tree)))

    def _misspelled(self, word: str) -> str:
        return next((self._respelled[t] for t in self._parse(word, 1) if t in self._respelled), "")

    def _parse(self, word: str, depth: int) -> dict[Tree, float]:
        """The trees that put so many affixes on a known base, each with its support."""
        if not depth:
            return {tree: 1.0 + self.tokens[tree] for tree in self._known.get(word, ())}
        if (word, depth) not in self._parses:
            found = self._parses[word, depth] = {}
            for (affix, base), rate in self._cuts(word).items():
                joins = self._joins.get(affix, Counter())
                for inner, support in self._parse(base, depth - 1).items() if joins else ():
                    for (below, result), types in joins.items():
                        if below == inner.label:
                            # A commoner base wins only among cuts that are about as likely.
                            merit = rate * types / joins.total() * support**0.25
                            tree = affixed(inner, *affix, result)
                            found[tree] = max(merit, found.get(tree, 0.0))
        return self._parses[word, depth]

    def _cuts(self, word: str) -> dict[tuple[Key, str], float]:
        """Each affix and base, with the share of such bases that take the affix so spelled."""
        unlearned = [*self._plain_cuts(word)]
        if self._is_english:
            unlearned += english.spelling_cuts(word)
        found = {cut: 1e-6 * len(cut[0][0]) for cut in unlearned}
        for cut in self._rules.cuts(word):
            key = cut.rule.affix, cut.base
            found[key] = max(cut.rate * cut.accent, found.get(key, 0.0))
        return found

    def _plain_cuts(self, word: str) -> Iterator[tuple[Key, str]]:
        for at in range(1, len(word)):
            front, back = word[:at], word[at:]
            if (front, True) in self._joins:
                yield (front, True), back.removeprefix("-")
            if (back, False) in self._joins and self._joins_unchanged(front, back):
                yield (back, False), front.removesuffix("-")

    def _joins_unchanged(self, base: str, suffix: str) -> bool:
        return not self._is_english or english.joins_unchanged(base, suffix)

    def _on_new_stem(self, word: str, category: str, depth: int = MAX_NEW_AFFIXES) -> list[Tree]:
        """Trees on an unknown stem: first those with the most letters in the commonest affixes."""
        trees: dict[Tree, None] = {}
        for affix, base in self._plain_cuts(word) if depth else ():
            is_long = len(affix[0]) >= MIN_GUESSED_AFFIX and len(base) >= MIN_NEW_STEM
            for below, result in self._joins[affix] if is_long else ():
                stem = [Tree(below, [base])] if below in self._grammar.stems else []
                if category in ("", result):
                    for inner in (self._on_new_stem(base, below, depth - 1) or stem)[:1]:
                        trees[affixed(inner, *affix, result)] = None

        def merit(tree: Tree) -> tuple[int, int, str]:
            letters, types, node = 0, 1, tree
            while parts := _parts(node):
                letters += len(parts[0][0])
                types *= self._joins[parts[0]][parts[1].label, node.label]
                node = parts[1]
            return -letters, -types, str(tree)

        return sorted(trees, key=merit)

    @cached_property
    def _joins(self) -> dict[Key, Counter[tuple[str, str]]]:
        """For each affix, how many types it makes from each category of base into each result."""
        joins: dict[Key, Counter[tuple[str, str]]] = defaultdict(Counter)
        for tree in (*self.tokens, *self._grammar.affixes):
            if parts := _parts(tree):
                joins[parts[0]][parts[1].label, tree.label] += 1
        return dict(joins)

    @cached_property
    def _is_english(self) -> bool:
        types = Counter({affix: own.total() for affix, own in self._joins.items()})
        return english.are_english(types)

    @cached_property
    def _has_english_categories(self) -> bool:
        """A list that has spellings of its own was not cut as the analyser would cut it."""
        own_cuts = bool(self._corpus.spellings)
        return not own_cuts and UNKNOWN not in self._grammar.categories and self._is_english

    @cached_property
    def _respelled(self) -> dict[Tree, str]:
        """The spelling of each tree, unless the corpus's spellings only run the parts together."""
        own = {tree: lower_case(word) for word, tree in reversed(self._spellings)}
        is_real = any(word != lower_case("".join(tree.leaves)) for tree, word in own.items())
        return own if is_real else {}

    @cached_property
    def _spellings(self) -> list[tuple[str, Tree]]:
        trees = dict(zip(self._corpus.texts, self._corpus, strict=True))
        return [
            (word, trees.get(text) or Tree.parse(text)) for word, text in self._corpus.spellings
        ]

    @cached_property
    def _known(self) -> dict[str, dict[Tree, str]]:
        """Under each word in lower case, its trees, each with the word as the corpus has it."""
        known: dict[str, dict[Tree, str]] = defaultdict(dict)
        for word, tree in self._spellings:
            known[lower_case(word)][tree] = word
        spelled = {tree for _, tree in self._spellings}
        for tree in self.tokens:
            if tree not in spelled:
                word, last = "".join(tree.leaves), tree.children[-1]
                has_suffix = isinstance(last, str) and len(word) > len(last)
                if not has_suffix or self._joins_unchanged(word[: -len(str(last))], str(last)):
                    known[lower_case(word)].setdefault(tree, word)
        return dict(known)

    @cached_property
    def _rules(self) -> Rules:
        """The changes of spelling that the corpus shows between its words and their bases."""
        words: dict[Tree, str] = {}
        for word, trees in self._known.items():
            for tree in trees:
                words[tree] = min(word, words.get(tree, word), key=len)
        steps = [
            Step(word, words[parts[1]], parts[0], parts[1].label, tree.label)
            for tree, word in words.items()
            if (parts := _parts(tree)) and parts[1] in words
        ]
        return Rules(steps, {word: Base(tree.label, 1.0) for tree, word in words.items() if word})


def _parts(tree: Tree) -> tuple[Key, Tree] | None:
    """The affix at the top of a tree, and its base."""
    match tree.children:
        case (Tree() as base, str() as suffix):
            return (suffix, False), base
        case (str() as prefix, Tree() as base):
            return (prefix, True), base
    return None
