import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuglab import datasets, inference
from wuglab.datasets import InputError, WordList
from wuglab.inference.morphology.lexicon import Lexicon
from wuglab.inference.morphology.search import search
from wuglab.inference.morphology.signature_search import MOVES, SignatureSearch
from wuglab.models import MDLMorphology
from wuglab.models.morphology import Alphabet, GoldsmithPrior, ModifiedPrior
from wuglab.models.morphology.spelling import join


class DearRules(ModifiedPrior):
    def rule(self, text):
        return 1e6


class Fussy(GoldsmithPrior):
    """Every length depends on all that its method is told."""

    def lists(self, stems, suffixes, signatures):
        return stems + 3 * suffixes + 9 * signatures

    def stem(self, stem, tokens, text):
        return super().stem(stem, tokens, text) + 4 * stem.endswith("e")

    def suffix(self, suffix, tokens, text):
        return super().suffix(suffix, tokens, text) + 4 * suffix.startswith("e")

    def signature(self, stems, suffixes, text):
        return stems**0.5 + sum(len(own) / tokens for own, tokens in suffixes.items())

    def member(self, tokens, text):
        return 1 / tokens


PRIORS = ["goldsmith", "modified", ModifiedPrior(0.5, 2), Fussy()]


def checked_search(model, words):
    moves = []

    def watch(move, lexicon):
        assert [join(*lexicon.analyses[word]) for word in words] == list(words)
        assert sum(len(stem.words) for stem in lexicon.stems.values()) == len(words)
        assert not moves or lexicon.bits < moves[-1][1]
        moves.append((move, lexicon.bits))

    signatures = SignatureSearch(model, dict(words))
    for move, bits in signatures.steps():
        watch(
            move, lexicon := Lexicon(words, signatures.analyses(), model.code, Alphabet.of(words))
        )
        assert bits == pytest.approx(lexicon.bits, rel=1e-12, abs=1e-5)
    search(model, words, Alphabet.of(words), watch=watch)
    return {move for move, _ in moves}


def assert_matches_definition(fit):
    assert fit.grammar.words() == set(fit.words)
    defined = fit.model.description_length(fit.grammar, fit.words)
    assert fit.description_length().to_dict() == pytest.approx(defined, abs=1e-2)


@pytest.mark.parametrize("prior", PRIORS, ids=str)
def test_every_step_keeps_each_word_derivable_and_shortens(prior, english):
    words = english.most_frequent(5000 if isinstance(prior, str) else 2000)
    moves = checked_search(MDLMorphology(prior), words)
    assert len(moves) > 2
    assert prior != "modified" or moves >= {*MOVES, "add rules"}
    assert_matches_definition(inference.fit(MDLMorphology(prior), words))


@given(
    st.dictionaries(st.text("abe", min_size=2, max_size=4), st.integers(1, 63), min_size=1),
    st.sampled_from(PRIORS),
)
def test_random_languages(stems, prior):
    counts = {}
    for stem, cells in stems.items():
        for cell, suffix in enumerate(["", "eb", "ab", "b", "ebb", "e"]):
            if cells >> cell & 1:
                base = stem.removesuffix("e") if suffix[:1] in ("a", "e") else stem
                counts[base + suffix] = 1 + cells % (cell + 2)
    model, words = MDLMorphology(prior, min_stem=1), WordList(counts)
    checked_search(model, words)
    assert_matches_definition(inference.fit(model, words))


def test_rules_merge_the_stems_of_the_sample_grammar(plain):
    class CheapRules(ModifiedPrior):
        def rule(self, text):
            return 1.0

    fit = inference.fit(MDLMorphology(CheapRules()), WordList(plain.words()), start=plain)
    found = fit.segmentation().set_index("word")
    assert found.loc["biking"].tolist() == ["bike", "ing"]
    assert found.loc["carried"].tolist() == ["carry", "ed"]
    assert fit.stages().loc["stems"].tolist() == [12, 10, -2]


def test_english_rules_and_their_use():
    searched = inference.fit(MDLMorphology(), datasets.load("english-words"))
    assert {"e → ε / CeeC", "y → i / CyeC", "ε → e / Chs#"} <= set(searched.rules()["rule"])
    assert searched.inflect("splive", "ing") == "spliving"
    assert searched.inflect("month", "s") == "months"
    assert searched.inflect("splive", "") == "splive"
    found = searched.analyses(["Using", "wugs", "websiting"])
    assert found[["stem", "suffix"]].values.tolist() == [
        ["use", "ing"],
        ["wug", "s"],
        ["website", "ing"],
    ]
    assert found["known_stem"].tolist() == [True, False, True]
    assert searched.signatures()["tokens"].sum() == searched.words.n_tokens
    corpus = searched.to_corpus()
    assert corpus["(Word (Stem use) ing)"] == searched.words["using"]
    assert corpus.n_tokens == searched.words.n_tokens


