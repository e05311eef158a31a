"""Evidences side by side, where they are probabilities of the same event."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from ...datasets.errors import InputError
from ...inference.evidence import Evidence
from .. import zoo


def rank_evidence(evidences: Iterable[Evidence] | Mapping[str, Evidence]) -> pd.DataFrame:
    """A row for each result of `inference.log_evidence`, the best first.

    `difference` is the log Bayes factor against the best. Evidences of different corpora or
    seatings are refused.
    """
    given = evidences.values() if isinstance(evidences, Mapping) else evidences
    items = list(given) if isinstance(given, Iterable) else []
    if not items or not all(isinstance(item, Evidence) for item in items):
        raise InputError("expected a list of results of inference.log_evidence")
    named = evidences if isinstance(evidences, Mapping) else zoo.named([i.model for i in items])
    names, first = list(named), items[0]
    for name, item in zip(names, items, strict=True):
        if item.corpus.checksum != first.corpus.checksum:
            raise InputError(
                f"{names[0]} and {name} have evidences of different corpora, {first.corpus!r} and "
                f"{item.corpus!r}, which cannot be ranked"
            )
        if item.seating != first.seating:
            raise InputError(
                f"{names[0]} is seated {first.seating} and {name} {item.seating}, so their "
                "evidences are of different events: by type, all tokens of a word must also share "
                "one analysis. Use one seating for all"
            )
    table = pd.DataFrame(
        [(item.estimate, item.standard_error) for item in items],
        pd.Index(names, name="model"),
        ["log_evidence", "standard_error"],
    ).sort_values("log_evidence", ascending=False, kind="stable")
    best, errors = table.iloc[0], table["standard_error"].to_numpy()
    table["difference"] = table["log_evidence"] - best["log_evidence"]
    table["difference_error"] = [0.0, *np.hypot(errors[1:], errors[0])]
    table["converged"] = pd.Series([item.converged for item in items], names)
    return table


def verdict(table: pd.DataFrame, measure: str, unit: str, digits: int) -> list[str]:
    """A sentence on the first two rows of a ranking."""
    if len(table) < 2:
        return []
    best, second = table.index[:2]
    lead, error = abs(table["difference"].iloc[1]), table["difference_error"].iloc[1]
    if not np.isfinite(lead):
        return []
    gap = f"{lead:,.{digits}f} ± {error:,.{digits}f} {unit}"
    if lead > 2 * error:
        return [f"{best} has the highest {measure}, ahead of {second} by {gap}."]
    return [f"The {measure} does not separate {best} from {second}: they differ by {gap}."]
