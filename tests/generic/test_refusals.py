"""A program that the kernel would get wrong must be refused, with the reason."""

import functools
import itertools
import random

import numpy as np
import pyro
import pytest
import torch
from generic.theories import WORDS, Priming, SharedCoin

from wuglab import inference, models
from wuglab.datasets import Corpus, InputError, Tree
from wuglab.models import Urn, choose_rule, coin, expand, pitman_yor

CALLS = []


def deciding(decide):
    """A fragment grammar whose choice to grow comes from `decide()`."""

    def program(grammar):
        rule = choose_rule(grammar)

        def fragment(category):
            return expand(
                rule(category), lambda s: fragment(s.category) if decide() else s.variable
            )

        return fragment

    return program


def own_generator(grammar):
    rng = np.random.default_rng(0)
    return deciding(lambda: rng.random() < 1e-9)(grammar)


def own_counter(grammar):
    calls = 0

    def late():
        nonlocal calls
        calls += 1
        return calls > 10**9

    return deciding(late)(grammar)


def own_iterator(grammar):
    turns = itertools.cycle([True, False])
    return deciding(lambda: next(turns))(grammar)


def reads_counts(grammar):
    flip = coin()
    return deciding(lambda: flip() and flip.urn().counts.sum() < 1000)(grammar)


def random_setup(grammar):
    return choose_rule(grammar, np.random.default_rng().random() + 1)


def chooses_in_setup(grammar):
    return choose_rule(grammar, Urn([1.0, 2.0])())


def discards(grammar):
    rule = choose_rule(grammar)
    return lambda category: min(rule(category), rule(category), key=str)


def rarely_discards(grammar):
    rule, slip = choose_rule(grammar), coin(1e-12)
    return lambda category: [rule(category) for _ in range(1 + slip())][-1]


def skips_expand(grammar):
    rule = choose_rule(grammar)

    def fragment(category):
        chosen = rule(category)
        return chosen.fill([fragment(child.label) for child in chosen.branches])

    return fragment


def loops(grammar):
    rule, again = choose_rule(grammar), coin()

    def fragment(category):
        while again():
            pass
        return rule(category)

    return fragment


def calls_itself(grammar):
    rule, again = choose_rule(grammar), coin()
    fragment = pitman_yor(0.5, 1.0)(lambda c: fragment(c) if again() else rule(c))
    return fragment


def stores_a_list(grammar):
    rule = choose_rule(grammar)
    stored = pitman_yor(0.5, 1.0)(lambda category: [rule(category)])
    return lambda category: stored(category)[0]


def new_memoizer(grammar):
    rule = choose_rule(grammar)
    return lambda category: pitman_yor()(rule)(category)


def twin_names(grammar):
    return pitman_yor(name="seat")(pitman_yor(name="seat")(choose_rule(grammar)))


class Sticky(Urn):
    pass


PROGRAMS = {
    "pyro.sample": (
        deciding(lambda: pyro.sample("flip", pyro.distributions.Bernoulli(0.5))),
        "calls Pyro directly, at the site 'flip'",
    ),
    "pyro.factor": (deciding(lambda: pyro.factor("cost", torch.tensor(-1.0))), "Pyro directly"),
    "random": (deciding(lambda: random.random() < 1e-9), "module random"),
    "numpy": (deciding(lambda: np.random.rand() < 0.5), "numpy.random"),  # noqa: NPY002
    "torch": (deciding(lambda: torch.rand(()) < 0.5), "draws from torch"),
    "new generator": (deciding(lambda: np.random.default_rng().random() < 0.5), "repeat itself"),
    "own generator": (own_generator, "state of its own in 'rng'"),
    "counter": (own_counter, "state of its own in 'calls'"),
    "global": (deciding(lambda: CALLS.append(1)), "state of its own in 'CALLS'"),
    "iterator": (own_iterator, "repeat itself"),
    "cached choice": (lambda grammar: functools.cache(choose_rule(grammar)), "repeat itself"),
    "new urn": (deciding(lambda: coin()()), "new urn"),
    "new memoizer": (new_memoizer, "new urn or memoizer"),
    "counts": (reads_counts, "reads the counts of 'grow'"),
    "random set-up": (random_setup, "other randomness"),
    "choice in set-up": (chooses_in_setup, "being set up"),
    "discarded rule": (discards, "does not describe"),
    "rarely discarded rule": (rarely_discards, "does not describe"),
    "no expand": (skips_expand, "through expand"),
    "loop": (loops, "without adding to the word"),
    "left recursion": (calls_itself, "without adding to the word"),
    "bare variable": (lambda grammar: Tree, "without adding to the word"),
    "no tree": (lambda grammar: str, "in place of a tree"),
    "list": (stores_a_list, "stores a list"),
    "subclass": (deciding(Sticky([True, False])), "a subclass of Urn"),
    "twin names": (twin_names, "its own name"),
    "no such word": (lambda grammar: lambda category: Tree(category, ["x"]), "probability zero"),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_reason_is_given(name):
    make, message = PROGRAMS[name]

    class Mine(models.GrammarModel):
        def program(self, grammar):
            return make(grammar)

    with pytest.raises(InputError, match=message):
        inference.fit(Mine(), WORDS, draws=1)


def test_a_program_that_depends_on_word_order():
    with pytest.raises(InputError, match=r"Priming cannot be fitted.*'last'.*order of the words"):
        inference.fit(Priming(), WORDS)


def test_a_model_that_says_the_corpus_its_own_way():
    class Sorted(models.FullListing):
        def __call__(self, source, words=1):
            return sorted(super().__call__(source, words), key=str)

    with pytest.raises(InputError, match="its own __call__"):
        inference.fit(Sorted(), WORDS)


def test_a_misspelt_category_in_a_setting():
    with pytest.raises(InputError, match="discount names 'Noun'"):
        inference.fit(SharedCoin(discount={"Noun": 0.5}), WORDS)


def test_a_sentence():
    tree = "(S a)"
    for _ in range(5):
        tree = f"(S {tree} {tree})"
    with pytest.raises(InputError, match="suit words, not sentences"):
        inference.fit(SharedCoin(), Corpus([tree]))


def test_primitives_may_be_made_when_first_needed():
    class Lazy(models.GrammarModel):
        def program(self, grammar):
            urns, rules_of = {}, functools.cache(lambda category: grammar.expansions[category])

            def fragment(category):
                if category not in urns:
                    urns[category] = Urn(rules_of(category))
                return urns[category]()

            return fragment

    expected = inference.exact(models.FullParsing(), WORDS, vocabulary="closed").log_evidence
    assert inference.exact(Lazy(), WORDS).log_evidence == pytest.approx(expected)
