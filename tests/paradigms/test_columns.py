"""The same regular plurals in many tables give the same paradigms, or advice that does."""

import pytest
from advice import keywords

from wuglab.datasets import InputError, Paradigms, read_paradigms
from wuglab.datasets.paradigms import DataWarning, read_features

STEMS = [
    "kutit",
    "tonot",
    "metot",
    "pomut",
    "podet",
    "tipat",
    "pupot",
    "boput",
    "bonut",
    "bibet",
    "nipot",
    "lasuk",
]
MEANINGS = [
    "dog",
    "house",
    "water",
    "stone",
    "tree",
    "bird",
    "fire",
    "moon",
    "river",
    "hand",
    "salt",
    "road",
]
NOUNS = Paradigms({stem: {"sg": stem, "pl": f"{stem}s"} for stem in STEMS})


def wide(header, row):
    rows = (
        row.format(w=w, n=n, big=n * 37 % 11 * 50, gloss=MEANINGS[n], kind="mf"[n % 2])
        for n, w in enumerate(STEMS)
    )
    return "\n".join([header, *rows]) + "\n"


def long(header, row="{w},{cell},{form}"):
    rows = (row.format(w=w, cell=c, form=f, spaced=" ".join(f)) for _, w, c, f in NOUNS.entries())
    return "\n".join([header, *rows]) + "\n"


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "x.csv").write_text(text, encoding="utf-8")
        return read_paradigms(tmp_path / "x.csv", **options)

    return read


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (wide("lexeme,sg,pl", "{w},{w},{w}s"), "'lexeme', 'sg' + 'pl' as cells."),
        (wide("lexeme,freq,sg,pl", "{w},{big},{w},{w}s"), "not used: 'freq'"),
        (wide("lexeme,Zipf,sg,pl", "{w},{n}.5,{w},{w}s"), "not used: 'Zipf'"),
        (wide("lexeme,gender,sg,pl,Meaning", "{w},{kind},{w},{w}s,{gloss}"), "'gender', 'Meaning'"),
        (wide("Unnamed: 0,lexeme,sg,pl", "{n},{w},{w},{w}s"), "not used: 'Unnamed: 0'"),
        (wide("Unnamed: 0,sg,pl", "{w},{w},{w}s"), "'Unnamed: 0' as lexeme"),
        (long("lexeme,cell,phon_form"), "Each letter is a segment"),
        (long("lemma,inflection,surface"), "'inflection' as cell, 'surface' as form"),
        (long("Lemma,Word,Tag", "{w},{form},{cell}"), "'Word' as form"),
    ],
    ids=range(9),
)
def test_the_same_plurals_with_the_columns_named(read, text, said):
    found = read(text)
    assert found == NOUNS
    assert said in " ".join(found.notes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (wide("lexeme,Genus,sg,pl", "{w},{kind},{w},{w}s"), "'Genus' are unlike"),
        (wide("lexeme,sg,pl,sens", "{w},{w},{w}s,{gloss}"), "'sens' are unlike"),
        (long("lemma,Numerus,Wortform"), "looks like a long table"),
        (long("lemma,number,form"), "no column named cell"),
        (long("lemma,cell,shape"), "no column named form"),
        (long("Wort,Zelle,Gestalt"), "not a table of paradigms"),
        (long(""), "not a table of paradigms"),
    ],
    ids=range(7),
)
def test_a_doubtful_table_is_refused_with_advice_that_works(read, text, cause):
    with pytest.raises(InputError, match=cause) as error:
        read(text)
    assert read(text, **keywords(error.value)[0]) == NOUNS


def test_the_user_may_insist_on_a_cell(read):
    text = wide("lexeme,sg,pl,other", "{w},{w},{w}s,{gloss}")
    with pytest.raises(InputError) as error:
        read(text)
    assert read(text, **keywords(error.value)[1]).cells() == ["other", "pl", "sg"]
    assert read(wide("sg,pl", "{w},{w}s"), columns="cells=sg+pl") == NOUNS


@pytest.mark.parametrize(
    "text",
    [
        wide("lemma,case,sg,pl", "{w},nom,{w},{w}s\n{w},gen,{w}a,{w}sa"),
        long("lemma,case,number,form", "{w},nom,{cell},{form}\n{w},gen,{cell},{form}a"),
    ],
    ids=range(2),
)
def test_a_cell_named_in_several_columns(read, text):
    with pytest.raises(InputError) as error:
        read(text)
    assert dict(read(text, **keywords(error.value)[0]).paradigm("kutit")) == {
        "nom.sg": ("kutit",),
        "nom.pl": ("kutits",),
        "gen.sg": ("kutita",),
        "gen.pl": ("kutitsa",),
    }


def test_irregular_forms_are_cells(read):
    verbs = "be was,go went,do did,have had,see saw,eat ate,buy bought,think thought,sing sang"
    rows = [f"{v.split()[0]},{v.replace(' ', ',')}" for v in f"{verbs},take took".split(",")]
    assert read("\n".join(["lexeme,base,past", *rows])).cells() == ["base", "past"]


@pytest.mark.filterwarnings("ignore::wuglab.datasets.paradigms.DataWarning")
@pytest.mark.parametrize(("quote", "gap"), [('"', "NA"), ("", "NA"), ("", "nan"), ("", "NULL")])
def test_a_missing_value_is_no_form(read, quote, gap):
    text = wide('"lexeme","sg","pl"', '"{w}","{w}","{w}s"') + '"nan","nan","nans"\n'
    for stem in STEMS[:3]:
        text = text.replace(f'"{stem}s"', gap)
    found = read(text.replace('"', quote))
    assert [stem for stem in STEMS if "pl" not in found.paradigm(stem)] == STEMS[:3]
    assert found.paradigm("nan")["sg"] == ("nan",)


def test_na_may_be_a_word(read):
    with pytest.warns(DataWarning, match="1 entry with NA for a form, the first on line 4"):
        found = read("lexeme,sg,pl\nsodium,NA,NAs\nno,nan,nun\nmilk,milk,NA\n")
    assert (found.paradigm("sodium")["sg"], found.paradigm("no")["sg"]) == (("NA",), ("nan",))


def test_spaces_in_phonemic_forms(read):
    header = "lexeme,cell,phon_form"
    assert read(long(header, "{w},{cell},{spaced}")).spaced
    assert not read(long(header, "{w},{cell},will {form}")).spaced
    with pytest.raises(InputError, match="50% of the forms") as error:
        read(mixed := long(header, "{w},{cell},{spaced}\n{w}2,{cell},{form}"))
    assert [read(mixed, **options).spaced for options in keywords(error.value)] == [True, False]
    with pytest.raises(InputError, match="no form holds a space") as error:
        read(long(header), spaced=True)
    assert read(long(header), **keywords(error.value)[0]) == NOUNS


@pytest.mark.parametrize(
    "columns", ["cells=sg+dual", "lexeme=9", "form=2,cells=3", "sg", "cells=+"]
)
def test_bad_columns_are_refused(read, columns):
    with pytest.raises(InputError, match=r"column|not both"):
        read(wide("lexeme,sg,pl", "{w},{w},{w}s"), columns=columns)


def test_features_name_their_columns(tmp_path):
    (tmp_path / "f.csv").write_text("sound,label,voice\np,stop,1.0E+0\n")
    assert read_features(tmp_path / "f.csv") == {"p": {"voice": "1"}}
    assert read_features(tmp_path / "f.csv").notes == (
        "Columns used in f.csv: 'sound' as segment, 'voice' as features; not used: 'label'.",
    )
