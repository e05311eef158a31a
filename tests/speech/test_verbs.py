import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuglab import datasets
from wuglab.datasets import InputError, Speech
from wuglab.datasets.speech import Transcript, Utterance, Word
from wuglab.datasets.verbs import (
    PAST_SLOTS,
    SLOTS,
    inflection_class,
    is_regular,
    known_verbs,
    overregularizations,
    read_verbs,
    verb_parts,
    verb_tree,
)


def speech(*utterances):
    """Each utterance is a role, a month, and words as word/tag/lemma/features/said."""
    said = [
        Utterance([Word(*word.split("/")) for word in words.split()], "", role, "Ann", month)
        for role, month, words in utterances
    ]
    return Speech([Transcript(f"t{number}", [one]) for number, one in enumerate(said)])


def parts(words):
    tokens = read_verbs(speech(("Mother", 20, words))).tokens
    return [" ".join(verb_parts(tree)) for tree in tokens["tree"]]


@pytest.mark.parametrize(
    ("slot", "name", "pairs"),
    [
        ("PAST", "ed", "carry:carried stop:stopped like:liked panic:panicked pay:paid"),
        ("PAST", "i>a", "sing:sang ring:rang begin:began sit:sat"),
        ("PAST", "0", "put:put cut:cut"),
        ("PAST", "ee>e+t", "keep:kept feel:felt"),
        ("PAST", "ee>e", "feed:fed meet:met"),
        ("PAST", ">ought", "bring:brought teach:taught"),
        ("PAST", "d>t", "bend:bent build:built"),
        ("PAST", "go>went", "go:went undergo:underwent"),
        ("PAST", "ay>ai+d", "say:said"),
        ("PART", "+n", "eat:eaten take:taken know:known go:gone"),
        ("PART", "ea>o+n", "break:broken wear:worn"),
        ("PROG", "ing", "lie:lying run:running"),
    ],
)
def test_classes(slot, name, pairs):
    for lemma, form in (pair.split(":") for pair in pairs.split()):
        assert inflection_class(lemma, slot, form) == name


@given(
    st.text("abdeintuy", min_size=1, max_size=6),
    st.sampled_from(SLOTS),
    st.text("adeint", min_size=1, max_size=6),
)
def test_any_verb_has_a_tree(lemma, slot, form):
    assert verb_parts(str(verb_tree(lemma, slot, form)))[:2] == (lemma, slot)
    assert verb_tree(lemma, slot, lemma + "ed") == verb_tree(lemma, slot)
    assert is_regular(verb_tree(lemma, slot))


def test_bad_verbs_are_refused():
    for call in (
        lambda: verb_tree("go", "FUTURE"),
        lambda: verb_tree("", "PAST"),
        lambda: verb_parts("(N dog)"),
    ):
        with pytest.raises(InputError):
            call()


@pytest.mark.parametrize(
    "words",
    [
        "sing/v/sing sings/v/sing/3S singing/part/sing/PRESP sang/v/sing/PAST sung/part/sing/PASTP "
        "is/cop/be/3S can/mod/can",
        "sing/VERB/sing/Inf|S sings/VERB/sing/Fin|Pres|S3 singing/VERB/sing/Part|Pres "
        "sang/VERB/sing/Fin|Past|S3 sung/VERB/sing/Part|Past not/PART/not",
        "sing/VERB/sing/Number=Plur|Person=3 sings/VERB/sing/Number=Sing|Person=3 "
        "singing/VERB/sing/VerbForm=Ger sang/VERB/sing/Tense=Past "
        "sung/VERB/sing/Tense=Past|VerbForm=Part had/VERB/have/Tense=Past",
        "Sing/VB sings/VBZ singing/VBG sang/VBD sung/VBN did/VBD 's/VBZ",
        "sing/vb sings/vbz-hl singin'/vbg sang/vbd sung/vbd was/bedz",
    ],
)
def test_every_annotation_gives_the_same_paradigm(words):
    classes = ["BARE 0", "3SG s", "PROG ing", "PAST i>a", "PART i>u"]
    assert parts(words) == [f"sing {one}" for one in classes]


