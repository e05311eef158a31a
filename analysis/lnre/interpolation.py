"""What a random part of the observed tokens would hold. No model is needed for this.

If each token is kept with the chance p, a type of frequency m is seen with the chance
1 − (1 − p)^m, and is a hapax with the chance m·p·(1 − p)^(m−1). This is binomial interpolation.

The variances are the jackknife's, which leaves out one token at a time. All the tokens of a
frequency class have one effect, so it is a short sum. For P at the full size it is
(V₁ + 2V₂ − V₁²/N) / N², the variance of P about the true chance that the next token is new.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import xlog1py

from ...datasets.spectrum import Spectrum
from .densities import Floats
from .estimates import Share

Chance = Callable[[Floats, Floats], Floats]


class _Count(NamedTuple):
    """A count in a part of the tokens. Each array has a row for each size of the part."""

    total: Floats
    effects: Floats
    """What one token of each frequency class adds."""
    tokens: Floats
    """The tokens in each class."""
    squares: Floats
    """The sum of each type's squared chance. Independent types vary by no more than this."""

    @property
    def drift(self) -> Floats:
        """The sum of all effects, which is also the total's slope in log p."""
        return np.asarray(self.effects @ self.tokens)[:, None]


def types_per_token(spectrum: Spectrum, tokens: Floats) -> Share:
    """The types in so many tokens, over those tokens."""
    return _per_token(_seen, spectrum, tokens)


def hapaxes_per_token(spectrum: Spectrum, tokens: Floats) -> Share:
    """Baayen's P at so many tokens."""
    return _per_token(_seen_once, spectrum, tokens)


def share_of_hapaxes(affix: Spectrum, whole: Spectrum, part: Floats, *, own_tokens: bool) -> Share:
    """Baayen's P* in that part of the corpus.

    The part is chosen to hold a set number of the affix's `own_tokens`, or else of all tokens.
    """
    if not whole.n_hapaxes:
        return Share(*np.full((4, len(part)), np.nan))
    frequencies, rest = whole.arrays[0], whole.arrays[1].copy()
    rest[np.searchsorted(frequencies, affix.arrays[0])] -= affix.arrays[1]
    own = _count(_seen_once, *affix.arrays, part)
    other = _count(_seen_once, frequencies, rest, part)
    hapaxes = (own.total + other.total).clip(1e-100)[:, None]
    share = own.total[:, None] / hapaxes
    # One more of the counted tokens makes the part a smaller fraction of the corpus.
    drift = (1 - share) * own.drift - share * other.drift
    shift = drift / (affix if own_tokens else whole).n_tokens
    variance = ((1 - share) * own.effects - shift) ** 2 @ own.tokens
    variance += (share * other.effects + (0 if own_tokens else shift)) ** 2 @ other.tokens
    share, hapaxes = share[:, 0], hapaxes[:, 0]
    ceiling = (1 - share) ** 2 * own.squares + share**2 * other.squares
    return Share(share, variance / hapaxes**2, part / (hapaxes + part), ceiling / hapaxes**2)


def _per_token(chance: Chance, spectrum: Spectrum, tokens: Floats) -> Share:
    count = _count(chance, *spectrum.arrays, tokens / spectrum.n_tokens)
    variance = (count.effects - count.drift / spectrum.n_tokens) ** 2 @ count.tokens
    step = np.full(len(tokens), 1 / (spectrum.n_tokens + 1))
    share = (count.total / tokens).clip(0, 1)
    return Share(share, variance / tokens**2, step, count.squares / tokens**2)


def _count(chance: Chance, frequencies: Floats, types: Floats, part: Floats) -> _Count:
    chances, before = (chance(m, part[:, None]) for m in (frequencies, frequencies - 1))
    return _Count(chances @ types, chances - before, frequencies * types, chances**2 @ types)


def _seen(m: Floats, part: Floats) -> Floats:
    chances: Floats = -np.expm1(xlog1py(m, -part))
    return chances


def _seen_once(m: Floats, part: Floats) -> Floats:
    chances: Floats = m * part * np.exp(xlog1py((m - 1).clip(0), -part))
    return chances
