"""One simulated corpus: refit it, set the intervals beside the truth, and choose a theory."""

from __future__ import annotations

import time
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from ... import inference
from ...datasets.corpus import Corpus
from ...datasets.grammar import Grammar
from ...inference.diagnostics import ConvergenceWarning
from ...inference.generic.kernel import _label
from ...inference.simulation import Hyperparameter, simulate
from ...models.grammar_model import grammar_of
from ...models.memoizer import STEM
from .. import zoo
from ..evaluation.ranking import rank_evidence
from ..evaluation.validation import score_table
from ..intervals import bounds

EVIDENCE, HELD_OUT = "evidence", "held-out"
UNDECIDED = "undecided"
SHARED = ("seating", "vocabulary", "grammar", "seed", "workers", "progress")
"""The options of `fit` that `log_evidence` takes too."""
SCORES = ["difference", "difference_error", "converged"]
Rows = list[dict[str, Any]]


class Trial(NamedTuple):
    """One corpus's rows of the report's tables."""

    estimates: Rows
    fits: Rows
    scores: Rows


@dataclass(frozen=True)
class Study:
    """What all trials share."""

    simulated: Mapping[str, Any]
    fitted: Mapping[str, Any]
    source: Grammar | Corpus
    tokens: int
    by: str | None
    """How a theory is chosen; None where there is no choice."""
    known_grammar: bool
    interval: float
    seed: int
    options: Mapping[str, Any]

    def run(self, job: tuple[int, str]) -> Trial:
        """The trial of that number for that theory. It does not depend on the other trials."""
        number, name = job
        rng = np.random.default_rng([self.seed, number, *name.encode()])
        options = {
            **self.options,
            "seed": int(rng.integers(2**31)),
            "workers": 1,
            "progress": False,
        }
        length = self.tokens * (2 if self.by == HELD_OUT else 1)
        words, truth = simulate(self.simulated[name], self.source, length, rng)
        corpus = Corpus(words[: self.tokens], "simulated")
        if self.known_grammar:
            options["grammar"] = _with_stems(grammar_of(self.source), corpus)
        keys = {"simulated": name, "corpus": number}
        needed = [own for own in self.fitted if own == name or self.by == HELD_OUT]
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            timed = {own: _timed_fit(self.fitted[own], corpus, options) for own in needed}
            fits = {own: fit for own, (fit, _) in timed.items()}
            scores = pd.DataFrame()
            if self.by == EVIDENCE:
                scores = _evidences(self.fitted, corpus, options)
            elif self.by == HELD_OUT:
                scores = _held_out(fits, Corpus(words[self.tokens :]))
        estimates = _estimates(fits[name].posterior, truth, self.interval) if name in fits else ()
        verdicts = zoo.convergence_table(fits).assign(
            types=len(corpus), seconds=[seconds for _, seconds in timed.values()]
        )
        return Trial(
            [keys | row for row in estimates],
            [keys | row for row in verdicts.to_dict("records")],
            [keys | row for row in _with_choice(scores).to_dict("records")],
        )


def _with_stems(grammar: Grammar, corpus: Corpus) -> Grammar:
    """The grammar, with the stems that a simulation has coined."""
    new = [rule for rule in corpus.grammar.rules if rule not in grammar.index]
    weights = [*grammar.weights, *[None] * len(new)]
    return Grammar([*grammar.rules, *new], grammar.roots, weights, grammar.adaptors, grammar.open)


def _timed_fit(model: Any, corpus: Corpus, options: Mapping[str, Any]) -> tuple[Any, float]:
    started = time.thread_time()
    fit = inference.fit(model, corpus, **options)
    if fit.interrupted:
        raise KeyboardInterrupt
    return fit, time.thread_time() - started


def _estimates(
    posterior: xr.Dataset, truth: Mapping[Hyperparameter, float], interval: float
) -> Iterator[dict[str, Any]]:
    """A row for each simulated value that the fit learns."""
    for hyperparameter, value in truth.items():
        for parameter, label, draws in _draws_of(posterior, hyperparameter):
            if np.ptp(draws):
                low, high = bounds(draws, interval)
                yield {
                    "parameter": parameter,
                    "of": label,
                    "truth": value,
                    "median": np.median(draws),
                    "low": low,
                    "high": high,
                    "covered": bool(low <= value <= high),
                    "quantile": np.mean(draws < value),
                }


def _draws_of(posterior: xr.Dataset, which: Hyperparameter) -> Iterator[tuple[str, str, Any]]:
    """Its name, label and draws, if any. A name has its memoizer's where a program has several."""
    memoizer, kind, key = which
    if key is None:
        for name in posterior.data_vars.keys() & {kind, f"{memoizer} {kind}"}:
            yield str(name), "all", posterior[name].to_numpy().ravel()
        return
    name, dim = (f"stem_{kind}", "stem_category") if memoizer == STEM else (kind, "restaurant")
    if name in posterior:
        for label in {*posterior[dim].values} & {_label(key), f"{memoizer}[{_label(key)}]"}:
            # A restaurant that nobody enters keeps its prior, which shows nothing of the fit.
            if memoizer == STEM or posterior["tables"].sel(restaurant=label).any():
                yield name, str(label), posterior[name].sel({dim: label}).to_numpy().ravel()


def _evidences(
    models: Mapping[str, Any], corpus: Corpus, options: Mapping[str, Any]
) -> pd.DataFrame:
    shared = {name: options[name] for name in SHARED if name in options}
    shared.setdefault("seating", "by_token")
    found = {name: inference.log_evidence(own, corpus, **shared) for name, own in models.items()}
    return rank_evidence(found)[SCORES]


def _held_out(fits: Mapping[str, Any], test: Corpus) -> pd.DataFrame:
    log_probs = pd.DataFrame({name: fit.log_prob(test) for name, fit in fits.items()})
    # A word with an affix that the fitted half lacks is impossible for all, and favours none.
    possible = np.isfinite(log_probs).any(axis=1).to_numpy()
    weights = test.counts[possible].astype(float)
    table = score_table(log_probs[possible], weights, np.zeros(len(weights), bool))
    converged = pd.Series({name: fit.converged for name, fit in fits.items()})
    return table.assign(converged=converged)[SCORES]


def _with_choice(scores: pd.DataFrame) -> pd.DataFrame:
    """Mark the best, if all scores can be trusted and it leads each by two standard errors."""
    if scores.empty:
        return scores
    rest = scores.iloc[1:]
    behind = (-rest["difference"] > 2 * rest["difference_error"]) | np.isneginf(rest["difference"])
    clear = behind.all() and scores["converged"].all()
    chosen = scores.index[0] if clear else UNDECIDED
    return scores.assign(chosen=chosen).rename_axis("model").reset_index()
