"""The theories of inflection by name, and their fits to one lexicon."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ... import inference, models
from ...datasets.errors import InputError
from ...datasets.inflections import WugTest, as_inflections
from ...inference.inflection.fit import InflectionFit
from ...models.base import Model
from ...models.grammar_model import GrammarModel
from .. import zoo

THEORIES = {
    "schemas": "Schemas",
    "minimal-generalization": "MinimalGeneralization",
    "generalized-context": "GeneralizedContext",
    "tolerance-principle": "TolerancePrinciple",
}

Theories = Sequence[str | Model | InflectionFit[Any]] | None
Fits = dict[str, InflectionFit[Any]]


def fit_theories(lexicon: Any, theories: Theories, seed: int) -> Fits:
    """A fit of each theory, under its name. A theory is a name, a model, or a fit already."""
    lexicon = lexicon.lexicon if isinstance(lexicon, WugTest) else as_inflections(lexicon)
    single = isinstance(theories, str | Model | InflectionFit)
    listed: Any = [theories] if single else theories or THEORIES
    chosen: list[Any] = [own if isinstance(own, InflectionFit) else _model(own) for own in listed]
    fits: Fits = {}
    for theory in chosen:
        fit: InflectionFit[Any] = (
            theory
            if isinstance(theory, InflectionFit)
            else inference.fit(theory, lexicon, seed=seed)
        )
        if fit.interrupted and fit is not theory:
            raise KeyboardInterrupt
        if fit.lexicon is not lexicon and fit.lexicon != lexicon:
            raise InputError(f"{fit.model.name} was fitted to another lexicon")
        fits[repr(fit.model) if fit.model.name in fits else fit.model.name] = fit
    return fits


def _model(theory: object) -> Model:
    if isinstance(theory, GrammarModel):
        return models.WithSound(theory)
    if isinstance(theory, Model) and theory.family == "inflection":
        return theory
    wanted = str(theory).casefold().replace("-", "").replace("_", "")
    for name in (THEORIES | zoo.NAMES).values():
        if name.casefold() == wanted:
            return _model(getattr(models, name)())
    known = ", ".join([*THEORIES, *zoo.FIVE])
    raise InputError(f"{theory!r} is no theory of inflection; there are {known}")