def test_tenseless_forms_are_past_only_after_a_subject():
    put = "put/v/put/ZERO"
    found = parts(f"{put} he/pro/he {put} did/mod/do he/pro/he {put}")
    assert found == ["put BARE 0", "put PAST 0", "put BARE 0"]


def test_months_groups_and_what_is_left_out():
    verbs = read_verbs(
        speech(
            ("Mother", 24, "went/VBD went/VBD xyzzied/VBD"),
            ("Father", 20, "rewound/v/rewind/PAST"),
            ("Target_Child", 30, "go/VB"),
            ("Mother", None, "go/VB"),
        )
    )
    assert {month: corpus.n_tokens for month, corpus in verbs.by_month().items()} == {20: 1, 24: 2}
    assert (verbs.corpus().n_tokens, verbs.corpus("child").n_tokens) == (4, 1)
    assert verbs.ageless == ["t3"]
    assert verbs.notes == ("Skipped 1 verb tokens of no known verb form (xyzzied).",)
    with pytest.raises(InputError, match="no English verbs"):
        read_verbs(speech(("Mother", 20, "dog/NN")))


def test_overregularizations_come_from_what_was_said():
    wrong = "went/v/go/PAST/goed goed/v/go/PAST went/v/go/PAST/wented lay/v/lie/PAST/lied"
    neither = "lied/v/lie/PAST walked/v/walk/PAST put/v/put/PAST/putted go/v/go"
    table = overregularizations(
        speech(("Target_Child", 30, f"{wrong} went/v/go/PAST {neither}"), ("Mother", 30, wrong))
    )
    assert table["said"].tolist() == ["goed", "goed", "wented", "lied", "went"]
    assert table["overregularized"].tolist() == [True] * 4 + [False]


def test_embedded_verbs():
    corpus = datasets.load("english-verbs")
    verbs = [verb_parts(tree) for tree in corpus]
    assert corpus["(V (STEM ring) (INFL (PAST i>a)))"] > 0
    assert {verb.slot for verb in verbs} == set(SLOTS)
    assert not {verb.lemma for verb in verbs} & {"be", "have", "do"}
    for lemma, slot, inflection in verbs:
        if slot in PAST_SLOTS and inflection != "ed":
            forms = known_verbs()[lemma][slot]
            assert inflection in {inflection_class(lemma, slot, form) for form in forms}


def test_modals_tagged_as_auxiliaries_are_not_verbs(tmp_path):
    path = tmp_path / "old.cha"
    path.write_text("@Begin\n*MOT:\twill can can it\n%mor:\taux|will v:aux|can v|can pro|it\n")
    assert read_verbs(path).tokens["lemma"].tolist() == ["can"]


def test_a_verb_with_no_tense_is_counted_and_not_taken_for_bare():
    verbs = read_verbs(speech(("Mother", 20, "went/VERB/go sang/VERB/sing/VBD")))
    assert verbs.tokens["form"].tolist() == ["sang"]
    assert "Skipped 1 verb tokens with neither features" in " ".join(verbs.notes)
    with pytest.raises(InputError, match="VERB alone gives no tense"):
        read_verbs(speech(("Mother", 20, "went/VERB/go")))


def test_old_and_universal_tags_in_one_transcript(tmp_path):
    (tmp_path / "a.cha").write_text(
        "@Begin\n@Participants:\tMOT Mother\n*MOT:\twho rang ?\n%mor:\tpro:int|who v|ring&PAST ?\n"
        "*MOT:\the went .\n%mor:\tpron|he-Prs-Nom-S3 verb|go-Fin-Ind-Past-S3 .\n@End\n"
    )
    assert read_verbs(tmp_path / "a.cha").tokens["form"].tolist() == ["rang", "went"]
