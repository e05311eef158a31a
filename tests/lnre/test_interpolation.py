from itertools import product

import numpy as np
import pandas as pd
import pytest

from wuglab import analysis
from wuglab.analysis.lnre.interpolation import hapaxes_per_token, share_of_hapaxes, types_per_token
from wuglab.datasets import Corpus, Spectra, Spectrum

NESS, ITY = [1, 1, 2, 4], [1, 3]
CORPUS = Corpus(
    {f"(N (A a{n}) ness)": count for n, count in enumerate(NESS)}
    | {f"(N (A a{n}) ity)": count for n, count in enumerate(ITY)}
    | {"(A good)": 1}
)


def by_enumeration(counts, keep):
    """The mean types and hapaxes over every subset of the tokens."""
    words, means = np.repeat(range(len(counts)), counts), np.zeros(2)
    for kept in map(np.array, product([False, True], repeat=len(words))):
        seen = np.bincount(words[kept])
        chance = np.where(kept, keep, 1 - keep).prod()
        means += chance * np.array([(seen > 0).sum(), (seen == 1).sum()])
    return means


def zipf(slope, types):
    weights = (np.arange(types) + 3.0) ** -slope
    return weights / weights.sum()


def test_interpolation_is_the_mean_over_all_subsets():
    row = analysis.baayen(CORPUS, tokens=3).loc["ness:A>N"]
    types, hapaxes = by_enumeration(NESS, 3 / 8)
    others = by_enumeration([*ITY, 1], 3 / 8)[1]
    expected = [3, types, hapaxes, hapaxes / 3, hapaxes / (hapaxes + others)]
    assert row[["tokens", "types", "hapaxes", "P", "P_star"]].tolist() == pytest.approx(expected)


def test_at_its_own_size_an_affix_is_as_counted():
    counted = analysis.baayen(CORPUS)
    table = analysis.baayen(CORPUS, tokens=8)
    assert list(table.index) == list(counted.index)
    assert table.loc["ness:A>N", counted.columns].tolist() == counted.loc["ness:A>N"].tolist()
    assert table["method"].tolist() == ["observed", "too few types"]
    assert table.loc["ity:A>N", ["types", "P", "P_high"]].isna().all()


def test_a_short_affix_is_extrapolated_only_so_far_and_says_so():
    words = {"ness": 200 // np.arange(1, 150)}
    tokens = words["ness"].sum() * np.array([2, 11])
    table = analysis.growth_curves(words, tokens, model="pitman-yor")
    assert table["method"].iloc[0].startswith("extrapolated (pitman-yor")
    assert table["types"].iloc[0] > 149
    assert table["method"].iloc[1] == "too few tokens"
    assert analysis.growth_curves(words, tokens, model=None)["types"].isna().all()


@pytest.mark.parametrize("measure", ["types", "P", "P* by own tokens", "P* by all tokens"])
def test_the_variance_is_that_of_leaving_out_each_token(measure):
    counts = 300 // np.arange(1, 201)

    def estimate(counts):
        own, whole = Spectrum.from_counts(counts[::3]), Spectrum.from_counts(counts)
        if measure in ("types", "P"):
            return (hapaxes_per_token if measure == "P" else types_per_token)(own, np.array([200]))
        by_own = "own" in measure
        part = np.array([200 / own.n_tokens if by_own else 600 / whole.n_tokens])
        return share_of_hapaxes(own, whole, part, own_tokens=by_own)

    left_out = [estimate(counts - one).value.item() for one in np.eye(len(counts), dtype=int)]
    spread = np.cov(left_out, fweights=counts) * counts.sum()
    assert estimate(counts).variance.item() == pytest.approx(spread, rel=0.03)


@pytest.mark.parametrize("tokens", [100, 600])
def test_intervals_cover_and_are_not_too_wide(tokens):
    rng, own = np.random.default_rng(0), zipf(1.3, 3000)
    chances = np.append(own / 4, 0.75 * zipf(1.2, 3000))
    novelty = own @ (1 - own) ** (tokens - 1)
    truths = {
        "types": (1 - (1 - own) ** tokens).sum(),
        "P": novelty,
        "P_star": novelty / 4 / (chances @ (1 - chances) ** (4 * tokens - 1)),
    }
    table = pd.concat(
        analysis.growth_curves(
            Spectra({"a": Spectrum.from_counts(n[:3000])}, whole=Spectrum.from_counts(n)), tokens
        )
        for n in rng.multinomial(4000, chances, 200)
    )
    for name, truth in truths.items():
        low, high = table[f"{name}_low"], table[f"{name}_high"]
        assert ((low < truth) & (truth < high)).mean() > 0.92
        assert (high - low).mean() < 1.4 * 2 * 1.96 * table[name].std()


def test_an_affix_with_no_hapax_has_the_binomial_limit():
    corpus = Corpus({"(N (A warm) th)": 600, "(N (A true) th)": 400, "(A good)": 1})
    row = analysis.baayen(corpus, tokens=1000).iloc[0]
    assert row[["P", "P_low"]].tolist() == [0, 0]
    assert row["P_high"] == pytest.approx(1 - 0.025 ** (1 / 1000), rel=0.01)


def test_huge_counts_have_intervals():
    table = analysis.growth_curves(Spectrum({1: 1, 10**9: 9}))
    assert table.filter(regex="types|hapaxes").notna().all().all()
    assert (table["P_low"] <= table["P"]).all() and (table["P"] <= table["P_high"]).all()


def test_the_comparison_finds_real_differences_and_few_false_ones():
    rng = np.random.default_rng(0)

    def compared(slope):
        data = {
            "a": rng.multinomial(1500, zipf(1.3, 3000)),
            "b": rng.multinomial(900, zipf(slope, 3000)),
        }
        return analysis.compare_productivity(data, ["a", "b"])

    same, apart = (
        pd.concat(compared(slope) for _ in range(n)) for slope, n in [(1.3, 60), (1.6, 15)]
    )
    assert (same["p"] < 0.05).mean() < 0.08
    assert (apart["p"] < 0.05).mean() > 0.9
    assert (apart["difference"] > 0).all() and set(apart["tokens"]) == {900}
    both = pd.concat([same, apart])
    excludes_zero = both["difference_low"] * both["difference_high"] > 0
    assert excludes_zero.tolist() == (both["p"] < 0.05).tolist()


def test_two_corpora_are_compared_at_the_smaller_size():
    larger = CORPUS.with_counts(2 * CORPUS.counts - 1)
    table = analysis.compare_productivity(larger, against=CORPUS)
    ness = table.loc["ness:A>N"]
    assert ness["tokens"].tolist() == [8, 8, CORPUS.n_tokens]
    assert ness["second"].tolist() == pytest.approx([4, 2 / 8, 2 / 4])
    assert ness.loc["types", "first"] == pytest.approx(by_enumeration([1, 1, 3, 7], 8 / 12)[0])
    assert (table["p_holm"] >= table["p"]).all()


@pytest.mark.parametrize("tokens", [0, -5, 2.5, "many", np.nan, [1, 2], 10**30, True])
def test_bad_sizes_are_refused(tokens):
    with pytest.raises(ValueError, match="tokens must be"):
        analysis.baayen(CORPUS, tokens=tokens)
