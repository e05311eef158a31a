"""Time the morphology models beside their peers on Brown."""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from morphology_common import brown, print_table, run_peer

from wuglab import datasets, inference, models
from wuglab.datasets import WordList
from wuglab.models.base import Model

PEERS = ("Linguistica", "Morfessor")
ROUNDS = 5
"""The quick jobs take turns this many times, and each gets its median."""


def fit_seconds(model: Model, words: WordList, **options: object) -> float:
    """CPU seconds to fit on one core and make the table of analyses."""
    started = time.process_time()
    inference.fit(model, words, workers=1, **options).segmentation()
    return time.process_time() - started


def command_seconds(words: WordList) -> float:
    """CPU seconds of the whole command, with start-up and reading."""
    with tempfile.TemporaryDirectory() as folder:
        words.save(path := Path(folder) / "words.csv")
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [str(Path(sys.executable).with_name("wuglab")), "morphology", str(path)]
        subprocess.run(command, check=True, capture_output=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def beside_peers(words: WordList, peers: Path | None) -> Iterator[list[str]]:
    mdl, joint = models.MDLMorphology(), models.PitmanYorMorphology()
    # Imports and compilation are left out here, as they are for the peers.
    fit_seconds(joint, words.most_frequent(500))
    quick = {
        "MDL, signatures only": lambda: fit_seconds(models.MDLMorphology(rules=False), words),
        "MDL, signatures and rules": lambda: fit_seconds(mdl, words),
        "`wuglab morphology`, with start-up": lambda: command_seconds(words),
    }
    if peers:
        quick["Linguistica"] = lambda: run_peer(peers, "linguistica", words)["seconds"]
    rounds = [{name: job() for name, job in quick.items()} for _ in range(ROUNDS)]
    seconds = {name: median(own[name] for own in rounds) for name in quick}
    seconds["MDL and MCMC over rules, to convergence"] = fit_seconds(mdl, words, method="mcmc")
    seconds["Pitman-Yor, four chains, to convergence"] = fit_seconds(joint, words)
    if peers:
        seconds["Morfessor"] = run_peer(peers, "morfessor", words)["seconds"]
    for name, own in seconds.items():
        yield [name, f"{own:.2f}", *(f"{seconds[p] / own:.2f}" if peers else "" for p in PEERS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--brown", type=Path, help="NLTK's brown.zip")
    parser.add_argument("--peers", type=Path, help="a Python with morfessor and linguistica")
    options = parser.parse_args()
    words = brown(options.brown, 900_000) if options.brown else datasets.load("english-words")
    header = [f"{words.name}, {len(words):,} types", "CPU seconds"]
    header += [f"Times as fast as {peer}" for peer in PEERS]
    print_table(header, beside_peers(words, options.peers))


if __name__ == "__main__":
    main()
