"""The Pitman-Yor memoizer: reuse an old result, or compute a new one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Mapping
from types import FunctionType
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..datasets.errors import InputError
from ..datasets.views import html_view
from .interpreters import interpreter, require_own_counts
from .places import site_name
from .priors import DEFAULT_CONCENTRATION, DEFAULT_DISCOUNT, Prior
from .settings import Hyperparameter, check_concentration, check_discount, checked, lookup, names_of

Value = TypeVar("Value")

STEM = "which_stem"
"""The name that is kept for an open vocabulary's sites."""


class Table(Generic[Value]):
    """One stored result. It is unfinished while its function is still running."""

    value: Value
    finished = False


class Restaurant(Generic[Value]):
    """The stored results for one argument, and how often each has been used."""

    def __init__(self, discount: float, concentration: float) -> None:
        self.discount = discount
        self.concentration = concentration
        self.tables: list[Table[Value]] = []
        self.sizes: NDArray[np.float64] = np.zeros(0)

    def weights(self) -> NDArray[np.float64]:
        """The weight of joining each table, then that of opening one."""
        opening = self.concentration + self.discount * len(self.tables)
        return np.append(self.sizes - self.discount, opening)

    def sit(self, seat: int) -> Table[Value]:
        """Add a customer to that table; the seat after the last table opens one."""
        if seat == len(self.tables):
            self.tables.append(Table())
            self.sizes = np.append(self.sizes, 0.0)
        self.sizes[seat] += 1
        return self.tables[seat]

    def __repr__(self) -> str:
        return f"<Restaurant: {self.sizes.sum():.0f} customers at {len(self.tables)} tables>"

    def _repr_html_(self) -> str:
        import pandas as pd

        chances = self.weights() / self.weights().sum() if self.tables else np.ones(1)
        values = [str(table.value) if table.finished else "(unfinished)" for table in self.tables]
        columns = {"value": values, "customers": self.sizes.astype(int), "chance": chances[:-1]}
        table = pd.DataFrame(columns).sort_values("customers", ascending=False, kind="stable")
        note = f"Discount {self.discount:.3g} and concentration {self.concentration:.3g}. "
        note += f"The next customer opens a table with chance {chances[-1]:.3g}."
        return html_view(repr(self), table, note)


class PitmanYor(Generic[Value]):
    """A stochastic function with one restaurant for each value of its arguments."""

    def __init__(
        self,
        function: Callable[..., Value],
        discount: Hyperparameter = None,
        concentration: Hyperparameter = None,
        only: Collection[Hashable] | None = None,
        name: str | None = None,
    ) -> None:
        self.function = function
        self.discount = checked(discount, lambda value: check_discount(_plain(value)))
        self.concentration = checked(
            concentration, lambda value: check_concentration(_plain(value))
        )
        self.only = (only,) if isinstance(only, str) else only
        self.name = name or getattr(function, "__name__", "memo")
        self.learned: dict[str, float] = {}
        """The value of each hyperparameter that was drawn, by site name."""
        self._restaurants: dict[Hashable, Restaurant[Value]] = {}
        self._uses: dict[str, int] = {}

    @property
    def restaurants(self) -> dict[Hashable, Restaurant[Value]]:
        """The restaurants so far, by argument."""
        require_own_counts(self.name)
        return self._restaurants

    def __call__(self, *arguments: Hashable) -> Value:
        key = _plain(arguments[0] if len(arguments) == 1 else arguments)
        if (handler := interpreter()) is not None:
            stored = memoizes(self.only, key)
            value: Value = (
                handler.recall(self, key, arguments) if stored else self.function(*arguments)
            )
            return value
        from .sites import NoFiniteOutcome, Rename, choose

        site = site_name(self.name, self._uses)
        if not memoizes(self.only, key):
            with Rename(site):
                return self.function(*arguments)
        restaurant = self.restaurant(key)
        # The seat comes before the body: otherwise a recursive function is not exchangeable.
        seat = choose(site, restaurant.weights(), restaurant)
        is_new = seat == len(restaurant.tables)
        table = restaurant.sit(seat)
        if is_new:
            with Rename(site):
                table.value = self.function(*arguments)
            table.finished = True
        elif not table.finished:
            raise NoFiniteOutcome(f"{site} joined the table whose value it was computing")
        return table.value

    def restaurant(self, key: Hashable) -> Restaurant[Value]:
        """The restaurant of one argument, or of a tuple of several."""
        if key not in self.restaurants:
            self.restaurants[key] = Restaurant(
                self._hyperparameter("discount", key, DEFAULT_DISCOUNT),
                self._hyperparameter("concentration", key, DEFAULT_CONCENTRATION),
            )
        return self.restaurants[key]

    def __repr__(self) -> str:
        return f"<PitmanYor {self.name}: {len(self._restaurants)} restaurants>"

    def _repr_html_(self) -> str:
        import pandas as pd

        rows = [
            (str(key), int(own.sizes.sum()), len(own.tables), own.discount, own.concentration)
            for key, own in self._restaurants.items()
        ]
        columns = ["restaurant", "customers", "tables", "discount", "concentration"]
        return html_view(repr(self), pd.DataFrame(rows, columns=columns))

    def _hyperparameter(self, kind: str, key: Hashable, default: Prior) -> float:
        from .sites import draw_hyperparameter

        def value_of(name: str, shared: str, prior: float | Prior) -> float:
            if not isinstance(prior, Prior):
                return prior
            if name not in self.learned:
                parameters = [
                    value_of(f"{shared}.{parameter}", f"{shared}.{parameter}", value)
                    for parameter, value in prior.settings.items()
                ]
                family = type(prior).__name__
                self.learned[name] = draw_hyperparameter(name, family, parameters, self)
            return self.learned[name]

        setting = getattr(self, kind)
        prior = lookup(setting, key, default)
        stem = f"{self.name}/{kind}"
        return value_of(f"{stem}[{key}]", shared_name(stem, setting, prior), prior)


def pitman_yor(
    discount: Hyperparameter = None,
    concentration: Hyperparameter = None,
    only: Collection[Hashable] | None = None,
    name: str | None = None,
) -> Callable[[Callable[..., Value]], PitmanYor[Value]]:
    """A decorator that memoizes any stochastic function; with `only`, for those arguments alone.

    Apply it inside the model, so that each run of the model starts with empty restaurants.

    >>> import pyro
    >>> @pitman_yor(discount=0.0, concentration=1e-9)
    ... def height():
    ...     return float(pyro.sample("x", pyro.distributions.Normal(0.0, 1.0)))
    >>> len({height() for _ in range(10)})
    1
    """
    if isinstance(discount, FunctionType):
        raise InputError("pitman_yor makes the decorator, so write @pitman_yor() with brackets")
    return lambda function: PitmanYor(function, discount, concentration, only, name)


def memoizes(only: Collection[Hashable] | None, key: Hashable) -> bool:
    """Whether a category or rule is among those that are to be stored."""
    return only is None or any(name in only for name in names_of(key))


def shared_name(stem: str, setting: Hyperparameter, prior: Any) -> str:
    """The stem of the names of a prior's own learned parameters. Equal priors share them."""
    return f"{stem}:{prior!r}" if isinstance(setting, Mapping) else stem


def _plain(value: Any) -> Any:
    """Tensors and arrays as numbers and tuples, since equal tensors do not hash alike."""
    if type(value) in (tuple, list):
        return tuple(map(_plain, value))
    if getattr(value, "requires_grad", False):
        raise InputError("no gradient passes through a memoizer; give it a number, or a prior")
    return _plain(value.tolist()) if hasattr(value, "tolist") else value
