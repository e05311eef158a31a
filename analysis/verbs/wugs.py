"""Tests on single verbs, real or made up. None of them fits again a model that is a fit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ...datasets.errors import InputError, excerpt
from ...datasets.files import PathLike, normalize
from ...datasets.verbs import PAST_SLOTS, Inflected
from ...datasets.wug_ratings import PUBLISHED_MODELS, read_wug_ratings
from .. import zoo
from ..intervals import correlation
from .choices import (
    MADE_UP,
    REGULAR,
    Cell,
    class_chances,
    estimate,
    heard_classes,
    outcomes,
    right_classes,
)
from .runs import Source, adult_corpus, run_options

SHOWN_VERBS = ("go", "walk", "wug")
NO_PHONOLOGY = (
    "These models see no phonology: every made-up stem gets the same probabilities, so they "
    "cannot prefer splung to glup, or one regular past to another."
)


def wug_test(
    models: Any = None,
    verbs: str | Iterable[str] = "wug",
    source: Source = None,
    *,
    slot: str = "PAST",
    **options: Any,
) -> pd.DataFrame:
    """The probability of each inflection class for any verbs, most probable first.

    `models` is a fit or a model, or several. A row has the model, lemma, slot, inflection,
    `heard` (that form's tokens) and `probability` with its 95% interval. In an open vocabulary,
    the inflection "(unheard)" stands for all classes that the slot has not been heard with.
    """
    lemmas, slot = as_lemmas(verbs), _as_slot(slot)
    fits, tables = _fits(models, source, options), []
    heard = heard_classes(next(iter(fits.values())).corpus)
    for name, fit in fits.items():
        classes, chances = class_chances(fit, lemmas, slot)
        for lemma, own in zip(lemmas, chances.swapaxes(0, 1), strict=True):
            counts = [heard.get((lemma, slot), Counter())[one] for one in classes]
            keys = {"model": name, "lemma": lemma, "slot": slot, "inflection": classes}
            table = pd.DataFrame({**keys, "heard": counts, **estimate("probability", own)})
            tables.append(table.sort_values("probability", ascending=False, kind="stable"))
    return pd.concat(tables, ignore_index=True)


def blocking(
    models: Any = None,
    verbs: str | Iterable[str] = SHOWN_VERBS,
    source: Source = None,
    *,
    slot: str = "PAST",
    **options: Any,
) -> pd.DataFrame:
    """Blocking and defaultness for any verbs, with 95% intervals.

    `correct` is the probability of the `right` class and `regular` that of -ed. `default` is that
    of -ed for a stem never heard, and `blocked` the share of it that this verb takes away.
    `analysis` is the likeliest way to build the right form.
    """
    lemmas, slot = as_lemmas(verbs), _as_slot(slot)
    fits, tables = _fits(models, source, options), []
    heard = heard_classes(next(iter(fits.values())).corpus)
    counts = [heard.get((lemma, slot), Counter()) for lemma in lemmas]
    cells = [
        Cell(lemma, slot, right_classes(lemma, slot, own), own.total())
        for lemma, own in zip(lemmas, counts, strict=True)
    ]
    as_regular = [Cell(lemma, slot, (REGULAR,), 0) for lemma in (*lemmas, MADE_UP)]
    for name, (chances, _, _) in outcomes(fits, [*cells, *as_regular]).items():
        correct, regular, default = np.split(chances, [len(cells), -1], axis=1)
        with np.errstate(invalid="ignore"):
            blocked = np.maximum(1 - regular / default, 0)
        columns = {
            "model": name,
            "lemma": lemmas,
            "slot": slot,
            "right": [" or ".join(cell.right) for cell in cells],
            "heard": [cell.tokens for cell in cells],
            **estimate("correct", correct),
            **estimate("regular", regular),
            **estimate("default", np.broadcast_to(default, regular.shape)),
            **estimate("blocked", blocked),
            "analysis": [_likeliest_analysis(fits[name], cell) for cell in cells],
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


def rating_correlations(
    models: Any, ratings: pd.DataFrame | PathLike, source: Source = None, **options: Any
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Correlations with people's judgements of made-up pasts, and each form's probability.

    `ratings` is a file that `read_wug_ratings` reads, or its result. Correlations run over all
    forms, the regular ones and the irregular ones. They are undefined where a model gives all
    forms one probability. A class that a fit has never heard has the whole chance of a new one.
    """
    rated = ratings if isinstance(ratings, pd.DataFrame) else read_wug_ratings(ratings)
    rated = rated.reset_index(drop=True)
    predictions, forms = {}, []
    # A rated stem is new to the raters, even if the corpus happens to have it.
    cells = [Cell(MADE_UP, "PAST", (inflection,), 0) for inflection in rated["inflection"]]
    for name, (draws, _, _) in outcomes(_fits(models, source, options), cells).items():
        predictions[name] = draws
        forms.append(rated.assign(model=name, **estimate("probability", draws)))
    for column, name in PUBLISHED_MODELS.items():
        if column in rated:
            predictions[name] = rated[column].to_numpy(float)[None]
    regular = rated["inflection"] == REGULAR
    subsets = {"all": rated, "regular": rated[regular], "irregular": rated[~regular]}
    rows = []
    for name, draws in predictions.items():
        for subset, own in subsets.items():
            for measure in own.columns.intersection(["rating", "production"]):
                people = own[measure][~np.isnan(draws[0, own.index])].dropna()
                if people.nunique() < 2 or len(np.unique(draws[0, people.index])) < 2:
                    people = people[:0]
                keys = {"model": name, "forms": subset, "measure": measure}
                rows.append(keys | correlation(pd.DataFrame(draws), people, "pearson"))
    return pd.DataFrame(rows), pd.concat(forms, ignore_index=True)


def as_lemmas(stems: str | Iterable[str]) -> list[str]:
    """One stem or several, spelled as the verb trees spell them."""
    given = [stems] if isinstance(stems, str) else list(stems)
    if not given or not all(isinstance(stem, str) and stem.strip() for stem in given):
        raise InputError(f"expected stems such as 'wug', not {excerpt(given)}")
    return list(dict.fromkeys(normalize(stem).strip().casefold() for stem in given))


def _as_slot(slot: str) -> str:
    if slot.upper() not in PAST_SLOTS:
        raise InputError(f"slot must be {' or '.join(PAST_SLOTS)}, not {excerpt(slot)}")
    return slot.upper()


def _fits(models: Any, source: Source, options: dict[str, Any]) -> dict[str, Any]:
    theories = zoo.named(models)
    corpus, _ = adult_corpus(theories, source)
    return zoo.fit_all(theories, corpus, **run_options(options))


def _likeliest_analysis(fit: Any, cell: Cell) -> str:
    tree = Inflected(cell.lemma, cell.slot, cell.right[0]).tree
    if list(tree.subtrees())[-1] not in fit.grammar.index and not fit.grammar.open:
        return ""
    return next(iter(fit.analyses(tree, made_up=True)["analysis"]), "")
