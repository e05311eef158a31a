"""Evidences side by side, where they are probabilities of the same event."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from ...datasets.errors import InputError
from ...inference.evidence import Evidence
from .. import zoo

SEPARATED = 2.0
"""A lead counts if it exceeds this many of its standard errors."""


def rank_evidence(evidences: Iterable[Evidence] | Mapping[str, Evidence]) -> pd.DataFrame:
    """A row for each result of `inference.log_evidence`, the best first.

    The order is that of `renormalised`, the log evidence plus its lost mass, and `difference` is
    the log Bayes factor against the best. The best is the `winner` only if every evidence has
    converged, and it leads each by two standard errors. Evidences by type are refused, and so are
    those of different corpora, or of an open and a closed vocabulary.
    """
    given = evidences.values() if isinstance(evidences, Mapping) else evidences
    items = list(given) if isinstance(given, Iterable) else []
    if not items or not all(isinstance(item, Evidence) for item in items):
        raise InputError("expected a list of results of inference.log_evidence")
    named = evidences if isinstance(evidences, Mapping) else zoo.named([i.model for i in items])
    rows = dict(zip(named, items, strict=True))
    _require_one_event(rows)
    columns = ["standard_error", "lost_mass", "lost_mass_error", "renormalised"]
    table = pd.DataFrame(
        [(item.estimate, *(getattr(item, name) for name in columns)) for item in items],
        pd.Index(list(rows), name="model"),
        ["log_evidence", *columns],
    ).sort_values("renormalised", ascending=False, kind="stable")
    errors = np.array([rows[name].renormalised_error for name in table.index])
    table["difference"] = table["renormalised"] - table["renormalised"].iloc[0]
    table["difference_error"] = [0.0, *np.hypot(errors[1:], errors[0])]
    table["converged"] = [rows[name].converged for name in table.index]
    is_decided = len(table) > 1 and table["converged"].all() and _close_behind(table).empty
    table["winner"] = (np.arange(len(table)) == 0) & is_decided
    return table


def verdict(table: pd.DataFrame, measure: str, unit: str, digits: int) -> list[str]:
    """A sentence on the first row of a ranking, and its closest rival."""
    if len(table) < 2:
        return []
    if "converged" in table and not table["converged"].all():
        rough = " and ".join(table.index[~table["converged"]])
        return [f"The {measure} names no winner, since that of {rough} cannot be trusted."]
    close = _close_behind(table)
    best, rival = table.index[0], table.iloc[1] if close.empty else close.iloc[0]
    if not np.isfinite(lead := abs(rival["difference"])):
        return []
    gap = f"{lead:,.{digits}f} ± {rival['difference_error']:,.{digits}f} {unit}"
    if close.empty:
        return [f"{best} has the highest {measure}, ahead of {rival.name} by {gap}."]
    return [f"The {measure} does not separate {best} from {rival.name}: they differ by {gap}."]


def _close_behind(table: pd.DataFrame) -> pd.DataFrame:
    others = table.iloc[1:]
    lead = others["difference"].abs()
    return others[np.isfinite(lead) & ~(lead > SEPARATED * others["difference_error"])]


def _require_one_event(evidences: Mapping[str, Evidence]) -> None:
    first_name, first = next(iter(evidences.items()))
    for name, item in evidences.items():
        if item.seating != "by_token":
            raise InputError(
                f"the evidence of {name} is by type, which cannot be ranked: it also requires all "
                "tokens of a word to share one analysis, and that costs only the theories that "
                "store. Leave out seating="
            )
        if item.corpus.checksum != first.corpus.checksum:
            raise InputError(
                f"{first_name} and {name} have evidences of different corpora, {first.corpus!r} "
                f"and {item.corpus!r}, which cannot be ranked"
            )
        if item.grammar.vocabulary != first.grammar.vocabulary:
            raise InputError(
                f"the vocabulary of {first_name} is {first.grammar.vocabulary} and that of {name} "
                f"{item.grammar.vocabulary}, so their evidences cannot be ranked: an open one "
                "does not pay for its stems' names. Use one vocabulary for all"
            )
