"""Small tables, and outcomes for them drawn from the Pyro programs."""

import numpy as np
import pandas as pd

from wuglab.datasets.design import Design
from wuglab.inference.regression.programs import is_outcome, seeded, sites


def small_table(seed=0):
    """Unbalanced, with repeats, and with the columns of all three regressions."""
    rng = np.random.default_rng(seed)
    systems = [("a", "N", 4), ("a", "V", 3), ("b", "N", 2), ("b2", "V", 4), ("c", "ADJ", 3)]
    rows = [(name, pos, 100 * 2**k) for name, pos, sizes in systems for k in [0, *range(sizes)]]
    table = pd.DataFrame(rows, columns=["language", "pos", "sample_size"])
    table = table.assign(
        fragmentation=rng.uniform(1, 3, len(table)),
        cells=rng.integers(2, 9, len(table)),
        total=table["language"].map({"a": 60, "b": 2, "b2": 5, "c": 10}),
    )
    table["correct"] = rng.binomial(table["total"], 0.7)
    table["source"], table["target"] = rng.choice(["sg", "du", "pl"], (2, len(table)))
    return table.sample(frac=1, random_state=seed)


def simulate(model, data, rng):
    """Parameters from the program's prior, and the design with outcomes drawn given them."""
    with seeded(rng):
        run = sites(model, data, {})
        (name,) = (name for name, site in run.items() if is_outcome(name, site, {}))
        drawn = run.pop(name)["fn"].sample().numpy()
    truth = {key: site["value"].numpy() for key, site in run.items()}
    return truth, Design({**data.columns, name: drawn}, data.levels)
