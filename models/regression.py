"""The regressions of Guzmán Naranjo and Bonami (2021) on complexity, as Pyro programs.

Formulas mean what they do in brms. Each setting is the scale of a prior. For another prior family,
or another term, write a subclass: `fit` then samples its program with NUTS.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from ..datasets.design import Design
from ..datasets.errors import InputError
from .base import Model, require_positive

if TYPE_CHECKING:
    import pandas as pd

SD_DEGREES = 3
_CELLS = ("source_cell", "target_cell")


class Regression(Model):
    """A program `model(data)` that observes one value for each row of a table."""

    family: ClassVar[str] = "regression"
    columns: ClassVar[Mapping[str, str]] = {}
    """The columns that it needs, and the kind of each (see `Design.from_frame`)."""
    dims: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """The names of each variable's dimensions."""
    non_centred: ClassVar[tuple[str, ...]] = ()
    """Normal variables that NUTS should sample in standard units."""

    intercept_scale: float = 2.5
    slope_scale: float = 1.0
    sd_scale: float = 2.5

    def __post_init__(self) -> None:
        self._require_positive("intercept_scale", "slope_scale", "sd_scale")

    def _require_positive(self, *names: str) -> None:
        """Keep each as a Python float, since torch refuses most numpy scalars."""
        for name in names:
            object.__setattr__(self, name, require_positive(name, getattr(self, name)))

    def __call__(self, data: Design) -> None:
        """The program."""
        raise NotImplementedError

    def design(self, frame: pd.DataFrame) -> Design:
        """The table as the program takes it."""
        return Design.from_frame(frame, self.columns)

    def coords(self, data: Design) -> dict[str, list[Any]]:
        """The labels along each dimension."""
        return dict(data.levels)

    def normal(self, name: str, scale: Any, *shape: int) -> Any:
        """Draw effects of that shape around zero."""
        import pyro
        import pyro.distributions as dist
        import torch

        zeros = torch.zeros(shape, dtype=torch.float64)
        if 0 in shape:
            return zeros
        return pyro.sample(name, dist.Normal(zeros, scale).to_event(len(shape)))

    def sd(self, name: str, *shape: int) -> Any:
        """Draw standard deviations from a half Student t with three degrees of freedom."""
        import pyro
        import pyro.distributions as dist
        import torch

        scale = torch.full(shape, self.sd_scale, dtype=torch.float64)
        half_t = dist.FoldedDistribution(dist.StudentT(SD_DEGREES, 0.0, scale))
        return pyro.sample(name, half_t.to_event(len(shape)))

    def observe(self, name: str, distribution: Any, values: Any) -> None:
        """Observe one value for each row."""
        import pyro

        with pyro.plate("rows", len(values)):
            pyro.sample(name, distribution, obs=values)


def column(data: Design, *names: str) -> list[Any]:
    """Columns as tensors."""
    import torch

    return [torch.tensor(data.columns[name]) for name in names]


def monotonic(simplex: Any) -> Any:
    """brms's mo(): 0 at the first level, rising by these shares to the number of steps."""
    from torch.nn.functional import pad

    return simplex.shape[-1] * pad(simplex.cumsum(-1), (1, 0))


