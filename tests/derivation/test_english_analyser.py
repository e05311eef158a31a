import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuglab.datasets import InputError, Tree
from wuglab.datasets.derivation import derive_corpus, parse_frequencies, parse_word


@pytest.mark.parametrize(
    ("word", "tag", "tree"),
    [
        ("month", "", "(N month)"),
        ("offer", "N", "(N offer)"),
        ("only", "", "(Adv only)"),
        ("letter", "", "(N letter)"),
        ("department", "", "(N department)"),
        ("Happiness", "noun", "(N (A happy) ness)"),
        ("readability", "", "(N (A (V read) able) ity)"),
        ("decisions", "NNS", "(N (V decide) ion)"),
        ("planner", "", "(N (V plan) er)"),
        ("impossible", "", "(A in (A possible))"),
        ("uncertainty", "", "(N (A un (A certain)) ty)"),
        ("unreadable", "", "(A un (A (V read) able))"),
        ("depth", "", "(N (A deep) th)"),
        ("went", "VBD", "(V go)"),
        ("saw", "VBD", "(V see)"),
        ("saw", "NN", "(N saw)"),
        ("species", "NNS", "(N species)"),
        ("interesting", "ADJ", "(V interest)"),
        ("unexpected", "ADJ", "(A un (A (V expect) ed))"),
        ("professionals", "NNS", "(A (N (V profess) ion) al)"),
    ],
)
def test_listed_words(word, tag, tree):
    assert str(parse_word(word, tag)) == tree


@pytest.mark.parametrize(
    ("word", "tag", "tree"),
    [
        ("googleable", "", "(A (V google) able)"),
        ("googleable", "NOUN", "(A (V google) able)"),
        ("nerdiness", "NOUN", "(N (A (N nerd) y) ness)"),
        ("unharvested", "ADJ", "(A un (A (V harvest) ed))"),
        ("re-tweeted", "VBD", "(V re (V tweet))"),
        ("circus-like", "", "(A (N circus) like)"),
    ],
)
def test_new_words_are_kept(word, tag, tree):
    assert str(parse_word(word, tag)) == tree


@pytest.mark.parametrize(
    ("word", "tag"),
    [("Paris", ""), ("baker", "PROPN"), ("in", ""), ("the", ""), ("suppliment", ""), ("r2d2", "")],
)
def test_names_function_words_and_slips_have_no_tree(word, tag):
    assert parse_word(word, tag) is None


PIECES = ["un", "re", "non", "-", "read", "happy", "e", "i", "ness", "able", "ed", "ing", "s", "y"]


@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join) | st.text())
def test_any_text_gives_a_well_formed_tree_or_none(word):
    tree = parse_word(word)
    assert tree is None or (Tree.parse(str(tree)) == tree and not tree.variables)


def test_forms_of_a_word_are_pooled():
    corpus = derive_corpus({("teachers", "NNS"): 2, ("Teacher", "NN"): 3, "null": 1})
    assert dict(corpus.to_frame().values) == {"(N (V teach) er)": 5, "(A null)": 1}


def test_file_reports_what_it_leaves_out(tmp_path):
    path = tmp_path / "list.csv"
    path.write_text("My list\r\nLemma;POS;Freq\r\nwalk;VERB;3\r\n\r\nwalk;NOUN;2\r\nthe;DET;9\r\n")
    with pytest.warns(UserWarning, match="9 of 14 tokens"):
        assert derive_corpus(path).texts == ("(V walk)", "(N walk)")
    assert list(parse_frequencies(path)["tree"]) == ["(V walk)", "(N walk)", ""]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,count\ndog,1\ncat,-2\n", "line 3"),
        ("word,count\n", "holds no words"),
        ("word,count\nthe,3\n", "no word is"),
        ("word,pos,count\ndog,Substantiv,1\n", "Substantiv"),
        ("word,pos,count\ncat,NN,1\ndog,NN1,1\n", "line 3.*NN1"),
    ],
)
def test_bad_files(tmp_path, text, message):
    (tmp_path / "list.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        derive_corpus(tmp_path / "list.csv")


def test_a_row_of_totals_is_not_a_word(tmp_path):
    path = tmp_path / "list.csv"
    path.write_text("word,count\ndog,3\ncat,2\nTotal,5\n")
    assert derive_corpus(path).n_tokens == 5
    path.write_text("word,count\ndog,3\ncat,2\ntotal,1\n")
    assert derive_corpus(path).n_tokens == 6
