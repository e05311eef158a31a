"""The theories as learners in time, from their first few words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...datasets import registry
from ...datasets.errors import InputError
from ...datasets.inflections import Inflection, Inflections, WugTest, as_inflections
from ...datasets.named.english_pasts import sounds_by_spelling
from ...datasets.verbs import Verbs
from ...inference.fits import Fit
from ...inference.inflection.baselines import Baseline, RegularFit
from ...models.base import require_whole
from ..report import Report
from ..verbs.growth import MAX_TOKENS, MONTHS, children_rates
from ..verbs.u_shape import u_shape
from .theories import Theories, fit_theories

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIRST_TOKENS = 3
IRREGULARS, WUGS = 50, 20
CURVES = {
    "irregular": "Probability of the right irregular form",
    "overregularization": "Overregularization rate",
    "wug": "Probability of the regular form of a new word",
}

Pool = Counter[Inflection]
"""Words to draw from, each with `tokens` set to 1, and their counts."""


def wug_development(
    source: Any = None,
    theories: Theories = None,
    *,
    tokens: int = 10_000,
    figures: bool = True,
    seed: int = 0,
) -> Report:
    """Follow theories from 18 to 60 months, as the forms heard grow from three to `tokens`.

    `source` is a lexicon with counts and one slot (by default `english-pasts`), or what
    `datasets.read_verbs` read from CHILDES, in which case the children are set beside the theories.
    """
    if any(
        isinstance(own, Fit) for own in (theories if isinstance(theories, list) else [theories])
    ):
        raise InputError("each month has a fit of its own, so give models, and not fits")
    if not FIRST_TOKENS <= require_whole("tokens", tokens) <= MAX_TOKENS:
        raise InputError(f"tokens must be from {FIRST_TOKENS} to {MAX_TOKENS:,}")
    whole, pools, notes = (
        _from_speech(source) if isinstance(source, Verbs) else _from_counts(source)
    )
    words = _with_regular_forms(whole)
    irregular = words[~words["takes_it"]].nlargest(IRREGULARS, "count")
    regular = words[words["takes_it"] & ~words["lemma"].duplicated(keep=False)]
    wugs = regular.nsmallest(min(WUGS, len(regular) // 2), "count")
    if irregular.empty or wugs.empty:
        raise InputError(f"{whole.name} needs an irregular word and two regular ones to test")
    is_regular = set(zip(regular["lemma"], regular["form"], strict=True))
    curves, verbs, inputs = [], [], []
    for month, heard in _stages(whole, pools, set(wugs["lemma"]), tokens, seed):
        total = sum(row.tokens for row in heard)
        share = sum(row.tokens for row in heard if row[:2] in is_regular) / total
        inputs.append(
            {"month": month, "tokens": total, "types": len(heard), "regular_share": share}
        )
        known = irregular["lemma"].isin({row.lemma for row in heard}).to_numpy()
        for name, fit in fit_theories(heard, theories, seed).items():
            notes += [f"{name} has NOT converged in month {month}."] * (not fit.converged)
            keys = {"model": name, "month": month}
            forms = fit.inflect(pd.concat([irregular, wugs]), top=None, explain=False)
            right, wrong = (_chances(forms, irregular, own) for own in ("form", "regular"))
            weights = irregular["count"].to_numpy() / irregular["count"].sum()
            errors = weights @ wrong / (weights @ (right + wrong) or 1)
            means = (weights @ right, errors, _chances(forms, wugs, "form").mean())
            curves += [
                keys | {"measure": measure, "by": "token", "probability": mean}
                for measure, mean in zip(CURVES, means, strict=True)
            ]
            own = {
                "lemma": irregular["lemma"],
                "overregularized": wrong / np.maximum(right + wrong, 1e-300),
            }
            verbs.append(pd.DataFrame(keys | own)[known])
    tables = {
        "curves": pd.DataFrame(curves),
        "verbs": pd.concat(verbs),
        "input": pd.DataFrame(inputs),
    }
    tables["findings"] = u_shape(*tables.values())
    if isinstance(source, Verbs):
        tables["children"] = children_rates(source)
    title = f"Learning to inflect, from {FIRST_TOKENS} to {tokens:,} tokens of {whole.name}"
    report = Report(title, notes, _summary(tables), tables)
    report.settings = {
        "data": whole.name,
        "checksum": whole.checksum,
        "tokens": tokens,
        "seed": seed,
    }
    if figures:
        report.figures["development"] = _plot(tables)
    return report


def _from_counts(source: Any) -> tuple[Inflections, dict[int, Pool], list[str]]:
    source = registry.load("english-pasts") if source is None else source
    lexicon = source.lexicon if isinstance(source, WugTest) else as_inflections(source)
    if len(lexicon.tags) > 1:
        raise InputError(f"{lexicon.name} has {len(lexicon.tags)} slots; name one cell to follow")
    pool = Counter({row._replace(tokens=1): row.tokens for row in lexicon})
    note = "No children's speech was given, so a month is only a number of tokens."
    return lexicon, dict.fromkeys(MONTHS, pool), [*lexicon.notes, note]


def _from_speech(verbs: Verbs) -> tuple[Inflections, dict[int, Pool], list[str]]:
    """The adults' pasts in each month, in the sounds of `english-pasts`."""
    said, sounds = verbs.tokens.query("group == 'adult' and slot == 'PAST'"), sounds_by_spelling()
    pools: dict[int, Pool] = {}
    for month, lemma, form in said[["month", "lemma", "form"]].dropna().to_numpy():
        if month in MONTHS and (lemma, form) in sounds:
            pools.setdefault(int(month), Counter())[Inflection(*sounds[lemma, form])] += 1
    if not pools:
        raise InputError("no adult says a past tense to a child of 18 to 60 months", verbs.name)
    counts: Pool = sum(pools.values(), Counter())
    rows = [row._replace(tokens=count) for row, count in counts.items()]
    unused = f"{len(said) - counts.total():,} of the adults' {len(said):,} pasts"
    note = f"Left out {unused}, which have no pronunciation (be, for one) or no age in range."
    return Inflections(rows, spaced=True, name=verbs.name), pools, [*verbs.notes, note]


