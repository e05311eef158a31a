"""How productive each affix is: in the corpus, and according to a fit."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from ..datasets.corpus import Corpus
from ..datasets.errors import InputError
from ..datasets.grammar import affix_name
from ..datasets.tree import Tree
from .intervals import bounds

if TYPE_CHECKING:
    from ..inference.grammar.automaton import Floats
    from ..inference.grammar.base import GrammarFit

MEASURES = {"P": "novel_given_affix", "P_star": "affix_given_novel"}
"""Each of Baayen's statistics, and the probability that it estimates."""


def baayen(corpus: Corpus, tokens: int | None = None, interval: float = 0.95) -> pd.DataFrame:
    """Baayen's (1992) statistics for each affix. A word belongs to the affix at its top.

    P is the affix's hapaxes over its tokens, and P* its hapaxes over all the corpus's hapaxes.

    >>> words = Corpus({"(N (A good) ness)": 3, "(N (A kind) ness)": 1, "(A good)": 1})
    >>> baayen(words).loc["ness:A>N", ["P", "P_star"]].tolist()
    [0.25, 0.5]

    With `tokens`, each affix is taken at that many of its own, as in `growth_curves`.
    """
    if tokens is not None:
        from .lnre.growth import at_tokens

        return at_tokens(corpus, tokens, interval)
    counts = corpus.counts
    names = pd.Index([affix_name(tree) for tree in corpus], name="affix", dtype=object)
    words = pd.DataFrame({"tokens": counts, "types": 1, "hapaxes": 1 * (counts == 1)}, names)
    table = words.groupby("affix").sum().sort_values("types", ascending=False, kind="stable")
    all_hapaxes = (counts == 1).sum() or np.nan
    return table.assign(P=table["hapaxes"] / table["tokens"], P_star=table["hapaxes"] / all_hapaxes)


def productivity(fit: GrammarFit, interval: float = 0.95) -> pd.DataFrame:
    """P(novel | affix) and P(affix | novel): posterior means, each with `_low` and `_high`."""
    means, columns = fit.affix_means(), dict[str, Any]()
    for name, draws in productivity_draws(fit).items():
        low, high = bounds(draws.to_numpy(), interval)
        columns |= {name: means[name].to_numpy(), f"{name}_low": low, f"{name}_high": high}
    return pd.DataFrame(columns, pd.Index(list(means.index), name="affix", dtype=object))


def productivity_draws(fit: GrammarFit) -> dict[str, pd.DataFrame]:
    """The same two probabilities, with a row for each draw and a column for each affix."""
    from ..inference.grammar.base import affix_productivity

    if not fit.n_states:
        raise InputError("this fit has no draws")
    draws = affix_productivity(fit.posterior).transpose("chain", "draw", "affix")
    return {
        str(name): pd.DataFrame(np.concatenate(values.to_numpy()), columns=draws["affix"].values)
        for name, values in draws.data_vars.items()
    }


def choice_probabilities(fit: GrammarFit, trees: Iterable[Tree | str]) -> Floats:
    """How the fit divides its choice among some alternatives. Their stems may be made up."""
    scores = fit.log_prob(trees, made_up=True)
    if not np.isfinite(scores).any():
        raise InputError("none of the alternatives has any probability under this fit")
    shares: Floats = softmax(scores)
    return shares


def is_suffix(name: str) -> bool:
    """Whether an affix's name is that of a suffix."""
    return "-:" not in name