def test_a_third_prior_gets_the_same_search(searched, english):
    fit = inference.fit(MDLMorphology(DearRules()), english)
    assert fit.rules().empty
    assert fit.stages()["with_rules"].tolist() == searched.stages()["morphology"].tolist()
    assert fit.try_rule("e → ε / CeiC").loc["rules", "change"] >= 1e6


def test_a_fault_in_a_prior_reaches_its_author(english):
    class Faulty(ModifiedPrior):
        def suffix(self, suffix, tokens, text):
            return 1 / len(suffix)

    with pytest.raises(ZeroDivisionError):
        inference.fit(MDLMorphology(Faulty(), rules=False), english)


def test_the_largest_counts_do_not_overflow(english):
    words = WordList({word: 10**12 // rank for rank, word in enumerate(english, start=1)})
    fit = inference.fit(MDLMorphology(count_by="tokens", rules=False), words)
    assert fit.history()["bits"].iloc[-1] == pytest.approx(fit.description_length()["total"])


def test_trying_rules(searched):
    total = searched.description_length()["total"]
    accepted = searched.try_rule("e → ε / CeiC")
    assert accepted.loc["total", "with"] == total
    row = searched.candidates().set_index("rule").loc["e → ε / CeiC"]
    assert row["total"] == pytest.approx(accepted.loc["total", "change"])
    assert row["total"] < 0
    never_proposed = searched.try_rule("f -> v / XfeC")
    assert never_proposed.loc["total", "without"] == total
    assert never_proposed.loc["rules", "change"] > 0
    assert searched.description_length()["total"] == total
    with pytest.raises(InputError, match="none of these words"):
        searched.try_rule("q → z")


def test_phonemes_of_several_characters_give_the_same_analysis(english):
    def transcribe(word):
        return " ".join(f"{letter}ː" for letter in word)

    words = english.most_frequent(4000)
    spaced = WordList({transcribe(word): count for word, count in words.items()}, spaced=True)
    fit = inference.fit(MDLMorphology(vowels=transcribe("aeiou")), spaced)
    expected = inference.fit(MDLMorphology(), words).segmentation().map(transcribe)
    pd.testing.assert_frame_equal(fit.segmentation(), expected)
    assert "eː → ε / C eː iː C" in set(fit.rules()["rule"])
    assert fit.inflect(transcribe("splive"), transcribe("ing")) == transcribe("spliving")
    assert fit.try_rule("eː → ε / C eː iː C").loc["total", "change"] < 0


def test_huge_counts_do_not_wipe_out_the_morphology(english):
    huge = WordList({word: 10_000 * count for word, count in english.most_frequent(2000).items()})
    auto, tokens = (inference.fit(MDLMorphology(count_by=own), huge) for own in ("auto", "tokens"))
    assert (auto.segmentation()["suffix"] != "").sum() > (
        tokens.segmentation()["suffix"] != ""
    ).sum()
    assert_matches_definition(auto)


def test_save_and_load(searched, tmp_path):
    searched.save(tmp_path / "fit.nc")
    again = inference.load(tmp_path / "fit.nc")
    for table in ("segmentation", "rules", "signatures", "candidates", "stages", "history"):
        pd.testing.assert_frame_equal(getattr(again, table)(), getattr(searched, table)())
    inference.fit(MDLMorphology(GoldsmithPrior()), {"a": 1}).save(tmp_path / "tiny.nc")
    assert inference.load(tmp_path / "tiny.nc").model.prior == GoldsmithPrior()


def test_bad_calls():
    class Changed(MDLMorphology):
        def word(self, usage, name, stem=None, suffix=None):
            return ""

    with pytest.raises(InputError, match="prior must be"):
        MDLMorphology("goldwater")
    with pytest.raises(InputError, match="takes a WordList"):
        inference.fit(MDLMorphology(), "text.txt")
    with pytest.raises(InputError, match="no option 'seating'"):
        inference.fit(MDLMorphology(), {"a": 1}, seating="by_type")
    with pytest.raises(InputError, match="would ignore"):
        inference.fit(Changed(), {"a": 1})
