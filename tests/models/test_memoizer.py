"""The primitives by themselves, in ordinary Pyro models."""

import math

import numpy as np
import pyro
import pyro.distributions as dist
import pytest
import torch
from pyro import poutine

from wuglab.datasets import InputError
from wuglab.models import Beta, Urn, coin, pitman_yor, place


def heights(draws, discount=0.5, concentration=1.0):
    @pitman_yor(discount, concentration)
    def height():
        return float(pyro.sample("x", dist.Normal(0.0, 1.0)))

    return [height() for _ in range(draws)]


def sites_of(trace):
    return [name for name, site in trace.nodes.items() if site["type"] == "sample"]


def test_the_number_of_distinct_values_has_its_known_mean():
    pyro.set_rng_seed(0)
    expected = 0.0
    for customers in range(10):
        expected += (1.0 + 0.5 * expected) / (1.0 + customers)
    found = [len(set(heights(10))) for _ in range(300)]
    assert np.mean(found) == pytest.approx(expected, abs=3.5 * np.std(found) / math.sqrt(300))


def test_each_run_of_the_body_has_sites_of_its_own():
    seats = {"height": 0, "height#2": 1, "height#3": 0}
    given = {"height/x": torch.tensor(1.0), "height#2/x": torch.tensor(2.0)}
    trace = poutine.trace(poutine.condition(heights, seats | given)).get_trace(3)
    assert trace.nodes["_RETURN"]["value"] == [1.0, 2.0, 1.0]
    normals = float(dist.Normal(0.0, 1.0).log_prob(torch.tensor([1.0, 2.0])).sum())
    assert trace.log_prob_sum() == pytest.approx(math.log(1.5 / 2 * 0.5 / 3) + normals)


def test_a_learned_discount_is_a_site_and_a_drawn_one_may_be_passed():
    assert sites_of(poutine.trace(heights).get_trace(1, Beta(2, 2)))[0] == "height/discount[()]"
    assert len(heights(3, pyro.sample("a", dist.Beta(2.0, 2.0)))) == 3
    with pytest.raises(InputError, match="no gradient"):
        heights(1, torch.tensor(0.5, requires_grad=True))


def test_equal_tensors_share_a_restaurant():
    memo = pitman_yor(0.5, 1.0)(lambda *arguments: 0)
    for _ in range(2):
        memo(torch.tensor(1))
        memo(torch.tensor([1, 2]), "a")
    assert list(memo.restaurants) == [1, ((1, 2), "a")]


def test_in_a_hierarchy_each_table_is_one_customer_of_its_parent():
    def text(length):
        @pitman_yor(0.5, 1.0)
        def word(context):
            return word(context[1:]) if context else int(pyro.sample("w", dist.Categorical(flat)))

        flat, said = torch.ones(4), (0, 0)
        for number in range(length):
            with place(f"token{number}"):
                said += (word(said[-2:]),)
        return word.restaurants, said

    pyro.set_rng_seed(0)
    trace = poutine.trace(text).get_trace(60)
    restaurants, said = trace.nodes["_RETURN"]["value"]
    for context, restaurant in restaurants.items():
        children = [r for key, r in restaurants.items() if key and key[1:] == context]
        if len(context) < 2:
            assert restaurant.sizes.sum() == sum(len(child.tables) for child in children)
    assert sum(r.sizes.sum() for key, r in restaurants.items() if len(key) == 2) == 60
    assert poutine.replay(text, trace)(60)[1] == said


def test_pyros_importance_sampler_finds_the_posterior_of_a_mixture():
    def mixture():
        mean = pitman_yor(0.0, 1.0, name="mean")(lambda: pyro.sample("m", dist.Normal(0.0, 1.0)))
        for number, x in enumerate([1.0, -1.0]):
            pyro.sample(f"x{number}", dist.Normal(mean(), 1.0), obs=torch.tensor(x))

    pyro.set_rng_seed(0)
    run = pyro.infer.Importance(mixture, num_samples=600).run()
    shared = torch.tensor([t.nodes["mean#2"]["value"] == 0 for t in run.exec_traces])
    together, apart = math.exp(-1) / math.sqrt(3), math.exp(-0.5) / 2
    found = run.get_normalized_weights()[shared].sum()
    assert found == pytest.approx(together / (together + apart), abs=0.08)


def test_only_the_named_arguments_are_stored():
    memo = pitman_yor(0.0, 1e-9, only=["kept"])(lambda key: float(torch.rand(())))
    assert memo("kept") == memo("kept")
    assert memo("other") != memo("other")


def test_an_urn_learns_and_a_fixed_coin_does_not():
    def model():
        urn, flip = Urn("ab", [1, 3]), coin(0.2)
        return urn(), urn(), flip(), flip()

    values = {"choice": 0, "choice#2": 0, "grow": 1, "grow#2": 1}
    trace = poutine.trace(poutine.condition(model, values)).get_trace()
    assert trace.nodes["_RETURN"]["value"] == ("a", "a", True, True)
    assert trace.log_prob_sum() == pytest.approx(math.log(1 / 4 * 2 / 5 * 0.2 * 0.2))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Urn([]), "no outcomes"),
        (lambda: Urn("ab", [1, 2, 3]), "2 outcomes, but 3 weights"),
        (lambda: Urn("ab", [2, -1]), "zero or positive"),
        (lambda: Urn("ab", 0), "not all zero"),
        (lambda: Urn("ab", math.nan), "zero or positive"),
        (lambda: coin(2.0), "probability"),
        (lambda: pitman_yor(1.0)(int), "discount"),
        (lambda: pitman_yor(0.5, 0)(int), "concentration"),
        (lambda: pitman_yor(heights), "with brackets"),
    ],
)
def test_bad_arguments_are_named(make, message):
    with pytest.raises(InputError, match=message):
        make()
