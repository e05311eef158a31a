import math
import sys
from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from wuglab import analysis, datasets
from wuglab.analysis.categories import (
    CategoryExperiment,
    Learner,
    compare_languages,
    conclusions,
    learner_grid,
)
from wuglab.cli.main import main
from wuglab.datasets import InputError, Speech
from wuglab.datasets.speech import Transcript, Utterance, Word


def spoken(text, month=None, role="Mother", child="Ann"):
    return [
        Utterance([Word(*word.split("/")) for word in line.split()], "", role, child, month)
        for line in text.split(",")
    ]


def speech_of(*transcripts):
    return Speech([Transcript(f"t{number}", said) for number, said in enumerate(transcripts)])


@pytest.fixture(scope="module")
def sample():
    """The embedded sample, with its first stage's words by context, counted the slow way."""
    speech = datasets.load("english-tagged")
    tokens = speech.tokens[speech.tokens["transcript"] == speech.tokens["transcript"][0]]
    counts, frequency = defaultdict(Counter), Counter()
    for _, words in tokens["word"].str.casefold().groupby(tokens["utterance"]):
        padded = ["#", *words, "#"]
        frequency.update(words)
        for at in range(1, len(padded) - 1):
            for left, right in ((1, 0), (0, 1), (1, 1), (2, 0), (0, 2)):
                if left <= at < len(padded) - right:
                    context = (*padded[at - left : at], "X", *padded[at + 1 : at + 1 + right])
                    counts[context][padded[at]] += 1
    return speech, counts, frequency


@pytest.mark.parametrize("predictability", ["conditional", "log"])
def test_salient_contexts_follow_their_definition(sample, predictability):
    speech, counts, frequency = sample
    factors = {}
    for context, words in counts.items():
        twice = {word: n for word, n in words.items() if n >= 2}
        if len(twice) >= 2:
            scale = math.log if predictability == "log" else float
            factors[" ".join(context)] = {
                "length": len(context),
                "token": math.log10(words.total()),
                "type": math.log10(len(twice)),
                "predictability": np.mean(
                    [scale(n) / scale(frequency[w]) for w, n in twice.items()]
                ),
            }
    table = pd.DataFrame(factors).T
    experiment = CategoryExperiment(speech, predictability=predictability)
    for learner in learner_grid()[2:]:
        lengths = {"bigrams": [2], "trigrams": [3], "both": [2, 3]}[learner.contexts]
        own = table.loc[table["length"].isin(lengths), list(learner.information)]
        expected = own.index[(own / own.mean()).prod(axis=1) > 1]
        assert sorted(experiment.cues(learner, 1)["cue"]) == sorted(expected)


def test_frames_follow_their_definition(sample):
    speech, counts, frequency = sample
    experiment = CategoryExperiment(speech)
    frames = [one for one in counts if len(one) == 3 and one[1] == "X" and "#" not in one]
    frames.sort(key=lambda frame: (-counts[frame].total(), frame))
    assert set(experiment.cues("frequent frames", 1)["cue"]) == set(map(" ".join, frames[:45]))
    words = sorted(frequency, key=lambda word: (-frequency[word], word))[:45]
    flexible = {cue for word in words for cue in (f"{word} X", f"X {word}")}
    assert set(experiment.cues("flexible frames", 1)["cue"]) == flexible
    assert len(flexible) == 90


def test_the_table_has_a_row_per_learner_and_stage(toy):
    curves = analysis.category_learning(toy, test_months=2, workers=1)
    assert list(curves.columns[:5]) == ["learner", "stage", "precision", "recall", "cues"]
    assert curves.groupby("learner")["stage"].agg(list).tolist() == [[20, 21, 22]] * 24
    last = curves[curves["stage"] == 22].set_index("learner")
    assert last.loc["flexible frames", "recall"] > 0.9
    assert last.loc["majority baseline", "recall"] == 8 / 22
    pd.testing.assert_frame_equal(curves, analysis.category_learning(toy, test_months=2, workers=2))
    assert "co (" in " ".join(curves.attrs["notes"])


