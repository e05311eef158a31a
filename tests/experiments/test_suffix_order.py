"""Suffix order: the exact masses against listed words, and mean ranks against all orders."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wuglab import analysis, datasets, inference, models
from wuglab.analysis.derivation import mean_ranks, ordering, suffix_competition, suffix_pairs
from wuglab.analysis.derivation.suffix_graph import suffixes_of
from wuglab.datasets.tree import Tree

pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.diagnostics.ConvergenceWarning")

WORDS = datasets.Corpus(
    {
        "(V read)": 9,
        "(A good)": 40,
        "(N art)": 20,
        "(N (A (V read) able) ity)": 5,
        "(N (A un (A (V read) able)) ity)": 1,
        "(N (A good) ness)": 3,
        "(A (N (A good) ness) less)": 1,
        "(N (A (N art) less) ness)": 2,
    }
)
QUICK = {"chains": 1, "warmup": 5, "draws": 3, "workers": 1, "progress": False}


def all_words(grammar, nodes):
    level = [rule for rule in grammar.rules if not rule.branches]
    for _ in range(nodes):
        yield from level
        grown = (
            r.fill([w]) for r in grammar.affixes for w in level if r.branches[0].label == w.label
        )
        level = [word for word in grown if len(suffixes_of(word)) <= 2]


@pytest.mark.parametrize(
    "model", analysis.theories(analysis.zoo.NAMES), ids=lambda model: model.name
)
def test_masses_equal_the_sum_over_words_with_two_suffixes(model):
    fit = inference.fit(model, WORDS, **QUICK)
    # One unheard stem of each category stands for them all.
    unheard = [f"({category} wug)" for category in WORDS.grammar.stems]
    grammar = datasets.Grammar([*WORDS.grammar.rules, *unheard], WORDS.grammar.roots)
    words = [word for word in all_words(grammar, 16) if len(suffixes_of(word)) == 2]
    chances = pd.DataFrame(np.exp(fit.log_prob(words, by_draw=True)).T)
    for place, masses in enumerate(ordering.positions(fit)):
        listed = chances.groupby([suffixes_of(word)[place] for word in words]).sum().T
        expected = listed.reindex(columns=masses.columns, fill_value=0.0)
        np.testing.assert_allclose(masses, expected, rtol=1e-4)


def test_sampled_masses_agree_with_exact_ones(monkeypatch):
    fit = inference.fit(models.FullParsing(), WORDS)
    exact = analysis.suffix_ordering(fit)
    monkeypatch.setattr(ordering, "SAMPLED_WORDS", 6000)
    monkeypatch.setattr(fit, "kernel", "generic")
    sampled = analysis.suffix_ordering(fit)
    assert not sampled.equals(exact)
    np.testing.assert_allclose(sampled[["first", "second"]], exact[["first", "second"]], atol=0.01)


def test_a_suffix_that_nothing_can_precede_has_infinite_odds():
    table = analysis.suffix_ordering(models.DOP1(), WORDS).loc["DOP1"]
    assert table.loc["able:V>A", "log_odds"] == -np.inf
    assert 0 < table.loc["ity:A>N", "log_odds"] < np.inf


def test_pairs_pass_over_prefixes_and_stop_at_compounds():
    compound = Tree.parse("(A (N (N (V read) er) (N art)) less)")
    pairs = suffix_pairs([*WORDS, compound]).to_numpy().tolist()
    assert pairs == [
        ["able:V>A", "ity:A>N", 2],
        ["less:N>A", "ness:A>N", 1],
        ["ness:A>N", "less:N>A", 1],
    ]


@settings(max_examples=12)
@given(st.sets(st.sampled_from(list(permutations("abcde", 2))), min_size=3, max_size=12))
def test_mean_ranks_match_a_search_of_every_order(pairs):
    found = mean_ranks(pd.DataFrame(sorted(pairs), columns=["first", "second"]))
    names = list(found.ranks.index)
    cost = {o: sum(o.index(a) > o.index(b) for a, b in pairs) for o in permutations(names)}
    best = [order for order in cost if cost[order] == min(cost.values())]
    assert (found.pairs, found.backward) == (len(pairs), min(cost.values()))
    expected = [np.mean([1 + order.index(name) for order in best]) for name in names]
    np.testing.assert_allclose(found.ranks, expected, atol=0.3)


def test_only_a_model_with_stored_pieces_lets_ity_depend_on_able():
    fits = analysis.zoo.fit_all([models.FullParsing(), models.DOP1()], WORDS)
    table = suffix_competition(fits).set_index(["model", "after"])
    chance = table["probability"]
    assert chance["FullParsing"].to_numpy() == pytest.approx(7 / 14)
    assert chance["DOP1", "able:V>A"] > chance["DOP1", "no suffix"] > chance["DOP1", "less:N>A"]
    assert table.loc[("DOP1", "able:V>A"), ["types", "rival_types"]].tolist() == [1, 0]
    with pytest.raises(ValueError, match="no suffix 'th:A>N'"):
        suffix_competition(fits, "th:A>N")
