"""Running a regression's Pyro program at given values of its variables."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyro
import torch
from pyro.poutine.util import site_is_subsample

from ...datasets.design import Design
from ...datasets.errors import InputError


@contextmanager
def seeded(rng: np.random.Generator) -> Iterator[None]:
    """Run torch in double precision on a seed from `rng`, and leave its global state as it was."""
    before = torch.get_default_dtype()
    with torch.random.fork_rng(devices=[]), pyro.validation_enabled(False):
        torch.default_generator.manual_seed(int(rng.integers(2**63)))
        torch.set_default_dtype(torch.float64)
        try:
            yield
        finally:
            torch.set_default_dtype(before)


def sites(program: Any, data: Design, values: Mapping[str, Any]) -> dict[str, Any]:
    """The sample and deterministic sites of one run, with these variables set."""
    given = {name: torch.as_tensor(value) for name, value in values.items()}
    with torch.no_grad():
        trace = pyro.poutine.trace(pyro.condition(program, given))
        nodes = trace.get_trace(data).nodes
    return {
        name: site
        for name, site in nodes.items()
        if site["type"] == "sample" and not site_is_subsample(site)
    }


def is_outcome(name: str, site: Mapping[str, Any], values: Mapping[str, Any]) -> bool:
    """Whether a site observes data, as opposed to holding a variable or a function of them."""
    deterministic = site["infer"].get("_deterministic") or site["infer"].get("is_auxiliary")
    return bool(site["is_observed"] and name not in values and not deterministic)


def outcome(program: Any, data: Design, values: Mapping[str, Any]) -> dict[str, Any]:
    """The one site that observes a value for each row."""
    found = [
        site
        for name, site in sites(program, data, values).items()
        if is_outcome(name, site, values) and site["value"].shape == (len(data),)
    ]
    if len(found) != 1:
        raise InputError(f"the program must observe one value a row at one site, not {len(found)}")
    site: dict[str, Any] = found[0]
    return site
