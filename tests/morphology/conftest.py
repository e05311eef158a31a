import pytest

from wuglab import datasets, inference, models
from wuglab.models.morphology import SignatureGrammar


@pytest.fixture(scope="session")
def plain():
    """Goldwater and Johnson's sample grammar without rules."""
    return SignatureGrammar(
        [
            (["work", "roll"], ["", "ed", "ing", "er"]),
            (["bik", "din"], ["e", "ed", "ing", "er"]),
            (["wait"], ["", "ed", "er"]),
            (["carr"], ["y", "ied", "ier"]),
            (["carry"], ["", "ing"]),
            (["bike", "booth", "worker"], ["", "s"]),
            (["beach", "match"], ["", "es"]),
        ]
    )


@pytest.fixture(scope="session")
def with_rules():
    """Their sample grammar with rules."""
    return SignatureGrammar(
        [
            (["work", "roll", "dine", "carry"], ["", "ed", "er", "ing"]),
            (["bike"], ["", "ed", "er", "ing", "s"]),
            (["wait"], ["", "ed", "er"]),
            (["booth", "worker", "beach", "match"], ["", "s"]),
        ],
        ["e → ε / CeeC", "e -> 0 / CeiC", "y → i / CyeC", "ε → e / Chs#", "no change / Chs#"],
        {"booth": ["no change / Chs#"]},
    )


@pytest.fixture(scope="session")
def english():
    return datasets.load("english-words").most_frequent(6000)


@pytest.fixture(scope="session")
def searched(english):
    return inference.fit(models.MDLMorphology(), english)
