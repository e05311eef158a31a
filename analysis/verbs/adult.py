"""The adult past tense: Table 1 of O'Donnell's "Productivity and Reuse in Language"."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from ...datasets.files import PathLike
from ...datasets.wug_ratings import read_wug_ratings
from .. import zoo
from ..intervals import with_interval
from ..report import Report
from .choices import (
    MADE_UP,
    REGULAR,
    Cell,
    attested_cells,
    estimate,
    heard_endings,
    outcomes,
    weightings,
)
from .runs import Source, adult_corpus, by_chain, fit_quietly, run_options
from .wugs import NO_PHONOLOGY, SHOWN_VERBS, as_lemmas, blocking, rating_correlations, wug_test

TEST_SETS = ("irregular", "regular", "unattested", "attested")
CORRECT_BY_TOKEN = "Probability of the correct past or participle, by token (95% intervals)"
CORRECT_BY_TYPE = "The same, by type"
LOG_ODDS = "Mean log odds of the correct form, by type"
PREFERRED = "Share of tokens for which the correct form is likelier than all others together"
RATINGS = "Pearson correlation with ratings of made-up pasts"


def past_tense(
    models: Any = None,
    source: Source = None,
    *,
    verbs: str | Iterable[str] = SHOWN_VERBS,
    ratings: pd.DataFrame | PathLike | None = None,
    figures: bool = True,
    **options: Any,
) -> Report:
    """How well theories inflect irregular, regular and unattested verbs.

    By default the five theories are fitted to `english-verbs`; `models` may hold fits too.
    `verbs`, real or made up, are shown in detail. `ratings` adds a comparison with people's
    judgements. The options are those of `inference.fit`.
    """
    theories, lemmas = zoo.named(models), as_lemmas(verbs)
    if ratings is not None and not isinstance(ratings, pd.DataFrame):
        ratings = read_wug_ratings(ratings)
    corpus, notes = adult_corpus(theories, source)
    notes = [*notes, *getattr(ratings, "attrs", {}).get("notes", ())]
    cells = attested_cells(corpus)
    slots: Counter[str] = Counter()
    for cell in cells:
        slots[cell.slot] += cell.tokens
    cells += [Cell(MADE_UP, slot, (REGULAR,), tokens) for slot, tokens in slots.items()]
    options = run_options(options)
    fits = fit_quietly(theories, corpus, **options)

    accuracy, by_verb, draws = _score(fits, cells)
    slot = "PAST" if "PAST" in slots else "PART"
    shown, convergence = blocking(fits, lemmas, slot=slot), zoo.convergence_table(fits)
    by_token, by_type = (accuracy[accuracy["by"] == unit] for unit in ("token", "type"))
    details = ["model", "lemma", "right", "heard", "correct", "regular", "blocked"]
    report = Report(
        f"The past tense in {corpus.name or 'a corpus'}: "
        f"{len(corpus):,} verb types, {corpus.n_tokens:,} tokens",
        findings=[_sizes(cells), NO_PHONOLOGY, *notes, *_convergence(fits, draws)],
        summary={
            CORRECT_BY_TOKEN: wide(by_token, "verbs", "correct"),
            CORRECT_BY_TYPE: wide(by_type, "verbs", "correct"),
            LOG_ODDS: wide(by_type, "verbs", "log_odds", digits=2),
            PREFERRED: wide(by_token, "verbs", "preferred"),
            "Blocking and defaultness": shown[details].round(3),
            "Convergence": convergence,
        },
        tables={
            "accuracy": accuracy,
            "verbs": by_verb,
            "draws": draws,
            "blocking": shown,
            "wug-test": wug_test(fits, lemmas, slot=slot),
            "convergence": convergence,
        },
        fits=zoo.file_names(fits),
        settings=zoo.provenance(fits, options),
    )
    if ratings is not None:
        _add_ratings(report, fits, ratings)
    if figures:
        from .figures import adult_figures

        report.figures = adult_figures(report.tables)
    return report


def wide(table: pd.DataFrame, across: str, value: str, digits: int = 3) -> pd.DataFrame:
    """A tidy table's estimates as text, with a row for each model."""
    ends = ("low", "high") if "low" in table else (f"{value}_low", f"{value}_high")
    rows: dict[str, dict[str, str]] = {}
    for model, column, mean, low, high in table[["model", across, value, *ends]].to_numpy():
        rows.setdefault(model, {})[column] = with_interval(mean, low, high, digits)
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")


