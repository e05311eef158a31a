"""Cassani's conclusions, each put to a stated test on the curves."""

from collections.abc import Mapping
from itertools import pairwise

import pandas as pd

from ...datasets.errors import InputError
from .experiment import BASELINE
from .learners import CONTEXT_TYPES, FLEXIBLE, FREQUENT, Learner, learner_grid

_COLUMNS = ["claim", "holds", "evidence"]
_RATES = ["precision", "recall"]
_LEAST_STAGES = 3
_TOO_CLOSE = " (within error)"

Verdict = tuple[str, bool, str]


def conclusions(curves: pd.DataFrame) -> pd.DataFrame:
    """Whether each conclusion about one language holds, from the curves of the full grid."""
    plain = curves[curves["endings"] == ""]
    if not {learner.name for learner in learner_grid()} <= set(plain["learner"]):
        raise InputError("the conclusions need the curves of the full grid, without endings")
    salient = plain[plain["contexts"].isin(list(CONTEXT_TYPES))]
    salient = salient.assign(factors=salient["information"].str.count(r"\+") + 1)
    last = plain[plain["stage"] == plain["stage"].max()].set_index("learner")
    rows = [*_frames(last), *_information(salient)]
    if plain["stage"].nunique() >= _LEAST_STAGES:
        rows += _context_types(salient)
    return pd.DataFrame(rows, columns=_COLUMNS)


def compare_languages(
    curves: Mapping[str, pd.DataFrame], learner: Learner | str = "both"
) -> pd.DataFrame:
    """One learner's recall by language: first and last stage, gain, and lead over the baseline.

    Give the languages from simplest morphology to richest. `falls` is then the slides' claim:
    whether a language's last recall is below that of the one before.
    """
    name, rows = Learner.parse(learner).name, []
    for language, table in curves.items():
        own = table[table["learner"] == name].sort_values("stage")
        if own.empty:
            raise InputError(f"the curves of {language} lack the learner {name!r}")
        first, last = own.iloc[0], own.iloc[-1]
        baseline = table[table["learner"] == BASELINE].sort_values("stage").iloc[-1]["recall"]
        rows.append(
            {
                "language": language,
                **last[["words", "recall", "recall_low", "recall_high"]],
                "gain": last["recall"] - first["recall"],
                "over_baseline": last["recall"] - baseline,
            }
        )
    falls = [later["recall"] < earlier["recall"] for earlier, later in pairwise(rows)]
    return pd.DataFrame(rows).assign(falls=pd.array([None, *falls], "boolean"))


def _frames(last: pd.DataFrame) -> list[Verdict]:
    frames, verdicts = last.loc[[FREQUENT, FLEXIBLE]], []
    for rate, winner, loser in (("precision", FREQUENT, FLEXIBLE), ("recall", FLEXIBLE, FREQUENT)):
        overlap = frames[f"{rate}_low"].max() <= frames[f"{rate}_high"].min()
        verdicts.append(
            (
                f"{winner.capitalize()} have higher {rate} than {loser}",
                bool(last.loc[winner, rate] > last.loc[loser, rate]),
                "frequent {:.3f}, flexible {:.3f}".format(*frames[rate])
                + _TOO_CLOSE * bool(overlap),
            )
        )
    return verdicts


def _information(salient: pd.DataFrame) -> list[Verdict]:
    """Each claim holds if its mean over learners rises from one factor to two to three."""
    margins = {f"{rate}_margin": salient[f"{rate}_high"] - salient[rate] for rate in _RATES}
    means = (
        salient.assign(**margins).groupby(["stage", "factors"])[[*_RATES, *margins, "cues"]].mean()
    )
    first, last = means.loc[salient["stage"].min()], means.loc[salient["stage"].max()]
    verdicts = []
    for claim, values, margin, digits in (
        ("higher final precision", last["precision"], last["precision_margin"].mean(), 3),
        ("higher final recall", last["recall"], last["recall_margin"].mean(), 3),
        ("a larger gain in recall", (last - first)["recall"], last["recall_margin"].mean(), 3),
        ("more stored cues", last["cues"], 0, 0),
    ):
        listed = ", ".join(f"{value:.{digits}f}" for value in values)
        verdicts.append(
            (
                f"More information gives {claim}",
                all(low < high for low, high in pairwise(values)),
                f"1, 2, 3 factors: {listed}"
                + _TOO_CLOSE * bool(values.max() - values.min() < margin),
            )
        )
    return verdicts


def _context_types(salient: pd.DataFrame) -> list[Verdict]:
    """Distance is the mean absolute difference of both rates, over a third of the stages."""
    rates = salient.set_index(["contexts", "stage", "information"])[_RATES]
    stages = sorted(salient["stage"].unique())
    third = len(stages) // 3
    verdicts = []
    for when, span, near, far in (
        ("early", stages[:third], "bigrams", "trigrams"),
        ("late", stages[-third:], "trigrams", "bigrams"),
    ):
        distance = {
            kind: (rates.loc["both"] - rates.loc[kind]).loc[span].abs().mean().mean()
            for kind in (near, far)
        }
        verdicts.append(
            (
                f"Both context types together act like {near} {when} on",
                bool(distance[near] < distance[far]),
                "distance to bigrams {bigrams:.3f}, trigrams {trigrams:.3f}".format(**distance),
            )
        )
    return verdicts
