"""Made-up stems for the next experiment: those on which the theories disagree most."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import entropy

from ...datasets.errors import InputError
from ...datasets.inflections.types import Word
from ...inference.inflection.fit import InflectionFit
from ...models.base import require_whole
from .theories import Theories, fit_theories

CANDIDATES_EACH = 100
SHORT_SHARE = 0.05
"""Stems are made from the words that have no more syllables than this share of the lexicon has."""


def propose_stems(
    lexicon: Any, theories: Theories = None, *, number: int = 10, seed: int = 0, **columns: str
) -> pd.DataFrame:
    """Stems that are not in the lexicon, each with every theory's favourite form.

    A stem is one short word's onset on the rest of another, and no two share that rest.
    `disagreement` is the Jensen-Shannon divergence of the theories' forms, in bits: what one
    answer would tell about which theory a speaker follows.
    """
    number = require_whole("number", number)
    fits = fit_theories(lexicon, theories, seed)
    if len(fits) < 2:
        raise InputError("it takes two theories to disagree")
    generator = np.random.default_rng(require_whole("seed", seed, 0))
    rests = dict(_made_up(next(iter(fits.values())), number * CANDIDATES_EACH, generator))
    if not rests:
        raise InputError("the lexicon is too small to make up stems from")
    asked = {
        name: own.inflect(rests, top=None, explain=False, **columns) for name, own in fits.items()
    }
    forms = pd.concat(asked, names=["theory"]).fillna({"probability": 1}).reset_index("theory")
    chances = forms.pivot(index=["lemma", "form"], columns="theory", values="probability").fillna(0)
    disagreement = chances.groupby("lemma").apply(
        lambda own: entropy(own.mean(axis=1), base=2) - entropy(own, base=2).mean()
    )
    favourites = {name: own.groupby("lemma")["form"].first() for name, own in asked.items()}
    table = pd.DataFrame({"disagreement": disagreement.round(9), **favourites})
    table = table.sort_values("disagreement", ascending=False, kind="stable")
    return table[~table.index.map(rests.get).duplicated()].head(number).reset_index()


def _made_up(
    fit: InflectionFit[Any], wanted: int, generator: np.random.Generator
) -> Iterator[tuple[str, str]]:
    """Stems with their rests. Some real word starts with the same onset and vowel."""
    lexicon, is_vowel = fit.lexicon, fit.sounds.is_vowel
    real = {text for row in lexicon for text in row[:2]}
    words = [lexicon.split(lemma) for lemma in sorted({row.lemma for row in lexicon})]
    syllables = [sum(map(is_vowel, word)) for word in words]
    most = max(1, np.quantile(syllables, SHORT_SHARE, method="higher"))
    onsets: dict[str, set[Word]] = {}
    rests = set()
    for word, count in zip(words, syllables, strict=True):
        if count and " " not in word:
            at = next(at for at, segment in enumerate(word) if is_vowel(segment))
            onsets.setdefault(word[at], set()).add(word[:at])
            rests |= {word[at:]} if count <= most else set()
    options = [(onset, rest) for rest in sorted(rests) for onset in sorted(onsets[rest[0]])]
    for at in generator.permutation(len(options)):
        onset, rest = options[at]
        if wanted and (stem := lexicon.join(onset + rest)) not in real:
            wanted -= 1
            yield stem, lexicon.join(rest)
