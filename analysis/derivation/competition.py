"""How the choice between two suffixes depends on the one before, as -ity does on -able."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from ...datasets.corpus import Corpus
from ...datasets.errors import InputError
from ...datasets.tree import Tree
from ...inference.grammar.base import log_mean
from ..intervals import bounds
from .suffix_graph import suffix_name

RIVALS = ("ity:A>N", "ness:A>N")
BARE = "no suffix"
COLUMNS = ["model", "after", "types", "rival_types", "probability", "low", "high"]


def suffix_competition(
    fits: Mapping[str, Any], suffix: str = RIVALS[0], rival: str = RIVALS[1]
) -> pd.DataFrame:
    """The chance of `suffix` rather than `rival` on a made-up stem, bare or after another suffix.

    So it compares *wugability* with *wugableness*, and *wugity* with *wugness*. `types` and
    `rival_types` count the corpus's words of each kind. In an open vocabulary the chance is
    undefined where the stem's category has no stems at all.
    """
    corpus = next(iter(fits.values())).corpus
    rules = {name: rule for rule, name in corpus.grammar.affixes.items() if suffix_name(rule)}
    for name in (suffix, rival):
        if name not in rules:
            raise InputError(f"the corpus has no suffix {name!r}; a name looks like ness:A>N")
    (base,) = rules[suffix].branches
    if suffix == rival or rules[rival].branches != (base,):
        raise InputError(f"{suffix} and {rival} must be two suffixes that take the same category")
    own, other = (_bases(corpus, name) for name in (suffix, rival))
    contexts = [BARE, *(name for name, _ in (own + other).most_common() if name != BARE)]
    stem = _made_up_stem(fits)
    bases = [Tree(base.label, [stem])] + [
        rules[name].fill([Tree(rules[name].branches[0].label, [stem])]) for name in contexts[1:]
    ]
    words = [rules[name].fill([inner]) for inner in bases for name in (suffix, rival)]
    rows = []
    for model, fit in fits.items():
        scores = fit.log_prob(words, made_up=True, by_draw=True)
        with np.errstate(invalid="ignore"):
            chances = expit(log_mean(scores[:, ::2]) - log_mean(scores[:, 1::2]))
            ends = bounds(expit(scores[:, ::2] - scores[:, 1::2]))
        for after, *values in zip(contexts, chances, *ends, strict=True):
            rows.append((model, after, own[after], other[after], *values))
    return pd.DataFrame(rows, columns=COLUMNS)


def _bases(corpus: Corpus, suffix: str) -> Counter[str]:
    """The words that end in the suffix, by the suffix at the top of their base."""
    bases = (word.branches[0] for word in corpus if suffix_name(word) == suffix)
    names = (suffix_name(base) if base.branches else BARE for base in bases)
    return Counter(name for name in names if name)


def _made_up_stem(fits: Mapping[str, Any]) -> str:
    grammars = {id(fit.grammar): fit.grammar for fit in fits.values()}.values()
    known, stem = {rule.children[0] for each in grammars for rule in each.rules}, "wug"
    while stem in known:
        stem += "g"
    return stem
