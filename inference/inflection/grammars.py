"""The grammar theories as inflectors: a form is as likely as the tree that has its change."""

from __future__ import annotations

import copy
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import product
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import softmax

from ...datasets.corpus import Corpus
from ...datasets.grammar import Grammar
from ...datasets.inflections.types import Word
from ...datasets.tree import Tree
from ...models.with_sound import WithSound
from ..diagnostics import Convergence
from ..grammar import api as grammars
from ..storage import Contents
from .changes import Change, Opening
from .fit import InflectionFit, Verdict
from .lexicon import Slot, Traits
from .shapes import Shapes

ROOT, CHANGE = "word", "change"
PLACES = {"onset": "onset", "vowel": "vowel", "before-last": "before_last", "last": "last"}
LENGTHS = ("one syllable", "several syllables")
NONE, OTHER = "none", "other"


class SoundTrees:
    """Makes the trees of one slot. `prefix` keeps its categories apart from other slots'."""

    def __init__(self, slot: Slot, trait_names: Sequence[str], prefix: str) -> None:
        self.slot, self.trait_names, self.prefix = slot, trait_names, prefix
        self.shapes = Shapes(slot, trait_names)
        self.patterns: dict[Change, dict[Opening, Tree]] = defaultdict(dict)
        self.pattern_of: dict[Tree, Change] = {}
        for change, opening in sorted(set(zip(slot.changes, self._openings(), strict=True))):
            parts = [opening.describe(slot.join)] * any(opening) + [change.describe(slot.join)]
            # Changes at different places may read alike.
            while (node := self._node(CHANGE, ", ".join(parts))) in self.pattern_of:
                parts[-1] += "′"
            self.patterns[change][opening], self.pattern_of[node] = node, change
        self.values = [sorted(set(own) - {""}) or [NONE] for own in zip(*slot.traits, strict=True)]
        self._segments = {
            place: {own: self._segment(place, own) for own in ("", *slot.sounds.inventory)}
            for place in PLACES
        }

    @cached_property
    def words(self) -> list[Tree]:
        """The tree of each row."""
        rows = zip(self.slot.rows, self.slot.changes, self._openings(), strict=True)
        return [
            self.tree(self.patterns[change][opening], lemma, tuple(v or NONE for v in traits))
            for (lemma, _, _, traits), change, opening in rows
        ]

    def tree(self, change: Tree, stem: Word, traits: Traits) -> Tree:
        """A change beside the stem's length, the segments of its last syllable, and its traits."""
        syllable = self.shapes.syllable(stem)
        sounds = (
            self._segments[place].get(getattr(syllable, field)) or self._node(place, OTHER)
            for place, field in PLACES.items()
        )
        length = self._node("length", LENGTHS[bool(syllable.earlier_vowel)])
        own = (self._node(f"trait {k}", v) for k, v in zip(self.trait_names, traits, strict=True))
        return Tree(self.prefix + ROOT, [change, length, *sounds, *own])

    def spare(self) -> Iterator[Tree]:
        """Parts that a new stem may have, though no word does."""
        for place, nodes in self._segments.items():
            yield from (*nodes.values(), self._node(place, OTHER))
        yield from (self._node("length", own) for own in LENGTHS)

    def in_words(self, fragment: Tree) -> tuple[str, str]:
        """The change of a fragment from the root, or "" if that is open, and its conditions."""

        def lowest(node: Tree) -> str:
            below = node.children[0] if node.children else node.label.partition("=")[2]
            return lowest(below) if isinstance(below, Tree) else below

        change, *parts = fragment.branches
        stated = [
            f"{own.label.removeprefix(self.prefix)} {lowest(own)}" for own in parts if own.children
        ]
        return lowest(change), ", ".join(stated) or "any stem"

    def _openings(self) -> list[Opening]:
        return [opening for opening, _ in self.slot.openings]

    def _node(self, category: str, child: Tree | str) -> Tree:
        return Tree(self.prefix + category, [child])

    def _segment(self, place: str, segment: str) -> Tree:
        if place == "before-last" or not self.slot.sounds.features(segment):
            return self._node(place, segment or NONE)
        kind = self.shapes.classes[place](segment)[1]
        return self._node(place, self._node(f"{place}={kind}", segment))


