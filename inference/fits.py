"""What the fits of every model family have in common."""

from __future__ import annotations

import copy
import inspect
import json
import time
import traceback
import warnings
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import xarray as xr

from ..datasets.errors import InputError
from ..datasets.files import PathLike, located, require_writable, work_going_on
from ..datasets.views import html_view
from ..models.base import Model, require_whole
from . import storage
from .chains import Arrays, Chain, Kernel, advance, new_chains, to_dataset
from .diagnostics import LEAST_ESS, Convergence, ConvergenceWarning, diagnose
from .parallel import progress_bar
from .storage import Contents


@dataclass(frozen=True, kw_only=True)
class Sampling:
    """The options of `fit` that every sampler takes."""

    chains: int = 4
    warmup: int | None = None
    """Iterations to discard; None takes the family's default."""
    draws: int | None = None
    """Draws per chain; None goes on until the chains agree, up to the family's limit."""
    seed: int = 0
    workers: int | None = None
    progress: bool = True
    checkpoint: PathLike | None = None
    """A file to save to as the run goes. The same call resumes from it."""
    checkpoint_seconds: float = 60.0

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """These options, or an error that names one that does not exist."""
        if unknown := options.keys() - {field.name for field in fields(cls)}:
            raise InputError(f"fitting this model takes no option {min(unknown)!r}")
        return cls(**options)

    def __post_init__(self) -> None:
        least = {"chains": 1, "warmup": 0, "draws": 1, "seed": 0, "workers": 1}
        for name, low in least.items():
            if (value := getattr(self, name)) is not None or name in ("chains", "seed"):
                object.__setattr__(self, name, require_whole(name, value, low))


class Fit(ABC):
    """A model fitted to data."""

    model: Model
    interrupted = False
    """Whether Ctrl-C ended the run. A caller with more work to do should stop too."""

    @abstractmethod
    def describe(self) -> Contents:
        """The data and results that this family's `load` needs to make the fit again."""

    def convergence(self) -> Convergence | None:
        """The chains' diagnostics, or None where there is no sampler to converge."""
        return None

    @property
    def converged(self) -> bool:
        """False only for a sampler whose chains do not agree."""
        convergence = self.convergence()
        return convergence is None or convergence.converged

    def save(self, path: PathLike) -> None:
        """Write a netCDF file that `inference.load` and ArviZ open."""
        storage.write(path, self._contents())

    def _overview(self) -> pd.DataFrame | None:
        """The table that a notebook shows for this fit."""
        convergence = self.convergence()
        return None if convergence is None else convergence.table.rename_axis("quantity")

    def _repr_html_(self) -> str:
        heading, _, rest = repr(self).strip("<>").partition("\n")
        verdict = str(self.convergence() or "")
        return html_view(heading, self._overview(), rest or ("" if verdict in heading else verdict))

    def _contents(self) -> Contents:
        contents = self.describe()
        contents.header.update(family=self.model.family, model=self.model.to_json())
        return contents


