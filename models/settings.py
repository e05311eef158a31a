"""Settings that are one value for all, or a mapping by category, rule or position."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from numbers import Real
from typing import Any, TypeVar

from ..datasets.errors import InputError
from ..datasets.grammar import Grammar, affix_name
from ..datasets.tree import Tree
from .base import require_fraction, require_positive
from .places import Slot
from .priors import DEFAULT_DISCOUNT, STEM_CONCENTRATION, Beta, Gamma, LogNormal, Prior, as_prior

Value = TypeVar("Value")

Hyperparameter = float | Prior | Mapping[Any, float | Prior | None] | None
"""A number fixes it, a prior learns it, and None learns it under the default prior."""
RulePrior = float | Mapping[Any, float]
CoinPrior = float | tuple[float, float]
"""Beta's two weights, for yes and for no, or a fixed probability of yes."""
GrowPrior = CoinPrior | Mapping[Any, CoinPrior]

DEFAULT_COIN = (0.5, 0.5)


def names_of(key: Hashable) -> list[Hashable]:
    """What a mapping may call a category, rule or slot, from most to least specific."""
    if isinstance(key, Slot):
        *own, category = names_of(key.parent)
        return [*((name, key.position) for name in own), *own, category]
    if isinstance(key, Tree):
        return [name for name in (str(key), affix_name(key), key.label) if name]
    return [key]


def lookup(setting: Any, key: Hashable, default: Value) -> Value:
    """The value that a setting has for one category, rule or slot."""
    if isinstance(setting, Mapping):
        setting = next((setting[name] for name in names_of(key) if name in setting), None)
    value: Value = default if setting is None else setting
    return value


def rule_weights(grammar: Grammar, prior: RulePrior) -> list[float]:
    """Each rule's Dirichlet weight: from a mapping, else from the grammar, else the number."""
    if isinstance(prior, Mapping):
        given = zip(grammar.rules, rule_weights(grammar, 1.0), strict=True)
        return [lookup(prior, rule, weight) for rule, weight in given]
    return [prior if weight is None else weight for weight in grammar.weights]


def stem_weights(grammar: Grammar, prior: RulePrior) -> dict[str, float]:
    """The Beta weight on each side of each open category's coin "is it a stem?".

    It equals that of the category's other rules together, so that words stay short however many
    affixes there are.
    """
    others = dict.fromkeys(grammar.open_categories, 0.0)
    for rule, weight in zip(grammar.rules, rule_weights(grammar, prior), strict=True):
        if rule.label in others and rule.branches:
            others[rule.label] += weight
        elif rule.label in others and isinstance(prior, Mapping) and str(rule) in prior:
            raise InputError(f'rule_prior names the stem {rule}, which needs vocabulary="closed"')
    return {category: weight or 1.0 for category, weight in others.items()}


def stem_hyperparameters(grammar: Grammar) -> tuple[float | Prior, float | Prior]:
    """The discount and the concentration of an open vocabulary: each a number or its prior."""
    discount, concentration = grammar.open or (None, None)
    return DEFAULT_DISCOUNT if discount is None else discount, concentration or STEM_CONCENTRATION


def plain_weight(prior: RulePrior) -> float:
    """The Dirichlet weight of a root category, or of a rule that no mapping names."""
    return 1.0 if isinstance(prior, Mapping) else prior


def checked(setting: Any, check: Callable[[Any], Any]) -> Any:
    """A setting with each value checked, and each rule among its keys written one way."""
    if isinstance(setting, Mapping):
        return {_canonical(key): check(value) for key, value in setting.items()}
    return check(setting)


def check_discount(value: Any) -> float | Prior | None:
    """None, a Beta prior, or a number from 0 to below 1."""
    value = as_prior(value)
    if isinstance(value, Prior) and not isinstance(value, Beta):
        raise InputError(f"the prior of a discount must be a Beta, not {value!r}")
    if value is None or isinstance(value, Beta):
        return value
    return require_fraction("discount", value)


def check_concentration(value: Any) -> float | Prior | None:
    """None, a Gamma or LogNormal prior, or a positive number."""
    value = as_prior(value)
    if value is None or isinstance(value, Gamma | LogNormal):
        return value
    return require_positive("concentration", value)


def check_coin(value: Any) -> CoinPrior:
    """Two positive weights, or a probability."""
    if isinstance(value, tuple | list) and len(value) == 2:
        return require_positive("grow_prior", value[0]), require_positive("grow_prior", value[1])
    if isinstance(value, Real) and 0 <= float(value) <= 1:
        return float(value)
    raise InputError(f"grow_prior must be two positive weights or a probability, not {value!r}")


def require_known_keys(name: str, setting: Any, keys: Iterable[Hashable]) -> None:
    """Refuse a mapping with a key that names none of `keys`, as a misspelt one would."""
    if isinstance(setting, Mapping):
        known = {alias for key in keys for alias in names_of(key)}
        for key in setting:
            if key not in known:
                raise InputError(f"{name} names {key!r}, which applies to nothing in this grammar")


def _canonical(key: Any) -> Hashable:
    if isinstance(key, tuple):
        return tuple(map(_canonical, key))
    if isinstance(key, Tree) or (isinstance(key, str) and key.startswith("(")):
        return str(Tree.parse(str(key)))
    plain: Hashable = key
    return plain
