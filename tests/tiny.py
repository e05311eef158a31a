"""Tiny corpora with exact answers."""

import json
from pathlib import Path

import pytest

from wuglab import datasets, models

CASES = json.loads((Path(__file__).parent / "reference" / "exact-posteriors.json").read_text())
SHARED, RECURSIVE, BRANCHING, VERBS = (datasets.Corpus(case["corpus"]) for case in CASES)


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
