"""The compiled kernel against enumeration: whole, move by move, and in every variant."""

import arviz
import numpy as np
import pytest
from numpy.polynomial.hermite_e import hermegauss
from numpy.polynomial.legendre import leggauss
from scipy.special import gammaln
from tiny import BRANCHING, RECURSIVE, SHARED, reference_fits, z_score

from wuglab import datasets, inference, models
from wuglab.inference.trees import sweeps
from wuglab.inference.trees.explicit import pair_trees
from wuglab.inference.trees.hyperparameters import histograms
from wuglab.inference.trees.kernel import TreeKernel

FIXED = {"discount": 0.4, "concentration": 0.7}
VARIANTS = [
    models.FragmentGrammar(**FIXED, memoized=["N", "X"]),
    models.FragmentGrammar(**FIXED, memoized=["A", "X"], base="pcfg"),
    models.FullListing(**FIXED, memoized=["A", "X"]),
    models.TreeSubstitutionGrammar(**FIXED),
    models.FragmentGrammar(**FIXED, restaurants="rule"),
    models.AffixGrammar(**FIXED),
    models.FragmentGrammar(**FIXED, restaurants="rule", base="pcfg", grow_prior=0.3),
    models.FragmentGrammar(
        discount={"N": 0.1, "A": 0.7, "S": 0.0, "X": 0.5},
        concentration=2.0,
        rule_prior={"(A good)": 3.0, "X": 0.3},
        grow_prior={"ness:A>N": (4.0, 1.0), ("(S (X) (X))", 1): (0.3, 2.0)},
    ),
]
MIXED = datasets.Corpus(
    {"(N (N (A good) ness) dom)": 2, "(N (A good) ness)": 1, "(S (X a) (X a))": 1, "(X b)": 1}
)


def table_counts(kernel, steps=4000, sweeps_each=3, seed=0):
    rng = np.random.default_rng(seed)
    state, words = kernel.init(rng, 0), np.tile(kernel.everyone, sweeps_each)
    counts = np.empty(steps)
    for step in range(steps):
        kernel.sweep(state, words, rng)
        counts[step] = state.seats.restaurants["tables"].sum()
    return counts


def stored_tables(corpus, snapshot):
    trees = pair_trees(corpus.grammar.rules, snapshot["left"], snapshot["right"])
    return {tree: n for tree, n in zip(trees, snapshot["tables"], strict=True) if n}


def expected_tables(model, corpus, seating):
    return sum(
        inference.exact(model, corpus, seating=seating, grammar=corpus.grammar).tables.values()
    )


@pytest.mark.parametrize(("model", "corpus", "exact"), reference_fits(sampled=True))
def test_reference_tables_and_predictions(model, corpus, exact):
    fit = inference.fit(
        model,
        corpus,
        seating=exact["seating"],
        vocabulary="closed",
        chains=1,
        draws=3000,
        workers=1,
    )
    tables = fit.lexicon().set_index("fragment")["tables"]
    assert set(tables.index) <= set(exact["tables"])
    by_draw = [stored_tables(corpus, snapshot) for snapshot in fit.snapshots]
    for fragment, expected in exact["tables"].items():
        tree = datasets.Tree.parse(fragment)
        counts = np.array([draw.get(tree, 0) for draw in by_draw])
        assert tables.get(fragment, 0) == pytest.approx(counts.mean())
        assert z_score(counts, expected) < 4.5
    draws = np.exp(fit.log_prob(list(exact["predictive"]), by_draw=True))
    for values, expected in zip(draws.T, exact["predictive"].values(), strict=True):
        assert z_score(values, expected) < 4.5


@pytest.mark.parametrize("corpus", [SHARED, RECURSIVE, BRANCHING], ids=["stem", "nested", "twin"])
@pytest.mark.parametrize(
    ("model", "moves"),
    [
        (models.FragmentGrammar(**FIXED), sweeps.RESEAT),
        (models.FullListing(**FIXED), sweeps.SPLIT),
        (models.FullListing(discount=0.1, concentration=3.0), sweeps.SPLIT),
    ],
    ids=["reseat", "split", "split-small-discount"],
)
def test_each_token_move_alone(model, moves, corpus):
    kernel = TreeKernel(model, corpus, corpus.grammar, "by_token")
    kernel.moves = moves
    counts = table_counts(kernel, sweeps_each=30)
    assert z_score(counts, expected_tables(model, corpus, "by_token")) < 4


@pytest.mark.parametrize("words", [{"(N (A a) x)": 4, "(N (A b) x)": 2}, {"(N (N (N a) x) x)": 3}])
@pytest.mark.parametrize("model", [models.FragmentGrammar(**FIXED), *VARIANTS[3:5]], ids=repr)
def test_shift_alone(model, words):
    corpus = datasets.Corpus(words)
    kernel = TreeKernel(model, corpus, corpus.grammar, "by_token")
    kernel.moves = sweeps.SHIFT
    counts = table_counts(kernel, sweeps_each=40)
    assert z_score(counts, expected_tables(model, corpus, "by_token")) < 4


