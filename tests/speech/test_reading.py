import tarfile
import unicodedata
import warnings
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuglab import datasets
from wuglab.datasets import InputError, read_tagged
from wuglab.datasets.speech import category_of, read_tag_table, sources
from wuglab.datasets.speech.chat import parse_chat
from wuglab.datasets.speech.conll import parse_conll


def chat(*turns, age="2;03.04", child="Ann"):
    head = (
        f"@UTF8\n@Begin\n@Languages:\teng\n@Participants:\tCHI {child} Target_Child, MOT Mother,\n"
        f"\tSIS Sister\n@ID:\teng|c|CHI|{age}|female|||Target_Child|||\n"
        "@ID:\teng|c|MOT|30;|||| Mother|||\n"
    )
    body = "".join(f"*{main}\n" + (f"%mor:\t{mor}\n" if mor else "") for main, mor in turns)
    return f"{head}{body}@End\n"


def conll(*sentences):
    return "\n".join(
        "".join(
            "\t".join([str(number), *row.split(), "0", "dep", "_", "_"]) + "\n"
            for number, row in enumerate(sentence, start=1)
        )
        for sentence in sentences
    )


LOOK = ("MOT:\tlook here .", "v|look adv|here .")


def read(tmp_path, text, name="one.cha", **options):
    (tmp_path / name).write_bytes(text.encode())
    return read_tagged(tmp_path / name, **options)


def column(speech, name):
    return speech.tokens[name].tolist()


def test_chat_has_speakers_roles_and_ages(tmp_path):
    turns = (
        LOOK,
        ("CHI:\the goed [: went] [* +ed] .", "pro:sub|he v|go&PAST ."),
        ("SIS:\tno .", "co|no ."),
    )
    speech = read(tmp_path, chat(*turns))
    assert column(speech, "word") == ["look", "here", "he", "went", "no"]
    assert column(speech, "said") == ["look", "here", "he", "goed", "no"]
    assert column(speech, "group") == ["adult", "adult", "child", "child", "other"]
    assert column(speech, "role")[::2] == ["Mother", "Target_Child", "Sister"]
    assert speech.tokens.loc[3, ["tag", "lemma", "features"]].tolist() == ["v", "go", "PAST"]
    assert set(column(speech, "month")) == {27}
    assert speech.children == ["Ann"]
    assert not speech.skipped


ALIGNED = [
    ("<I want> [//] &-uh I [/] I need (.) it .", "pro|I v|need pro|it .", "I need it"),
    ("xxx (be)cause &=laughs doggie@c +...", "conj|because chi|doggie +...", "because doggie"),
    ("+< <big one> [>] [!] ? \x1510_20\x15", "adj|big pro|one ?", "big one"),
    ("I hafta [: have to] go .", "pro|I v|have inf|to v|go .", "I have to go"),
    ("<a <b c> [/] b> [//] now\n\tthen .", "adv|now\n\tadv|then .", "now then"),
]
SPLIT = [
    (
        "well , “hi” 0is ‡ it .",
        "co|well cm|cm bq|bq co|hi eq|eq 0cop|be beg|beg pro|it .",
        "well hi it",
    ),
    (
        "that's it , don't .",
        "pro|that~cop|be&3S pro|it cm|cm mod|do~neg|not .",
        "that 's it do n't",
    ),
    ("j'ai l'eau .", "pro:sub|je$v|avoir&PRES det:art|le$n|eau&f .", "j' ai l' eau"),
    ("j'ai .", "pron|je~verb|avoir-Fin .", "j' ai"),
    ("gonna no:w .", "part|go-PRESP~inf|to adv|now .", "gonna now"),
]


@pytest.mark.parametrize(("main", "mor", "words"), ALIGNED + SPLIT)
def test_main_tier_is_aligned_with_mor(tmp_path, main, mor, words):
    assert column(read(tmp_path, chat((f"MOT:\t{main}", mor))), "word") == words.split()


def test_chat_agrees_with_pylangacq(tmp_path):
    pylangacq = pytest.importorskip("pylangacq")
    speech = read(tmp_path, chat(*[(f"MOT:\t{main}", mor) for main, mor, _ in ALIGNED]))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tokens = pylangacq.read_chat(str(tmp_path / "one.cha"), strict=False).tokens()
    theirs = [(token.word, token.pos) for token in tokens if token.pos]
    assert list(zip(column(speech, "word"), column(speech, "tag"), strict=True)) == theirs


