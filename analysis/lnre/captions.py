"""What the tables and figures mean, in plain words."""

from __future__ import annotations

import textwrap

import pandas as pd

from .fitting import MODELS
from .growth_model import REJECTED_BELOW

HAPAX = "A hapax is a word that occurs once."
P = "P is the affix's hapaxes over its tokens: the chance that its next token is a new word."
P_STAR = (
    "P* is its hapaxes over all hapaxes in the data: the chance that a new word has this affix."
)
NO_WHOLE = "P* is not given: it needs all the hapaxes of the corpus, and separate lists lack them."
NO_HAPAXES = "No word occurs once. If the rare words were cut from this list, P means nothing here."
NO_COUNTS = (
    "Every word occurs once. If this is a list of types without their counts, P means nothing here."
)


def paragraph(*sentences: str) -> str:
    """Sentences as lines that fit a terminal."""
    return textwrap.fill(" ".join(filter(None, sentences)), 100, break_on_hyphens=False)


GOODNESS = paragraph(
    "Goodness of fit: chi-square (degrees of freedom) and p. A small p says that the model does",
    "not match the numbers of words seen once, twice and so on.",
)


def observed(with_share: bool) -> str:
    """Above the counts as they are."""
    return paragraph("As counted.", HAPAX, P, P_STAR * with_share)


def common_size(tokens: int, with_share: bool) -> str:
    """Above the affixes at one size."""
    return paragraph(
        f"At {tokens:,} tokens of each affix. P, the chance that the next token is a new word,",
        "falls as tokens are added, so compare affixes here.",
        "P* is the affix's share of the hapaxes in as much text as holds those tokens."
        * with_share,
    )


def extrapolation(tokens: int | None, models: list[str]) -> str:
    """Above the models' predictions."""
    size = "twice its tokens" if tokens is None else f"{tokens:,} tokens"
    named = [f"{name} is {MODELS[name]}" for name in models if name != "pitman-yor"]
    return paragraph(
        f"Types that each affix would have at {size}, by model",
        f"({'; '.join(named)})." if named else "of growth.",
        f"A ! marks a poor fit (p < {REJECTED_BELOW}).",
    )


def comparison(of_corpora: bool) -> str:
    """Above the differences."""
    return paragraph(
        f"The first {'corpus' if of_corpora else 'affix'} less the second. Types and P (the chance",
        "that the next token is new) are at equal tokens of the affix, and P* (its share of new",
        "words) at equal tokens of the corpus. A difference whose interval holds 0 may be chance.",
    )


def shown(some: int, total: int) -> str:
    """Where the summary is cut."""
    return (
        f"The summary has the {some} of {total:,} affixes with most types. Name others with "
        "--affix; the saved tables have them all."
    )


def intervals(level: float) -> str:
    """What the brackets mean."""
    return (
        f"Brackets hold {100 * level:g}% intervals. They take tokens as drawn at random, and are "
        "too narrow where words cluster in a few texts, or where a model fits poorly."
    )


def glossary() -> pd.DataFrame:
    """The columns of the saved tables."""
    meanings = {
        "tokens": "Occurrences of words with the affix. In a comparison of P*, of all words.",
        "types": "Different words with the affix.",
        "hapaxes": HAPAX,
        "P": P,
        "P_star": P_STAR,
        "_low, _high": "The ends of an interval.",
        "method": "Observed, interpolated (the mean of random parts), or extrapolated by a model.",
        "population": "All the types that the model says there are, seen or not; inf is no limit.",
        "chi_square, df, p": "A test of the model's fit, or of a difference. A small p rejects.",
        "p_holm": "The p of a difference, raised by Holm's method for the number of affixes.",
        "alpha, A, B": "The Zipf-Mandelbrot slope, and its lowest and highest word probability.",
        "gamma, B, C": "The GIGP slope, and its decay at low and at high probabilities.",
        "discount, concentration": "The parameters of the Pitman-Yor process.",
    }
    return pd.DataFrame({"column": list(meanings), "meaning": list(meanings.values())})