@pytest.mark.parametrize("discount", [0.1, 0.6])
def test_splits_of_many_large_parts(discount):
    """One word of 400 tokens, whose table count follows generalised Stirling numbers."""
    tokens, concentration, stirling = 400, 2.0, np.zeros(1)
    for seated in range(1, tokens):
        joined = stirling + np.log(seated - discount * np.arange(1, seated + 1))
        stirling = np.logaddexp(np.append(joined, -np.inf), np.append(-np.inf, stirling))
    tables = np.arange(1, tokens + 1)
    opened = np.cumsum(np.log(concentration + discount * (tables - 1)))
    weights = stirling + opened + gammaln(tables + 1) - gammaln(tables + 2)
    weights = np.exp(weights - weights.max())
    corpus = datasets.Corpus({"(A a)": tokens})
    model = models.FullListing(discount, concentration)
    kernel = TreeKernel(model, corpus, datasets.Grammar(["(A a)", "(A b)"]), "by_token")
    kernel.moves = sweeps.SPLIT
    assert z_score(table_counts(kernel, sweeps_each=30), weights @ tables / weights.sum()) < 4


@pytest.mark.parametrize("seating", ["by_type", "by_token"])
@pytest.mark.parametrize("model", VARIANTS, ids=repr)
def test_variants_by_settings(model, seating):
    exact = inference.exact(model, MIXED, seating=seating, vocabulary="closed")
    fit = inference.fit(
        model, MIXED, seating=seating, vocabulary="closed", chains=1, draws=2000, workers=1
    )
    assert fit.kernel == "compiled"
    assert z_score(fit.posterior["n_tables"].values[0], sum(exact.tables.values())) < 4
    words = [*MIXED, "(S (X b) (X a))", "(N (N (N (A good) ness) dom) dom)"]
    draws = np.exp(fit.log_prob(words, by_draw=True))
    for values, expected in zip(draws.T, np.exp(exact.log_prob(words)), strict=True):
        assert z_score(values, expected) < 4.5


@pytest.mark.parametrize("model", [models.FragmentGrammar(**FIXED), *VARIANTS[3:5]], ids=repr)
def test_paradigm_move_alone(model):
    forms = {"(V (S go) (I (P ed)))": 3, "(V (S go) (I s))": 2, "(V (S run) (I s))": 1}
    corpus = datasets.Corpus(forms)
    kernel = TreeKernel(model, corpus, corpus.grammar, "by_type")
    assert len(kernel.paradigms.chances) == 2
    kernel.paradigms.chances[:] = 1
    kernel.sweep = lambda state, words, rng: kernel.move_paradigms(state, rng)
    assert (
        z_score(table_counts(kernel, steps=12_000), expected_tables(model, corpus, "by_type")) < 4
    )


@pytest.mark.parametrize("theory", [models.FullListing, models.FragmentGrammar])
def test_body_move(theory):
    """Nearly all moves are of the shared table's children, whose category recurs."""
    inner = "(S (X a) (X a) (X a))"
    corpus, model = datasets.Corpus({f"(T {inner} t)": 1, inner: 2}), theory(0.1, 0.3)
    kernel = TreeKernel(model, corpus, corpus.grammar, "by_type")
    # Closed classes are left out of this move only to save time.
    kernel._with_bodies, sweep = np.tile(kernel.everyone, 4), kernel.sweep
    kernel.sweep = lambda s, words, rng: (sweep(s, words, rng), kernel.move_bodies(s, rng))
    counts = table_counts(kernel, steps=12_000, sweeps_each=1)
    assert z_score(counts, expected_tables(model, corpus, "by_type")) < 4


def test_the_child_of_a_table_that_never_closes_moves():
    counts = {"(A (N (V govern) ment) al)": 10**6, "(N (V govern) ment)": 10**6, "(V govern)": 1}
    corpus, model = datasets.Corpus(counts), models.FullListing(0.0, 1.0)
    grammar = datasets.Grammar.from_trees(corpus, ["(V rule)"])
    kernel = TreeKernel(model, corpus, grammar, "by_type")
    kernel.sweep = lambda state, words, rng: kernel.move_bodies(state, rng)
    # Under this seed governmental sits with government, and govern has one table or two.
    assert set(table_counts(kernel, steps=200)) == {3, 4}


def closed_class_draws(kernel, restaurant, sweep):
    """The table count, and one restaurant's a and log b, with no slice moves."""
    rng, draws = np.random.default_rng(0), np.empty((6000, 3))
    state, number = kernel.init(rng, 0), kernel.layout.keys.index(restaurant)
    for draw in draws:
        kernel.move_closed_classes(state, rng)
        kernel.sweep(state, np.tile(kernel.everyone, sweep), rng)
        own = state.seats.restaurants[number]
        draw[:] = state.seats.restaurants["tables"].sum(), own["discount"], own["concentration"]
    return draws[:, 0], draws[:, 1], np.log(draws[:, 2])


