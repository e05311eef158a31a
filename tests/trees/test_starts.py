"""Chains start in the basin that holds the posterior's mass."""

import numpy as np
import pytest
from tiny import SHARED, VERBS

from wuglab import datasets, inference, models
from wuglab.inference.trees import starts
from wuglab.inference.trees.kernel import TreeKernel

pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.ConvergenceWarning")


@pytest.mark.parametrize("corpus", [SHARED, VERBS], ids=["stem", "verbs"])
def test_the_mass_of_the_only_basin_is_the_evidence(corpus):
    model, corpus = models.FragmentGrammar(0.4, 0.7), corpus.with_counts(corpus.counts**2)
    kernel, rng = TreeKernel(model, corpus, corpus.grammar, "by_type"), np.random.default_rng(0)
    start, masses = starts.Start(kernel, starts.INSIDE, rng), []
    for _ in range(150):
        start.settle(rng)
        start.weigh(rng)
        masses.append(start.mass + kernel.roots.log_evidence)
    exact = inference.exact(model, corpus, seating="by_type", vocabulary="closed")
    assert np.mean(masses) == pytest.approx(exact.log_evidence, abs=0.75)


def share_stored(corpus):
    fit = inference.fit(models.FragmentGrammar(), corpus, warmup=5, draws=1)
    return fit.posterior["tables"].sel(restaurant="V").values / len(corpus)


@pytest.mark.parametrize("habits", [False, True])
def test_every_chain_finds_how_the_words_were_made(habits):
    """Either all stems share one law for their endings, or each has a law of its own."""
    rng, words = np.random.default_rng(0), {}
    for stem in range(300):
        law = rng.dirichlet(np.full(8, 0.3 if habits else 1e6))
        for ending, count in enumerate(rng.multinomial(3 + 6000 // (stem + 5), law)):
            if count:
                words[f"(V (S s{stem}) (I (P e{ending})))"] = count
    shares = share_stored(datasets.Corpus(words))
    assert (shares > 0.7).all() if habits else (shares < 0.3).all()


def test_no_chain_stays_in_the_english_verbs_poor_basin():
    """Computing most forms is stable, but has less mass by thousands of nats."""
    assert (share_stored(datasets.load("english-verbs")) > 0.7).all()
