"""The sampler against enumeration over all parses and seatings, and against the Pyro program."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from pyro import poutine
from strings.string_cases import AFFIXES, NESTED, UNIGRAM, all_parses

from wuglab import inference, models
from wuglab.datasets import Corpus, Grammar, Strings, Tree
from wuglab.inference.enumeration import exact
from wuglab.inference.grammar.seating import SeatedTable, SeatedWord, Seating
from wuglab.inference.strings.fit import Moves, StringFit

pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.ConvergenceWarning")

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


def enumerate_posterior(model, grammar, strings):
    """The probability of each choice of trees together with each number of tables."""
    weights = {}
    for trees in product(*(all_parses(grammar, utterance) for utterance in strings)):
        seatings = exact(model, Corpus(trees), "by_token", grammar)
        for tables, share in seatings.n_tables.items():
            weights[trees, tables] = share * np.exp(seatings.log_evidence)
    return {key: weight / sum(weights.values()) for key, weight in weights.items()}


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
        tables = len(snapshot["ends"]) - 1 - len(fit.strings)
        trees = map(fit.layout.numbering.tree, fit._rule_lists(snapshot))
        shares[tuple(trees), tables] += count / sweeps
    return shares


@pytest.mark.parametrize("case", CASES)
def test_visits_match_enumeration(case):
    model, grammar, texts = CASES[case]
    strings, sweeps = Strings(texts), 12_000
    expected = enumerate_posterior(model, grammar, strings)
    for labels in (False, True):
        found = visit(StringFit(model, strings, grammar, Moves(resample_labels=labels)), sweeps)
        assert found.keys() <= expected.keys()
        for key, share in expected.items():
            # Four standard errors, for draws that are worth a quarter of independent ones.
            assert found[key] == pytest.approx(share, abs=8 * (share / sweeps) ** 0.5 + 1e-3), key
        assert sum(abs(found[key] - share) for key, share in expected.items()) < 0.1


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
    values = {f"seat/{n}": v for n, v in zip(names, arrays["hyperparameters"], strict=True)}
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
    expected = {k: p**0.4 for k, p in enumerate_posterior(model, grammar, strings).items()}
    fit = StringFit(model, strings, grammar, Moves(anneal=2.5, anneal_sweeps=10))
    found, total = visit(fit, 6000), sum(expected.values())
    assert sum(abs(found[key] - share / total) for key, share in expected.items()) < 0.08
    assert [fit.sampler.temperature(n) for n in (0, 10)] == [2.5, 1]
