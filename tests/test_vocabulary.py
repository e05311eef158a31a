"""The open vocabulary, from the programs to held-out scores."""

import math
from collections import Counter

import numpy as np
import pyro
import pytest
from generic import theories
from pyro import poutine
from scipy import integrate, special, stats
from tiny import BRANCHING, MARKED, SHARED

from wuglab import analysis, inference, models
from wuglab.datasets import Corpus, Grammar, InputError, Strings, Tree
from wuglab.inference.checks.exchangeability import log_likelihood
from wuglab.inference.checks.posterior import sampler_gaps
from wuglab.inference.evidence.replicates import replicate
from wuglab.inference.grammar.vocabulary import stem_posterior
from wuglab.inference.trees.kernel import TreeKernel

pytestmark = pytest.mark.filterwarnings("ignore::wuglab.inference.ConvergenceWarning")

OPEN = SHARED.grammar.opened()
WUG = "(N (A blick) ness)"
CLOSED_FORMS = [models.FullParsing(), models.DOP1(), models.ENDOP()]
EVERY_KIND = [*CLOSED_FORMS, models.FragmentGrammar(0.5, 1.0), theories.SharedCoin()]


def fit(model, corpus=SHARED, **options):
    defaults = {"chains": 1, "warmup": 20, "draws": 20, "workers": 1, "progress": False}
    return inference.fit(model, corpus, **defaults | options)


class TwoUrns(models.GrammarModel):
    """A word's top rule comes from one urn, and all below from another."""

    def program(self, grammar):
        top, inner = models.choose_rule(grammar), models.choose_rule(grammar, name="inner")

        def whole(slot):
            return models.expand(inner(slot.category), whole)

        return lambda category: models.expand(top(category), whole)


def test_the_sites_score_as_the_formula_and_new_stems_are_named_in_turn():
    grammar = Grammar(["(A good)", "(A un (A))", "(A wug1)"]).opened()
    values = {"which_stem/discount[A]": 0.25, "which_stem/concentration[A]": 2.0}
    for word, seat in enumerate([0, 1, 0, 2]):
        values |= {f"word{word}/root": 0, f"word{word}/is_stem": 1, f"word{word}/which_stem": seat}
    trace = poutine.trace(poutine.condition(models.FullParsing(), values)).get_trace(grammar, 4)
    assert not trace.stochastic_nodes
    assert [w.leaves[0] for w in trace.nodes["_RETURN"]["value"]] == [
        "good",
        "wug1",
        "good",
        "wug2",
    ]
    sites = [site for name, site in trace.nodes.items() if name.startswith("word")]
    found = sum(site["fn"].log_prob(site["value"]) for site in sites)
    assert float(found) == pytest.approx(math.log(1 / 5 * 2.25 / 3 * 0.75 / 4 * 2.5 / 5))


def integral(counts, times=lambda d, c: 1.0):
    def density(d, log_c):
        c, first = math.exp(log_c), range(len(counts))
        ways = math.prod(c + i * d for i in first) / special.poch(c, sum(counts))
        ways *= math.prod(special.poch(1 - d, m - 1) for m in counts)
        return times(d, c) * ways * math.exp(-((log_c - math.log(10)) ** 2) / 18)

    total = integrate.dblquad(density, -22, 26, 0, 1, epsabs=0, epsrel=1e-8)[0]
    return total / math.sqrt(18 * math.pi)


@pytest.mark.parametrize("counts", [[1], [9], [1] * 8, [5, 2, 1, 1]])
def test_quadrature_matches_a_general_integrator(counts):
    def new(d, c):
        return (c + d * len(counts)) / (c + sum(counts))

    own, total = stem_posterior(OPEN, counts), integral(counts)
    assert own.log_evidence == pytest.approx(math.log(total), abs=1e-7)
    assert new(*own.typical) == pytest.approx(integral(counts, new) / total, rel=1e-6)
    twice = integral(counts, lambda d, c: new(d, c) ** 2) / total
    assert sum(w * new(d, c) ** 2 for d, c, w in own.nodes(2)) == pytest.approx(twice, rel=1e-6)


