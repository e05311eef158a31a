import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

from wuglab import analysis
from wuglab.analysis.lnre import densities, estimation
from wuglab.analysis.lnre.fitting import MODELS
from wuglab.datasets import Spectrum

POINT = np.array([[0.55, 5.0, -2.5]])
FAMILIES = {
    "zm": densities.ZipfMandelbrot(),
    "fzm": densities.FiniteZipfMandelbrot(),
    "gigp": densities.InverseGaussPoisson(),
}


def finite_population(types=1500):
    """Types at evenly spaced quantiles of a finite Zipf-Mandelbrot density with α = 0.6."""
    chances = np.linspace(1e-5**-0.6, 0.02**-0.6, types) ** (-1 / 0.6)
    return chances / chances.sum()


def restaurant(rng, tokens, discount, concentration, counts=()):
    counts = list(counts)
    while (seated := sum(counts)) < tokens:
        weights = np.append(np.subtract(counts, discount), concentration + discount * len(counts))
        table = np.searchsorted(weights.cumsum(), rng.random() * (seated + concentration))
        counts[table : table + 1] = [1 + sum(counts[table : table + 1])]
    return counts


@pytest.mark.parametrize("model", ["zm", "fzm"])
def test_zipf_mandelbrot_equals_its_integrals(model):
    density = FAMILIES[model]
    point = POINT[:, : density.n_parameters]
    alpha, x, y = (own.item() for own in density.cutoffs(point))

    def over_types(function):
        return integrate.quad(lambda rate: function(rate) * rate ** (-alpha - 1), x, y, points=[1])[
            0
        ]

    seen = [lambda rate: -np.expm1(-3 * rate)]
    seen += [
        lambda rate, m=m: np.exp(-3 * rate) * (3 * rate) ** m / special.factorial(m)
        for m in (1, 2, 3)
    ]
    expected = np.array([over_types(own) for own in seen]) / over_types(lambda rate: rate)
    assert density.expected(point, 3, 3)[0] == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("point", [POINT, np.array([[0.1, -9.0, 4.0]])])
def test_gigp_equals_sichels_closed_form(point):
    density, tokens, m = FAMILIES["gigp"], 1000, np.arange(1, 31)
    gamma, b, c = density.parameters(point[0], tokens).values()
    stretch = np.sqrt(1 + 2 * tokens * c)
    scale = 2 / (b * c * special.kv(gamma + 1, b))
    types = scale * (special.kv(gamma, b) - special.kv(gamma, b * stretch) / stretch**gamma)
    classes = (
        (b * c * tokens / stretch) ** m / special.factorial(m) * special.kv(m + gamma, b * stretch)
    )
    expected = [types, *(scale / stretch**gamma * classes)]
    assert tokens * density.expected(point, 2, 30)[0] == pytest.approx(expected, rel=1e-5)
    assert tokens * density.population(point) == pytest.approx(scale * special.kv(gamma, b))


def test_the_covariance_is_that_of_independent_types():
    density, tokens = FAMILIES["fzm"], 50_000
    alpha, x, y = (own.item() for own in density.cutoffs(POINT))
    ranks = (np.arange(20_000) + 0.5) / 20_000
    rates = (x**-alpha + ranks * (y**-alpha - x**-alpha)) ** (-1 / alpha)
    classes = stats.poisson.pmf(np.arange(1, 4), rates[:, None])
    chances = np.column_stack([-np.expm1(-rates), classes])
    joint = np.diag(chances.sum(axis=0))
    joint[0, 1:] = joint[1:, 0] = classes.sum(axis=0)
    expected = (joint - chances.T @ chances) * tokens * density.population(POINT) / len(rates)
    assert estimation.moments(density, POINT, tokens, 3)[1][0] == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("model", FAMILIES)
def test_a_model_recovers_the_spectrum_that_it_expects(model):
    density, tokens = FAMILIES[model], 10**8
    point = POINT[:, : density.n_parameters]
    types, *classes = (tokens * density.expected(point, 1, 15)[0]).round().astype(int).tolist()
    rest = types - sum(classes)
    common, left = divmod(tokens - int(np.arange(1, 16) @ classes), rest)
    spectrum = Spectrum(dict(enumerate(classes, 1)) | {common: rest - left, common + 1: left})
    fit = analysis.fit_growth(spectrum, model)
    assert fit.converged and fit.goodness.p > 0.99
    assert fit.parameters == pytest.approx(density.parameters(point[0], tokens), rel=1e-3)
    low, high = fit.population()[1:]
    assert low <= tokens * density.population(point) <= high


