"""How far below Baayen's P could any model's error on held-out novelty go?

On the development affixes only, it regresses the true rate on what a sample shows, by the test's
own error, and scores the regression on affixes that it has not seen. Unlike a model, it is shown
the answers. The oracle knows every word's frequency, but not which words the sample drew.
"""

import argparse

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.sparse import csr_array

from wuglab import datasets
from wuglab.analysis.comparison import MIN_TYPES
from wuglab.analysis.derivation.gold import LEAST_HAPAXES, SIZES, affix_halves
from wuglab.datasets.grammar import affix_name

SEEDS, FOLDS = range(100, 130), 4
BANDS = [(1, 1), (2, 2), (3, 4), (5, 8), (9, 16), (17, np.inf)]
SPECTRUM = ["constant", *(f"seen {low}" for low, _ in BANDS)]
INSIDE = [*SPECTRUM, "only inside", "hapax and inside"]
FEATURES = {
    "The frequency spectrum": SPECTRUM,
    "and words seen inside others": INSIDE,
    "and the frequencies of bases": [*INSIDE, "hapax, unseen base", "hapax, rare base"],
}


def constituents(corpus: datasets.Corpus) -> tuple[list[datasets.Tree], csr_array]:
    """The words, then the constituents that are no word; and a matrix from each to its children."""
    trees, number, links = list(corpus), {tree: at for at, tree in enumerate(corpus)}, []
    for at, tree in enumerate(trees):
        for child in (child for child in tree.children if isinstance(child, datasets.Tree)):
            if number.setdefault(child, len(trees)) == len(trees):
                trees.append(child)
            links.append((at, number[child]))
    return trees, csr_array((np.ones(len(links)), np.transpose(links)), (len(trees),) * 2)


def cases(corpus: datasets.Corpus) -> pd.DataFrame:
    """A row for each seed, size and scored development affix."""
    trees, children = constituents(corpus)
    counts = np.pad(corpus.counts, (0, len(trees) - len(corpus)))
    affixes, halves = pd.Categorical([affix_name(t) for t in trees]), affix_halves(corpus)
    tables = {}
    for seed in SEEDS:
        for size in SIZES:
            share = size / corpus.n_tokens
            seen = np.random.default_rng([seed, size]).binomial(counts, share)
            inside, below = np.zeros(len(trees), bool), seen @ children
            while below.any():
                inside, below = inside | (below > 0), below @ children
            hapax, base = seen == 1, children @ seen
            words = {f"seen {low}": (low <= seen) & (seen <= high) for low, high in BANDS} | {
                "only inside": inside & (seen == 0),
                "hapax and inside": inside & hapax,
                "hapax, unseen base": hapax & (base == 0),
                "hapax, rare base": hapax & (base > 0) & (base < 10),
                "types": seen > 0,
                "tokens": seen,
                "rest": counts - seen,
                "new": counts * (seen == 0),
                "expected": counts * (1 - share) ** counts,
            }
            table = pd.DataFrame(words).groupby(affixes, observed=True).sum()
            table = table[halves.reindex(table.index) == "development"]
            tables[seed, size] = table[(table["types"] >= MIN_TYPES) & (table["new"] > 0)]
    return pd.concat(tables, names=["seed", "size", "affix"]).assign(constant=1.0)


def regress(features: pd.DataFrame, hapaxes: pd.Series) -> np.ndarray:
    """Predict how many hapaxes would make P exact, leaving out a fold of the affixes at a time."""
    values, truth = features.to_numpy(float), np.log(hapaxes.to_numpy())
    folds, predicted = features.index.codes[2] % FOLDS, np.empty(len(truth))

    def predict(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return np.maximum(values[rows] @ weights, 0.05)

    def error(weights: np.ndarray, rows: np.ndarray) -> float:
        return np.hypot(np.log(predict(weights, rows)) - truth[rows], 0.03).mean()

    for fold in range(FOLDS):
        weights = minimize(error, np.full(values.shape[1], 0.2), (folds != fold,)).x
        predicted[folds == fold] = predict(weights, folds == fold)
    return predicted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tubelex", help="the folder that holds TUBELEX, if not downloaded")
    table = cases(datasets.load("english-derivation-large", folder=parser.parse_args().tubelex))
    exact = table["new"] / table["rest"] * table["tokens"]

    def error(hapaxes: pd.Series | np.ndarray) -> float:
        return np.log(hapaxes / exact).abs().groupby("size").mean().mean()

    baayen = error(table["seen 1"].clip(lower=LEAST_HAPAXES))
    print(f"Baayen's P: error {baayen:.3f}, over {len(table):,} cases. Relative to that:")
    for name, columns in FEATURES.items():
        print(f"{name}: {error(regress(table[columns], exact)) / baayen:.2f}")
    print(f"The oracle: {error(table['expected'] / table['rest'] * table['tokens']) / baayen:.2f}")


if __name__ == "__main__":
    main()