def _score(fits: Mapping[str, Any], cells: Sequence[Cell]) -> tuple[pd.DataFrame, ...]:
    """Accuracy by test set, by verb and by kept draw."""
    kinds = np.array([cell.kind for cell in cells])
    masks = {name: kinds == name for name in TEST_SETS} | {"attested": kinds != "unattested"}
    described = pd.DataFrame(cells).assign(right=[" or ".join(c.right) for c in cells], verbs=kinds)
    sets, verbs, draws = [], {}, []
    for name, (correct, log_odds, _) in outcomes(fits, cells).items():
        verbs[name] = described.assign(
            **estimate("correct", correct), **estimate("log_odds", log_odds)
        )
        for test_set, mask in masks.items():
            if not mask.any():
                continue
            for unit, weights in weightings(compress(cells, mask)).items():
                keys = {"model": name, "verbs": test_set, "by": unit}
                mean, odds = correct[:, mask] @ weights, log_odds[:, mask] @ weights
                preferred = estimate("preferred", (log_odds[:, mask] > 0) @ weights)
                sets.append(
                    keys | estimate("correct", mean) | estimate("log_odds", odds) | preferred
                )
                for (chain, draw), value in np.ndenumerate(by_chain(fits[name], mean)):
                    draws.append(keys | {"chain": chain, "draw": draw, "correct": value})
    by_verb = pd.concat(verbs, names=["model"]).reset_index("model").reset_index(drop=True)
    return pd.DataFrame(sets), by_verb, pd.DataFrame(draws)


def _sizes(cells: Sequence[Cell]) -> str:
    def size(kind: str) -> str:
        tokens = [cell.tokens for cell in cells if cell.kind == kind]
        return f"{len(tokens):,} {kind} ({sum(tokens):,} tokens)"

    return f"The attested pasts and participles are {size('irregular')} and {size('regular')}."


def _convergence(fits: Mapping[str, Any], draws: pd.DataFrame) -> list[str]:
    """The fits' own verdicts, and how well the chains agree on the probabilities reported."""
    sentences = zoo.convergence_findings(fits)
    for name, own in draws.groupby("model", sort=False):
        if fits[name].convergence() is not None:
            columns = own.assign(test=own["verbs"] + " by " + own["by"])
            table = columns.pivot_table("correct", ["chain", "draw"], "test")
            means = table.groupby("chain").mean()
            if len(means) > 1:
                spread = (means.max() - means.min()).max()
                sentences.append(f"{name}'s chains agree on each mean to {spread:.3f}.")
    return sentences


def _add_ratings(report: Report, fits: Mapping[str, Any], ratings: pd.DataFrame) -> None:
    correlations, forms = rating_correlations(fits, ratings)
    report.tables |= {"rating-correlations": correlations, "ratings": forms}
    report.summary[RATINGS] = wide(correlations[correlations["measure"] == "rating"], "forms", "r")
    known = {ending.leaves[0] for ending in heard_endings(next(iter(fits.values())), "PAST")}
    if unheard := int((~ratings["inflection"].isin(known)).sum()):
        report.findings.append(
            f"Of the {len(ratings)} rated forms, {unheard} are spelled with a change that no past "
            "in the corpus has. Each gets the whole chance of a new class, which is zero in a "
            "closed vocabulary."
        )
