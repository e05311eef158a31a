"""Lexicons, feature charts, judgements and the named studies."""

import hashlib
import io
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pandas as pd
import pytest

from wuglab import datasets
from wuglab.datasets import Inflections, InputError, read_inflections, read_judgements
from wuglab.datasets.inflections import read_chart, read_stems, studies
from wuglab.datasets.paradigms import DataWarning

NOUNS = Inflections(
    [
        ("hund", "hunde", 3, "", ("m",)),
        ("kuh", "kühe", 1, "", ("f",)),
        ("null", "nan", 2, "", ("",)),
    ],
    traits=["gender"],
)


@pytest.fixture
def write(tmp_path):
    def write(text, name="table.tsv"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "text",
    [
        "lemma\tform\tcount\tgender\nhund\thunde\t3\tm\nkuh\tkühe\t1\tf\nnull\tnan\t2\t\n",
        "\ufeffNouns\r\n\r\nSingular;Plural;Genus;Freq\r\nkuh;ku\u0308he;F;1\r\nhund;hunde;M;3\r\n"
        "null;nan;NA;2\r\n",
        "id,lemma,form,gender,count\n1,hund,hunde,m,2\n2,hund,hunde,m,1\n3,kuh,kühe,f,1\n"
        "4,null,nan,,2.0\n",
    ],
)
def test_tables_as_people_save_them(write, text):
    assert read_inflections(write(text)) == NOUNS


def test_a_data_frame_reads_back():
    assert read_inflections(NOUNS.to_frame()) == NOUNS
    assert read_inflections(NOUNS.to_frame(), traits=[]).traits == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lemma\tform\na\tb\n\tc\n", "line 3: this row has no lemma"),
        ("lemma\tform\tcount\na\tb\tmany\n", "line 2: the count 'many'"),
        ("lemma\tform\ttag\na\tb\tPL\nc\td\t\n", "line 3: this row has no tag"),
        (f"lemma\tform\n{'a' * 300}\tb\n", "line 2: .* over the limit"),
        ("lemma\tform\n", "there are no forms"),
        ("walk\twalked\n", "expected a header with lemma and form"),
    ],
)
def test_bad_tables_are_refused_with_their_line(write, text, message):
    with pytest.raises(InputError, match=message):
        read_inflections(write(text))


def test_rows_without_a_form_are_counted(write):
    with pytest.warns(DataWarning, match="left out 1 with no form, the first on line 3"):
        assert len(read_inflections(write("lemma\tform\na\tb\nc\t-\n"))) == 1


def test_spaces_separate_segments_but_not_the_words_of_a_phrase():
    assert Inflections({"w ʌ g": "w ʌ g d", "aɪ": "aɪ d", "g oʊ": "w ɛ n t"}).spaced
    assert not Inflections({"give up": "gave up", "take off": "took off"}).spaced


def test_paradigms_give_every_cell_or_the_cells_named(write):
    path = write("go\twent\tV;PST\ngo\tgone\tV.PTCP;PST\nsee\tsaw\tPST;V\nsee\tseen\tV.PTCP;PST\n")
    assert read_inflections(path).tags == ("V.PTCP;PST", "V;PST")
    assert read_inflections(path, cells="PST;V") == Inflections({"go": "went", "see": "saw"})
    pair = read_inflections(datasets.read_paradigms(path), cells=["V;PST", "V.PTCP;PST"])
    assert pair == Inflections({"went": "gone", "saw": "seen"})


def test_a_paralex_package_brings_its_sounds(write, tmp_path):
    tables = '[{"name": "forms", "path": "forms.csv"}, {"name": "sounds", "path": "sounds.csv"}]'
    write(f'{{"resources": {tables}}}', "x.package.json")
    write("lexeme,cell,phon_form\ncat,sg,k a\ncat,pl,k a s\n", "forms.csv")
    write("sound_id,syllabic\nk,0\na,1\n", "sounds.csv")
    lexicon = read_inflections(tmp_path, cells=["sg", "pl"])
    assert (lexicon.rows[0][:2], lexicon.spaced) == (("k a", "k a s"), True)
    assert lexicon.features["a"] == {"syllabic": "1"}
    with pytest.raises(InputError, match="name two cells of pl, sg"):
        read_inflections(tmp_path)


@pytest.mark.parametrize("separator", ["\t", ","])
def test_the_learners_own_files(write, separator):
    lines = (
        "Phonological Learner File\nMe\nMorphological categories:\n|Present|Past\nInput forms:\n"
    )
    lines += "go|wEnt|7924|go\nwIS|wISt|0\nTest forms:\nwVg\nend\n"
    write("ASCII\tSeg.\tvoice\tround\r\t\tvoi\trd\r103\tg\t1\t-1\r83\tS\t0\t-1\r", "verbs.fea")
    lexicon = read_inflections(write(lines.replace("|", separator), "verbs.in"))
    assert [row[:3] for row in lexicon] == [("go", "wEnt", 7924), ("wIS", "wISt", 1)]
    assert lexicon.features == {"g": {"voice": "1"}, "S": {"voice": "0"}}


def test_zero_is_no_value_only_beside_plus_and_minus(write):
    assert read_chart(write("\tvoice\thigh\nb\t+\t0\n")) == {"b": {"voice": "+"}}
    assert read_chart(write("Segment,voice,high\nb,1,0\n")) == {"b": {"voice": "1", "high": "0"}}
    with pytest.raises(InputError, match="line 3: 'b' is listed twice"):
        read_chart(write("segment,voice\nb,+\nb,-\n"))


