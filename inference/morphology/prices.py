"""A prior's lengths in the compiled search, which calls back any method that a user replaces."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic

from ...datasets.errors import InputError
from ...models.morphology.priors import GoldsmithPrior, ModifiedPrior, Text
from ..numerics.jit import helper
from .cuts import Cuts, Ints, stem_length, suffix_length

UNIT = 2**26
"""Lengths are whole multiples of 1/UNIT bits, so that none depends on the path that led to it."""

METHODS = ("lists", "stem", "member", "suffix", "signature")
LISTS, STEM, MEMBER, SUFFIX, SIGNATURE = range(len(METHODS))
GOLDSMITH, MODIFIED, OWN = range(3)


class Prices(NamedTuple):
    """A prior, and what it knows of the corpus."""

    authors: Ints
    """Whose method gives each kind of length."""
    tokens: float
    letter_bits: float
    stem_bits: float
    signature_weight: float
    callback: int
    cuts: Ints
    counts: Ints
    """These two hold a signature's suffixes with their tokens, or the lengths of the lists."""


def units(bits: float) -> int:
    """A prior's length as a whole number."""
    if not math.isfinite(bits):
        raise InputError(f"a prior must give a finite number of bits, not {bits}")
    return int(bits * UNIT)


@contextmanager
def prices_of(
    prior: GoldsmithPrior, text: Text, words: Sequence[str], cuts: Cuts
) -> Iterator[tuple[Prices, Callable[[], None]]]:
    """The prices, and a function that raises whatever a method of the user's has raised."""
    places, counts = np.empty((2, len(words) + 3), np.int64)
    failures: list[BaseException] = []

    def halves(cut: int) -> tuple[str, str]:
        word, length = words[cuts.word[cut]], cut + 1 - cuts.starts[cuts.word[cut]]
        return word[:length], word[length:]

    def bits(kind: int, which: int, count: int) -> float:
        if kind == LISTS:
            return prior.lists(*counts[:3].tolist())
        if kind == STEM:
            return prior.stem(halves(which)[0], count, text)
        if kind == MEMBER:
            return prior.member(count, text)
        if kind == SUFFIX:
            return prior.suffix(halves(which)[1], count, text)
        suffixes = {halves(places[at])[1]: int(counts[at]) for at in range(which)}
        return prior.signature(count, suffixes, text)

    def answer(kind: int, which: int, count: int) -> float:
        try:
            return 0 if failures else units(bits(kind, which, count))
        except BaseException as error:
            failures.append(error)
            return 0

    def check() -> None:
        if failures:
            raise failures[0]

    def author(method: str) -> int:
        known = [getattr(own, method) for own in (GoldsmithPrior, ModifiedPrior, type(prior))]
        return known.index(known[OWN])

    callback = ctypes.CFUNCTYPE(ctypes.c_double, *[ctypes.c_int64] * 3)(answer)
    weights = (getattr(prior, f"{name}_weight", 1) for name in ("stem", "signature"))
    stem, signature = map(float, weights) if isinstance(prior, ModifiedPrior) else (1.0, 1.0)
    address = ctypes.cast(callback, ctypes.c_void_p).value or 0
    known = float(text.tokens), text.letter_bits, stem * text.word_bits, signature
    yield Prices(np.array([*map(author, METHODS)]), *known, address, places, counts), check


def _call_back(_: Any, address: Any, first: Any, second: Any, third: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [ir.IntType(64)] * 3)
        return builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), arguments[1:])

    return types.float64(*[types.int64] * 4), generate


call_back: Any = intrinsic(_call_back)
"""Call the function at an address. Code that named the function itself could not be cached."""


@helper
def price(cuts: Cuts, prices: Prices, kind: int, which: int, count: int) -> float:
    """A length in units. `which` is a cut and `count` its tokens, except for a signature.

    There they are its numbers of suffixes and of stems.
    """
    author, bits = prices.authors[kind], 0.0
    if author == OWN:
        return float(call_back(prices.callback, kind, which, count))
    if kind == LISTS:
        for size in prices.counts[:3]:
            bits += math.log2(size + 1)
    elif kind == SIGNATURE:
        tokens = symbols = 0
        for at in range(which):
            tokens += prices.counts[at]
            symbols += suffix_length(cuts, prices.cuts[at]) + 1
        if author == MODIFIED:
            bits = prices.signature_weight * symbols * prices.letter_bits
        else:
            for own in prices.counts[:which]:
                bits += math.log2(tokens / own)
            bits += math.log2(prices.tokens / tokens) + math.log2(count + 1) + math.log2(which + 1)
    elif author == MODIFIED:
        bits = prices.stem_bits if kind == STEM else 0.0
    else:
        letters = stem_length(cuts, which) if kind == STEM else suffix_length(cuts, which)
        bits = (kind != MEMBER) * letters * prices.letter_bits + math.log2(prices.tokens / count)
    return float(np.trunc(bits * UNIT))
