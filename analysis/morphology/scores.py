"""How well a segmentation agrees with gold stems and suffixes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import combinations
from typing import Any

import pandas as pd

from ...datasets.errors import InputError
from ...datasets.files import PathLike
from ...datasets.segmentations import read_gold

Analyses = Mapping[str, Collection[tuple[str, str]]]


def morphology_scores(result: Any, gold: Analyses | PathLike) -> pd.Series:
    """Score a fit, or a table with the columns word, stem and suffix, on the words in `gold`.

    `stem`, `suffix` and `both` are the shares of words with the right underlying forms. Two words
    are a pair if they share a stem. A boundary is where the suffix starts in the written word.
    Where a word has several gold analyses, any of them is right.
    """
    table = result if isinstance(result, pd.DataFrame) else result.segmentation()
    analyses = gold if isinstance(gold, Mapping) else read_gold(gold)
    columns = ["word", "stem", "suffix"]
    if missing := [name for name in columns if name not in table]:
        raise InputError(f"the segmentation has no column {missing[0]!r}")
    # pandas reads an empty suffix as missing.
    rows = table[columns].astype(object).fillna({"suffix": ""}).to_numpy().tolist()
    found = {word: (stem, suffix) for word, stem, suffix in rows if word in analyses}
    if not found:
        raise InputError("the gold analyses have no word in common with the segmentation")
    if any(isinstance(own, str) for word in found for own in analyses[word]):
        raise InputError("gold gives each word a list of analyses, such as [('use', 'ing')]")
    right: Counter[str] = Counter()
    cuts = gold_cuts = right_cuts = 0
    for word, (stem, suffix) in found.items():
        stems, suffixes = zip(*analyses[word], strict=True)
        right["stem"] += stem in stems
        right["suffix"] += suffix in suffixes
        right["both"] += (stem, suffix) in analyses[word]
        matched = bool(suffix) and len(suffix) in map(len, suffixes)
        cuts += bool(suffix)
        gold_cuts += matched or all(suffixes)
        right_cuts += matched
    values = {
        "words": len(found),
        "words_not_in_gold": len(table) - len(found),
        **{name: right[name] / len(found) for name in ("stem", "suffix", "both")},
        **pair_scores({word: [stem] for word, (stem, _) in found.items()}, analyses),
        **_f_scores("boundary", right_cuts, cuts, gold_cuts),
    }
    return pd.Series(values, name="score").rename_axis("measure")


def pair_scores(stems: Mapping[str, Collection[str]], gold: Analyses) -> dict[str, float]:
    """Precision, recall and F over pairs of words that share any stem."""
    found = _pairs({word: own for word, own in stems.items() if word in gold})
    wanted = _pairs({word: {stem for stem, _ in gold[word]} for word in stems if word in gold})
    return _f_scores("pair", len(found & wanted), len(found), len(wanted))


def _pairs(stems: Mapping[str, Collection[str]]) -> set[tuple[str, str]]:
    families = defaultdict(list)
    for word in sorted(stems):
        for stem in stems[word]:
            families[stem].append(word)
    return {pair for family in families.values() for pair in combinations(family, 2)}


def _f_scores(name: str, right: int, found: int, wanted: int) -> dict[str, float]:
    shares = {
        "precision": (right, found),
        "recall": (right, wanted),
        "f": (2 * right, found + wanted),
    }
    return {f"{name}_{key}": a / b if b else float("nan") for key, (a, b) in shares.items()}
