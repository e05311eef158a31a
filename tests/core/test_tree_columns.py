"""Which columns of a table of trees are read, and what the reader asks where it cannot tell."""

import re

import pandas as pd
import pytest

from wuglab.datasets import Corpus, InputError, Tree, read_trees

TOKENS = Corpus({"(A good)": 1, "(A kind)": 1, "(A odd)": 1})
COUNTED = Corpus({"(A good)": 7, "(A kind)": 2, "(A odd)": 5})


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "t.txt").write_text(text, encoding="utf-8")
        return read_trees(tmp_path / "t.txt", **options)

    return read


def advised(error):
    return re.findall(r"columns='([^']*)'", str(error.value))


def test_row_numbers_are_not_counts(read):
    corpus = read("1\t(N (A good) ness)\n2\t(A good)\n3\t(A kind)\n4\t(A good)\n")
    assert corpus == Corpus({"(N (A good) ness)": 1, "(A good)": 2, "(A kind)": 1})
    assert "column 2 as tree; not used: column 1" in corpus.notes[0]
    assert read("".join(f"{n}. (A w{n})\n" for n in range(12))).n_tokens == 12


@pytest.mark.parametrize(
    "text",
    [
        "1\t(A good)\t7\n2\t(A kind)\t2\n3\t(A odd)\t5\n",
        "   7 (A good)\n   2 (A kind)\n   5 (A odd)\n",
        "(A good) 7\n(A kind) 2\n(A odd) 5\n",
        "good,(A good),7\nkind,(A kind),2\nodd,(A odd),5\n",
        '"tree"\t"count"\n"1"\t"(A good)"\t7\n"2"\t"(A kind)"\t2\n"3"\t"(A odd)"\t5\n',
    ],
)
def test_counts_are_found_beside_other_columns(read, text):
    assert read(text) == COUNTED


@pytest.mark.parametrize("header", [",tree", "ID,Tree"])
def test_a_labelled_table_of_tokens(read, header):
    assert read(f"{header}\n1,(A good)\n2,(A kind)\n3,(A odd)\n") == TOKENS


@pytest.mark.parametrize(
    "text",
    [
        "1\t(A good)\n2\t(A kind)\n3\t(A odd)\n",
        "(A good),1\n(A kind),2\n(A odd),3\n",
        "1 (A good)\n2 (A kind)\n3 (A odd)\n",
        "Tree;Seen\n(A good);1\n(A kind);2\n(A odd);3\n",
    ],
)
def test_both_pieces_of_advice_work(read, text):
    with pytest.raises(InputError) as error:
        read(text)
    counted, tokens = advised(error)
    assert read(text, columns=counted) == Corpus({"(A good)": 1, "(A kind)": 2, "(A odd)": 3})
    assert read(text, columns=tokens) == TOKENS


@pytest.mark.parametrize(
    "text",
    [
        "(A good),7,3\n(A kind),2,2\n(A odd),5,1\n",
        "Analysis,Seen\n(A good),7\n(A kind),2\n(A odd),5\n",
    ],
)
def test_unknown_columns_are_asked_for(read, text):
    with pytest.raises(InputError) as error:
        read(text)
    assert read(text, columns=advised(error)[0]) == COUNTED


def test_columns_by_name_win_over_the_usual_names(read):
    text = "Gold,count,Spoken\n(A good),1,7\n(A kind),1,2\n(A odd),1,5\n"
    corpus = read(text, columns={"tree": "gold", "count": "Spoken"})
    assert corpus == COUNTED
    assert corpus.notes == (
        "Columns used in t.txt: 'Gold' as tree, 'Spoken' as count; not used: 'count'.",
    )
    frame = pd.DataFrame({"Gold": COUNTED.texts, "count": 1, "Spoken": COUNTED.counts})
    assert read_trees(frame, columns="tree=Gold,count=3") == COUNTED


@pytest.mark.parametrize(
    "columns", ["tree", "count=2", "tree=1,count=1", "tree=1,count=9", "tree=x"]
)
def test_bad_columns_are_refused(read, columns):
    with pytest.raises(InputError, match="column"):
        read("tree,count\n(A good),7\n", columns=columns)


def test_an_outer_bracket_around_several_trees_is_one_tree(read):
    (tree,) = read("( (S (NP (NN rain)) (VP (VBD fell))) (. .) )\n")
    assert (tree.label, tree.leaves) == ("TOP", ("rain", "fell", "."))
    with pytest.raises(InputError, match="no category"):
        Tree.parse("((A good) ness)")


def test_marks_of_direction_make_no_new_type(read):
    corpus = read("tree,count\n(N (A טוב\u200e) ות\u200f),3\n(N (A טוב) ות),1\n")
    assert corpus == Corpus({"(N (A טוב) ות)": 4})


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Parse,Seen,count\n(N (A odd) ness),3,50\n", []),
        ("tree,count\n(N (A odd) ness),3\n", []),
        ("(N (A odd) ness)\n" * 3, []),
        ("tree,Heard\n(N (A odd) ness),3\n", ["--test-columns", "tree=1,count=2"]),
    ],
)
def test_held_out_trees_have_the_same_columns_or_their_own(wuglab, tmp_path, text, options):
    (tmp_path / "a.csv").write_text("Parse,Seen\n(N (A good) ness),4\n(A odd),1\n")
    (tmp_path / "b.csv").write_text(text)
    line = ["evaluate", tmp_path / "a.csv", "--columns", "tree=Parse,count=Seen"]
    line += ["--test", tmp_path / "b.csv", "--model", "full-parsing", "--measure", "held-out"]
    if options:
        assert " ".join(options) in wuglab(*line)[2]
    status, output, progress = wuglab(*line, *options)
    assert (status, "over 3 tokens" in output, "b.csv" in progress) == (0, True, True)


def test_an_english_list_takes_the_advice_and_keeps_its_mark(wuglab, tmp_path):
    (tmp_path / "a.csv").write_text("Word,Seen,ipm\nkindness,3,1.5\nwarmth,1,0.5\ndog,4,2\n")
    line = ["datasets", "--words", tmp_path / "a.csv", "--out", tmp_path / "out"]
    assert "'Seen' as count" in wuglab(*line, "--columns", "word=1,count=Seen")[1]
    assert wuglab(*line, "--columns", "word=1,count=ipm")[0] == 0
    assert "rates" in read_trees(tmp_path / "out" / "trees.csv").no_hapaxes


def test_novelty_has_the_option_that_a_table_of_derivations_needs(wuglab, tmp_path):
    (tmp_path / "t.csv").write_text("base,derived,affix\nkind,kindness,-ness\n")
    (tmp_path / "f.csv").write_text("word,count\nkindness,1\nkind,9\n")
    line = ["novelty", tmp_path / "t.csv", "--model", "full-parsing"]
    assert "needs --frequencies" in wuglab(*line)[2]
    assert "2 types, 10 tokens" in wuglab(*line, "--frequencies", tmp_path / "f.csv")[2]
