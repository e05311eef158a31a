"""`fit` and `load` for the category mixture."""

from collections.abc import Mapping
from typing import Any

from ...datasets.contexts import ContextCounts
from ...datasets.errors import InputError
from ...models.categories import CategoryMixture
from ..fits import Sampling
from ..storage import Contents
from .fit import CategoryFit


def fit(model: CategoryMixture, data: Any, **options: Any) -> CategoryFit:
    """Sample partitions of the words of `data`, a mapping from each word to its cues' counts."""
    if type(model).__call__ is not CategoryMixture.__call__:
        raise InputError(f"{model.name} has a program of its own, which the kernel cannot follow")
    if not isinstance(data, Mapping):
        raise InputError(
            f"{model.name} needs a mapping from words to their cues' counts, not "
            f"{type(data).__name__}; analysis.categories.mixture_data makes one from speech"
        )
    sampling = Sampling.of(options)
    counts = data if isinstance(data, ContextCounts) else ContextCounts(data)
    return CategoryFit(model, counts, sampling.warmup).run(sampling)


def load(model: CategoryMixture, contents: Contents) -> CategoryFit:
    """A saved fit."""
    data = ContextCounts(contents.header["words"])
    return CategoryFit(model, data, contents.header["run"]["warmup"]).adopt(contents)
