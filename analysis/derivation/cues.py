"""Table 3, and which property of an affix each model's productivity follows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ..affixes import MEASURES, baayen, productivity, productivity_draws
from ..comparison import compared_affixes
from ..intervals import bounds, correlation


def productivity_cues(fits: Mapping[str, Any]) -> pd.DataFrame:
    """Spearman's correlation of each model's two measures with each cue, over the suffixes.

    A rare type is a hapax.
    """
    observed, _ = compared_affixes(baayen(next(iter(fits.values())).corpus))
    cues = {
        "type frequency": observed["types"],
        "token frequency": observed["tokens"],
        "share of rare types": observed["hapaxes"] / observed["types"],
    }
    rows = [
        {"model": name, "measure": measure, "cue": cue, **correlation(draws, values, "spearman")}
        for name, fit in fits.items()
        for measure, draws in productivity_draws(fit).items()
        for cue, values in cues.items()
    ]
    return pd.DataFrame(rows)


def productivity_ranking(fits: Mapping[str, Any], affixes: pd.Index) -> pd.DataFrame:
    """The affixes by each measure, the most productive first, with intervals on value and rank."""
    tables = []
    for name, fit in fits.items():
        means, draws = productivity(fit).loc[affixes], productivity_draws(fit)
        for measure in MEASURES.values():
            best, worst = bounds(draws[measure][affixes].rank(axis=1, ascending=False))
            table = pd.DataFrame(
                {
                    "model": name,
                    "measure": measure,
                    "affix": affixes,
                    "value": means[measure].to_numpy(),
                    "low": means[f"{measure}_low"].to_numpy(),
                    "high": means[f"{measure}_high"].to_numpy(),
                    "rank": means[measure].rank(method="first", ascending=False).to_numpy(),
                    "rank_low": best,
                    "rank_high": worst,
                }
            )
            tables.append(table.sort_values("rank"))
    return pd.concat(tables, ignore_index=True)