def test_mor_prefixes_compounds_and_glosses(tmp_path):
    mor = "un#v|tie-PAST n|+n|ice+n|cream-PL n|porte&f=door ."
    speech = read(tmp_path, chat(("MOT:\tuntied ice+creams porte .", mor)))
    assert column(speech, "lemma") == ["untie", "ice+cream", "porte"]
    assert column(speech, "features") == ["PAST", "PL", "f"]


def test_what_is_skipped_is_counted_with_its_place(tmp_path):
    turns = LOOK, ("MOT:\tone two .", "n|one ."), ("MOT:\tlost .", ""), ("MOT:\txxx .", "")
    (tmp_path / "a.cha").write_text(chat(*turns))
    (tmp_path / "b.cha").write_text(chat(("MOT:\thello .", "")))
    (tmp_path / "c.cha").write_bytes(b"\xff\xfe\x00")
    (tmp_path / "README").write_text("These are transcripts.")
    (tmp_path / ".hidden").write_text("x")
    speech = read_tagged(tmp_path)
    assert len(speech) == 2
    assert [skip[:3] for skip in speech.skipped] == [
        ("a.cha", 10, "utterance"),
        ("a.cha", 12, "utterance"),
        ("b.cha", None, "file"),
        ("c.cha", None, "file"),
        ("README", None, "file"),
    ]
    assert "Skipped 1 file: it has no %mor tier (b.cha)." in speech.notes
    assert "misaligned (a.cha, line 10)" in repr(speech)
    assert "misaligned" in speech._repr_html_()


