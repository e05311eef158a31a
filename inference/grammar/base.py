"""The methods that a fit of any grammar theory has, whichever kernel made it."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import logsumexp

from ...datasets.corpus import Corpus, require_complete
from ...datasets.errors import InputError, excerpt
from ...datasets.grammar import Grammar
from ...datasets.strings import Strings
from ...datasets.tree import Tree, as_tree
from ...models.base import require_whole
from ...models.grammar_model import GrammarModel
from ..fits import Fit
from ..storage import Contents
from ..strings.methods import ParsesStrings
from .automaton import Automaton, Floats
from .forest import unknown_rules

Trees = Tree | str | Iterable[Tree | str]

LEXICON_COLUMNS = ["fragment", "category", "customers", "tables", "probability"]
SHOWN = 10
"""The most used fragments, and those with a variable, that a summary lists."""
HAS_VARIABLE = r"\([^\s()]+\)"
LEAST_CUSTOMERS = 5
"""A piece is in use if it has so many on average in some chain."""


class GrammarFit(Fit, ParsesStrings):
    """A grammar theory fitted to trees.

    By chain and draw, its `posterior` has `log_joint`, `n_tables` and `novel_mass`, the chance
    that a word is new. By affix too it has `affix_mass`, the chance that a word has that top rule,
    and `novel_given_affix`, the chance that such a word is new.
    """

    model: GrammarModel
    corpus: Corpus
    grammar: Grammar
    seating: str
    kernel: Any
    """The name of what made the fit."""
    posterior: Any

    @property
    def vocabulary(self) -> str:
        """Whether it is "open", so that a stem can be new, or "closed"."""
        return self.grammar.vocabulary

    @abstractmethod
    def state_log_probs(self, trees: Sequence[Tree], made_up: Sequence[Tree] = ()) -> Floats:
        """Log probabilities by kept state and tree. `made_up` are extra rules, not yet used."""

    @abstractmethod
    def lexicon(self) -> pd.DataFrame:
        """The stored fragments, with their mean customers, tables and probability."""

    @abstractmethod
    def analyses(self, tree: Tree | str, *, made_up: bool = False) -> pd.DataFrame:
        """Each way to build a tree, most probable first: see `analyses_table`."""

    def log_prob(
        self, trees: Trees | Strings, *, made_up: bool = False, by_draw: bool = False
    ) -> Floats:
        """The log of each tree's probability, averaged over the kept draws unless `by_draw`.

        In an open vocabulary, each unheard stem has the whole chance that a stem is new. Any other
        rule outside the grammar gives probability zero; but with `made_up`, as in a wug test, each
        unknown stem of a closed vocabulary counts as one more rule, not yet used.
        """
        if isinstance(trees, Strings):
            return self.parser.log_prob(trees, by_draw=by_draw)
        words = as_words(trees)
        values = self.state_log_probs(words, self._made_up_rules(words, made_up))
        return values if by_draw else log_mean(values)

    def sample(self, words: int, seed: int = 0) -> list[Tree]:
        """Words from the posterior predictive, each from a kept draw chosen at random.

        Each unheard stem gets a made-up name of its own.
        """
        rng = np.random.default_rng(require_whole("seed", seed, 0))
        states = rng.integers(self.n_states, size=require_whole("words", words, 0))
        said, names = dict[int, Tree](), self.grammar.made_up_names()
        for state in np.unique(states).tolist():
            own = self.automaton(state).words(int(rng.integers(2**63)), names)
            said.update(zip(np.flatnonzero(states == state).tolist(), own, strict=False))
        return [said[index] for index in range(words)]

    @property
    @abstractmethod
    def n_states(self) -> int:
        """How many draws were kept whole, for prediction."""

    def automaton(self, state: int) -> Automaton:
        """One kept state as a weighted grammar, which parsers of strings take."""
        raise InputError(f"{self.model.name} has a program of its own, which cannot parse strings")

    def affix_means(self) -> pd.DataFrame:
        """By affix, the posterior means of P(novel | affix) and P(affix | novel)."""
        return affix_productivity(self.posterior).mean(["chain", "draw"]).to_dataframe()

    def describe(self) -> Contents:
        own_grammar = self.grammar is not self.corpus.grammar.with_vocabulary(self.vocabulary)
        header = {
            "data": "trees",
            "corpus": {"name": self.corpus.name, "trees": self.corpus.texts},
            "no_hapaxes": self.corpus.no_hapaxes,
            "spellings": self.corpus.spellings,
            "checksum": self.corpus.checksum,
            "grammar": self.grammar.to_json() if own_grammar else None,
            "seating": self.seating,
            "kernel": self.kernel,
            **({"vocabulary": "open"} if self.grammar.open else {}),
        }
        return Contents(header, {"counts": self.corpus.counts})

    def __repr__(self) -> str:
        verdict = self.convergence() or "nothing to converge"
        corpus = repr(self.corpus).strip("<>")
        return f"<Fit of {self.model!r} to {corpus}\n kernel: {self.kernel}; {verdict}>"

    def _overview(self) -> pd.DataFrame | None:
        return self.lexicon() if getattr(self, "draws", 1) else None

    def _made_up_rules(self, words: Sequence[Tree], asked: bool = True) -> list[Tree]:
        """The unknown stems that count as rules: those of open categories, or if asked, all."""
        if not (asked or self.grammar.open):
            return []
        unknown = unknown_rules(words, self.grammar.rules)
        for rule in unknown if asked else ():
            if rule.branches or rule.label not in self.grammar.expansions:
                raise InputError(
                    f"the rule {excerpt(rule)} is not in the grammar, and only a stem "
                    "of a known category can be made up"
                )
        if self.grammar.open:
            return [r for r in unknown if not r.branches and r.label in self.grammar.stems]
        return unknown


def saved_data(contents: Contents) -> tuple[Corpus, Grammar]:
    """The corpus and base grammar that `GrammarFit.describe` wrote."""
    saved, grammar = contents.header["corpus"], contents.header["grammar"]
    words = zip(saved["trees"], contents.arrays["counts"], strict=True)
    reason, spellings = contents.header.get("no_hapaxes", ""), contents.header.get("spellings", ())
    corpus = Corpus(words, saved["name"], no_hapaxes=reason, spellings=spellings)
    if corpus.checksum != contents.header["checksum"]:
        raise InputError("the saved corpus does not read back as the one that was fitted")
    if grammar is not None:
        return corpus, Grammar(**grammar)
    return corpus, corpus.grammar.with_vocabulary(contents.header.get("vocabulary", "closed"))


def as_words(trees: Trees) -> list[Tree]:
    """One complete tree or many, as trees or as text."""
    given = [trees] if isinstance(trees, Tree | str) else trees
    return [require_complete(as_tree(tree)) for tree in given]


def log_mean(values: Floats) -> Floats:
    """The log of the mean over the first axis, from logs."""
    mean: Floats = logsumexp(values, axis=0) - np.log(len(values))
    return mean


def lexicon_table(
    fragments: Sequence[Tree], customers: Floats, tables: Floats, probability: Floats
) -> pd.DataFrame:
    """A row for each fragment, the most used first. `probability` is given the category."""
    columns = [[*map(str, fragments)], [f.label for f in fragments], customers, tables, probability]
    table = pd.DataFrame(dict(zip(LEXICON_COLUMNS, columns, strict=True)))
    return table.sort_values(["customers", "fragment"], ascending=[False, True], ignore_index=True)


def affix_rules(corpus: Corpus, grammar: Grammar) -> dict[str, Tree]:
    """The affixes at the top of some word, by name, those with the most types first."""
    types: dict[Tree, int] = {}
    for tree in corpus:
        if len(tree.children) == 2 and (rule := tree.rule) in grammar.affixes:
            types[rule] = types.get(rule, 0) + 1
    ranked = sorted(types, key=lambda rule: (-types[rule], str(rule)))
    named = {grammar.affixes[rule]: rule for rule in ranked}
    if len(named) < len(ranked):
        twin = next(rule for rule in ranked if named[grammar.affixes[rule]] != rule)
        raise InputError(f"the affix {grammar.affixes[twin]} is written in two ways; keep one")
    return named


def affix_productivity(posterior: xr.Dataset) -> xr.Dataset:
    """For each draw and affix, `novel_given_affix` and `affix_given_novel`."""
    novel = posterior["novel_given_affix"] * posterior["affix_mass"]
    share = novel / posterior["novel_mass"]
    return xr.Dataset(
        {"novel_given_affix": posterior["novel_given_affix"], "affix_given_novel": share}
    )


def monitored(posterior: xr.Dataset) -> xr.Dataset:
    """All that a report shows: totals, hyperparameters, every affix, and the pieces in use."""
    totals = ["log_joint", "n_tables", "novel_mass", "discount", "concentration"]
    watched = posterior[[name for name in totals if name in posterior]]
    watched = watched.assign(affix_productivity(posterior))
    if "customers" in posterior:
        customers = posterior["customers"]
        means = customers.mean(["chain", "draw"]).to_series()
        is_open = means.index.astype(str).str.contains(HAS_VARIABLE)
        shown = means.nlargest(SHOWN).index.union(means[is_open].nlargest(SHOWN).index)
        in_use = customers.mean("draw").max("chain").values >= LEAST_CUSTOMERS
        watched["customers"] = customers.isel(piece=in_use | means.index.isin(shown))
    return watched


def analyses_table(ways: Iterable[tuple[Sequence[Tree], float]], log_total: float) -> pd.DataFrame:
    """A row for each way: its fragments in order of use, and their log probability with the root.

    `probability` is the way's share of the tree's probability, whose log is `log_total`.
    """
    rows = [
        (" + ".join(map(str, pieces)), len(pieces), np.exp(value - log_total), value, (*pieces,))
        for pieces, value in ways
        if value > -np.inf
    ]
    table = pd.DataFrame(
        rows, columns=["analysis", "pieces", "probability", "log_prob", "fragments"]
    )
    return table.sort_values("log_prob", ascending=False, kind="stable", ignore_index=True)
