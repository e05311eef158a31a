"""The exact posterior of a tiny corpus, by listing every seating."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln, logsumexp

from ..datasets.corpus import Corpus
from ..datasets.errors import InputError, excerpt
from ..datasets.grammar import Grammar
from ..datasets.tree import Tree
from ..datasets.views import html_view
from ..models.base import require_one_of
from ..models.grammar_model import GrammarModel
from ..models.settings import lookup
from .generic.circuit import Circuit, Counts, Floats
from .generic.prediction import Query
from .generic.vetting import require_bayesian, trace_program
from .grammar.api import SEATINGS, base_grammar
from .grammar.base import Trees, as_words
from .grammar.vocabulary import stem_posterior

MAX_WORDS = 60
"""Types, or tokens where they are seated by token."""
MAX_WORK = 40_000_000
"""Roughly, the counts that are copied: about a second's worth."""

Tally = tuple[Any, ...]
"""The count of each urn outcome, then the sorted table sizes of each item."""
Tallies = dict[Tally, float]


class TooManySeatings(InputError):
    """A corpus that is beyond enumeration."""


def exact(
    model: GrammarModel,
    corpus: Corpus,
    seating: str = "by_token",
    grammar: Grammar | None = None,
    vocabulary: str | None = None,
) -> ExactPosterior:
    """Enumerate the posterior of any grammar program, on about ten words.

    The program's discounts and concentrations must be numbers, since enumeration cannot sum over
    them. Those of an open vocabulary's stems are integrated out. The options are as for `fit`.

    >>> from wuglab import datasets, models
    >>> corpus = datasets.Corpus({"(N (A good) ness)": 2, "(A good)": 1})
    >>> exact(models.FragmentGrammar(discount=0.5, concentration=1), corpus, vocabulary="closed")
    <Exact posterior, by_token: log evidence -2.4849, 4.05 tables expected>
    """
    require_bayesian(model)
    require_one_of("seating", seating, *SEATINGS)
    if not isinstance(corpus, Corpus):
        raise InputError(f"exact takes a Corpus, not {excerpt(corpus)}")
    if (len(corpus) if seating == "by_type" else corpus.n_tokens) > MAX_WORDS:
        raise _too_large(corpus)
    grammar = base_grammar(model, corpus, grammar, vocabulary)
    circuit = trace_program(model, corpus, grammar)
    discount, concentration = _fixed_hyperparameters(model, circuit)
    seatings = Seatings(circuit, corpus, seating)
    return ExactPosterior(model, grammar, seatings, discount, concentration)