def test_uncovered_words_lower_recall_alone():
    training = "a/det cat/n, a/det dog/n, a/det cat/n, to/inf go/v, to/inf go/v"
    test = "a/det pig/n, a/det run/v, to/inf sit/v, alone/adj"
    experiment = CategoryExperiment(speech_of(spoken(training, 20), spoken(test, 21)))
    overall, by_category = experiment.curves("flexible frames")
    answers = experiment.answers("flexible frames").set_index("word")["answer"]
    assert answers.to_dict() == {
        "a": "",
        "alone": "",
        "pig": "noun",
        "run": "noun",
        "sit": "verb",
        "to": "",
    }
    row = overall.iloc[0]
    assert (row["precision"], row["recall"]) == (2 / 3, 2 / 6)
    interval = binomtest(2, 6).proportion_ci(method="wilson")
    assert (row["recall_low"], row["recall_high"]) == pytest.approx(tuple(interval))
    rates = by_category.head(5).set_index("category")[["precision", "recall"]]
    assert rates.loc[["noun", "verb"]].to_numpy().tolist() == [[0.5, 1], [1, 0.5]]
    assert np.isnan(rates.loc["adjective", "precision"])
    assert "no answer" in experiment.explain("alone", "flexible frames").verdict


@pytest.mark.parametrize("learner", ["both", "flexible frames", "both with letters"])
def test_no_word_is_classified_with_its_own_label(utterances, learner):
    def own_tag(said):
        return said._replace(words=[Word(word.word, word.word) for word in said.words])

    speech = speech_of(*[list(map(own_tag, utterances(month, month))) for month in (20, 21, 22)])
    tags = {word: word for word in speech.tokens["word"]}
    curves = analysis.category_learning(speech, [learner], tags=tags)
    curves = curves[curves["learner"] != "majority baseline"]
    assert curves["answered"].min() > 10
    assert curves["correct"].sum() == 0


@pytest.mark.parametrize("endings", [None, "letters", "mdl"])
def test_nothing_from_the_test_months_reaches_training(utterances, endings):
    training = [utterances(month, month) for month in (20, 21)]
    strange = spoken(
        ",".join(["the/v aaazz/v baton/v", "the/v bbbzz/adv", "zz/n baton/v"] * 40), 22
    )
    one, two = (
        CategoryExperiment(speech_of(*training, test), test_months=1)
        for test in (utterances(22, 0), strange)
    )

    def stored(experiment, learner, stage):
        memory, words = experiment.memory(learner, stage), experiment.timeline.vocabulary
        cells, cues = memory.stored[memory.cues].tocoo(), memory.cue_names()
        return {
            (cues[cue], words[word], count, memory.stage.labels[word], memory.stage.frequency[word])
            for cue, word, count in zip(*cells.coords, cells.data, strict=True)
        }

    for learner in learner_grid(endings):
        for stage in (20, 21):
            assert stored(one, learner, stage) == stored(two, learner, stage)
    assert stored(one, Learner(endings=endings), 20) != stored(one, Learner(endings=endings), 21)


def test_only_adults_train_and_only_shared_words_are_tested(utterances):
    adults = [
        utterances(month, month, child=child) for month in (20, 21) for child in ("Ann", "Bo")
    ]
    children = [
        spoken("the/v baton/v loping/n mine/n", 20, "Target_Child"),
        spoken("the/v baton/v big/n mine/n", 20, "Target_Child", "Bo"),
    ]
    experiment = CategoryExperiment(speech_of(*adults, *children))
    assert experiment.answers()[["word", "gold"]].to_numpy().tolist() == [
        ["baton", "noun"],
        ["the", "function"],
    ]
    pd.testing.assert_frame_equal(
        analysis.category_learning(speech_of(*adults, *children), test_words="all"),
        analysis.category_learning(speech_of(*adults)),
    )


def test_explanations_match_the_answers(toy):
    experiment = CategoryExperiment(toy)
    for word, gold, answer in experiment.answers().itertuples(index=False):
        why = experiment.explain(word.upper())
        assert (why.gold, why.answer or "") == (gold, answer)
        assert word not in why.neighbours["word"].tolist()
        if answer:
            assert answer in why.neighbours.loc[why.neighbours["votes"], "category"].tolist()
            assert why.cues["share"].sum() == pytest.approx(1)
    with pytest.raises(InputError, match="no adult says"):
        experiment.explain("wug")


def test_a_word_of_training_alone_can_be_explained(utterances):
    speech = speech_of(
        utterances(20, 0), spoken("the/det <wug>/n, a/det <wug>/n", 20), utterances(21, 1)
    )
    why = CategoryExperiment(speech).explain("<wug>", "flexible frames")
    assert why.answer and why.gold == "noun"
    assert dict(zip(why.cues["cue"], why.cues["count"], strict=True)) == {"the X": 1, "a X": 1}
    assert "<wug>" not in why._repr_html_()


def test_endings_classify_words_that_no_context_covers(toy):
    answers = CategoryExperiment(toy).answers("no contexts with letters")
    assert (answers["gold"] == answers["answer"]).sum() == 14
    assert set(CategoryExperiment(toy).cues("no contexts with letters")["cue"]) == {"-on", "-ng"}


