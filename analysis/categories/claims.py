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
    frequent, flexible = last.loc[FREQUENT], last.loc[FLEXIBLE]
    return [
        (
            f"{winner.capitalize()} have higher {rate} than {loser}",
            bool(last.loc[winner, rate] > last.loc[loser, rate]),
            f"frequent {frequent[rate]:.3f}, flexible {flexible[rate]:.3f}",
        )
        for rate, winner, loser in (
            ("precision", FREQUENT, FLEXIBLE),
            ("recall", FLEXIBLE, FREQUENT),
        )
    ]


def _information(salient: pd.DataFrame) -> list[Verdict]:
    """Each claim holds if its mean over learners rises from one factor to two to three."""
    first, last = (
        salient[salient["stage"] == stage].groupby("factors")[[*_RATES, "cues"]].mean()
        for stage in (salient["stage"].min(), salient["stage"].max())
    )
    claims = {
        "higher final precision": last["precision"],
        "higher final recall": last["recall"],
        "a larger gain in recall": last["recall"] - first["recall"],
        "more stored cues": last["cues"],
    }
    return [
        (
            f"More information gives {claim}",
            all(low < high for low, high in pairwise(values)),
            "1, 2, 3 factors: "
            + ", ".join(f"{value:.{0 if values.name == 'cues' else 3}f}" for value in values),
        )
        for claim, values in claims.items()
    ]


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
                f"distance to bigrams {distance['bigrams']:.3f}, trigrams {distance['trigrams']:.3f}",
            )
        )
    return verdicts
