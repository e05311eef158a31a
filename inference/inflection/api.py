"""`fit` and `load` for the theories of inflection."""

from importlib import import_module
from typing import Any

from ...datasets.collector import collector_paused
from ...datasets.errors import InputError
from ...datasets.inflections import Inflections, WugTest, as_inflections
from ...models.base import Model
from ..storage import Contents

_FITS = {
    "Schemas": ("schemas", "SchemaFit"),
    "MinimalGeneralization": ("generalization", "GeneralizationFit"),
    "GeneralizedContext": ("exemplars", "ExemplarFit"),
    "TolerancePrinciple": ("tolerance", "ToleranceFit"),
    "WithSound": ("grammars", "SoundFit"),
}
_HARMLESS = {"seed", "workers", "progress"}


def fit(model: Model, data: Any, **options: Any) -> Any:
    """Give a theory a lexicon. Only `WithSound` samples, and takes the options of its grammar."""
    made = _unfitted(model, data.lexicon if isinstance(data, WugTest) else as_inflections(data))
    if hasattr(made, "run"):
        return made.run(**options)
    if unknown := options.keys() - _HARMLESS:
        raise InputError(f"{model.name} samples nothing, and takes no option {min(unknown)!r}")
    return made


def load(model: Model, contents: Contents) -> Any:
    """A saved fit."""
    made = _unfitted(model, Inflections(**contents.header["lexicon"]))
    return made.adopt(contents) if hasattr(made, "adopt") else made


@collector_paused()
def _unfitted(model: Model, lexicon: Inflections) -> Any:
    for theory in type(model).__mro__:
        if theory.__name__ in _FITS:
            module, name = _FITS[theory.__name__]
            return getattr(import_module(f".{module}", __package__), name)(model, lexicon)
        if "__call__" in vars(theory):
            break
    raise InputError(f"{model.name} has a program of its own, which inference cannot follow")
