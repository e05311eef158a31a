"""Files that are easy to misread in silence, and others of the same kinds."""

from pathlib import Path

import pytest

from wuglab.datasets import InputError, read_tagged
from wuglab.datasets.speech import category_of
from wuglab.datasets.verbs import overregularizations, read_verbs

CASES = Path(__file__).with_name("cases")
LOOK = "*MOT:\tlook .\n%mor:\tverb|look-Fin-Imp-S .\n"
FELL = "1\tfell\tfall\tVERB\tVBD\t_\t0\troot\t_\t_\n\n"


@pytest.fixture
def read(tmp_path):
    def read_text(text, name="a.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_tagged(tmp_path / name)

    return read_text


def case(name):
    return (CASES / name).read_text(encoding="utf-8")


def rows(table, *columns):
    table = getattr(table, "tokens", table)
    return [" ".join(map(str, row)) for row in table[list(columns)].itertuples(index=False)]


def child_says(main, mor):
    return f"@Begin\n@Languages:\teng, spa\n{LOOK}*CHI:\t{main} .\n%mor:\t{mor} .\n"


def test_a_spelled_letter_leaves_the_verbs_alone():
    verbs = read_verbs(CASES / "letter.cha")
    assert rows(verbs, "lemma") == ["want", "draw", "draw"]
    assert rows(overregularizations(verbs), "said", "overregularized") == ["drawed True"]


def test_pauses_and_marks():
    assert rows(read_tagged(CASES / "pause.cha"), "word") == ["look", "it", "fell"]
    marks = read_tagged(CASES / "marks.cha")
    assert (rows(marks, "word"), marks.skipped) == (["look", "it", "fell", "oh", "look"], ())


def test_each_target_child_has_a_name_and_an_age(read, tmp_path):
    table = overregularizations(CASES / "two_targets.cha")
    assert rows(table, "said", "child", "month") == ["fell Pat 60.0", "falled Sam 30.0"]
    read(case("two_targets.cha"), "Pat/a.cha")
    assert read_tagged(tmp_path / "Pat").children == ["Pat", "Sam"]
    unnamed = case("two_targets.cha").replace(" Pat ", " ").replace(" Sam ", " ")
    assert rows(read(unnamed), "child", "month")[1:3] == ["a.txt 60.0", "SAM 30.0"]


def test_both_target_children_hear_the_adults(read):
    speech = read(case("two_targets.cha").replace("@End", LOOK))
    assert rows(speech, "word", "child", "month")[-1] == "look Pat 60.0"
    assert "at the age of Sam" in speech.notes[0]
    assert rows(speech.of_child("Sam"), "said", "child", "month") == [
        "it Sam 30.0", "falled Sam 30.0", "look Sam 30.0",
    ]  # fmt: skip


def test_transcripts_joined_in_one_file_keep_their_own_headers(read):
    second = case("pause.cha").replace("Pat", "Sam").replace("2;07.14", "")
    assert rows(read(case("pause.cha") + second), "child", "month")[2:4] == ["Pat 31.0", "Sam nan"]


def test_ages_from_dates_and_from_later_headers(read):
    head = "@Begin\n@Birth of CHI:\t28-JUN-2001\n@Date:\t27-JUN-2003\n"
    speech = read(f"{head}{LOOK}@Date:\t28-Jun-2003\n{LOOK}@Age of CHI:\t3;1.\n{LOOK}")
    assert rows(speech, "month") == ["23.0", "24.0", "37.0"]


def test_an_unreadable_age_is_reported(read):
    speech = read(case("pause.cha").replace("2;07.14", "2.7"))
    assert [skip[1:3] for skip in speech.skipped] == [(5, "age")]
    assert read(f"# child_age = 2y6m\n{FELL}").skipped[0][1:3] == (1, "age")


def test_speaker_age_is_the_childs_only_in_a_corpus_of_children(read):
    assert rows(read_tagged(CASES / "ages.conllu"), "child", "month") == ["Pat 30.0"] * 2
    assert not read(f"# speaker_role = interviewer\n# speaker_age = 45\n{FELL}").has_ages
    assert not read(f"# child_name = Pat\n# speaker_age = 31;02.\n{FELL}").has_ages


def test_an_age_does_not_pass_to_another_child_or_text(read):
    comments = ["# child_age = 30\n# child_name = Pat\n", "", "# child_name = Sam\n"]
    comments += ["# child_age = 20,5\n", "# newdoc id = b\n"]
    assert rows(read("".join(one + FELL for one in comments)), "child", "month") == [
        "Pat 30.0", "Pat 30.0", "Sam nan", "Sam 20.0", "Sam nan",
    ]  # fmt: skip


def test_conll_with_columns_of_its_own_is_refused(read):
    with pytest.raises(InputError, match="line 1: its columns must start with ID FORM LEMMA"):
        read(f"# global.columns = ID FORM UPOS LEMMA\n{FELL}")


def test_neologisms_and_compounds_are_errors():
    table = overregularizations(CASES / "neologism.cha")
    assert rows(table, "said", "overregularized") == ["broke False", "falled True", "falled True"]


@pytest.mark.parametrize(
    ("main", "mor", "found"),
    [
        ("goed@c", "chi|goed", "go PAST"),
        ("seed@n", "neo|seed", "see PAST"),
        ("seed", "verb|seed-Fin-Ind-Past-S1", "see PAST"),
        ("falled", "verb|falled-Fin-Ind-Past-S3", "fall PAST"),
        ("goed", "verb|goe-Fin-Ind-Past-S3", "go PAST"),
        ("comed", "verb|come-Fin-Ind-Pres-S3", "come PAST"),
        ("runned", "?|runned", "run PAST"),
        ("wented", "v|go-PAST", "go PAST"),
        ("is broked", "aux|be-Fin adj|broked", "break PART"),
        ("feeled [: felt]", "n|felt", "feel PAST"),
        ("goed [: goes]", "v|go-3S", "go PAST"),
        ("goed [: has gone]", "aux|have&3S part|go&PASTP", "go PART"),
        ("goed [:: went]", "x|goed", "go PAST"),
        ("falled_down@n", "neo|falled_down", "fall PAST"),
        ("go-ed [: went]", "v|go&PAST", "go PAST"),
        ("flied", "v|fly-PAST", "fly PAST"),
        ("shined", "v|shine-PAST", None),
        ("seed", "n|seed", None),
        ("sawed", "verb|saw-Fin-Ind-Past-S1", None),
        ("taked [: talked]", "v|talk-PAST", None),
        ("goed@q", "meta|goed", None),
        ("Sayed", "n:prop|Sayed", None),
        ("putted@n", "neo|putted", None),
    ],
)
def test_errors_are_found_whatever_their_tags(read, main, mor, found):
    table = overregularizations(read(child_says(main, mor)))
    assert rows(table, "lemma", "slot", "overregularized") == ([f"{found} True"] if found else [])


@pytest.mark.parametrize(
    ("main", "mor", "verb"),
    [
        ("go", "verb|go-Fin-Ind-Pres-S3", "go BARE"),
        ("fell", "verb|fell-Fin-Ind-Past-S3", "fall PAST"),
        ("going", "part|go-PROG", "go PROG"),
        ("gone", "part|go&PERF", "go PART"),
        ("wugs", "verb|wug-Inf", "wug 3SG"),
    ],
)
def test_the_form_settles_the_slot(read, main, mor, verb):
    assert rows(read_verbs(read(child_says(main, mor))), "lemma", "slot")[1:] == [verb]


def test_other_languages_have_no_english_verbs(read, tmp_path):
    with pytest.raises(InputError, match=r"no English verbs.*not English"):
        read_verbs(CASES / "german.conllu")
    infinitive = "1\tlachen\tlachen\tVERB\t_\tVerbForm=Inf\t0\troot\t_\t_\n\n"
    with pytest.raises(InputError, match="no English verbs"):
        read_verbs(read(infinitive, "both/de.conllu"))
    read(case("german.conllu") + infinitive, "both/de.conllu")
    read(FELL * 9, "both/en.conllu")
    verbs = read_verbs(tmp_path / "both")
    assert set(verbs.tokens["lemma"]) == {"fall"}
    assert "3 verb tokens of speech that is not English" in verbs.notes[0]


def test_a_bilingual_transcript_gives_its_english_verbs(read):
    for main in ("[- spa] comer", "comer@s", "comer@s:spa"):
        assert rows(read_verbs(read(child_says(main, "verb|comer-Inf"))), "lemma") == ["look"]
    assert rows(read_verbs(read(child_says("wug", "verb|wug-Inf"))), "lemma") == ["look", "wug"]


@pytest.mark.parametrize(
    "text",
    [
        case("chunks.pos"),
        "*x* A notice *x*\n======\nSpeakerA1/SYM ./.\n\n"
        + case("chunks.pos").replace("\n", "\n\n"),
        "[NP the/DT cat/NN ] [VP sat/VBD ] on/IN [a/DT mat/NN] ./.",
    ],
)
def test_chunks_are_one_sentence(read, text):
    speech = read(text)
    assert rows(speech, "word") == ["the", "cat", "sat", "on", "a", "mat"]
    assert (set(speech.tokens["utterance"]), speech.skipped) == ({0}, ())


@pytest.mark.parametrize(
    "text",
    [
        case("word_tag_lemma.txt"),
        "The/DT/the dog/NN/dog walked/VBD/walk ././.",
        "The/the/DT dog/dog/NN walked/walk/VBD",
    ],
)
def test_a_lemma_is_not_a_tag(read, text):
    assert rows(read(text), "word", "tag", "lemma") == [
        "The DT the",
        "dog NN dog",
        "walked VBD walk",
    ]


def test_fields_that_cannot_be_told_apart_are_refused(read):
    for text in ("The_DT_B dog_NN_I", "The/DT/the/B dog/NN/dog/I"):
        with pytest.raises(InputError, match="which part of 'The"):
            read(text)


def test_claws_and_other_tags_with_digits(read):
    speech = read_tagged(CASES / "claws.txt")
    assert (rows(speech, "word", "tag")[5:7], speech.skipped) == (["up II21", "to II22"], ())
    categories = list(map(category_of, speech.tokens["tag"]))
    assert categories == ["function", "noun", "verb", "adverb", *["function"] * 4]
    assert rows(read_verbs(speech), "lemma", "slot") == ["walk PAST"]
    tags = ["NCMS000", "NN.UTR.SIN", "NNIS1-----A----", "名詞", "VV0%"]
    assert rows(read(" ".join(f"a/{tag}" for tag in tags)), "tag") == tags
