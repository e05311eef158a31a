"""Rank-normalized split R-hat and bulk ESS (Vehtari et al., 2021), for many quantities at once.

They equal ArviZ's, which takes two seconds to import and measures one quantity at a time.
Draws are arrays by quantity, chain and draw.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtri

Floats = NDArray[np.float64]


def r_hat_and_ess(draws: Floats) -> tuple[Floats, Floats]:
    """Each quantity's R-hat and bulk effective sample size; NaN where a draw is NaN."""
    half = draws.shape[2] // 2
    halves = np.concatenate([draws[..., :half], draws[..., -half:]], axis=1)
    bulk = _normal_scores(halves)
    tails = _normal_scores(np.abs(halves - np.median(halves, axis=(1, 2), keepdims=True)))
    with np.errstate(divide="ignore", invalid="ignore"):
        r_hat = _r_hat(bulk)
        # A quantity with two values, equally often, has no tails to compare.
        return np.where((tail := _r_hat(tails)) > r_hat, tail, r_hat), _ess(bulk)


def _normal_scores(draws: Floats) -> Floats:
    ranks = pd.DataFrame(draws.reshape(len(draws), -1).T).rank().to_numpy().T
    scores: Floats = ndtri((ranks - 3 / 8) / (ranks.shape[1] + 1 / 4))
    return scores.reshape(draws.shape)


def _variances(draws: Floats) -> tuple[Floats, Floats]:
    """The variance within chains, and the estimate of the whole posterior's."""
    within = draws.var(axis=2, ddof=1).mean(axis=1)
    return within, within * (1 - 1 / draws.shape[2]) + draws.mean(axis=2).var(axis=1, ddof=1)


def _r_hat(draws: Floats) -> Floats:
    within, whole = _variances(draws)
    return np.sqrt(whole / within)


def _ess(draws: Floats) -> Floats:
    """Autocorrelations are summed in pairs of lags, while the pairs are positive (Geyer, 1992)."""
    quantities, chains, length = draws.shape
    within, whole = (variance[:, None] for variance in _variances(draws))
    spectrum = np.fft.rfft(draws - draws.mean(axis=2, keepdims=True), 2 * length)
    covariance = np.fft.irfft((np.abs(spectrum) ** 2).mean(axis=1)) / length
    correlation = 1 - (within - covariance[:, : (length - 1) // 2 * 2]) / whole
    correlation[:, 0] = 1
    pairs = correlation[:, ::2] + correlation[:, 1::2]
    counted = np.logical_and.accumulate(pairs[:, :-1] > 0, axis=1)
    total = np.minimum.accumulate(pairs[:, :-1], axis=1).sum(axis=1, where=counted)
    # Half of the first pair that is left out steadies the sum for antithetic chains.
    rows, last = np.arange(quantities), counted.sum(axis=1)
    rest = correlation[rows, 2 * last]
    rest = np.where(pairs[rows, last] >= 0, rest, np.maximum(rest, 0))
    size = chains * length
    ess: Floats = size / np.maximum(2 * total - 1 + rest, 1 / np.log10(size))
    return np.where(np.isnan(whole[:, 0]), np.nan, ess)
