"""Lists of words in other people's layouts, and the signs that stand inside words."""

import pytest
from advice import keywords

from wuglab.datasets import InputError, WordList, read_words
from wuglab.datasets.segmentations import read_gold

WALKS = {"walk": 40, "walked": 12}


@pytest.fixture
def write(tmp_path):
    def write(text, name="words.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "Word\tFREQcount\tCDcount\nwalk\t40\t9\nwalked\t12\t5\n",
            "'FREQcount' as count; not used",
        ),
        ("1\twalk\t40\n2\twalked\t12\n", "column 2 as word, column 3 as count"),
        ("k\tf\ttype\n1\t40\twalk\n2\t12\twalked\n", "'type' as word, 'f' as count"),
        ("k f type\n1 40 walk\n2 12 walked\n", "'type' as word, 'f' as count"),
        ('"word" "n"\n"1" "walk" 40\n"2" "walked" 12\n', "'word', 'n' as count"),
        ("lemma,Word Form,N,Freq.\nwalk,walk,3,40\nwalk,walked,1,12\n", "'Word Form' as word"),
        ("word,type,count,frequency\nwalk,V,40,0.77\nwalked,V,12,0.23\n", "'type', 'frequency'"),
        ("verb;count\nwalk;40\nwalked;12\n", "'verb' as word"),
        ("WALK 40 W AO1 K\nWALKED 12 W AO1 K T\n", "column 1 as word, column 2 as count"),
    ],
)
@pytest.mark.parametrize("format", [None, "counts"])
def test_published_layouts(write, text, said, format):
    words = read_words(write(text), format)
    assert words == WALKS
    assert said in words.notes[1]


def test_linguisticas_dictionary(write):
    path = write("# counts\nWALKED 40 w ɔ k t\nWALKS 12 wɔks\nTALKED 30\n", "words.dx1")
    assert read_words(path) == {"walked": 40, "talked": 30, "walks": 12}


def test_a_column_of_types_is_not_the_words(write):
    path = write("lemma,type,count\nwalk,regular,3\nsing,irregular,4\njump,regular,2\n")
    assert read_words(path) == {"walk": 3, "sing": 4, "jump": 2}


@pytest.mark.parametrize(
    "text",
    [
        "verb,type,count\nwalk,regular,40\nwalked,regular,12\n",
        "verb,form,count\nwalk,any,40\nwalked,any,12\n",
        "Word\tSeen\tFilms\nwalk\t40\t9\nwalked\t12\t5\n",
        "word,freq,tokens\nwalk,40,9\nwalked,12,5\n",
        "Wort;Anzahl\nwalk;40\nwalked;12\n",
        "Wort Anzahl\nwalk 40\nwalked 12\n",
        "My list\nwalk,40\nwalked,12\n",
        "walk,40,9\nwalked,12,5\n",
        "walk\tV\t40\nwalked\tV\t12\n",
        "walk 40 V\nwalked 12 V\n",
        "1 walk 40\n2 walked 12\n",
        "walk 40 wo o k k\nwalked 12 wo o k k t\n",
        "40 walk wo o k k\n12 walked wo o k k t\n",
    ],
)
def test_a_doubtful_table_is_refused_with_advice_that_works(write, text):
    with pytest.raises(InputError) as error:
        read_words(write(text))
    advice = keywords(error.value)
    assert read_words(write(text), **next(a for a in advice if "columns" in a)) == WALKS
    for options in advice:
        assert read_words(write(text), **options)


def test_row_numbers_are_not_counts(write):
    path = write("1\twalk\n2\tsing\n3\tjump\n")
    with pytest.raises(InputError, match="row numbers or counts") as error:
        read_words(path)
    counted, tokens = (read_words(path, **options) for options in keywords(error.value))
    assert (counted.n_tokens, tokens.n_tokens) == (6, 3)
    assert read_words(write("1 walk\n2 sing\n3 walk\n")) == {"walk": 2, "sing": 1}
    for numbers in (["1.0E+0", "2", "3"], [2, 5, 6, 9], [1, 2, 3, 1, 2, 3]):
        with pytest.raises(InputError, match="row numbers or counts"):
            read_words(
                write("".join(f"{n}\t{w}\n" for n, w in zip(numbers, "abcdef", strict=False)))
            )


@pytest.mark.parametrize("text", ["word\nwalk\nsing\nwalk\n", ",word\n0,walk\n1,sing\n2,walk\n"])
def test_a_heading_is_no_word(write, text):
    assert read_words(write(text, "words.csv")) == {"walk": 2, "sing": 1}


@pytest.mark.parametrize(
    "text",
    [
        "The word count is low, and the type, form and count vary.\nSo it goes on and on.\n",
        "1 In the first verse we walk on.\n2 In the second verse we sing too.\n",
    ],
)
def test_prose_is_still_text(write, text):
    assert "running text" in read_words(write(text)).notes[0]


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("col·lecció", "col·lecció"),
        ("צה״ל", "צה״ל"),
        ('צה"ל', "צה״ל"),
        ("ג׳ירפה", "ג׳ירפה"),
        ("וכו׳", "וכו׳"),
        ("בית־ספר", "בית־ספר"),
        ("walk\u00aded", "walked"),
        ("wa\u200elked\u200f", "walked"),
        ("jump\u2010ed", "jump-ed"),
        ("o‘zbek", "o'zbek"),
        ("ինչո՞ւ", "ինչո՞ւ"),
    ],
)
def test_signs_inside_words(write, typed, word):
    assert WordList.from_text(f"“{typed}”, {typed}·") == {word: 2}
    assert read_words(write(f"({typed}) {typed}.")) == {word: 2}
    assert read_words(write(f"word\tcount\n{typed}\t2\n")) == {word: 2}


@pytest.mark.parametrize("quote", ['"', ""])
def test_rs_na_is_no_suffix(write, quote):
    text = '"word","stem","suffix"\n"use","use",NA\n"using","use","ing"\n"DNA","D","NA"\n'
    gold = read_gold(write(text.replace('"', quote)))
    assert gold == {"use": {("use", "")}, "using": {("use", "ing")}, "DNA": {("D", "NA")}}
    assert gold.notes == ("Columns used in words.txt: 'word', 'stem', 'suffix'.",)


def test_a_proper_name_outranks_an_alias(write):
    gold = read_gold(write("word,lemma,stem,suffix\nused,USE,use,ed\n"))
    assert gold == {"used": {("use", "ed")}}
    assert "not used: 'lemma'" in gold.notes[0]