def test_nothing_usable_is_an_error(tmp_path):
    with pytest.raises(InputError, match="nothing usable"):
        read_tagged(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        read_tagged(tmp_path / "missing")
    with pytest.raises(InputError, match=r"one\.cha: it has no %mor"):
        read(tmp_path, chat(("MOT:\thello .", "")))
    with pytest.raises(InputError, match=r"nothing usable.*no %mor"):
        read_tagged(tmp_path)
    for name in ("bad.zip", "bad.tar.xz"):
        with pytest.raises(InputError, match="archive"):
            read(tmp_path, "not one", name)


def test_saved_forms_of_a_file_are_equal(tmp_path):
    text = chat(("MOT:\tcafé .", "n|café ."), LOOK)
    messy = "\ufeff" + unicodedata.normalize("NFD", text).replace("\n", "\r\n\r\n").replace(
        "\r\n\r\n\t", "\r\n\t"
    )
    assert read(tmp_path, messy).checksum == read(tmp_path, text).checksum


def test_folders_and_archives_are_equal_and_in_natural_order(tmp_path, monkeypatch):
    folder = tmp_path / "Ann"
    folder.mkdir()
    for day, child in ((10, "Ann"), (2, "Annie"), (1, "")):
        (folder / f"day{day}.cha").write_text(chat(LOOK, age=f"1;{day}.", child=child))
    with (
        tarfile.open(tmp_path / "a.tar.gz", "w:gz") as tar,
        zipfile.ZipFile(tmp_path / "a.zip", "w") as zipped,
    ):
        for file in folder.iterdir():
            tar.add(file, f"Ann/{file.name}")
            zipped.write(file, f"../Ann/{file.name}")
    speech = read_tagged(folder)
    assert column(speech, "month")[::2] == [13, 14, 22]
    assert speech.children == ["Ann"]
    assert {read_tagged(tmp_path / name).checksum for name in ("a.tar.gz", "a.zip")} == {
        speech.checksum
    }
    monkeypatch.setattr(sources, "MAX_ARCHIVE_BYTES", 100)
    with pytest.raises(InputError, match="limit"):
        read_tagged(tmp_path / "a.zip")


def test_one_child_of_several(tmp_path):
    for name in ("Ann", "Bo"):
        (tmp_path / f"{name}.cha").write_text(chat(LOOK, child=name, age=""))
    speech = read_tagged(tmp_path)
    assert not speech.has_ages
    assert speech.summary()["adult_words"].to_dict() == {"Ann": 2, "Bo": 2}
    assert speech.checksum != speech.of_child("bo").checksum
    assert speech.of_child("bo").children == ["Bo"]
    with pytest.raises(InputError, match="Ann, Bo"):
        speech.of_child("Cy")


def test_conllu(tmp_path):
    text = (
        "# child_age = 27.5\n# speaker_role = Target_Child\n1-2\tdon't\t_\t_\t_\t_\t_\t_\t_\t_\n"
        + conll(["do do AUX VBP Tense=Pres", "n't not PART RB _", ". . PUNCT . _"])
        + "3.1\tgo\tgo\tVERB\t_\t_\t_\t_\t_\t_\n\n"
        + conll(["lost lose VERB _ _"])
        + "2 broken row\n\n"
        + conll(["null _ _ NN _"])
    )
    speech = read(tmp_path, text, "a.conllu")
    assert column(speech, "word") == ["do", "n't", "null"]
    assert column(speech, "tag") == ["AUX", "PART", "NN"]
    assert column(speech, "group") == ["child", "child", "adult"]
    assert set(column(speech, "month")) == {27}
    assert [skip.line for skip in speech.skipped] == [10]


def test_lemma_before_form_is_noticed(tmp_path):
    forms = ["sing", "sang", "sung", "sings"]
    swapped = conll([f"sing {form} VERB v _" for form in forms])
    speech = read(tmp_path, swapped, "a.conll.txt")
    assert column(speech, "word") == forms
    assert "lemma before the form" in speech.notes[0]
    assert column(read(tmp_path, swapped, "a.conll.txt", lemma_first=False), "lemma") == forms
    assert column(read(tmp_path, swapped, "a.conllu"), "lemma") == forms
    plain = read(tmp_path, conll([f"{form} sing VERB v _" for form in forms]), "b.conll")
    assert (column(plain, "word"), plain.notes) == (forms, [])


@pytest.mark.parametrize(
    "text",
    [
        "\tThe/at 1/2/cd ran/vbd-hl ,/, off/rp ./.\n\nGo/vb !/.",
        "The_DT 1/2_CD ran_VBD ,_, off_RP ._. Go_VB !_.",
        "A.1: The/DT 1/2/CD ran/VBD ,/, off/RP ./.\nB.2: Go/VB !/.",
    ],
)
def test_three_notations_of_tagged_text(tmp_path, text):
    speech = read(tmp_path, text, "a.txt")
    assert column(speech, "word") == ["The", "1/2", "ran", "off", "Go"]
    assert column(speech, "utterance") == [0, 0, 0, 0, 1]
    assert category_of(column(speech, "tag")[2]) == "verb"
    assert column(speech, "speaker")[-1] == ("B" if text.startswith("A.1") else "")


def test_a_word_with_no_tag_is_counted(tmp_path):
    speech = read(tmp_path, "a/DT b/NN c/NN\nd/NN oops e/NN", "a.txt")
    assert [skip[1:3] for skip in speech.skipped] == [(2, "word")]


@given(st.lists(st.text("<>[]:/ ab|~$#&-+@'\t", max_size=12), min_size=2, max_size=2))
def test_no_line_crashes_a_parser(lines):
    assert parse_chat(chat(LOOK, (f"MOT:\t{lines[0]}", lines[1])), "a").utterances
    assert parse_conll(conll(["a a X _ _"]) + "\n" + "\n".join(lines), "a").utterances


def test_tag_tables(tmp_path):
    table = tmp_path / "tags.csv"
    table.write_text("My tags\nTag;Category\nn;Thing\nn:prop;\n")
    tags = read_tag_table(table)
    assert [category_of(tag, tags) for tag in ("N", "n:pt", "n:prop", "v")] == ["thing"] * 2 + [
        ""
    ] * 2
    table.write_text("tag,category\nn,noun\nn,verb\n")
    with pytest.raises(InputError, match=r"line 3.*two categories"):
        read_tag_table(table)


def test_embedded_sample():
    speech = datasets.load("english-tagged")
    assert speech.tokens["transcript"].nunique() == 16
    assert len(speech) > 90_000