@pytest.mark.parametrize(
    ("theory", "sweep"),
    [(models.FullListing, 0), (models.FragmentGrammar, 2)],
    ids=["alone", "cut"],
)
def test_closed_class_move(theory, sweep):
    """Against enumeration, with the class's a and b integrated out by quadrature."""
    forms = {"(V (S go) (I (P ed)))": 9, "(V (S run) (I (P ed)))": 2, "(V (S go) (I (P t)))": 1}
    if not sweep:
        forms |= {f"(V (S {stem}) (I (P ed)))": 1 for stem in ("hop", "jump")}
    corpus = datasets.Corpus(forms)
    grammar = datasets.Grammar.from_trees(corpus, [f"(V (S go) (I (P {x})))" for x in range(30)])

    def model(a, b):
        others = dict.fromkeys("VSP", 0.4), dict.fromkeys("VSP", 20.0)
        # Cuts above I seat words' own tokens there, whose tables the move leaves as they are.
        coins = {"grow_prior": {("(V (S) (I))", 1): 0.02}} if sweep else {}
        return theory(others[0] | {"I": a}, others[1] | {"I": b}, **coins)

    (xs, x_weights), (ys, y_weights) = leggauss(5), hermegauss(5)
    weights, values = [], []
    for a, x_weight in zip((xs + 1) / 2, x_weights, strict=True):
        for log_b, y_weight in zip(ys, y_weights, strict=True):
            exact = inference.exact(
                model(a, np.exp(log_b)), corpus, seating="by_type", grammar=grammar
            )
            weights.append(x_weight * y_weight * np.exp(exact.log_evidence))
            values.append((sum(exact.tables.values()), a, log_b))
    expected = np.average(values, axis=0, weights=weights)
    assert expected[1] < 0.47
    learned = model(models.Beta(1, 1), models.LogNormal(0, 1))
    kernel = TreeKernel(learned, corpus, grammar, "by_type")
    for draws, mean in zip(closed_class_draws(kernel, "I", sweep), expected, strict=True):
        assert z_score(draws, mean) < 4


@pytest.mark.parametrize("memoized", ["VI", "VSI", "VP", "IP"])
def test_closed_classes_beside_unmemoized_categories(memoized):
    corpus = datasets.Corpus([f"(V (S {s}) (I (P {e})))" for s, e in ("ae", "be", "dt")])
    model = models.FragmentGrammar(**FIXED, memoized=list(memoized))
    options = {"seating": "by_type", "vocabulary": "closed", "chains": 1, "draws": 2000}
    tables = inference.fit(model, corpus, **options).posterior["n_tables"]
    assert z_score(tables.values[0], expected_tables(model, corpus, "by_type")) < 4


def test_a_closed_class_seats_many_customers_a_priori():
    """Each of 60 words sends a customer to one fragment. Sweeps, which lump lone ones, agree."""
    corpus = datasets.Corpus([f"(V (S w{n}) (I {form}) (T t))" for n in range(30) for form in "ab"])
    kernel = TreeKernel(models.FullListing(0.4, 0.7), corpus, corpus.grammar, "by_type")
    tables, singles = 1.0, 1.0
    for seated in range(1, 60):
        opening = (0.7 + 0.4 * tables) / (0.7 + seated)
        tables, singles = tables + opening, singles + opening - 0.6 * singles / (0.7 + seated)
    rng, found = np.random.default_rng(0), np.empty((2, 4000, 2))
    state, own = kernel.init(rng, 0), kernel.layout.keys.index("T")
    moves = kernel.move_closed_classes, lambda state, rng: kernel.sweep(state, kernel.everyone, rng)
    for move, rows in zip(moves, found, strict=True):
        for row in rows:
            move(state, rng)
            starts, sizes, counts = histograms(state.seats)
            rows_of = slice(starts[own], starts[own + 1])
            row[:] = counts[rows_of].sum(), counts[rows_of][sizes[rows_of] == 1].sum()
        assert z_score(rows[:, 0], tables) < 4
        assert z_score(rows[:, 1], singles) < 4


def test_a_missing_correction_is_noticed():
    model = models.FragmentGrammar(discount=0.1, concentration=0.3)
    corpus = datasets.Corpus({"(S (X a) (X a) (X a))": 1, "(S (X b) (X b) (X a))": 1})
    kernel = TreeKernel(model, corpus, corpus.grammar, "by_type")
    expected = expected_tables(model, corpus, "by_type")
    assert z_score(table_counts(kernel, steps=16_000), expected) < 4
    kernel.words["repeats"] = False
    assert z_score(table_counts(kernel, steps=16_000), expected) > 6


def test_arviz_takes_the_posterior():
    fit = inference.fit(models.FragmentGrammar(), SHARED)
    summary = arviz.summary(fit.posterior)
    assert {"log_joint", "n_tables", "discount[N]", "novel_given_affix[ness:A>N]"} <= set(
        summary.index
    )
