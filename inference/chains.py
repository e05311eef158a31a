"""The chain loop that every sampler shares.

Chains are values that advance in short rounds. A round that is interrupted, or whose worker dies,
leaves the chains as they were, and no result depends on where the rounds were cut.
"""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike, NDArray

from .parallel import run_jobs

State = TypeVar("State")
Arrays = dict[str, NDArray[Any]]

ROUND_SECONDS = 1.0


class Kernel(ABC, Generic[State]):
    """A Markov kernel on one model and one data set. It is shared by chains and never changes."""

    name: str
    """What a fit reports as its kernel."""
    in_threads: bool = True
    """Whether `step` frees the GIL. If not, chains run in processes."""
    max_snapshots: int = 0
    """The most snapshots that a chain keeps, evenly spaced over its draws."""

    @abstractmethod
    def init(self, rng: np.random.Generator, chain: int) -> State:
        """A starting state. Chains should start far apart."""

    @abstractmethod
    def step(self, state: State, rng: np.random.Generator, iteration: int) -> State:
        """The next state. `iteration` counts from the start of warmup; `state` may be reused."""

    @abstractmethod
    def observe(self, state: State) -> Mapping[str, ArrayLike]:
        """The posterior variables of one draw, each of a fixed shape."""

    @abstractmethod
    def dump(self, state: State) -> Arrays:
        """The state as numeric arrays. Saved fits hold these, so they are a file format."""

    @abstractmethod
    def restore(self, arrays: Arrays) -> State:
        """A state that continues exactly as the dumped one would. It leaves `arrays` alone."""

    def snapshot(self, state: State) -> Arrays:
        """What prediction needs from a draw. Arrays may vary in length along their first axis."""
        return {}

    def dims(self) -> Mapping[str, Sequence[str]]:
        """The dimensions, after chain and draw, of the variables that have any."""
        return {}

    def coords(self) -> Mapping[str, Sequence[Any]]:
        """Labels along those dimensions."""
        return {}

    def monitored(self, posterior: xr.Dataset) -> xr.Dataset:
        """The variables on which convergence is judged."""
        return posterior


@dataclass(frozen=True)
class Chain:
    """One chain between rounds."""

    number: int
    generator: Mapping[str, Any]
    state: Arrays | None = None
    iterations: int = 0
    blocks: tuple[Arrays, ...] = ()
    """Draws, stacked a round at a time."""
    snapshots: tuple[Arrays, ...] = ()


def new_chains(count: int, seed: int) -> tuple[Chain, ...]:
    """Chains with independent streams, not yet started."""
    streams = np.random.default_rng(seed).spawn(count)
    return tuple(Chain(number, rng.bit_generator.state) for number, rng in enumerate(streams))


def snapshot_stride(draws: int, limit: int) -> int:
    """The least power of two that spaces at most `limit` snapshots over the draws."""
    stride = 1
    while draws > stride * max(limit, 1):
        stride *= 2
    return stride


def advance(
    kernel: Kernel[Any], chains: Sequence[Chain], warmup: int, until: int, workers: int | None
) -> Iterator[tuple[Chain, ...]]:
    """Yield the chains after each round, until they have made `until` iterations."""
    steps = 1
    while (done := chains[0].iterations) < until:
        steps = min(steps, until - done)
        old, new = (snapshot_stride(n - warmup, kernel.max_snapshots) for n in (done, done + steps))
        light = [replace(chain, blocks=(), snapshots=()) for chain in chains]
        job = partial(_run_round, kernel, warmup, steps, new)
        started = time.perf_counter()
        results = list(run_jobs(job, light, workers=workers, threads=kernel.in_threads))
        elapsed = time.perf_counter() - started
        chains = tuple(
            replace(
                after,
                blocks=before.blocks + after.blocks,
                snapshots=before.snapshots[:: new // old] + after.snapshots,
            )
            for before, (after, _) in zip(chains, results, strict=True)
        )
        yield chains
        # Rounds are short, but long enough to hide the cost of handing states over.
        stepping = max(seconds for _, seconds in results)
        wanted = ROUND_SECONDS if kernel.in_threads else min(10 * (elapsed - stepping), 10.0)
        steps = max(1, min(8 * steps, int(steps * max(wanted, ROUND_SECONDS) / (stepping + 1e-6))))


def to_dataset(kernel: Kernel[Any], chains: Sequence[Chain]) -> xr.Dataset:
    """The draws, with the dimensions chain and draw first."""
    if not chains[0].blocks:
        return xr.Dataset(coords={"chain": np.arange(len(chains)), "draw": np.arange(0)})
    dims = kernel.dims()
    variables = {
        name: (
            ("chain", "draw", *dims.get(name, ())),
            np.stack([np.concatenate([block[name] for block in chain.blocks]) for chain in chains]),
        )
        for name in chains[0].blocks[0]
    }
    data = xr.Dataset(variables)
    labels = {dim: list(values) for dim, values in kernel.coords().items() if dim in data.dims}
    numbers = {dim: np.arange(data.sizes[dim]) for dim in ("chain", "draw")}
    return data.assign_coords({**numbers, **labels})


def _run_round(
    kernel: Kernel[Any], warmup: int, steps: int, stride: int, chain: Chain
) -> tuple[Chain, float]:
    rng = np.random.default_rng()
    rng.bit_generator.state = dict(chain.generator)
    state = kernel.init(rng, chain.number) if chain.state is None else kernel.restore(chain.state)
    draws: list[Arrays] = []
    snapshots: list[Arrays] = []
    started = time.perf_counter()
    for iteration in range(chain.iterations, chain.iterations + steps):
        state = kernel.step(state, rng, iteration)
        if iteration >= warmup:
            draws.append({name: np.array(value) for name, value in kernel.observe(state).items()})
            if kernel.max_snapshots and (iteration - warmup) % stride == 0:
                snapshots.append(kernel.snapshot(state))
    seconds = time.perf_counter() - started
    blocks = ({name: np.stack([d[name] for d in draws]) for name in draws[0]},) if draws else ()
    generator, done = rng.bit_generator.state, chain.iterations + steps
    return Chain(chain.number, generator, kernel.dump(state), done, blocks, (*snapshots,)), seconds
