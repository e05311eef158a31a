"""The tree kernel: sweeps beside the original program's, variants and treebanks.

python benchmarks/trees.py sweep --tubelex FOLDER --original PATH/bestpcfg
python benchmarks/trees.py scaling --tubelex FOLDER
python benchmarks/trees.py treebank --treebank NLTK_DATA/corpora/treebank/combined --original ...
python benchmarks/trees.py command
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from wuglab import datasets, models
from wuglab.datasets.tree import parse_trees
from wuglab.inference.trees.kernel import TreeKernel

ORIGINAL_SETTINGS = models.FragmentGrammar(discount=0.5, concentration=100)


def reference_corpus(folder: Path, tokens: int = 7_000_000) -> datasets.Corpus:
    """About 25,000 types at 7 million tokens."""
    return datasets.load("english-derivation-large", folder=folder, types=38_500, tokens=tokens)


def kernel_seconds(
    model: models.GrammarModel, corpus: datasets.Corpus, seating: str
) -> tuple[float, float]:
    """The median CPU time of a sweep and of a whole iteration, after 40 iterations to settle."""
    kernel, rng = TreeKernel(model, corpus, corpus.grammar, seating), np.random.default_rng(0)
    state, sweeps, iterations = kernel.init(rng, 0), [], []
    for iteration in range(55):
        started = time.process_time()
        state = kernel.step(state, rng, iteration)
        stepped = time.process_time()
        if iteration >= 40:
            kernel.sweep(state, kernel.everyone, rng)
            iterations.append(stepped - started)
            sweeps.append(time.process_time() - stepped)
    return float(np.median(sweeps)), float(np.median(iterations))


def sweep_seconds(model: models.GrammarModel, corpus: datasets.Corpus, seating: str) -> float:
    return kernel_seconds(model, corpus, seating)[0]


def original_sweep_seconds(program: Path, corpus: datasets.Corpus) -> float:
    """The CPU time of the original's first sweep, from a build that logs it."""
    with tempfile.TemporaryDirectory() as scratch:
        forms, counts, log = (Path(scratch) / name for name in ("forms", "counts", "log"))
        forms.write_text("".join(f"({text})\n" for text in corpus.texts))
        counts.write_text("".join(f"{count}\n" for count in corpus.counts))
        log.touch()
        settings = "-pya 0.5 -pyb 100 -sticky-concen 1 -sticky-dist 0.5 -pi 1 -sweeps 2 -seed 1"
        files = ["-corpus-sentences", forms, "-corpus-counts", counts, "-debug-file", log]
        command = [program, *settings.split(), "-start-symbol", "START", *files]
        with subprocess.Popen(command, cwd=scratch, stdout=subprocess.DEVNULL) as process:
            while not (found := re.search(r"performed in: (\S+) seconds", log.read_text())):
                if process.poll() is not None:
                    sys.exit("the original program ended without logging a sweep's time")
                time.sleep(0.5)
            process.kill()
    return float(found[1])


def sweep(options: argparse.Namespace) -> None:
    corpus = reference_corpus(options.tubelex)
    theirs = original_sweep_seconds(options.original, corpus) if options.original else np.nan
    print(f"{corpus}; the original takes {theirs:.1f} s a sweep\n")
    print(
        "| Model | Seating | ms a sweep | Times faster | ms an iteration |\n|---|---|---|---|---|"
    )
    for model in (ORIGINAL_SETTINGS, models.FragmentGrammar()):
        for seating in ("by_type", "by_token"):
            ours, whole = kernel_seconds(model, corpus, seating)
            figures = f"{ours * 1e3:.1f} | {theirs / ours:,.0f} | {whole * 1e3:.1f}"
            print(f"| {model!r} | {seating} | {figures} |")


def scaling(options: argparse.Namespace) -> None:
    corpus = reference_corpus(options.tubelex)
    jobs = {
        "ten times the tokens": (models.FragmentGrammar(), corpus.with_counts(10 * corpus.counts)),
        "N and A memoized": (models.FragmentGrammar(memoized=["N", "A"]), corpus),
        "settings by category and affix": (
            models.FragmentGrammar(
                {"N": 0.3}, rule_prior={"V": 2}, grow_prior={"ness:A>N": (1, 3)}
            ),
            corpus,
        ),
        "tree-substitution grammar": (models.TreeSubstitutionGrammar(), corpus),
        "affix grammar": (models.AffixGrammar(), corpus),
    }
    plain = sweep_seconds(models.FragmentGrammar(), corpus, "by_type")
    print("| By type | ms a sweep | Relative |\n|---|---|---|")
    print(f"| fragment grammar | {plain * 1e3:.1f} | 1 |")
    for name, (model, data) in jobs.items():
        seconds = sweep_seconds(model, data, "by_type")
        print(f"| {name} | {seconds * 1e3:.1f} | {seconds / plain:.2f} |")


def treebank(options: argparse.Namespace) -> None:
    files = sorted(options.treebank.glob("*.mrg"))
    trees = [tree for file in files for _, tree in parse_trees(file.read_text())]
    print("| Sentences | Nodes | ms a sweep | µs a node | Original, s | Times faster |")
    print("|---|---|---|---|---|---|")
    for size in (500, 1000, 2000, 3900):
        corpus = datasets.Corpus(trees[:size])
        nodes = sum(1 for tree in corpus for _ in tree.subtrees())
        ours, peer = sweep_seconds(ORIGINAL_SETTINGS, corpus, "by_type"), " | "
        if options.original and size == 500:
            theirs = original_sweep_seconds(options.original, corpus)
            peer = f"{theirs:.1f} | {theirs / ours:.0f}"
        print(f"| {size} | {nodes:,} | {ours * 1e3:.0f} | {ours / nodes * 1e6:.2f} | {peer} |")


def command(options: argparse.Namespace) -> None:
    program = Path(sys.executable).with_name("wuglab")
    print("| Command | Seconds |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        fresh = {**os.environ, "NUMBA_CACHE_DIR": scratch}
        compare = ["compare", "--out", "results"]
        runs = {"compare, first run": compare, "compare": compare, "--help": ["--help"]}
        for name, arguments in runs.items():
            started = time.perf_counter()
            subprocess.run(
                [program, *arguments], cwd=scratch, env=fresh, check=True, capture_output=True
            )
            print(f"| `wuglab {name}` | {time.perf_counter() - started:.2f} |")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (sweep, scaling, treebank, command)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--tubelex", type=Path, help="a folder with TUBELEX; else it is downloaded")
    parser.add_argument("--treebank", type=Path, help="a folder of .mrg files")
    parser.add_argument("--original", type=Path, help="the original program's sampler")
    arguments = parser.parse_args()
    jobs[arguments.job](arguments)