def test_mdl_suffixes_are_cues_and_reach_new_words():
    stems = [
        "walk",
        "jump",
        "paint",
        "climb",
        "laugh",
        "scream",
        "crawl",
        "point",
        "follow",
        "whisper",
    ]
    training = ",".join(f"{stem}/n, {stem}ing/v, {stem}ed/adj" for stem in stems)
    speech = speech_of(spoken(training, 20), spoken("blicking/v, daxed/adj, wug/n", 21))
    answers = CategoryExperiment(speech).answers("no contexts with mdl")
    assert answers["answer"].tolist() == ["verb", "adjective", ""]


def test_transcripts_with_no_ages_go_in_natural_order(utterances):
    sizes = {"day10": 30, "day2": 10, "day1": 20}
    days = [Transcript(name, utterances(None, 0, size)) for name, size in sizes.items()]
    curves = analysis.category_learning(Speech(days), "both")
    first, second = (sum(len(said.words) for said in days[day].utterances) for day in (2, 1))
    assert curves["training_tokens"].tolist()[:2] == [first, first + second]
    assert "ordered by file name, in natural order" in curves.attrs["notes"][0]
    assert CategoryExperiment(Speech(days[:1])).timeline.unit == "part"


def test_some_transcripts_have_no_age(utterances):
    months = [utterances(20, 0), utterances(None, 1), utterances(21, 2)]
    experiment = CategoryExperiment(speech_of(*months, utterances(None, 3, child="Bo")))
    assert experiment.timeline.stage_ends == [sum(len(one.words) for one in months[0] + months[1])]
    assert "natural order, among the same child's others: 1 (first: t1)" in experiment.notes[0]
    assert "skipped" in experiment.notes[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tags": {"zz": "noun"}}, "no tag has a category.* det "),
        ({"test_months": 5}, "leaves none"),
        ({"test_months": 0}, "whole number"),
        ({"learners": ["both: colour"]}, "information must be"),
        ({"learners": ["4-grams"]}, "contexts must be"),
        ({"endings": "sounds"}, "endings must be"),
    ],
)
def test_bad_settings(toy, options, message):
    with pytest.raises(InputError, match=message):
        analysis.category_learning(toy, **options)


def test_too_little_speech():
    with pytest.raises(InputError, match="too little"):
        CategoryExperiment(speech_of(spoken("a/det")))
    with pytest.raises(InputError, match="no adult"):
        CategoryExperiment(speech_of(spoken("a/det", role="Target_Child")))
    curves = analysis.category_learning(speech_of(spoken("a/det, b/n")), endings="letters")
    assert curves["recall"].max() == 0


def test_conclusions_follow_the_curves(toy):
    curves = analysis.category_learning(toy, test_months=1)
    factors = curves["information"].str.count(r"\+")
    for sign in (1, -1):
        made = curves.assign(cues=100 + sign * factors, recall=0.5 + sign * factors / 10)
        holds = conclusions(made).set_index("claim")["holds"]
        assert holds["More information gives more stored cues"] == (sign == 1)
        assert holds["More information gives higher final recall"] == (sign == 1)
    table = compare_languages({"a": curves, "b": curves.assign(recall=0.0), "c": curves})
    assert table["falls"].tolist()[1:] == [True, False]


def run(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["wuglab", "categories", *map(str, arguments)])
    try:
        main()
    except SystemExit as stop:
        return stop.code or 0
    return 0


def test_command(toy, tmp_path, monkeypatch, capsys):
    for (name,), words in toy.tokens.groupby(["transcript"], observed=True):
        lines = (words["word"].astype(str) + "/" + words["tag"].astype(str)).groupby(
            words["utterance"]
        )
        (tmp_path / "in").mkdir(exist_ok=True)
        (tmp_path / "in" / name).write_text("\n".join(lines.agg(" ".join)))
    out = tmp_path / "out"
    assert (
        run(monkeypatch, tmp_path / "in", "--out", out, "--explain", "big", "--endings", "letters")
        == 0
    )
    printed = capsys.readouterr().out
    for part in ("natural order", "Tags with no mapping (1", "'big' is classified", "V-measure"):
        assert part in printed
    assert {"curves.csv", "curves.png", "grid.png", "mixture.nc"} <= {
        file.name for file in out.iterdir()
    }
    tags = out / "tags.csv"
    tags.write_text(tags.read_text().replace("co,,", "co,cry,"))
    assert run(monkeypatch, tmp_path / "in", "--tags", tags, "--no-mixture") == 0
    assert "no mapping" not in capsys.readouterr().out
    assert run(monkeypatch, tmp_path / "missing") == 2
