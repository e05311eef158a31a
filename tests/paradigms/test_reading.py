import hashlib
import json
import lzma
import shutil
import threading
import unicodedata
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import openpyxl
import pytest

from wuglab import datasets
from wuglab.datasets import InputError, Paradigms, read_paradigms
from wuglab.datasets.named import unimorph
from wuglab.datasets.paradigms import DataWarning, find_paradigm_files, split_segments

NOUNS = {
    "null": {"N;PL": ["nulls", "null sets"], "N;SG": "null"},
    "café": {"N;PL": "cafés", "N;SG": "café"},
}
ROWS = [(lexeme, form, cell) for _, lexeme, cell, form in Paradigms(NOUNS).entries()]
UNIMORPH = "".join("\t".join(row) + "\n" for row in ROWS)


def read(tmp_path, text, name="x.tsv", **options):
    (tmp_path / name).write_bytes(text.encode())
    return read_paradigms(tmp_path / name, **options)


@pytest.mark.parametrize(
    "text",
    [
        UNIMORPH,
        "\ufeff" + UNIMORPH.replace("\n", "\r\n\r\n") * 2,
        UNIMORPH.replace("N;PL", "PL;N", 1),
        UNIMORPH.replace("N;PL", "n;pl", 1),
        "Nouns\n" + unicodedata.normalize("NFD", UNIMORPH),
        UNIMORPH.replace("\n", "\tsome|segmentation\n"),
        "Lemma,Form,Tags\n" + UNIMORPH.replace("\t", ","),
        "My nouns\nCell;Lexeme;Form\n" + "".join(f'"{c}";{x};{f}\n' for x, f, c in ROWS),
        "lexeme,N;SG,PL;N\nnull,null,nulls; null sets\ncafé,café,cafés\n",
        ",N;SG,N;PL\nnull,null,nulls\nnull,,null sets\ncafé,café,cafés\n",
    ],
)
def test_layouts_and_quirks_give_the_same_paradigms(tmp_path, text):
    found = read(tmp_path, text)
    assert found == Paradigms(NOUNS, pos="N")
    assert found.checksum == Paradigms(NOUNS, pos="noun").checksum


def test_compressed_files_and_workbooks(tmp_path):
    (tmp_path / "abc.tsv.xz").write_bytes(lzma.compress(UNIMORPH.encode()))
    book = openpyxl.Workbook()
    for row in [("lexeme", "form", "cell"), *ROWS]:
        book.active.append(row)
    book.save(tmp_path / "abc.xlsx")
    packed = read_paradigms(tmp_path / "abc.tsv.xz")
    assert (packed.name, packed) == ("abc", read_paradigms(tmp_path / "abc.xlsx"))
    assert list(find_paradigm_files(tmp_path)) == ["abc.tsv.xz", "abc.xlsx"]


def test_unimorph_tags_and_gaps(tmp_path):
    text = (
        "a\tab\t2;IMP;V\na\tac\tV;NOM(FEM;3,SG)\na\tad\tNOM(SG,3,FEM);V\na\tae\tPST;V.PTCP\n"
        "a\t--\tV;PST\nb\tba\tN;SG\nb\tbe\tPSS1P\nc\td\te\n"
    )
    with pytest.warns(DataWarning):
        found = read(tmp_path, text)
    assert dict(found.paradigm("a", "V")) == {
        "V;2;IMP": ("ab",),
        "V;NOM(3,FEM,SG)": ("ac", "ad"),
        "V.PTCP;PST": ("ae",),
    }
    assert found.cells("N") == ["N;SG", "PSS1P"]
    assert found.notes == (
        "x.tsv: left out 1 entry with no form, the first on line 5",
        "x.tsv: left out 1 entry with no part of speech, the first on line 8",
    )


def test_plain_names_of_cells(tmp_path):
    assert read(tmp_path, "lexeme,M,N,Remarks\nbon,bonus,bonum,checked\n").cells() == ["M", "N"]
    assert read(tmp_path, "lexeme,cell,form\na,sg,a\nb,SG,b\nc,sg,c\nd,sg.,d\n").cells() == ["sg"]


def test_a_segment_is_a_grapheme_cluster():
    assert split_segments("ко́т הִבְ") == ("к", "о́", "т", " ", "הִ", "בְ")


