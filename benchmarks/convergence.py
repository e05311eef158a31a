"""Wall time to convergence under the defaults, on each of several seeds.

python benchmarks/convergence.py compare past-tense made-up-verbs deep-words
python benchmarks/convergence.py large --tubelex FOLDER
"""

import argparse
import time
import warnings
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from trees import reference_corpus

from wuglab import analysis, datasets, inference, models

SUFFIXES = {
    "A": {"ize": ("V", 5), "ness": ("N", 3), "ity": ("N", 2), "ish": ("A", 1), "ism": ("N", 1)},
    "V": {"ate": ("V", 3), "ion": ("N", 4), "able": ("A", 2), "er": ("N", 2), "ive": ("A", 1)},
    "N": {"al": ("A", 4), "ist": ("N", 2), "ify": ("V", 1), "less": ("A", 1), "ic": ("A", 2)},
}
"""By the base's category: each suffix's own category, and its weight."""
FAVOURITES = {"ize": "ate", "ate": "ion", "ion": "al", "able": "ity", "ist": "ic", "al": "ize"}


def made_up_verbs() -> datasets.Corpus:
    """12,000 tokens of 600 Zipfian stems in three slots. The 12 commonest have irregular pasts."""
    rng, zipf = np.random.default_rng(0), 1 / np.arange(1, 601)
    stems, slots = (
        rng.choice(600, 12_000, p=zipf / zipf.sum()),
        rng.choice(3, 12_000, p=[0.5, 0.3, 0.2]),
    )
    words = Counter[str]()
    for stem, slot in zip(stems, slots, strict=True):
        ending = ["BARE 0", f"PAST i{stem % 4}" if stem < 12 else "PAST ed", "PROG ing"][slot]
        words[f"(V (STEM s{stem}) (INFL ({ending})))"] += 1
    return datasets.Corpus(words)


def deep_words(types: int = 25_000) -> datasets.Corpus:
    """Words of three or four suffixes, in which some, as in -ize-ate-ion, favour each other."""
    rng, words = np.random.default_rng(0), dict[str, int]()
    while len(words) < types:
        category, last = "AVN"[rng.integers(3)], ""
        word = f"({category} {category.lower()}{int((types / 5) ** rng.random())})"
        for _ in range(rng.integers(3, 5)):
            own = SUFFIXES[category]
            weights = np.array(
                [w * (1 + 5 * (FAVOURITES.get(last) == s)) for s, (_, w) in own.items()]
            )
            last = list(own)[rng.choice(len(own), p=weights / weights.sum())]
            word = f"({(category := own[last][0])} {word} {last})"
        words.setdefault(word, int(min(rng.pareto(0.6) + 1, 200_000)))
    return datasets.Corpus(words)


def fitting(corpus: datasets.Corpus) -> Callable[[int], Mapping[str, Any]]:
    return lambda seed: {"fit": inference.fit(models.FragmentGrammar(), corpus, seed=seed)}


def describe(fit: Any) -> str:
    table = fit.convergence().table
    affixes = table[table.index.str.startswith(("novel_given", "affix_given"))]
    of_affixes = f"; affixes' R-hat at most {affixes['r_hat'].max():.3f}" if len(affixes) else ""
    return f"{fit.model.name}, {fit.draws} draws, {fit.convergence()}{of_affixes}"


def main() -> None:
    jobs = {
        "compare": lambda: lambda seed: analysis.compare(seed=seed).fits,
        "past-tense": lambda: lambda seed: analysis.past_tense(seed=seed).fits,
        "large": lambda: fitting(reference_corpus(options.tubelex)),
        "made-up-verbs": lambda: fitting(made_up_verbs()),
        "deep-words": lambda: fitting(deep_words()),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="+", choices=jobs)
    parser.add_argument("--tubelex", type=Path, help="a folder with TUBELEX; else it is downloaded")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    warnings.simplefilter("ignore", inference.ConvergenceWarning)
    inference.fit(models.FragmentGrammar(), made_up_verbs(), warmup=1, draws=1).lexicon()
    print("| Job | Seed | Wall seconds | Verdicts |\n|---|--:|--:|---|")
    for name in options.jobs:
        run = jobs[name]()
        for seed in range(options.seeds):
            started = time.perf_counter()
            fits = run(seed)
            seconds = time.perf_counter() - started
            verdicts = ". ".join(describe(fit) for fit in fits.values() if fit.convergence())
            print(f"| {name} | {seed} | {seconds:.0f} | {verdicts} |", flush=True)


if __name__ == "__main__":
    main()
