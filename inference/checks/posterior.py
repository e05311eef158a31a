"""Compare what `fit` returns on a tiny corpus with enumeration."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ...datasets.corpus import Corpus
from ...datasets.grammar import Grammar
from ...models.grammar_model import GrammarModel
from ..diagnostics import ConvergenceWarning
from ..dispatch import fit
from ..enumeration import Seatings, exact
from ..generic.circuit import Floats
from ..generic.novelty import TracedNovelty
from ..generic.restaurants import Restaurants
from ..generic.vetting import trace_program
from ..grammar.base import affix_rules
from .findings import Gap

BATCHES = 40
MAX_CELLS = 20_000_000
LEAST_CHANCE = 0.03
"""A rarer table count is seen too seldom for its standard error to be trusted."""


class _Enumerated(NamedTuple):
    """Weighted values of the posterior variables, and as how many draws they count."""

    variables: dict[str, Floats]
    weights: Floats
    effective_draws: float


def sampler_gaps(
    model: GrammarModel,
    corpus: Corpus,
    grammar: Grammar,
    seating: str,
    kernel: str,
    draws: int,
    rng: Generator,
) -> list[Gap]:
    """The sampler's means beside those of enumeration."""
    enumerated = _enumerate(model, corpus, grammar, seating, draws, rng)
    options = {"kernel": kernel, "chains": 1, "warmup": 100, "keep": 1, "progress": False}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        seed = int(rng.integers(2**31))
        result = fit(
            model, corpus, grammar=grammar, seating=seating, draws=draws, seed=seed, **options
        )
    if result.interrupted:
        raise KeyboardInterrupt
    tables, affixes = enumerated.variables["n_tables"], list(affix_rules(corpus, grammar))
    likely = np.flatnonzero(np.bincount(tables.astype(int), enumerated.weights) > LEAST_CHANCE)
    sampled = {name: result.posterior[name].values[0] for name in enumerated.variables}
    found, wanted = (_quantities(v, likely, affixes) for v in (sampled, enumerated.variables))
    gaps = []
    for name, series in found.items():
        mean = float(enumerated.weights @ wanted[name])
        variance = float(enumerated.weights @ (wanted[name] - mean) ** 2)
        batches = [batch.mean() for batch in np.array_split(series, BATCHES)]
        # No chain does better than independent draws, though a stuck one seems to.
        own = max(float(np.var(batches, ddof=1)) / BATCHES, variance / draws)
        error = float(np.sqrt(own + variance / enumerated.effective_draws))
        gaps.append(Gap(f"{seating.replace('_', ' ')}, {name}", series.mean(), mean, error))
    return gaps


def closed_form_gaps(
    model: GrammarModel, corpus: Corpus, grammar: Grammar, seating: str
) -> list[Gap]:
    """A formula's evidence and predictions beside those of enumeration."""
    evidence = fit(model, corpus, grammar=grammar, seating=seating).log_evidence
    gaps = [
        Gap("the log evidence", evidence, exact(model, corpus, seating, grammar).log_evidence, 0)
    ]
    # The formula multiplies mean chances, which for two stems is the mean only at a fixed d and c.
    grammar = grammar.opened(0.4, 1.5) if grammar.open else grammar
    found = fit(model, corpus, grammar=grammar, seating=seating).log_prob(corpus)
    expected = exact(model, corpus, seating, grammar).log_prob(corpus)
    rows = zip(corpus, found, expected, strict=True)
    return gaps + [Gap(f"the log probability of {word}", x, y, 0.0) for word, x, y in rows]


def _enumerate(
    model: GrammarModel, corpus: Corpus, grammar: Grammar, seating: str, draws: int, rng: Generator
) -> _Enumerated:
    """Learned hyperparameters are integrated out by importance sampling from their prior."""
    circuit = trace_program(model, corpus, grammar, affix_rules(corpus, grammar).values())
    seatings, restaurants = Seatings(circuit, corpus, seating), Restaurants(circuit)
    learns = restaurants.learned.any()
    size = min(draws, MAX_CELLS // len(seatings.log_ways)) if learns else 1
    discount, concentration = restaurants.split(restaurants.from_prior(rng, (size,)))
    log_joint = seatings.log_joint(discount, concentration)
    joint = np.exp(log_joint - log_joint.max())
    joint /= joint.sum()
    cells, weights, effective = np.arange(joint.size), joint.ravel(), np.inf
    if learns:
        cells, weights = rng.choice(joint.size, draws, p=weights), np.full(draws, 1 / draws)
        effective = 1 / (1 / draws + (joint.sum(axis=0) ** 2).sum())
    novelty, rows = TracedNovelty(circuit, corpus, grammar), []
    for row, column in zip(*np.unravel_index(cells, joint.shape), strict=True):
        counts = seatings.counts(row, discount[:, column].copy(), concentration[:, column].copy())
        stems = circuit.graph.stems
        own = {"stem_discount": counts.discount[:stems]} if stems else {}
        rows.append({"n_tables": counts.opened[stems:].sum(), **own, **novelty.observe(counts)})
    variables = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    return _Enumerated(variables, weights, effective)


def _quantities(variables: Mapping[str, Any], counts: Any, affixes: list[str]) -> dict[str, Floats]:
    tables = variables["n_tables"]
    quantities = {
        "the mean number of tables": tables,
        "the mean chance of a new word": variables["novel_mass"],
        **{f"the chance of {count} tables": tables == count for count in counts},
    }
    if "stem_discount" in variables:
        quantities["the mean discount of stems"] = variables["stem_discount"].mean(axis=1)
    for column, affix in enumerate(affixes):
        quantities[f"the mean novelty of {affix}"] = variables["novel_given_affix"][:, column]
        quantities[f"the mean mass of {affix}"] = variables["affix_mass"][:, column]
    return {name: np.asarray(values, float) for name, values in quantities.items()}