class Seatings:
    """All seatings of a corpus. Those with equal counts have equal probability, and are merged."""

    def __init__(self, circuit: Circuit, corpus: Corpus, seating: str) -> None:
        self.circuit, self.corpus, self.seating = circuit, corpus, seating
        self._ways = [circuit.ways(item) for item in range(len(circuit.items))]
        self._offset, self._work = len(circuit.outcomes), 0
        self._step = 50 + self._offset + len(circuit.items)
        found: Tallies = {(0,) * self._offset + ((),) * len(circuit.items): 0.0}
        units = list(corpus.items())
        if seating == "by_token":
            units = [(word, 1) for word, count in units for _ in range(count)]
        for done, (word, tokens) in enumerate(units):
            # Each word that is left will take a few steps, at least, from each seating so far.
            if 4 * len(found) * (len(units) - done) * self._step > MAX_WORK:
                raise _too_large(corpus)
            found = self._use(found, circuit.word(word), tokens)
        self.log_ways = np.array(list(found.values()))
        """The log of the number of merged seatings, times their choices of fixed probability."""
        self.outcomes = np.array([tally[: self._offset] for tally in found], np.int64)
        self.sizes = [tally[self._offset :] for tally in found]
        self.tables = np.array([[*map(len, sizes)] for sizes in self.sizes], np.int64)
        self.customers = np.array([[*map(sum, sizes)] for sizes in self.sizes], np.int64)

    @cached_property
    def stems(self) -> list[list[tuple[int, ...]]]:
        """By open category and merged seating, the sorted counts of the stems that were drawn."""
        graph = self.circuit.graph
        tables = (np.sort(self.outcomes[:, graph.urn_of == urn]) for urn in range(graph.stems))
        return [[(*filter(None, row),) for row in table.tolist()] for table in tables]

    def log_joint(self, discount: Floats, concentration: Floats, stems: bool = True) -> Floats:
        """By merged seating, and by any further axes of the restaurants' hyperparameters.

        Without `stems`, it leaves out which stem each draw of an open vocabulary gave.
        """
        graph = self.circuit.graph
        plain = graph.urn_of >= graph.stems
        by_urn = self.outcomes @ (graph.urn_of[:, None] == np.arange(len(graph.urn_prior)))
        urns = _log_rising(graph.outcome_prior[plain], self.outcomes[:, plain]).sum(axis=1)
        urns -= _log_rising(graph.urn_prior[graph.stems :], by_urn[:, graph.stems :]).sum(axis=1)

        @cache
        def log_partition(restaurant: int, sizes: tuple[int, ...]) -> Any:
            a, b = discount[restaurant], concentration[restaurant]
            tables = (np.log(b + i * a) + _log_rising(1 - a, n - 1) for i, n in enumerate(sizes))
            return sum(tables) - _log_rising(b, sum(sizes))

        members = [np.flatnonzero(graph.source == number) for number in range(len(discount))]
        rows = np.zeros((len(self.sizes), *discount.shape[1:]))
        for row, sizes in enumerate(self.sizes):
            rows[row] = self.log_ways[row] + urns[row]
            for restaurant, items in enumerate(members):
                own = sorted(size for item in items for size in sizes[item])
                rows[row] += log_partition(restaurant, tuple(own))
            for category, counts in enumerate(self.stems if stems else ()):
                rows[row] += log_partition(category, counts[row])
        return rows

    def counts(self, row: int, discount: Floats, concentration: Floats) -> Counts:
        """One merged seating, ready for prediction."""
        tallies = self.outcomes[row], self.customers[row], self.tables[row]
        return self.circuit.counts(*tallies, discount, concentration)

    def _use(self, before: Tallies, draw: int, tokens: int) -> Tallies:
        """Let that many tokens take one draw together, in every way."""
        self._work += len(before) * self._step
        if self._work > MAX_WORK:
            raise _too_large(self.corpus)
        if draw < 0:
            return {_put(t, ~draw, t[~draw] + tokens): value for t, value in before.items()}
        after: Tallies = {}
        if self.circuit.graph.source[draw] >= 0:
            at = self._offset + draw
            for tally, value in before.items():
                for sizes in _joined(tally[at], tokens):
                    self._work += self._step
                    _add(after, _put(tally, at, sizes), value)
            before = {_put(t, at, (*sorted((*t[at], tokens)),)): v for t, v in before.items()}
            tokens = 1
        for way in self._ways[draw]:
            partial = before
            for inner in way.draws:
                partial = self._use(partial, inner, tokens)
            for tally, value in partial.items():
                _add(after, tally, value + tokens * way.log_fixed)
        return after


