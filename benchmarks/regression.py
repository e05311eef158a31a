"""The tuned kernels beside nutpie: effective samples per second, and agreement.

python benchmarks/regression.py RESULTS --python PATH/TO/python

RESULTS is the --out folder of `wuglab complexity`; the Python has PyMC and nutpie. Both sides'
times include warmup, and leave out compilation and diagnostics. Accuracy is the binomial.
"""

import argparse
import dataclasses
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pyro
import torch
import xarray as xr

from wuglab import inference
from wuglab.inference.diagnostics import arviz, diagnose


def run_peer(python: Path, fit: Any, name: str, draws: int, mass: str) -> dict[str, Any]:
    """nutpie's draws and time."""
    script = Path(__file__).with_name("regression_nutpie.py")
    with tempfile.TemporaryDirectory() as folder:
        source, target = f"{folder}/design.npz", f"{folder}/draws.npz"
        np.savez(source, **fit.data.columns)
        arguments = [source, target, name, str(draws), mass]
        subprocess.run([python, script, *arguments], check=True)
        return dict(np.load(target))


def density_gap(fit: Any, peer: dict[str, Any]) -> float:
    """How far the peer's log density is from the Pyro program's plus a constant."""
    gaps = []
    for draw, density in enumerate(peer["densities"]):
        values = {name: torch.tensor(peer[name][0, draw]) for name in fit.parameters}
        trace = pyro.poutine.trace(pyro.condition(fit.model, values)).get_trace(fit.data)
        gaps.append(float(trace.log_prob_sum()) - density)
    return float(np.ptp(gaps))


def flat(draws: xr.Dataset) -> Any:
    """All values in one vector."""
    return np.concatenate([values.to_numpy().ravel() for values in draws.values()])


def disagreement(ours: xr.Dataset, theirs: xr.Dataset) -> Any:
    """Each difference of means, and of variances, in Monte Carlo standard errors."""
    scores, dims = [], ("chain", "draw")
    for pair in ([ours, theirs], [(draws - draws.mean(dims)) ** 2 for draws in (ours, theirs)]):
        errors = (flat(arviz().mcse(draws)) for draws in pair)
        scores.append(flat(pair[0].mean(dims) - pair[1].mean(dims)) / np.hypot(*errors))
    return np.concatenate(scores)


def main() -> None:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--python", type=Path, required=True)
    parser.add_argument("--draws", type=int, default=1000, help="for each of four chains")
    parser.add_argument("--mass", choices=["diagonal", "low-rank"], default="diagonal")
    parser.add_argument("--only", nargs="*", default=["fragmentation", "cells", "accuracy-N"])
    arguments = parser.parse_args()
    print(
        "| Regression | Rows | Least ESS per CPU second | nutpie | Ratio | Quantities "
        "| z: root mean square | z: largest | Log density gap |\n|" + "---|" * 9
    )
    for name in arguments.only:
        saved = inference.load(arguments.results / f"regression-{name}.nc")
        table, program = saved.data.to_frame(), saved.model
        if name.startswith("accuracy"):
            program = dataclasses.replace(program, overdispersion=False)
        inference.fit(program, table, workers=1, progress=False)
        start = time.process_time()
        fit = inference.fit(program, table, draws=arguments.draws, workers=1, progress=False)
        fitted = time.process_time()
        diagnose(fit.parameters)
        seconds = (fitted - start) - (time.process_time() - fitted)
        model = name.partition("-")[0]
        peer = run_peer(arguments.python, fit, model, arguments.draws, arguments.mass)
        ours = fit.parameters
        theirs = ours.copy(data={key: peer[key] for key in ours})
        rate = flat(arviz().ess(ours)).min() / seconds
        peer_rate = flat(arviz().ess(theirs)).min() / peer["seconds"]
        z = disagreement(ours, theirs)
        print(
            f"| {name} | {len(table):,} | {rate:,.0f} | {peer_rate:,.1f} | {rate / peer_rate:.1f} "
            f"| {len(z)} | {np.sqrt(np.mean(z**2)):.2f} | {np.abs(z).max():.1f} "
            f"| {density_gap(fit, peer):.0e} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