def _with_regular_forms(lexicon: Inflections) -> pd.DataFrame:
    """The words, each with the form that it would have if it were regular, and whether it does."""
    words, fit = lexicon.to_frame(), RegularFit(Baseline(), lexicon)
    regular = fit.inflect(words, top=1, explain=False).drop(columns="probability")
    words = words.merge(regular.rename(columns={"form": "regular"}))
    return words.assign(takes_it=fit.judge(words, explain=False)["derived"])


def _stages(
    whole: Inflections, pools: Mapping[int, Pool], withheld: set[str], tokens: int, seed: int
) -> Iterator[tuple[int, Inflections]]:
    """All that has been heard by each month. It grows by one factor from each month to the next."""
    generator = np.random.default_rng(require_whole("seed", seed, 0))
    totals = np.geomspace(tokens, FIRST_TOKENS, len(pools))[::-1].round()
    heard: Pool = Counter()
    for month, total in zip(sorted(pools), totals, strict=True):
        if pool := {row: n for row, n in sorted(pools[month].items()) if row.lemma not in withheld}:
            counts = np.array([*pool.values()], float)
            drawn = generator.multinomial(int(total) - heard.total(), counts / counts.sum())
            heard += Counter(dict(zip(pool, drawn.tolist(), strict=True)))
            rows = [row._replace(tokens=count) for row, count in heard.items()]
            yield (
                month,
                Inflections(
                    rows, traits=whole.traits, spaced=whole.spaced, features=whole.features
                ),
            )


def _chances(forms: pd.DataFrame, words: pd.DataFrame, column: str) -> Any:
    """The probability of each word's form in that column."""
    asked = words.assign(form=words[column]).merge(forms, how="left")
    return asked["probability"].fillna(0).to_numpy()


def _summary(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    heard = tables["input"].set_index("month")["tokens"]
    shown = np.unique(heard.index[np.linspace(0, len(heard) - 1, 8).round().astype(int)])
    summary = {}
    for measure, caption in CURVES.items():
        own = tables["curves"][tables["curves"]["measure"] == measure]
        table = own.pivot_table("probability", "model", "month", sort=False)[shown]
        summary[f"{caption}, by month (and tokens)"] = table.rename(
            columns=lambda month: f"{month} ({heard[month]:,})"
        ).rename_axis(columns=None)
    verdicts = tables["findings"].pivot_table("holds", "model", "finding", "first", sort=False)
    return summary | {"Which of the five findings hold": verdicts.rename_axis(columns=None)}


def _plot(tables: Mapping[str, pd.DataFrame]) -> Figure:
    from ..style import new_figure

    with new_figure(1, 3, size=(12, 3.4), sharey=True) as (figure, grid):
        for axes, (measure, caption) in zip(grid[0], CURVES.items(), strict=True):
            own = tables["curves"][tables["curves"]["measure"] == measure]
            for name, curve in own.groupby("model", sort=False):
                axes.plot(curve["month"], curve["probability"], label=name)
            axes.set(title=caption, xlabel="Month", ylim=(-0.02, 1.02))
        if (children := tables.get("children")) is not None:
            grid[0, 1].plot(
                children["month"], children["rate"], ".", color="0.35", label="Children"
            )
        figure.legend(*grid[0, 1].get_legend_handles_labels(), loc="outside right center")
    return figure
