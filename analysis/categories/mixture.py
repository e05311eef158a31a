"""The unsupervised rival: a Pitman-Yor mixture over a learner's cues."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...datasets.contexts import ContextCounts
from ...datasets.errors import InputError
from ...datasets.speech import Speech
from ...models.base import require_whole
from .experiment import CategoryExperiment
from .learners import Learner
from .scores import many_to_one, v_measure
from .timeline import NO_CATEGORY

if TYPE_CHECKING:
    from ...inference.categories.fit import CategoryFit

WORDS = 300
TOKENS = 12


def mixture_data(
    source: CategoryExperiment | Speech,
    learner: Learner | str = "both",
    stage: int | None = None,
    *,
    words: int | None = WORDS,
    tokens: int | None = TOKENS,
    seed: int = 0,
) -> ContextCounts:
    """The most frequent training words that have a cue, each with a random sample of its cues.

    The sample keeps a frequent word from needing a category to itself, and lets chains mix.
    None lifts the limit on `words` or `tokens`. No tag and no test speech is used.
    """
    experiment = source if isinstance(source, CategoryExperiment) else CategoryExperiment(source)
    memory = experiment.memory(learner, stage)
    vectors, names = memory.stored[memory.cues].T.tocsr(), memory.cue_names()
    ranked = np.argsort(-memory.stage.frequency, kind="stable")
    ranked = ranked[np.diff(vectors.indptr)[ranked] > 0]
    if not len(ranked):
        raise InputError("the learner keeps no cue in so little speech", experiment.timeline.name)
    rng = np.random.default_rng(require_whole("seed", seed, 0))
    data = {}
    for word in ranked if words is None else ranked[: require_whole("words", words)]:
        entries = slice(*vectors.indptr[word : word + 2])
        counts = vectors.data[entries].astype(np.int64)
        if tokens is not None and counts.sum() > require_whole("tokens", tokens):
            counts = rng.multivariate_hypergeometric(counts, tokens)
        pairs = zip(vectors.indices[entries], counts.tolist(), strict=True)
        data[experiment.timeline.vocabulary[word]] = {names[cue]: n for cue, n in pairs if n}
    return ContextCounts(data)


def mixture_scores(
    fit: CategoryFit, experiment: CategoryExperiment, stage: int | None = None
) -> pd.DataFrame:
    """V-measure and many-to-one accuracy: posterior means and 95% intervals.

    Gold is each word's commonest category in training, and words with none are left out.
    Many categories raise both scores by themselves, so `chance` scores the same partitions
    against shuffled gold.
    """
    labels = experiment.memory("no contexts", stage).stage.labels
    known = dict(zip(experiment.timeline.vocabulary, labels.tolist(), strict=True))
    gold = np.array([known.get(word, NO_CATEGORY) for word in fit.words])
    scored = gold != NO_CATEGORY
    if not scored.any():
        raise InputError("none of the fitted words has a category", experiment.timeline.name)
    gold, draws, rng = gold[scored], fit.partitions[:, scored], np.random.default_rng(fit.seed)
    rows = []
    for name, score in (("V-measure", v_measure), ("many-to-one", many_to_one)):
        values = [score(gold, draw) for draw in draws]
        chance = np.mean([score(rng.permutation(gold), draw) for draw in draws])
        rows.append((name, np.mean(values), *np.quantile(values, [0.025, 0.975]), chance))
    table = pd.DataFrame(rows, columns=["score", "mean", "low", "high", "chance"])
    categories = float(fit.posterior["n_categories"].mean())
    return table.assign(words=len(gold), categories=categories).set_index("score")
