"""Each affix's types, hapaxes, P and P* at other numbers of tokens than it has."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from statistics import median_low
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...datasets.errors import InputError
from ...datasets.spectrum import Spectra, Spectrum
from .densities import Floats
from .estimates import Estimate
from .fitting import MIN_TYPES, fitted, model_name
from .growth_model import GrowthModel, checked_sizes
from .inputs import Affixes, Data, as_spectra
from .interpolation import hapaxes_per_token, share_of_hapaxes, types_per_token

MEASURES = ("types", "hapaxes", "P", "P_star")
FURTHEST = 10
"""An affix is taken to at most this many times its tokens, unless a model is asked directly."""

_COLUMNS = [name + end for name in MEASURES for end in ("", "_low", "_high")]


def growth_curves(
    data: Data,
    tokens: ArrayLike | None = None,
    *,
    affixes: Affixes = None,
    model: str | None = "fzm",
    interval: float = 0.95,
) -> pd.DataFrame:
    """Types, hapaxes, P and P*, each with `_low` and `_high`, by affix and number of tokens.

    The default sizes run up to twice each affix's own. `method` says where a row comes from. Past
    the observed tokens that is `model`; a row that no model can reach is left empty.

    >>> words = {"kindness": 1, "oddness": 1, "goodness": 2}
    >>> growth_curves({"ness": words}, [2, 4])["types"].tolist()
    [1.75, 3.0]
    """
    sizes = None if tokens is None else checked_sizes(tokens)
    return Growth(as_spectra(data, affixes), interval).curves(sizes, model)


def at_tokens(data: Data, tokens: int, interval: float) -> pd.DataFrame:
    """A row for each affix, at so many of its own tokens."""
    if np.ndim(tokens):
        raise InputError("tokens must be one number; growth_curves takes several")
    return growth_curves(data, tokens, interval=interval).reset_index("tokens")


def common_tokens(affixes: Iterable[Spectrum]) -> int:
    """A round number of tokens that the affixes have, but for any under a tenth of the median."""
    sizes = sorted(own.n_tokens for own in affixes)
    least = str(next(size for size in sizes if 10 * size >= median_low(sizes)))
    return int(least[:2].ljust(len(least), "0"))


class Growth:
    """The tables of some affixes. Each model is fitted once, when it is first needed."""

    def __init__(self, spectra: Spectra, interval: float) -> None:
        self.spectra, self.interval = spectra, interval
        self.fit: Callable[[str, str], GrowthModel] = cache(
            lambda affix, model: fitted(spectra[affix], model)
        )

    def observed(self) -> pd.DataFrame:
        """The counts as they are, and P and P* with their intervals."""
        rows = []
        for own in self.spectra.values():
            shares = _interpolated(own, self.spectra.whole, np.array([own.n_tokens]), self.interval)
            counts = {"tokens": own.n_tokens, "types": own.n_types, "hapaxes": own.n_hapaxes}
            rows.append(counts | {k: v.item() for k, v in shares.items() if k.startswith("P")})
        return pd.DataFrame(rows, pd.Index(list(self.spectra), name="affix", dtype=object))

    def curves(self, sizes: Floats | None, model: str | None) -> pd.DataFrame:
        """The table of `growth_curves`."""
        name = None if model is None else model_name(model)
        parts = [self._curve(affix, sizes, name) for affix in self.spectra]
        table = pd.DataFrame({key: np.concatenate([own[key] for own in parts]) for key in parts[0]})
        return table.set_index(["affix", "tokens"])

    def extrapolations(self, models: Iterable[str], tokens: int | None) -> pd.DataFrame:
        """A row for each affix and model, at so many tokens or else twice the affix's own."""
        rows = []
        for affix, own in self.spectra.items():
            for model in models if own.n_types >= MIN_TYPES else ():
                fit, size = self.fit(affix, model), tokens or 2 * own.n_tokens
                row: dict[str, Any] = {"affix": affix, "model": model, "tokens": size}
                if size >= own.n_tokens:
                    grown = fit.columns(np.array([size], float), self.interval)
                    row |= {key: values.item() for key, values in grown.items()}
                row |= Estimate(*np.array(fit.population(self.interval))).columns("population")
                row |= fit.goodness._asdict() | {"converged": fit.converged}
                rows.append(row | fit.parameters)
        return pd.DataFrame(rows).reindex(columns=_EXTRAPOLATION).set_index(["affix", "model"])

    def _curve(self, affix: str, sizes: Floats | None, model: str | None) -> dict[str, Floats]:
        own = self.spectra[affix]
        if sizes is None:
            inside = np.geomspace(min(10, own.n_tokens), own.n_tokens, 40)
            furthest = 2 if model and own.n_types >= MIN_TYPES else 1
            sizes = np.unique(np.append(inside, own.n_tokens * np.linspace(1, furthest, 6)).round())
        columns = {key: np.full(len(sizes), np.nan) for key in _COLUMNS}
        method = np.full(len(sizes), "too few tokens", object)

        def fill(rows: Floats, values: dict[str, Floats], source: str) -> None:
            method[rows] = source
            for key in values:
                columns[key][rows] = values[key]

        if (rows := sizes <= own.n_tokens).any():
            values = _interpolated(own, self.spectra.whole, sizes[rows], self.interval)
            fill(rows, values, "interpolated")
            method[sizes == own.n_tokens] = "observed"
        if model and (rows := ~rows & (sizes <= FURTHEST * own.n_tokens)).any():
            if own.n_types < MIN_TYPES:
                method[rows] = "too few types"
            else:
                fit = self.fit(affix, model)
                fill(rows, fit.columns(sizes[rows], self.interval), _method(fit))
        labels = {"affix": np.full(len(sizes), affix, object), "tokens": sizes.astype(np.int64)}
        return labels | columns | {"method": method}


_EXTRAPOLATION = [
    *("affix", "model", "tokens", *_COLUMNS[:9], "population", "population_low", "population_high"),
    *("chi_square", "df", "p", "converged"),
    *("alpha", "gamma", "A", "B", "C", "discount", "concentration"),
]


def _method(fit: GrowthModel) -> str:
    doubts = ", poor fit" * fit.fits_poorly + ", not converged" * (not fit.converged)
    return f"extrapolated ({fit.name}{doubts})"


def _interpolated(
    own: Spectrum, whole: Spectrum | None, sizes: Floats, interval: float
) -> dict[str, Floats]:
    types = types_per_token(own, sizes).within(interval)
    novelty = hapaxes_per_token(own, sizes).within(interval)
    share = Estimate(*np.full((3, len(sizes)), np.nan))
    if whole is not None:
        share = share_of_hapaxes(own, whole, sizes / own.n_tokens, own_tokens=True).within(interval)
    columns = types.over(1 / sizes).columns("types") | novelty.over(1 / sizes).columns("hapaxes")
    # Counts that were observed are given exactly, with no error of rounding.
    for name, count in {"types": own.n_types, "hapaxes": own.n_hapaxes}.items():
        columns[name][sizes == own.n_tokens] = count
    columns["types_low"] = columns["types_low"].clip(columns["types"].clip(max=1))
    return columns | novelty.columns("P") | share.columns("P_star")
