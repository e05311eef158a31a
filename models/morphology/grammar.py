"""A grammar of signatures and spelling rules, and how a corpus uses it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import log2
from typing import Generic, TypeVar

import numpy as np

from ...datasets.errors import InputError, excerpt
from ...datasets.views import html_view
from ...datasets.words import WordList
from .priors import GoldsmithPrior, Text
from .spelling import EMPTY, NO_CHANGE, Alphabet, Analysis, Change, Rule, join

PARTS = ("lists", "stems", "suffixes", "signatures", "rules", "exceptions", "corpus")

Option = TypeVar("Option")

Signature = tuple[str, ...]
"""A set of suffixes, sorted."""
Tally = Mapping[Change, Sequence[float]]
"""The stems and the tokens that take each change in one context."""


class SignatureGrammar:
    """Signatures, each a set of stems times a set of suffixes, and rules that spell the joins.

    The first rule in a context is its default. `exceptions` gives the rules that a stem takes
    instead. No rule applies before the empty suffix.

    >>> grammar = SignatureGrammar([(["carry", "wait"], ["", "ed"])], ["y → i / CyeC"])
    >>> sorted(grammar.words())
    ['carried', 'carry', 'wait', 'waited']
    """

    def __init__(
        self,
        signatures: Iterable[tuple[Iterable[str], Iterable[str]]],
        rules: Iterable[str | Rule] = (),
        exceptions: Mapping[str, Iterable[str | Rule]] | None = None,
        alphabet: Alphabet | None = None,
    ) -> None:
        written = [(list(stems), list(suffixes)) for stems, suffixes in signatures]
        if alphabet is None:
            morphs = (morph for pair in written for morphs in pair for morph in morphs if morph)
            alphabet = Alphabet.of(WordList(morphs))
        self.alphabet = alphabet
        self.stems: dict[str, Signature] = {}
        """Each stem's signature, encoded."""
        for stems, suffixes in written:
            signature = tuple(sorted(set(map(alphabet.encode, suffixes))))
            for stem in stems:
                if not stem or not signature:
                    raise InputError("a signature needs a suffix, and a stem cannot be empty")
                if self.stems.setdefault(alphabet.encode(stem), signature) != signature:
                    raise InputError(f"the stem {excerpt(stem)} is in two signatures")
        self.defaults: dict[str, Change] = {}
        for rule in map(self._rule, rules):
            self.defaults.setdefault(rule.context, rule.change)
        self.exceptions: dict[tuple[str, str], Change] = {
            (alphabet.encode(stem), rule.context): rule.change
            for stem, own in (exceptions or {}).items()
            for rule in map(self._rule, own)
        }

    def change(self, stem: str, suffix: str) -> Change:
        """The change that joins an encoded stem and suffix."""
        if not suffix:
            return NO_CHANGE
        context = self.alphabet.context(stem, suffix)
        return self.exceptions.get((stem, context), self.defaults.get(context, NO_CHANGE))

    def derivations(self) -> dict[str, list[Analysis]]:
        """Each encoded word that the grammar generates, with every way to derive it."""
        found = defaultdict(list)
        for stem, signature in self.stems.items():
            for suffix in signature:
                change = self.change(stem, suffix)
                found[join(stem, suffix, change)].append((stem, suffix, change))
        return dict(found)

    def words(self) -> set[str]:
        """The distinct words that the grammar generates."""
        return set(map(self.alphabet.decode, self.derivations()))

    def _rule(self, given: str | Rule) -> Rule:
        rule = self.alphabet.parse(given) if isinstance(given, str) else given
        if "X" in (rule.context[0], rule.context[3]):
            raise InputError(f"the rule {excerpt(given)} needs a full context, such as CyeC")
        return rule

    def __repr__(self) -> str:
        signatures = len(set(self.stems.values()))
        return f"<SignatureGrammar: {signatures:,} signatures, {len(self.stems):,} stems>"

    def _repr_html_(self) -> str:
        import pandas as pd

        decode, members = self.alphabet.decode, defaultdict(list)
        for stem, signature in self.stems.items():
            members[".".join([decode(suffix) or EMPTY for suffix in signature])].append(stem)
        rows = [(name, len(own), ", ".join(map(decode, own[:4]))) for name, own in members.items()]
        table = pd.DataFrame(
            sorted(rows, key=lambda row: -row[1]), columns=["signature", "stems", "examples"]
        )
        rules = (Rule(change, context) for context, change in self.defaults.items())
        shown = [self.alphabet.show(rule) for rule in rules if rule.change != NO_CHANGE]
        note = f"Rules ({len(shown)}): {'; '.join(shown[:10])}" if shown else "No rules."
        return html_view(repr(self), table, note)


