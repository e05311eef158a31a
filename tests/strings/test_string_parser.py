"""New strings under weighted grammars and under the fits of all five theories."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strings.string_cases import AFFIXES, NESTED, all_parses

from wuglab import datasets, inference, models
from wuglab.datasets import Corpus, Grammar, InputError, Strings, parse_grammar
from wuglab.inference import Parser

pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.ConvergenceWarning")

MIXED = parse_grammar("""
    S -> S S [0.2] | 'a' S 'b' A [0.1] | A [0.3] | 'b' [0.35]
    A -> B [0.4] | A B 'a' [0.1] | 'a' [0.5]
    B -> 'b' [0.7] | 'a' 'b' [0.3]
""")
# With no left recursion, the chart is filled in another order.
RIGHT = parse_grammar("""
    S -> A S [0.2] | 'a' S 'b' A [0.1] | A [0.3] | B A S [0.35]
    A -> B [0.4] | B A 'a' [0.1] | 'a' [0.5]
    B -> 'b' [0.7] | 'a' 'b' [0.3]
""")
BOTH_ORDERS = pytest.mark.parametrize("grammar", [MIXED, RIGHT], ids=["left", "right"])
WORDS = Corpus({"(N (N (A a) s) s)": 3, "(N (A a s))": 2, "(N (N a) s)": 1, "(A a)": 2})


def weight(grammar, tree):
    return math.prod(grammar.weights[grammar.index[node.rule]] for node in tree.subtrees())


@BOTH_ORDERS
@given(symbols=st.lists(st.sampled_from("ab"), min_size=1, max_size=5))
def test_inside_and_best_match_brute_force(grammar, symbols):
    weights = [weight(grammar, tree) for tree in all_parses(grammar, symbols)]
    parser = Parser(grammar)
    assert np.exp(parser.log_prob([symbols])) == pytest.approx([sum(weights)])
    (best,) = parser.best([symbols])
    assert best.leaves == tuple(symbols)
    assert weight(grammar, best) == pytest.approx(max(weights))


@BOTH_ORDERS
@pytest.mark.parametrize("scale", [1, 1e-60], ids=["plain sums", "logarithms"])
def test_sampled_parses_follow_their_weights(grammar, scale):
    weights = [
        w * scale ** len(r.leaves) for r, w in zip(grammar.rules, grammar.weights, strict=True)
    ]
    expected = {tree: weight(grammar, tree) for tree in all_parses(grammar, "abba")}
    (found,) = Parser(Grammar(grammar.rules, weights=weights)).sample(["a b b a"], 4000)
    counts, total = Counter(found), sum(expected.values())
    assert counts.keys() <= expected.keys()
    for tree, share in expected.items():
        assert counts[tree] == pytest.approx(4000 * share / total, abs=4 * counts[tree] ** 0.5 + 4)


def test_a_long_string_does_not_underflow():
    parser = Parser(parse_grammar("S -> A S [0.5] | A [0.5] \n A -> 'a' [0.001] | 'b' [0.999]"))
    assert parser.log_prob([["a"] * 1000]) == pytest.approx([1000 * math.log(0.0005)])


def test_a_node_with_many_edges():
    rules = [f"S -> 'x' A{n} [0.01]\nA{n} -> 'a{n % 50}' [1]" for n in range(100)]
    assert np.exp(Parser(parse_grammar("\n".join(rules))).log_prob("x a7")) == pytest.approx([0.02])


def test_one_bad_string_spoils_no_other():
    parser, strings = Parser(MIXED), ["a", "a c"]
    assert np.isfinite(parser.log_prob(strings)).tolist() == [True, False]
    for use in (parser.best, parser.sample, lambda given: parser.segment(given, "A")):
        with pytest.warns(UserWarning, match="line 2: .* symbol 2, 'c', is in no rule"):
            assert [found is None for found in use(strings)] == [False, True]
            assert use(Strings(strings)[1:]) == [None]


def test_segments_and_their_labels():
    parser = Parser(parse_grammar("W -> 'u' 'n' A B \n A -> 'd' 'o' \n B -> 'e' 'r' | 's'"))
    assert parser.segment(["u n d o e r"], "A") == [["un", "do", "er"]]
    labelled = parser.segment(["u n d o s"], ["A", "B"], labels=True, separator=".")
    assert labelled == [[(None, "u.n"), ("A", "d.o"), ("B", "s")]]
    with pytest.raises(InputError, match="no category 'Word'; it has W, A, B"):
        parser.segment(["u"], "Word")


@pytest.mark.parametrize(
    "model",
    [
        models.FullParsing(),
        models.DOP1(),
        models.ENDOP(),
        models.FullListing(0.3, 2),
        models.FragmentGrammar(0.3, 2),
    ],
    ids=repr,
)
def test_a_string_weighs_the_sum_of_its_trees(model, tmp_path):
    options = {"chains": 1, "warmup": 5, "draws": 4} if hasattr(model, "discount") else {}
    fit = inference.fit(model, WORDS, **options)
    trees = all_parses(fit.grammar, "ass")
    by_tree, strings = fit.log_prob(trees), Strings(["a s s"])
    assert len(trees) > 2
    assert fit.log_prob(strings) == pytest.approx([np.logaddexp.reduce(by_tree)])
    assert fit.parse(strings) == [trees[by_tree.argmax()]]
    share = Counter(fit.sample_parses(strings, 1000)[0])[trees[by_tree.argmax()]] / 1000
    assert share == pytest.approx(np.exp(by_tree.max() - np.logaddexp.reduce(by_tree)), abs=0.06)
    fit.write_grammar(tmp_path / "grammar.txt")
    written = Parser(datasets.read_grammar(tmp_path / "grammar.txt"))
    assert written.log_prob(strings) == pytest.approx(fit.log_prob(strings, by_draw=True)[-1])


@pytest.mark.parametrize(
    ("model", "grammar", "text", "tree"),
    [
        (models.FragmentGrammar(0.3, 1), AFFIXES, "a", "(N (N (A a)) s)"),
        (models.AdaptorGrammar(NESTED), NESTED, "a", "(S (Colloc (Word a)) (Colloc (Word a a)))"),
    ],
    ids=["fragments", "adaptor"],
)
def test_prediction_from_strings_matches_enumeration(model, grammar, text, tree):
    posteriors = [
        inference.exact(model, Corpus([one, other]), "by_token", grammar)
        for one in all_parses(grammar, text)
        for other in all_parses(grammar, text)
    ]
    shares = np.exp([posterior.log_evidence for posterior in posteriors])
    chances = np.exp([posterior.log_prob(tree)[0] for posterior in posteriors])
    options = {"chains": 1, "warmup": 10, "draws": 1000, "keep": 1000, "grammar": grammar}
    fit = inference.fit(model, Strings([text, text]), **options)
    found = np.exp(fit.log_prob([datasets.Tree.parse(tree)], by_draw=True))
    error = found.std() / len(found) ** 0.5
    assert found.mean() == pytest.approx(shares @ chances / shares.sum(), abs=6 * error)
    lexicon = fit.lexicon().set_index("fragment")
    for fragment, tables in lexicon["tables"].items():
        expected = shares @ [posterior.tables.get(fragment, 0) for posterior in posteriors]
        assert tables == pytest.approx(expected / shares.sum(), abs=0.1)
