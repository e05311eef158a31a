"""From plain words to trees, and from files and the command line to the table."""

import pandas as pd
import pytest

from wuglab import analysis, datasets, inference, models
from wuglab.datasets import Corpus, InputError
from wuglab.datasets.stimuli.files import read_stimuli
from wuglab.datasets.stimuli.finding import Finder

VERBS = ["crear", "formar", "operar", "educar", "donar"]


@pytest.fixture(scope="module")
def english():
    return Finder(datasets.load("english-derivation"))


@pytest.fixture
def spanish(tmp_path):
    rows = [f"{verb}\t{verb[:-1]}ción\tV\tN\tción\tsuffix\n" for verb in VERBS[:-1]]
    (tmp_path / "table.tsv").write_text("".join(rows), encoding="utf-8")
    counts = {(verb, "VERB"): 9 for verb in VERBS}
    counts |= {(f"{verb[:-1]}ción", "NOUN"): n for n, verb in enumerate(VERBS[:-1], 1)}
    return datasets.read_derivations(tmp_path / "table.tsv", counts)


@pytest.mark.parametrize(
    ("word", "tree", "source"),
    [
        ("Happiness", "(N (A happy) ness)", "found"),
        ("corner", "(N corner)", "found"),
        ("dogs", "(N dog)", "found"),
        ("pizzaless", "(A (N pizza) less)", "parsed"),
        ("wugness", "(N (A wug) ness)", "new stem"),
        ("unwuggable", "(A un (A (V wugg) able))", "new stem"),
        ("London", "None", "none"),
        ("wug", "None", "none"),
        ("the", "None", "none"),
    ],
)
def test_english_words(english, word, tree, source):
    reading = english.read(word)
    assert (str(reading.tree), reading.source) == (tree, source)


def test_a_converted_word_is_found_in_either_category(english):
    assert english.read("academic", "N")[:2] == english.read("academic", "A")[:2]


def test_a_homograph_is_the_commonest_unless_its_category_is_given():
    finder = Finder(Corpus({"(N bear)": 2, "(V bear)": 5, "(A (V read) able)": 1}))
    reading = finder.read("bear")
    assert [str(reading.tree), *map(str, reading.others)] == ["(V bear)", "(N bear)"]
    assert str(finder.read("bear", "noun").tree) == "(N bear)"
    assert "only as" in finder.read("bear", "Prep").note
    assert str(finder.read("wug", "V").tree) == "(V wug)"


def test_parts_that_run_together_are_not_always_the_word():
    finder = Finder(Corpus({"(N (V plan) er)": 4, "(V plane)": 1}))
    assert str(finder.read("planner").tree) == "(N (V plan) er)"
    assert str(finder.read("planer").tree) != "(N (V plan) er)"


def test_spellings_outlast_saving_and_sampling(spanish, tmp_path):
    inference.fit(models.DOP1(), spanish).save(tmp_path / "fit.nc")
    table = analysis.word_table(inference.load(tmp_path / "fit.nc"), ["formación", "donación"])
    assert table["tree"].tolist() == ["(N (V formar) ción)", "(N (V donar) ción)"]
    assert table[["count", "source"]].to_numpy().tolist() == [[2, "found"], [0, "parsed"]]
    spanish.tables["parses"].to_csv(tmp_path / "parses.csv", index=False)
    for corpus in (spanish.split(40)[0], datasets.read_trees(tmp_path / "parses.csv")):
        assert str(Finder(corpus).read("educación").tree) == "(N (V educar) ción)"


def test_a_noun_that_is_pooled_with_its_adjective_is_found(spanish):
    reading = Finder(spanish).read("formación", "ADJ")
    assert reading.source == "found" and "has it as N" in reading.note


def test_another_spelling_does_not_borrow_a_heard_words_count(spanish):
    reading = Finder(spanish).read("formarción")
    assert reading.tree is None and "formación" in reading.note


def test_a_segmented_list(tmp_path):
    path = tmp_path / "cut.csv"
    path.write_text("happy-ness,3\nkind-ness,1\ndark-ness,1\nsilly,2\nun-kind,1\nkind,4\n")
    finder = Finder(datasets.read_trees(path, affixes=["un-", "-ness"]))
    found = [finder.read(word) for word in ("happiness", "silliness", "undark")]
    assert [own.tree.leaves for own in found] == [
        ("happy", "ness"),
        ("silly", "ness"),
        ("un", "dark"),
    ]
    assert [own.source for own in found] == ["found", "parsed", "parsed"]


@pytest.mark.parametrize(
    "text",
    [
        "null\ntarget\n",
        "Word\r\nnull\r\n\r\ntarget\r\n",
        "My list\nword\nnull\ntarget\n",
        "item;Stimulus;rt\n1;null;5,5\n2;target;6\n",
        "Study 1\n\nword\trt\nnull\t5\ntarget\t6\n",
    ],
)
def test_files(tmp_path, text):
    (tmp_path / "list.csv").write_text(text, encoding="utf-8-sig")
    assert read_stimuli(tmp_path / "list.csv")["word"].tolist() == ["null", "target"]


def test_a_first_stimulus_is_not_lost_as_a_header(tmp_path):
    (path := tmp_path / "list.txt").write_text("tree\nbush\n")
    assert read_stimuli(path)["word"].tolist() == ["tree", "bush"]
    path.write_text("tree,5\nbush,6\n")
    with pytest.raises(InputError, match="add a header"):
        read_stimuli(path)


def test_an_unclear_column_must_be_picked(tmp_path):
    (path := tmp_path / "list.csv").write_text("prime,probe\ncat,dog\n")
    with pytest.raises(InputError, match="--column"):
        read_stimuli(path)
    assert read_stimuli(path, "Probe").to_numpy().tolist() == [["dog", "cat"]]


def test_the_command_fits_or_takes_a_fit(wuglab, spanish, tmp_path):
    spanish.tables["parses"].to_csv(corpus := tmp_path / "parses.csv", index=False)
    (stimuli := tmp_path / "list.csv").write_text("word,rt\nformación,500\nx?,600\n", "utf-8")
    first, second = tmp_path / "first", tmp_path / "second"
    words = "words", stimuli, "donación"
    status, shown, _ = wuglab(*words, "--corpus", corpus, "--model", "dop1", "--out", first)
    assert status == 0 and "1 of 3 have no finite surprisal" in shown
    assert wuglab(*words, "--fit", first / "fit.nc", "--out", second)[0] == 0
    table = pd.read_csv(first / "words.csv")
    assert table.equals(pd.read_csv(second / "words.csv"))
    assert table["count"].tolist() == [2, 0, 0] and table["rt"][0] == 500
    assert "no effect" in wuglab(*words, "--fit", first / "fit.nc", "--model", "dop1")[2]
    assert wuglab("words", tmp_path / "missing.csv")[0] == 2
