"""Reading strings and grammars, and generating grammars."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuglab import datasets, models
from wuglab.analysis import segmentation_scores
from wuglab.datasets import InputError, Strings, Tree, parse_grammar
from wuglab.datasets.grammar_files import format_grammar


def write(tmp_path, text, name="input.txt"):
    path = tmp_path / name
    path.write_bytes(text.encode())
    return path


def test_strings_as_people_save_them(tmp_path):
    strings = datasets.read_strings(write(tmp_path, "\ufeffe\u0301  (\t# \r\n\r\nnan NA\r\n"))
    assert list(strings) == [("é", "(", "#"), ("nan", "NA")]
    assert strings.lines == (1, 3)
    assert strings.gold is None


def test_true_words_come_from_spaces_or_a_marker(tmp_path):
    by_letter = datasets.read_strings(write(tmp_path, "yu sɪ̃\nsi"), characters=True)
    assert list(by_letter) == [("y", "u", "s", "ɪ̃"), ("s", "i")]
    assert by_letter.gold == [["yu", "sɪ̃"], ["si"]]
    marked = datasets.read_strings(write(tmp_path, "y uw ;eword s iy ;eword"), boundary=";eword")
    assert (marked[0], marked.gold) == (("y", "uw", "s", "iy"), [["yuw", "siy"]])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("\n\n", {}, "no utterances"),
        ("a\n" + "a " * 1001, {}, "line 2: the utterance has 1,001 symbols, over the limit"),
        ("a b", {"boundary": "|"}, "stands between spaces nowhere"),
        ("a | b\n|", {"boundary": "|"}, "line 2"),
    ],
)
def test_bad_strings(tmp_path, text, options, message):
    with pytest.raises(InputError, match=message):
        datasets.read_strings(write(tmp_path, text), **options)


PY_CFG = """
1 1 Sentence --> Word
Sentence --> Word Sentence
0 0.2 30 Word --> Letter Letter
2.5 Word --> Letter
Letter -->#
3 0 Letter --> (
Letter --> (
"""


def test_py_cfg_notation():
    grammar = parse_grammar(PY_CFG)
    assert grammar.roots == ("Sentence",)
    assert grammar.rules[-2:] == (Tree("Letter", ["#"]), Tree("Letter", ["("]))
    assert grammar.weights == (1, None, None, 2.5, None, 4)
    assert grammar.adaptors == (("Sentence", 1, None), ("Word", 0.2, 30), ("Letter", 0, None))
    assert parse_grammar(format_grammar(grammar, "py-cfg")) == grammar


def test_adaptors_become_settings():
    grammar = parse_grammar(PY_CFG)
    model = models.AdaptorGrammar(grammar, concentration=5)
    assert model.memoized == ("Letter", "Word")
    assert model.discount == {"Letter": 0, "Word": 0.2}
    assert model.concentration == {"Letter": 5, "Word": 30}
    assert type(model).from_json(model.to_json()).settings == model.settings
    learned = models.AdaptorGrammar(grammar, models.Beta(1, 1), {"Word": 7})
    assert learned.discount == {"Letter": 0, "Word": models.Beta(1, 1)}
    assert learned.concentration == {"Word": 7}


def test_nltk_notation():
    grammar = parse_grammar("""
        # A comment.
        %start S
        NP -> 'the' "dog's" [0.25] | \\
              '#' [0.75]  # Another.
        S->NP '|' NP [1.0]
    """)
    assert grammar.roots == ("S",)
    assert [*map(str, grammar.rules)] == ["(NP the dog's)", "(NP #)", "(S (NP) | (NP))"]
    assert grammar.weights == (0.25, 0.75, 1.0)


def test_weighted_notation():
    grammar = parse_grammar("-1 N  A _ness\n0 A _N\n-2 N A\t_ness\n0 START N")
    assert grammar.roots == ("START",)
    assert [*map(str, grammar.rules)] == ["(N (A) ness)", "(A N)", "(START (N))"]
    assert grammar.weights[0] == pytest.approx(math.exp(-1) + math.exp(-2))
    again = parse_grammar(format_grammar(grammar))
    assert dict(zip(again.rules, again.weights, strict=True)) == pytest.approx(
        dict(zip(grammar.rules, grammar.weights, strict=True))
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rules"),
        ("a title\nS --> a", "line 1: 'a title' is not a rule"),
        ("S --> a\nS -->", "line 2: expected"),
        ("S --> a\n0,5 S --> b", "line 2: expected a number like 0.5, not '0,5'"),
        ("S --> a\n1 1 --> a", "line 2: expected"),
        ("S --> a S --> b", "line 1: expected"),
        ("1 1.5 S --> a", "line 1: the discount"),
        ("1 0.5 0 S --> a", "line 1: the concentration"),
        ("S -> 'a'\nS -> NP 'a'", "line 2: the nonterminal 'NP' has no rules"),
        ("S -> 'a' |", "empty rule"),
        ("S -> 'a", "never closed"),
        ("0 START N", "line 1: the nonterminal 'N' has no rules"),
        ("0.5 S _a", "no log probability"),
    ],
)
def test_bad_grammars(text, message):
    with pytest.raises(InputError, match=message):
        parse_grammar(text)


@given(st.sets(st.text("ab(#->1'\\é", min_size=1, max_size=4), min_size=1), st.integers(0, 3))
def test_generated_grammars_survive_a_file(alphabet, levels):
    grammar = datasets.collocation_grammar(alphabet, levels)
    assert parse_grammar(format_grammar(grammar, "py-cfg")) == grammar
    assert len(models.AdaptorGrammar(grammar).memoized) == levels + 1


def test_scores_by_hand(tmp_path):
    found = [["the", "dog", "ran"], ["a", "dogran"], None]
    gold = write(tmp_path, "the dog ran\n\na dog ran\nth e")
    scores = segmentation_scores(found, gold)
    assert scores.loc["token"].tolist() == pytest.approx([4 / 6, 4 / 8, 8 / 14])
    assert scores.loc["boundary"].tolist() == pytest.approx([1, 3 / 5, 6 / 8])
    assert scores.loc["lexicon"].tolist() == pytest.approx([4 / 5, 4 / 6, 8 / 11])
    with pytest.raises(InputError, match="line 3: the gold words 'a dog ran' do not spell"):
        segmentation_scores(["thedogran", "acat", "the"], gold)
    with pytest.raises(InputError, match="3 gold lines for 1 utterances"):
        segmentation_scores(["thedogran"], gold)
    with pytest.raises(InputError, match="no true words"):
        segmentation_scores(["a"], Strings(["a"]))
