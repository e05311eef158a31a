"""Faults that every reader of tables must treat alike."""

import io
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuglab import datasets
from wuglab.datasets.derivation.frequency_lists import parse_frequencies
from wuglab.datasets.files import write_text
from wuglab.datasets.paradigms import read_features
from wuglab.datasets.segmentations import read_gold
from wuglab.datasets.speech.tags import read_tag_table
from wuglab.datasets.wug_ratings import read_wug_ratings

SAMPLES = {
    read_tag_table: ("tag,category", "n,noun"),
    read_features: ("segment,voice", "p,0"),
    read_gold: ("word,stem,suffix", "used,use,ed"),
    read_wug_ratings: ("lemma,form,rating", "wug,wugged,6.5"),
    parse_frequencies: ("word,count", "goodness,3"),
    datasets.read_trees: ("tree,count", "(A good),3"),
    datasets.read_words: ("word,count", "walk,3"),
    datasets.read_paradigms: ("lexeme,base,past", "go,go,went"),
}
PIECES = [*"\n\n\t,,;|\"' -()\r\ufeff\u0301²٣%", "```", "---", "walk", "12", "1e99", "1,000", "NA"]
each_reader = pytest.mark.parametrize("read", SAMPLES, ids=lambda read: read.__name__)


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def write(content, name="table.csv"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return write


def content(result):
    table = result.to_frame() if hasattr(result, "to_frame") else result
    return table.to_dict() if hasattr(table, "to_dict") else table


@each_reader
def test_markdown_and_joined_files_read_like_clean_ones(read, write):
    header, row = SAMPLES[read]
    barred = [f"| {line.replace(',', ' | ')} |" for line in (header, row, row)]
    barred.insert(1, "|:---" * len(header.split(",")) + "|")
    clean = content(read(write(f"{header}\n{row}\n{row}\n")))
    assert content(read(write(f"```csv\n{header}\n{row}\n{row}\n```\n"))) == clean
    assert content(read(write("\n".join(barred)))) == clean
    assert content(read(write(f"\ufeff{header}\r\n{row}\r\n" * 2))) == clean


@each_reader
def test_a_spreadsheets_error_is_no_word(read, write):
    header, row = SAMPLES[read]
    with pytest.raises(datasets.InputError, match=r"line 3: has the spreadsheet error #NAME\?"):
        read(write(f"{header}\n{row}\n#NAME?,{row.partition(',')[2]}\n"))


@each_reader
@given(data=st.data())
def test_any_text_is_read_or_refused(read, write, data):
    cells = st.sampled_from([*PIECES, *SAMPLES[read], *SAMPLES[read][1].split(",")])
    start = data.draw(st.sampled_from(["", SAMPLES[read][0] + "\n", "\n".join(SAMPLES[read])]))
    with suppress(datasets.InputError):
        assert content(read(write(start + "".join(data.draw(st.lists(cells, max_size=12))))))


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["tree", "count"], ["(A good)", 3]):
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255))
def test_a_damaged_workbook_is_read_right_or_refused(write, place, flip):
    damaged = bytearray(workbook())
    damaged[int(place * len(damaged))] ^= flip
    with suppress(datasets.InputError):
        assert datasets.read_trees(write(damaged, "t.xlsx")) == datasets.Corpus({"(A good)": 3})


def test_a_missing_feature_is_no_value(write):
    assert read_features(write("segment,voice,nasal\np,NA,0\n")) == {"p": {"nasal": "0"}}


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_features, "segment,voice\n,+/-\np,0\n", "line 2: this row names no segment"),
        (read_features, "segment,voice\np,0\np,1\n", "line 3: 'p' is listed twice"),
        (parse_frequencies, "word,count,pos\ndog,3,名詞\n", "line 2: '名詞' is not a Universal"),
        (parse_frequencies, "word,count\n,3\n", "line 2: has a count but no word"),
        (parse_frequencies, "word,count\n", "holds no words"),
        (datasets.read_paradigms, "go\tgo\tV;PRS\ngo\t\twent\tV;PST\n", "line 2: the tags are in"),
    ],
)
def test_a_row_that_would_be_misread_is_refused(read, text, message, write):
    with pytest.raises(datasets.InputError, match=message):
        read(write(text))


@each_reader
def test_a_path_may_start_at_the_home_folder(read, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write_text("~/table.csv", "\n".join(SAMPLES[read]))
    assert content(read("~/table.csv")) == content(read(tmp_path / "table.csv"))
