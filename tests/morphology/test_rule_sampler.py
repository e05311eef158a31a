"""MCMC over rules, against the enumeration of every grammar that the rules span."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from wuglab import inference
from wuglab.datasets import WordList
from wuglab.inference.morphology.mdl_fit import MDLFit
from wuglab.models import MDLMorphology
from wuglab.models.morphology import GoldsmithPrior

pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.ConvergenceWarning")


class Flat(GoldsmithPrior):
    """So weak that many grammars are probable."""

    def stem(self, stem, tokens, text):
        return 0.5

    def suffix(self, suffix, tokens, text):
        return 0.0

    def signature(self, stems, suffixes, text):
        return 0.0

    def member(self, tokens, text):
        return 0.0

    def rule(self, text):
        return 0.5


@pytest.fixture(scope="module")
def fit(plain):
    words = WordList(plain.words())
    return inference.fit(MDLMorphology(Flat()), words, start=plain, draws=300, workers=1)


@pytest.fixture(scope="module")
def exact(fit):
    """Each set of rules, scored by the model's own definition of length."""
    rules, weights = fit.sampler.space.rules, {}
    for active in product([0, 1], repeat=len(rules)):
        found = fit._found._replace(rules=[r for r, on in zip(rules, active, strict=True) if on])
        grammar = MDLFit(fit.model, fit.words, fit.alphabet, found).grammar
        assert grammar.words() == set(fit.words)
        weights[active] = 2 ** -fit.model.description_length(grammar, fit.words)["total"]
    chances = pd.Series(weights) / sum(weights.values())
    assert chances.max() < 0.7
    return chances


@pytest.mark.parametrize("move", ["flip_rules", "jump"])
def test_each_move_samples_the_posterior(fit, exact, move):
    kernel, rng = fit.sampler, np.random.default_rng(0)
    state, visits = kernel.init(rng, 0), dict.fromkeys(exact.index, 0)
    for _ in range(1500):
        if move == "jump":
            for rules in [*kernel.space.groups, list(range(len(kernel.space.rules)))]:
                kernel.jump(state, rules, rng)
        else:
            for rules, _ in kernel.flips:
                kernel.flip_rules(state, rules, rng)
        visits[tuple(kernel.dump(state)["active"])] += 1
    assert (pd.Series(visits) / 1500 - exact).abs().sum() / 2 < 0.05


def test_rule_probabilities(fit, exact):
    expected = exact.to_numpy() @ np.array(exact.index.tolist())
    found = fit.rules().set_index("rule")["probability"][fit.posterior["rule"].values]
    np.testing.assert_allclose(found, expected, atol=0.05)
    assert fit.converged


def test_a_saved_run_resumes_exactly(plain, tmp_path):
    def run(draws):
        return inference.fit(model, WordList(plain.words()), start=plain, draws=draws, workers=1)

    model = MDLMorphology(Flat())
    run(10).save(tmp_path / "fit.nc")
    resumed = inference.load(tmp_path / "fit.nc", model).resume(15, workers=1)
    assert resumed.posterior.identical(run(25).posterior)


def test_no_candidate_rules(tmp_path):
    fit = inference.fit(MDLMorphology(), {"walk": 2, "talk": 1}, method="mcmc", workers=1)
    fit.save(tmp_path / "fit.nc")
    assert inference.load(tmp_path / "fit.nc").rules().empty
    assert fit.converged
