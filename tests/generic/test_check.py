import pytest
from generic.theories import Priming, SharedCoin

from wuglab import inference, models
from wuglab.datasets import Corpus, InputError
from wuglab.inference.generic.kernel import GenericKernel
from wuglab.models import memoizer, sites
from wuglab.models.interpreters import interpreter
from wuglab.models.places import site_name


def check(model, *corpus, **options):
    return inference.check(model, *corpus, draws=1000, **options)


def statuses(report):
    return [finding.status for finding in report.findings.values()]


@pytest.mark.parametrize(
    "name", ["FragmentGrammar", "FullListing", "TreeSubstitutionGrammar", "AffixGrammar"]
)
def test_every_built_in_sampler_passes(name):
    report = check(getattr(models, name)())
    assert (report.kernel, statuses(report)) == ("compiled", ["passed"] * 4), report


def test_full_parsing_passes_with_no_sampler_to_test():
    report = check(models.FullParsing())
    assert report.passed
    assert statuses(report) == ["passed"] * 3 + ["skipped"]


@pytest.mark.parametrize(
    ("model", "kernel"), [(SharedCoin(None, None, 0.3), None), (models.AffixGrammar(), "generic")]
)
def test_the_generic_kernel_passes_with_learned_hyperparameters(model, kernel):
    report = check(model, kernel=kernel)
    assert (report.kernel, statuses(report)) == ("generic", ["passed"] * 4), report
    assert "generic kernel: passed" in str(report)


def seat_after_body(self, category):
    restaurant, site = self.restaurant(category), site_name(self.name, {})
    seat = sites.choose(site, restaurant.weights(), restaurant)
    if seat < len(restaurant.tables):
        return restaurant.sit(seat).value
    value = self.function(category)
    table = restaurant.sit(len(restaurant.tables))
    table.value, table.finished = value, True
    return value


def test_a_modelers_memoizer_that_seats_after_its_body_is_caught():
    class LateMemoizer(memoizer.PitmanYor):
        __call__ = seat_after_body

    class Late(models.GrammarModel):
        def program(self, grammar):
            rule = models.choose_rule(grammar)

            @LateMemoizer
            def fragment(category):
                return models.expand(rule(category), lambda slot: fragment(slot.category))

            return fragment

    assert check(Late()).failed == ["program", "exchangeability"]


def test_the_same_fault_inside_the_library_is_caught(monkeypatch):
    right = memoizer.PitmanYor.__call__

    def faulty(self, category):
        return right(self, category) if interpreter() else seat_after_body(self, category)

    monkeypatch.setattr(memoizer.PitmanYor, "__call__", faulty)
    report = check(models.FullListing())
    assert not report
    assert report.failed == ["exchangeability"]


def test_a_program_that_depends_on_word_order_is_caught():
    report = check(Priming())
    assert report.failed == ["program", "exchangeability"]
    assert "order of the words matters" in report.findings["exchangeability"].explanation


@pytest.mark.parametrize("power", [0.0, 2.0], ids=["always accepts", "squared ratio"])
def test_a_wrong_acceptance_ratio_is_caught(power, monkeypatch):
    monkeypatch.setattr(GenericKernel, "strictness", power)
    report = check(SharedCoin())
    assert "enumeration" in report.failed
    assert "acceptance ratio" in report.findings["enumeration"].explanation


def test_the_geweke_test_catches_hyperparameters_that_drift(monkeypatch):
    right = GenericKernel.sweep

    def faulty(self, state, rng):
        right(self, state, rng)
        state.hyperparameters[self.restaurants.discount] *= 0.5
        state.counts.discount[:] *= 0.5

    monkeypatch.setattr(GenericKernel, "sweep", faulty)
    assert "Geweke" in check(SharedCoin(None, None)).failed


def test_a_model_for_other_categories_is_checked_on_its_own_words():
    model = SharedCoin(discount={"STEM": 0.2, "V": 0.6})
    with pytest.raises(InputError, match=r"'STEM'.*check\(model, corpus\)"):
        check(model)
    corpus = Corpus({"(V (STEM walk) ed)": 900, "(V (STEM talk) ed)": 4, "(V re (V (STEM go)))": 1})
    assert statuses(check(model, corpus)) == ["passed"] * 4


def test_an_estimator_has_nothing_to_check():
    with pytest.raises(InputError, match="estimator"):
        check(models.DOP1())
