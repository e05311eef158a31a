"""Train on a sample, and see whether the models foresee each affix's new words in the rest."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import pandas as pd

from ...datasets import registry
from ...datasets.corpus import Corpus
from ...datasets.errors import InputError
from ...datasets.grammar import affix_name
from ...models.base import require_whole
from .. import comparison, zoo
from ..affixes import productivity
from ..intervals import with_interval
from ..report import Report
from .gold import BAAYEN, HALVES, LEAST_HAPAXES, SIZES, affix_halves, novelty_rates
from .scoring import ALL_SIZES, score_table, variant_table
from .zipf_mandelbrot import fit_zipf_mandelbrot

ZIPF = "finite Zipf-Mandelbrot"


class _Trial(NamedTuple):
    """All that one sample gives."""

    rates: pd.DataFrame
    predictions: pd.DataFrame
    convergence: pd.DataFrame
    findings: list[str]


def held_out_novelty(
    models: zoo.Theories = None,
    corpus: Corpus | None = None,
    sample_sizes: Iterable[int] | None = None,
    *,
    figures: bool = True,
    seed: int = 0,
    **options: Any,
) -> Report:
    """Score each model's P(novel | affix), Baayen's P and a finite Zipf-Mandelbrot model.

    The defaults are the whole zoo on `english-derivation-large`, at `SIZES`; a smaller corpus
    gives samples of 2%, 6% and 20%. With `original`, the default is the five theories. The
    options are those of `inference.fit`, and `checkpoint` is a folder.
    """
    original, options = options.get("original", False), {**options, "seed": seed}
    usual = zoo.FIVE if original else zoo.NAMES
    theories = zoo.unfitted(zoo.theories(usual) if models is None else models, original)
    if clash := theories.keys() & {BAAYEN, ZIPF}:
        raise InputError(f"{min(clash)!r} is the name of a rival; give the model another")
    corpus = registry.load("english-derivation-large") if corpus is None else corpus
    corpus = comparison.corpus_for(None, corpus)
    corpus.require_hapaxes("novelty")
    samples = {size: _draw(corpus, size, seed) for size in _checked_sizes(sample_sizes, corpus)}
    trials: dict[int, _Trial] = {}
    stopped = []
    for size, (sample, rates) in samples.items():
        try:
            trials[size] = _trial(theories, sample, rates, zoo.within(options, f"sample-{size}"))
        except KeyboardInterrupt:
            if not trials:
                raise
            stopped.append(f"The run was interrupted at {size:,} tokens; later fits are missing.")
            break
    tables = _tables(trials, affix_halves(corpus), seed)
    # A tiny corpus may have nothing to score in its test half.
    half = tables["scores"]["half"].iloc[-1]
    return Report(
        f"New words in held-out text of {corpus.name or 'a corpus'}: "
        f"{len(corpus):,} types, {corpus.n_tokens:,} tokens",
        findings=[
            *_findings(tables, half),
            *(f"At {size:,} tokens: {line}" for size, t in trials.items() for line in t.findings),
            *[zoo.NOT_THE_POSTERIOR] * any(map(zoo.is_original, theories.values())),
            *stopped,
        ],
        unfinished=stopped,
        summary=_summary(tables, half),
        tables=tables,
        figures=_figures(tables, half) if figures else {},
        settings={
            "data": repr(corpus).strip("<>"),
            "checksum": corpus.checksum,
            "sample_sizes": list(trials),
            **zoo.planned_provenance(theories, options),
        },
    )


def score_summary(scores: pd.DataFrame, half: str, score: str) -> pd.DataFrame:
    """One score with a row for each model and a column for each size; the mean has its interval."""
    rows: dict[str, dict[str, str]] = {}
    for row in scores[scores["half"] == half].to_dict("records"):
        cells = rows.setdefault(row["model"], {})
        if row["sample"] != ALL_SIZES:
            cells[f"{row['sample']:,}"] = with_interval(row[score], 0, 0)
            continue
        cells["mean"] = _shown(row, score)
        if score == "error":
            cells["relative to P"] = _shown(row, "relative", 2)
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")


def variant_summary(variants: pd.DataFrame, half: str) -> pd.DataFrame:
    """P's error under each treatment of zeros, and each model's relative to it."""
    rows: dict[str, dict[str, str]] = {}
    for row in variants[variants["half"] == half].to_dict("records"):
        name, score = (
            (f"error of {BAAYEN}", "error")
            if row["model"] == BAAYEN
            else (row["model"], "relative")
        )
        rows.setdefault(name, {})[row["variant"]] = with_interval(row[score], 0, 0)
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")


def _checked_sizes(sizes: Iterable[int] | None, corpus: Corpus) -> list[int]:
    if sizes is None:
        large = corpus.n_tokens >= 2 * max(SIZES)
        sizes = SIZES if large else [max(1, corpus.n_tokens * part // 100) for part in (2, 6, 20)]
    given = sizes if isinstance(sizes, Iterable) else [sizes]
    checked = sorted({require_whole("a sample size", size) for size in given})
    if not checked:
        raise InputError("give at least one sample size")
    return checked


def _draw(corpus: Corpus, size: int, seed: int) -> tuple[Corpus, pd.DataFrame]:
    sample, rest = corpus.split(size, require_whole("seed", seed, 0))
    rates = novelty_rates(sample, rest)
    if not rates["scored"].any():
        raise InputError(
            f"in a sample of {size:,} tokens, no affix has {comparison.MIN_TYPES} types and a "
            "new word in the rest; choose other sizes or a larger corpus"
        )
    return sample, rates


def _trial(
    theories: Mapping[str, Any], sample: Corpus, rates: pd.DataFrame, options: Mapping[str, Any]
) -> _Trial:
    # Only the chain's own record is read, so states for prediction need not be kept.
    options = {"keep": 1, **options}
    fits = zoo.fit_all(theories, sample, **options)
    findings = [line for line in zoo.convergence_findings(fits) if line != zoo.NOT_THE_POSTERIOR]
    scored = rates[rates["scored"]]
    predictions = {name: own.to_frame("predicted") for name, own in _rivals(sample, scored).items()}
    for name, fit in fits.items():
        columns = ["novel_given_affix", "novel_given_affix_low", "novel_given_affix_high"]
        own = productivity(fit).loc[scored.index, columns]
        predictions[name] = own.set_axis(["predicted", "low", "high"], axis=1)
    return _Trial(
        rates,
        pd.concat(predictions, names=["model"]),
        zoo.convergence_table(fits).set_index("model"),
        findings,
    )


def _rivals(sample: Corpus, rates: pd.DataFrame) -> dict[str, pd.Series]:
    counts = pd.Series(sample.counts).groupby([affix_name(tree) or "" for tree in sample])
    zipf = [fit_zipf_mandelbrot(counts.get_group(affix)).novelty for affix in rates.index]
    least = LEAST_HAPAXES / rates["tokens"]
    return {BAAYEN: rates["P"].clip(least), ZIPF: pd.Series(zipf, rates.index).clip(least)}


def _tables(trials: Mapping[int, _Trial], halves: pd.Series, seed: int) -> dict[str, pd.DataFrame]:
    rates, predictions, convergence = (
        pd.concat({size: getattr(trial, part) for size, trial in trials.items()}, names=["sample"])
        for part in ("rates", "predictions", "convergence")
    )
    rates = rates.join(halves)
    predicted = predictions["predicted"].unstack("model")[predictions.index.unique("model")]
    return {
        "scores": score_table(rates, predicted, seed),
        "variants": variant_table(rates, predicted.reindex(rates.index), seed),
        "predictions": predictions.reset_index().join(
            rates[["half", "observed"]], on=["sample", "affix"]
        ),
        "rates": rates,
        "convergence": convergence,
    }


def _findings(tables: Mapping[str, pd.DataFrame], half: str) -> list[str]:
    scores, rates = tables["scores"], tables["rates"]
    overall = scores[(scores["sample"] == ALL_SIZES) & ~scores["model"].isin([BAAYEN, ZIPF])]
    # The winner is picked on one half and judged on the other.
    chosen_on = overall["half"].iloc[0]
    best = overall[overall["half"] == chosen_on].sort_values("error")["model"].iloc[0]
    (row,) = overall[(overall["half"] == half) & (overall["model"] == best)].to_dict("records")
    own = rates[rates["half"] == half]
    few = own["types"] < comparison.MIN_TYPES
    return [
        f"{best} is the best model on the {chosen_on} half. On the {half} half its error is "
        f"{_shown(row, 'relative', 2)} times that of {BAAYEN}.",
        f"Over all sizes, the {half} half has {own['scored'].sum()} scored cases, "
        f"{(own['scored'] & (own['hapaxes'] == 0)).sum()} of them with no hapax. Left out: "
        f"{few.sum()} with under {comparison.MIN_TYPES} types in the sample, and "
        f"{(~few & ~own['scored']).sum()} with no new word in the rest.",
    ]


def _summary(tables: Mapping[str, pd.DataFrame], half: str) -> dict[str, pd.DataFrame]:
    scores = tables["scores"]
    summary = {
        f"Mean absolute log ratio by tokens in the sample, {own} half": score_summary(
            scores, own, "error"
        )
        for own in reversed(HALVES)
        if own in set(scores["half"])
    }
    return summary | {
        f"Rank correlation, {half} half": score_summary(scores, half, "spearman"),
        f"Error relative to P, by its treatment of zeros, {half} half": variant_summary(
            tables["variants"], half
        ),
    }


def _figures(tables: Mapping[str, pd.DataFrame], half: str) -> dict[str, Any]:
    from .figures import plot_errors, plot_predictions

    return {
        "errors": plot_errors(tables["scores"], half),
        "predictions": plot_predictions(tables["predictions"], half),
    }


def _shown(row: Mapping[str, Any], score: str, digits: int = 3) -> str:
    return with_interval(row[score], row[f"{score}_low"], row[f"{score}_high"], digits)
