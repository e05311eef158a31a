"""Do repeated estimates of the evidence scatter as their standard errors say, and at what cost?

python benchmarks/evidence.py
"""

from __future__ import annotations

import argparse
import time

import numpy as np

from wuglab import analysis, datasets, inference


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--types", type=int, default=2000)
    parser.add_argument("--models", nargs="+", default=["fragment-grammar"])
    parser.add_argument("--seatings", nargs="+", default=["by_type"])
    parser.add_argument("--repeats", type=int, default=6)
    parser.add_argument("--particles", type=int)
    parser.add_argument("--kernel")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    english = datasets.load("english-derivation")
    chosen = np.random.default_rng(0).permutation(len(english)) < options.types
    corpus = english.with_counts(english.counts * chosen)
    effort = {name: getattr(options, name) for name in ("particles", "kernel", "workers")}
    print(f"{len(corpus):,} types, {corpus.n_tokens:,} tokens, {options.repeats} seeds\n")
    print("| Model | Seating | Particles | Mean | Scatter (SD) | Stated error | Seconds each |")
    print("|---|---|---:|---:|---:|---:|---:|")
    for model in analysis.theories(options.models):
        for seating in options.seatings:
            started = time.perf_counter()
            results = [
                inference.log_evidence(model, corpus, seating, seed=seed, progress=False, **effort)
                for seed in range(options.repeats)
            ]
            seconds = (time.perf_counter() - started) / options.repeats
            estimates = np.array([result.estimate for result in results])
            stated = np.sqrt(np.mean([result.standard_error**2 for result in results]))
            print(
                f"| {model.name} | {seating} | {results[0].particles} | {estimates.mean():,.1f} "
                f"| {estimates.std(ddof=1):.2f} | {stated:.2f} | {seconds:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
