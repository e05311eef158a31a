"""Development: Figure 6 of O'Donnell's "Productivity and Reuse in Language"."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from ...datasets import registry
from ...datasets.corpus import Corpus
from ...datasets.errors import InputError
from ...datasets.tree import Tree
from ...datasets.verbs import Verbs, overregularizations
from ...inference.parallel import progress_bar, run_jobs
from ...models.base import require_whole
from .. import zoo
from ..report import Report
from .choices import (
    MADE_UP,
    REGULAR,
    Cell,
    attested_cells,
    estimate,
    heard_classes,
    outcomes,
    weightings,
)
from .runs import Source, as_verbs, by_chain, fit_quietly, run_options
from .u_shape import u_shape

MONTHLY_DRAWS = 100
MONTHS = range(18, 61)
MAX_MONTH = 1_200
MAX_TOKENS = 10**9
FINDINGS = "Which of the five findings on the U-shape hold"
CURVES = {
    "irregular": "Probability of the correct irregular past, by token, at these months",
    "overregularization": "Overregularization rate, by token",
    "wug": "Probability of -ed for a made-up stem",
}

Stage = tuple[int, Corpus, list[Cell]]
"""A month, all that has been heard by then, and the irregular pasts in that."""


def development(
    models: Any = None,
    source: Source = None,
    *,
    months: Iterable[int] = MONTHS,
    tokens: int = 1000,
    figures: bool = True,
    seed: int = 0,
    workers: int | None = None,
    progress: bool = True,
    **options: Any,
) -> Report:
    """Fit theories to the verbs that a child has heard by each month, and test their past tense.

    `source` is a CHILDES folder or archive, or what was read from one. Given a `Corpus`, or by
    default `english-verbs`, every month is a sample of that. The options are those of
    `inference.fit`, and `checkpoint` is a folder. After Ctrl-C, the report has the months that
    were finished.
    """
    theories = zoo.unfitted(models, options.get("original", False))
    ages = _as_months(months)
    data = registry.load("english-verbs") if source is None else source
    data = data if isinstance(data, Corpus) else as_verbs(data)
    samples = monthly_samples(data, ages, tokens, seed)
    stages, heard = _stages(samples, data if isinstance(data, Corpus) else data.corpus("adult"))
    # A month's fragment grammar seldom converges, and 43 runs to the limit would take an hour.
    length = {} if options.get("original") else {"draws": MONTHLY_DRAWS}
    options = length | run_options(options) | {"seed": seed}

    results: list[dict[str, pd.DataFrame]] = []
    try:
        with progress_bar("Months", len(stages), progress) as tick:
            for result in run_jobs(partial(_test, theories, options), stages, workers=workers):
                results.append(result)
                tick(1)
    except KeyboardInterrupt:
        if not results:
            raise
    tables = {name: pd.concat([r[name] for r in results], ignore_index=True) for name in results[0]}
    tables["input"] = heard
    tables["findings"] = u_shape(tables["curves"], tables["verbs"], heard)
    findings = _input_notes(data, ages, samples, tokens)
    if untested := sorted(samples.keys() - {month for month, _, _ in stages}):
        findings.append(f"No irregular past had been heard to test in months {_listed(untested)}.")
    if len(results) < len(stages):
        findings.append(f"The run was interrupted after {len(results)} of {len(stages)} months.")
    if isinstance(data, Verbs):
        tables["children"] = children = children_rates(data, range(ages[0], ages[-1] + 1))
        findings.append(_children_finding(children))
    if any(map(zoo.is_original, theories.values())):
        findings.append(zoo.NOT_THE_POSTERIOR)
    last_month, last, _ = stages[len(results) - 1]
    report = Report(
        f"The past tense from {stages[0][0]} to {last_month} months: "
        f"{tokens:,} verb tokens a month from {data.name or 'a corpus'}",
        findings=[*findings, *_convergence(tables)],
        unfinished=[f"month {month}" for month, *_ in stages[len(results) :]],
        summary=_summary(tables),
        tables=tables,
        settings={
            "data": repr(last).strip("<>"),
            "checksum": last.checksum,
            "months": _listed(samples),
            "tokens": tokens,
            **zoo.planned_provenance(theories, options),
        },
    )
    if figures:
        from .figures import plot_development

        report.figures["development"] = plot_development(tables["curves"], tables.get("children"))
    return report


def monthly_samples(
    data: Verbs | Corpus, months: Iterable[int] = MONTHS, tokens: int = 1000, seed: int = 0
) -> dict[int, Corpus]:
    """All that is heard by each month, when each adds that many tokens of its adults' verbs.

    Tokens are drawn with replacement. A month with no adult verbs is left out. A `Corpus` has no
    ages, so it serves for every month.
    """
    ages = _as_months(months)
    if require_whole("tokens", tokens, 1) > MAX_TOKENS:
        raise InputError(f"tokens is over the limit of {MAX_TOKENS:,}")
    pools = dict.fromkeys(ages, data) if isinstance(data, Corpus) else data.by_month()
    heard: Counter[Tree] = Counter()
    samples = {}
    for month in filter(pools.__contains__, ages):
        pool, rng = pools[month], np.random.default_rng([require_whole("seed", seed, 0), month])
        counts = rng.multinomial(tokens, pool.counts / pool.n_tokens).tolist()
        heard.update({tree: n for tree, n in zip(pool.trees, counts, strict=True) if n})
        samples[month] = Corpus(heard, data.name)
    if not samples:
        cause = "no transcript has both the child's age and adults' verbs"
        if pools:
            cause = f"the adults' verbs are from {min(pools)} to {max(pools)} months"
        message = f"nothing usable was found from {ages[0]} to {ages[-1]} months: {cause}"
        raise InputError(message, data.name or None)
    return samples


def children_rates(verbs: Verbs, months: Iterable[int] = MONTHS) -> pd.DataFrame:
    """By month, the children's irregular pasts and the share overregularized.

    The interval is Jeffreys's, which takes the tokens to be independent.
    """
    said = overregularizations(verbs)
    said = said[(said["slot"] == "PAST") & said["month"].isin(list(months))]
    by_month = said.groupby(said["month"].astype(int))["overregularized"]
    table = by_month.agg(tokens="size", errors="sum").reset_index()
    tokens, errors = (table[name].to_numpy(float) for name in ("tokens", "errors"))
    low, high = (betaincinv(errors + 0.5, tokens - errors + 0.5, end) for end in (0.025, 0.975))
    rate = errors / tokens
    return table.assign(rate=rate, rate_low=np.minimum(low, rate), rate_high=np.maximum(high, rate))


def _as_months(months: Iterable[int]) -> list[int]:
    ages = set()
    for month in months:
        if require_whole("a month", month, 0) > MAX_MONTH:
            raise InputError(f"months go up to the limit of {MAX_MONTH:,}")
        ages.add(int(month))
    if not ages:
        raise InputError("there are no months to run; the first must not come after the last")
    return sorted(ages)


def _stages(samples: Mapping[int, Corpus], whole: Corpus) -> tuple[list[Stage], pd.DataFrame]:
    """The months with something to test, and a table of the input. `whole` says what is right."""
    irregular = [c for c in attested_cells(whole) if (c.slot, c.kind) == ("PAST", "irregular")]
    stages, rows = [], []
    for month, corpus in samples.items():
        pasts = {verb: n for (verb, slot), n in heard_classes(corpus).items() if slot == "PAST"}
        cells = [c._replace(tokens=pasts[c.lemma].total()) for c in irregular if c.lemma in pasts]
        if cells:
            stages.append((month, corpus, cells))
            total = sum(counts.total() for counts in pasts.values())
            share = sum(counts[REGULAR] for counts in pasts.values()) / total
            rows.append((month, corpus.n_tokens, len(corpus), total, len(cells), share))
    if not stages:
        raise InputError("the samples have no irregular past to test", whole.name or None)
    columns = ["month", "tokens", "types", "past_tokens", "irregular_verbs", "regular_share"]
    return stages, pd.DataFrame(rows, columns=columns)


def _test(
    theories: Mapping[str, Any], options: Mapping[str, Any], stage: Stage
) -> dict[str, pd.DataFrame]:
    """One month's rows of the tables."""
    month, corpus, cells = stage
    options = zoo.within(options, f"month-{month}")
    fits = fit_quietly(theories, corpus, **options, workers=1, progress=False)
    curves, verbs = [], []
    tested = [*cells, Cell(MADE_UP, "PAST", (REGULAR,), 0)]
    for name, (correct, _, errors) in outcomes(fits, tested).items():
        measures = {"irregular": correct[:, :-1], "overregularization": errors[:, :-1]}
        keys = {"model": name, "month": month}
        for unit, weights in weightings(cells).items():
            series = {measure: values @ weights for measure, values in measures.items()}
            for measure, draws in (series | {"wug": correct[:, -1]}).items():
                spread = {"chain_spread": np.ptp(by_chain(fits[name], draws).mean(axis=1))}
                row = keys | {"measure": measure, "by": unit}
                curves.append(row | estimate("probability", draws) | spread)
        columns = {"lemma": [c.lemma for c in cells], "tokens": [c.tokens for c in cells]}
        means = estimate("correct", correct[:, :-1]) | estimate("overregularized", errors[:, :-1])
        verbs.append(pd.DataFrame(keys | columns | means))
    return {
        "curves": pd.DataFrame(curves),
        "verbs": pd.concat(verbs),
        "convergence": zoo.convergence_table(fits).assign(month=month),
    }


