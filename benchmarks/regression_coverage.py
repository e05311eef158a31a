"""How often 95% intervals of the accuracy regression hold the truth, by model.

    python benchmarks/regression_coverage.py [--simulations 10] [--results RESULTS]

RESULTS is the --out folder of `wuglab complexity`. Real languages have no known truth, so each
system's cells are dealt into two halves, whose estimates should agree within their intervals.
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import betaincinv, expit, logit, ndtr, ndtri

from wuglab import inference, models
from wuglab.analysis.paradigms.report import MIN_LEXEMES

MODELS = {
    "Binomial": (models.AccuracyRegression(overdispersion=False), []),
    "Default, without `source` and `target`": (models.AccuracyRegression(), ["source", "target"]),
    "Default": (models.AccuracyRegression(), []),
}
PROCESSES = ("binomial", "beta", "normal", "normal and lexemes")
POPULATION, SPREAD = np.array([3.0, -0.6]), np.array([1.0, 0.4])
CELLS = (4, 6, 6, 8, 8, 12, 12, 16, 20, 30)
LEXEMES = 200
DISPERSION = 0.1
SHARED = 0.5
"""The share of a lexeme's luck in a pair that it has in every pair."""
HALF = (6, 30)
"""The fewest and most cells in half a real system."""


def language(process: str, cells: int, truth: Any, rng: np.random.Generator) -> pd.DataFrame:
    """A row for each ordered pair. No process is quite the default's.

    Sources and targets have effects of their own, and both directions of a pair share most of
    their noise, which is beta in the chance or normal in the logit.
    """
    source, target = np.nonzero(1 - np.eye(cells))
    halves = rng.uniform(0.3, 1.2, (cells, 1)) + rng.uniform(0, 1, (cells, cells))
    x = (halves + halves.T)[source, target]
    logits = truth[0] + truth[1] * x
    if process != "binomial":
        own, pairs = rng.normal(0, 0.4, (4, cells)), rng.normal(0, 0.3, (cells, cells))
        logits += own[0, source] + own[1, target] + (own[2, source] + own[3, target]) * (x - 2.5)
        noise = (pairs + pairs.T)[source, target] + rng.normal(0, 0.2, len(x))
        if process == "beta":
            shapes = (1 / DISPERSION - 1) * expit([logits, -logits])
            logits = logit(betaincinv(*shapes, ndtr(noise / np.sqrt(2 * 0.3**2 + 0.2**2))))
        else:
            logits += noise
    shared = SHARED * (process == "normal and lexemes")
    luck = rng.normal(0, shared**0.5, LEXEMES)
    luck = luck + rng.normal(0, (1 - shared) ** 0.5, (len(x), LEXEMES))
    correct = (luck < ndtri(expit(logits))[:, None]).sum(axis=1)
    columns = {"source": source, "target": target, "fragmentation": x, "correct": correct}
    return pd.DataFrame({**columns, "total": LEXEMES})


def posteriors(table: pd.DataFrame) -> Iterator[tuple[str, Any]]:
    """Each model's draws."""
    for name, (model, dropped) in MODELS.items():
        options = {"chains": 2, "warmup": 60, "draws": 200, "workers": 1, "progress": False}
        yield name, inference.fit(model, table.drop(columns=dropped), **options).posterior


def simulated(process: str, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    """For each model, the shares of one simulation's intervals that hold the truth."""
    truth = rng.normal(POPULATION, SPREAD, (len(CELLS), 2))
    tables = (
        language(process, cells, truth[at], rng).assign(language=f"{at:02}")
        for at, cells in enumerate(CELLS)
    )
    for name, draws in posteriors(pd.concat(tables)):
        ends = draws.quantile([0.025, 0.975], ("chain", "draw"))
        low, high = ends["coefficients"].to_numpy()
        intercepts, slopes = ((low < truth) & (truth < high)).mean(axis=0)
        first, last = ends["b_fragmentation"].to_numpy()
        row = {"data": process, "model": name, "intercepts": intercepts, "slopes": slopes}
        yield {**row, "population's slope": float(first < POPULATION[1] < last)}


def split_halves(pairs: pd.DataFrame, rng: np.random.Generator) -> Iterator[dict[str, Any]]:
    """For each model, the shares of real systems whose two halves agree."""
    halves = []
    for (name, pos), rows in pairs.groupby(["language", "pos"]):
        cells = rng.permutation(rows["source"].unique())[: 2 * HALF[1]]
        parts = [
            rows[rows["source"].isin(own) & rows["target"].isin(own)]
            for own in (cells[::2], cells[1::2])
        ]
        if min(part["source"].nunique() for part in parts) >= HALF[0]:
            halves += [part.assign(language=f"{name} {pos} {n}") for n, part in enumerate(parts)]
    for name, draws in posteriors(pd.concat(halves)):
        own = draws["coefficients"].to_numpy()
        low, high = np.quantile(own[:, :, ::2] - own[:, :, 1::2], [0.025, 0.975], axis=(0, 1))
        intercepts, slopes = ((low < 0) & (high > 0)).mean(axis=0)
        data = f"halves of {len(low)} real systems"
        yield {"data": data, "model": name, "intercepts": intercepts, "slopes": slopes}


def main() -> None:
    """Print the mean shares."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulations", type=int, default=10)
    parser.add_argument("--results", type=Path)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", inference.ConvergenceWarning)
    rows = []
    for process in PROCESSES:
        for seed in range(arguments.simulations):
            rows += simulated(process, np.random.default_rng(seed))
    if arguments.results:
        pairs = pd.read_csv(arguments.results / "pairs.csv", keep_default_na=False)
        largest = pairs.groupby(["language", "pos"])["lexemes"].transform("max")
        pairs = pairs[(pairs["lexemes"] == largest) & (largest >= MIN_LEXEMES)]
        rows += split_halves(pairs, np.random.default_rng(0))
    print(pd.DataFrame(rows).groupby(["data", "model"], sort=False).mean().round(2).to_string())


if __name__ == "__main__":
    main()
