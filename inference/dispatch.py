"""`fit` and `load`: hand a model to its family's code, which is imported only then."""

from __future__ import annotations

from importlib import import_module
from types import ModuleType
from typing import Any

from ..datasets.collector import collector_paused
from ..datasets.errors import InputError
from ..datasets.files import PathLike
from ..models.base import Model
from . import storage

FAMILIES = ("grammar", "morphology", "categories", "regression", "inflection")
"""Each has a module `inference/<family>/api.py` with `fit` and `load`."""


def fit(model: Model, data: Any, **options: Any) -> Any:
    """Fit a model to data. The result's methods depend on the model's family.

    Every sampler takes `chains`, `warmup`, `draws`, `seed`, `workers`, `progress` and `checkpoint`.
    With `draws` left out, it runs until its chains agree. Ctrl-C keeps the draws so far.
    Grammars on trees also take `seating` ("by_token" or "by_type"), a base `grammar`, and
    `vocabulary`: "open" by default, so that a stem can be new, but a `grammar` is used as it is.
    With `original=True` they follow the original program's procedure, which is not the posterior.
    """
    if not isinstance(model, Model):
        raise InputError(f"the first argument must be a model like FullListing(), not {model!r}")
    return _family(model.family).fit(model, data, **options)


@collector_paused()
def load(path: PathLike, model: Model | None = None) -> Any:
    """Open a saved fit. A file holds no code, so pass `model` if it is a class of your own."""
    contents = storage.read(path)
    saved = contents.header["model"]
    if model is None:
        model = Model.from_json(saved, path)
    elif not (model := model.as_when_saved(saved)).matches(saved):
        raise InputError(f"was fitted with {saved['class']} and {saved['settings']}", path)
    return _family(contents.header["family"]).load(model, contents)


def _family(name: str) -> ModuleType:
    if name not in FAMILIES:
        raise InputError(f"there is no model family {name!r}")
    return import_module(f".{name}.api", __package__)
