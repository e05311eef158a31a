"""`read_trees` on cut words, labelled affixes, CELEX and MorphoLex."""

from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from typer.testing import CliRunner

from wuglab import analysis, datasets, inference, models
from wuglab.cli.main import app
from wuglab.datasets import Corpus, InputError, read_trees

CASES = Path(__file__).parent / "cases"
WORDS = {"un-kind": 5, "kind-ness": 9, "shy-ness": 1, "kind": 40}
TREES = Corpus(
    {"(X un (X kind))": 5, "(X (X kind) ness)": 9, "(X (X shy) ness)": 1, "(X kind)": 40}
)


@pytest.fixture
def read(tmp_path):
    def run(text, **options):
        (path := tmp_path / "words.txt").write_text(text, encoding="utf-8")
        return read_trees(path, **options)

    return run


def test_hyphenated_words():
    corpus = read_trees(CASES / "hyphenated.csv")
    assert corpus["(X (X (X read) able) ity)"] == 12
    assert corpus["(X (X un (X kind)) ness)"] == 1
    assert corpus["(X (X warm) th)"] == 40
    assert analysis.baayen(corpus).loc["ness:X>X", "P"] == 0.25
    assert "Prefixes: un-." in corpus.notes


@pytest.mark.parametrize("mark", ["-", "+", "=", " ", " + ", " @@", "‐"])
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Word;Freq\n", "{};{}"),
        ("My words\n\nsegmentation,count\n", "{},{}"),
        ("", "{}\t{}"),
        ("", "{} {}"),
        ("# Output\n", "{1} {0}"),
    ],
)
def test_marks_and_layouts(read, mark, header, row):
    rows = [row.format(word.replace("-", mark), count) for word, count in WORDS.items()]
    assert read(header + "\n".join(rows)) == TREES


def test_words_with_no_counts_are_tokens(read):
    corpus = read("".join(f"{word}\n" * count for word, count in WORDS.items()))
    assert corpus == TREES
    assert not corpus.no_hapaxes


def test_a_total_is_no_word(read):
    rows = [f"{word},{count}" for word, count in (WORDS | {"Total": 55}).items()]
    assert read("\n".join(rows)) == TREES


def test_a_data_frame():
    assert read_trees(pd.DataFrame({"word": list(WORDS), "count": list(WORDS.values())})) == TREES


def test_other_columns_are_asked_for(read):
    text = "Wort,Anzahl\n" + "".join(f"{word},{count}\n" for word, count in WORDS.items())
    with pytest.raises(InputError, match="segmentation=1,count=2"):
        read(text)
    assert read(text, columns="segmentation=1,count=2") == TREES


@pytest.mark.parametrize("header", ["word,pos,count\n", ""])
def test_categories_pass_to_bases_that_are_not_listed(read, header):
    corpus = read(header + "kind,ADJ,9\nkind-ness,NOUN,3\nshy-ness,NOUN,1\nun-kind-ness,NOUN,2")
    assert corpus.texts[1:] == ("(N (A kind) ness)", "(N (A un (A kind)) ness)", "(N (A shy) ness)")


def test_a_hyphen_is_a_letter_where_plus_cuts(read):
    assert "(X (X e-mail) er)" in read("e-mail+er,2\nteach+er,3\nwork+er,1").texts


def test_a_prefix_is_outermost_where_it_makes_no_words_of_the_stems(read):
    corpus = read("un-read-able\nun-drink-able\nun-wash-able\nread-able\nun-kind\nun-kind-ness")
    assert {"(X un (X (X wash) able))", "(X (X un (X kind)) ness)"} <= set(corpus.texts)


def test_stems_of_the_english_corpus_are_found():
    trees = datasets.load("english-derivation").trees[::5]
    corpus = read_trees(pd.DataFrame({"word": ["+".join(tree.leaves) for tree in trees]}))
    stems = {tree.leaves: list(tree.subtrees())[-1].leaves for tree in trees if tree.branches}
    right = sum(stems.get(tree.leaves) == list(tree.subtrees())[-1].leaves for tree in corpus)
    assert right > 0.98 * len(stems)


def test_a_list_of_affixes_decides(read):
    text = "counter-act,3\nblack-bird-s,2\nim-pure,4\nim-pur-ity,1"
    corpus = read(text, affixes={"counter-": "", "-s": "", "im-:A>A": "in-", "ity:A>N": ""})
    assert set(corpus.texts) == {
        "(X counter (X act))",
        "(X (X black-bird) s)",
        "(A in (A pure))",
        "(N (A in (A pur)) ity)",
    }


