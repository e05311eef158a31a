"""Open every kept fit with nothing but ArviZ 1, which needs Python 3.12 or later."""

import json
import lzma
import tempfile
from pathlib import Path

import arviz
import numpy as np

assert int(arviz.__version__.split(".")[0]) >= 1
summarized = 0
with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    for number, packed in enumerate(Path(__file__).parent.glob("saved_fits/*/*.nc.xz")):
        (path := Path(folder, f"{number}.nc")).write_bytes(lzma.decompress(packed.read_bytes()))
        recorded = json.loads(packed.with_name(f"{Path(packed.stem).stem}.json").read_text())
        opened = arviz.from_netcdf(path)
        if len(recorded.get("posterior draw", ())) > 1:
            name = next(iter(opened.posterior.data_vars))
            draws = np.reshape(recorded[f"posterior {name}"], opened.posterior[name].shape)
            means = arviz.summary(opened, [name], kind="stats", round_to="none")["mean"]
            np.testing.assert_allclose(means, np.ravel(draws.mean(axis=(0, 1))))
            summarized += 1
assert summarized
print(f"ArviZ {arviz.__version__} opened {number + 1} fits and summarized {summarized}")
