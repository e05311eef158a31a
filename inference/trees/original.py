"""The procedure of O'Donnell's original program, which gives the paper's kind of grammar.

It seats by type in a closed vocabulary, fixes a = 0.5 and b = 100, starts by computing every word,
and reseats one word at a time for a set number of sweeps. Where the posterior stores most words,
such a chain stays with computing, so its states are not draws from the posterior.
"""

from __future__ import annotations

import dataclasses
from functools import cached_property
from typing import Any

import xarray as xr
from numpy.random import Generator

from ...datasets.corpus import Corpus
from ...datasets.errors import InputError
from ...datasets.grammar import Grammar
from ...models.exemplars import Exemplars
from ...models.grammar_model import GrammarModel
from ..chains import to_dataset
from ..closed_form.fits import ExemplarFit, ParsingFit
from ..grammar.base import GrammarFit
from ..storage import Contents
from .fit import TreeFit
from .kernel import ChainState, TreeKernel

FIXED = {"discount": 0.5, "concentration": 100.0}
_STRUCTURE = {"restaurants": "category", "base": "recursive", "coins": "slot"}


class OriginalKernel(TreeKernel):
    """Plain reseating, with none of the moves that would take a chain away from its start."""

    def init(self, rng: Generator, chain: int) -> ChainState:
        """The words in a random order, each cut wherever its theory allows."""
        state, order = self.empty(), rng.permutation(len(self.words))
        self.add(state, order, self.counts[order], rng, cut=1.0)
        return state

    def step(self, state: ChainState, rng: Generator, iteration: int) -> ChainState:
        """One sweep, in which each type is removed and seated afresh."""
        self.sweep(state, self.everyone, rng)
        # Nothing is learned, but an epoch ends here, as it does when a chain is saved.
        self.resample_hyperparameters(state, rng)
        return state


class Original(GrammarFit):
    """What marks a fit as the original program's, on the screen and in its file."""

    original = True

    def describe(self) -> Contents:
        contents = super().describe()
        contents.header["original"] = True
        return contents

    def __repr__(self) -> str:
        corpus = repr(self.corpus).strip("<>")
        return f"<Original procedure for {self.model!r} on {corpus}\n {self._how()}>"

    def _how(self) -> str:
        return "computed in a closed vocabulary; nothing to converge"


class OriginalFit(Original, TreeFit):
    """Full listing or a fragment grammar after a set number of sweeps."""

    default_warmup = 50
    default_draws = 50

    def __init__(
        self,
        model: GrammarModel,
        corpus: Corpus,
        grammar: Grammar,
        seating: str,
        keep: int | None = None,
    ) -> None:
        self.model, self.corpus, self.grammar, self.seating = model, corpus, grammar, seating
        self.sampler = OriginalKernel(model, corpus, grammar, seating, keep)

    @cached_property
    def posterior(self) -> xr.Dataset:
        """The sweeps after the warmup, laid out as a posterior's draws would be."""
        return to_dataset(self.sampler, self.chains).assign_attrs(procedure=self._how())

    def convergence(self) -> None:  # type: ignore[override]
        """None: these chains are meant to stay where they began, so agreeing shows nothing."""

    def _default_targets(self) -> list[int]:
        return [max(self.default_draws, self.draws)]

    def _how(self) -> str:
        return (
            f"{self.chains[0].iterations:,} sweeps by type in a closed vocabulary, as the original "
            "program makes them; NOT the posterior, and convergence does not apply"
        )


class OriginalParsingFit(Original, ParsingFit):
    """Full parsing, which the original program computes exactly."""


class OriginalExemplarFit(Original, ExemplarFit):
    """DOP1 or ENDOP."""


def original_class(model: GrammarModel) -> Any:
    """The kind of fit that the procedure makes of one of the five theories."""
    if isinstance(model, Exemplars):
        return OriginalExemplarFit
    return OriginalFit if "discount" in model.settings else OriginalParsingFit


def original_model(model: GrammarModel) -> GrammarModel:
    """The model with the discount and concentration fixed. One that contradicts that is refused."""
    settings = model.settings
    if any(settings.get(name, value) != value for name, value in _STRUCTURE.items()):
        raise InputError(f"the original procedure is for the five theories, and not for {model!r}")
    fixed = {name: value for name, value in FIXED.items() if name in settings}
    for name, value in fixed.items():
        if settings[name] not in (None, value):
            raise InputError(
                f"the original procedure fixes the {name} at {value:g}, so it cannot be "
                f"{settings[name]!r}; leave one of the two out"
            )
    return dataclasses.replace(model, **fixed)
