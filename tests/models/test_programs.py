"""Every built-in grammar theory as a Pyro program."""

import math
from collections import Counter
from itertools import permutations

import pyro
import pytest
from pyro import poutine

from wuglab import inference, models
from wuglab.datasets import Corpus, Grammar, InputError, Tree
from wuglab.inference.checks.exchangeability import log_likelihood

FIXED = {"discount": 0.5, "concentration": 2.0}
FLAT = Corpus({"(N (A good) ness)": 2, "(N (A kind) th)": 1, "(A good)": 1})
NESTED = Corpus({"(N (N king) dom)": 2, "(N child)": 1, "(N (A good) ness)": 1})
FIXED_MODELS = [
    models.FullParsing(),
    models.FullListing(**FIXED),
    models.FullListing(**FIXED, memoized=["N"]),
    models.FragmentGrammar(**FIXED),
    models.FragmentGrammar(**FIXED, grow_prior={"ness:A>N": 0.9}, rule_prior=0.5),
    models.TreeSubstitutionGrammar(**FIXED),
    models.AffixGrammar(**FIXED),
]
BAYESIAN = [*FIXED_MODELS, models.FragmentGrammar(), models.AffixGrammar()]
ALL = [*BAYESIAN, models.DOP1(), models.ENDOP(rule_prior=0)]


def values_of(trace):
    return {name: site["value"] for name, site in trace.nodes.items() if site["type"] == "sample"}


@pytest.mark.parametrize("corpus", [FLAT, NESTED], ids=["flat", "nested"])
@pytest.mark.parametrize("model", ALL, ids=repr)
class TestHandlers:
    def test_a_seed_gives_the_same_whole_words_of_the_grammar(self, model, corpus):
        words = model.simulate(corpus, 12, seed=3)
        assert words == model.simulate(corpus, 12, seed=3) != model.simulate(corpus, 12, seed=4)
        new = set(Corpus(words).grammar.rules) - set(corpus.grammar.rules)
        assert all(not rule.branches and rule.leaves[0].startswith("wug") for rule in new)
        closed = model.simulate(corpus, 12, seed=3, vocabulary="closed")
        assert set(Corpus(closed).grammar.rules) <= set(corpus.grammar.rules)

    @pytest.mark.parametrize("seed", range(3))
    def test_replay_and_condition_repeat_a_trace(self, model, corpus, seed):
        pyro.set_rng_seed(seed)
        trace = poutine.trace(model).get_trace(corpus, 8)
        assert math.isfinite(trace.log_prob_sum())
        for repeated in (poutine.replay(model, trace), poutine.condition(model, values_of(trace))):
            again = poutine.trace(repeated).get_trace(corpus, 8)
            assert again.nodes["_RETURN"]["value"] == trace.nodes["_RETURN"]["value"]
            assert list(again.nodes) == list(trace.nodes)
            assert again.log_prob_sum() == trace.log_prob_sum()


@pytest.mark.parametrize("model", BAYESIAN, ids=repr)
def test_words_are_exchangeable_with_a_category_inside_itself(model):
    words = [*map(Tree.parse, ["(N (N king) dom)", "(N king)", "(N child)"])]
    values = [log_likelihood(model, NESTED.grammar, order)[0] for order in permutations(words)]
    assert math.isfinite(values[0])
    assert values == pytest.approx([values[0]] * 6, abs=1e-12)


@pytest.mark.parametrize("model", FIXED_MODELS, ids=repr)
def test_simulated_pairs_of_words_have_their_exact_probability(model):
    pyro.set_rng_seed(0)
    runs, grammar = 500, FLAT.grammar
    same = sum(len(set(model(grammar, 2))) == 1 for _ in range(runs))
    stems = ["(A good)", "(A kind)"]
    language = [*stems, *(f"(N {stem} {suffix})" for stem in stems for suffix in ("ness", "th"))]
    chance = sum(
        math.exp(inference.exact(model, Corpus({word: 2}), "by_token", grammar).log_evidence)
        for word in language
    )
    assert same / runs == pytest.approx(chance, abs=3.5 * math.sqrt(chance * (1 - chance) / runs))


def test_sites_are_named_by_place_and_score_as_the_product_formula():
    grammar = Grammar(["(N (A) ness)", "(A good)", "(A kind)"])
    choices = {"root": 0, "seat": 0, "rule": 0, "0/grow": 1, "0/seat": 0, "0/rule": 1}
    values = {f"word0/{name}": value for name, value in choices.items()}
    values |= {"word1/root": 0, "word1/seat": 0}
    model = poutine.condition(models.FragmentGrammar(**FIXED), values)
    trace = poutine.trace(model).get_trace(grammar, 2)
    assert values_of(trace) == values
    assert trace.nodes["_RETURN"]["value"] == [Tree.parse("(N (A kind) ness)")] * 2
    coin, stem, reuse = 1 / 2, 1 / 2, (1 - 0.5) / (1 + 2)
    assert trace.log_prob_sum() == pytest.approx(math.log(coin * stem * reuse))


def test_joining_an_unfinished_table_has_no_outcome():
    grammar = Grammar(["(N (N) dom)", "(N king)"])
    model = poutine.condition(models.FullListing(**FIXED), {"word0/rule": 0, "word0/0/seat": 0})
    with pytest.raises(InputError, match="weight zero"):
        model(grammar, 1)


def test_a_run_that_starts_again_leaves_no_sites_behind():
    grammar, model = Grammar(["(N (N) dom)", "(N king)"]), models.FullListing(0.0, 0.01)
    pyro.set_rng_seed(0)
    traces = [poutine.trace(model).get_trace(grammar, 1) for _ in range(20)]
    assert Counter(len(values_of(trace)) for trace in traces)[3] >= 19


def test_a_conditioned_value_must_be_an_outcome():
    with pytest.raises(InputError, match="word0/root has the outcomes 0 to 1, not 2"):
        poutine.condition(models.FullParsing(), {"word0/root": 2})(FLAT)


def test_an_estimator_needs_a_corpus():
    with pytest.raises(InputError, match="needs a corpus"):
        models.DOP1()(FLAT.grammar)


@pytest.mark.parametrize(
    ("theory", "setting", "value"),
    [
        *((models.FullListing, "discount", value) for value in (-0.1, 1, math.nan, "0.5", True)),
        *((models.FragmentGrammar, "concentration", value) for value in (0, -1, math.inf)),
        *((models.FragmentGrammar, "grow_prior", value) for value in (1.5, (0, 1), (1, 2, 3))),
        (models.FragmentGrammar, "discount", {"N": 1.2}),
        (models.FragmentGrammar, "discount", models.Gamma(1, 1)),
        (models.FragmentGrammar, "restaurants", "affix"),
        (models.TreeSubstitutionGrammar, "base", "other"),
        (models.AffixGrammar, "coins", "rule"),
        (models.FullParsing, "rule_prior", 0),
        (models.DOP1, "rule_prior", -1),
        (models.ENDOP, "rule_prior", math.nan),
    ],
)
def test_a_setting_out_of_range_is_named(theory, setting, value):
    with pytest.raises(InputError, match=setting):
        theory(**{setting: value})
