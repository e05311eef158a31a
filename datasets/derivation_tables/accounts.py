"""Tables and sentences that say what became of each row and each word."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import pandas as pd

from ..affix_lists import written
from ..tables import listed
from .chains import CONFLICT, CYCLE, OTHER_CATEGORIES, REPEATED
from .steps import Step

if TYPE_CHECKING:
    from .reading import Parse

LISTED, NEW, STEM, LEFT_OUT = SOURCES = "listed", "new", "stem", "left out"

_BANDS = {0: "1", 1: "2", 2: "3-9", 9: "10-99", 99: "100-999", 999: "1,000 up"}
_MEANINGS = {
    CYCLE: "Cycles, each broken at its shortest word",
    CONFLICT: "Rows passed over for another base or affix of the same word",
    OTHER_CATEGORIES: "Rows passed over that differ only in their categories",
    REPEATED: "Repeated rows",
}


def parse_table(parses: Sequence[Parse]) -> pd.DataFrame:
    """A row for each word, which `read_trees` reads back."""
    rows = [
        (p.word, p.category, p.tokens, str(p.tree or ""), p.source, p.base, p.confidence)
        for p in parses
    ]
    columns = ["word", "category", "count", "tree", "source", "base", "confidence"]
    return pd.DataFrame(rows, columns=columns).astype({"confidence": float}).round(3)


def problem_table(problems: Sequence[tuple[Step, str]]) -> pd.DataFrame:
    """A row for each row of the table that was not used."""
    rows = sorted(
        (step.line, reason, step.word, step.base, written(step.affix) if step.affix[0] else "")
        for step, reason in problems
    )
    return pd.DataFrame(rows, columns=["line", "problem", "word", "base", "affix"])


def coverage(parses: pd.DataFrame) -> pd.DataFrame:
    """For each band of counts, how many words had each fate."""
    bands = pd.cut(parses["count"], [*_BANDS, float("inf")], labels=list(_BANDS.values()))
    table = pd.crosstab(bands, parses["source"]).reindex(columns=list(SOURCES), fill_value=0)
    table = table.rename_axis(index="count", columns=None).rename(index=str)
    return table.assign(
        **{"share of derived that is new": table[NEW] / (table[NEW] + table[LISTED])}
    )


def describe_problems(problems: Sequence[tuple[Step, str]]) -> list[str]:
    """A sentence for each kind of problem, with its count and its first line."""
    kinds = Counter(reason for _, reason in problems)
    sentences = []
    for reason, count in kinds.most_common():
        first = min((step for step, own in problems if own == reason), key=lambda step: step.line)
        meaning = _MEANINGS.get(reason, f"Rows not used ({reason})")
        sentences.append(f"{meaning}: {count:,} (first: {first.word[:40]}, line {first.line}).")
    return sentences


def describe_coverage(parses: pd.DataFrame, tokens: Mapping[tuple[str, str], int]) -> list[str]:
    """Sentences on how many words and hapaxes were listed, newly parsed and left out."""
    types = Counter(parses["source"].tolist())
    hapaxes = Counter(parses.loc[parses["count"] == 1, "source"].tolist())
    total = sum(tokens.values())
    lost = int(parses.loc[parses["source"] == LEFT_OUT, "count"].sum())
    sentences = [
        f"Derived words: {types[LISTED]:,} from the table ({hapaxes[LISTED]:,} hapaxes) and "
        f"{types[NEW]:,} newly parsed ({hapaxes[NEW]:,} hapaxes). Stems: {types[STEM]:,}.",
        f"Left out: {types[LEFT_OUT]:,} unknown words ({lost / total:.1%} of the tokens), and "
        f"{len(tokens) - len(parses):,} names, function words and signs "
        f"({1 - parses['count'].sum() / total:.1%}).",
    ]
    if not any(parses["category"]):
        sentences.append(
            "The frequencies have no categories, and each word is taken as it is spelled. If they "
            "count inflected forms, only those spelled like their lemmas are found."
        )
    return sentences


def describe_allomorphs(affixes: pd.DataFrame) -> list[str]:
    """A sentence that lists the forms that were merged, if any were."""
    forms = affixes[affixes["affix"] != affixes["name"]].groupby("name", sort=False)["affix"]
    merged = [f"{name} ({', '.join(own)})" for name, own in forms]
    return [f"Merged as forms of one affix: {listed(merged, 8)}."] if merged else []
