"""Weights of any size, at the speed of plain floats while they are of ordinary size.

A weight is m · exp(e), held as the complex number m + ei only because numba passes that cheaply.
One token of a word keeps e = 0 and takes no logarithm; a block of a million, or a long sentence,
moves into e before it can underflow.
"""

import math

from ..numerics.jit import inline
from ..numerics.special import log_rising

Scaled = complex

ZERO, ONE = 0j, 1 + 0j


@inline
def scaled(mantissa: float, exponent: float) -> Scaled:
    if 1e-100 < mantissa < 1e100:
        return complex(mantissa, exponent)
    return ZERO if mantissa == 0.0 else complex(1.0, exponent + math.log(mantissa))


@inline
def times(x: Scaled, y: Scaled) -> Scaled:
    return scaled(x.real * y.real, x.imag + y.imag)


@inline
def by(x: Scaled, factor: float) -> Scaled:
    return scaled(x.real * factor, x.imag)


@inline
def over(x: Scaled, y: Scaled) -> Scaled:
    return scaled(x.real / y.real, x.imag - y.imag)


@inline
def plus(x: Scaled, y: Scaled) -> Scaled:
    if x.imag == y.imag:
        return complex(x.real + y.real, x.imag)
    if x.real == 0.0 or (y.real != 0.0 and x.imag < y.imag):
        x, y = y, x
    return x if y.real == 0.0 else complex(x.real + y.real * math.exp(y.imag - x.imag), x.imag)


@inline
def ratio(x: Scaled, y: Scaled) -> float:
    """x / y as a plain number, which may round to zero or infinity."""
    plain = x.real / y.real
    return plain if x.imag == y.imag or plain == 0.0 else plain * math.exp(x.imag - y.imag)


@inline
def log(x: Scaled) -> float:
    return math.log(x.real) + x.imag


@inline
def rising(x: float, n: int) -> Scaled:
    """x (x + 1) ... (x + n − 1)."""
    if n > 12 or x > 1e20:
        return complex(1.0, log_rising(x, n))
    product = 1.0
    for step in range(n):
        product *= x + step
    return scaled(product, 0.0)
