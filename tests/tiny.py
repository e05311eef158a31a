"""Tiny corpora with exact answers."""

import json
from pathlib import Path

import numpy as np
import pytest

from wuglab import datasets, models

CASES = json.loads((Path(__file__).parent / "reference" / "exact-posteriors.json").read_text())
SHARED, RECURSIVE, BRANCHING, VERBS = (datasets.Corpus(case["corpus"]) for case in CASES)
MARKED = datasets.Corpus(
    {"(N (N (V (S go) (P ing))) dom)": 1, "(V (S go) (P ing))": 2, "(N king)": 1, "(V (S be))": 1}
)
"""N has a stem and is inside itself, V has no stems, S has only stems, and P is a marker."""


def reference_fits(sampled):
    """The model, corpus and exact values of each sampled fit, or of each closed form."""
    return [
        pytest.param(
            getattr(models, fit["model"])(**fit["settings"]),
            datasets.Corpus(case["corpus"]),
            fit,
            id=f"{case['name']}-{fit['model']}-{fit.get('seating', '')}-{number}",
        )
        for case in CASES
        for number, fit in enumerate(case["fits"])
        if ("tables" in fit) == sampled
    ]


def z_score(counts, expected):
    batches = counts.reshape(40, -1).mean(axis=1)
    return abs(batches.mean() - expected) / (batches.std(ddof=1) / np.sqrt(40) + 1e-9)
