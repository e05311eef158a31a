"""The moves on whole pieces and closed classes by token, each against enumeration."""

import numpy as np
import pytest
from numpy.polynomial.hermite_e import hermegauss
from numpy.polynomial.legendre import leggauss
from tiny import z_score

from wuglab import datasets, inference, models
from wuglab.inference.grammar.forest import forest_of
from wuglab.inference.trees import candidates, sweeps, token_plan
from wuglab.inference.trees.kernel import TreeKernel
from wuglab.inference.trees.pieces import find_pieces

CORPORA = {
    "stems": {"(N (A a) x)": 3, "(N (A b) x)": 2, "(A a)": 1},
    "deep": {"(N (A (V a) y) x)": 2, "(N (A (V b) y) x)": 1, "(A (V a) y)": 1, "(A b)": 1},
    "recursive": {"(N (N (N a) x) x)": 2, "(N (N b) x)": 1},
    "verbs": {"(V (S a) (I (P e)))": 2, "(V (S b) (I (P e)))": 1, "(V (S a) (I s))": 1},
}
FIXED = {"discount": 0.4, "concentration": 0.7}


@pytest.fixture(autouse=True)
def moves_for_tiny_words(monkeypatch):
    monkeypatch.setattr(candidates, "FEWEST_TOKENS", 1)
    monkeypatch.setattr(token_plan, "FREQUENT", 1)


def assert_matches_enumeration(move, model, corpus, grammar):
    """One reseating sweep in ten keeps the chain irreducible, and is too rare to hide a fault."""
    kernel = TreeKernel(model, corpus, grammar, "by_token")
    kernel.moves, rng = sweeps.RESEAT, np.random.default_rng(0)
    state, draws = kernel.init(rng, 0), np.empty((6000, 2))
    for step, draw in enumerate(draws):
        if step % 10 == 0:
            kernel.sweep(state, kernel.everyone, rng)
        state.seats = getattr(kernel.plan, move)(state.seats, rng)
        scores = np.empty(1)
        sweeps.score_words(state.seats, 0, kernel.everyone[:1], scores)
        draw[:] = state.seats.restaurants["tables"].sum(), np.exp(scores[0])
    exact = inference.exact(model, corpus, grammar=grammar)
    root = kernel.roots.log_weights(grammar, corpus.trees[:1])
    assert z_score(draws[:, 0], exact.n_tables @ exact.n_tables.index) < 4
    assert z_score(draws[:, 1], np.exp(exact.log_prob(corpus.trees[:1]) - root)[0]) < 4
    assert (state.seats.words["tokens"] == corpus.counts).all()


@pytest.mark.parametrize("move", ["walk", "drag", "swap", "regrow"])
@pytest.mark.parametrize("words", CORPORA)
@pytest.mark.parametrize("is_open", [False, True], ids=["closed", "open"])
def test_each_move_on_pieces(move, words, is_open):
    corpus = datasets.Corpus(CORPORA[words])
    grammar = corpus.grammar.opened(0.3, 1.0) if is_open else corpus.grammar
    assert_matches_enumeration(move, models.FragmentGrammar(**FIXED), corpus, grammar)


@pytest.mark.parametrize("move", ["walk", "drag", "swap", "regrow"])
@pytest.mark.parametrize("settings", [{"restaurants": "rule"}, {"base": "pcfg"}, {"memoized": "N"}])
def test_moves_on_pieces_in_variants(move, settings):
    corpus, model = datasets.Corpus(CORPORA["deep"]), models.FragmentGrammar(**FIXED, **settings)
    assert_matches_enumeration(move, model, corpus, corpus.grammar.opened(0.3, 1.0))


def test_the_ridge_between_a_restaurant_and_its_stems():
    """The closed-class move alone, against enumeration with a and log b integrated out."""
    corpus = datasets.Corpus({"(N (A a) x)": 7, "(N (A b) x)": 1, "(N (A a) y)": 2})
    grammar = corpus.grammar.opened(0.3, 1.0)
    (xs, x_weights), (ys, y_weights) = leggauss(6), hermegauss(6)
    weights, values = [], []
    for a, x_weight in zip((xs + 1) / 2, x_weights, strict=True):
        for log_b, y_weight in zip(ys, y_weights, strict=True):
            exact = inference.exact(models.FullListing(a, np.exp(log_b)), corpus, grammar=grammar)
            weights.append(x_weight * y_weight * np.exp(exact.log_evidence))
            values.append((exact.n_tables @ exact.n_tables.index, a, log_b))
    model = models.FullListing(concentration=models.LogNormal(0, 1))
    kernel, rng = TreeKernel(model, corpus, grammar, "by_token"), np.random.default_rng(0)
    state, draws = kernel.init(rng, 0), np.empty((4000, 3))
    for draw in draws:
        kernel.move_closed_classes(state, rng)
        own = state.seats.restaurants[kernel.layout.keys.index("N")]
        draw[:] = own["tables"], own["discount"], np.log(own["concentration"])
    for column, mean in zip(draws.T, np.average(values, axis=0, weights=weights), strict=True):
        assert z_score(column, mean) < 4


def test_every_piece_is_found_once_in_each_word():
    corpus = datasets.Corpus(CORPORA["recursive"] | CORPORA["verbs"])
    pieces = find_pieces(forest_of(corpus, corpus.grammar), corpus.counts)
    names = TreeKernel(models.FragmentGrammar(), corpus, corpus.grammar, "by_token").watched.names
    fitting = dict(zip(names[len(corpus) :], np.diff(pieces.starts), strict=True))
    assert fitting["(N (N) x)"] == fitting["(V (S a) (I))"] == fitting["(V (S) (I (P e)))"] == 2
    assert (fitting["(N (N (N) x) x)"], fitting["(V (S) (I))"]) == (1, 3)


def test_the_verdict_covers_every_affix_and_the_pieces_in_use():
    words = {f"(N (A a{n}) ness)": 1 for n in range(30)} | {"(A (N (A a0) ness) al)": 9}
    fit = inference.fit(models.FragmentGrammar(), datasets.Corpus(words), workers=1)
    watched = set(fit.convergence().table.index)
    for affix in ("ness:A>N", "al:N>A"):
        assert {f"novel_given_affix[{affix}]", f"affix_given_novel[{affix}]"} <= watched
    lexicon = fit.lexicon().set_index("fragment")["customers"]
    assert {f"customers[{piece}]" for piece in lexicon[lexicon > 6].index} <= watched
    recorded = fit.posterior["customers"].mean(["chain", "draw"]).to_series()
    assert recorded["(N (A) ness)"] == pytest.approx(lexicon["(N (A) ness)"])
    assert fit.converged
    assert fit.convergence().ess >= 100


def test_a_run_does_not_depend_on_where_it_was_paused():
    corpus, _ = datasets.load("english-verbs").split(600, seed=0)
    with pytest.warns(inference.ConvergenceWarning):
        whole = inference.fit(models.FragmentGrammar(), corpus, chains=1, warmup=3, draws=24)
        paused = inference.fit(models.FragmentGrammar(), corpus, chains=1, warmup=3, draws=5)
        paused = paused.resume(draws=6).resume(draws=13)
    assert paused.posterior.equals(whole.posterior)
