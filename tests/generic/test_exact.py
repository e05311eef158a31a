import json
from pathlib import Path

import numpy as np
import pytest

from wuglab import models
from wuglab.datasets import Corpus
from wuglab.inference.enumeration import exact

REFERENCE = json.loads((Path(__file__).parents[1] / "reference/exact-posteriors.json").read_text())
CASES = [(c["corpus"], f) for c in REFERENCE for f in c["fits"] if "OP" not in f["model"]]


@pytest.mark.parametrize(("corpus", "case"), CASES)
def test_exact_matches_the_reference(corpus, case):
    model = getattr(models, case["model"])(**case["settings"])
    result = exact(model, Corpus(corpus), case.get("seating", "by_token"))
    if "log_evidence" in case:
        assert result.log_evidence == pytest.approx(case["log_evidence"], abs=1e-10)
    assert result.tables == pytest.approx(case.get("tables", {}), abs=1e-10)
    predicted = np.exp(result.log_prob(case["predictive"]))
    assert predicted == pytest.approx(list(case["predictive"].values()), rel=1e-9)
