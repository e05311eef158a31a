"""The log probability of words that a fit has not seen."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...datasets.corpus import Corpus, sample_tokens
from ...datasets.errors import InputError, excerpt
from ...datasets.grammar import Grammar
from ...inference.fits import Fit
from ...inference.grammar.automaton import Floats, Ints
from ...inference.grammar.base import GrammarFit
from ...inference.parallel import side_by_side
from ...models.base import require_fraction, require_one_of, require_whole
from ...models.grammar_model import grammar_of
from .. import zoo
from ..comparison import corpus_for
from ..report import Report
from .ranking import verdict

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HELD_OUT = "Held-out"
Split = tuple[Corpus, Corpus]
"""The corpus to fit, and the one to score."""


def held_out(
    models: zoo.Theories,
    corpus: Corpus | None = None,
    test: Corpus | None = None,
    *,
    fraction: float = 0.1,
    by: str = "token",
    seed: int = 0,
    grammar: Grammar | None = None,
    **options: Any,
) -> Report:
    """Fit to `corpus` and score `test`; without one, set aside a random `fraction` of `corpus`.

    `by` says whether tokens or types are set aside and counted. All models share one base grammar,
    by default that of both corpora together. Its vocabulary is open by default, and a model then
    knows nothing of a stem that only `test` has. The options are those of `inference.fit`.
    """
    theories = zoo.named(models)
    corpus = corpus_for(theories, corpus)
    units, rng = _units(corpus, by), np.random.default_rng(require_whole("seed", seed, 0))
    if test is None:
        _require_unfitted(theories)
        size = round(require_fraction("fraction", fraction) * units.sum())
        if not 0 < size < units.sum():
            raise InputError(f"{fraction:g} of {units.sum():,} {by}s leaves one side empty")
        split = _split(corpus, sample_tokens(units, size, rng), by)
    else:
        split = corpus, corpus_for(theories, test)
    vocabulary = options.pop("vocabulary", None)
    if grammar is None:
        grammar = corpus.grammar if test is None else Grammar.from_trees(corpus, test)
        fitted = (item.grammar for item in theories.values() if isinstance(item, GrammarFit))
        grammar = next((own for own in fitted if _can_share(own, grammar)), grammar.opened())
    options |= {"seed": seed, "grammar": grammar.with_vocabulary(vocabulary)}
    report = _validate(HELD_OUT, theories, corpus, [split], by, options)
    report.settings |= {"fraction": fraction} if test is None else {"test": test.checksum}
    return report


def cross_validate(
    models: zoo.Theories,
    corpus: Corpus | None = None,
    folds: int = 5,
    *,
    by: str = "token",
    seed: int = 0,
    grammar: Grammar | None = None,
    **options: Any,
) -> Report:
    """Score each of `folds` random parts under a fit to the others. See `held_out`."""
    theories = zoo.named(models)
    _require_unfitted(theories)
    corpus = corpus_for(theories, corpus)
    left, rng = _units(corpus, by), np.random.default_rng(require_whole("seed", seed, 0))
    if require_whole("folds", folds, 2) > left.sum():
        raise InputError(f"{left.sum():,} {by}s cannot make {folds:,} folds")
    parts = []
    for remaining in range(folds, 0, -1):
        parts.append(sample_tokens(left, left.sum() // remaining, rng))
        left = left - parts[-1]
    grammar = grammar_of(corpus if grammar is None else grammar, options.pop("vocabulary", None))
    options |= {"seed": seed, "grammar": grammar}
    splits = (_split(corpus, part, by) for part in parts)
    report = _validate(f"{folds}-fold", theories, corpus, splits, by, options)
    report.settings["folds"] = folds
    return report


def score_table(log_probs: pd.DataFrame, weights: Floats, novel: Any) -> pd.DataFrame:
    """A row for each column of log probabilities, the best first. Differences are paired."""
    rows = {}
    means = {name: _mean(own.to_numpy(), weights) for name, own in log_probs.items()}
    ranked = sorted(means, key=lambda name: -means[name][0])
    for name in ranked:
        own = log_probs[name].to_numpy()
        with np.errstate(invalid="ignore"):
            gaps = own - log_probs[ranked[0]].to_numpy()
        seen, new = (_mean(own[part], weights[part])[0] for part in (~novel, novel))
        rows[name] = (*means[name], *_mean(gaps, weights), seen, new)
    columns = ["log_prob", "standard_error", "difference", "difference_error", "seen", "novel"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("model")


def plot_differences(scores: pd.DataFrame, by: str) -> Figure:
    """Each model's paired difference from the best, with two standard errors either side."""
    from ..style import new_figure

    shown = scores[np.isfinite(scores["difference"])]
    with new_figure(size=(6.0, 1.1 + 0.35 * len(shown))) as (figure, ((axes,),)):
        places, errors = np.arange(len(shown)), 2 * shown["difference_error"]
        axes.axvline(0, color="0.8", linewidth=0.8)
        axes.errorbar(shown["difference"], places, xerr=errors, fmt="o", markersize=4, capsize=3)
        axes.set_yticks(places, shown.index)
        axes.set_ylim(len(shown) - 0.5, -0.5)
        axes.set_xlabel(f"Log probability per {by}, less the best model's (± 2 SE)")
    return figure


