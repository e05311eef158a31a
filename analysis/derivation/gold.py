"""The gold standard for productivity, and the rules for scoring against it.

No rule here depends on any predictor:

- An affix's true rate is the share of its held-out tokens whose word the sample lacks.
- Affixes are ranked by their types in the whole corpus, and dealt in turn into two halves.
- An affix is scored if the sample has `MIN_TYPES` of its types and the rest has a new word of it.
- A rival that expects less than half a hapax is given half a hapax, since log 0 would ruin it.
- The headline is the test half's mean absolute log ratio, averaged over `SIZES`.
"""

from __future__ import annotations

import numpy as np
import pandas as pd

from ...datasets.corpus import Corpus
from ...datasets.grammar import affix_name
from ..affixes import baayen
from ..comparison import MIN_TYPES

SIZES = (100_000, 1_000_000, 10_000_000)
HALVES = ("development", "test")
LEAST_HAPAXES = 0.5
BAAYEN = "Baayen's P"


def affix_halves(corpus: Corpus) -> pd.Series:
    """The half that each affix belongs to. The one with the most types is for development."""
    ranked = baayen(corpus)["types"].sort_index().sort_values(ascending=False, kind="stable")
    return pd.Series(np.resize(HALVES, len(ranked)), ranked.index, name="half")


def novelty_rates(sample: Corpus, rest: Corpus) -> pd.DataFrame:
    """The sample's statistics for each affix, and how often it forms unseen words in the rest.

    >>> sample = Corpus({"(N (A good) ness)": 2})
    >>> rest = Corpus({"(N (A good) ness)": 3, "(N (A kind) ness)": 1})
    >>> float(novelty_rates(sample, rest).loc["ness:A>N", "observed"])
    0.25
    """
    seen, counts = set(sample), rest.counts
    new = np.array([tree not in seen for tree in rest])
    names = pd.Index([affix_name(tree) for tree in rest], name="affix", dtype=object)
    columns = {"held_out_tokens": counts, "new_tokens": counts * new, "new_types": 1 * new}
    table = baayen(sample).drop(columns="P_star")
    held = pd.DataFrame(columns, names).groupby("affix").sum()
    table = table.join(held.reindex(table.index, fill_value=0))
    return table.assign(
        observed=table["new_tokens"] / table["held_out_tokens"],
        scored=(table["types"] >= MIN_TYPES) & (table["new_tokens"] > 0),
    )


def baayen_variants(rates: pd.DataFrame) -> dict[str, pd.Series]:
    """P under each treatment of an affix with no hapax. NaN leaves the affix out for everyone."""
    hapaxes, tokens = rates["hapaxes"], rates["tokens"]
    return {
        "at least half a hapax": hapaxes.clip(lower=LEAST_HAPAXES) / tokens,
        "at least one hapax": hapaxes.clip(lower=1) / tokens,
        "half a hapax added to all": (hapaxes + 0.5) / (tokens + 1),
        "affixes with no hapax left out": hapaxes.where(hapaxes > 0) / tokens,
    }
