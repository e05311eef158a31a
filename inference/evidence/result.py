"""An estimate of the log evidence, and how independent runs are made into one."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...datasets.corpus import Corpus
from ...datasets.grammar import Grammar
from ...datasets.views import html_view
from ...models.grammar_model import GrammarModel
from ..grammar.automaton import Floats

STAGES = 8
"""The path is cut into this many parts to estimate its variance."""
ROUGHEST_LOSS = 0.7
"""A larger error of the lost mass means that one or two simulated corpora decided it."""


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
    """Each run's own estimate. With particles all are too low on average; in annealing they are
    too high and too low in turn."""
    particles: int = 0
    seed: int = 0
    converged: bool = True
    """False if not even the errors can be trusted. `doubt` then says why."""
    sweeps: int = 0
    lost_mass: float = 0.0
    """Minus the log chance that the theory finishes a corpus of this size, rather than draws for
    ever. `estimate` is lower by this much than if only finished corpora counted."""
    lost_mass_error: float = 0.0

    @property
    def renormalised(self) -> float:
        """The log evidence among finished corpora, by which theories are ranked."""
        return self.estimate + self.lost_mass

    @property
    def renormalised_error(self) -> float:
        """The standard error of `renormalised`."""
        return float(np.hypot(self.standard_error, self.lost_mass_error))

    @property
    def correction(self) -> float:
        """What was added to the runs' mean to make up for their bias."""
        return self.estimate - float(np.mean(self.runs)) if self.runs else 0.0

    @property
    def doubt(self) -> str:
        """Why it has not converged and what to do, or nothing."""
        if self.converged:
            return ""
        if self.lost_mass_error > ROUGHEST_LOSS:
            return "too few of its corpora end to measure the mass it loses; use held-out words"
        if self.sweeps:
            return f"its runs up and down differ too much; use more than {self.sweeps:,} sweeps"
        return "its runs differ too much to trust the standard error; use more particles"

    def __float__(self) -> float:
        return self.estimate

    def __repr__(self) -> str:
        error = f"± {self.standard_error:.3f}" if self.runs else "(exact)"
        if self.lost_mass:
            error += f", renormalised {self.renormalised:,.3f} ± {self.renormalised_error:.3f}"
        error += "" if self.converged else ", NOT converged"
        return f"<Log evidence of {self.model!r}, {self.seating}: {self.estimate:,.3f} {error}>"

    def _repr_html_(self) -> str:
        note = f"In nats, for {repr(self.corpus).strip('<>')}."
        if self.sweeps:
            note += f" Runs of {self.sweeps:,} sweeps are too high and too low in turn, so the"
            note += " estimate lies midway."
        elif self.runs:
            note += f" Runs of {self.particles:,} particles each fall short on average, so the"
            note += f" estimate is their mean plus {self.correction:.3f}."
        note += "" if self.converged else f" Beware: {self.doubt}."
        if not self.runs:
            return html_view(repr(self), note=note)
        runs = pd.DataFrame({"log evidence": [f"{run:,.3f}" for run in self.runs]})
        return html_view(repr(self), runs.rename_axis("run"), note)


def pool(increments: Floats) -> tuple[float, float, bool]:
    """The estimate, its standard error and whether to trust that, from logs by run and batch.

    A run is unbiased for the evidence, so its log is too low. The correction averages each batch's
    probability over the runs before taking its log. If a run's log is normal, the right correction
    is half its variance (Bérard, Del Moral and Doucet, 2014), which longer stages estimate. The
    error covers the mean, the noise of that variance, and the gap between the two corrections.
    """
    runs, totals = len(increments), increments.sum(axis=1)
    gains = np.logaddexp.reduce(increments - increments.mean(axis=0), axis=0) - np.log(runs)
    correction = max(0.0, gains.sum() * runs / (runs - 1))
    stages = np.array([part.sum(axis=1) for part in np.array_split(increments, STAGES, axis=1)])
    variances = stages.var(axis=1, ddof=1)
    gap = variances.sum() / 2 - correction
    of_mean = max(totals.var(ddof=1), variances.sum()) / runs
    of_correction = min((variances**2).sum() / (2 * (runs - 1)) + gap**2, correction**2)
    error = np.sqrt(of_mean + of_correction)
    return float(totals.mean() + correction), float(error), bool(gap <= max(correction, 1.0))
