"""The bridge to Pyro. Only running a program imports this module, and with it torch."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import pyro
import torch
from numpy.typing import NDArray
from pyro.poutine.messenger import Messenger
from pyro.poutine.runtime import _PYRO_STACK, effectful
from pyro.poutine.trace_messenger import TraceMessenger

from ..datasets.errors import InputError
from .interpreters import UnsupportedProgram

Result = TypeVar("Result")

MAX_ATTEMPTS = 1000
PRIMITIVE = "wuglab_source"
"""The key under which a site's `infer` holds the urn, restaurant or prior that made it."""


class NoFiniteOutcome(InputError):
    """A draw that would never end. It has weight zero."""


class Choice(pyro.distributions.Distribution):  # type: ignore[misc]
    """An index, in proportion to weights. Far quicker to make than torch's Categorical."""

    has_enumerate_support = True
    batch_shape = event_shape = torch.Size()
    event_dim = 0

    def __init__(self, weights: NDArray[np.float64]) -> None:
        """`weights` must be a copy, since `log_prob` may be called after the counts move on."""
        self.weights = weights

    @property
    def probs(self) -> torch.Tensor:
        return torch.from_numpy(self.weights / self.weights.sum())

    def sample(self, sample_shape: tuple[int, ...] = ()) -> torch.Tensor:
        running = self.weights.cumsum()
        points = torch.rand(sample_shape, dtype=torch.float64).numpy() * running[-1]
        return torch.as_tensor(running.searchsorted(points, side="right"))

    def log_prob(self, value: Any) -> torch.Tensor:
        return torch.as_tensor(self.weights[np.asarray(value)] / self.weights.sum()).log()

    def enumerate_support(self, expand: bool = True) -> torch.Tensor:
        return torch.arange(len(self.weights))


class Rename(Messenger):  # type: ignore[misc]
    """Keep a memoized function's own `pyro.sample` sites apart from those of its other runs."""

    def __init__(self, prefix: str) -> None:
        super().__init__()
        self.prefix = prefix

    def _pyro_sample(self, msg: dict[str, Any]) -> None:
        if PRIMITIVE not in msg["infer"] and not msg.get("renamed"):
            msg.update(name=f"{self.prefix}/{msg['name']}", renamed=True)


class NoSites(Messenger):  # type: ignore[misc]
    """Refuse any Pyro statement: under an interpreter, the primitives make none."""

    def _process_message(self, msg: dict[str, Any]) -> None:
        raise UnsupportedProgram(
            f"the program calls Pyro directly, at the site {msg['name']!r}, and inference can "
            "undo only the choices of Urn, choose_rule, coin and pitman_yor"
        )


def choose(name: str, weights: NDArray[np.float64], source: object) -> int:
    """Draw an index at a Pyro site."""
    index = int(pyro.sample(name, Choice(weights), infer={PRIMITIVE: source}))
    if not 0 <= index < len(weights):
        raise InputError(f"the site {name} has the outcomes 0 to {len(weights) - 1}, not {index}")
    return index


def draw_hyperparameter(name: str, family: str, parameters: list[float], source: object) -> float:
    """Draw a number at a Pyro site, from Pyro's distribution of that name."""
    prior = getattr(pyro.distributions, family)(*torch.tensor(parameters, dtype=torch.float64))
    return float(pyro.sample(name, prior, infer={PRIMITIVE: source}))


@effectful(type="name_stem")  # type: ignore[untyped-decorator]
def name_stem(stem: Result, source: object) -> Result:
    """A new stem. Its name is no choice, but a handler of observed words may give it another."""
    return stem


def until_finite(simulate: Callable[[], Result]) -> Result:
    """Start a simulation again, and wipe it from any trace, as often as it fails to end."""
    traces = [handler.trace for handler in _PYRO_STACK if isinstance(handler, TraceMessenger)]
    lengths = [len(trace.nodes) for trace in traces]
    for _ in range(MAX_ATTEMPTS):
        try:
            return simulate()
        except (NoFiniteOutcome, RecursionError):
            for trace, length in zip(traces, lengths, strict=True):
                for name in list(trace.nodes)[length:]:
                    trace.remove_node(name)
    raise NoFiniteOutcome(
        f"none of {MAX_ATTEMPTS} simulations ended: a category keeps drawing itself, "
        "or the conditioned choices have weight zero"
    )
