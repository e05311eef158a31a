"""The sampler against enumeration over all parses and seatings, and against the Pyro program."""

from collections import Counter
from itertools import chain, product

import numpy as np
import pytest
from pyro import poutine
from strings.string_cases import AFFIXES, COLLOCATIONS, NESTED, UNIGRAM, all_parses

from wuglab import inference, models
from wuglab.datasets import Corpus, Grammar, Strings, Tree, parse_grammar
from wuglab.inference.enumeration import exact
from wuglab.inference.grammar.seating import SeatedTable, SeatedWord, Seating
from wuglab.inference.strings.fit import StringFit
from wuglab.inference.strings.kernel import Moves

pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.ConvergenceWarning")

SWEEPS = 10_000
TWO_ROOTS = Grammar(AFFIXES.rules, ["N", "A"])
CASES = {
    "a word twice in one utterance": (models.AdaptorGrammar(UNIGRAM), UNIGRAM, ["a b a b"]),
    "nested adaptors": (models.AdaptorGrammar(NESTED), NESTED, ["a a a", "a a a"]),
    "pcfg": (models.FullParsing(0.4), TWO_ROOTS, ["a s s", "a s"]),
    "recursive adaptor": (models.FullListing(0.3, 0.6), TWO_ROOTS, ["a s s", "a s"]),
    "fragments": (models.FragmentGrammar(0.1, 0.3, 1, (2, 0.7)), AFFIXES, ["a s s", "a s"]),
    "fragments, some stored": (
        models.FragmentGrammar(0.2, 0.4, grow_prior=0.6, memoized=["Colloc"], coins="category"),
        Grammar(NESTED.rules),
        ["a a", "a a"],
    ),
}


BLOCKS = {
    "splits, merges and shifts": (UNIGRAM, ["a b a", "a b a", "a b"]),
    "copies that overlap": (UNIGRAM, ["a a a", "a a", "a a"]),
    "two sites in one run": (UNIGRAM, ["a b a b", "a b"]),
    "lists in stored lists": (COLLOCATIONS, ["a b", "a b", "a b"]),
    "new tables that share a table": (COLLOCATIONS, ["a a", "a a"]),
}


def enumerate_posterior(model, grammar, strings, power=1.0):
    """The probability of each choice of trees together with each list of table sizes."""
    weights = Counter()
    for trees in product(*(all_parses(grammar, utterance) for utterance in strings)):
        posterior = exact(model, Corpus(trees), "by_token", grammar)
        seatings = posterior._seatings
        log_each = seatings.log_joint(*posterior._hyperparameters) - seatings.log_ways
        shares = np.exp(seatings.log_ways + power * log_each)
        for sizes, share in zip(seatings.sizes, shares, strict=True):
            weights[trees, tuple(sorted(chain(*sizes)))] += share
    return {key: weight / weights.total() for key, weight in weights.items()}


def visit(fit, sweeps):
    kernel, rng, seen = fit.sampler, np.random.default_rng(0), Counter()
    state = kernel.init(rng, 0)
    for _ in range(sweeps):
        state = kernel.step(state, rng, 0)
        events, ends, _, _ = state.analyses
        seen[events.tobytes(), ends.tobytes()] += 1
    shares = Counter()
    for (events, ends), count in seen.items():
        snapshot = {"events": np.frombuffer(events, np.int32), "ends": np.frombuffer(ends, int)}
        snapshot = {name: values.copy() for name, values in snapshot.items()}
        sizes = Counter(event for event in snapshot["events"].tolist() if event < 0)
        trees = map(fit.layout.numbering.tree, fit._rule_lists(snapshot))
        shares[tuple(trees), tuple(sorted(sizes.values()))] += count / sweeps
    return shares


def assert_visits_match(fit, expected, sweeps=SWEEPS, worth=1.0):
    """Allow 4.5 standard errors, for draws that are each worth that much of an independent one."""
    found, draws = visit(fit, sweeps), worth * sweeps
    assert found.keys() <= expected.keys()
    for view in (lambda key: key, lambda key: key[0], lambda key: key[1], lambda key: len(key[1])):
        pooled, errors = Counter(), Counter()
        for key, share in expected.items():
            pooled[view(key)] += share
            errors[view(key)] += found[key] - share
        for key, share in pooled.items():
            assert abs(errors[key]) < 4.5 * abs(share * (1 - share) / draws) ** 0.5 + 4 / draws, key


