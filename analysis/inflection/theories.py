"""The theories of inflection by name, and their fits to one lexicon."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ... import inference, models
from ...datasets.errors import InputError
from ...datasets.inflections import WugTest, as_inflections
from ...inference.inflection.fit import InflectionFit
from ...models.base import Model

THEORIES = {
    "schemas": "Schemas",
    "minimal-generalization": "MinimalGeneralization",
    "generalized-context": "GeneralizedContext",
    "tolerance-principle": "TolerancePrinciple",
}

Theories = Sequence[str | Model | InflectionFit[Any]] | None
Fits = dict[str, InflectionFit[Any]]


def fit_theories(lexicon: Any, theories: Theories) -> Fits:
    """A fit of each theory, under its name. A theory is a name, a model, or a fit already."""
    lexicon = lexicon.lexicon if isinstance(lexicon, WugTest) else as_inflections(lexicon)
    single = isinstance(theories, str | Model | InflectionFit)
    fits: Fits = {}
    for theory in [theories] if single else theories or THEORIES:
        if isinstance(theory, InflectionFit):
            if theory.lexicon is not lexicon and theory.lexicon != lexicon:
                raise InputError(f"{theory.model.name} was fitted to another lexicon")
            fit = theory
        else:
            fit = inference.fit(_model(theory), lexicon)
        fits[repr(fit.model).removesuffix("()")] = fit
    return fits


def _model(theory: object) -> Model:
    if isinstance(theory, Model) and theory.family == "inflection":
        return theory
    wanted = str(theory).casefold().replace("-", "").replace("_", "")
    for name in THEORIES.values():
        if name.casefold() == wanted:
            model: Model = getattr(models, name)()
            return model
    raise InputError(f"{theory!r} is no theory of inflection; there are {', '.join(THEORIES)}")
