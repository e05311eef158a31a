"""Every kind of symbol on CHAT's main tier, and the ways in which %mor is written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuglab.datasets.speech.chat import parse_chat
from wuglab.datasets.speech.main_tier import spoken_words

VOICE_MARKS = "⁇§⁎°∆∇∬∮▁▔◉☺♋Ϋ⁑↑↓↻≠∙∾⤆⤇Ἡ:^ˈˌ⌈⌉⌊⌋"
FORM_MARKERS = "b c d f g i k l ls n o p q sas si sl t u wp x z:mine s s:spa s:eng+spa s:eng&spa"
NOT_WORDS = [
    *'. ? ! +... +..? +!? +/. +/? +//. +//? +. +"/. +". +" +^ +< +, ++ +≈ +≋'.split(),  # noqa: SIM905
    *", ; : ‡ „ → ↗ ↘ ⇗ ⇘ ↖ ↙ ← ∞ ≈ ≋ ≡ ⌈2 ⌋3".split(),  # noqa: SIM905
    *"(.) (..) (...) (1.5) (3.) (1:02.5) # #1_5 0 0is 0*is 00is xxx yyy www XXX xxx@a".split(),  # noqa: SIM905
    *"&uh &-um &+fr &~gaga &=laughs &=head:no &*MOT:yes &{l=X &}l=X &{n=BANG um@fp".split(),  # noqa: SIM905
    *["[!]", "[!!]", "[?]", "[*]", "[* m:=ed]", "[<]", "[>2]", "[x 3]", "[^c]", "[^ a b]"],
    *["[= a b]", "[=! a b]", "[=? a b]", "[% a b]", "[+ bch]", "[- eng]", "[:: a b]", "[# 1.2]"],
    *["\x1510_20\x15", "•10_20•", "°(1.5)°", "°xxx°", "⌈&=laughs⌉", "°0is°"],
    *[f"no {code}" for code in ("[/]", "[//]", "[///]", "[/-]", "[/?]", "[e]", "[: on] [*] [//]")],
    *["<a b> [/]", "<a <b c> [?]> [//]", "‹a b› [/]", "“a b” [/]", "<a &=cries> [e]"],
]


def words(main):
    return [one.word for one in spoken_words(main)]


def parse(main, mor, head="@Languages:\teng, spa\n"):
    return parse_chat(f"@Begin\n{head}*CHI:\t{main}\n%mor:\t{mor}\n", "a.cha")


def fields(main, mor, *names):
    (utterance,) = parse(main, mor).utterances
    return [" ".join(getattr(word, name) for name in names) for word in utterance.words]


def test_symbols_that_are_not_words():
    for symbol in NOT_WORDS:
        assert words(f"it {symbol} fell") == ["it", "fell"], symbol


def test_marks_on_a_word():
    written = [f"{mark}fe{mark}ll{mark}" for mark in VOICE_MARKS]
    written += [f"fell@{marker}" for marker in FORM_MARKERS.split()]
    written += ["fe(ll)", "(fell)", "↫f-f↫fell", "fell$v", "fell@s:eng$v", "⌈2fell⌉2", "fe(.)ll"]
    written += [
        "\x02\x01fell\x02\x02",
        "“fell”",
        "‹fell›",
        "〔fell〕",
        "<fell> [>]",
        "fell+...",
        "fell.",
    ]
    for one in written:
        assert words(f"it {one}") == ["it", "fell"], one


@given(st.lists(st.sampled_from(NOT_WORDS), max_size=6), st.sampled_from(VOICE_MARKS))
def test_symbols_combine(symbols, mark):
    assert words(f"{mark}it {' '.join(symbols)} falled [: fell]{mark} .") == ["it", "fell"]


def test_separators_need_no_spaces_and_joiners_stay():
    assert words('+"yes,ice+cream‡choo_choo t@l+shirt') == [
        "yes", "ice+cream", "choo_choo", "t+shirt",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("main", "said"),
    [
        ("goed [:\n\twent]", "goed"),
        ("falled+down [: fell down]", "falled down"),
        ("falleddown [: fell down]", "falled down"),
        ("goed [: has gone]", "goed goed"),
        ("<falled down> [: fell]", "falled_down"),
    ],
)
def test_corrections_keep_what_was_said(main, said):
    assert [one.said for one in spoken_words(main)] == said.split()


@pytest.mark.parametrize(
    ("main", "mor", "tagged"),
    [
        ("oh ‡ go „ now", "intj|oh intj|‡ verb|go noun|„-Acc adv|now", "oh INTJ,go VERB,now ADV"),
        ("hm , go", "punct|hm punct|cm verb|go", "hm PUNCT,go VERB"),
        ("xxx go", "unk|xxx v|go", "go v"),
        ("perro@s go", "L2|xxx verb|go", "perro L2,go VERB"),
        ("0c'est 0pour lui", "pro|ce$v|être 0conj|pour pro|lui", "lui pro"),
        ("0the dog", "det|0the n|dog", "dog n"),
        ("um@fp go", "fil|um v|go", "go v"),
        ("(well) go so@x", "v|go", "go v"),
        ("(well) go", "co|well v|go", "well co,go v"),
        ("le~ha", "prep|le~det|ha", "le prep,ha det"),
        ("DON’T", "mod|do~neg|not", "DO mod,N'T neg"),
        ("to b@l", "part|to n:let|b", "to PART,b n:let"),
        ("to go now", "part|to verb|go-Inf co|now", "to PART,go VERB,now co"),
        ("it gone", "pron|it part|go&PASTP", "it PRON,gone part"),
    ],
)
def test_taggers_differ(main, mor, tagged):
    assert fields(main, mor, "word", "tag") == tagged.split(",")


@pytest.mark.parametrize(
    ("main", "mor", "described"),
    [
        ("went", "verb|go-Tense=Past-Int,Rel", "go Tense=Past|Int,Rel"),
        ("majauks", "noun|maja=uks-Nom", "maja=uks Nom"),
        ("co-opted", "verb|co-opt-Fin-Past", "co-opt Fin|Past"),
        ("dog.", "n|dog.", "dog "),
    ],
)
def test_lemmas_and_features(main, mor, described):
    assert fields(main, mor, "lemma", "features") == [described]


def test_a_corrected_word_with_a_clitic_keeps_what_was_said():
    assert fields("dat's [: that's]", "pro|that~cop|be&3S", "said") == ["dat", "'s"]
    assert fields("das [: that's]", "pro|that~cop|be&3S", "said") == ["das", "'s"]


def test_languages_of_utterances_and_words():
    assert fields("a b@s c@s:fra d@si", "n|a n|b n|c n|d", "language") == [
        "eng", "spa", "fra", "eng",
    ]  # fmt: skip
    assert fields("[- spa] a b@s", "n|a n|b", "language") == ["spa", "eng"]


def test_what_cannot_be_paired_is_skipped():
    assert "misaligned" in parse("go xxx", "pro|I v|go").skipped[0].reason
    assert "rival analyses" in parse("saw", "n|saw^v|see&PAST").skipped[0].reason


def test_other_names_and_places_of_the_tier():
    for body in ("*CHI:\tgo\n%xmor:\tv|go", "  *CHI: go\n@Comment:\tloud\n  %mor: v|go"):
        assert parse_chat(f"@Begin\n{body}\n", "a").utterances[0].words[0].tag == "v"