def test_judgements_by_person_become_means_with_errors(write):
    rated = read_judgements(write("lemma,form,rating\nwug,wugs,7\nwug,wugs,5\nwug,wog,1\n"))
    assert rated["rating"].tolist() == [6, 1]
    assert rated["error"][0] == pytest.approx(1)
    pd.testing.assert_frame_equal(read_judgements(rated), rated)
    chosen = read_judgements(write("lemma,form,chosen\nwug,wugs,1\nwug,wugs,2\nwug,wog,1\n"))
    assert chosen["share"].tolist() == [0.75, 0.25]
    assert chosen["error"].tolist() == pytest.approx([0.25, 0.25])
    with pytest.raises(InputError, match="line 3: each row needs"):
        read_judgements(write("lemma,form,rating\nwug,wugs,7\nwug,wog,\n"))


def test_stems_are_a_list_or_a_table(write):
    assert read_stems(write("wug\nnull\n"))["lemma"].tolist() == ["wug", "null"]
    assert read_stems(write("Lemma;Gender\nbral;n\n")).loc[0].tolist() == ["bral", "n"]
    with pytest.raises(InputError, match="one stem on each line"):
        read_stems(write("bral,n\n"))


def test_the_embedded_english_pasts():
    pasts = {row[:2] for row in datasets.load("english-pasts")}
    assert {("s ɪ ŋ", "s æ ŋ"), ("ɹ i d", "ɹ ɛ d"), ("w ɑ n t", "w ɑ n t ə d")} <= pasts
    assert ("sing", "sang") in {row[:2] for row in datasets.load("english-pasts", spelling=True)}


SOURCES = {
    "judgements/sig21_deu": "m iːə n\tg ə m iː t\tV.PTCP;PST\t4.5\n",
    "judgements/sig21_deu_trials": "lemma\tform\tpast_rating\nmiːən\tgəmiːt\t4\nmiːən\tgəmiːt\t5\n",
    "lexicons/sig21_deu": "index\twordform1\twordform2\n1\tz eː ə n\tg ə z eː ə n\n",
    "judgements/ah03": "# A remark\nlemma_ipa\tpast_ipa\tlemma_type\tpast_type2\t"
    "mean_rating_phonotactic_adjusted\nt a k\tt a k t\tIOR\tRegulars\t6\n"
    "t a k\tt aɪ k\tIOR\tIrregulars\t3\nt a k\tt u k\tIOR\tIrregulars\t2\n"
    "z eɪ\tz eɪ d\tPeripheral\tRegulars\t5\n",
    "judgements/racz_hun": "string\tvariation\tresp1\tresp2\nagl\tlakok/lakom\t1\t3\n",
    "lexicons/racz_hun": "string\tvariation\tcategory\nes\tlakok/lakom\tlow\n",
    "judgements/mccurdy_study1_trials": "Q_Task,Q_Lemma,Q_PL_Form,Q_PL_Label\n"
    "rating,bral,brale,e\nrating,bral,bräle,umlaut_e\nproduction,bral,brale,e\n",
}


@pytest.fixture
def served(tmp_path, monkeypatch):
    """Made-up files in the sources' formats, on the loopback interface. Gives the requests."""
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

    for key, text in SOURCES.items():
        pin, data = studies.PINS[key], text.encode()
        if pin.path.endswith(".zip"):
            with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
                archive.writestr("german/german_wug.csv", data)
            data = packed.getvalue()
        (path := tmp_path / "site" / pin.repository / pin.path).parent.mkdir(0o777, True, True)
        path.write_bytes(data)
        monkeypatch.setitem(
            studies.PINS, key, pin._replace(sha256=hashlib.sha256(data).hexdigest())
        )
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "site")) as server:
        monkeypatch.setattr(
            studies, "URL", f"http://127.0.0.1:{server.server_port}/{{repository}}/{{path}}"
        )
        (thread := Thread(target=server.serve_forever, args=(0.01,))).start()
        yield requests
        server.shutdown()
        thread.join()


def test_a_study_is_downloaded_once(served, tmp_path):
    first, again = (datasets.load("wugs-german", folder=tmp_path / "kept") for _ in range(2))
    assert len(served) == 3
    assert first.checksum == again.checksum
    assert first.judgements.loc[0, ["lemma", "rating"]].tolist() == ["m iː ə n", 4.5]
    assert 0.2 < first.judgements.loc[0, "error"] < 0.5


def test_each_study_is_cut_to_what_is_scored(served, tmp_path):
    def judged(name, *columns):
        return datasets.load(name, folder=tmp_path).judgements[list(columns)].to_numpy().tolist()

    assert judged("wugs-albright-hayes", "form", "group") == [
        ["t ɑ k t", "regular"],
        ["t aɪ k", "irregular"],
    ]
    assert judged("wugs-hungarian", "form", "share") == [["agl1", 0.25], ["agl2", 0.75]]
    assert judged("wugs-german-plurals", "chosen", "group") == [[1, "-e"], [0, ""]]


def test_copies_in_a_folder_need_no_download(served, write, tmp_path):
    for key in ("judgements/racz_hun", "lexicons/racz_hun"):
        write(SOURCES[key], f"{key}.tsv")
    assert datasets.load("wugs-hungarian", folder=tmp_path).lexicon.rows[0].form == "es2"
    assert served == []
    write("other\tcolumns\n", "lexicons/racz_hun.tsv")
    with pytest.raises(InputError, match=r"racz_hun.tsv: is not a table with the columns"):
        datasets.load("wugs-hungarian", folder=tmp_path)