@pytest.mark.parametrize("case", CASES)
def test_visits_match_enumeration(case):
    model, grammar, texts = CASES[case]
    strings = Strings(texts)
    expected = enumerate_posterior(model, grammar, strings)
    for more in (False, True):
        fit = StringFit(model, strings, grammar, Moves(resample_labels=more, blocks=more))
        assert_visits_match(fit, expected, worth=0.3 if more else 0.1)


@pytest.mark.parametrize(("case", "heat"), [*product(BLOCKS, [1]), ("lists in stored lists", 2)])
def test_blocks_match_enumeration(case, heat):
    grammar, texts = BLOCKS[case]
    model, strings = models.AdaptorGrammar(grammar), Strings(texts)
    fit = StringFit(model, strings, grammar, Moves(anneal=heat, anneal_sweeps=1))
    # Blocks end a sweep, and with so many visits no other move can hide a fault of theirs.
    fit.sampler.visits = 10.0
    assert_visits_match(fit, enumerate_posterior(model, grammar, strings, 1 / heat), worth=0.5)


def test_reseating_a_dish_matches_enumeration():
    grammar = parse_grammar("1 0.6 0.3 Word --> a \n Word --> Letter \n 1 1 Letter --> a")
    model, strings = models.AdaptorGrammar(grammar), Strings(["a"] * 6)
    expected = enumerate_posterior(model, grammar, strings)
    assert_visits_match(StringFit(model, strings, grammar, Moves()), expected, worth=0.3)


def seating_of(fit):
    """The last state, with every customer's table spelt out."""
    arrays, layout = fit.chains[0].state, fit.layout
    events, ends, meanings = arrays["events"], arrays["ends"], layout.meanings
    first = len(fit.strings)

    def read(row):
        stream, seats = list(events[ends[row] : ends[row + 1]][::-1]), []

        def fragment():
            event = stream.pop()
            if event < 0:
                seats.append(~event - first)
                return read(~event)[0][0]
            if event >= len(fit.grammar.rules):
                halts = -len(fit.grammar.categories) <= meanings[event] < 0
                return Tree(fit.grammar.categories[~meanings[event]]) if halts else fragment()
            rule = fit.grammar.rules[event]
            return rule.fill([fragment() for _ in rule.branches])

        fragments = []
        while stream:
            fragments.append(fragment())
        return tuple(fragments), tuple(seats)

    tables = [SeatedTable(f[0], seats) for f, seats in map(read, range(first, len(ends) - 1))]
    names = layout.priors.hyperparameters.names
    values = dict(zip(names, arrays["hyperparameters"], strict=True))
    return Seating(tuple(tables), tuple(SeatedWord(*read(row)) for row in range(first)), values)


@pytest.mark.parametrize(
    "model",
    [
        models.AdaptorGrammar(NESTED, models.Beta(2, 3), models.Gamma(2, 1)),
        models.FragmentGrammar(grow_prior=(1, 2), rule_prior=0.5),
        models.FragmentGrammar(0.3, 2, grow_prior=0.4, memoized=["Colloc"], coins="category"),
    ],
    ids=repr,
)
def test_log_joint_is_the_programs(model):
    import torch

    strings = Strings(["a a a a", "a a", "a a a", "a a a a", "a"])
    options = {"chains": 1, "warmup": 5, "draws": 5, "grammar": NESTED}
    fit = inference.fit(model, strings, **options)
    values = seating_of(fit).site_values(fit.layout.priors.model, NESTED)
    data = {
        name: torch.tensor(value, dtype=torch.float64 if "[" in name else torch.int64)
        for name, value in values.items()
    }
    trace = poutine.trace(poutine.condition(model, data)).get_trace(NESTED, len(strings))
    assert trace.nodes["_RETURN"]["value"] == fit.trees()
    log_joint = fit.posterior.log_joint.values[0, -1]
    assert float(trace.log_prob_sum()) == pytest.approx(log_joint, abs=1e-9)


def test_annealing_targets_the_tempered_posterior():
    model, grammar, texts = CASES["pcfg"]
    strings = Strings(texts)
    fit = StringFit(model, strings, grammar, Moves(anneal=2.5, anneal_sweeps=10))
    assert_visits_match(fit, enumerate_posterior(model, grammar, strings, 0.4), 6000, worth=0.5)
    assert [fit.sampler.temperature(n) for n in (0, 10)] == [2.5, 1]