class Menu(Generic[Option]):
    """Options that are chosen in proportion to their tokens."""

    def __init__(self, tokens: Mapping[Option, float]) -> None:
        self.options = list(tokens)
        self.positions = {option: position for position, option in enumerate(tokens)}
        self.weights = np.array(list(tokens.values()), float)


class Usage:
    """Token counts for each part of a grammar. A word's derivations share its tokens equally."""

    def __init__(self, grammar: SignatureGrammar, words: WordList) -> None:
        alphabet, derivations = grammar.alphabet, grammar.derivations()
        counts = {alphabet.encode(word): count for word, count in words.counts.items()}
        self.grammar = grammar
        self.text = Text.of(counts)
        self.derivations: dict[Analysis, float] = {}
        for word, count in counts.items():
            if word not in derivations:
                raise InputError(f"the grammar cannot derive {excerpt(alphabet.decode(word))}")
            for analysis in derivations[word]:
                self.derivations[analysis] = count / len(derivations[word])
        self.stems = dict.fromkeys(grammar.stems, 0.0)
        self.suffixes: dict[str, float] = defaultdict(float)
        self.signatures = {own: dict.fromkeys(own, 0.0) for own in grammar.stems.values()}
        self.members: dict[Signature, list[str]] = defaultdict(list)
        self.contexts: dict[str, dict[Change, list[float]]] = defaultdict(dict)
        for stem, signature in grammar.stems.items():
            self.members[signature].append(stem)
        seen = set()
        for (stem, suffix, change), tokens in self.derivations.items():
            self.stems[stem] += tokens
            self.suffixes[suffix] += tokens
            self.signatures[grammar.stems[stem]][suffix] += tokens
            if suffix:
                context = alphabet.context(stem, suffix)
                tally = self.contexts[context].setdefault(change, [0, 0.0])
                tally[0] += (stem, context) not in seen
                tally[1] += tokens
                seen.add((stem, context))
        for morphs in (self.stems, *self.signatures.values()):
            for morph in (morph for morph, tokens in morphs.items() if not tokens):
                shown = excerpt(alphabet.decode(morph))
                raise InputError(f"no word uses {shown} as the grammar does, so it has no code")
        self.signature_menu = Menu({key: sum(own.values()) for key, own in self.signatures.items()})
        self.suffix_menus = {key: Menu(own) for key, own in self.signatures.items()}
        self.stem_menus = {
            key: Menu({stem: self.stems[stem] for stem in own}) for key, own in self.members.items()
        }

    def bits(self, prior: GoldsmithPrior) -> dict[str, float]:
        """Each part of the description length."""
        text, signatures = self.text, self.signatures.items()
        phonology = [rule_bits(prior, tally, text) for tally in self.contexts.values()]
        return {
            "lists": prior.lists(len(self.stems), len(self.suffixes), len(signatures)),
            "stems": sum(prior.stem(stem, n, text) for stem, n in self.stems.items()),
            "suffixes": sum(prior.suffix(suffix, n, text) for suffix, n in self.suffixes.items()),
            "signatures": sum(prior.member(n, text) for n in self.stems.values())
            + sum(prior.signature(len(self.members[key]), own, text) for key, own in signatures),
            "rules": sum(rules for rules, _ in phonology),
            "exceptions": sum(exceptions for _, exceptions in phonology),
            "corpus": sum(n * log2(text.tokens / n) for n in self.stems.values())
            + sum(choice_bits(list(own.values())) for _, own in signatures),
        }


def choice_bits(counts: Sequence[float]) -> float:
    """The cost of all these choices, each coded by its relative frequency."""
    total = sum(counts)
    return sum([count * log2(total / count) for count in counts])


def default_change(tally: Tally) -> Change:
    """The change that most stems take in a context. No change wins a tie."""
    return min(tally, key=lambda change: (-tally[change][0], change))


def rule_bits(prior: GoldsmithPrior, tally: Tally, text: Text) -> tuple[float, float]:
    """The cost of one context's rules and of its exceptions. Where nothing changes, none."""
    if tally.keys() <= {NO_CHANGE}:
        return 0.0, 0.0
    default = default_change(tally)
    others = [tally[change] for change in sorted(tally) if change != default]
    exceptions = sum([stems * prior.exception(tokens, text) for stems, tokens in others])
    return len(tally) * prior.rule(text), exceptions