class FragmentationRegression(Regression):
    """fragmentation ~ mo(sample_size) * pos + (1 + mo(sample_size) || language/pos), lognormal.

    The first part of speech in alphabetical order is the reference. Its simplex is that of the main
    effect and of the group slopes; each other one is that of an interaction.
    """

    columns: ClassVar[Mapping[str, str]] = {
        "language": "label",
        "pos": "label",
        "sample_size": "ordered",
        "fragmentation": "positive",
    }
    dims: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "b_pos": ("other_pos",),
        "b_size_pos": ("other_pos",),
        "simplex": ("pos", "step"),
        "sd_language": ("term",),
        "sd_system": ("term",),
        "r_language": ("language", "term"),
        "r_system": ("system", "term"),
    }
    non_centred: ClassVar[tuple[str, ...]] = ("r_language", "r_system")

    simplex_concentration: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_positive("simplex_concentration")

    def __call__(self, data: Design) -> None:
        import pyro.distributions as dist
        from torch.nn.functional import pad

        language, system, pos, size = column(data, "language", "system", "pos", "sample_size")
        others, steps = data.size("pos") - 1, data.size("sample_size") - 1
        intercept = self.normal("intercept", self.intercept_scale)
        b_size = self.normal("b_size", self.slope_scale)
        b_pos = pad(self.normal("b_pos", self.slope_scale, others), (1, 0))
        b_both = pad(self.normal("b_size_pos", self.slope_scale, others), (1, 0))
        mo = monotonic(self.simplex(others + 1, steps))
        r_language = self.normal("r_language", self.sd("sd_language", 2), data.size("language"), 2)
        r_system = self.normal("r_system", self.sd("sd_system", 2), data.size("system"), 2)

        r = r_language[language] + r_system[system]
        mu = intercept + b_pos[pos] + r[:, 0]
        mu = mu + (b_size + r[:, 1]) * mo[0, size] + b_both[pos] * mo[pos, size]
        outcome = dist.LogNormal(mu, self.sd("sigma"))
        self.observe("fragmentation", outcome, *column(data, "fragmentation"))

    def simplex(self, terms: int, steps: int) -> Any:
        """Draw, for each monotonic term, the share of its effect that falls on each step."""
        import pyro
        import pyro.distributions as dist
        import torch

        ones = torch.ones(terms, steps, dtype=torch.float64)
        if steps == 1:
            return ones
        shares = dist.Dirichlet(self.simplex_concentration * ones)
        return pyro.sample("simplex", shares.to_event(1))

    def design(self, frame: pd.DataFrame) -> Design:
        data = super().design(frame)
        if data.size("sample_size") < 2:
            raise InputError("an effect of sample size needs at least two sample sizes")
        return data.crossing("system", "language", "pos")

    def coords(self, data: Design) -> dict[str, list[Any]]:
        return {
            **data.levels,
            "other_pos": data.levels["pos"][1:],
            "step": data.levels["sample_size"][1:],
            "term": ["intercept", "size"],
        }


def has_cells(data: Design) -> bool:
    """Whether the table named the two cells of each row."""
    return "centred_fragmentation" in data.columns


