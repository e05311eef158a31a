from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from wuglab import datasets
from wuglab.analysis.categories import CategoryExperiment, many_to_one, v_measure
from wuglab.inference.categories.neighbours import NO_ANSWER, classify


def exact_answer(vectors, query, labels, frequency, own):
    closeness = {
        word: Fraction(int(vector @ query) ** 2, int(vector @ vector))
        for word, vector in enumerate(vectors)
        if word != own and labels[word] >= 0 and vector @ query > 0
    }
    if not closeness:
        return NO_ANSWER
    best = max(closeness.values())
    nearest = [word for word in closeness if closeness[word] == best]
    votes = Counter(labels[nearest])
    return labels[max(nearest, key=lambda word: (votes[labels[word]], frequency[word], -word))]


@given(st.integers(0, 10**6), st.sampled_from([1, 5, 40, 300]))
def test_answers_are_those_of_exact_arithmetic_ties_included(seed, size):
    rng = np.random.default_rng(seed)
    rates = np.array([1, 0.5, 0.05, 0.05, 0.03, 0.03, 0.02, 0.3])
    vectors = rng.poisson(rates, (size, 8)) * rng.integers(1, 8, (size, 1))
    queries = rng.poisson(0.3, (12, 8))
    cues = np.flatnonzero(rng.random(8) < 0.7)
    labels, frequency = rng.integers(-1, 3, size), rng.integers(1, 4, size)
    own = rng.integers(-1, size, 12)
    answers = classify(
        sparse.csr_array(vectors.T), sparse.csr_array(queries), cues, labels, frequency, own
    )
    assert answers.tolist() == [
        exact_answer(vectors[:, cues], query[cues], labels, frequency, word)
        for query, word in zip(queries, own, strict=True)
    ]


@pytest.mark.parametrize("learner", ["both", "flexible frames", "trigrams: type with letters"])
def test_agrees_with_scikit_learn_where_there_is_no_tie(learner):
    memory = CategoryExperiment(datasets.load("english-tagged")).memory(learner)
    stored = np.flatnonzero(memory.stage.labels >= 0)
    peer = pytest.importorskip("sklearn.neighbors")
    search = peer.NearestNeighbors(n_neighbors=3, metric="cosine", algorithm="brute")
    search.fit(memory.stored[memory.cues].T.tocsr()[stored])
    distances, rows = search.kneighbors(memory.queries[:, memory.cues])
    compared = 0
    for word, answer, apart, near in zip(
        memory.query_words, memory.classify(), distances, stored[rows], strict=True
    ):
        apart, near = apart[near != word], near[near != word]
        if apart[1] - apart[0] > 1e-9:
            assert answer == memory.stage.labels[near[0]]
            compared += 1
    assert compared > 300


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 5)), min_size=1, max_size=20))
def test_v_measure_is_that_of_scikit_learn(pairs):
    gold, clusters = np.array(pairs).T
    expected = pytest.importorskip("sklearn.metrics").v_measure_score(gold, clusters)
    assert v_measure(gold, clusters) == pytest.approx(expected, abs=1e-9)


def test_many_to_one():
    assert many_to_one(np.array([0, 0, 1, 0, 2]), np.array([5, 5, 5, 7, 9])) == 0.8