def _validate(
    kind: str,
    theories: Mapping[str, Any],
    corpus: Corpus,
    splits: Iterable[Split],
    by: str,
    options: Mapping[str, Any],
) -> Report:
    def fit_fold(job: tuple[int, Split]) -> dict[str, Any]:
        fold, (train, test) = job
        _require_shared_grammar(theories, test, options["grammar"])
        folder = options.get("checkpoint")
        own = {} if folder is None else {"checkpoint": Path(folder) / f"fold-{fold}"}
        return zoo.fit_all(theories, train, **{**options, **own})

    words, scores, notes, convergence = [], [], [], {}
    jobs = list(enumerate(splits, start=1))
    for (fold, (train, test)), fits in zip(jobs, side_by_side(fit_fold, jobs), strict=True):
        where = "On the training words" if kind == HELD_OUT else f"In fold {fold}"
        notes += [f"{where}: {note}" for note in zoo.convergence_findings(fits)]
        convergence[fold] = zoo.convergence_table(fits).set_index("model")
        words.append(test.to_frame().assign(fold=fold, novel=[tree not in train for tree in test]))
        scores.append(pd.DataFrame({name: fit.log_prob(test) for name, fit in fits.items()}))
    listed, log_probs = (pd.concat(parts, ignore_index=True) for parts in (words, scores))
    weights = listed["count"].to_numpy(float) if by == "token" else np.ones(len(listed))
    table = score_table(log_probs, weights, listed["novel"].to_numpy())
    impossible = [
        f"{name} gives probability zero to {count:,.0f} of the {by}s."
        for name, own in log_probs.items()
        if (count := weights @ np.isneginf(own.to_numpy()))
    ]
    new = weights @ listed["novel"].to_numpy() / weights.sum()
    caption = f"{kind} log probability per {by}, over {weights.sum():,.0f} {by}s ({new:.1%} novel)"
    data = {"data": repr(corpus).strip("<>"), "checksum": corpus.checksum, "by": by}
    data["vocabulary"] = options["grammar"].vocabulary
    return Report(
        f"{kind} log probability on {corpus.name or 'a corpus'}",
        findings=[
            *verdict(table, f"{kind.lower()} log probability", f"nats a {by}", 4),
            *impossible,
            *notes,
        ],
        summary={caption: table},
        tables={
            "scores": table,
            "words": pd.concat([listed, log_probs], axis=1),
            "fold-convergence": pd.concat(convergence, names=["fold"]),
        },
        figures={"differences": plot_differences(table, by)},
        settings=zoo.provenance(fits, {**options, "grammar": repr(options["grammar"])}) | data,
    )


def _mean(values: Floats, weights: Floats) -> tuple[float, float]:
    """The mean and its standard error, where a weight counts independent repeats."""
    count = weights.sum()
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = weights @ values / count
        return float(mean), float(np.sqrt(weights @ (values - mean) ** 2 / (count - 1) / count))


def _units(corpus: Corpus, by: str) -> Ints:
    require_one_of("by", by, "token", "type")
    return corpus.counts if by == "token" else np.ones(len(corpus), np.int64)


def _split(corpus: Corpus, units: Ints, by: str) -> Split:
    taken = units if by == "token" else units * corpus.counts
    return corpus.with_counts(corpus.counts - taken), corpus.with_counts(taken)


def _require_unfitted(theories: Mapping[str, Any]) -> None:
    for name, item in theories.items():
        if isinstance(item, Fit):
            raise InputError(
                f"{name} is a fit, so it has seen the words that would be set aside; "
                "pass its model, or give held_out a test corpus"
            )


def _require_shared_grammar(theories: Mapping[str, Any], test: Corpus, grammar: Grammar) -> None:
    for rule in test.grammar.rules:
        if rule not in grammar.index and (
            rule.branches or rule.label not in grammar.open_categories
        ):
            raise InputError(f"the corpus has the rule {excerpt(rule)}, which the grammar lacks")
    if missing := {*test.grammar.roots} - {*grammar.roots}:
        raise InputError(
            f"the corpus has the root category {min(missing)!r}, which the grammar lacks"
        )
    for name, item in theories.items():
        own: Any = getattr(item, "grammar", None) if isinstance(item, Fit) else grammar
        if own.open != grammar.open or not _can_share(own, grammar):
            opened = ".opened()" if grammar.open else ""
            raise InputError(
                f"{name} was fitted on the {own.vocabulary} {excerpt(own)}, not on the shared, "
                f"{grammar.vocabulary} {excerpt(grammar)}; fit it with "
                f"grammar=Grammar.from_trees(train, test){opened}, or pass its model"
            )


def _can_share(own: Grammar, other: Grammar) -> bool:
    """Whether both have the same rules and roots. If the first is open, any stems are alike."""

    def parts(grammar: Grammar) -> tuple[set[Any], set[str]]:
        rules = {rule if rule.branches or not own.open else rule.label for rule in grammar.rules}
        return rules, {*grammar.roots}

    return own is other or parts(own) == parts(other)
