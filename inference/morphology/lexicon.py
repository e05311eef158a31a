"""A grammar under search: one analysis for each word, and a length that is updated locally."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Mapping
from math import log2
from operator import sub
from typing import Any, NamedTuple

from ...models.morphology.grammar import PARTS, Signature, choice_bits, rule_bits
from ...models.morphology.priors import GoldsmithPrior, Text
from ...models.morphology.spelling import NO_CHANGE, Alphabet, Analysis, Change
from .prices import UNIT, units

LISTS, STEMS, SUFFIXES, SIGNATURES, RULES, EXCEPTIONS, CORPUS = range(len(PARTS))

Uses = dict[tuple[str, Change], int]
"""One stem's tokens, by context and change."""


class Stem(NamedTuple):
    """A stem's words and their counts, in the order of its signature, and what it costs."""

    signature: Signature
    words: tuple[str, ...]
    counts: tuple[int, ...]
    uses: Uses | None
    entry: int
    pointer: int
    corpus: int


class Edit(NamedTuple):
    """New analyses for some words, priced but not yet made. None removes an entry."""

    analyses: Mapping[str, Analysis]
    stems: dict[str, Stem | None]
    suffixes: dict[str, tuple[int, int] | None]
    signatures: dict[Signature, tuple[list[int], int, int] | None]
    contexts: dict[str, tuple[dict[Change, tuple[int, int]], int, int] | None]
    parts: list[int]
    """The change in each part of the length."""

    @property
    def bits(self) -> float:
        """The change in the total length."""
        return sum(self.parts) / UNIT