class AccuracyRegression(Regression):
    """correct | total ~ fragmentation + (1 + fragmentation | language), with overdispersion.

    A row is a pair of cells. Pairs that share a cell are alike, so each cell of the columns
    `source` and `target` has an intercept and a slope, and a pair takes the mean of its two cells'.
    What is left makes the count beta-binomial. `overdispersion=False` is the slides' binomial.
    """

    columns: ClassVar[Mapping[str, str]] = {
        "language": "label",
        "fragmentation": "number",
        "correct": "count",
        "total": "count",
    }
    dims: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "sd_language": ("term",),
        "coefficients": ("language", "term"),
        "dispersion": ("language",),
        "sd_cell": ("language", "term"),
        "z_cell": ("cell", "term"),
    }
    in_older_files: ClassVar[Mapping[str, Any]] = {"overdispersion": False}

    intercept_scale: float = 5.0
    slope_scale: float = 2.5
    lkj_concentration: float = 1.0
    overdispersion: bool = True
    dispersion_concentration: float = 3.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_positive("lkj_concentration", "dispersion_concentration")
        if self.overdispersion not in (True, False):
            raise InputError(f"overdispersion must be True or False, not {self.overdispersion!r}")
        object.__setattr__(self, "overdispersion", bool(self.overdispersion))

    def __call__(self, data: Design) -> None:
        import pyro
        import pyro.distributions as dist
        import torch

        language, x, correct, total = column(data, "language", "fragmentation", "correct", "total")
        intercept = self.normal("intercept", self.intercept_scale)
        slope = self.normal("b_fragmentation", self.slope_scale)
        sd, rho = self.sd("sd_language", 2), self.correlation("correlation")
        factor = torch.stack([sd[0], 0 * rho, rho * sd[1], (1 - rho**2).sqrt() * sd[1]])
        population = dist.MultivariateNormal(
            torch.stack([intercept, slope]), scale_tril=factor.reshape(2, 2)
        )
        own = pyro.sample("coefficients", population.expand([data.size("language")]).to_event(1))

        logits = own[language, 0] + own[language, 1] * x
        if self.overdispersion:
            logits = logits + self.cell_effects(data)
            size = 1 / self.dispersion("dispersion", data.size("language"))[language] - 1
            outcome = dist.BetaBinomial(size * logits.sigmoid(), size * (-logits).sigmoid(), total)
        else:
            outcome = dist.Binomial(total, logits=logits)
        self.observe("correct", outcome, correct)

    def cell_effects(self, data: Design) -> Any:
        """Draw the cells' intercepts and slopes, and give what they add to each row's logit."""
        if not has_cells(data):
            return 0.0
        language, x = column(data, "language", "centred_fragmentation")
        source, target = column(data, "source_cell", "target_cell")
        sd = self.sd("sd_cell", data.size("language"), 2)
        z = self.normal("z_cell", 1.0, data.size("source_cell"), 2)
        pair = sd[language] * (z[source] + z[target]) / 2
        return pair[:, 0] + pair[:, 1] * x

    def dispersion(self, name: str, languages: int) -> Any:
        """Draw, for each language, the correlation between two lexemes' outcomes in one row."""
        import pyro
        import pyro.distributions as dist
        import torch

        ones = torch.ones(languages, dtype=torch.float64)
        return pyro.sample(name, dist.Beta(ones, self.dispersion_concentration * ones).to_event(1))

    def correlation(self, name: str) -> Any:
        """Draw a correlation from LKJ, which for two terms is a beta stretched over (-1, 1)."""
        import pyro
        import pyro.distributions as dist
        import torch

        eta = torch.tensor(self.lkj_concentration, dtype=torch.float64)
        return pyro.sample(name, dist.AffineBeta(eta, eta, -1.0, 2.0))

    def design(self, frame: pd.DataFrame) -> Design:
        headers = {str(name).strip().casefold() for name in getattr(frame, "columns", ())}
        if not self.overdispersion or not headers & {"source", "target"}:
            return super().design(frame)
        data = Design.from_frame(frame, {**self.columns, "source": "label", "target": "label"})
        language, x = data.columns["language"], data.columns["fragmentation"]
        centred = x - (np.bincount(language, x) / np.bincount(language))[language]
        # A cell has one number, whether it is the source or the target.
        names = np.union1d(data.levels["source"], data.levels["target"])
        ends = [names.searchsorted(data.levels[k])[data.columns[k]] for k in ("source", "target")]
        both = Design(
            {"language": np.tile(language, 2), "name": np.concatenate(ends)},
            {"language": data.levels["language"], "name": names.tolist()},
        ).crossing("cell", "language", "name")
        cells = dict(zip(_CELLS, both.columns["cell"].reshape(2, -1), strict=True))
        return Design(
            {**data.columns, **cells, "centred_fragmentation": centred},
            {**data.levels, **dict.fromkeys(_CELLS, both.levels["cell"])},
        )

    def coords(self, data: Design) -> dict[str, list[Any]]:
        cells = data.levels.get("source_cell", [])
        return {**data.levels, "term": ["intercept", "fragmentation"], "cell": cells}


class CellCountRegression(Regression):
    """logit(accuracy) ~ log2(cells) + (1 | language), normal, with a row for each system.

    Half a success and half a failure are added, so that a perfect system has a finite logit.
    """

    columns: ClassVar[Mapping[str, str]] = {
        "language": "label",
        "cells": "positive",
        "correct": "count",
        "total": "count",
    }
    dims: ClassVar[Mapping[str, tuple[str, ...]]] = {"r_language": ("language",)}
    non_centred: ClassVar[tuple[str, ...]] = ("r_language",)

    intercept_scale: float = 5.0

    def __call__(self, data: Design) -> None:
        import pyro.distributions as dist

        language, cells, logit = column(data, "language", "cells", "logit_accuracy")
        intercept = self.normal("intercept", self.intercept_scale)
        slope = self.normal("b_cells", self.slope_scale)
        r_language = self.normal("r_language", self.sd("sd_language"), data.size("language"))

        mu = intercept + slope * cells.log2() + r_language[language]
        self.observe("logit_accuracy", dist.Normal(mu, self.sd("sigma")), logit)

    def design(self, frame: pd.DataFrame) -> Design:
        data = super().design(frame)
        correct, total = data.columns["correct"], data.columns["total"]
        logit = np.log((correct + 0.5) / (total - correct + 0.5))
        return Design({**data.columns, "logit_accuracy": logit}, data.levels)
