"""What all grammar theories share: how a corpus is generated from a theory's program."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from ..datasets.corpus import Corpus
from ..datasets.errors import InputError
from ..datasets.grammar import Grammar
from ..datasets.tree import Tree
from .base import Model, require_positive
from .places import expand, place
from .primitives import Program as Program
from .primitives import Urn
from .settings import (
    check_coin,
    check_concentration,
    check_discount,
    checked,
    plain_weight,
)
from .stems import one_vocabulary


class GrammarModel(Model):
    """A theory of how words are built. A subclass lists its settings and writes `program`."""

    family = "grammar"

    def program(self, grammar: Grammar) -> Program:
        """Set up the primitives, and return a function that draws one fragment of a category.

        Each variable that a fragment leaves is filled by calling the function again.
        """
        raise InputError(f"{self.name} needs a method program(self, grammar)")

    def speaker(self, source: Grammar | Corpus) -> Callable[[], Tree]:
        """A function that says one word each time, and remembers what it has said."""
        grammar, weight = grammar_of(source), plain_weight(getattr(self, "rule_prior", 1.0))
        with one_vocabulary():
            root, fragment = Urn(grammar.roots, weight, "root"), self.program(grammar)
        return lambda: build(fragment, root())

    def __call__(
        self, source: Grammar | Corpus, words: int = 1, vocabulary: str | None = None
    ) -> list[Tree]:
        """The Pyro model: that many tokens from the grammar, or from a corpus's grammar.

        Unless `vocabulary` says otherwise, a corpus's is open, and a grammar's is its own.
        """
        from .sites import until_finite

        @one_vocabulary()
        def simulate() -> list[Tree]:
            speak, said = self._speaker_of(source, vocabulary), []
            for number in range(words):
                with place(f"word{number}"):
                    said.append(speak())
            return said

        return until_finite(simulate)

    def simulate(
        self, source: Grammar | Corpus, words: int, seed: int = 0, vocabulary: str | None = None
    ) -> list[Tree]:
        """Run the model under a seed, leaving torch's own generator as it was."""
        import torch

        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            # A subclass's own __call__ need not take a vocabulary.
            return self(source, words) if vocabulary is None else self(source, words, vocabulary)

    def _speaker_of(self, source: Grammar | Corpus, vocabulary: str | None) -> Callable[[], Tree]:
        return self.speaker(grammar_of(source, vocabulary))

    def __post_init__(self) -> None:
        for name, check in self._checks().items():
            if hasattr(self, name):
                object.__setattr__(self, name, checked(getattr(self, name), check))

    def _checks(self) -> dict[str, Callable[[Any], Any]]:
        return {
            "discount": check_discount,
            "concentration": check_concentration,
            "rule_prior": partial(require_positive, "rule_prior"),
            "grow_prior": check_coin,
            "memoized": _check_categories,
        }


def grammar_of(source: Grammar | Corpus, vocabulary: str | None = None) -> Grammar:
    """A grammar as it is, or a corpus's grammar opened, unless `vocabulary` says otherwise."""
    if isinstance(source, Corpus):
        return source.grammar.with_vocabulary("open" if vocabulary is None else vocabulary)
    return source.with_vocabulary(vocabulary)


def build(fragment: Program, category: str) -> Tree:
    """Draw a fragment, then build a tree for each of its variables."""
    return expand(fragment(category), lambda slot: build(fragment, slot.category))


def _check_categories(value: Any) -> tuple[str, ...] | None:
    if value is None:
        return None
    return (value,) if isinstance(value, str) else tuple(sorted(set(map(str, value))))
