import numpy as np
import pytest

from wuglab import datasets

SLOPES = {"ness": 0.9, "ity": 1.2, "th": 2.0, "ism": 1.0, "dom": 1.5, "ship": 1.3}


@pytest.fixture(scope="session")
def zipf_corpus():
    """Six suffixes, each with a Zipf slope of its own, on bare and derived adjectives."""
    rng, words = np.random.default_rng(0), {}
    bases = [f"(A a{n})" if n % 3 else f"(A (V v{n}) able)" for n in range(150)]
    for suffix, slope in SLOPES.items():
        weights = np.arange(1, len(bases) + 1) ** -slope
        counts = rng.multinomial(1500, weights / weights.sum())
        order = rng.permutation(bases)
        words |= {f"(N {base} {suffix})": n for base, n in zip(order, counts, strict=True) if n}
    return datasets.Corpus(words | {base: 1 + n % 7 for n, base in enumerate(bases)}, "zipf")
