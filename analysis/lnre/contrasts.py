"""Is one affix more productive than another, or than itself in another corpus?"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from ...datasets.errors import InputError
from ...datasets.spectrum import Spectra
from .densities import Floats
from .estimates import Share, difference
from .growth_model import checked_sizes
from .inputs import Affixes, Data, as_spectra
from .interpolation import hapaxes_per_token, share_of_hapaxes, types_per_token


class _Contrast(NamedTuple):
    affix: str
    measure: str
    tokens: int
    first: Share
    second: Share
    correlation: float = 0.0


def compare_productivity(
    data: Data,
    affixes: Affixes = None,
    *,
    against: Data | None = None,
    tokens: int | None = None,
    interval: float = 0.95,
) -> pd.DataFrame:
    """Compare two affixes, or with `against` each affix that two corpora share.

    Types and P are taken at the tokens of the smaller side, or at `tokens` if that is less. P* is
    taken at the size of the smaller corpus. A row has the `first` and `second` values, their
    `difference` with `_low` and `_high`, and `p`; `p_holm` allows for testing many affixes.

    >>> counts = {"ness": [1] * 60 + [4] * 10, "th": [1, 9, 40, 50, 100]}
    >>> row = compare_productivity(counts).loc["ness vs th", "P"]
    >>> int(row["tokens"]), bool(row["difference_low"] > 0)
    (100, True)
    """
    most = np.inf if tokens is None else checked_sizes(tokens).min()
    wanted = [affixes] if isinstance(affixes, str) else list(affixes or ())
    first = as_spectra(data, wanted)
    if against is None:
        second, pairs = first, [_two_affixes(first, wanted)]
    else:
        second = as_spectra(against)
        pairs = shared_affixes(first, second)
    rows = [
        row for pair in pairs for row in _contrasts(first, second, *pair, most, against is None)
    ]
    labels, measures, sizes, ones, others, correlations = zip(*rows, strict=True)
    one, other = (Share(*np.concatenate(own, axis=1)).about_mean() for own in (ones, others))
    units = np.where(np.equal(measures, "types"), sizes, 1)
    gap = difference(one.within(interval), other.within(interval), correlations).over(1 / units)
    table = pd.DataFrame(
        {"tokens": sizes, "first": one.value * units, "second": other.value * units}
        | gap.columns("difference")
        | {"p": _p_values(one, other, np.array(correlations))},
        pd.MultiIndex.from_arrays([labels, measures], names=["affix", "measure"]),
    )
    return table.assign(p_holm=table.groupby("measure")["p"].transform(_holm))


def shared_affixes(first: Spectra, second: Spectra) -> list[tuple[str, str]]:
    """Each affix of both corpora. Two lone lists are a pair, whatever their names."""
    if len(first) == len(second) == 1 and second.whole is None:
        return list(zip(first, second, strict=True))
    if not (pairs := [(affix, affix) for affix in first if affix in second]):
        one, other = next(iter(first)), next(iter(second))
        raise InputError(f"the corpora share no affix: one has {one!r}, and the other {other!r}")
    return pairs


def _two_affixes(spectra: Spectra, wanted: list[str]) -> tuple[str, str]:
    """Where a form has several pairs of categories, the one with most types stands for it."""
    names = [spectra.find(affix)[0] for affix in wanted] if len(wanted) == 2 else list(spectra)
    if len(set(names)) != 2:
        raise InputError("a comparison needs two different affixes, or a second corpus")
    return names[0], names[1]


def _contrasts(
    first: Spectra, second: Spectra, one: str, other: str, most: float, one_corpus: bool
) -> Iterator[_Contrast]:
    label, sides = one if one == other else f"{one} vs {other}", (first[one], second[other])
    size = int(min(most, *(own.n_tokens for own in sides)))
    for name, measure in {"types": types_per_token, "P": hapaxes_per_token}.items():
        a, b = (measure(own, np.array([size])) for own in sides)
        yield _Contrast(label, name, size, a, b)
    if first.whole and second.whole and first.whole.n_hapaxes and second.whole.n_hapaxes:
        size = min(first.whole.n_tokens, second.whole.n_tokens)
        a, b = (
            share_of_hapaxes(own, whole, np.array([size / whole.n_tokens]), own_tokens=False)
            for own, whole in zip(sides, (first.whole, second.whole), strict=True)
        )
        # Two affixes of one corpus are shares of the same hapaxes.
        odds = (a.value * b.value / ((1 - a.value) * (1 - b.value)).clip(1e-12)).item()
        yield _Contrast(label, "P_star", size, a, b, -(min(odds, 1) ** 0.5) * one_corpus)


def _p_values(one: Share, other: Share, correlations: Floats) -> Floats:
    """The level at which the interval of each difference just reaches zero, by bisection."""
    low, high = np.zeros(len(correlations)), np.full(len(correlations), 7.0)
    for _ in range(16):
        middle = (low + high) / 2
        gap = difference(one.beyond(ndtr(-middle)), other.beyond(ndtr(-middle)), correlations)
        apart = (gap.low > 0) | (gap.high < 0)
        low, high = np.where(apart, middle, low), np.where(apart, high, middle)
    levels: Floats = 2 * ndtr(-low)
    return levels


def _holm(p: pd.Series) -> pd.Series:
    rising = p.sort_values()
    return (rising * np.arange(len(p), 0, -1)).cummax().clip(upper=1).reindex(p.index)
