"""Word segmentation beside py-cfg, with equal settings and sweeps on one core.

    python benchmarks/strings.py br-phono.txt --py-cfg PROGRAM [--sweeps 8]

The corpus has one letter for each phoneme, and spaces between words. Both programs resample labels
and learn a under Beta(1, 1) and b under a Gamma of shape 0.01 and scale 100, as wordseg does.
Both are scored by the most frequent segmentation of their last fifth of sweeps.
"""

from __future__ import annotations

import argparse
import resource
import subprocess
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from wuglab import datasets, inference, models
from wuglab.analysis.segmentation import make_grammar, segmentation_scores
from wuglab.datasets import Grammar, Strings
from wuglab.datasets.grammar_files import write_grammar
from wuglab.datasets.strings import cut
from wuglab.datasets.tree import parse_trees
from wuglab.inference.diagnostics import arviz

BR_PHONO_VOWELS = "IE&AaOU6ie9Quo73R#%*()LM~"
GRAMMARS = {
    "unigram": ("unigram", None),
    "collocation": ("collocation", 1),
    "collocation-syllable": ("syllable", 3),
}
PY_CFG_FLAGS = "-d 0 -E -R -1 -a 0.0001 -b 10000 -e 1 -f 1 -g 100 -h 0.01 -C"


class Result(NamedTuple):
    seconds: float
    log_joint: float
    words: list[list[str]]


def run_wuglab(
    strings: Strings, grammar: Grammar, sweeps: int, kept: int, seed: int, start: str
) -> Result:
    model = models.AdaptorGrammar(grammar, models.Beta(1, 1), models.Gamma(0.01, 1 / 100))
    started = time.process_time()
    schedule = {"warmup": sweeps - kept, "draws": kept, "keep": kept, "start": start}
    fit = inference.fit(model, strings, chains=1, seed=seed, progress=False, **schedule)
    words = fit.segment("Word")
    return Result(time.process_time() - started, fit.posterior.log_joint.values[0, -1], words)


def run_py_cfg(
    program: Path, strings: Strings, grammar: Grammar, sweeps: int, kept: int, seed: int, start: str
) -> Result:
    with tempfile.TemporaryDirectory() as name:
        rules, parses, trace = (Path(name) / file for file in ("rules", "parses", "trace"))
        write_grammar(grammar, rules, "py-cfg")
        options = [
            "-r",
            seed + 1,
            "-n",
            sweeps,
            "-x",
            sweeps,
            "-N",
            kept,
            "-A",
            parses,
            "-F",
            trace,
        ]
        options += ["-D"] * (start != "incremental")
        command = [program.resolve(), *PY_CFG_FLAGS.split(), *map(str, options), rules]
        text = "".join(" ".join(utterance) + "\n" for utterance in strings)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(command, input=text, text=True, check=True, capture_output=True)
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        log_joint = -float(trace.read_text().splitlines()[-1].split()[3])
        return Result(seconds, log_joint, vote(strings, parses.read_text()))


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
    parser.add_argument("--sweeps", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--start",
        choices=["incremental", "batch", "merged"],
        default="incremental",
        help="py-cfg gets -D unless this is incremental, which is its default",
    )
    parser.add_argument("--vowels", default=BR_PHONO_VOWELS)
    parser.add_argument("--grammars", nargs="+", choices=GRAMMARS, default=list(GRAMMARS))
    options = parser.parse_args()
    corpus = datasets.read_strings(options.corpus, characters=True)
    strings, vowels = plain_names(corpus, options.vowels)
    schedule = options.sweeps, max(1, options.sweeps // 5), options.seed, options.start

    # Start-up is the same for a run of any length, so it has a line of its own.
    warnings.simplefilter("ignore", inference.ConvergenceWarning)
    run_wuglab(strings[:20], make_grammar("unigram", strings), 5, 1, 0, options.start)
    arviz()
    print(f"Start-up (imports and cached kernels): {time.process_time():.1f} CPU seconds\n")
    print(
        f"| Grammar, {options.sweeps} sweeps | Program | CPU s | Token F | Log joint | Speed-up |"
    )
    print("|---|---|--:|--:|--:|--:|")
    for name in options.grammars:
        kind, levels = GRAMMARS[name]
        grammar = make_grammar(kind, strings, levels, vowels)
        results = {"wuglab": run_wuglab(strings, grammar, *schedule)}
        if options.py_cfg:
            results["py-cfg"] = run_py_cfg(options.py_cfg, strings, grammar, *schedule)
        for program, (seconds, log_joint, words) in results.items():
            score = segmentation_scores(words, strings).loc["token", "f"]
            ratio = f"{results['py-cfg'].seconds / seconds:.1f}" if options.py_cfg else ""
            cells = [name, program, f"{seconds:.1f}", f"{score:.3f}", f"{log_joint:,.0f}", ratio]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