class SoundFit(InflectionFit[SoundTrees]):
    """`grammar` is the theory's own fit, to a corpus in which each word of the lexicon counts once.

    A form's rating is its probability. A known stem is judged as a new one that sounds the same.
    """

    model: WithSound
    grammar: Any
    by_traits = False

    def run(self, **options: Any) -> Self:
        """Fit the theory to the trees."""
        learners = [self._learner(tag) for tag in self.lexicon.tags]
        corpus = Corpus(Counter(tree for own in learners for tree in own.words), self.lexicon.name)
        rules = Grammar.from_trees(corpus, *(own.spare() for own in learners)).rules
        base = Grammar(rules, corpus.grammar.roots)
        options = {"seating": "by_token"} | options
        return self._holding(grammars.fit(self.model.theory, corpus, grammar=base, **options))

    def adopt(self, contents: Contents) -> Self:
        """Take over a saved fit."""
        inner = Contents(contents.header["grammar"], contents.arrays, contents.groups)
        return self._holding(grammars.load(self.model.theory, inner))

    def resume(self, draws: int | None = None, **options: Any) -> Self:
        """A new fit with more draws, as for any grammar."""
        return copy.copy(self)._holding(self.grammar.resume(draws, **options))

    def convergence(self) -> Convergence | None:
        found: Convergence | None = self.grammar.convergence()
        return found

    def describe(self) -> Contents:
        inner = self.grammar._contents()
        return Contents(
            super().describe().header | {"grammar": inner.header}, inner.arrays, inner.groups
        )

    def schemas(self, top: int = 100) -> pd.DataFrame:
        """The `top` likeliest stored fragments that fix a change, with how reliable each is."""
        stored = self.grammar.lexicon().sort_values("probability", ascending=False, kind="stable")

        def rows(trees: SoundTrees) -> Iterator[dict[str, Any]]:
            own = stored[stored["category"] == trees.prefix + ROOT]
            fragments = zip(map(Tree.parse, own["fragment"]), own["probability"], strict=True)
            fixed = (pair for pair in fragments if pair[0].branches[0].children)
            for _, (fragment, chance) in zip(range(top), fixed, strict=False):
                yield _schema(trees, fragment) | {"probability": chance}

        return self._table(rows)

    def _holding(self, grammar: Any) -> Self:
        self.grammar, self.interrupted = grammar, grammar.interrupted
        return self

    def _learn(self, slot: Slot) -> SoundTrees:
        tag = next(tag for tag, own in self._slots.items() if own is slot)
        return SoundTrees(slot, self.lexicon.traits, f"{tag}/" if len(self._slots) > 1 else "")

    def _verdicts(self, learner: SoundTrees, stem: Word, traits: Traits) -> dict[Word, Verdict]:
        # A trait that is not given is summed over.
        choices = [
            [own] if own else known for own, known in zip(traits, learner.values, strict=True)
        ]
        options = [
            (form, learner.tree(node, stem, values))
            for change, rest in learner.slot.candidates(stem)
            for opening, node in learner.patterns[change].items()
            if (form := opening.apply(rest))
            for values in product(*choices)
        ]
        if not options:
            return {}
        chances = softmax(self.grammar.log_prob([tree for _, tree in options]))
        found: dict[Word, Verdict] = {}
        for at in np.argsort(chances, kind="stable"):
            form, tree = options[at]
            total = float(chances[at]) + (found[form].weight if form in found else 0)
            found[form] = Verdict(total, total, partial(self._reason, learner, tree))
        return found

    def _reason(self, trees: SoundTrees, tree: Tree) -> str:
        """The top piece of the likeliest way to build the tree."""
        best = self.grammar.analyses(tree).iloc[0]
        change, schema = trees.in_words(best["fragments"][0])
        return f"stored: {change} for {schema}" if change else "chosen apart from the sound"


def _schema(trees: SoundTrees, fragment: Tree) -> dict[str, Any]:
    """A fragment in words, with how many words fit it and how many take its change."""

    def fits(part: Tree | str, node: Tree | str) -> bool:
        if isinstance(part, str) or isinstance(node, str):
            return part == node
        return part.label == node.label and all(map(fits, part.children, node.children))

    stated = [(at, part) for at, part in enumerate(fragment.branches) if at and part.children]
    scope = [
        row
        for row, word in enumerate(trees.words)
        if all(fits(part, word.children[at]) for at, part in stated)
    ]
    hits = [row for row in scope if trees.words[row].children[0] == fragment.children[0]]
    hits.sort(key=lambda row: -trees.slot.rows[row][2])
    change, schema = trees.in_words(fragment)
    return {
        "change": change,
        "schema": schema,
        "hits": len(hits),
        "scope": len(scope),
        "reliability": len(hits) / max(len(scope), 1),
        "examples": ", ".join(map(trees.slot.example, hits[:2])),
    }
