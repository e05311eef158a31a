from collections import Counter
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wuglab.analysis.paradigms import Analogies, Proportion, induce
from wuglab.datasets import InputError, Paradigms
from wuglab.models.analogy import Variable

words = st.text("abc", min_size=1, max_size=7)


def analogies(pairs, **options):
    table = {f"{at:03}": {"a": left, "b": right} for at, (left, right) in enumerate(pairs)}
    return Analogies(Paradigms(table), "a", "b", **options)


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("canta", "cantaba", "<X1,*> ⇌ <X1,*>ba"),
        ("cantabamos", "cantaba", "<X1,*>mos ⇌ <X1,*>"),
        ("cantabamos", "cantabas", "<X1,*>mo<X2,1> ⇌ <X1,*><X2,1>"),
        ("carta", "casta", "<X1,*>r<X2,2> ⇌ <X1,*>s<X2,2>"),
        ("carta", "catra", "<X1,*><X2,1><X3,1><X4,1> ⇌ <X1,*><X3,1><X2,1><X4,1>"),
        ("casan", "icason", "<X1,*>a<X2,1> ⇌ i<X1,*>o<X2,1>"),
        ("casa", "caso", "<X1,*>a ⇌ <X1,*>o"),
        ("lasa", "laso", "<X1,*>a ⇌ <X1,*>o"),
        ("toco", "tocas", "<X1,*>o ⇌ <X1,*>as"),
        ("tomo", "tomas", "<X1,*>o ⇌ <X1,*>as"),
        ("como", "comes", "<X1,*>o ⇌ <X1,*>es"),
        ("barro", "barres", "<X1,*>o ⇌ <X1,*>es"),
        ("maz", "mas", "<X1,*>z ⇌ <X1,*>s"),
        ("pab", "pap", "<X1,*>b ⇌ <X1,*>p"),
    ],
)
def test_the_slides_proportions(left, right, expected):
    assert str(induce(left, right)) == expected


@pytest.mark.parametrize(
    ("left", "right", "new", "expected"),
    [
        ("do", "undo", "tie", "untie"),
        ("sulat", "sumulat", "bili", "bumili"),
        ("sagen", "gesagt", "lachen", "gelacht"),
        ("carta", "casta", "marbarpo", "marbaspo"),
        ("carta", "catra", "pelko", "peklo"),
        ("parabola", "palabora", "miracolo", "milacoro"),
        ("sulat", "susulat", "bili", "bibili"),
        ("loko", "niloloko", "basa", "nibabasa"),
        ("orang", "orang-orang", "buku", "buku-buku"),
        ("buku", "bukubuku", "anjing", "anjinganjing"),
        ("bunita", "bunitata", "dankolo", "dankololo"),
    ],
)
def test_a_proportion_extends_to_a_new_word_both_ways(left, right, new, expected):
    proportion = induce(left, right)
    assert proportion.forward(new) == expected
    assert proportion.backward(expected) == new


def test_a_copy_must_be_a_copy():
    assert induce("sulat", "susulat").backward("bubili") is None
    assert induce("buku", "bukubuku").backward("bukubuk") is None
    assert str(induce("sulat", "susulat", rearrange=False)) == "<X1,*> ⇌ su<X1,*>"


def test_fragmentation_of_the_slides_examples():
    assert Proportion.parse("<X1,*>o ⇌ <X1,*>a").fragmentation == 2
    assert Proportion.parse("[⟨X1,*⟩o⟨X2,2⟩e <=> o<X1,*>a<X2,2>s]").fragmentation == 5


def test_coverage_overrules_an_accidental_copy():
    assert induce("seed", "seeded").forward("walk") == "walklk"
    found = analogies([("seed", "seeded"), ("walk", "walked"), ("jump", "jumped")])
    assert [*map(str, found.patterns()["proportion"])] == ["<X1,*> ⇌ <X1,*>ed"]


def test_coverage_picks_the_star_between_equal_runs():
    found = analogies([("carta", "casta"), ("bortako", "bostako")])
    assert {*map(str, found.table["proportion"])} == {"<X1,2>r<X2,*> ⇌ <X1,2>s<X2,*>"}


@settings(max_examples=400)
@given(*[st.text("ab<é \\1", max_size=12)] * 2)
def test_an_induced_proportion_maps_each_form_to_the_other(left, right):
    proportion = induce(left, right)
    assert (proportion.forward(left), proportion.backward(right)) == (right, left)


@given(*[st.text("ab<é 1", max_size=8)] * 2)
def test_notation_reads_back(left, right):
    proportion = induce(left, right)
    assert Proportion.parse(str(proportion)) == proportion


@given(st.lists(st.tuples(words, words), min_size=1, max_size=30))
def test_every_chosen_proportion_maps_its_pair(pairs):
    for _, left, right, proportion in analogies(pairs).table.to_numpy():
        assert (proportion.forward(left), proportion.backward(right)) == (right, left)


def slides_candidates(left, right):
    """The proportions of all optimal alignments, by plain recursion."""

    @cache
    def best(i, j):
        if i == len(left) or j == len(right):
            return len(left) - i + len(right) - j, {()}
        same = left[i] == right[j]
        steps = [(1, (), i + 1, j), (1, (), i, j + 1), (1 - same, ((i, j),) * same, i + 1, j + 1)]
        least = min(cost + best(p, q)[0] for cost, _, p, q in steps)
        kept = [(match, p, q) for cost, match, p, q in steps if cost + best(p, q)[0] == least]
        return least, {match + rest for match, p, q in kept for rest in best(p, q)[1]}

    for matches in best(0, 0)[1]:
        starts = [(i, j) for i, j in matches if (i - 1, j - 1) not in matches]
        sizes = Counter(max(start for start in starts if start <= match) for match in matches)
        for star in [start for start in starts if sizes[start] == max(sizes.values())] or [None]:
            sides = [list(left), list(right)]
            for number, start in reversed(list(enumerate(starts, 1))):
                variable = Variable(f"X{number}", None if start == star else sizes[start])
                for side, at in zip(sides, start, strict=True):
                    side[at : at + sizes[start]] = [variable]
            yield Proportion(*map(tuple, sides))


@settings(max_examples=100)
@given(st.lists(st.tuples(words, words), min_size=1, max_size=25))
def test_the_choice_has_the_greatest_coverage_of_all_optimal_alignments(pairs):
    def rank(proportion):
        covered = sum(proportion.forward(left) == right for left, right in pairs)
        return covered, -proportion.fragmentation

    for _, left, right, chosen in analogies(pairs, rearrange=False).table.to_numpy():
        candidates = set(slides_candidates(left, right))
        assert chosen in candidates
        assert rank(chosen) == max(map(rank, candidates))


def test_forms_with_very_many_alignments_and_segments():
    assert str(induce("a" * 100, "a" * 200)) == "<X1,*> ⇌ <X1,*><X1,*>"
    assert induce("t͡s a", "t͡s a i̯", spaced=True).forward("k o") == "k o i̯"
    with pytest.raises(InputError, match="200 segments"):
        induce("a" * 201, "a")


@pytest.mark.parametrize(
    "text", ["<X1,*>a", "<X1,*>a ⇌ <X2,*>", "<X1,*><X2,*> ⇌ <X2,*><X1,*>", "<X1>a ⇌ <X1>o"]
)
def test_bad_notation(text):
    with pytest.raises(InputError):
        Proportion.parse(text)
