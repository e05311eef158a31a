"""Any text gives a result or an InputError, and odd but plausible input is read rightly."""

from contextlib import suppress

import pandas as pd
import pytest
from advice import keywords
from hypothesis import given
from hypothesis import strategies as st

from wuglab import datasets, inference, models
from wuglab.analysis import segmentation_scores
from wuglab.datasets import Grammar, InputError, Strings, parse_grammar
from wuglab.inference.strings import checks

PIECES = [*"\n\n\n   \t\r\x1c\x85\u0301\ufeff#|'\"[]\\_()", "-->", "->", "%start ", " S ", "a"]
PIECES += [" _a ", " 'a' ", "[0.5]", "1 ", "0 ", "-1 ", "nan ", "-inf ", "1e308 ", "1e999 "]
STARTS = ["", "S --> a\n", "S --> ", "S -> 'a'\n", "S -> ", "0 S _a\n", "0 S "]
BODIES = st.lists(st.sampled_from(PIECES), max_size=10).map("".join) | st.text(max_size=20)
TEXTS = st.builds(str.__add__, st.sampled_from(STARTS), BODIES)


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    path = tmp_path_factory.mktemp("untidy") / "input.txt"

    def write(text):
        path.write_bytes(text.encode())
        return path

    return write


@given(text=TEXTS)
def test_any_text_is_a_grammar_or_is_refused(text):
    for notation in (None, "py-cfg", "nltk", "weighted"):
        try:
            grammar = parse_grammar(text, notation)
        except InputError:
            continue
        assert Grammar(**grammar.to_json()) == grammar


@given(text=TEXTS)
def test_any_text_is_strings_or_is_refused(write, text):
    path = write(text)
    for options in ({}, {"characters": True}, {"boundary": "S"}):
        with suppress(InputError):
            strings = datasets.read_strings(path, **options)
            whole = [*map("".join, strings)]
            assert all(whole)
            assert strings.gold is None or [*map("".join, strings.gold)] == whole


@given(text=TEXTS)
def test_any_text_is_a_gold_file_or_is_refused(write, text):
    with suppress(InputError):
        scores = segmentation_scores([None], write(text))
        assert 0 <= scores.loc["token", "f"] <= 1


@pytest.mark.parametrize("utterances", [pd.DataFrame({"a": ["b"]}), ["a", None], "a b\nc"])
def test_what_is_no_list_of_utterances_is_refused(utterances):
    with pytest.raises(InputError):
        Strings(utterances)


def test_true_words_may_be_given_as_text():
    strings = Strings.from_words(["<b> bUk"])
    assert strings.gold == [["<b>", "bUk"]]
    assert "&lt;b&gt; bUk" in strings._repr_html_()


def test_vowels_as_text_may_be_long_or_decomposed():
    grammar = datasets.syllable_grammar(["a", "aa", "é", "k"], "aa e\u0301")
    assert [rule.leaves[0] for rule in grammar.expansions["Vowel"]] == ["aa", "é"]


@pytest.mark.filterwarnings("ignore")
def test_a_saved_fit_keeps_true_words_and_lines(write, tmp_path):
    strings = datasets.read_strings(write("ab a\n\nb"), characters=True)
    model = models.AdaptorGrammar(datasets.unigram_grammar(strings))
    inference.fit(model, strings, chains=1, warmup=1, draws=1, workers=1).save(tmp_path / "fit.nc")
    fit = inference.load(tmp_path / "fit.nc")
    assert (fit.strings.gold, fit.strings.lines) == ([["ab", "a"], ["b"]], (1, 3))
    with pytest.raises(InputError, match="kept draws"):
        fit.trees(5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1e300 S --> a\n1e-300 S --> b", "must be from"),
        ("S -> 'b' [1] | Z [0]\nZ -> 'c' [0]", "every rule of Z"),
    ],
)
def test_weights_that_the_sampler_cannot_hold_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        inference.fit(models.AdaptorGrammar(parse_grammar(text)), Strings(["b"]))


def test_a_list_may_spell_out_a_terminal_that_the_strings_lack():
    grammar = datasets.parse_grammar("S --> a \n S --> a S \n S --> T \n S --> T S")
    assert checks.unparsable(grammar, datasets.Strings(["a a", "b"])) == [1]


@pytest.mark.parametrize("gap", [" ", ""])
def test_wordsegs_marks_are_not_taken_for_symbols(tmp_path, gap):
    path = tmp_path / "tags.txt"
    path.write_text("a ;esyll b i ;esyll ;eword k o ;esyll ;eword\n".replace(" ;", f"{gap};"))
    with pytest.raises(datasets.InputError, match="line 1: ;esyll is wordseg's mark") as error:
        datasets.read_strings(path)
    words = datasets.read_strings(path, **keywords(error.value)[0])
    assert words.gold == [["abi", "ko"]]
    assert ";esyll were left out" in words.notes[1]
    assert datasets.read_strings(path, boundary=";esyll").gold == [["a", "bi", "ko"]]


@pytest.mark.parametrize(
    "start", ["% start S", "%start\tS # the root", "Grammar with 2 productions (start state = S)"]
)
@pytest.mark.parametrize("arrow", ["->", "→"])
def test_nltks_start_symbol(start, arrow):
    rules = f"A {arrow} 'a'\nS {arrow} A A"
    for text in (f"{start}\n{rules}", f"{rules}\n{start}"):
        assert datasets.parse_grammar(text).roots == ("S",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("% start\nS -> 'a'", "line 1: expected %start and one category"),
        ("S -> ‘a’", "straight quotation marks"),
        ("S -> NP[NUM=sg]", "holds features"),
    ],
)
def test_what_nltks_notation_cannot_hold(text, cause):
    with pytest.raises(datasets.InputError, match=cause):
        datasets.parse_grammar(text)


def test_spaced_letters_are_not_taken_for_true_words(tmp_path):
    (tmp_path / "spaced.yld").write_text("a b c\nb a\n")
    given = datasets.read_strings(tmp_path / "spaced.yld", characters=True)
    assert vars(given) == vars(datasets.read_strings(tmp_path / "spaced.yld"))
