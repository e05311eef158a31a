"""The changes, and each rival beside a plain statement of its paper's definition."""

import itertools
import math
import random

import numpy as np
import pytest

from wuglab import datasets, inference, models
from wuglab.datasets import Inflections
from wuglab.inference.inflection.changes import Sites, find_change, split_openings
from wuglab.inference.inflection.generalization import confidence, single_edit
from wuglab.inference.inflection.sounds import Sounds

CHART = {
    "p": {"voice": "-", "place": "lip", "syllabic": "-"},
    "b": {"voice": "+", "place": "lip", "syllabic": "-"},
    "k": {"voice": "-", "place": "back", "syllabic": "-"},
    "g": {"voice": "+", "place": "back", "syllabic": "-"},
    "i": {"voice": "+", "syllabic": "+"},
    "u": {"voice": "+", "place": "back", "syllabic": "+"},
}


def random_word(generator, least=1):
    return "".join(generator.choices("pbkgiu", k=generator.randint(least, 5)))


def random_lexicon(seed):
    generator = random.Random(seed)
    stems = [generator.choice("pbkg") + random_word(generator) for _ in range(14)]
    changes = [lambda s: s + "p", lambda s: s + "gu", lambda s: s[0] + s[1:].replace("i", "u", 1)]
    return Inflections({stem: generator.choice(changes)(stem) for stem in stems}, features=CHART)


def test_a_change_gives_back_the_form_that_it_came_from():
    generator = random.Random(0)
    pairs = [(tuple(random_word(generator)), tuple(random_word(generator))) for _ in range(1500)]
    pairs += [(lemma, ("g", "u", *form)) for lemma, form in pairs[:50]]
    pairs += [(lemma, ("g", "u", *lemma)) for lemma, _ in pairs[:150]]
    sounds = Sounds([word for pair in pairs for word in pair], CHART)
    for (lemma, form), (opening, rest) in zip(pairs, split_openings(pairs, sounds), strict=True):
        change = find_change(lemma, rest, sounds)
        ((_, spans),) = Sites([change.sites], sounds).locate(lemma)
        assert opening.apply(change.apply(lemma, spans)) == form


def generalize(first, second):
    """Two contexts, read outwards. An element is a segment, or a set of features."""
    shared = []
    for a, b in zip(first, second, strict=False):
        if a == b and isinstance(a, str):
            shared.append(a)
            continue
        common = features(a) & features(b)
        return (*shared, common) if common else tuple(shared)
    return tuple(shared)


def features(element):
    return frozenset(CHART.get(element, {}).items()) if isinstance(element, str) else element


def sites(word, old):
    for at in range(len(word) - len(old) + 1):
        if word[at : at + len(old)] == old:
            yield at, (*word[:at][::-1], "#"), (*word[at + len(old) :], "#")


def covers(context, sounds):
    return len(context) <= len(sounds) and all(
        own == sound if isinstance(own, str) else own <= features(sound)
        for own, sound in zip(context, sounds, strict=False)
    )


@pytest.mark.parametrize("seed", range(12))
def test_minimal_generalization_finds_the_rules_of_pairwise_recursion(seed):
    lexicon = random_lexicon(seed)
    words = [(tuple(row.lemma), single_edit(tuple(row.lemma), tuple(row.form))) for row in lexicon]
    base = {
        (old, new, left, right)
        for word, (old, new, start) in words
        for at, left, right in sites(word, old)
        if at == start
    }
    rules, size = set(), -1
    while size < (size := len(rules)):
        rules |= {
            (*a[:2], generalize(a[2], b[2]), generalize(a[3], b[3]))
            for a, b in itertools.product(base, base | rules)
            if a != b and a[:2] == b[:2]
        }
    expected = []
    for old, new, before, after in rules:
        scope = [
            edit == (old, new, at)
            for word, edit in words
            for at, left, right in sites(word, old)
            if covers(before, left) and covers(after, right)
        ]
        expected.append((sum(scope), len(scope), old, new, before, after))
    fit = inference.fit(models.MinimalGeneralization(), lexicon)
    found = fit.rules()[["hits", "scope"]].itertuples(index=False, name=None)
    assert sorted(found) == sorted(rule[:2] for rule in expected)
    for stem in ("kibi", "pug", "giip"):
        best = {}
        for hits, scope, old, new, before, after in expected:
            for at, left, right in sites(tuple(stem), old):
                if covers(before, left) and covers(after, right):
                    form = stem[:at] + "".join(new) + stem[at + len(old) :]
                    best[form] = max(best.get(form, 0), confidence(hits, scope, 0.55))
        forms = fit.inflect(stem, top=None).query("form != ''")
        assert dict(zip(forms["form"], forms["rating"], strict=True)) == pytest.approx(best)


def test_smoothing_replaces_the_confidence_limit():
    lexicon = {"pik": "pikp", "buk": "bukp", "kuk": "kukp"}
    fit = inference.fit(models.MinimalGeneralization(smoothing=10), lexicon)
    assert fit.rate([("gik", "gikp")]) == pytest.approx([3 / 13])


def test_the_generalized_context_model_sums_similarities():
    lexicon, stem = random_lexicon(0), "kibu"
    values = sorted({pair for own in CHART.values() for pair in own.items()})
    wanted = (set(own) for n in (1, 2, 3) for own in itertools.combinations(values, n))
    classes = {frozenset(s for s in CHART if own <= features(s)) for own in wanted}

    def distance(a, b):
        if not (a and b):
            return 0.6 * len(a + b)
        held = [(a[0] in own) + (b[0] in own) for own in classes]
        cost = 1 - held.count(2) / (held.count(2) + held.count(1))
        return min(
            cost + distance(a[1:], b[1:]), 0.6 + distance(a[1:], b), 0.6 + distance(a, b[1:])
        )

    likeness = np.array([math.exp(-distance(stem, row.lemma) / 0.3) for row in lexicon])
    takes = [row.form == row.lemma + "gu" for row in lexicon]
    fit = inference.fit(models.GeneralizedContext(), lexicon)
    assert fit.rate([(stem, stem + "gu")]) == pytest.approx(
        [likeness[takes].sum() / likeness.sum()]
    )


STEMS = ["".join(own) for own in itertools.product("bdfgklmnpr", "aeiou", "kt")]


@pytest.mark.parametrize(("exceptions", "productive"), [(21, True), (22, False)])
def test_a_rule_for_100_words_tolerates_21_exceptions(exceptions, productive):
    lexicon = {stem: stem + (f"x{at}" if at < exceptions else "s") for at, stem in enumerate(STEMS)}
    rules = inference.fit(models.TolerancePrinciple(), lexicon).rules()
    assert ((rules["context"] == "any stem") & rules["productive"]).any() == productive


def test_the_tolerance_principle_divides_by_trait_and_ending_and_memorizes():
    rows = [(stem + "e", stem + "en", 1, "", ("f",)) for stem in STEMS[::3]]
    rows += [(stem + "e", stem + "e", 1, "", ("n",)) for stem in STEMS[1::3]]
    rows += [(stem, stem + "s", 1, "", ("n",)) for stem in STEMS[2::3]] + [
        ("ok", "oks!", 1, "", ("n",))
    ]
    fit = inference.fit(models.TolerancePrinciple(), datasets.Inflections(rows, traits=["gender"]))
    assert fit.inflect(["zote", "zot", "ok"], gender="n")["form"].tolist() == [
        "zote",
        "zots",
        "oks!",
    ]
    assert fit.inflect("zote", gender="f")["form"].tolist() == ["zoten"]
    assert fit.rules()["productive"].all()
