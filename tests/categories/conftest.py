import numpy as np
import pytest

from wuglab.datasets import Speech
from wuglab.datasets.speech import Transcript, Utterance, Word

LEXICON = {
    "det": ["the", "a", "my"],
    "pro": ["you", "we"],
    "n": [f"{stem}on" for stem in ("bat", "cot", "dim", "fan", "gum", "hip", "jet", "kit")],
    "v": [f"{stem}ing" for stem in ("lop", "mix", "nod", "pat", "rub", "sip")],
    "adj": ["big", "red", "wet"],
    "co": ["oh"],
}
PATTERNS = ["pro v det n", "det adj n", "co v", "det n v", "n", "pro v det adj n", "co adj"]


def toy_utterances(month, seed, size=40, role="Mother", child="Ann"):
    rng = np.random.default_rng(seed)
    return [
        Utterance(
            [Word(str(rng.choice(LEXICON[tag])), tag) for tag in pattern.split()],
            "",
            role,
            child,
            month,
        )
        for pattern in rng.choice(PATTERNS, size)
    ]


@pytest.fixture(scope="session")
def utterances():
    """A function from a month and a seed to random utterances of a toy language."""
    return toy_utterances


@pytest.fixture(scope="session")
def toy():
    return Speech(
        [Transcript(f"m{month}", toy_utterances(month, month)) for month in range(20, 25)]
    )
