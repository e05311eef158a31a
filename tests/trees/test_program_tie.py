"""The kernel's log joint is the Pyro program's, and its hyperparameter moves are calibrated."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pyro import poutine
from scipy import stats
from tiny import BRANCHING, MARKED, RECURSIVE, SHARED, VERBS

from wuglab import datasets, inference, models
from wuglab.inference.trees.kernel import TreeKernel

MODELS = [
    models.FragmentGrammar(),
    models.FragmentGrammar(discount=0.0, concentration=models.Gamma(2, 1), rule_prior=0.4),
    models.FullListing(concentration=1.5),
    models.TreeSubstitutionGrammar(),
    models.AffixGrammar(),
    models.FragmentGrammar(restaurants="rule"),
    models.FragmentGrammar(concentration=1.0, restaurants="rule", grow_prior=0.3),
]
LABELS = st.sampled_from("AB")
TREES = st.recursive(
    st.builds(datasets.Tree, LABELS, st.tuples(st.sampled_from("xy"))),
    lambda below: st.builds(
        datasets.Tree, LABELS, st.lists(below | st.just("z"), min_size=1, max_size=3)
    ),
    max_leaves=5,
)


def renamed(words):
    """The words' rules in turn, with each stem as its category and its place among the stems."""
    stems = {}
    return [
        node.rule if node.branches else (node.label, stems.setdefault(node, len(stems)))
        for word in words
        for node in word.subtrees()
    ]


def assert_tied(model, corpus, seating, seed, vocabulary):
    grammar = corpus.grammar.with_vocabulary(vocabulary)
    kernel = TreeKernel(model, corpus, grammar, seating)
    rng = np.random.default_rng(seed)
    state = kernel.init(rng, seed)
    for iteration in range(7):
        state = kernel.step(state, rng, iteration)
    explicit = kernel.seating_of(state)
    values = {
        name: torch.tensor(value, dtype=torch.float64 if isinstance(value, float) else None)
        for name, value in explicit.site_values(kernel.layout.model, grammar).items()
    }
    trace = poutine.trace(poutine.condition(model, values)).get_trace(grammar, corpus.n_tokens)
    assert not trace.stochastic_nodes
    said = trace.nodes["_RETURN"]["value"]
    words = [word.tree for word in explicit.words for _ in range(word.tokens)]
    assert datasets.Corpus(words) == corpus
    assert renamed(said) == renamed(words) if grammar.open else said == words
    assert float(trace.log_prob_sum()) == pytest.approx(kernel.log_joint(state), abs=1e-8)
    assert kernel.log_joint(kernel.state_from(explicit)) == pytest.approx(kernel.log_joint(state))


@pytest.mark.parametrize("seating", ["by_type", "by_token"])
@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("vocabulary", ["closed", "open"])
def test_log_joint_is_the_programs(model, seating, vocabulary):
    for seed, corpus in enumerate([SHARED, RECURSIVE, BRANCHING, VERBS, MARKED]):
        assert_tied(model, corpus.with_counts(corpus.counts**3 + 1), seating, seed, vocabulary)


@pytest.mark.parametrize("seating", ["by_type", "by_token"])
@pytest.mark.parametrize("base", ["recursive", "pcfg"])
@pytest.mark.parametrize("stored", ["N", "V"])
def test_log_joint_with_some_categories_stored(stored, base, seating):
    model = models.FragmentGrammar(memoized=[stored], base=base, rule_prior={"N": 0.3})
    assert_tied(model, MARKED.with_counts(3 * MARKED.counts), seating, 0, "open")


@given(
    st.dictionaries(TREES, st.integers(1, 20), min_size=1, max_size=4),
    st.sampled_from([*MODELS, models.FragmentGrammar(memoized=[])]),
    st.sampled_from(["by_type", "by_token"]),
    st.integers(0, 3),
    st.sampled_from(["closed", "open"]),
)
def test_log_joint_on_any_trees(words, model, seating, seed, vocabulary):
    assert_tied(model, datasets.Corpus(words), seating, seed, vocabulary)


def test_a_changed_program_never_gets_the_compiled_kernel():
    class Settled(models.FragmentGrammar):
        discount = 0.2

    class Changed(models.FragmentGrammar):
        def program(self, grammar):
            return models.choose_rule(grammar)

    assert Settled().discount == 0.2
    options = {"chains": 1, "draws": 100, "warmup": 0, "workers": 1}
    assert inference.fit(Settled(), SHARED, **options).kernel == "compiled"
    assert inference.fit(Changed(), SHARED, **options).kernel == "generic"


@pytest.mark.parametrize(
    "model",
    [
        models.FragmentGrammar(concentration=models.LogNormal(1.0, 1.0)),
        models.FragmentGrammar(
            models.Beta(models.Gamma(8, 2), 3.0),
            models.LogNormal(models.Normal(0.5, 1.0), 0.5),
            restaurants="rule",
        ),
    ],
    ids=["by-category", "shared-priors"],
)
def test_simulation_based_calibration(model):
    """The true hyperparameters rank uniformly among the draws (Talts and others, 2018)."""
    stems = [f"(A {letter})" for letter in "abcdefgh"]
    grammar = datasets.Grammar(["(N (A) ness)", "(N (A) th)", *stems])
    ranks = {}
    for seed in range(120):
        torch.manual_seed(seed)
        trace = poutine.trace(model).get_trace(grammar, 25)
        corpus = datasets.Corpus(trace.nodes["_RETURN"]["value"])
        kernel, rng = TreeKernel(model, corpus, grammar, "by_token"), np.random.default_rng(seed)
        state, draws, words = kernel.init(rng, 0), [], np.tile(kernel.everyone, 5)
        for iteration in range(250):
            kernel.sweep(state, words, rng)
            kernel.resample_hyperparameters(state, rng)
            if iteration >= 60 and iteration % 10 == 0:
                draws.append(state.nodes["value"].copy())
        for name, column in zip(
            kernel.layout.hyperparameters.names, np.array(draws).T, strict=True
        ):
            if site := trace.nodes.get(name):
                ranks.setdefault(name, []).append((column < float(site["value"])).sum())
    assert len(ranks) >= 4
    for name, own in ranks.items():
        assert stats.chisquare(np.bincount(np.array(own) // 4, minlength=5)).pvalue > 0.002, name


@pytest.mark.parametrize("seating", ["by_type", "by_token"])
def test_pools_grow_without_changing_the_chain(seating):
    """Exporting may enlarge a copy of the state, and the original must not count on that room."""
    corpus = VERBS.with_counts(20 * VERBS.counts)
    kernel = TreeKernel(models.FragmentGrammar(), corpus, corpus.grammar, seating)
    # Regrowing counts on the room for matches that every real state starts with.
    if kernel.plan:
        kernel.plan.regrowths.times[:] = 0
    start, ends = kernel.dump(kernel.init(np.random.default_rng(0), 0)), []
    for cramped in (False, True):
        state, rng, guard = kernel.restore(start), np.random.default_rng(1), None
        if cramped:
            guard = np.zeros_like(state.seats.matches)
            state.seats = state.seats._replace(matches=guard[:1])
            kernel.dump(state)
        for iteration in range(20):
            state = kernel.step(state, rng, iteration)
        ends.append(kernel.log_joint(state))
    assert ends[0] == ends[1]
    assert not guard[1:]["pair"].any()
