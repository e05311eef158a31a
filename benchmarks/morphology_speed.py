"""Time the morphology models beside their peers on Brown, and on lists ten times as long."""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from morphology_common import brown, print_table, run_peer

from wuglab import datasets, inference, models
from wuglab.datasets import WordList
from wuglab.models.base import Model

SIZES = (35_000, 110_000, 350_000)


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
    seconds = {
        "MDL, signatures and rules": fit_seconds(mdl, words),
        "MDL, signatures only": fit_seconds(models.MDLMorphology(rules=False), words),
        "`wuglab morphology`, with start-up": command_seconds(words),
        "MDL and MCMC over rules, to convergence": fit_seconds(mdl, words, method="mcmc"),
        "Pitman-Yor, four chains, to convergence": fit_seconds(joint, words),
    }
    if peers:
        for peer in ("linguistica", "morfessor"):
            seconds[peer.capitalize()] = run_peer(peers, peer, words)["seconds"]
    for name, own in seconds.items():
        yield [name, f"{own:.2f}", f"{seconds['Morfessor'] / own:.1f}" if peers else ""]


def growth(words: WordList) -> Iterator[list[str]]:
    for size in SIZES:
        part = words.most_frequent(size)
        seconds = fit_seconds(models.MDLMorphology(), part)
        yield [f"{len(part):,}", f"{seconds:.2f}", f"{1e6 * seconds / len(part):.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--brown", type=Path, help="NLTK's brown.zip")
    parser.add_argument("--large", type=Path, help="a counted list of 350,000 types or more")
    parser.add_argument("--peers", type=Path, help="a Python with morfessor and linguistica")
    options = parser.parse_args()
    words = brown(options.brown, 900_000) if options.brown else datasets.load("english-words")
    header = [f"{words.name}, {len(words):,} types", "CPU seconds", "Times as fast as Morfessor"]
    print_table(header, beside_peers(words, options.peers))
    if options.large:
        print_table(
            ["Types", "CPU seconds", "µs a type"], growth(datasets.read_words(options.large))
        )


if __name__ == "__main__":
    main()
