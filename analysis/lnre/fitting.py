"""Fitting a model of vocabulary growth by its name."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ...datasets.errors import InputError, excerpt
from ...datasets.spectrum import Spectrum
from .densities import FiniteZipfMandelbrot, InverseGaussPoisson, ZipfMandelbrot
from .density_model import DensityModel
from .growth_model import GrowthModel
from .inputs import one_spectrum
from .pitman_yor import PitmanYor

MODELS = {
    "zm": "Zipf-Mandelbrot",
    "fzm": "finite Zipf-Mandelbrot",
    "gigp": "generalized inverse Gauss-Poisson",
    "pitman-yor": "Pitman-Yor",
}
MIN_TYPES = 10
"""No model is fitted to fewer types."""

_DENSITIES = {"zm": ZipfMandelbrot(), "fzm": FiniteZipfMandelbrot(), "gigp": InverseGaussPoisson()}


def fit_growth(words: Mapping[Any, int] | Iterable[int], model: str = "fzm") -> GrowthModel:
    """Fit "zm", "fzm", "gigp" or "pitman-yor" to a `Spectrum`, or to some words' token counts.

    >>> model = fit_growth([1000 // rank for rank in range(1, 1001)], "pitman-yor")
    >>> model.spectrum
    <Spectrum: 1,000 types, 7,069 tokens, 500 hapaxes>
    >>> model.extrapolate(14_000)["types"].round(-2).tolist()
    [1400.0]
    """
    name, spectrum = model_name(model), one_spectrum(words)
    if spectrum.n_types < MIN_TYPES:
        raise InputError(f"a model needs at least {MIN_TYPES} types, not {spectrum.n_types}")
    return fitted(spectrum, name)


def fitted(spectrum: Spectrum, name: str) -> GrowthModel:
    """A model of a spectrum that has been checked already."""
    if name in _DENSITIES:
        return DensityModel(name, _DENSITIES[name], spectrum)
    return PitmanYor(spectrum)


def model_name(model: str) -> str:
    """A model's name as `MODELS` spells it, or an error."""
    name = str(model).casefold().replace("_", "-")
    if name not in MODELS:
        raise InputError(f"there is no model {excerpt(model)}; choose from {', '.join(MODELS)}")
    return name