class ExactPosterior:
    """What `exact` returns."""

    def __init__(
        self,
        model: GrammarModel,
        grammar: Grammar,
        seatings: Seatings,
        discount: Floats,
        concentration: Floats,
    ) -> None:
        self.model, self.grammar = model, grammar
        self.corpus, self.seating = seatings.corpus, seatings.seating
        self._seatings, self._hyperparameters = seatings, (discount, concentration)
        self.vocabulary = "open" if seatings.circuit.draws_stems else "closed"
        log_joint = seatings.log_joint(discount, concentration, stems=False)
        distinct = {counts for by_seating in seatings.stems for counts in by_seating}
        self._stems = {counts: stem_posterior(grammar, counts) for counts in distinct}
        for by_seating in seatings.stems:
            log_joint += [self._stems[counts].log_evidence for counts in by_seating]
        self.log_evidence = float(logsumexp(log_joint))
        self._log_weights = log_joint - self.log_evidence
        self._weights = np.exp(self._log_weights)

    @cached_property
    def tables(self) -> dict[str, float]:
        """Each stored fragment's expected number of tables."""
        return self._by_fragment(self._seatings.tables)

    @cached_property
    def customers(self) -> dict[str, float]:
        """Each stored fragment's expected number of customers."""
        return self._by_fragment(self._seatings.customers)

    @cached_property
    def n_tables(self) -> pd.Series:
        """The probability of each total number of tables."""
        totals = pd.Index(self._seatings.tables.sum(axis=1), name="n_tables")
        return pd.Series(self._weights, totals, name="probability").groupby(level=0).sum()

    def log_prob(self, trees: Trees) -> Floats:
        """The log of each tree's predictive probability, averaged over the posterior."""
        words = as_words(trees)
        query = Query(self.model, self.grammar, self._seatings.circuit, words)
        states, log_weights = zip(*self._states(words), strict=True)
        mean: Floats = logsumexp(query.log_probs(states) + np.c_[list(log_weights)], axis=0)
        return mean

    def __repr__(self) -> str:
        return (
            f"<Exact posterior, {self.seating}: log evidence {self.log_evidence:.4f}, "
            f"{sum(self.tables.values()):.2f} tables expected>"
        )

    def _repr_html_(self) -> str:
        table = pd.DataFrame({"customers": self.customers, "tables": self.tables})
        table = table.sort_values("customers", ascending=False).rename_axis("fragment")
        return html_view(repr(self), table, f"{self.model!r} on {repr(self.corpus).strip('<>')}")

    def _states(self, words: Sequence[Tree]) -> Iterator[tuple[Counts, float]]:
        """Each seating at the nodes of its stems' hyperparameters, with their log weights."""
        labels = [[n.label for n in word.subtrees() if not n.branches] for word in words]
        most = [
            max((own.count(c) for own in labels), default=0) for c in self.grammar.open_categories
        ]
        nodes = cache(lambda counts, stems: self._stems[counts].nodes(stems))
        for row, counts in enumerate(self._counts):
            by_category = zip(self._seatings.stems, most, strict=True)
            for chosen in product(*(nodes(own[row], stems) for own, stems in by_category)):
                d, c, weights = np.reshape(chosen, (-1, 3)).T
                discount, concentration = map(np.copy, self._hyperparameters)
                discount[: len(d)], concentration[: len(c)] = d, c
                state = counts._replace(discount=discount, concentration=concentration)
                yield state, self._log_weights[row] + np.log(weights).sum()

    @cached_property
    def _counts(self) -> list[Counts]:
        rows = range(len(self._weights))
        return [self._seatings.counts(row, *self._hyperparameters) for row in rows]

    def _by_fragment(self, counts: Any) -> dict[str, float]:
        means: dict[str, float] = defaultdict(float)
        items = self._seatings.circuit.items
        for item, mean in zip(items, self._weights @ counts, strict=True):
            if mean > 0:
                means[str(item.value)] += float(mean)
        return dict(means)


def _fixed_hyperparameters(model: GrammarModel, circuit: Circuit) -> tuple[Floats, Floats]:
    """The stems' come first, and are only placeholders."""
    values = np.full((2, circuit.n_restaurants), 0.5)
    for memoizer in circuit.memoizers[bool(circuit.graph.stems) :]:
        for row, kind in enumerate(("discount", "concentration")):
            for key, restaurant in zip(memoizer.keys, memoizer.restaurants, strict=True):
                value = lookup(getattr(memoizer, kind), key, None)
                if not isinstance(value, float):
                    raise InputError(
                        f"exact needs fixed hyperparameters, but {model.name} learns the {kind} "
                        f"of {key}; give numbers, such as discount=0.5, concentration=1"
                    )
                values[row, restaurant] = value
    return values[0], values[1]


def _too_large(corpus: Corpus) -> TooManySeatings:
    return TooManySeatings(
        f"a corpus of {len(corpus):,} types and {corpus.n_tokens:,} tokens has too many seatings "
        "to list; exact takes about ten short words, and fit takes any number"
    )


def _joined(sizes: Sequence[int], tokens: int) -> Iterator[tuple[int, ...]]:
    for table, size in enumerate(sizes):
        yield (*sorted((*sizes[:table], size + tokens, *sizes[table + 1 :])),)


def _put(tally: Tally, at: int, value: Any) -> Tally:
    return (*tally[:at], value, *tally[at + 1 :])


def _add(tallies: Tallies, tally: Tally, log_value: float) -> None:
    old = tallies.get(tally)
    tallies[tally] = log_value if old is None else float(np.logaddexp(old, log_value))


def _log_rising(x: Any, n: Any) -> Any:
    """Written apart from the kernels' version, which it is there to test."""
    if np.ndim(n) == 0 and n <= MAX_WORDS:
        return sum(np.log(x + step) for step in range(n))
    return gammaln(x + n) - gammaln(x)
