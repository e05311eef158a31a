"""How often the 95% intervals of `wuglab productivity` hold the truth.

    python benchmarks/productivity_coverage.py [SPECTRA...] [--samples 200]

Samples are drawn from known populations. Any SPECTRA add a test on real words: each model is
fitted to a random part of an affix's tokens, and predicts the types in all of them.
"""

import argparse
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from wuglab import analysis, datasets
from wuglab.analysis.lnre.fitting import MODELS
from wuglab.datasets import Spectra, Spectrum

Draw = Callable[[np.random.Generator, list[int]], list[Any]]
"""The types' counts in one growing corpus, at each of some sizes."""


def zipf(slope: float, types: int, shift: float = 2) -> Any:
    weights = (np.arange(types) + 1.0 + shift) ** -slope
    return weights / weights.sum()


def gigp() -> Any:
    """Types at evenly spaced quantiles of the density, with γ = −0.5, b = 0.02 and c = 0.02."""
    chances = np.geomspace(1e-9, 1, 20_000)
    density = chances**-0.5 * np.exp(-chances / 0.02 - 2e-6 / chances)
    ranks = np.cumsum(density) / (density @ chances)
    weights = np.interp(np.arange(0.5, ranks[-1]), ranks, chances)
    return weights / weights.sum()


def from_chances(chances: Any) -> Draw:
    return lambda rng, sizes: list(rng.multinomial(np.diff([0, *sizes]), chances).cumsum(axis=0))


def pitman_yor(rng: np.random.Generator, sizes: list[int]) -> list[Any]:
    """Sticks for the first types, with d = 0.4 and θ = 15. Each token of the rest is a new type."""
    breaks = rng.beta(0.6, 15 + 0.4 * np.arange(1, 40_001))
    left = np.cumprod(np.append(1, 1 - breaks))
    counts = from_chances(np.append(breaks * left[:-1], left[-1]))(rng, sizes)
    return [np.append(own[:-1], np.ones(own[-1], int)) for own in counts]


def holds(row: Any, name: str, truth: float) -> bool:
    return bool(row[f"{name}_low"] <= truth <= row[f"{name}_high"])


def interpolation(rng: np.random.Generator, samples: int) -> Iterator[dict[str, Any]]:
    rest = 0.8 * zipf(1.2, 20_000)
    populations = {"open": zipf(1.3, 20_000), "narrow": zipf(2, 2000), "closed": zipf(1.5, 60)}
    for name, own in populations.items():
        chances = np.append(0.2 * own, rest)
        for tokens in (300, 5000):
            for _ in range(samples):
                counts = rng.multinomial(5 * tokens, chances)
                affix = Spectrum.from_counts(counts[: len(own)])
                data = Spectra({"a": affix}, whole=Spectrum.from_counts(counts))
                sizes = {"a tenth": tokens // 10, "half": tokens // 2, "all": affix.n_tokens}
                table = analysis.growth_curves(data, list(sizes.values()))
                for (part, n), row in zip(sizes.items(), table.to_dict("records"), strict=True):
                    novelty = own @ (1 - own) ** (n - 1)
                    share = 0.2 * novelty / (chances @ (1 - chances) ** (5 * n - 1))
                    yield {"population": name, "tokens": tokens, "part": part} | {
                        "types": holds(row, "types", (1 - (1 - own) ** n).sum()),
                        "P": holds(row, "P", novelty),
                        "P*": holds(row, "P_star", share),
                    }


def differences(rng: np.random.Generator, samples: int) -> Iterator[dict[str, Any]]:
    """Two samples of one population, in which no difference is real."""
    chances = zipf(1.3, 20_000)
    for sizes in ((300, 300), (300, 5000), (5000, 10_000)):
        for _ in range(samples):
            data = {name: rng.multinomial(n, chances) for name, n in zip("ab", sizes, strict=True)}
            p = analysis.compare_productivity(data)["p"].droplevel("affix")
            yield {"tokens": str(sizes), **(p < 0.05)}


def extrapolation(rng: np.random.Generator, samples: int) -> Iterator[dict[str, Any]]:
    populations: dict[str, Draw] = {
        "zm": from_chances(zipf(2.5, 20_000, 30)),
        "fzm": from_chances(zipf(1.6, 2000, 10)),
        "gigp": from_chances(gigp()),
        "pitman-yor": pitman_yor,
    }
    for model, draw in populations.items():
        for tokens in (500, 5000):
            for _ in range(samples):
                sizes = [tokens, 2 * tokens, 10 * tokens]
                sample, *grown = map(Spectrum.from_counts, draw(rng, sizes))
                fit = analysis.fit_growth(sample, model)
                rows = fit.extrapolate(sizes[1:]).to_dict("records")
                result = {"model": model, "tokens": tokens}
                for times, row, truth in zip((2, 10), rows, grown, strict=True):
                    result[f"types ×{times}"] = holds(row, "types", truth.n_types)
                    result[f"hapaxes ×{times}"] = holds(row, "hapaxes", truth.n_hapaxes)
                yield result | {"p < 0.05": fit.goodness.p < 0.05, "converged": fit.converged}


def real_words(
    rng: np.random.Generator, spectra: Spectra, samples: int
) -> Iterator[dict[str, Any]]:
    for whole in spectra.values():
        counts = np.repeat(list(whole), list(whole.values()))
        for times in (2, 10):
            for _ in range(samples):
                part = rng.multivariate_hypergeometric(counts, whole.n_tokens // times)
                for model in MODELS if (part == 1).any() else ():
                    row = analysis.fit_growth(part, model).extrapolate(whole.n_tokens).iloc[0]
                    yield {"times": times, "model": model} | {
                        "covered": holds(row, "types", whole.n_types),
                        "error": abs(row["types"] / whole.n_types - 1),
                    }


def show(title: str, rows: Iterator[dict[str, Any]], *keys: str) -> None:
    means = pd.DataFrame(rows).groupby(list(keys), sort=False).mean()
    print(f"\n{title}\n{means.round(3).to_string()}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spectra", nargs="*")
    parser.add_argument("--samples", type=int, default=200)
    options = parser.parse_args()
    rng, samples = np.random.default_rng(0), options.samples
    show("Interpolation", interpolation(rng, samples), "population", "tokens", "part")
    show("False differences at p < 0.05", differences(rng, samples), "tokens")
    show("Extrapolation, from the model's own kind", extrapolation(rng, samples), "model", "tokens")
    if options.spectra:
        rows = real_words(rng, datasets.read_spectra(options.spectra), max(1, samples // 20))
        show("Extrapolation of real words", rows, "times", "model")


if __name__ == "__main__":
    main()
