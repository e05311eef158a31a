"""Token, boundary and lexicon F-scores, as Goldwater, Griffiths and Johnson (2009) define them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any

import pandas as pd

from ..datasets.errors import InputError, excerpt
from ..datasets.files import PathLike, numbered_lines
from ..datasets.strings import Strings

Segmented = Sequence[Sequence[str] | str | None]
Gold = Strings | PathLike | Segmented


def segmentation_scores(found: Segmented, gold: Gold) -> pd.DataFrame:
    """Precision, recall and F for word tokens, boundaries inside utterances, and word types.

    Each utterance is a list of words, or text with spaces between them; one that is None counts
    as not cut at all. `gold` may also be a file of such lines, or `Strings` that know their words.

    >>> segmentation_scores([["the", "dogran"]], ["the dog ran"])["f"].round(2).to_dict()
    {'token': 0.4, 'boundary': 0.67, 'lexicon': 0.4}
    """
    truth = aligned_gold([None if own is None else "".join(_words(own)) for own in found], gold)
    pairs = zip(found, truth, strict=True)
    guesses = [["".join(true)] if own is None else _words(own) for own, true in pairs]
    rows = {}
    for measure, units in {"token": _tokens, "boundary": _boundaries, "lexicon": _types}.items():
        guessed, true = set(units(guesses)), set(units(truth))
        hits = len(guessed & true)
        rows[measure] = {
            "precision": _ratio(hits, len(guessed)),
            "recall": _ratio(hits, len(true)),
            "f": _ratio(2 * hits, len(guessed) + len(true)),
        }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("measure")


def aligned_gold(texts: Sequence[str | None], gold: Gold) -> list[list[str]]:
    """The true words, checked line by line against the unsegmented text of the utterances."""
    path, given = None, None
    if isinstance(gold, str | os.PathLike):
        path, given = gold, [(line, text.split()) for line, text in numbered_lines(gold)]
    elif (known := gold.gold if isinstance(gold, Strings) else gold) is not None:
        given = [(line, _words(words or ())) for line, words in enumerate(known, start=1)]
    if given is None:
        raise InputError("these strings have no true words; read them with characters or boundary")
    for text, (line, words) in zip(texts, given, strict=False):
        if text is not None and text != "".join(words):
            message = f"the gold words {excerpt(' '.join(words))} do not spell {excerpt(text)}"
            raise InputError(message, path, line)
    if len(given) != len(texts):
        raise InputError(f"there are {len(given):,} gold lines for {len(texts):,} utterances", path)
    return [words for _, words in given]


def _words(utterance: Sequence[str] | str) -> list[str]:
    if isinstance(utterance, str):
        return utterance.split()
    return [word.replace(" ", "") for word in utterance]


def _tokens(utterances: list[list[str]]) -> Iterable[Any]:
    for number, words in enumerate(utterances):
        yield from ((number, *span) for span in pairwise(accumulate(map(len, words), initial=0)))


def _boundaries(utterances: list[list[str]]) -> Iterable[Any]:
    return ((number, start) for number, start, _ in _tokens(utterances) if start)


def _types(utterances: list[list[str]]) -> Iterable[Any]:
    return (word for words in utterances for word in words)


def _ratio(hits: int, total: int) -> float:
    return hits / total if total else float("nan")