@pytest.mark.parametrize("model", FAMILIES)
def test_no_other_search_finds_a_lower_chi_square(model):
    counts = np.random.default_rng(0).multinomial(4000, finite_population())
    density, spectrum = FAMILIES[model], Spectrum.from_counts(counts)
    residuals = estimation.chi_square(density, spectrum, 8)
    rival = optimize.least_squares(
        lambda point: residuals(point[None])[0],
        POINT[0, : density.n_parameters],
        bounds=density.bounds,
    )
    assert estimation.best_point(density, spectrum, residuals).costs[0] < 2 * rival.cost + 1e-4


def test_pitman_yor_maximizes_the_chance_of_the_seating():
    counts = restaurant(np.random.default_rng(0), 600, 0.4, 8)

    def cost(point):
        d, theta = point
        opened = np.log(theta + d * np.arange(1, len(counts))).sum()
        joined = sum(np.log(np.arange(1, count) - d).sum() for count in counts)
        return np.log(theta + np.arange(1, 600)).sum() - opened - joined

    best = optimize.minimize(cost, [0.3, 5], bounds=[(0.01, 0.9), (0.1, 99)], tol=1e-12).x
    fit = analysis.fit_growth(counts, "pitman-yor")
    assert list(fit.parameters.values()) == pytest.approx(best, rel=0.005)


def test_pitman_yor_grows_as_the_process_does():
    fit = analysis.fit_growth(restaurant(np.random.default_rng(1), 300, 0.5, 5), "pitman-yor")
    d, theta = fit.parameters.values()

    def grown(types, classes, start, end):
        """Each mean after a token is linear in the means before it."""
        classes, m = np.array(classes, float), np.arange(1, 4)
        for n in range(start, end):
            new, moving = (theta + d * types) / (theta + n), classes * (m - d) / (theta + n)
            types, classes = types + new, classes - moving + [new, *moving[:-1]]
        return types, classes

    types, classes = grown(fit.spectrum.n_types, fit.spectrum.head(3), 300, 1000)
    assert fit.extrapolate(1000)[["types", "hapaxes"]].iloc[0].tolist() == pytest.approx(
        [types, classes[0]]
    )
    types, classes = grown(0, [0, 0, 0], 0, 300)
    expected = classes * fit.spectrum.n_types / types
    assert fit.expected_spectrum(3)["expected"].tolist() == pytest.approx(expected)


@pytest.mark.parametrize("model", ["fzm", "gigp"])
def test_extrapolation_covers_what_more_tokens_bring(model):
    rng, chances, covered, rejected = np.random.default_rng(0), finite_population(), [], []
    for _ in range(30):
        sample, more = rng.multinomial([4000, 4000], chances)
        fit, types = analysis.fit_growth(sample, model), np.count_nonzero(sample + more)
        row = fit.extrapolate(8000).iloc[0]
        covered.append(row["types_low"] < types < row["types_high"])
        rejected.append(fit.fits_poorly)
        assert row["types_high"] - row["types_low"] < 0.2 * types
    assert sum(covered) >= 27 and sum(rejected) <= 3


@pytest.mark.parametrize("model", MODELS)
def test_a_flood_of_typos_is_a_poor_fit(model):
    counts = np.random.default_rng(0).multinomial(20_000, finite_population())
    fit = analysis.fit_growth([*counts, *[1] * 3000], model)
    assert fit.fits_poorly
    assert fit.extrapolate(fit.spectrum.n_tokens + 1)["types"].item() >= fit.spectrum.n_types


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("classes", [{1: 10}, {1: 1, 2: 9}, {1: 9, 10**12: 1}, {1: 1, 50: 2000}])
def test_odd_spectra_give_orderly_results(classes, model):
    spectrum = Spectrum(classes)
    fit = analysis.fit_growth(spectrum, model)
    table = fit.extrapolate(spectrum.n_tokens * np.array([1, 2, 100]))
    assert fit.converged and table["types"].is_monotonic_increasing
    for name in ("types", "hapaxes", "P"):
        assert table[name].between(table[f"{name}_low"], table[f"{name}_high"]).all()


@pytest.mark.parametrize(
    ("words", "model", "message"),
    [
        ([1, 2, 3], "fzm", "at least 10 types"),
        (range(2, 102), "fzm", "cut off"),
        ([1] * 200, "fzm", "without counts"),
        ([0.5, 1.5], "fzm", "whole number"),
        ({1: 20, 2: 5}, "fzm", "frequencies or words"),
        ("words.spc", "fzm", "expected a spectrum"),
        (range(1, 40), "heaps", "choose from"),
    ],
)
def test_unusable_input_is_refused(words, model, message):
    with pytest.raises(ValueError, match=message):
        analysis.fit_growth(words, model)
