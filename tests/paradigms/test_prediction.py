import math
import random
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuglab import analysis, datasets
from wuglab.analysis.paradigms import Analogies, NearestNeighbours, distance_matrix, system_measures
from wuglab.datasets import InputError, Paradigms
from wuglab.datasets.paradigms import DataWarning

SPANISH = {"tocas": "toco", "comes": "como", "barres": "barro", "tomas": "tomo"}


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("casa", "masa", 0.25),
        ("asac", "asam", 1.0),
        ("tocas", "comes", 1.03),
        ("tocas", "barres", 1.45),
        ("tocas", "tomas", 0.33),
        ("comes", "barres", 0.95),
        ("comes", "tomas", 0.70),
        ("barres", "tomas", 1.45),
    ],
)
def test_the_slides_distances(first, second, expected):
    assert round(analysis.edge_distance(first, second), 2) == expected
    assert round(analysis.edge_distance(second[::-1], first[::-1], edge="left"), 2) == expected


@cache
def exact_distance(a, b, by_edge=True):
    if not a and not b:
        return 0
    weight = Fraction(1, max(len(a), len(b))) if by_edge else 1
    steps = [(a[1:], b, 1)] * bool(a) + [(a, b[1:], 1)] * bool(b)
    steps += [(a[1:], b[1:], a[0] != b[0])] if a and b else []
    return min(exact_distance(x, y, by_edge) + weight * cost for x, y, cost in steps)


@given(st.lists(st.text("abc", max_size=26), max_size=6), st.booleans())
def test_distances_follow_the_recurrence(forms, by_edge):
    found = distance_matrix(forms, distance="edge" if by_edge else "levenshtein")
    expected = [float(exact_distance(a, b, by_edge)) for a in forms for b in forms]
    np.testing.assert_allclose(found.ravel(), expected, atol=1e-7)


def test_features_weigh_substitutions():
    features = {
        "p": {"voice": 0, "lips": 1},
        "b": {"voice": 1, "lips": 1},
        "d": {"voice": 1, "lips": 0},
        "a": {"vowel": 1},
    }
    found = distance_matrix(["pa"], ["pa", "ba", "da", "a"], features=features)
    np.testing.assert_allclose(found, [[0, 0.25, 0.5, 0.5]])
    with pytest.warns(DataWarning, match="no features for 'k'"):
        assert analysis.edge_distance("ap", "ak", features=features) == 1


def test_the_slides_spanish_example():
    paradigms = Paradigms({you: {"2sg": you, "1sg": me} for you, me in SPANISH.items()})
    rows = analysis.complexity(paradigms, neighbours=1).set_index("source")
    assert rows.loc["2sg", ["correct", "total", "fragmentation", "entropy"]].tolist() == [
        4,
        4,
        2,
        0,
    ]
    assert rows.loc["1sg", "entropy"] == 1
    prediction = Analogies(paradigms, "1sg", "2sg", neighbours=1).predict("corro")
    assert prediction.form == "corres"
    assert prediction.neighbours[["lexeme", "gives"]].to_numpy().tolist() == [["barres", "corres"]]
    assert Analogies(paradigms, "2sg", "1sg").predict("voy").form is None


def messy_language(seed, size=150):
    """Noisy classes, gaps, several forms in a cell, and a class too rare for the shortlist."""
    rng = random.Random(seed)
    table = {}
    for number in range(size):
        stem = "".join(rng.choices("ptkaiu", k=rng.randint(2, 4)))
        endings = [("a", "as"), ("a", "e"), ("o", "i"), ("o", "os"), ("", "u")][rng.randrange(5)]
        forms = [[stem + ending] for ending in endings]
        if number % 20 == 0:
            forms = [["z" + stem + "a"], [stem + "y"]]
        for cell in forms:
            if rng.random() < 0.15:
                cell.append(stem + rng.choice("aeo"))
        table[str(number)] = {c: f for c, f in zip("xy", forms, strict=True) if rng.random() < 0.9}
    return table


def vote(form, examples, k):
    """The rule as the manual states it; several winners if only the last tie-break is left."""
    fitting = defaultdict(list)
    for lexeme, source, _, proportion in examples:
        if proportion.forward(form) is not None:
            fitting[lexeme, source].append(proportion)
    distances = {key: exact_distance(form, key[1]) for key in fitting}
    radius = sorted(distances.values())[:k][-1] if fitting else 0
    votes, nearest = Counter(), defaultdict(lambda: math.inf)
    for key, proportions in fitting.items():
        for proportion in proportions if distances[key] <= radius else ():
            votes[proportion] += Fraction(1, len(proportions))
            nearest[proportion] = min(nearest[proportion], distances[key])
    frequency = Counter(example[3] for example in examples)
    ranks = {one: (votes[one], -nearest[one], frequency[one]) for one in votes}
    return {one.forward(form) for one in ranks if ranks[one] == max(ranks.values())} or {None}


