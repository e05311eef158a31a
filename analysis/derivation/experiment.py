"""The paper's Tables 2 to 4, for any models and any corpus of derived words."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from ...datasets.corpus import Corpus
from .. import comparison, zoo
from ..affixes import MEASURES, baayen, productivity
from ..intervals import with_interval
from ..report import Report
from .competition import BARE, RIVALS, suffix_competition
from .cues import productivity_cues, productivity_ranking
from .ordering import ordering_table, positions, rank_correlations
from .published import Published, match_published
from .suffix_graph import mean_ranks, suffix_name, suffix_pairs

MEASURE_NAMES = {"novel_given_affix": "P(novel | suffix)", "affix_given_novel": "P(suffix | novel)"}
SHOWN = 5


def derivation(
    models: zoo.Theories = None,
    corpus: Corpus | None = None,
    published: Published | Iterable[Published] = (),
    **options: Any,
) -> dict[str, pd.DataFrame]:
    """The tidy tables of `derivation_report`, by name."""
    return _measure(models, corpus, published, options)[0].tables


def derivation_report(
    models: zoo.Theories = None,
    corpus: Corpus | None = None,
    published: Published | Iterable[Published] = (),
    *,
    figures: bool = True,
    **options: Any,
) -> Report:
    """Productivity, its cues, and suffix order; by default the five on `english-derivation`.

    `models` may hold fits. `published` is a table, a file or several, whose P, P* or mean ranks
    replace the corpus's. The options are those of `inference.fit`.
    """
    report, fits = _measure(models, corpus, published, options)
    report.figures = _figures(report.tables) if figures else {}
    report.fits = zoo.file_names(fits)
    return report


def _figures(tables: Mapping[str, pd.DataFrame]) -> dict[str, Any]:
    from . import figures

    reference = tables["reference"]
    drawn = {
        "productivity": comparison.plot_comparison(
            tables["productivity"],
            reference.dropna(subset=[*MEASURES], how="all"),
            tables["correlations"],
        ),
        "cues": figures.plot_cues(tables["cues"], MEASURE_NAMES),
    }
    if len(ranks := reference["mean_rank"].dropna()):
        drawn["ordering"] = figures.plot_ordering(
            tables["ordering"], ranks, tables["ordering-correlations"]
        )
    if "competition" in tables:
        drawn["competition"] = figures.plot_competition(tables["competition"])
    return drawn


def extremes(ranking: pd.DataFrame, measure: str, count: int = SHOWN) -> pd.DataFrame:
    """For each model, its most productive suffixes from the top, and its least from the bottom."""
    rows = {
        model: {"most": ", ".join(own[:count]), "least": ", ".join(own[::-1][:count])}
        for model, own in ranking[ranking["measure"] == measure].groupby("model", sort=False)[
            "affix"
        ]
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")


def cue_summary(cues: pd.DataFrame) -> pd.DataFrame:
    """A row for each model and measure, with the cue that it follows most closely."""
    rows = []
    for (measure, model), own in cues.groupby(["measure", "model"], sort=False):
        shown = {row.cue: with_interval(row.r, row.low, row.high, 2) for row in own.itertuples()}
        follows = "-"
        if own["r"].notna().any():
            strongest = own.loc[own["r"].abs().idxmax()]
            follows = strongest["cue"] + (", inversely" if strongest["r"] < 0 else "")
        rows.append(
            {"model": model, "measure": MEASURE_NAMES[measure], **shown, "follows": follows}
        )
    return pd.DataFrame(rows)


def competition_summary(competition: pd.DataFrame, count: int = SHOWN) -> pd.DataFrame:
    """A row for the corpus and each model, and a column for the commonest kinds of base."""
    contexts = competition.drop_duplicates("after").head(count)
    rows = {
        "corpus, types": {
            row.after: f"{row.types} of {row.types + row.rival_types}"
            for row in contexts.itertuples()
        }
    }
    for row in competition[competition["after"].isin(contexts["after"])].itertuples():
        rows.setdefault(row.model, {})[row.after] = with_interval(
            row.probability, row.low, row.high, 2
        )
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")


def _measure(
    models: zoo.Theories,
    corpus: Corpus | None,
    published: Published | Iterable[Published],
    options: Mapping[str, Any],
) -> tuple[Report, dict[str, Any]]:
    models = zoo.named(models, options.get("original", False))
    corpus = comparison.corpus_for(models, corpus)
    observed = baayen(corpus)
    compared, scope = comparison.compared_affixes(observed)
    pairs = suffix_pairs(corpus)
    reference, notes = _reference(observed, compared, pairs, published, options.get("seed", 0))
    fits = zoo.fit_all(models, corpus, partial=True, **options)
    if missing := [name for name in models if name not in fits]:
        notes.append(f"The run was interrupted, so it lacks {', '.join(missing)}.")
    places = {name: positions(fit) for name, fit in fits.items()}
    tables = {
        "correlations": comparison.correlation_table(fits, reference),
        "ranking": productivity_ranking(fits, compared.index),
        "cues": productivity_cues(fits),
        "ordering-correlations": rank_correlations(places, reference["mean_rank"].dropna()),
        "ordering": ordering_table(places),
        "productivity": pd.concat({n: productivity(f) for n, f in fits.items()}, names=["model"]),
        "reference": reference,
        "suffix-pairs": pairs,
        "convergence": zoo.convergence_table(fits),
    }
    if set(RIVALS) <= {suffix_name(rule) for rule in corpus.grammar.affixes}:
        tables["competition"] = suffix_competition(fits)
        notes += _competition_findings(tables["competition"])
    else:
        notes.append(f"The corpus lacks {' or '.join(RIVALS)}, so their competition is left out.")
    report = Report(
        f"Derivation in {corpus.name or 'a corpus'}: "
        f"{len(corpus):,} types, {corpus.n_tokens:,} tokens",
        findings=[
            f"Productivity is compared over {scope}.",
            *notes,
            *zoo.convergence_findings(fits),
        ],
        summary=_summary(tables),
        tables=tables,
        settings=zoo.provenance(fits, options),
        unfinished=missing,
    )
    return report, fits


def _reference(
    observed: pd.DataFrame,
    compared: pd.DataFrame,
    pairs: pd.DataFrame,
    published: Published | Iterable[Published],
    seed: int,
) -> tuple[pd.DataFrame, list[str]]:
    """P, P* and mean ranks for the models to match, and where they came from."""
    given, notes = match_published(published, list(observed.index))
    notes += [
        f"{comparison.SYMBOLS.get(name, 'Mean rank')} is the published one, for {len(own)} affixes."
        for name, own in given.items()
    ]
    columns = {name: compared[name] for name in MEASURES}
    if "mean_rank" not in given:
        order = mean_ranks(pairs, seed)
        columns["mean_rank"] = order.ranks[order.ranks.index.isin(compared.index)]
        notes.append(
            f"The best orders of {len(order.ranks)} suffixes leave {order.backward} of "
            f"{order.pairs} attested pairs backwards."
            if order.pairs
            else "No word has two different suffixes, so there are no mean ranks."
        )
    return pd.DataFrame(columns | given).rename_axis("affix"), notes


def _competition_findings(competition: pd.DataFrame) -> list[str]:
    able, bare = (
        competition[competition["after"] == after].set_index("model")
        for after in ("able:V>A", BARE)
    )
    if able.empty:
        return []
    # The margin keeps rounding from counting as a difference.
    who = ", ".join(able.index[able["low"] > bare["high"] + 1e-9]) or "no model"
    return [f"On a new stem, -able raises the chance of -ity in {who}."]


def _summary(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    order = tables["ordering-correlations"].set_index("model")
    spearman = [with_interval(row.r, row.low, row.high) for row in order.itertuples()]
    summary = {
        "Correlation with P and P* (95% intervals)": comparison.wide(tables["correlations"]),
        **{
            f"Most and least productive, by {title}": extremes(tables["ranking"], measure)
            for measure, title in MEASURE_NAMES.items()
        },
        "Log odds of coming second, against mean rank": order[["suffixes"]].assign(
            Spearman=spearman
        ),
        "Rank correlation with each cue": cue_summary(tables["cues"]),
    }
    if "competition" in tables:
        caption = "Chance of -ity rather than -ness on a new stem, by the suffix before"
        summary[caption] = competition_summary(tables["competition"])
    return summary | {"Convergence": tables["convergence"]}