class SampledFit(Fit):
    """A fit made of chains. A subclass sets `model` and `sampler`, then calls `run` or `adopt`."""

    sampler: Kernel[Any]
    default_warmup = 200
    default_draws = 500
    max_default_draws = 8000

    chains: tuple[Chain, ...]
    warmup: int
    seed: int

    @property
    def kernel(self) -> str:
        """The name of the kernel that ran."""
        return self.sampler.name

    @property
    def draws(self) -> int:
        """Draws per chain."""
        return max(0, self.chains[0].iterations - self.warmup)

    @cached_property
    def posterior(self) -> xr.Dataset:
        """The draws, by chain and draw, as ArviZ takes them."""
        return to_dataset(self.sampler, self.chains)

    @property
    def snapshots(self) -> list[Arrays]:
        """The states kept for prediction, chain by chain."""
        if not self.draws:
            raise InputError("this fit stopped during warmup and has no draws; call resume()")
        return [snapshot for chain in self.chains for snapshot in chain.snapshots]

    def convergence(self) -> Convergence:
        """R-hat and effective sample size of the monitored quantities."""
        return self._convergence

    def run(self, options: Sampling) -> Self:
        """Sample from the start, or from the checkpoint of the same call."""
        self.warmup = self.default_warmup if options.warmup is None else options.warmup
        self.seed = options.seed
        self.chains = new_chains(options.chains, options.seed)
        return self._sample(options.draws, options, may_give_up=True)

    def resume(self, draws: int | None = None, **options: Any) -> Self:
        """A new fit with that many more draws per chain, exactly as an unbroken run would give.

        With no number, go on until the chains agree. The options are `workers`, `progress`,
        `checkpoint` and `checkpoint_seconds`.
        """
        if fixed := sorted(options.keys() & {"chains", "warmup", "seed"}):
            raise InputError(f"{fixed[0]} cannot change when a fit is resumed")
        sampling = Sampling.of({"draws": draws, **options})
        return self._sample(None if draws is None else self.draws + draws, sampling)

    def adopt(self, contents: Contents) -> Self:
        """Take over the chains of a saved fit."""
        run = contents.header["run"]
        self.warmup, self.seed = run["warmup"], run["seed"]
        posterior = contents.groups["posterior"]
        chains = []
        for number, generator in enumerate(run["generators"]):
            block = {name: posterior[name].values[number] for name in run["variables"]}
            state = _under(f"state{number}.", contents.arrays) if run["iterations"] else None
            joined = _under(f"kept{number}.", contents.arrays)
            pieces = {
                name: np.split(joined[name], ends[:-1])
                for name, ends in _under(f"ends{number}.", contents.arrays).items()
            }
            kept = (dict(zip(pieces, r, strict=True)) for r in zip(*pieces.values(), strict=True))
            blocks = (block,) if block else ()
            chains.append(Chain(number, generator, state, run["iterations"], blocks, (*kept,)))
        self.chains = tuple(chains)
        return self

    @cached_property
    def _convergence(self) -> Convergence:
        return diagnose(self.sampler.monitored(self.posterior) if self.draws else self.posterior)

    def _contents(self) -> Contents:
        contents = super()._contents()
        first = self.chains[0]
        contents.header["run"] = {
            "kernel": self.kernel,
            "warmup": self.warmup,
            "seed": self.seed,
            "iterations": first.iterations,
            "generators": [chain.generator for chain in self.chains],
            "variables": list(first.blocks[0]) if first.blocks else [],
        }
        contents.groups["posterior"] = self.posterior
        for chain in self.chains:
            for name, values in (chain.state or {}).items():
                contents.arrays[f"state{chain.number}.{name}"] = values
            for name in chain.snapshots[0] if chain.snapshots else ():
                parts = [snapshot[name] for snapshot in chain.snapshots]
                contents.arrays[f"kept{chain.number}.{name}"] = np.concatenate(parts)
                contents.arrays[f"ends{chain.number}.{name}"] = np.cumsum([*map(len, parts)])
        return contents

    def _from_checkpoint(self, path: PathLike) -> Self:
        """This run as far as the file or this fit has got, whichever is further."""

        def call(header: dict[str, Any]) -> str:
            run = header.get("run", {})
            chains = [run.get("warmup"), run.get("seed"), len(run.get("generators", ()))]
            return json.dumps({**header, "run": chains, "spellings": ()}, sort_keys=True)

        if not located(path).exists():
            require_writable(Path(path).parent)
            return self
        saved = storage.read(path)
        if self.model.matches(saved.header["model"]):
            # An older file may lack some settings.
            saved.header["model"] = self.model.to_json()
        if call(saved.header) != call(self._contents().header):
            raise InputError("holds a run with other data or settings; name another file", path)
        further = saved.header["run"]["iterations"] > self.chains[0].iterations
        return self._with(self.chains).adopt(saved) if further else self

    def _with(self, chains: tuple[Chain, ...]) -> Self:
        """A copy on other chains, without what was cached from the present ones."""
        fit = copy.copy(self)
        for name in list(vars(fit)):
            if isinstance(getattr(type(fit), name, None), cached_property):
                delattr(fit, name)
        fit.chains = chains
        return fit

    def _sample(self, draws: int | None, options: Sampling, may_give_up: bool = False) -> Self:
        fit, saved_at = self._with(self.chains), time.monotonic()
        targets = [draws] if draws else self._default_targets()
        if options.checkpoint is not None:
            fit = fit._from_checkpoint(options.checkpoint)
            # Targets that the checkpoint has passed were found wanting before it was written.
            targets = [target for target in targets if target >= fit.draws] or [fit.draws]
        try:
            for target in targets:
                until, done = self.warmup + target, fit.chains[0].iterations
                with progress_bar(self.model.name, until, options.progress) as tick:
                    tick(done)
                    rounds = advance(self.sampler, fit.chains, self.warmup, until, options.workers)
                    for chains in rounds:
                        tick(chains[0].iterations - fit.chains[0].iterations)
                        fit = self._with(chains)
                        due = time.monotonic() - saved_at >= options.checkpoint_seconds
                        if options.checkpoint is not None and due:
                            with work_going_on():
                                fit.save(options.checkpoint)
                            saved_at = time.monotonic()
                if fit.converged or (may_give_up and fit._is_hopeless(targets[-1])):
                    break
        except KeyboardInterrupt:
            if not fit.chains[0].iterations:
                raise
            fit.interrupted = True
            warnings.warn(
                f"interrupted; kept {fit.draws} draws per chain", stacklevel=_user_frame()
            )
        else:
            fit.interrupted = False
        if options.checkpoint is not None:
            with work_going_on():
                fit.save(options.checkpoint)
        if not fit.converged:
            message = f"{self.model.name} has {fit.convergence()}; resume() draws more"
            warnings.warn(message, ConvergenceWarning, stacklevel=_user_frame())
        return fit

    def _is_hopeless(self, limit: int) -> bool:
        """Whether the chains mix so slowly that twice the limit on draws would not do."""
        reachable = self.convergence().ess * 2 * limit / max(self.draws, 1)
        return self.draws >= 2 * self.default_draws and reachable < LEAST_ESS

    def _default_targets(self) -> list[int]:
        """The lengths at which a run with no set length stops, if its chains agree."""
        target, targets = self.default_draws, []
        limit = self.max_default_draws
        limit = limit if self.draws < limit else 2 * self.draws
        while target < limit:
            targets.append(target)
            target += (target + 2) // 3
        return [target for target in (*targets, limit) if target >= self.draws]


def _user_frame() -> int:
    """The stack level of the nearest caller outside wuglab, where a warning should point."""
    names = (
        frame.f_globals.get("__name__", "")
        for frame, _ in traceback.walk_stack(inspect.currentframe())
    )
    return sum(1 for _ in takewhile(lambda name: name.startswith("wuglab."), names))


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}