@pytest.mark.parametrize(("seed", "k"), [(0, 5), (1, 1)])
def test_complexity_matches_the_stated_rules(seed, k):
    table = messy_language(seed)
    paradigms = Paradigms(table)
    for row in analysis.complexity(paradigms, neighbours=k, workers=1).itertuples():
        found = Analogies(paradigms, row.source, row.target, neighbours=k)
        examples = found.table.to_numpy().tolist()
        shares = Counter(example[0] for example in examples)
        surely = possibly = 0
        for lexeme in shares:
            others = [example for example in examples if example[0] != lexeme]
            votes = [vote(form, others, k) for form in table[lexeme][row.source]]
            surely += all(forms <= set(table[lexeme][row.target]) for forms in votes)
            possibly += all(forms & set(table[lexeme][row.target]) for forms in votes)
        assert surely <= row.correct <= possibly <= surely + 4
        assert row.total == len(shares)
        for form in ("pata", "zuko", "tik"):
            assert found.predict(form).form in vote(form, examples, k)

        patterns = {example[3] for example in examples}
        assert row.fragmentation == pytest.approx(np.mean([p.fragmentation for p in patterns]))
        groups = defaultdict(Counter)
        for lexeme, source, _, proportion in examples:
            shape = frozenset(p for p in patterns if p.forward(source) is not None)
            groups[shape][proportion] += 1 / shares[lexeme]
        bits = sum(n * math.log2(g.total() / n) for g in groups.values() for n in g.values())
        assert row.entropy == pytest.approx(bits / row.total)


def test_results_depend_on_neither_order_nor_names_nor_workers():
    table = messy_language(2)
    renamed = {name[::-1] + "x": dict(reversed(p.items())) for name, p in reversed(table.items())}
    first = analysis.complexity(Paradigms(table), workers=1)
    second = analysis.complexity(Paradigms(renamed), workers=2)
    assert first.round(9).equals(second.round(9))


def test_english_samples():
    english = datasets.load("english-paradigms")
    pairs = analysis.complexity(english, "verb", 200, seed=3, repeats=3, workers=1)
    assert len(pairs) == 3 * 20
    assert (pairs["total"] == 200).all()
    assert pairs.groupby("repeat")["correct"].sum().nunique() > 1
    small, large = (
        system_measures(pairs),
        system_measures(analysis.complexity(english, "V", 3000, workers=1)),
    )
    assert 0.8 < small["accuracy"] < large["accuracy"] < 1
    assert Analogies(english, "NFIN;V", "V;PST", "V").predict("blorify").form == "blorified"


def test_the_classifier_alone():
    forms, classes = ["mala", "bala", "sala", "malo", "mato", "mano"], list("aaaooo")
    assert NearestNeighbours(forms, classes, neighbours=1).accuracy() == 1
    left = NearestNeighbours(forms, classes, neighbours=1, edge="left")
    assert left.leave_one_out()["predicted"][0] == "o"
    assert NearestNeighbours(forms, classes, neighbours=3).predict(["gato", "rata"]) == ["o", "a"]
    with pytest.raises(InputError, match="6 forms and 2 classes"):
        NearestNeighbours(forms, "ab")


def test_bad_input_is_reported_by_name():
    rows = {"a": {"x": "pa", "y": "pi"}, "b": {"x": "ta", "y": "ti"}, "c": {"x": "ka", "z": "ku"}}
    paradigms = Paradigms(rows, pos="N", name="toy")
    with pytest.raises(InputError, match="toy has no part of speech 'V'; it has N"):
        analysis.complexity(paradigms, "V")
    with pytest.warns(DataWarning) as caught:
        pairs = analysis.complexity(paradigms, "N", 200)
    assert "toy N has 3 lexemes, fewer than the 200" in str(caught[0].message)
    assert "share no lexeme: y and z" in str(caught[1].message)
    assert pairs["total"].tolist() == [2, 1, 2, 1]
    with pytest.raises(InputError, match="y and z"):
        analysis.complexity(paradigms, cells=["y", "z"])
    with pytest.raises(InputError, match="y and z share no lexeme"):
        Analogies(paradigms, "y", "z")
    with pytest.raises(InputError, match="edge must be"):
        analysis.complexity(paradigms, edge="middle")
