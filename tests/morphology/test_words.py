import pickle

import openpyxl
import pytest

from wuglab.datasets import InputError, WordList, read_words

COUNTS = {"walk": 12, "null": 5, "café": 2}


@pytest.fixture
def read(tmp_path):
    def read(text, *arguments, **options):
        (path := tmp_path / "words.txt").write_bytes(text.encode())
        return read_words(path, *arguments, **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "walk\t12\nnull\t5\ncafé\t2\n",
        "walk 12\nnull 5\ncafe\u0301 2",
        "     12 walk\n      5 null\n      2 café\n",
        "\ufeffwalk;12\r\n;\r\nnull;5.0\r\ncafé;2\r\n",
        "My list\n\nRank,Word,Frequency\n1,Walk,10\n2,null,5\n3,café,2\n4,walk,2\n",
        "word count\nwalk 12\nnull 5\ncafé 2\n",
    ],
)
def test_counted_lists_as_people_save_them(read, text):
    words = read(text)
    assert words == COUNTS
    assert "counted list" in words.notes[0]


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in COUNTS.items():
        book.active.append(row)
    book.save(tmp_path / "words.xlsx")
    assert read_words(tmp_path / "words.xlsx") == COUNTS


def test_text_counts_and_reports_what_it_filters(read):
    words = read(
        'Chapter 1\n"Don’t walk," she said -- walk--or run - to a.b@c.org\nWalk on.\nAnd on\n'
    )
    assert (words["walk"], words["don't"], words["on"]) == (3, 1, 2)
    assert words.filtered == {"numbers": 1, "punctuation": 2, "with other signs": 1}
    assert "running text" in words.notes[0]
    assert "a.b@c.org" in words.notes[-1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no words"),
        ("... !\n", "holds no words, only 2 punctuation"),
        ("walk\t12\nrun\tmany\ngo\t3\n", "line 2: the count 'many'"),
        ("walk 12\nrun -1\ngo 3\n", "line 2: the count '-1'"),
        ("walk 12\nrun 1.5\ngo 3\n", "line 2: the count '1.5'"),
        ("walk,12\nrun\ngo,3\n", "line 2: expected a word and a count"),
        ("word,count\nwalk,0\n", "line 2: the count '0'"),
        ("word,count\nwalk,2\nrun,3\nTotal,5\n", "line 4: 'Total' adds up the other rows"),
        ('word,count\n",5\nwalk,3\n",1\ngo,7\n', "line 2: a quotation mark runs on"),
        ("word,count\n,3\n", "line 2: has a count but no word"),
        ("walk\tmany\nrun\tfew\n", "could be running text or a counted list"),
        ("walk 12 V\nrun 3 V\n", "could be running text or a counted list"),
        ("1 walk 12\n2 run 3\n", "could be running text or a counted list"),
        ("walk\nrun 3\ngo\n", "could be running text or a counted list"),
        ("w ɔ k\t3\nr ʌ n\t2\n", "could be running text or a counted list"),
        ("word\tcount\nw ɔ k\t3\n", "spaced"),
    ],
)
def test_bad_or_doubtful_files_are_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_given_format_is_obeyed(read):
    assert read("room 12\nroom 14\n", "text") == {"room": 2}
    assert read("room 12\nroom 14\n", "counts") == {"room": 26}


def test_transcriptions(read):
    assert read("D6 d%g\nd6 D6\n", "text", verbatim=True) == {"D6": 2, "d%g": 1, "d6": 1}
    assert read("tʃ ɪ p\ntʃ  ɪ p\n", spaced=True) == {"tʃ ɪ p": 2}
    assert read("tʃ ɪ p 3\ntʃ ɪ p s 2\n", spaced=True) == {"tʃ ɪ p": 3, "tʃ ɪ p s": 2}


def test_word_list_round_trips_and_ignores_order(tmp_path):
    words = WordList({"-ness": 1, **COUNTS})
    words.save(tmp_path / "saved.csv")
    assert read_words(tmp_path / "saved.csv", verbatim=True).checksum == words.checksum
    assert list(WordList(dict(reversed(list(words.items()))))) == list(words)
    assert pickle.loads(pickle.dumps(words)) == words


@pytest.mark.parametrize(
    "words", [{}, "a text", {"a": 0}, {"": 1}, {3: 1}, {"a b": 1}, ["a" * 101]]
)
def test_bad_word_lists(words):
    with pytest.raises(InputError):
        WordList(words)
