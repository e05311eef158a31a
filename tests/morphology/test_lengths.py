"""Description lengths, against sums written out here, and as Pyro programs."""

from math import log, log2

import pyro
import pytest

from wuglab.datasets import InputError, WordList
from wuglab.models import MDLMorphology
from wuglab.models.morphology import Alphabet, SignatureGrammar, Usage

WORDS = WordList(
    {"beach": 3, "beaches": 1, "match": 2, "matches": 2, "booth": 4, "booths": 3, "the": 5}
)
GRAMMAR = SignatureGrammar(
    [(["beach", "match", "booth"], ["", "s"]), (["the"], [""])],
    ["ε → e / Chs#"],
    {"booth": ["no change / Chs#"]},
)
LETTER = log2(9)
STEM_POINTERS = 2 * log2(20 / 4) + log2(20 / 7) + log2(20 / 5)
SHARED = {
    "lists": log2(5) + log2(3) + log2(3),
    "suffixes": log2(20 / 14) + LETTER + log2(20 / 6),
    "rules": 2 * 6 * LETTER,
    "exceptions": log2(20 / 3),
    "corpus": -sum(
        count * log2(chance)
        for count, chance in [
            (3, 15 / 20 * 4 / 15 * 9 / 15),
            (1, 15 / 20 * 4 / 15 * 6 / 15),
            (2, 15 / 20 * 4 / 15 * 9 / 15),
            (2, 15 / 20 * 4 / 15 * 6 / 15),
            (4, 15 / 20 * 7 / 15 * 9 / 15),
            (3, 15 / 20 * 7 / 15 * 6 / 15),
            (5, 5 / 20),
        ]
    ),
}


def test_the_sample_grammars_generate_the_same_31_words(plain, with_rules):
    assert plain.words() == with_rules.words()
    assert len(plain.words()) == 31
    assert sum(map(len, plain.derivations().values())) == 34
    assert {"carried", "carrying", "biking", "beaches", "booths"} < with_rules.words()


def test_goldsmith_length():
    first = log2(20 / 15) + log2(4) + log2(3) + log2(15 / 9) + log2(15 / 6)
    second = log2(20 / 5) + log2(2) + log2(2)
    own = {"stems": 18 * LETTER + STEM_POINTERS, "signatures": first + second + STEM_POINTERS}
    expected = SHARED | own
    found = MDLMorphology("goldsmith").description_length(GRAMMAR, WORDS)
    assert found == pytest.approx(expected | {"total": sum(expected.values())})


def test_modified_length():
    word = sum(len(word) * LETTER + 2 * log2(20 / count) for word, count in WORDS.items()) / 7
    expected = SHARED | {"stems": 4 * word, "signatures": (3 + 1) * LETTER}
    found = MDLMorphology("modified").description_length(GRAMMAR, WORDS)
    assert found == pytest.approx(expected | {"total": sum(expected.values())})


def test_lengths_of_the_sample_grammar_with_rules(with_rules):
    """With one token a word; `worker` has two derivations, which take half each."""
    found = MDLMorphology("goldsmith").description_length(with_rules, WordList(with_rules.words()))
    letter = log2(len(set("".join(with_rules.words()))))
    stems = [3.5, 4, 4, 4, 5, 3, 2, 1.5, 2, 2]
    cells = [[4, 4, 3.5, 4], [1] * 5, [1] * 3, [3.5, 4]]
    corpus = sum(n * log2(31 / n) for n in stems)
    corpus += sum(n * log2(sum(row) / n) for row in cells for n in row)
    assert found["lists"] == pytest.approx(log2(11) + log2(6) + log2(5))
    assert found["stems"] == pytest.approx(46 * letter + sum(log2(31 / n) for n in stems))
    assert found["rules"] == pytest.approx(5 * 6 * letter)
    assert found["exceptions"] == pytest.approx(log2(31))
    assert found["corpus"] == pytest.approx(corpus)


@pytest.mark.parametrize("prior", ["goldsmith", "modified"])
def test_the_pyro_program_scores_the_description_length(prior, plain, with_rules):
    words = WordList({word: len(word) for word in plain.words()})
    model = MDLMorphology(prior)
    for grammar in (plain, with_rules):
        trace = pyro.poutine.trace(model).get_trace(grammar, words)
        bits = model.description_length(grammar, words)["total"]
        assert float(trace.log_prob_sum()) == pytest.approx(-log(2) * bits, rel=1e-12)


def test_the_program_draws_the_words_of_the_grammar():
    pyro.set_rng_seed(0)
    usage = Usage(GRAMMAR, WORDS)
    assert {MDLMorphology().word(usage, "word") for _ in range(200)} == set(WORDS)


def test_grammars_that_do_not_fit_are_refused():
    with pytest.raises(InputError, match="cannot derive 'cat'"):
        MDLMorphology().description_length(GRAMMAR, WordList({**WORDS, "cat": 1}))
    with pytest.raises(InputError, match="two signatures"):
        SignatureGrammar([(["cat"], [""]), (["cat"], ["s"])])
    with pytest.raises(InputError, match="not a rule"):
        SignatureGrammar([(["cat"], [""])], ["y → i / CeeC"])


def test_vowels_are_learned_in_another_alphabet(english):
    cipher = str.maketrans("abcdefghijklmnopqrstuvwxyz", "бвгджзклмнпрстфхцчшщаеиоуы")
    vowels = set(Alphabet.of(WordList(word.translate(cipher) for word in english)).vowels)
    assert set("aeiou".translate(cipher)) <= vowels <= set("aeiouy".translate(cipher))
    assert Alphabet.of(english, "aey").vowels == ("a", "e", "y")
