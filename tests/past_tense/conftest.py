import pytest

from wuglab.datasets import Corpus
from wuglab.datasets.verbs import verb_tree


@pytest.fixture(scope="session")
def verbs():
    counts = {
        ("go", "PAST", "went"): 30,
        ("go", "PAST", "goed"): 1,
        ("go", "BARE"): 40,
        ("sing", "PAST", "sang"): 4,
        ("sing", "PART", "sung"): 2,
        ("dream", "PAST", "dreamed"): 2,
        ("dream", "PAST", "dreamt"): 1,
        ("walk", "PAST"): 6,
        ("walk", "PART"): 3,
        ("jump", "PAST"): 1,
        ("ring", "BARE"): 5,
    }
    return Corpus({verb_tree(*verb): count for verb, count in counts.items()}, "tiny")
