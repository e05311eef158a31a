from collections import Counter

import numpy as np
import pytest
import torch
from pyro import poutine
from scipy import integrate

from wuglab import datasets, inference, models
from wuglab.analysis.categories import CategoryExperiment, mixture_data, mixture_scores
from wuglab.datasets import InputError
from wuglab.datasets.contexts import ContextCounts
from wuglab.inference.categories import moves
from wuglab.inference.categories.kernel import MixtureKernel, State

DATA = ContextCounts(
    {
        "a": {"x": 3, "y": 1},
        "b": {"x": 2},
        "c": {"y": 2, "z": 1},
        "d": {"z": 2},
        "e": {"x": 1, "z": 1},
    }
)
FIXED = models.CategoryMixture(discount=0.3, concentration=0.8, cue_prior=0.4)

pytestmark = pytest.mark.filterwarnings("ignore:.*NOT converged")


def partitions(size):
    found = [(0,)]
    for _ in range(size - 1):
        found = [(*start, last) for start in found for last in range(max(start) + 2)]
    return found


def program_log_joint(model, partition, **hyperparameters):
    """The Pyro program's density of DATA under one partition."""
    values, uses = {}, Counter()

    def choose(name, value):
        uses[name] += 1
        values[name if uses[name] == 1 else f"{name}#{uses[name]}"] = torch.tensor(value)

    for category, cues in zip(partition, DATA.values(), strict=True):
        choose("seat", category)
        for cue in Counter(cues).elements():
            choose(f"cue of {category}", DATA.cues.index(cue))
    for name, value in hyperparameters.items():
        values[f"seat/{name}[()]"] = torch.tensor(value, dtype=torch.float64)
    tokens = {word: sum(cues.values()) for word, cues in DATA.items()}
    trace = poutine.trace(poutine.condition(model, values)).get_trace(DATA.cues, tokens)
    assert set(trace.stochastic_nodes) == set()
    return float(trace.log_prob_sum())


@pytest.fixture(scope="module")
def exact():
    weights = {one: np.exp(program_log_joint(FIXED, one)) for one in partitions(len(DATA))}
    return {one: weight / sum(weights.values()) for one, weight in weights.items()}


def distance(kernel, move, exact, steps=15_000):
    """Total variation between a move's visits and the exact posterior."""
    rng = np.random.default_rng(0)
    state, visits = kernel.init(rng, 1), Counter()
    for _ in range(steps):
        state = move(state, rng)
        visits[tuple(state.category_of.tolist())] += 1
    return sum(abs(visits[one] / steps - chance) for one, chance in exact.items()) / 2


@pytest.mark.parametrize("move", ["gibbs", "regroup"])
def test_each_move_matches_enumeration(exact, move):
    kernel = MixtureKernel(FIXED, DATA)
    assert distance(kernel, getattr(kernel, move), exact) < 0.03


@pytest.mark.parametrize("move", ["gibbs", "regroup"])
def test_a_move_with_a_wrong_weight_is_caught(exact, move):
    kernel = MixtureKernel(models.CategoryMixture(0.3, 1.2, 0.4), DATA)
    assert distance(kernel, getattr(kernel, move), exact, 8000) > 0.06


def test_log_joint_is_that_of_the_program():
    model = models.CategoryMixture(cue_prior=0.4)
    kernel = MixtureKernel(model, DATA)
    nodes = kernel.nodes.copy()
    nodes["value"][:2] = 0.2, 3.0
    for partition in partitions(len(DATA))[::5]:
        expected = program_log_joint(model, partition, discount=0.2, concentration=3.0)
        assert kernel.log_joint(State(np.array(partition), nodes)) == pytest.approx(expected)


def test_a_learned_discount_matches_integration():
    model = models.CategoryMixture(None, 0.8, 0.4)
    kernel, grid = MixtureKernel(model, DATA), np.linspace(1e-6, 1 - 1e-6, 21)
    nodes, density = kernel.nodes.copy(), []
    for nodes["value"][0] in grid:
        states = (State(np.array(one), nodes) for one in partitions(len(DATA)))
        density.append(sum(np.exp(kernel.log_joint(state)) for state in states))
    mean = integrate.simpson(grid * density, x=grid) / integrate.simpson(density, x=grid)
    fit = inference.fit(model, DATA, chains=2, warmup=20, draws=3000, workers=1)
    assert float(fit.posterior["discount"].mean()) == pytest.approx(mean, abs=0.02)


def test_the_tally_grows_when_categories_run_out():
    data = ContextCounts({f"w{word}": {f"c{word}": 9} for word in range(60)})
    kernel, rng = MixtureKernel(FIXED, data), np.random.default_rng(0)
    state = kernel.init(rng, 0)
    assert len(moves.tally(kernel.words, state.category_of).sizes) < 20
    assert kernel.gibbs(state, rng).category_of.max() > 50
    assert kernel.regroup(kernel.init(rng, 0), rng).category_of.max() > 3


def test_a_saved_fit_resumes_exactly_with_any_workers(tmp_path):
    model, options = (
        models.CategoryMixture(concentration=models.Gamma(2, 1)),
        {"warmup": 10, "seed": 3},
    )
    whole = inference.fit(model, DATA, draws=60, workers=2, **options)
    inference.fit(model, DATA, draws=25, workers=1, **options).save(tmp_path / "fit.nc")
    resumed = inference.load(tmp_path / "fit.nc").resume(draws=35)
    assert resumed.posterior.equals(whole.posterior)
    assert np.array_equal(resumed.partitions, whole.partitions)


def test_the_toy_categories_are_found(toy):
    experiment = CategoryExperiment(toy)
    data = mixture_data(experiment, "flexible frames", tokens=None)
    fit = inference.fit(models.CategoryMixture(), data, warmup=50, draws=100, workers=1)
    scores = mixture_scores(fit, experiment)
    assert scores.loc["many-to-one", "mean"] > 0.95
    assert scores.loc["V-measure", "mean"] > 0.8 > 0.5 > scores.loc["V-measure", "chance"]
    assert fit.together("baton")["coton"] > 0.9 > 0.1 > fit.together("baton")["the"]
    assert fit.categories()["size"].tolist()[:2] == [8, 6]
    assert "baton" in fit._repr_html_()


def test_the_default_run_converges_on_the_embedded_sample():
    assert inference.fit(
        models.CategoryMixture(), mixture_data(datasets.load("english-tagged"))
    ).converged


@pytest.mark.parametrize(
    "data", [{}, {"a": {}}, {"a": {"x": -1}}, {"a": 3}, ["a"], {"a": {"x": 10**9}}]
)
def test_bad_data(data):
    with pytest.raises(InputError):
        inference.fit(FIXED, data)


def test_one_word():
    fit = inference.fit(FIXED, {"a": {"x": 1}}, warmup=2, draws=30)
    assert fit.partition().to_dict() == {"a": 0}
