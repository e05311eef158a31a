"""Steps for the words that a table lacks, which are the new words that productivity counts.

A word may be cut by any rule that leaves a base. Which cut is best is learned from the table's own
words, each treated as if it were missing. Whether the word is derived at all, and not simple,
foreign or mistyped, cannot be learned there, since a table lists no such words.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

import numpy as np

from ..affix_lists import Key
from ..word_classes import CONTENT
from .chains import descends_from
from .evidence import Evidence, weigh
from .frequencies import NAME, OTHER
from .rules import Cut
from .steps import Step
from .vocabulary import Vocabulary

if TYPE_CHECKING:
    from numpy.typing import NDArray

MIN_CONFIDENCE = 0.8

# A logistic regression, rounded, of model-labelled judgements of 700 Spanish parses on measures
# that name no language. `weigh` defines them.
_INTERCEPT = -4.4
_WEIGHTS = {
    "affix's length": 0.85,
    "stem's length": 0.23,
    "odds against chance": 0.2,
    "rule's rows": 0.2,
    "rule's rate": 0.26,
    "base's family": 0.4,
    "tag's fit": 0.4,
    "slips": -0.3,
    "commoner than base": -0.3,
    "suffixed verb": -1.55,
    # These were set by reading the parses of common words, and of lists of inflected forms.
    "perhaps inflected": -1.5,
    "affix of one letter": -1.0,
    "common and doubtful": -1.3,
}
_RIDGE = 3.0


def guess_steps(
    steps: Mapping[str, Step],
    vocabulary: Vocabulary,
    settled: Collection[str] = (),
    min_confidence: float = MIN_CONFIDENCE,
) -> dict[str, tuple[Step, float]]:
    """A step and its confidence for each word that has none yet and is likely to be derived."""
    words = sorted(
        word
        for word, tag in vocabulary.tags.items()
        if tag not in (NAME, OTHER) and (word in steps or word not in settled)
    )
    if not words or not steps or not (evidence := weigh(words, steps, vocabulary)).cuts:
        return {}
    logits = _INTERCEPT + sum(w * evidence.measures[name] for name, w in _WEIGHTS.items())
    confidence = (1 / (1 + np.exp(-np.asarray(logits)))).tolist()
    ranks = _ranks(evidence) + logits
    joins: dict[Key, Counter[tuple[str, str]]] = defaultdict(Counter)
    for step in steps.values():
        joins[step.affix][step.base_category, step.category] += 1
    chosen, tried, found = dict(steps), set(steps), {}
    # The best cuts come first, so of two words that could each be the other's base, one wins.
    for at in np.argsort(-ranks, kind="stable").tolist():
        cut = evidence.cuts[at]
        if cut.word not in tried and not descends_from(cut.base, cut.word, chosen):
            tried.add(cut.word)
            if confidence[at] >= min_confidence:
                chosen[cut.word] = _step(cut, joins[cut.rule.affix], vocabulary)
                found[cut.word] = chosen[cut.word], confidence[at]
    return found


def _ranks(evidence: Evidence) -> NDArray[np.float64]:
    """Logits by which a word's cuts compete: a weight for each level of each cue, added up.

    They start from the odds against chance, which decide alone where the table is small.
    """
    from scipy.optimize import minimize
    from scipy.sparse import csr_array

    owner, cues = evidence.owner, list(evidence.cues.values())
    starts = np.cumsum([0, *(cue.max() + 1 for cue in cues)])
    columns = (np.stack(cues, 1) + starts[:-1]).ravel()
    design = csr_array((np.ones(len(columns)), columns, np.arange(len(owner) + 1) * len(cues)))
    prior = 0.5 * evidence.odds
    rows = np.flatnonzero(
        ((np.bincount(owner, evidence.listed) > 0) & (np.bincount(owner) > 1))[owner]
    )
    if not len(rows):
        return prior
    sample, listed = design[rows], evidence.listed[rows]
    word = np.unique(owner[rows], return_inverse=True)[1]

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = np.exp((prior[rows] + sample @ weights).clip(-100, 100))
        shares = odds / np.bincount(word, odds)[word]
        value = _RIDGE * weights @ weights / 2 - np.log(shares[listed]).sum()
        return value, sample.T @ (shares - listed) + _RIDGE * weights

    best = minimize(loss, np.zeros(starts[-1]), jac=True, method="L-BFGS-B")
    ranks: NDArray[np.float64] = prior + design @ best.x
    return ranks


def _step(cut: Cut, joins: Counter[tuple[str, str]], vocabulary: Vocabulary) -> Step:
    """The step, with those of the affix's usual categories that fit the two words best."""
    word, base, affix = cut.word, cut.base, cut.rule.affix
    known = vocabulary.kind(base), vocabulary.listed.get(base)
    tag = vocabulary.tags[word] or vocabulary.listed.get(word)

    def merit(join: tuple[str, str]) -> tuple[float, tuple[str, str]]:
        support = (1 + 7 * (join[0] in known)) * (1 + 3 * (join[1] == tag))
        return joins[join] * support * (0.01 if "" in join else 1), join

    # A prefix that keeps the category of some bases keeps that of any.
    keeps = affix[1] and any(own == result and own in CONTENT for own, result in joins)
    if keeps and known[0] in CONTENT and known[0] == (tag or known[0]):
        return Step(word, base, affix, known[0], known[0])
    return Step(word, base, affix, *max(joins, key=merit))
