"""The paper's five findings on U-shaped development, as tests on a model's curves.

The paper states them in words. The thresholds here are this project's reading of those words.
"""

from __future__ import annotations

import numpy as np
import pandas as pd

NOTICEABLE = 0.01
"""The least rate that counts as overregularizing, and the least change that counts as one."""
LOW = 0.10
VERB_CORRECT, VERB_WRONG = 0.05, 0.10
EARLY_MONTHS = 3
SUDDEN = 0.05
FINDINGS = ("1 early correct", "2 low rate", "3 smooth input", "4 with regulars", "5 gradual")

Verdict = tuple[bool, str]


def u_shape(curves: pd.DataFrame, verbs: pd.DataFrame, heard: pd.DataFrame) -> pd.DataFrame:
    """For each model and finding, whether it `holds`, and the `evidence`.

    It takes the tables `curves`, `verbs` and `input` of `development`, and judges the posterior
    means by token.
    """
    rows, share = [], heard.set_index("month")["regular_share"]
    for name, own in curves[curves["by"] == "token"].groupby("model", sort=False):
        means = own.pivot_table("probability", "month", "measure")
        rate = means["overregularization"]
        if len(rate) <= EARLY_MONTHS:
            reason = f"it takes more than {EARLY_MONTHS} months to tell"
            rows += [(name, finding, "unknown", reason) for finding in FINDINGS]
            continue
        verdicts = (
            early_correct(verbs[verbs["model"] == name]),
            low_rate(rate),
            smooth_input(rate, share),
            with_regulars(rate, means["wug"]),
            gradual_recovery(rate),
        )
        for finding, (holds, evidence) in zip(FINDINGS, verdicts, strict=True):
            rows.append((name, finding, "yes" if holds else "no", evidence))
    return pd.DataFrame(rows, columns=["model", "finding", "holds", "evidence"])


def early_correct(verbs: pd.DataFrame) -> Verdict:
    """Some verb is under 5% in the first three months that it is known, and later over 10%."""
    rates = verbs.sort_values("month").groupby("lemma")["overregularized"]
    dipping = [
        str(lemma)
        for lemma, own in rates
        if own.iloc[:EARLY_MONTHS].max() < VERB_CORRECT and own.max() > VERB_WRONG
    ]
    examples = f" ({', '.join(dipping[:5])})" if dipping else ""
    return bool(dipping), f"{len(dipping)} of {len(rates)} verbs are right, then wrong{examples}"


def low_rate(rate: pd.Series) -> Verdict:
    """The rate is at most 10% in every month."""
    return rate.max() <= LOW, f"the rate peaks at {rate.max():.1%} in month {rate.idxmax()}"


def smooth_input(rate: pd.Series, regular_share: pd.Series) -> Verdict:
    """Errors have an onset, at which the regular share of the pasts heard moves under 5 points.

    The onset is the first month that is halfway up a rise of a point or more from the first rate.
    """
    if rate.max() - rate.iloc[0] < NOTICEABLE:
        return False, f"there is no onset: the rate starts at {rate.iloc[0]:.1%} and does not rise"
    onset = (rate >= (rate.iloc[0] + rate.max()) / 2).idxmax()
    jump = abs(regular_share.diff()[onset])
    return jump < SUDDEN, f"at the onset, month {onset}, the regular share moves by {jump:.1%}"


def with_regulars(rate: pd.Series, wug: pd.Series) -> Verdict:
    """From the first to the last month with a rate of 1%, the wug test gains a point or more."""
    during = wug[rate >= NOTICEABLE]
    if during.empty:
        return False, f"the rate never reaches {NOTICEABLE:.0%}"
    first, last = during.iloc[0], during.iloc[-1]
    evidence = f"the wug test goes from {first:.3f} to {last:.3f} while errors last"
    return last - first >= NOTICEABLE, evidence


def gradual_recovery(rate: pd.Series) -> Verdict:
    """From a peak of 1% or more the rate at least halves, and no month makes half of the fall."""
    after = rate.loc[rate.idxmax() :].to_numpy()
    peak, fall, step = after[0], after[0] - after[-1], -np.diff(after).min(initial=0.0)
    evidence = (
        f"the rate goes from {peak:.1%} to {after[-1]:.1%}, by at most {abs(step):.1%} a month"
    )
    return peak >= NOTICEABLE and fall >= peak / 2 and step < fall / 2, evidence
