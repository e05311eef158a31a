"""Word segmentation beside py-cfg, with equal settings and sweeps on one core.

    python benchmarks/strings.py br-phono.txt --py-cfg PROGRAM [--sweeps 100] [--seeds 1 2 3]

The corpus has one letter for each phoneme, and spaces between words. Both programs resample labels
and learn a under Beta(1, 1) and b under a Gamma of shape 0.01 and scale 100, as wordseg does.
Both are scored by the most frequent segmentation of their last fifth of sweeps. wuglab runs twice:
with py-cfg's moves alone, and with its blocks too. py-cfg runs without -P, which slows it here.
"""

from __future__ import annotations

import argparse
import resource
import subprocess
import tempfile
import time
import warnings
from collections import Counter
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from wuglab import datasets, inference, models
from wuglab.analysis.segmentation import make_grammar, segmentation_scores
from wuglab.datasets import Grammar, Strings
from wuglab.datasets.grammar_files import write_grammar
from wuglab.datasets.strings import cut
from wuglab.datasets.tree import parse_trees

BR_PHONO_VOWELS = "IE&AaOU6ie9Quo73R#%*()LM~"
GRAMMARS = {
    "unigram": ("unigram", None),
    "collocation": ("collocation", 1),
    "collocation-syllable": ("syllable", 3),
}
PY_CFG_FLAGS = "-d 0 -E -R -1 -a 0.0001 -b 10000 -e 1 -f 1 -g 100 -h 0.01 -C"


class Job(NamedTuple):
    strings: Strings
    grammar: Grammar
    sweeps: int
    seed: int
    start: str

    @property
    def kept(self) -> int:
        return max(1, self.sweeps // 5)


class Result(NamedTuple):
    seconds: float
    log_joint: float
    words: list[list[str]]


def run_wuglab(job: Job, blocks: bool) -> Result:
    model = models.AdaptorGrammar(job.grammar, models.Beta(1, 1), models.Gamma(0.01, 1 / 100))
    schedule = {"warmup": job.sweeps - job.kept, "draws": job.kept, "keep": job.kept}
    options = {"chains": 1, "seed": job.seed, "start": job.start, "blocks": blocks}
    started = time.process_time()
    fit = inference.fit(model, job.strings, progress=False, **schedule, **options)
    words = fit.segment("Word")
    return Result(time.process_time() - started, fit.posterior.log_joint.values[0, -1], words)


def run_py_cfg(job: Job, program: Path) -> Result:
    with tempfile.TemporaryDirectory() as name:
        rules, parses, trace = (Path(name) / file for file in ("rules", "parses", "trace"))
        write_grammar(job.grammar, rules, "py-cfg")
        flags = f"{PY_CFG_FLAGS} -r {job.seed} -n {job.sweeps} -x {job.sweeps} -N {job.kept}"
        flags += " -D" * (job.start == "batch")
        command = [program.resolve(), *flags.split(), "-A", parses, "-F", trace, rules]
        text = "".join(" ".join(utterance) + "\n" for utterance in job.strings)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(command, input=text, text=True, check=True, capture_output=True)
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        # This column includes the priors of a and b, as our log joint does.
        log_joint = -float(trace.read_text().splitlines()[-1].split()[3])
        return Result(seconds, log_joint, vote(job.strings, parses.read_text()))


def vote(strings: Strings, parses: str) -> list[list[str]]:
    """The most frequent segmentation of each utterance in py-cfg's trees."""
    lines = [line for line in parses.splitlines() if line]

    def word_ends(line: str) -> tuple[int, ...]:
        ends = [0]
        for _, tree in parse_trees(line):
            for node in tree.subtrees():
                if node.label == "Word":
                    ends.append(ends[-1] + len(node.leaves))
        return tuple(ends[1:])

    found = []
    for index, utterance in enumerate(strings):
        votes = Counter[tuple[int, ...]]()
        for line, count in Counter(lines[index :: len(strings)][::-1]).items():
            votes[word_ends(line)] += count
        found.append(cut(utterance, votes.most_common(1)[0][0]))
    return found


def plain_names(corpus: Strings, vowels: str) -> tuple[Strings, list[str]]:
    """The corpus and its vowels with symbols such as p12, which py-cfg prints unescaped."""
    names = {symbol: f"p{number}" for number, symbol in enumerate(corpus.alphabet)}
    renamed = ([names[symbol] for symbol in utterance] for utterance in corpus)
    return Strings(renamed, word_ends=corpus.word_ends), [names.get(v, v) for v in vowels]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--py-cfg", type=Path, help="the peer's program; without it, wuglab alone")
    parser.add_argument("--sweeps", type=int, default=100)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--start", choices=["incremental", "batch"], default="incremental")
    parser.add_argument("--vowels", default=BR_PHONO_VOWELS)
    parser.add_argument("--grammars", nargs="+", choices=GRAMMARS, default=list(GRAMMARS))
    options = parser.parse_args()
    corpus = datasets.read_strings(options.corpus, characters=True)
    strings, vowels = plain_names(corpus, options.vowels)
    programs = {
        "wuglab, same moves": partial(run_wuglab, blocks=False),
        "wuglab, default": partial(run_wuglab, blocks=True),
    }
    if options.py_cfg:
        programs = {"py-cfg": partial(run_py_cfg, program=options.py_cfg), **programs}

    # Start-up is the same for a run of any length, so it has a line of its own.
    warnings.simplefilter("ignore", inference.ConvergenceWarning)
    run_wuglab(Job(strings[:20], make_grammar("unigram", strings), 5, 0, options.start), True)
    print(f"Start-up (imports and kernels): {time.process_time():.1f} CPU seconds\n")
    rows = []
    for name, seed in product(options.grammars, options.seeds):
        kind, levels = GRAMMARS[name]
        grammar = make_grammar(kind, strings, levels, vowels)
        for program, run in programs.items():
            seconds, joint, words = run(Job(strings, grammar, options.sweeps, seed, options.start))
            score = segmentation_scores(words, strings).loc["token", "f"]
            rows.append((name, program, seconds, score, joint))
            print(f"{name}, seed {seed}, {program}: {seconds:.1f} s, F {score:.3f}, {joint:,.0f}")
    table = pd.DataFrame(rows, columns=["grammar", "program", "CPU s", "token F", "log joint"])
    summary = table.groupby(["grammar", "program"], sort=False).agg(["mean", "std"])
    print(f"\n{summary.round(3).to_string()}")


if __name__ == "__main__":
    main()
