"""`fit` and `load` for the theories of inflection."""

from importlib import import_module
from typing import Any

from ...datasets.collector import collector_paused
from ...datasets.errors import InputError
from ...datasets.inflections import Inflections, WugTest, as_inflections
from ...models.base import Model
from ..storage import Contents
from .fit import InflectionFit

_FITS = {
    "Schemas": ("schemas", "SchemaFit"),
    "MinimalGeneralization": ("generalization", "GeneralizationFit"),
    "GeneralizedContext": ("exemplars", "ExemplarFit"),
    "TolerancePrinciple": ("tolerance", "ToleranceFit"),
}
_HARMLESS = {"seed", "workers", "progress"}


@collector_paused()
def fit(model: Model, data: Any, **options: Any) -> InflectionFit[Any]:
    """Give a theory a lexicon. Nothing is sampled, so a seed changes nothing."""
    if unknown := options.keys() - _HARMLESS:
        raise InputError(f"{model.name} samples nothing, and takes no option {min(unknown)!r}")
    lexicon = data.lexicon if isinstance(data, WugTest) else as_inflections(data)
    theory = next((own for own in type(model).__mro__ if own.__name__ in _FITS), None)
    own = type(model).__mro__[: type(model).__mro__.index(theory)] if theory else ()
    if theory is None or any("__call__" in vars(subclass) for subclass in own):
        raise InputError(f"{model.name} has a program of its own, which inference cannot follow")
    module, name = _FITS[theory.__name__]
    made: InflectionFit[Any] = getattr(import_module(f".{module}", __package__), name)(
        model, lexicon
    )
    return made


def load(model: Model, contents: Contents) -> InflectionFit[Any]:
    """A saved fit."""
    return fit(model, Inflections(**contents.header["lexicon"]))
