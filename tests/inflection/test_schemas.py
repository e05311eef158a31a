"""`Schemas` beside its Pyro program, and on languages whose rules are known."""

import itertools
import random

import numpy as np
import pytest
import torch
from pyro import poutine
from scipy import stats

from wuglab import inference, models
from wuglab.datasets import Inflections, InputError
from wuglab.inference.inflection.reliability import Reliabilities, Stem, best_of, caps

MODEL = models.Schemas(prior=(0.3, 1.5), recalled=3)
WORDS = [
    ((("voiced", "g"), ("i",)), True),
    ((("voiced", "g"), ("u",)), False),
    ((("voiced", "b"), ("i",)), True),
    ((("voiceless", "k"), ("i",)), False),
    ((("voiced", "d"), ("u",)), True),
]


def support(shape, words=WORDS):
    stems = [Stem(own, frozenset([takes]), ["any"], 0) for own, takes in words]
    return Reliabilities(MODEL, stems, {1: 0.5}).support(shape, [(True, "any")])[0]


def program_probability(shapes, grain, outcomes):
    names = list(poutine.trace(MODEL).get_trace(shapes, grain).stochastic_nodes)
    values = {name: torch.tensor(int(own)) for name, own in zip(names, outcomes, strict=True)}
    trace = poutine.trace(poutine.condition(MODEL, values)).get_trace(shapes, grain)
    assert trace.nodes["_RETURN"]["value"] == list(outcomes)
    return float(trace.log_prob_sum().exp())


@pytest.mark.parametrize("new", [(("voiced", "g"), ("i",)), (("voiced", "z"), ("u",))])
def test_the_rating_is_what_enumerating_the_program_gives(new):
    shapes, outcomes = map(list, zip(*WORDS, strict=True))
    found, means, recall = support(new), {}, {}
    for grain in itertools.product(range(3), range(2)):
        no, yes = (
            program_probability([*shapes, new], grain, [*outcomes, own]) for own in (False, True)
        )
        means[grain], recall[grain] = min(yes / (yes + no), found.cap[grain]), 0.5 ** grain[1] / 4.5
        assert found.reliability[grain] == pytest.approx(means[grain])
        assert found.reliability[grain] < found.cap[grain]
    recalled = itertools.product(means, repeat=3)
    expected = sum(np.prod([recall[g] for g in own]) * max(map(means.get, own)) for own in recalled)
    assert found.rating == pytest.approx(expected)


def test_a_schemas_interval_is_that_of_its_beta_posterior():
    found = support((("voiced", "g"), ("i",)))
    assert found.interval(MODEL.prior, (1, 0)) == pytest.approx(stats.beta(3.3, 2.5).interval(0.95))


def test_words_of_one_kind_count_once():
    assert support(WORDS[0][0], WORDS + [WORDS[0]] * 9).rating == support(WORDS[0][0]).rating


def test_the_best_of_one_draw_is_any_draw():
    weights = np.array([1.0, 3.0, 4.0])
    assert best_of(np.array([[0.5, 0.1, 0.3]]), weights, 1)[0] == pytest.approx(weights / 8)


def test_a_narrower_schema_caps_a_wider_one_and_a_gap_at_the_edge_caps_all():
    scope = np.array([[[200, 100], [50, 2]]])
    narrower = caps(np.array([[[100, 2], [25, 2]]]), scope)[0]
    assert narrower[0, 0] < 0.1 < narrower[1, 0]
    assert (caps(np.array([[[100, 90], [0, 0]]]), scope) < 0.1).all()


def simulate(inflect, size=500):
    generator = random.Random(1)

    def syllable():
        return generator.choice("ptkbdgmnlr") + generator.choice("aouei")

    stems = [syllable() + syllable() + generator.choice("ptkfsbdgmnl") for _ in range(size + 60)]
    return Inflections({stem: inflect(stem) for stem in stems[:size]}), stems[size:]


LANGUAGES = {
    "voicing": lambda s: s + ("id" if s[-1] in "td" else "t" if s[-1] in "pkfs" else "d"),
    "harmony": lambda s: s + ("ler" if s[-2] in "ei" else "lar"),
    "circumfix": lambda s: f"ge{s}t",
    "prefix by onset": lambda s: ("im" if s[0] in "pbm" else "in") + s,
    "ablaut": lambda s: s[:-2] + s[-2].replace("a", "e") + s[-1] + "er",
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_default_recovers_a_simulated_language(language):
    lexicon, new = simulate(LANGUAGES[language])
    forms = inference.fit(models.Schemas(), lexicon).inflect(new, top=1)
    assert forms["form"].tolist() == list(map(LANGUAGES[language], forms["lemma"]))
    assert forms["probability"].mean() > 0.85
    assert ((forms["low"] <= forms["rating"]) & (forms["rating"] <= forms["high"])).all()


def test_a_prefix_goes_after_a_particle():
    stems = ["lach", "mach", "koch", "sag", "hol", "mal"]
    lexicon = {p + stem + "en": p + "ge" + stem + "t" for stem in stems for p in ("", "aus")}
    forms = inference.fit(models.Schemas(), lexicon).inflect(["wupen", "auswupen"], top=1)
    assert forms["form"].tolist() == ["gewupt", "ausgewupt"]


def test_a_script_without_features_still_has_its_vowels():
    letters = str.maketrans("ptkbdgmnlrfsaouei", "ႠႡႢႣႤႥႦႧႨႩႪႫႬႭႮႯႰ".lower())
    lexicon, new = simulate(LANGUAGES["harmony"])
    lexicon = {row.lemma.translate(letters): row.form.translate(letters) for row in lexicon}
    forms = inference.fit(models.Schemas(), lexicon).inflect(
        [s.translate(letters) for s in new], top=1
    )
    assert forms["form"].tolist() == [LANGUAGES["harmony"](s).translate(letters) for s in new]


def test_a_stored_form_blocks_the_rule_by_its_count():
    regular = [(stem, stem + "ed") for stem in ("walk", "jump", "kick", "pick", "lick", "look")]

    def error(count):
        fit = inference.fit(models.Schemas(concentration=1), [*regular, ("stick", "stuck", count)])
        return fit.inflect("stick").set_index("form")["probability"]["sticked"]

    assert error(1) / error(99) == pytest.approx(50)


@pytest.mark.parametrize("settings", [{"prior": 1}, {"prior": (0, 1)}, {"recalled": 0}])
def test_settings_out_of_range_are_refused(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        models.Schemas(**settings)


def test_another_program_is_refused():
    class Other(models.Schemas):
        def __call__(self, shapes, grain):
            return []

    with pytest.raises(InputError, match="program of its own"):
        inference.fit(Other(), {"a": "b"})