@pytest.mark.parametrize(
    ("affixes", "message"),
    [("un-\n-ge-\n", "line 2: '-ge-' is not a prefix"), ("affix,name\n-a,b\n-a,c", "two names")],
)
def test_a_bad_list_of_affixes(read, tmp_path, affixes, message):
    (tmp_path / "affixes.txt").write_text(affixes)
    with pytest.raises(InputError, match=message):
        read("kind-ness,3", affixes=tmp_path / "affixes.txt")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,count\n" + "".join(f"w{'a' * n},5\n" for n in range(20)) + "e-mail,3", "neither"),
        ("It was late, and we left.\nNobody came, sadly.", "neither"),
        ("word,count\nkind-ness,3\nshy-ness,many", "line 3: the count 'many'"),
        ("word,count\nkind-ness,3\n,4", "line 3: expected a word"),
        ("kind-ness 3\nshy-ness 4\nun-kind", "line 3"),
        ("kind-ness,3\n" + "a-" * 40 + "b,1", "line 2.*limit of 30"),
        ("Word,MorphoLexSegm\nkindness,{(kind}>ness", "line 2.*MorphoLex's notation"),
        ("1\\kind\\4\\M\\((kind)[A]\\N", "line 1.*CELEX's notation"),
        ("1\\kind\\4\\M\\(kind)[A]\nkind", "line 2: expected CELEX's"),
        ("1\\kind\\4\\1\\P\\'kaInd", "eml.cd"),
    ],
)
def test_bad_input(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_affixes_under_their_own_labels():
    table = analysis.baayen(read_trees(CASES / "affix_preterminal.csv"))
    assert table["hapaxes"].to_dict() == {"ity:A>N": 0, "ness:A>N": 10, "th:A>N": 0}


@pytest.mark.parametrize(
    ("tree", "affixes", "expected"),
    [
        ("(N (A (Prefix un) (A kind)) (Suffix ness))", None, "(N (A un (A kind)) ness)"),
        ("(N (A kind) (Nz -ness))", None, "(N (A kind) ness)"),
        ("(N (A kind) (Nz ness))", ["-ness"], "(N (A kind) ness)"),
        ("(N (A kind) (SUF ness))", [], "(N (A kind) (SUF ness))"),
        ("(PP (PREP of) (N tea))", None, "(PP (PREP of) (N tea))"),
    ],
)
def test_which_labels_are_affixes(read, tree, affixes, expected):
    assert read(tree, affixes=affixes).texts == (expected,)


def test_celex(read):
    text = (CASES / "celex_style.txt").read_text()
    more = "5\\kindly\\0\\C\\((kind)[A],(ly)[B|A.])[B]\n6\\ado\\2\\U\\\\\n7\\up\\3\\M\\(up)[B]\n"
    corpus = read(text + more)
    assert corpus == Corpus(
        {
            "(N (A (V read) able) ity)": 12,
            "(N (A kind) ness)": 9,
            "(A un (A kind))": 5,
            "(A kind)": 40,
            "(X ado)": 2,
            "(Adv up)": 3,
        }
    )
    assert "Left out for a count of 0: 1 of 7 rows." in corpus.notes


def test_morpholex():
    corpus = read_trees(CASES / "morpholex_style.csv")
    assert corpus == Corpus({"(N (X (X read) able) ity)": 12, "(N (X kind) ness)": 9})


def test_a_morpholex_workbook_with_rates(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["canon_segm", "The segmentation"])
    for name, rows in {
        "0-1-0": [[0, "bord", 2.5, "(bord)"]],
        "1-1-1": [[1, "abordage", 0.5, "<a<{(bord)>age>}"], [2, "abords", 0, "<a<(bord)"]],
    }.items():
        sheet = book.create_sheet(name)
        for row in [[None, "item", "freq", "canon_segm"], *rows]:
            sheet.append(row)
    book.save(tmp_path / "lexicon.xlsx")
    corpus = read_trees(tmp_path / "lexicon.xlsx")
    assert corpus == Corpus({"(X bord)": 5, "(X a (X (X bord) age))": 1})
    assert "rates" in corpus.no_hapaxes


def stems(count):
    return [f"st{a}{b}m" for a in "aeioubcdfgh" for b in "aeioubcdfgh"][:count]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("".join(f"(N (A {s}) ness),{5 + len(set(s))}\n" for s in stems(120)), "cut off"),
        ("".join(f"{stem}-ness,7\n" for stem in stems(120)), "count below 7"),
        ("".join(f"{stem}-ness\n" for stem in stems(120)), "without counts"),
        ("tree,count\n(A kind),0.5\n(N (A kind) ness),2.25", "rates"),
        ("word,per million\nun-kind,1\nkind-ness,2", "rates"),
    ],
    ids=["trees", "cut words", "types", "decimals", "heading"],
)
def test_counts_that_cannot_show_hapaxes(read, tmp_path, text, reason):
    corpus = read(text)
    corpus.save(tmp_path / "saved.csv")
    for own in (corpus, corpus.split(2)[0], read_trees(tmp_path / "saved.csv")):
        with pytest.raises(InputError, match=reason):
            own.require_hapaxes()


def test_a_short_list_may_lack_hapaxes(read):
    assert analysis.baayen(read("kind-ness,3\nshy-ness,2"))["P"].tolist() == [0]


def test_the_command_writes_what_reads_back(tmp_path):
    source = CASES / "hyphenated.csv"
    result = CliRunner().invoke(app, ["trees", str(source), "--out", str(tmp_path)])
    assert "(X (X warm) th)" in result.stdout
    assert read_trees(tmp_path / "parses.csv") == read_trees(source)
    assert read_trees(source, affixes=tmp_path / "affixes.csv") == read_trees(source)


def test_productivity_is_refused_for_rates(read, tmp_path):
    corpus = read("tree,count\n(A kind),0.5\n(N (A kind) ness),2.25")
    inference.fit(models.FullParsing(), corpus).save(tmp_path / "fit.nc")
    fit = inference.load(tmp_path / "fit.nc")
    for measure, data in [
        (analysis.baayen, corpus),
        (analysis.productivity, fit),
        (analysis.compare, [fit]),
    ]:
        with pytest.raises(InputError, match="rates, not counts"):
            measure(data)
    assert "rates, not counts" in str(analysis.summarize(fit, figures=False))
