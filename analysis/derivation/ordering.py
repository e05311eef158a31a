"""Table 4: is a suffix first or second among a model's words with exactly two suffixes?"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import logit

from ...datasets.corpus import Corpus
from ...datasets.grammar import Grammar
from ...datasets.tree import MAX_DEPTH
from ...inference.fits import Fit
from ...inference.grammar.api import GENERIC
from ...models.grammar_model import GrammarModel
from .. import zoo
from ..comparison import corpus_for
from ..intervals import bounds, correlation
from .suffix_graph import suffix_name, suffixes_of

if TYPE_CHECKING:
    from ...inference.grammar.automaton import Automaton, Floats
    from ...inference.grammar.base import GrammarFit

SAMPLED_WORDS = 100_000
"""A theory with a program of its own has no automaton, so its words are sampled and counted."""


class Positions(NamedTuple):
    """By draw and suffix, the chance that a word has two suffixes and this is that one of them."""

    first: pd.DataFrame
    second: pd.DataFrame

    @property
    def log_odds(self) -> pd.DataFrame:
        """Second against first; infinite for a suffix that can have only one of the places."""
        with np.errstate(divide="ignore", invalid="ignore"):
            # Rounding keeps true ties, as in full parsing, tied when they are ranked.
            return np.log(self.second / self.first).round(10)


def suffix_ordering(
    models: zoo.Theories | GrammarModel | Fit = None, corpus: Corpus | None = None, **options: Any
) -> pd.DataFrame:
    """For each model and suffix, the log odds that it is the second of two, with an interval.

    `models` is one model or fit, or several. The options are those of `inference.fit`.
    """
    given = [models] if isinstance(models, GrammarModel | Fit) else models
    fits = zoo.fit_all(given, corpus_for(given, corpus), **options)
    return ordering_table({name: positions(fit) for name, fit in fits.items()})


def positions(fit: GrammarFit) -> Positions:
    """Exact for each kept draw of a built-in theory."""
    names, suffix_of_rule = _suffixes(fit.grammar.with_unheard)
    if fit.kernel == GENERIC:
        masses = _sampled_masses(fit, names)[None]
    else:
        automata = map(fit.automaton, range(fit.n_states))
        masses = np.array([_exact_masses(each, suffix_of_rule, len(names)) for each in automata])
    return Positions(*(pd.DataFrame(masses[:, at], columns=names) for at in range(2)))


def ordering_table(places: Mapping[str, Positions]) -> pd.DataFrame:
    """The posterior means of `first` and `second`, and their `log_odds`."""
    tables = {}
    for name, own in places.items():
        first, second = own.first.mean(), own.second.mean()
        low, high = logit(bounds(own.second / (own.first + own.second)))
        with np.errstate(divide="ignore", invalid="ignore"):
            columns = {"first": first, "second": second, "log_odds": np.log(second / first)}
        tables[name] = pd.DataFrame({**columns, "log_odds_low": low, "log_odds_high": high})
    return pd.concat(tables, names=["model"])


def rank_correlations(places: Mapping[str, Positions], ranks: pd.Series) -> pd.DataFrame:
    """Spearman's correlation of each model's log odds with the mean ranks."""
    rows = []
    for name, own in places.items():
        odds = own.log_odds.dropna(axis=1)
        shared = ranks[ranks.index.isin(odds.columns)]
        rows.append(
            {"model": name, "suffixes": len(shared), **correlation(odds, shared, "spearman")}
        )
    return pd.DataFrame(rows)


def _suffixes(grammar: Grammar) -> tuple[pd.Index, Any]:
    """The suffixes' names, and the number of each rule's suffix, or −1. PASS reads the last."""
    found = {grammar.index[rule]: name for rule in grammar.affixes if (name := suffix_name(rule))}
    names = pd.Index(sorted(set(found.values())), name="affix", dtype=object)
    suffix_of_rule = np.full(len(grammar.rules) + 1, -1)
    suffix_of_rule[list(found)] = names.get_indexer(list(found.values()))
    return names, suffix_of_rule


def _exact_masses(automaton: Automaton, suffix_of_rule: Any, suffixes: int) -> Floats:
    """A forward and a backward pass down the word's spine, which ends at a stem or a compound."""
    head, rule, weight, children = automaton.productions
    starts, states = automaton.child_starts, 1 + max(head.max(), children.max(initial=0))
    goes_on = np.diff(starts) == 1
    ends = np.bincount(head[~goes_on], weight[~goes_on], states).astype(float)
    child, suffix = children[starts[:-1][goes_on]], suffix_of_rule[rule[goes_on]]
    head, weight, adds = head[goes_on], weight[goes_on], suffix >= 0
    add, skip = (
        sparse.csr_array((weight[which], (head[which], child[which])), (states, states))
        for which in (adds, ~adds)
    )
    roots = np.pad(automaton.root_weights, (0, states - len(automaton.root_weights)))
    none_above = _closure(skip.T, roots)
    one_above = _closure(skip.T, add.T @ none_above)
    none_below = _closure(skip, ends)
    one_below = _closure(skip, add @ none_below)
    return np.array(
        [
            np.bincount(suffix[adds], (above[head] * weight * below[child])[adds], suffixes)
            for above, below in [(one_above, none_below), (none_above, one_below)]
        ]
    )


def _closure(step: Any, start: Floats) -> Floats:
    """(I + step + step² + …) · start, to rounding in every entry."""
    total, term = start.astype(float), start
    for _ in range(10 * MAX_DEPTH):
        term = step @ term
        total += term
        if (term <= 1e-15 * total).all():
            break
    return total


def _sampled_masses(fit: GrammarFit, names: pd.Index) -> Floats:
    pairs = [found for found in map(suffixes_of, fit.sample(SAMPLED_WORDS)) if len(found) == 2]
    places = ([pair[at] for pair in pairs] for at in range(2))
    counts = [np.bincount(names.get_indexer(place), minlength=len(names)) for place in places]
    return np.array(counts) / SAMPLED_WORDS
