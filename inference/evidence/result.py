"""An estimate of the log evidence, and how independent runs are made into one."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ...datasets.corpus import Corpus
from ...datasets.grammar import Grammar
from ...models.grammar_model import GrammarModel
from ..grammar.automaton import Floats

STAGES = 8
"""The path is cut into this many parts to estimate its variance."""


@dataclass(frozen=True, repr=False)
class Evidence:
    """The log probability of a corpus's tokens in one order, in nats.

    By type, it is the probability that also all tokens of a type share one analysis and its tables.
    """

    estimate: float
    standard_error: float
    model: GrammarModel
    corpus: Corpus
    grammar: Grammar
    seating: str
    kernel: str
    runs: tuple[float, ...] = field(default=())
    """Each independent run's own estimate, which is too low on average."""
    particles: int = 0
    seed: int = 0

    @property
    def correction(self) -> float:
        """What was added to the runs' mean to make up for that."""
        return self.estimate - float(np.mean(self.runs)) if self.runs else 0.0

    def __float__(self) -> float:
        return self.estimate

    def __repr__(self) -> str:
        error = f"± {self.standard_error:.3f}" if self.runs else "(exact)"
        return f"<Log evidence of {self.model!r}, {self.seating}: {self.estimate:,.3f} {error}>"


def pool(increments: Floats) -> tuple[float, float]:
    """The estimate and its standard error, from log increments by run and batch.

    A run is unbiased for the evidence, and its log is close to normal, so that log is too low by
    half its variance (Bérard, Del Moral and Doucet, 2014). Stages are nearly independent, so the
    sum of their variances estimates this far more steadily than the few totals do. The error
    covers both the mean and the correction.
    """
    runs, totals = len(increments), increments.sum(axis=1)
    stages = np.array([part.sum(axis=1) for part in np.array_split(increments, STAGES, axis=1)])
    variances = stages.var(axis=1, ddof=1)
    of_mean = max(totals.var(ddof=1), variances.sum()) / runs
    of_correction = (variances**2).sum() / (2 * (runs - 1))
    return float(totals.mean() + variances.sum() / 2), float(np.sqrt(of_mean + of_correction))
