"""Any text gives a result or an InputError, and odd but plausible input is read rightly."""

import io
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from wuglab import inference, models
from wuglab.analysis.morphology import morphology_report, morphology_scores
from wuglab.datasets import InputError, WordList, read_words
from wuglab.datasets.segmentations import read_gold
from wuglab.inference import fits
from wuglab.models.morphology.spelling import Alphabet

PIECES = [*"\n\n\n\t\t,,;| \"'-\r\x1c\x85\u0301\ufeffİ²٣", "walk", "ed", "12", "0", "1e9", "1,000"]
HEADERS = ["", "word,count\n", "word\tstem\tsuffix\n", "use\tused\tV\tuse|ed\n", "walk 3\n"]
BODIES = st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text(max_size=20)
TEXTS = st.builds(str.__add__, st.sampled_from(HEADERS), BODIES)
VERBS = WordList([stem + end for stem in ("walk", "<b>", "kick") for end in ("", "ed", "s")])
SHORT = {"chains": 1, "warmup": 2, "draws": 2, "workers": 1, "progress": False}


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    path = tmp_path_factory.mktemp("untidy") / "input.txt"

    def write(text):
        path.write_bytes(text.encode())
        return path

    return write


@given(text=TEXTS)
@example(text="word,count\n")
def test_any_text_is_a_word_list_or_is_refused(write, text):
    path = write(text)
    for format in (None, "text", "counts"):
        for options in ({}, {"verbatim": True}, {"spaced": True}):
            with suppress(InputError):
                words = read_words(path, format, **options)
                assert WordList(words, spaced=words.spaced).checksum == words.checksum


@given(text=TEXTS)
def test_any_text_is_a_gold_file_or_is_refused(write, text):
    with suppress(InputError):
        gold = read_gold(write(text))
        assert gold and all(gold.values())


@given(st.lists(st.sampled_from([*"ey0 /CX#→", "->", "CyeC", "no change"])).map("".join))
@example("y -> 0 / CyeC")
def test_any_text_is_a_rule_or_is_refused(text):
    alphabet = Alphabet("ey", "e")
    try:
        rule = alphabet.parse(text)
    except InputError:
        return
    assert len(rule.context) == 4 and max(map(len, rule.change)) <= 1


@pytest.mark.parametrize(
    "text", ["the 9\n, 7\nof 5\n| 2\nto 1\n", " 9 the\n 7 ,\n 5 of\n 2 ;\n 1 to\n"]
)
def test_a_list_parted_by_spaces_may_count_punctuation(write, text):
    words = read_words(write(text))
    assert (words, words.filtered) == ({"the": 9, "of": 5, "to": 1}, {"punctuation": 9})


def test_a_number_with_a_comma_does_not_choose_the_separator(write):
    assert read_words(write("the 9\nof 5\n1,000 4\nto 1\n")).filtered == {"numbers": 4}


def test_a_table_is_not_read_as_its_column_names():
    with pytest.raises(InputError, match="no table"):
        WordList(VERBS.to_frame())


def test_gold_suffixes_as_linguists_write_them(write):
    text = "word,stem,suffix\nused,use,-ed\nuse,use,∅\ngo,go,-\nuses,use,+s\nk0,k,0\n"
    suffixes = {word: own.pop()[1] for word, own in read_gold(write(text)).items()}
    assert suffixes == {"used": "ed", "use": "", "go": "", "uses": "s", "k0": "0"}


def test_a_segmentation_that_pandas_read_back_is_scored():
    table = pd.read_csv(io.StringIO("word,stem,suffix\nuse,use,\nused,use,ed\n"))
    scores = morphology_scores(table, {"use": {("use", "")}, "used": {("use", "ed")}})
    assert scores["both"] == scores["boundary_f"] == 1
    with pytest.raises(InputError, match="list of analyses"):
        morphology_scores(table, {"used": ("use", "ed")})


def test_numpy_settings_survive_saving(tmp_path):
    model = models.MDLMorphology(rules=np.False_, vowels=np.array(["a", "e"]))
    inference.fit(model, VERBS).save(tmp_path / "fit.nc")
    assert inference.load(tmp_path / "fit.nc").model == model
    joint = models.PitmanYorMorphology(suffixes=pd.Series(["ed", "s"]))
    assert joint.from_json(joint.to_json()).suffixes == ("ed", "s")


def test_words_are_analysed_as_they_would_be_read():
    fit = inference.fit(models.MDLMorphology(), WordList.from_text("İyi don’t"))
    assert fit.analyses(["İyi", "Don’t"])["known_stem"].all()


def test_notebook_views(searched):
    assert "e → ε" in searched._repr_html_()
    for own in (VERBS, inference.fit(models.MDLMorphology(), VERBS)):
        assert "&lt;b&gt;" in own._repr_html_()


def test_a_rule_that_fits_no_word_does_not_cost_the_report():
    report = morphology_report(models.MDLMorphology(), VERBS, try_rules=["y -> i"], figures=False)
    assert "would reanalyse none" in str(report)


@pytest.mark.filterwarnings("ignore")
def test_a_run_interrupted_in_warmup_is_kept(monkeypatch):
    advance = fits.advance

    def stop_early(sampler, chains, warmup, until, workers):
        yield from advance(sampler, chains, warmup, 1, workers)
        raise KeyboardInterrupt

    monkeypatch.setattr(fits, "advance", stop_early)
    report = morphology_report(models.MDLMorphology(), VERBS, figures=False, **SHORT)
    assert report.interrupted and "warmup" in str(report)
    assert "MDLMorphology" in report.fits["fit"]._repr_html_()
