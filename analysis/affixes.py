"""How productive each affix is: in the corpus, and according to a fit."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
import pandas as pd
from scipy.special import softmax

from ..datasets.corpus import Corpus
from ..datasets.errors import InputError, excerpt
from ..datasets.grammar import affix_name
from ..datasets.tree import Tree
from .intervals import bounds

if TYPE_CHECKING:
    from ..inference.grammar.automaton import Floats
    from ..inference.grammar.base import GrammarFit

MEASURES = {"P": "novel_given_affix", "P_star": "affix_given_novel"}
"""Each of Baayen's statistics, and the probability that it estimates."""

_CAUSES = {
    "simple": "no word is split into parts, as {} is not.",
    "labelled": "every part has a category of its own, as in {}, so each is read as a stem. Take "
    "the brackets and the category "
    "off each affix; `read_trees` does that for a category like SUF.",
    "flat": "no part is bracketed as the base, as in {}. Give the base brackets and a category.",
    "wrapped": "each word stands under a further node, as in {}. Take that outer node away.",
    "several": "more than two parts stand side by side, as in {}. Give each affix a bracket of its "
    "own, as in (N (A (N friend) ly) ness).",
    "phrases": "all parts at the top are complex, as in {}, like those of a phrase or compound.",
}


def baayen(corpus: Corpus, tokens: int | None = None, interval: float = 0.95) -> pd.DataFrame:
    """Baayen's (1992) statistics for each affix. A word belongs to the affix at its top.

    P is the affix's hapaxes over its tokens, and P* its hapaxes over all the corpus's hapaxes.
    A corpus with no affixes, or whose counts hide its hapaxes, is refused with the reason.

    >>> words = Corpus({"(N (A good) ness)": 3, "(N (A kind) ness)": 1, "(A good)": 1})
    >>> baayen(words).loc["ness:A>N", ["P", "P_star"]].tolist()
    [0.25, 0.5]

    With `tokens`, each affix is taken at that many of its own, as in `growth_curves`.
    """
    require_affixes(corpus)
    corpus.require_hapaxes()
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
    if means.empty:
        _refuse_fit(fit)
    for name, draws in productivity_draws(fit).items():
        low, high = bounds(draws.to_numpy(), interval)
        columns |= {name: means[name].to_numpy(), f"{name}_low": low, f"{name}_high": high}
    return pd.DataFrame(columns, pd.Index(list(means.index), name="affix", dtype=object))


def productivity_draws(fit: GrammarFit) -> dict[str, pd.DataFrame]:
    """The same two probabilities, with a row for each draw and a column for each affix."""
    from ..inference.grammar.base import affix_productivity

    if not fit.n_states:
        raise InputError("this fit has no draws")
    if isinstance(corpus := getattr(fit, "corpus", None), Corpus):
        corpus.require_hapaxes()
    draws = affix_productivity(fit.posterior).transpose("chain", "draw", "affix")
    if not draws.sizes["affix"]:
        _refuse_fit(fit)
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


def require_affixes(corpus: Corpus) -> None:
    """Refuse a corpus in which no word has an affix, and say why it has none."""
    if reason := why_no_affixes(corpus):
        raise InputError(reason)


def why_no_affixes(corpus: Corpus) -> str | None:
    """Why no word of a corpus has an affix at its top, in sentences, or None if some word has."""
    if any(map(affix_name, corpus)):
        return None
    examples: dict[str, list[Tree]] = {}
    for tree in corpus:
        examples.setdefault(_shape(tree), []).append(tree)
    # Simple words are in any corpus, so they are the cause only where there is nothing else.
    shape = max(examples, key=lambda own: (own != "simple", len(examples[own])))
    return (
        f"No word in {corpus.name or 'the corpus'} has an affix at its top. An affix is a bare "
        "symbol beside one bracketed base, as ness is in (N (A good) ness). Here "
        + _CAUSES[shape].format(excerpt(examples[shape][0], 80))
    )


def _shape(tree: Tree) -> str:
    """The way in which the top of a word differs from an affix beside its base."""
    branches = tree.branches
    if len(tree.children) == 1:
        return "wrapped" if any(len(node.children) > 1 for node in tree.subtrees()) else "simple"
    if len(branches) < len(tree.children):
        return "several" if branches else "flat"
    return "labelled" if any(len(branch.leaves) == 1 for branch in branches) else "phrases"


def _refuse_fit(fit: GrammarFit) -> NoReturn:
    corpus = getattr(fit, "corpus", None)
    reason = why_no_affixes(corpus) if isinstance(corpus, Corpus) else None
    raise InputError(reason or "this fit has no rule for an affix, such as (N (A) ness)")


def is_suffix(name: str) -> bool:
    """Whether an affix's name is that of a suffix."""
    return "-:" not in name
