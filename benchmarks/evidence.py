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
    parser.add_argument("--models", nargs="+", default=["fragment-grammar", "full-listing"])
    parser.add_argument("--repeats", type=int, default=6)
    parser.add_argument("--sweeps", type=int)
    parser.add_argument("--particles", type=int)
    parser.add_argument("--kernel")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    english = datasets.load("english-derivation")
    chosen = np.random.default_rng(0).permutation(len(english)) < options.types
    corpus = english.with_counts(english.counts * chosen)
    effort = {name: getattr(options, name) for name in ("sweeps", "particles", "kernel", "workers")}
    print(f"{len(corpus):,} types, {corpus.n_tokens:,} tokens, {options.repeats} seeds\n")
    print("| Model | Mean | Scatter (SD) | Stated error | Lost mass | Converged | s | CPU s |")
    print("|---|---:|---:|---:|---:|---:|---:|---:|")
    for model in analysis.theories(options.models):
        started = np.array([time.perf_counter(), time.process_time()])
        results = [
            inference.log_evidence(model, corpus, seed=seed, progress=False, **effort)
            for seed in range(options.repeats)
        ]
        wall, cpu = ([time.perf_counter(), time.process_time()] - started) / options.repeats
        values = np.array([result.renormalised for result in results])
        stated = np.sqrt(np.mean([result.renormalised_error**2 for result in results]))
        lost = np.mean([result.lost_mass for result in results])
        converged = sum(result.converged for result in results)
        print(
            f"| {model.name} | {values.mean():,.1f} | {values.std(ddof=1):.2f} | {stated:.2f} "
            f"| {lost:.2f} | {converged} of {len(results)} | {wall:.1f} | {cpu:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
