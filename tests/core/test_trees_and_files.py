"""Trees, corpora, grammars, and the files that they come in."""

import gzip
import pickle
import unicodedata

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuglab.datasets import Corpus, Grammar, InputError, Tree, read_trees
from wuglab.datasets.files import atomic_path
from wuglab.datasets.tables import read_table, write_table

CLEAN = Corpus({"(N (A café) ness)": 1200, "(N null)": 1, "(X ,)": 2})
ROWS = [("(N (A café) ness)", 1200), ("(N null)", 1), ("(X ,)", 2)]
SYMBOLS = st.text("ab() \\\n$-", min_size=1, max_size=4)
TREES = st.recursive(
    st.builds(Tree, SYMBOLS, st.lists(SYMBOLS, max_size=2)),
    lambda below: st.builds(Tree, SYMBOLS, st.lists(below | SYMBOLS, max_size=3)),
    max_leaves=6,
)


def table(separator, header=("tree", "count"), quote='"'):
    rows = [(f"{quote}{tree}{quote}", str(count)) for tree, count in ROWS]
    return "".join(separator.join(row) + "\n" for row in [header, *rows] if row)


@given(TREES)
def test_any_tree_reads_back_from_its_text(tree):
    assert Tree.parse(str(tree)) == tree == pickle.loads(pickle.dumps(tree))
    assert tree.rule.fill(tree.branches or [tree]) == tree


@given(st.text("()ab \n\\", max_size=12))
def test_any_text_is_a_tree_or_a_clear_error(text):
    try:
        tree = Tree.parse(text)
    except InputError as error:
        assert "bracket" in str(error)
    else:
        assert Tree.parse(str(tree)) == tree


def test_data_is_immutable():
    with pytest.raises(AttributeError):
        CLEAN.trees[0].label = "V"
    with pytest.raises(TypeError):
        CLEAN["(N null)"] = 5
    with pytest.raises(AttributeError):
        CLEAN.grammar.rules = ()
    CLEAN.counts[0] = 0
    assert CLEAN.counts[0] == 1200


def test_built_trees_are_normalised_like_read_ones():
    assert Corpus([Tree("N", ["e\u0301"]), "(N é)"]) == Corpus({"(N é)": 2})
    with pytest.raises(ValueError, match="empty symbol"):
        Corpus([Tree("N", [Tree("V", ["a"]), ""])])


def test_order_and_repeats_do_not_matter():
    again = Corpus([("(X ,)", 1), *ROWS[1::-1], "(X  , )"])
    assert (again.trees, again.checksum) == (CLEAN.trees, CLEAN.checksum)


@pytest.mark.parametrize(
    "text",
    [
        table(","),
        table(";", ("Tree", " COUNT"), quote=""),
        table("\t", quote=""),
        table("\t", (), quote=""),
        table(",", ()),
        "\ufeff" + table(",").replace("\n", "\r\n"),
        "My words\n\n" + table(",").replace("\n", "\n,\n"),
        unicodedata.normalize("NFD", table(",")),
        table(";").replace("1200", "1.2E+3").replace(";2", ";2.0"),
        "".join(f"{tree}\n" * count for tree, count in ROWS),
        "".join(f"( {tree.replace(' ', chr(10) + '  ')} )\n" * count for tree, count in ROWS),
    ],
    ids=range(11),
)
def test_files_as_people_save_them(text, tmp_path):
    (tmp_path / "words.txt").write_bytes(text.encode())
    assert read_trees(tmp_path / "words.txt") == CLEAN


def test_other_sources(tmp_path):
    book = openpyxl.Workbook()
    for row in [("My words",), (), ("Tree", "Frequency"), *ROWS]:
        book.active.append(row)
    book.save(tmp_path / "words.xlsx")
    (tmp_path / "words.csv.gz").write_bytes(gzip.compress(table(",").encode()))
    (tmp_path / "forms").write_text("".join(f"({tree})\n" for tree, _ in ROWS), encoding="utf-8")
    (tmp_path / "counts").write_text("1200\n1.0\n2\n")
    CLEAN.save(tmp_path / "saved.csv")
    for name in ("words.xlsx", "words.csv.gz", "saved.csv"):
        assert read_trees(tmp_path / name) == CLEAN
    assert read_trees(tmp_path / "forms", counts=tmp_path / "counts") == CLEAN
    assert read_trees(pd.DataFrame(ROWS, columns=["Tree", "count"])) == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(A x)\n\n(N (A x) ness\n(A y)\n", "line 3: unbalanced"),
        ("(A x)\n(A y))\n", "line 2: unbalanced"),
        ("(A x)\n(N (A) ness)\n", r"line 2: \(A\)"),
        ("(A x)\nword\n", "line 2: 'word' stands outside"),
        ("(A " * 500, "deeper than the limit"),
        ("tree,count\n(A x),0\n", "line 2: the count '0'"),
        ("tree,count\n(A x),1\n(A y),2.5\n", "line 3: the count '2.5'"),
        ("tree,count\n(A x),\n", "line 2: the count ''"),
        ("tree;count\n(A x);1.200\n", "decimal or thousands"),
        ("tree,count\n(A x),1,200\n", "line 2: has 3 cells"),
        ("tree,n\n(A x),3\n", "is named count"),
        ("(A x),5\ntree,count\n(A y),1\n", "line 1: looks like data"),
        ("tree,count,\n(A x),1,234\n", "line 2: has 3 cells"),
        ("(N (A x) ness\n(A x)\n(N (A y) th))\n", "line 1: unbalanced"),
        ('tree,count,note\n(A x),1,"\n(A y),2,"\n', "line 2: a quotation mark"),
        ("tree,count\n", "empty"),
        ("\n", "empty"),
    ],
    ids=range(17),
)
def test_bad_files_are_named_with_their_line(text, message, tmp_path):
    (tmp_path / "bad.txt").write_text(text)
    with pytest.raises(ValueError, match=rf"bad\.txt.*{message}"):
        read_trees(tmp_path / "bad.txt")


def test_files_of_unequal_length(tmp_path):
    (tmp_path / "forms").write_text("((A x))\n((A y))\n")
    (tmp_path / "counts").write_text("1\n")
    with pytest.raises(ValueError, match=r"has 2 forms, but .* has 1 counts"):
        read_trees(tmp_path / "forms", counts=tmp_path / "counts")


@pytest.mark.parametrize(
    ("rules", "message"),
    [(["(N (A) x)"], "'A' has no rules"), (["(N (A a) x)"], "depth one"), (["(A a)"] * 2, "twice")],
)
def test_bad_grammars(rules, message):
    with pytest.raises(ValueError, match=message):
        Grammar(rules)


def test_text_is_not_written_as_a_formula(tmp_path):
    words = ["-ness", "+ed", "=x", "@y", "'-z", "NA"]
    write_table(pd.DataFrame({"word": words, "score": -1.5}), tmp_path / "out.csv")
    lines = (tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()
    assert lines[1] == "'-ness,-1.5"
    assert not any(line[0] in "=+-@" for line in lines)
    assert [cells[0] for _, cells in read_table(tmp_path / "out.csv", ["word"]).rows] == words


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_path(tmp_path / "out") as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_stray_zero_width_space_makes_no_new_word(tmp_path):
    (tmp_path / "t.txt").write_text("(A good)\n(A go\u200bod)\n(A ก\u200bข)\n", encoding="utf-8")
    expected = {"(A good)": 2, "(A ก\u200bข)": 1}
    corpus = read_trees(tmp_path / "t.txt")
    assert dict(zip(corpus.texts, corpus.counts, strict=True)) == expected