@pytest.mark.parametrize(
    "counts", [[1] * 20_000, [7_000_000], [50] * 3000, 1 + 500_000 // np.arange(1, 25_000) ** 1.3]
)
def test_quadrature_keeps_the_chain_rule_on_large_counts(counts):
    counts = [int(count) for count in counts]
    before, after = stem_posterior(OPEN, counts), stem_posterior(OPEN, [*counts, 1])
    d, c = before.typical
    new = math.log((c + d * len(counts)) / (c + sum(counts)))
    assert after.log_evidence - before.log_evidence == pytest.approx(new, abs=1e-5)


def test_draws_of_the_hyperparameters_are_calibrated():
    rng, ranks = np.random.default_rng(0), []
    for _ in range(100):
        d, c, counts = rng.random(), 10 * math.exp(3 * rng.normal()), []
        for _ in range(40):
            weights = np.append(np.subtract(counts, d), c + d * len(counts))
            seat = rng.choice(len(weights), p=weights / weights.sum())
            counts[seat : seat + 1] = [sum(counts[seat : seat + 1]) + 1]
        drawn = stem_posterior(OPEN, counts).draw(99, rng)
        ranks.append([(drawn[0] < d).mean(), (drawn[1] < c).mean()])
    assert min(stats.kstest(own, "uniform").pvalue for own in np.transpose(ranks)) > 0.01


@pytest.mark.parametrize(
    "model",
    [
        models.FullListing(0.5, 1.0),
        models.AffixGrammar(0.5, 1.0),
        theories.SharedCoin(),
        theories.StoredPlans(),
        theories.StoredWords(),
        theories.BackOff(),
        theories.StemsApart(),
        TwoUrns(),
    ],
    ids=repr,
)
def test_enumeration_is_the_sum_over_the_pyro_programs_runs(model):
    corpus = Corpus(["(N (A kind) (A good))", "(A good)", "(N (A kind) ness)"])
    grammar = corpus.grammar.opened(0.3, 2.0)
    expected, _ = log_likelihood(model, grammar, corpus.trees)
    assert inference.exact(model, corpus, grammar=grammar).log_evidence == pytest.approx(expected)


def test_the_chances_of_all_patterns_of_stems_sum_to_one():
    patterns = ["aaa", "aab", "aba", "abb", "abc"]
    corpora = [Corpus([f"(A {stem})" for stem in pattern]) for pattern in patterns]
    model = models.FullListing(0.5, 1.0)
    chances = [math.exp(inference.exact(model, corpus).log_evidence) for corpus in corpora]
    assert sum(chances) == pytest.approx(1)
    pyro.set_rng_seed(0)
    said = Counter(len(set(model(corpora[0], 3))) for _ in range(400))
    assert said[3] / 400 == pytest.approx(chances[-1], abs=0.06)


@pytest.mark.parametrize("seating", ["by_type", "by_token"])
@pytest.mark.parametrize("model", [theories.StemsApart(), TwoUrns()], ids=repr)
def test_the_generic_kernel_matches_enumeration(model, seating):
    rng = np.random.default_rng(0)
    gaps = sampler_gaps(model, SHARED, OPEN, seating, "generic", 1200, rng)
    assert max(gap.errors for gap in gaps) < 4.5


VARIANTS = [
    models.FullListing(0.4, 0.7),
    models.FragmentGrammar(0.4, 0.7),
    models.TreeSubstitutionGrammar(0.4, 0.7),
    models.FragmentGrammar(0.4, 0.7, restaurants="rule"),
    models.AffixGrammar(0.4, 0.7),
    models.FragmentGrammar(0.4, 0.7, memoized=["N"], rule_prior={"N": 0.3}),
    models.FragmentGrammar(0.4, 0.7, memoized=["V"], base="pcfg"),
]


@pytest.mark.parametrize("seating", ["by_type", "by_token"])
@pytest.mark.parametrize("model", VARIANTS, ids=repr)
def test_the_compiled_kernel_matches_enumeration(model, seating, monkeypatch):
    def thinned(self, state, rng, iteration, step=TreeKernel.step):
        """A piece with an open stem is born once in some hundred steps, which cost little."""
        for _ in range(12 if self.by_token else 2):
            state = step(self, state, rng, iteration)
        return state

    monkeypatch.setattr(TreeKernel, "step", thinned)
    options = {"seating": seating, "grammar": MARKED.grammar.opened(0.3, 2.0)}
    exact = inference.exact(model, MARKED, **options)
    result = fit(model, MARKED, draws=600, **options)
    words = [*MARKED, "(N (N (N new) dom) dom)", "(N (V (S new)))"]
    draws = np.exp(result.log_prob(words, by_draw=True))
    draws = np.column_stack([draws, result.posterior["n_tables"].values[0]])
    expected = [*np.exp(exact.log_prob(words)), exact.n_tables @ exact.n_tables.index]
    batches = draws.reshape(40, -1, len(expected)).mean(axis=1)
    assert (abs(batches.mean(axis=0) - expected) <= 4.5 * stats.sem(batches) + 1e-9).all()
    lexicon = result.lexicon().set_index("fragment")
    for name, means in {"tables": exact.tables, "customers": exact.customers}.items():
        assert set(lexicon.index) <= set(means)
        assert lexicon[name].reindex(means, fill_value=0).to_dict() == pytest.approx(means, abs=0.2)


@pytest.mark.parametrize("model", [models.FullParsing(), *VARIANTS[:2]], ids=repr)
def test_every_lexicon_lists_a_stem_as_one_table(model):
    corpus = Corpus({"(N (A good) ness)": 1, "(A good)": 2, "(N king)": 4})
    exact, expected = inference.exact(model, corpus), {"(A good)": (3, 1), "(N king)": (4, 1)}
    own, generic = (fit(model, corpus, kernel=k).lexicon() for k in (None, "generic"))
    for stem, counts in expected.items():
        assert (exact.customers[stem], exact.tables[stem]) == pytest.approx(counts)
        for lexicon in (own, generic):
            row = lexicon.set_index("fragment").loc[stem]
            assert (row["customers"], row["tables"]) == pytest.approx(counts)


def test_or_stem_flips_a_coin_only_where_there_is_a_choice():
    grammar = MARKED.grammar.opened(0.3, 2.0)
    rule, or_stem = models.vocabulary(grammar)
    given = {"is_stem": 0, "is_stem#2": 1}
    first, second = or_stem(rule), or_stem(rule)
    program = poutine.condition(lambda: [first("N"), second("N"), first("S"), first("V")], given)
    trace = poutine.trace(program).get_trace()
    sites = [name for name, site in trace.nodes.items() if site["type"] == "sample"]
    assert sites == ["is_stem", "rule", "is_stem#2", "which_stem", "which_stem#2", "rule#2"]
    # N has two other rules, and the second function sees the first one's flip.
    assert trace.nodes["is_stem#2"]["fn"].probs.tolist() == pytest.approx([3 / 5, 2 / 5])
    with pytest.raises(InputError, match="only stems"):
        rule("S")
    rule, or_stem = models.vocabulary(MARKED.grammar)
    assert or_stem(rule) is rule and str(rule("P")) == "(P ing)"


@pytest.mark.parametrize("kernel", ["compiled", "generic"])
@pytest.mark.parametrize(
    "setting", [{"discount": {"A": 0.2}}, {"concentration": {"A": 2}}, {"memoized": ["A", "N"]}]
)
def test_a_setting_for_a_category_of_open_stems_is_said_to_be_idle(setting, kernel, recwarn):
    fit(models.FullListing(**setting), kernel=kernel, vocabulary="closed")
    assert not [w for w in recwarn if "no effect" in str(w.message)]
    with pytest.warns(UserWarning, match=f"{min(setting)} has no effect on 'A'.*\"closed\""):
        fit(models.FullListing(**setting), kernel=kernel)


@pytest.mark.parametrize("kernel", ["generic", "compiled"])
def test_evidence_and_predictions_match_enumeration(kernel):
    model, words = models.FragmentGrammar(0.5, 1.0), [*BRANCHING, "(S (X new) (X newer))"]
    exact = inference.exact(model, BRANCHING)
    options = {"kernel": kernel, "workers": 1, "progress": False}
    found = inference.log_evidence(model, BRANCHING, "by_token", particles=100, runs=4, **options)
    assert found.estimate == pytest.approx(exact.log_evidence, abs=0.2)
    predicted = fit(model, BRANCHING, draws=3000, **options).log_prob(words)
    assert predicted == pytest.approx(exact.log_prob(words), abs=0.12)


def test_full_parsing_has_the_exact_posterior():
    result = fit(models.FullParsing(), draws=2000)
    exact, words = inference.exact(models.FullParsing(), SHARED), [*SHARED, WUG]
    assert result.kernel == "closed form"
    assert result.log_evidence == pytest.approx(exact.log_evidence, abs=1e-9)
    assert result.log_prob(words) == pytest.approx(exact.log_prob(words), abs=1e-9)
    sampled = fit(models.FullParsing(), kernel="generic", draws=2000).posterior
    for name, error in {"stem_discount": 0.03, "novel_mass": 0.02, "log_joint": 0.3}.items():
        mean = float(sampled[name].mean())
        assert float(result.posterior[name].mean()) == pytest.approx(mean, abs=error)
    assert result.resume(5).posterior.isel(draw=slice(2000)).identical(result.posterior)


@pytest.mark.parametrize("model", CLOSED_FORMS, ids=repr)
def test_an_affix_that_has_used_every_stem_once_is_the_most_productive(model):
    words = {f"(N (A adj{n}) ness)": 1 for n in range(40)}
    words |= {f"(N (V verb{n}) ment)": 50 for n in range(10)}
    words |= {f"(N (V verb{n}) ion)": 40 for n in range(8, 12)}
    novelty = fit(model, Corpus(words)).affix_means()["novel_given_affix"]
    assert novelty["ness:A>N"] > 0.49
    assert novelty.idxmax() == "ness:A>N"
    closed = fit(model, Corpus(words), vocabulary="closed").affix_means()
    assert closed.loc["ness:A>N", "novel_given_affix"] == 0


@pytest.mark.parametrize("model", EVERY_KIND, ids=repr)
class TestEveryKindOfFit:
    def test_each_unheard_stem_has_the_whole_chance_of_a_new_one(self, model):
        larger = Grammar.from_trees(SHARED, ["(A listed)"]).opened()
        result = fit(model, grammar=larger)
        stems = [*SHARED.grammar.stems["A"], "(A listed)"]
        language = [*stems, *(f"(N {stem} {end})" for stem in stems for end in ("ness", "th"))]
        assert np.exp(result.log_prob(language)).sum() == pytest.approx(1)
        others = ["(N (A listed) ness)", WUG, "(N (A dax) ness)"]
        for made_up in (False, True):
            found = result.log_prob(others, made_up=made_up)
            assert found == pytest.approx(result.log_prob(WUG)[0] * np.ones(3))
        assert special.logsumexp(result.analyses(WUG)["log_prob"]) == pytest.approx(found[0])
        assert (result.log_prob(["(N (A good) ity)", "(B good)", "(N thing)"]) == -np.inf).all()

        said = [word.leaves[0] for word in result.sample(2000)]
        new = [stem for stem in said if Tree("A", [stem]) not in SHARED.grammar.index]
        assert len(set(new)) == len(new) and "listed" not in new
        chance = np.exp(result.log_prob([w for w in language if "listed" in str(w)])).sum()
        assert len(new) / 2000 == pytest.approx(chance, abs=0.04)

        first = [own[0].leaves[0] for own in replicate(result, 1, 600, np.random.default_rng(0))]
        assert np.mean([stem.startswith("wug") for stem in first]) == pytest.approx(
            chance, abs=0.06
        )

    @pytest.mark.parametrize("vocabulary", ["open", "closed"])
    def test_a_saved_fit_keeps_its_vocabulary(self, model, vocabulary, tmp_path):
        result = fit(model, vocabulary=vocabulary)
        result.save(tmp_path / "fit.nc")
        loaded = inference.load(tmp_path / "fit.nc", model)
        assert loaded.vocabulary == vocabulary
        assert loaded.log_prob(WUG) == result.log_prob(WUG)
        assert (loaded.log_prob(WUG) > -np.inf) == (vocabulary == "open")


@pytest.mark.parametrize("model", EVERY_KIND[:4], ids=repr)
def test_strings_are_parsed_with_the_listed_stems(model):
    result = fit(model, grammar=Grammar.from_trees(SHARED, ["(A listed)"]).opened())
    trees = [Tree.parse(text) for text in ("(N (A good) ness)", "(N (A listed) th)")]
    strings = Strings([tree.leaves for tree in trees])
    assert result.parse(strings) == trees
    assert result.log_prob(strings) == pytest.approx(result.log_prob(trees))
    assert result.log_prob(Strings([["blick", "ness"]])) == [-np.inf]


@pytest.mark.parametrize("model", CLOSED_FORMS[1:], ids=repr)
def test_an_estimators_program_says_words_as_its_fit_scores_them(model):
    corpus = Corpus({"(N (A good) ness)": 2, "(N (A kind) ness)": 1, "(A warm)": 1})
    said = Counter(model.simulate(corpus, 2000))
    shares = [said[word] / 2000 for word in corpus]
    assert shares == pytest.approx(np.exp(fit(model, corpus).log_prob(corpus)), abs=0.03)


def test_a_replicate_uses_its_new_stems_again():
    (words,) = replicate(
        fit(models.FullParsing(), grammar=OPEN.opened(0.2, 5)), 300, 1, np.random.default_rng(0)
    )
    new = Counter(word.leaves[0] for word in words if word.leaves[0].startswith("wug"))
    assert len(new) > 5 and max(new.values()) > 5


def test_a_grammar_is_used_as_it_is_unless_told_otherwise():
    model, closed = models.FullParsing(), SHARED.grammar
    cases = [{}, {"grammar": OPEN}, {"grammar": closed, "vocabulary": "open"}]
    assert {fit(model, **options).vocabulary for options in cases} == {"open"}
    cases = [
        {"vocabulary": "closed"},
        {"grammar": closed},
        {"grammar": OPEN, "vocabulary": "closed"},
    ]
    assert {fit(model, **options).vocabulary for options in cases} == {"closed"}
    with pytest.raises(InputError, match="'open' or 'closed'"):
        fit(model, vocabulary="Open")
    with pytest.raises(InputError, match="always 'closed'"):
        fit(model, Strings([["good"]]), grammar=OPEN)
    with pytest.raises(InputError, match='needs vocabulary="closed"'):
        fit(models.DOP1({"(A good)": 2}))


def test_a_program_that_lists_its_own_stems_is_closed():
    result = fit(theories.HandWritten(), theories.WORDS)
    assert result.vocabulary == "closed"
    assert "stem_discount" not in result.posterior


def test_a_memoizer_of_ones_own_may_be_called_stem():
    class Mine(models.GrammarModel):
        def program(self, grammar):
            rule = models.choose_rule(grammar)

            @models.pitman_yor()
            def stem(category):
                return rule(category)

            return stem

    assert "which_stem/discount[A]" in poutine.trace(Mine()).get_trace(SHARED, 3).nodes
    assert fit(Mine()).posterior["discount"].size


def test_held_out_scores_do_not_depend_on_the_other_test_words():
    def score(theory, test):
        report = analysis.held_out([theory], SHARED, Corpus(test), progress=False)
        return report.tables["words"].set_index("tree").loc[WUG, "FullParsing"]

    alone, given = score(models.FullParsing(), [WUG]), fit(models.FullParsing())
    assert alone == pytest.approx(given.log_prob(WUG)[0])
    for theory in (models.FullParsing(), given):
        assert score(theory, [WUG, "(A dax)", "(A fep)"]) == pytest.approx(alone)