class Lexicon:
    """The analyses of all words. An edit costs time only for the stems that it touches."""

    def __init__(
        self,
        counts: Mapping[str, int],
        analyses: Mapping[str, Analysis],
        prior: GoldsmithPrior,
        alphabet: Alphabet,
    ) -> None:
        self.counts = counts
        self.prior = prior
        self.alphabet = alphabet
        self.text = Text.of(counts)
        self.analyses: dict[str, Analysis] = {}
        self.stems: dict[str, Stem] = {}
        self.suffixes: dict[str, tuple[int, int]] = {}
        """Tokens and length."""
        self.signatures: dict[Signature, tuple[list[int], int, int]] = {}
        """The number of stems followed by each suffix's tokens; lengths in grammar and corpus."""
        self.members: dict[Signature, dict[str, None]] = defaultdict(dict)
        self.contexts: dict[str, tuple[dict[Change, tuple[int, int]], int, int]] = {}
        """Stems and tokens by change; the lengths of the rules and of the exceptions."""
        self.parts = [0] * len(PARTS)
        self._token_costs: dict[int, tuple[int, int]] = {}
        """By a stem's number of tokens, the lengths of the pointers to it in grammar and corpus."""
        self.with_rules = any(change != NO_CHANGE for _, _, change in analyses.values())
        self.commit(self.price(analyses))

    @property
    def bits(self) -> float:
        """The description length."""
        return sum(self.parts) / UNIT

    def copy(self) -> Lexicon:
        """An independent lexicon. Entries are never changed in place, so they are shared."""
        other = copy.copy(self)
        for name in ("analyses", "stems", "suffixes", "signatures", "contexts", "parts"):
            setattr(other, name, getattr(self, name).copy())
        other.members = defaultdict(dict, {key: own.copy() for key, own in self.members.items()})
        return other

    def allow_rules(self) -> None:
        """Start to count contexts, which a grammar with no rules has no need of."""
        if self.with_rules:
            return
        self.with_rules = True
        edit = Edit({}, {}, {}, {}, {}, [0] * len(PARTS))
        uses = []
        for stem, own in self.stems.items():
            if own.signature != ("",):
                uses.append((1, self._uses(stem, own.signature, own.words, {})))
                self.stems[stem] = own._replace(uses=uses[-1][1])
        self._price_contexts(edit, uses)
        self.commit(edit)

    def price(self, analyses: Mapping[str, Analysis]) -> Edit:
        """What it would cost to give these words these analyses.

        The caller sees to it that a stem has one word for each suffix, and one change in a context.
        """
        edit = Edit(analyses, {}, {}, {}, {}, [0] * len(PARTS))
        families: dict[str, dict[str, str]] = {}
        suffixes: dict[str, int] = defaultdict(int)
        counts, stems, before = self.counts, self.stems, self.analyses
        for word in analyses if before else ():
            stem, suffix, _ = before[word]
            if (family := families.get(stem)) is None:
                old = stems[stem]
                family = families[stem] = dict(zip(old[0], old[1], strict=False))
            del family[suffix]
            suffixes[suffix] -= counts[word]
        for word, (stem, suffix, _) in analyses.items():
            if stem in families:
                families[stem][suffix] = word
            elif stem in stems:
                families[stem] = dict(zip(*stems[stem][:2], strict=False)) | {suffix: word}
            else:
                families[stem] = {suffix: word}
            suffixes[suffix] += counts[word]
        self._price_stems(edit, families)
        self._price_suffixes(edit, suffixes)
        sizes = (
            len(old) + sum([(entry is not None) - (key in old) for key, entry in new.items()])
            for old, new in self._tables(edit)[:3]
        )
        edit.parts[LISTS] = units(self.prior.lists(*sizes)) - self.parts[LISTS]
        return edit

    def commit(self, edit: Edit) -> None:
        """Make an edit that was priced on the present state."""
        for stem, entry in edit.stems.items():
            if stem in self.stems:
                del self.members[self.stems[stem].signature][stem]
            if entry:
                self.members[entry.signature][stem] = None
        for old, new in self._tables(edit):
            for key, value in new.items():
                if value is None:
                    old.pop(key, None)
                else:
                    old[key] = value
        self.analyses.update(edit.analyses)
        self.parts = [old + new for old, new in zip(self.parts, edit.parts, strict=True)]

    def _tables(self, edit: Edit) -> list[tuple[dict[Any, Any], dict[Any, Any]]]:
        tables = (self.stems, self.suffixes, self.signatures, self.contexts)
        return list(zip(tables, edit[1:5], strict=True))

    def _price_stems(self, edit: Edit, families: dict[str, dict[str, str]]) -> None:
        prior, text, count = self.prior, self.text, self.counts.__getitem__
        added: dict[Signature, list[tuple[int, ...]]] = defaultdict(list)
        removed: dict[Signature, list[tuple[int, ...]]] = defaultdict(list)
        stems, new_stems, token_costs = self.stems, edit.stems, self._token_costs
        contexts = []
        entries = pointers = corpus = 0
        words: tuple[str, ...]
        for stem, family in families.items():
            if old := stems.get(stem):
                signature, _, counts, uses, entry, pointer, data = old
                removed[signature].append(counts)
                entries, pointers, corpus = entries - entry, pointers - pointer, corpus - data
                if uses:
                    contexts.append((-1, uses))
            if not family:
                new_stems[stem] = None
                continue
            if len(family) == 1:
                ((suffix, word),) = family.items()
                tokens = count(word)
                signature, words, counts = (suffix,), (word,), (tokens,)
            else:
                signature = tuple(sorted(family))
                words = tuple(map(family.__getitem__, signature))
                counts = tuple(map(count, words))
                tokens = sum(counts)
            uses = None
            if self.with_rules and signature != ("",):
                uses = self._uses(stem, signature, words, edit.analyses)
                contexts.append((1, uses))
            if tokens not in token_costs:
                data = int(UNIT * tokens * log2(text.tokens / tokens))
                token_costs[tokens] = units(prior.member(tokens, text)), data
            entry = units(prior.stem(stem, tokens, text))
            pointer, data = token_costs[tokens]
            # Stem's own constructor would take a fifth of this loop.
            new_stems[stem] = tuple.__new__(
                Stem, (signature, words, counts, uses, entry, pointer, data)
            )
            added[signature].append(counts)
            entries, pointers, corpus = entries + entry, pointers + pointer, corpus + data
        edit.parts[STEMS], edit.parts[SIGNATURES], edit.parts[CORPUS] = entries, pointers, corpus
        for signature in added.keys() | removed.keys():
            self._price_signature(edit, signature, added[signature], removed[signature])
        self._price_contexts(edit, contexts)

    def _price_signature(
        self,
        edit: Edit,
        signature: Signature,
        added: list[tuple[int, ...]],
        removed: list[tuple[int, ...]],
    ) -> None:
        old, old_own, old_data = self.signatures.get(signature) or (
            [0] * (len(signature) + 1),
            0,
            0,
        )
        stems, tokens = old[0] + len(added) - len(removed), old[1:]
        own = data = 0
        edit.signatures[signature] = None
        if stems:
            if added:
                tokens = list(map(sum, zip(tokens, *added, strict=False)))
            if removed:
                tokens = list(map(sub, tokens, map(sum, zip(*removed, strict=False))))
            suffixes = dict(zip(signature, tokens, strict=False))
            own = units(self.prior.signature(stems, suffixes, self.text))
            data = int(UNIT * choice_bits(tokens))
            edit.signatures[signature] = ([stems, *tokens], own, data)
        edit.parts[SIGNATURES] += own - old_own
        edit.parts[CORPUS] += data - old_data

    def _price_suffixes(self, edit: Edit, gained: dict[str, int]) -> None:
        for suffix, more in gained.items():
            if more:
                tokens, old = self.suffixes.get(suffix, (0, 0))
                tokens += more
                new = units(self.prior.suffix(suffix, tokens, self.text)) if tokens else 0
                edit.suffixes[suffix] = (tokens, new) if tokens else None
                edit.parts[SUFFIXES] += new - old

    def _price_contexts(self, edit: Edit, changed: list[tuple[int, Uses]]) -> None:
        tallies: dict[str, dict[Change, tuple[int, int]]] = {}
        for sign, uses in changed:
            for (context, change), more in uses.items():
                if context not in tallies:
                    known = self.contexts.get(context)
                    tallies[context] = known[0].copy() if known else {}
                stems, tokens = tallies[context].pop(change, (0, 0))
                if stems + sign:
                    tallies[context][change] = (stems + sign, tokens + sign * more)
        for context, tally in tallies.items():
            old, old_rules, old_exceptions = self.contexts.get(context) or ({}, 0, 0)
            if tally != old:
                rules, exceptions = map(units, rule_bits(self.prior, tally, self.text))
                edit.contexts[context] = (tally, rules, exceptions) if tally else None
                edit.parts[RULES] += rules - old_rules
                edit.parts[EXCEPTIONS] += exceptions - old_exceptions

    def _uses(
        self, stem: str, signature: Signature, words: tuple[str, ...], new: Mapping[str, Analysis]
    ) -> Uses:
        uses: Uses = {}
        for suffix, word in zip(signature, words, strict=False):
            if suffix:
                key = self.alphabet.context(stem, suffix), (new.get(word) or self.analyses[word])[2]
                uses[key] = uses.get(key, 0) + self.counts[word]
        return uses
