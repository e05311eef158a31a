"""Immutable context-free grammars, and the affixes among their rules."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from .collector import collector_paused
from .errors import InputError, excerpt
from .tree import Tree, as_tree
from .views import html_view


class Adaptor(NamedTuple):
    """What a grammar file says of a category's restaurant; None where it says nothing."""

    category: str
    discount: float | None = None
    concentration: float | None = None


class OpenVocabulary(NamedTuple):
    """The Pitman-Yor process from which each category draws its stems. None is learned."""

    discount: float | None = None
    concentration: float | None = None


UNHEARD = "<unheard>"
"""The name that stands for every stem which has not been heard."""


@dataclass(frozen=True, init=False, repr=False)
class Grammar:
    """Rules, written as depth-one trees, and the categories that a word may have at its root.

    `weights` holds a file's number for each rule, or None where it gave none. A stem is a rule
    with no variable. The stems listed are the only ones, unless the grammar is `opened`.

    >>> Grammar(["(N (A) ness)", "(A good)", "(A kind)"], roots=["N"]).expansions["A"]
    (Tree.parse('(A good)'), Tree.parse('(A kind)'))
    """

    rules: tuple[Tree, ...]
    roots: tuple[str, ...]
    weights: tuple[float | None, ...]
    adaptors: tuple[Adaptor, ...]
    open: OpenVocabulary | None

    def __init__(
        self,
        rules: Iterable[Tree | str],
        roots: Iterable[str] | None = None,
        weights: Iterable[float | None] | None = None,
        adaptors: Iterable[Adaptor] = (),
        open: Iterable[float | None] | None = None,
    ) -> None:
        """With no `roots`, the category of the first rule is the only one."""
        trees = tuple(map(as_tree, rules))
        if not trees:
            raise InputError("the grammar has no rules")
        roots = [trees[0].label] if roots is None else [roots] if isinstance(roots, str) else roots
        object.__setattr__(self, "rules", trees)
        object.__setattr__(self, "roots", tuple(dict.fromkeys(roots)))
        given = [None] * len(trees) if weights is None else weights
        object.__setattr__(self, "weights", tuple(w if w is None else float(w) for w in given))
        object.__setattr__(self, "adaptors", tuple(Adaptor(*adaptor) for adaptor in adaptors))
        object.__setattr__(self, "open", None if open is None else OpenVocabulary(*open))
        self._validate()

    @staticmethod
    @collector_paused()
    def from_trees(*groups: Iterable[Tree | str]) -> Grammar:
        """The rules and root categories of some trees, or of several corpora together."""
        trees = [as_tree(tree) for group in groups for tree in group]
        # In order of first use, so that a sweep over the words reads the rules' counts in order.
        # Saved fits number the rules of a corpus this way.
        rules = {node.rule: None for tree in trees for node in tree.subtrees() if node.children}
        return Grammar(rules, sorted({tree.label for tree in trees}))

    def opened(self, discount: float | None = None, concentration: float | None = None) -> Grammar:
        """The same rules, with room for unheard stems in each category that has stems.

        How often a stem is new is learned, unless the two numbers fix it.

        >>> Grammar(["(N (A) ness)", "(A good)"]).opened().unheard
        (Tree.parse('(A <unheard>)'),)
        """
        vocabulary = OpenVocabulary(discount, concentration)
        return Grammar(self.rules, self.roots, self.weights, self.adaptors, vocabulary)

    def with_vocabulary(self, vocabulary: str | None) -> Grammar:
        """The same rules with an "open" or a "closed" vocabulary. None leaves it as it is."""
        if vocabulary not in (None, "open", "closed"):
            raise InputError(f"vocabulary must be 'open' or 'closed', not {vocabulary!r}")
        return self if vocabulary in (None, self.vocabulary) else self._other_vocabulary

    @property
    def vocabulary(self) -> str:
        """Whether it is "open" or "closed"."""
        return "open" if self.open else "closed"

    @cached_property
    def _other_vocabulary(self) -> Grammar:
        if not self.open:
            return self.opened()
        return Grammar(self.rules, self.roots, self.weights, self.adaptors)

    @cached_property
    def stems(self) -> Mapping[str, tuple[Tree, ...]]:
        """The rules with no variable, for each category that has any."""
        found = {c: [r for r in own if not r.branches] for c, own in self.expansions.items()}
        return {category: tuple(stems) for category, stems in found.items() if stems}

    def made_up_names(self) -> Iterator[str]:
        """Names for new stems, without end. No rule has any of them."""
        taken = {child for rule in self.rules for child in rule.children}
        yield from (name for n in itertools.count(1) if (name := f"wug{n}") not in taken)

    @cached_property
    def open_categories(self) -> tuple[str, ...]:
        """The categories that can have unheard stems, in the order of `categories`."""
        return tuple(self.stems) if self.open else ()

    @cached_property
    def stem_categories(self) -> frozenset[str]:
        """The open categories that have stems and no other rules."""
        stems, rules = self.stems, self.expansions
        return frozenset(c for c in self.open_categories if len(stems[c]) == len(rules[c]))

    @cached_property
    def markers(self) -> frozenset[str]:
        """The open categories that have one stem and nothing else, and are never a whole word.

        `(PROG ing)` is one. A piece that leaves it open says no more than one that fills it.
        """
        single = (name for name in self.open_categories if len(self.expansions[name]) == 1)
        return frozenset(single).difference(self.roots)

    @cached_property
    def unheard(self) -> tuple[Tree, ...]:
        """For each open category, a rule that stands for all its unheard stems."""
        return tuple(Tree(category, (UNHEARD,)) for category in self.open_categories)

    @cached_property
    def with_unheard(self) -> Grammar:
        """A closed grammar that lists the `unheard` rules last."""
        if not self.open:
            return self
        weights = (*self.weights, *[None] * len(self.unheard))
        return Grammar((*self.rules, *self.unheard), self.roots, weights, self.adaptors)

    @cached_property
    def expansions(self) -> Mapping[str, tuple[Tree, ...]]:
        """Each category's rules."""
        grouped: dict[str, list[Tree]] = {}
        for rule in self.rules:
            grouped.setdefault(rule.label, []).append(rule)
        return {category: tuple(rules) for category, rules in grouped.items()}

    @cached_property
    def categories(self) -> tuple[str, ...]:
        """The categories, in the order of their first rules."""
        return tuple(self.expansions)

    @cached_property
    def index(self) -> Mapping[Tree, int]:
        """Each rule's position in `rules`."""
        return {rule: number for number, rule in enumerate(self.rules)}

    @cached_property
    def affixes(self) -> Mapping[Tree, str]:
        """The rules that are affixes, with their names."""
        return {rule: name for rule in self.rules if (name := affix_name(rule))}

    def to_json(self) -> dict[str, Any]:
        """Plain values, such that `Grammar(**values)` is an equal grammar."""
        return {
            "rules": [str(rule) for rule in self.rules],
            "roots": list(self.roots),
            "weights": list(self.weights),
            "adaptors": [list(adaptor) for adaptor in self.adaptors],
            **({"open": list(self.open)} if self.open else {}),
        }

    def __repr__(self) -> str:
        return f"<Grammar: {len(self.rules):,} rules, {len(self.categories):,} categories>"

    def _repr_html_(self) -> str:
        import pandas as pd

        table = pd.DataFrame({"rule": map(str, self.rules), "weight": self.weights})
        return html_view(
            repr(self), table.dropna(axis=1, how="all"), f"Roots: {' '.join(self.roots)}"
        )

    def _validate(self) -> None:
        if len(self.weights) != len(self.rules):
            raise InputError(f"{len(self.weights)} weights were given for {len(self.rules)} rules")
        if not self.roots:
            raise InputError("the grammar has no root category")
        discount, concentration = self.open or OpenVocabulary()
        if discount is not None and not 0 <= discount < 1:
            raise InputError(f"the stems' discount must be at least 0 and below 1, not {discount}")
        if concentration is not None and not 0 < concentration < math.inf:
            raise InputError(f"the stems' concentration must be positive, not {concentration}")
        if self.open and any(rule.children == (UNHEARD,) for rule in self.rules):
            raise InputError(f"{UNHEARD} stands for all new stems, so no stem may have that name")
        needed = list(self.roots)
        for number, (rule, weight) in enumerate(zip(self.rules, self.weights, strict=True)):
            branches = rule.branches
            if not rule.children or any(branch.children for branch in branches):
                raise InputError(f"{excerpt(rule)} is not a rule of depth one, like (N (A) ness)")
            if self.index[rule] != number:
                raise InputError(f"the rule {excerpt(rule)} is given twice")
            if weight is not None and not 0 <= weight < math.inf:
                raise InputError(f"the rule {excerpt(rule)} has the weight {weight}")
            needed.extend(branch.label for branch in branches)
        for category in needed:
            if category not in self.expansions:
                raise InputError(f"the category {category!r} has no rules")


def affix_name(rule: Tree) -> str | None:
    """The name of the affix at the top of a rule or word, if there is one.

    >>> [affix_name(Tree.parse(text)) for text in ["(N (A) ness)", "(A un (A))", "(A good)"]]
    ['ness:A>N', 'un-:A>A', None]
    """
    match rule.children:
        case (Tree() as base, str() as suffix):
            return f"{suffix}:{base.label}>{rule.label}"
        case (str() as prefix, Tree() as base):
            return f"{prefix.removesuffix('-')}-:{base.label}>{rule.label}"
    return None
