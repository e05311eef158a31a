"""Any text gives a result or an InputError, and some odd files give the right one."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuglab.datasets import InputError, read_tagged
from wuglab.datasets.speech import category_of, read_tag_table
from wuglab.datasets.verbs import read_verbs


def text(pieces, separator=""):
    return st.lists(st.sampled_from(pieces), max_size=8).map(separator.join)


def row(number, form, lemma, tag):
    return f"{number}\t{form}\t{lemma}\t{tag}\t_\t_\t0\troot\t_\t_\n"


CHAT = [
    "@Participants:\tCHI, MOT Mother", "@ID:\te|c|CHI|2;x||||Target_Child|", "@ID:\t||||||||",
    "@Age of CHI:\t²;1", "*CHI:\tgoed [: went] .\n%mor:\tv|go&PAST .", "*MOT:\t<a> [/] it's",
    "%mor:\tpro|it~v|", "%mor:\t|", "%mor:\tv|-PAST", "*:", "\tmore", "",
]  # fmt: skip
cell = st.sampled_from(["", " ", "_", "(", "a b", "sang", "VERB", "VBD", "."])
conll = st.builds(row, st.sampled_from(["1", "2", "1-2", "²", "#"]), cell, cell, cell)
TAGGED = ["a/DT", "sang/VBD", "'/VBG", "./.", "//", "a_b_NN", "A.1:", "/VB", "x", "\n"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "x.txt"


@pytest.mark.parametrize(
    "texts",
    [
        text(CHAT, "\n").map("@Begin\n{}\n%mor:".format),
        st.lists(conll, max_size=4).map("".join),
        text(TAGGED, " ") | st.text(max_size=20),
    ],
    ids=["chat", "conll", "tagged"],
)
@given(st.data())
def test_any_speech(path, texts, data):
    path.write_text(data.draw(texts), encoding="utf-8")
    with suppress(InputError):
        speech = read_tagged(path)
        assert "" not in speech.tokens["word"].tolist()
        read_verbs(speech)


@given(text(["n", "n:p", "Noun", "", ",", ",", "\n", "\n", '"', "\t", "^", "-"]))
def test_any_tag_table(path, body):
    path.write_text(f"tag,category\n{body}")
    with suppress(InputError):
        table = read_tag_table(path)
        assert category_of(body, table) in {"", *table.values()}


def test_conll_with_penn_tags_and_no_roles(path):
    path.write_text("# speaker = CHI\n" + row(1, "go ", " ", "VB") + row(2, "!", "!", "."))
    tokens = read_tagged(path).tokens
    assert tokens[["word", "lemma", "group"]].to_numpy().tolist() == [["go", "", "child"]]


def test_linked_folders_are_read_once(tmp_path):
    for name in ("corpus", "elsewhere"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.txt").write_text("a/DT dog/NN")
        (tmp_path / name / "loop").symlink_to(tmp_path / "corpus")
    (tmp_path / "corpus" / "more").symlink_to(tmp_path / "elsewhere")
    transcripts = read_tagged(tmp_path / "corpus").tokens["transcript"]
    assert list(transcripts.unique()) == ["a.txt", "more/a.txt"]
