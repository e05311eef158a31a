"""The joint model's kernel, against enumeration and against its Pyro program."""

import math
from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pandas as pd
import pyro
import pytest
import torch
from scipy.special import logsumexp

from wuglab import datasets, inference
from wuglab.datasets import WordList
from wuglab.inference.morphology import gibbs
from wuglab.inference.morphology.joint_kernel import JointKernel
from wuglab.models import PitmanYorMorphology
from wuglab.models.morphology import Alphabet, Inventory, LetterModel
from wuglab.models.morphology.joint import KINDS, REACH, kind_of
from wuglab.models.morphology.spelling import join

pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.ConvergenceWarning")

KEEP = ("", "")
A, B = 0.4, 3.0
MODEL = PitmanYorMorphology(A, B, suffix_concentration=4, change_concentration=2, change_rate=0.8)
INVENTORY = Inventory(
    Alphabet("abe", "ae"), ("", "a", "ea"), LetterModel(["ab", "abe", "abb", "aba"], "abe")
)
# Three words, `abea`, `aba` and `abba`, with every kind of change among their analyses.
OPTIONS = [
    [("abe", "a", KEEP), ("ab", "ea", KEEP), ("abe", "ea", ("e", "")), ("ab", "a", ("", "e"))],
    [("aba", "", KEEP), ("ab", "a", KEEP), ("abe", "a", ("e", ""))],
    [("ab", "a", ("", "b")), ("abe", "a", ("e", "b")), ("aa", "a", ("a", "bb"))],
]


def seatings(labels):
    """Every way to seat customers with these labels, tables numbered as they open."""
    if not labels:
        yield ()
        return
    for before in seatings(labels[:-1]):
        own = {seat for seat, label in zip(before, labels, strict=False) if label == labels[-1]}
        for seat in (*own, len(set(before))):
            yield (*before, seat)


def program_log_prob(analyses, stem_seats):
    """Replay the Pyro program, summing over the seatings of suffixes and changes."""
    letters, contexts = INVENTORY.alphabet.letters, {}
    for word, (stem, suffix, _) in enumerate(analyses):
        if suffix:
            contexts[word] = INVENTORY.alphabet.context(stem, suffix, REACH)
    changed = [(context, analyses[word][2]) for word, context in contexts.items()]
    scores = []
    for suffix_seats, rule_seats in product(seatings([a[1] for a in analyses]), seatings(changed)):
        sites, opened = {}, defaultdict(list)
        for word, (stem, suffix, change) in enumerate(analyses):
            own = {"stem": stem_seats[word], "suffix": suffix_seats[word]}
            own["ending"] = INVENTORY.suffixes.index(suffix)
            for at, letter in enumerate(stem + "\n", start=1):
                own["letter" + f"#{at}" * (at > 1)] = INVENTORY.letters.outcomes.index(letter)
            if suffix:
                table, tables = rule_seats[list(contexts).index(word)], opened[contexts[word]]
                tables += [table] * (table not in tables)
                own.update(change=tables.index(table), kind=KINDS.index(kind_of(change, stem[-1])))
                own["other"] = letters.replace(stem[-1], "").find(change[1][:1])
                own["other#2"] = letters.find(change[1][1:])
            sites.update({f"word{word}/{name}": torch.tensor(value) for name, value in own.items()})
        trace = pyro.poutine.trace(pyro.condition(MODEL, sites)).get_trace(INVENTORY, len(analyses))
        assert trace.nodes["_RETURN"]["value"] == [join(*analysis) for analysis in analyses]
        assert not trace.stochastic_nodes
        scores.append(float(trace.log_prob_sum()))
    return logsumexp(scores)


@pytest.fixture(scope="module")
def kernel():
    return JointKernel(MODEL, INVENTORY, OPTIONS)


@pytest.fixture(scope="module")
def log_joints():
    found = {}
    for choice in product(*(range(len(own)) for own in OPTIONS)):
        analyses = [own[at] for own, at in zip(OPTIONS, choice, strict=True)]
        for seats in seatings([stem for stem, _, _ in analyses]):
            found[choice, seats] = program_log_prob(analyses, seats)
    return found


def state_of(kernel, choice, seats):
    return kernel.restore({"choice": np.array(choice), "table": np.array(seats), "values": [A, B]})


def key_of(kernel, state):
    numbers = {}
    seats = tuple(numbers.setdefault(table, len(numbers)) for table in state.seats.table.tolist())
    return tuple((state.seats.choice - kernel.layout.starts[:-1]).tolist()), seats