def _summary(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    curves = tables["curves"][tables["curves"]["by"] == "token"]
    months = curves["month"].unique()
    shown = np.unique(months[np.linspace(0, len(months) - 1, 8).round().astype(int)])
    summary = {}
    for measure, caption in CURVES.items():
        own = curves[curves["measure"] == measure]
        table = own.pivot_table("probability", "model", "month", sort=False)
        if measure == "overregularization" and "children" in tables:
            # A single month may have only a handful of tokens.
            said = tables["children"].query("month <= @shown.max()")
            pooled = said.groupby(shown[np.searchsorted(shown, said["month"])]).sum()
            table.loc["Children, since the month to the left"] = pooled["errors"] / pooled["tokens"]
        summary[caption] = table[shown].rename(columns=str).rename_axis(columns=None)
    verdicts = tables["findings"].pivot_table("holds", "model", "finding", "first", sort=False)
    return summary | {FINDINGS: verdicts.rename_axis(columns=None)}


def _input_notes(
    data: Verbs | Corpus, ages: Sequence[int], samples: Mapping[int, Corpus], tokens: int
) -> list[str]:
    if isinstance(data, Corpus):
        return [
            f"No child-directed speech was given. These are growing samples of "
            f"{data.name or 'the corpus'}, so a month is only a number of tokens, and there are "
            "no children to compare with."
        ]
    notes = list(data.notes)
    if ageless := data.ageless:
        notes.append(f"Skipped {len(ageless):,} transcripts with no age ({_listed(ageless[:5])}).")
    if missing := [month for month in ages if month not in samples]:
        notes.append(f"Skipped {len(missing)} months with no adult verbs ({_listed(missing)}).")
    sizes = data.tokens.loc[data.tokens["group"] == "adult", "month"].value_counts()
    if thin := [month for month in samples if sizes[float(month)] < tokens]:
        notes.append(
            f"{len(thin)} months have under {tokens:,} adult verb tokens, so their samples "
            f"repeat more ({_listed(thin)})."
        )
    return notes


def _children_finding(children: pd.DataFrame) -> str:
    if children.empty:
        return "The children say no irregular past in these months, so they have no curve."
    errors, tokens = children["errors"].sum(), children["tokens"].sum()
    return (
        f"The children overregularize {errors:,} of their {tokens:,} irregular pasts "
        f"({errors / tokens:.1%})."
    )


def _convergence(tables: Mapping[str, pd.DataFrame]) -> list[str]:
    spreads, sentences = tables["curves"].groupby("model")["chain_spread"].max(), []
    for name, verdicts in tables["convergence"].groupby("model", sort=False)["converged"]:
        if failed := (verdicts == "NO").sum():
            spread = f"; its chains differ by up to {spreads[name]:.3f}" if spreads[name] else ""
            sentences.append(
                f"{name} has NOT converged in {failed} of {len(verdicts)} months{spread}."
            )
    return sentences


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
