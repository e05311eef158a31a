"""Time `word_table` on `english-derivation`, in CPU seconds, with the fitting left out.

python benchmarks/stimuli.py
"""

import time
import warnings

import numpy as np

from wuglab import analysis, datasets, inference, models


def stimuli(corpus: datasets.Corpus, count: int) -> list[str]:
    """Plain words, each a stem of the corpus with a suffix, whether English has it or not."""
    stems = [tree.leaves[0] for tree in corpus if not tree.branches]
    suffixes = ["", "ness", "ity", "able", "less", "er", "ly", "ish"]
    words = [stem + suffix for stem in stems for suffix in suffixes]
    return [words[at] for at in np.random.default_rng(0).choice(len(words), count, replace=False)]


if __name__ == "__main__":
    warnings.filterwarnings("ignore", ".*converge")
    english = datasets.load("english-derivation")
    for model in (models.FragmentGrammar(), models.DOP1(), models.FullParsing()):
        # A longer run keeps no more draws for prediction than this one.
        fit = inference.fit(model, english, warmup=10, draws=32, workers=1, progress=False)
        analysis.word_table(fit, ["wugness"])
        for size in (5_000, 50_000):
            words, start = stimuli(english, size), time.process_time()
            analysis.word_table(fit, words)
            print(f"{model.name:16} {size:7,} words {time.process_time() - start:6.1f} s")
