"""Rising factorials and sums in log space."""

import math

from .jit import helper, inline


@inline
def log_add(x: float, y: float) -> float:
    """log(exp(x) + exp(y))."""
    high, low = max(x, y), min(x, y)
    return high + math.log(1.0 + math.exp(low - high)) if low > high - 40.0 else high


@helper
def log_rising(x: float, n: int) -> float:
    """log of x (x + 1) ... (x + n - 1), accurate even where x dwarfs n."""
    if n <= 8 and x < 1e30:
        product = 1.0
        for step in range(n):
            product *= x + step
        return math.log(product)
    head = 1.0
    while x < 16.0 and n > 0:
        head *= x
        x += 1.0
        n -= 1
    y = x + n
    value = (x - 0.5) * math.log1p(n / x) + n * (math.log(y) - 1.0) + _tail(y) - _tail(x)
    return value if head == 1.0 else value + math.log(head)


@inline
def _tail(x: float) -> float:
    """The correction terms of Stirling's series, good to 1e-14 from x = 16."""
    r = 1.0 / x
    s = r * r
    return r * (1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s / 1680)))