def distance(visits, log_joints):
    scale, total = logsumexp(list(log_joints.values())), visits.total()
    assert visits.keys() <= log_joints.keys()
    return sum(abs(visits[key] / total - math.exp(x - scale)) for key, x in log_joints.items()) / 2


def test_the_kernels_log_joint_is_the_programs(kernel, log_joints):
    for key, expected in log_joints.items():
        assert kernel.log_joint(state_of(kernel, *key)) == pytest.approx(expected, abs=1e-10)


def test_reseating_words_samples_the_posterior(kernel, log_joints):
    rng, visits = np.random.default_rng(0), Counter()
    state = kernel.init(rng, 0)
    for _ in range(30_000):
        gibbs.reseat_words(kernel.layout, state.seats, A, B, rng)
        visits[key_of(kernel, state)] += 1
    assert distance(visits, log_joints) < 0.02


@pytest.mark.parametrize("start", [((1, 1, 0), (0, 0, 0)), ((1, 0, 0), (0, 1, 0))])
def test_recutting_a_table_samples_its_conditional(kernel, log_joints, start):
    rng, visits, state = np.random.default_rng(0), Counter(), state_of(kernel, *start)
    for _ in range(80_000):
        gibbs.recut_tables(kernel.layout, state.seats, rng)
        visits[key_of(kernel, state)] += 1
    alone = start[1][1] == 1
    reachable = {
        (choice, seats): x
        for (choice, seats), x in log_joints.items()
        if seats == start[1] and (not alone or choice[1] == start[0][1])
    }
    assert distance(visits, reachable) < 0.02
    fresh = kernel.restore(kernel.dump(state))
    assert kernel.log_joint(state) == kernel.log_joint(fresh)


def test_recutting_allows_for_unequal_numbers_of_analyses():
    options = [OPTIONS[1], [*OPTIONS[0][:3]]]
    kernel, rng, visits = (
        JointKernel(MODEL, INVENTORY, options),
        np.random.default_rng(0),
        Counter(),
    )
    state = state_of(kernel, (1, 1), (0, 0))
    for _ in range(80_000):
        gibbs.recut_tables(kernel.layout, state.seats, rng)
        visits[key_of(kernel, state)] += 1
    exact = {
        ((first, second), (0, 0)): program_log_prob([options[0][first], options[1][second]], (0, 0))
        for first, second in [(1, 1), (2, 0), (2, 2)]
    }
    assert distance(visits, exact) < 0.02


def test_the_program_runs_forward():
    pyro.set_rng_seed(0)
    words = PitmanYorMorphology()(INVENTORY, 30)
    assert len(words) == 30
    assert set("".join(words)) == set("abe")
    for history in ("\n\n", "\na", "ab", "ee"):
        assert sum(INVENTORY.letters.weights(history)) == pytest.approx(1)


def test_english_inflection_with_doubling():
    fit = inference.fit(PitmanYorMorphology(), datasets.load("english-words"), workers=1)
    assert fit.converged
    assert fit.inventory.suffixes == ("", "ed", "ing", "s")
    found = fit.segmentation().set_index("word")[["stem", "suffix"]]
    for word, stem, suffix in [
        ("stopped", "stop", "ed"),
        ("carried", "carry", "ed"),
        ("carries", "carry", "s"),
        ("using", "use", "ing"),
        ("churches", "church", "s"),
        ("worker", "worker", ""),
    ]:
        assert found.loc[word].tolist() == [stem, suffix]
    assert fit.rules().set_index("rule").loc["ε → p / CVpeC", "kind"] == "double"
    assert [fit.inflect(stem, "ed") for stem in ("glip", "gleep")] == ["glipped", "gleeped"]
    assert fit.analyses("glipped").loc[0, "stem"] == "glip"


def test_a_saved_run_resumes_exactly_whatever_the_workers(english, tmp_path):
    model, words = PitmanYorMorphology(suffixes=["s", "ed"]), english.most_frequent(600)
    inference.fit(model, words, warmup=5, draws=10, workers=1).save(tmp_path / "fit.nc")
    resumed = inference.load(tmp_path / "fit.nc").resume(15, workers=1)
    whole = inference.fit(model, words, warmup=5, draws=25, workers=2)
    assert resumed.posterior.identical(whole.posterior)
    pd.testing.assert_frame_equal(resumed.segmentation(), whole.segmentation())


def test_words_with_no_morphology():
    fit = inference.fit(PitmanYorMorphology(), WordList(["cat", "dog", "a"]), workers=1)
    assert set(fit.segmentation()["suffix"]) == {""}
    assert fit.rules().empty