@pytest.mark.parametrize(("table", "packing"), [("forms", "zip"), ("paradigms", "xztar")])
def test_paralex(tmp_path, tmp_path_factory, table, packing):
    files = {
        table: "form_id,lexeme,cell,phon_form,orth_form\n1,a,sg,t͡s a,ca\n2,a,pl,#DEF#,#DEF#\n",
        "lexemes": "lexeme_id,POS\na,noun\n",
        "sounds": "sound_id,label,voice\nt͡s,affricate,0\na,vowel,1\n",
    }
    for name, text in files.items():
        (tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")
    resources = [{"name": name, "path": f"{name}.csv"} for name in files]
    (tmp_path / "x.package.json").write_text(json.dumps({"resources": resources}))
    with pytest.warns(DataWarning, match="no form"):
        sounds, letters = read_paradigms(tmp_path), read_paradigms(tmp_path, column="orth_form")
    assert (sounds.entries(), sounds.spaced) == ([("N", "a", "sg", "t͡s a")], True)
    assert (letters.entries(), letters.spaced) == ([("N", "a", "sg", "ca")], False)
    assert sounds.features == {"t͡s": {"voice": "0"}, "a": {"voice": "1"}}
    assert list(find_paradigm_files(tmp_path).values()) == [tmp_path]
    archive = shutil.make_archive(tmp_path_factory.mktemp("packed") / "x", packing, tmp_path)
    with pytest.warns(DataWarning):
        assert read_paradigms(archive) == sounds


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("x.tsv", "", "not a table of paradigms"),
        ("x.tsv", "a\tab\tN;SG\na\tac\n", "line 2: expected a lemma, a form and tags"),
        ("x.tsv", "a\tab\tN;SG\n\tac\tN;PL\n", "line 2: this row has no lexeme"),
        ("x.tsv", f"a\t{'a' * 300}\tN;SG\n", "line 1: .* limit of 200 segments"),
        ("x.csv", "a;ab;N;SG\n", "line 1: the tags run over"),
        ("x.csv", "lexeme,cell,shape\na,sg,a\n", "line 1: has no column named form"),
        ("x.csv", "lexeme,sg,sg\na,a,b\n", "two columns are named 'sg'"),
        ("x.csv", "lexeme,sg,pl\n", "there are no forms"),
        ("x.json", '{"resources": [{"name": "forms", "path": "../y"}]}', "outside its folder"),
        ("x.zip", "not an archive", "cannot be unpacked"),
        ("x.json", "[1]", "not a Paralex descriptor"),
    ],
)
def test_bad_files(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message) as caught:
        read(tmp_path, text, name)
    assert name in str(caught.value)


def test_a_language_is_downloaded_and_checked(tmp_path, monkeypatch):
    assert all(len(c) == 40 and len(s) == 64 for c, s in unimorph.languages().values())
    (tmp_path / "toy").write_bytes(UNIMORPH.encode())
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(unimorph, "URL", f"http://127.0.0.1:{server.server_port}/{{language}}")
    pins = {"toy": ("", hashlib.sha256(UNIMORPH.encode()).hexdigest())}
    monkeypatch.setattr(unimorph, "languages", lambda: pins)
    load = partial(datasets.load, "unimorph", folder=tmp_path / "cache")
    try:
        assert load(language="toy") == Paradigms(NOUNS, pos="N")
        pins["toy"] = ("", "0" * 64)
        with pytest.raises(InputError, match="could not fetch"):
            load(language="toy")
    finally:
        server.shutdown()
        server.server_close()
    with pytest.raises(InputError, match="'xyz'"):
        load(language="xyz")


def test_wide_tables_with_other_columns_and_gaps(tmp_path):
    glossed = read(tmp_path, "lexeme,gloss,V;NFIN,V;PST\ngå,walk,gå,gikk\n")
    assert dict(glossed.paradigm("gå")) == {"V;NFIN": ("gå",), "V;PST": ("gikk",)}
    assert read(tmp_path, "lexeme,verb,noun\nact,act,action\n").cells() == ["noun", "verb"]
    with pytest.warns(DataWarning, match="no form"):
        assert read(tmp_path, "lexeme,sg,pl\nmilk,milk,n/a\n").cells() == ["sg"]


def test_other_things_than_paradigms_are_refused():
    for forms in ({"cat": "cats"}, Paradigms(NOUNS).to_frame()):
        with pytest.raises(InputError):
            Paradigms(forms)
