"""Use a fit of any built-in theory, or a weighted grammar, on new strings."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ...datasets.errors import InputError, excerpt
from ...datasets.grammar import Grammar
from ...datasets.strings import Strings, as_strings
from ...datasets.tree import Tree
from ...models.base import require_whole
from ..grammar.automaton import Automaton
from ..grammar.base import log_mean
from ..parallel import run_jobs
from .checks import explain
from .frozen import Frozen, Parses, automaton_of
from .numbering import ends_of, numbering_of, split, stretches
from .trie import Floats, Ints
from .votes import Ballot, Categories

NewStrings = Strings | str | Iterable[str | Iterable[str]]

SEGMENTATION_VOTES = 64
CANDIDATE_SAMPLES = 32


class Parser:
    """Probabilities, parses and segmentations of strings, averaged over a fit's kept draws.

    A grammar's weights are used as they are if they can be probabilities, and else divided by
    each category's sum. A string with no parse gets minus infinity, or None and a warning.

    >>> from wuglab.datasets.grammar_files import parse_grammar
    >>> parser = Parser(parse_grammar("N -> A 'ness' [0.5] | 'cat' [0.5] \\n A -> 'good' [1]"))
    >>> parser.best(["good ness"])
    [Tree.parse('(N (A good) ness)')]
    """

    def __init__(self, source: Any, workers: int | None = None) -> None:
        self._automaton: Callable[[int], Automaton]
        if isinstance(source, Grammar):
            only = automaton_of(source, _probabilities(source))
            self.grammar, self._states, self._automaton = source, 1, lambda _: only
        elif hasattr(source, "automaton"):
            self.grammar, self._states = source.grammar, source.n_states
            self._automaton = source.automaton
        else:
            raise InputError(f"a parser needs a Grammar or a grammar's fit, not {excerpt(source)}")
        self._numbering, self._workers = numbering_of(self.grammar), workers

    def log_prob(self, strings: NewStrings, *, by_draw: bool = False) -> Floats:
        """The log of each string's probability, summed over its parses."""
        encoded = self._numbering.encode(as_strings(strings))
        values = np.array([parses.log_weights for parses in self._parses(encoded)])
        return values if by_draw else log_mean(values)

    def tree_log_probs(self, trees: Sequence[Tree]) -> Floats:
        """By kept draw, the log of each tree's probability, summed over the ways to build it."""
        return self._score([self._numbering.rules_of(tree) for tree in trees])

    def best(self, strings: NewStrings, seed: int = 0) -> list[Tree | None]:
        """Each string's most probable tree.

        Under a plain grammar that is exact. Under a fit, where finding it is NP-hard, it is the
        most probable of the draws' best derivations and of some sampled parses.
        """
        ranked = self._ranked(as_strings(strings), seed)
        return [self._numbering.tree(next(iter(own))) if own else None for own in ranked]

    def candidates(self, string: str | Iterable[str], seed: int = 0) -> dict[Tree, float]:
        """The trees that `best` chooses among, best first, with their log probabilities."""
        (ranked,) = self._ranked(Strings([string]), seed, samples=1000)
        return {self._numbering.tree(rules): value for rules, value in ranked.items()}

    def sample(
        self, strings: NewStrings, samples: int = 1, seed: int = 0
    ) -> list[list[Tree] | None]:
        """For each string, that many trees from the posterior over its parses."""
        strings, samples = as_strings(strings), require_whole("samples", samples)
        rng = np.random.default_rng([require_whole("seed", seed, 0), self._states])
        total = np.full(len(strings), -np.inf)
        chosen: dict[int, Ints] = {}
        for log_weights, rules, ends in self._parses(
            self._numbering.encode(strings), samples, seed
        ):
            # A draw's parses take over in proportion to the string's probability in that draw.
            total = np.logaddexp(total, log_weights)
            level = total[:, None] - rng.exponential(size=(len(strings), samples))
            for tree in np.flatnonzero(log_weights[:, None] > level).tolist():
                chosen[tree] = rules[ends[tree] : ends[tree + 1]].copy()
        self._warn(strings, total)
        return [
            [self._numbering.tree(chosen[first + offset].tolist()) for offset in range(samples)]
            if first in chosen
            else None
            for first in range(0, len(strings) * samples, samples)
        ]

    def segment(
        self,
        strings: NewStrings,
        category: Categories,
        *,
        labels: bool = False,
        separator: str = "",
        seed: int = 0,
    ) -> list[list[Any] | None]:
        """Each string's most frequent segmentation among parses sampled from every kept draw."""
        strings, samples = as_strings(strings), -(-SEGMENTATION_VOTES // self._states)
        ballot, parsed = None, np.zeros(0, np.int64)
        category = [category] if isinstance(category, str) else list(category)
        self._numbering.category_mask(category)
        for log_weights, rules, ends in self._parses(
            self._numbering.encode(strings), samples, seed
        ):
            # The same strings have a parse in every draw, since no rule's weight falls to zero.
            if ballot is None:
                self._warn(strings, log_weights)
                parsed = np.flatnonzero(log_weights > -np.inf)
                ballot = Ballot(self._numbering, [strings[i] for i in parsed.tolist()], category)
            for sample in range(samples):
                ballot.add(rules[stretches(ends, parsed * samples + sample)])
        pieces = ballot.result(labels, separator) if ballot and len(parsed) else []
        found = dict(zip(parsed.tolist(), pieces, strict=True))
        return [found.get(index) for index in range(len(strings))]

    def _ranked(
        self, strings: Strings, seed: int, samples: int = 0
    ) -> list[dict[tuple[int, ...], float]]:
        """By string, its candidate trees with their log probabilities, best first."""
        encoded = self._numbering.encode(strings)
        first = self._automaton(0).productions
        is_plain = self._states == 1 and len(first.rule) == len(self.grammar.rules)
        samples = -(-(samples or CANDIDATE_SAMPLES * (not is_plain)) // self._states)
        found: list[dict[tuple[int, ...], None]] = [{} for _ in strings]
        for count, best in [(1, True), (samples, False)][: 1 + (samples > 0)]:
            for parses in self._parses(encoded, count, seed, best):
                for tree, rules in enumerate(split(parses.rules, parses.ends)):
                    if rules:
                        found[tree // count][tuple(rules)] = None
        self._warn(strings, parses.log_weights)
        trees = [rules for own in found for rules in own]
        values = iter(log_mean(self._score(trees)).tolist())
        scored = ([(rules, next(values)) for rules in own] for own in found)
        return [dict(sorted(own, key=lambda pair: -pair[1])) for own in scored]

    def _score(self, trees: Sequence[Sequence[int]]) -> Floats:
        if not trees:
            return np.zeros((self._states, 0))
        encoded = np.array([rule for tree in trees for rule in tree]), ends_of(map(len, trees))
        return np.array([parses.log_weights for parses in self._parses(encoded, for_trees=True)])

    def _parses(
        self,
        encoded: tuple[Ints, Ints],
        samples: int = 0,
        seed: int = 0,
        best: bool = False,
        for_trees: bool = False,
    ) -> Iterator[Parses]:
        """The parses under each kept draw in turn."""
        require_whole("seed", seed, 0)

        def parse(job: tuple[int, Automaton]) -> Parses:
            rng = np.random.default_rng([seed, job[0]])
            return Frozen(job[1], for_trees).parse(*encoded, samples, rng, best)

        # A fit makes its automata in this thread, a few at a time.
        for first in range(0, self._states, 8):
            states = range(first, min(first + 8, self._states))
            jobs = [(state, self._automaton(state)) for state in states]
            workers = self._workers if len(encoded[0]) > 2000 else 1
            yield from run_jobs(parse, jobs, workers=workers, threads=True)

    def _warn(self, strings: Strings, log_weights: Floats) -> None:
        if failed := np.flatnonzero(log_weights == -np.inf).tolist():
            first = strings.error(failed[0], explain(self.grammar, strings[failed[0]]))
            warnings.warn(f"{first} (strings with no parse: {len(failed):,})", stacklevel=3)


def _probabilities(grammar: Grammar) -> Floats:
    heads = numbering_of(grammar).heads
    weights = np.array([1.0 if weight is None else weight for weight in grammar.weights])
    totals = np.bincount(heads, weights)
    # The weights of a py-cfg file, which alone has adaptors, are always relative.
    if grammar.adaptors or totals.max() > 1.01:
        weights = weights / np.where(totals > 0, totals, 1.0)[heads]
    return weights
