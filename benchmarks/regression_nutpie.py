"""The regressions in PyMC, sampled by nutpie. `regression.py` runs this in the peer's Python."""

import sys
import time
from importlib import import_module
from typing import Any

import numpy as np

pm, pt, nutpie = map(import_module, ("pymc", "pytensor.tensor", "nutpie"))


def sd(name: str, shape: Any = None) -> Any:
    """The prior of every standard deviation."""
    return pm.HalfStudentT(name, nu=3, sigma=2.5, shape=shape)


def effects(name: str, scale: Any, shape: tuple[int, ...]) -> Any:
    """Non-centred group effects. `jacobian_*` makes their density that of the centred form."""
    pm.Deterministic(f"jacobian_{name}", -shape[0] * pt.log(scale).sum())
    return pm.Deterministic(name, scale * pm.Normal(f"z_{name}", shape=shape))


def fragmentation(data: Any) -> None:
    """FragmentationRegression. NUTS does best on each system's total intercept and slope."""
    language, system, pos, size = (data[k] for k in ("language", "system", "pos", "sample_size"))
    others, steps = int(pos.max()), int(size.max())
    b_pos = pt.concatenate([[0.0], pm.Normal("b_pos", 0, 1, shape=others)])
    b_both = pt.concatenate([[0.0], pm.Normal("b_size_pos", 0, 1, shape=others)])
    simplex = pm.Dirichlet("simplex", np.ones((others + 1, steps)))
    mo = steps * simplex @ np.triu(np.ones((steps, steps + 1)), 1)
    first = np.unique(system, return_index=True)[1]
    r = effects("r_language", sd("sd_language", 2), (language.max() + 1, 2))[language[first]]
    intercepts = pm.Normal("intercept", 0, 2.5) + b_pos[pos[first]]
    means = r + pt.stack([intercepts, pm.Normal("b_size", 0, 1) + b_both[pos[first]]], axis=1)
    totals = pm.Normal("totals", means, sd("sd_system", 2), shape=(len(first), 2))
    pm.Deterministic("r_system", totals - means)
    own = totals[system]
    mu = own[:, 0] + own[:, 1] * mo[0, size] + b_both[pos] * (mo[pos, size] - mo[0, size])
    pm.LogNormal("y", mu, sd("sigma"), observed=data["fragmentation"])


def cells(data: Any) -> None:
    """CellCountRegression."""
    language = data["language"]
    r = effects("r_language", sd("sd_language"), (language.max() + 1,))
    mu = pm.Normal("intercept", 0, 5) + pm.Normal("b_cells", 0, 1) * np.log2(data["cells"])
    pm.Normal("y", mu + r[language], sd("sigma"), observed=data["logit_accuracy"])


def accuracy(data: Any) -> None:
    """The binomial AccuracyRegression, centred, and with equal rows merged, as the kernel has."""
    keys = np.column_stack([data["language"], data["fragmentation"]])
    rows, row_of = np.unique(keys, axis=0, return_inverse=True)
    correct, total = (np.bincount(row_of, data[k]) for k in ("correct", "total"))
    language, x = rows[:, 0].astype(int), rows[:, 1]
    intercept, slope = pm.Normal("intercept", 0, 5), pm.Normal("b_fragmentation", 0, 2.5)
    scale, rho = sd("sd_language", 2), pm.Uniform("correlation", -1, 1)
    own = pm.Flat("coefficients", shape=(language.max() + 1, 2))
    first = pm.Normal.dist(intercept, scale[0])
    given = slope + rho * scale[1] * (own[:, 0] - intercept) / scale[0]
    second = pm.Normal.dist(given, scale[1] * pt.sqrt(1 - rho**2))
    pm.Potential("prior", (pm.logp(first, own[:, 0]) + pm.logp(second, own[:, 1])).sum())
    logits = own[:, 0][language] + own[:, 1][language] * x
    pm.Potential("y", (correct * logits - total * pt.softplus(logits)).sum())


def main() -> None:
    """Read a design, sample, and write the draws, the CPU time and a few log densities."""
    source, target, name, draws, mass = sys.argv[1:]
    with pm.Model() as model:
        programs = {"fragmentation": fragmentation, "cells": cells, "accuracy": accuracy}
        programs[name](dict(np.load(source)))
    compiled = nutpie.compile_pymc_model(model)
    options = {"chains": 4, "cores": 1, "seed": 1, "progress_bar": False, "save_warmup": False}
    low_rank = mass == "low-rank"
    start = time.process_time()
    trace = nutpie.sample(
        compiled, draws=int(draws), low_rank_modified_mass_matrix=low_rank, **options
    )
    seconds = time.process_time() - start
    posterior = {str(key): value.values for key, value in trace.posterior.items()}
    free = pm.model.transform.conditioning.remove_value_transforms(model)
    log_density = free.compile_logp()
    densities = [
        log_density({v.name: posterior[v.name][0, draw] for v in free.value_vars})
        + sum(values[0, draw] for key, values in posterior.items() if key.startswith("jacobian"))
        for draw in range(5)
    ]
    np.savez(target, seconds=seconds, densities=densities, **posterior)


if __name__ == "__main__":
    main()
