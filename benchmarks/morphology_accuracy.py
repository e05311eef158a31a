"""Score the models and their peers: Brown against MorphyNet, or UniMorph files against lemmas."""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path

from morphology_common import brown, print_table, run_peer

from wuglab import inference, models
from wuglab.analysis.morphology import morphology_scores, pair_scores, read_gold
from wuglab.datasets import WordList
from wuglab.datasets.files import numbered_lines
from wuglab.datasets.segmentations import Gold

PAIRS = ["pair_precision", "pair_recall", "pair_f"]
UNDERLYING = ["stem", "suffix", "boundary_f"]
MODELS = [
    models.MDLMorphology("goldsmith"),
    models.MDLMorphology("modified"),
    models.PitmanYorMorphology(),
]


def lemmas(path: Path) -> Gold:
    """The lemmas of each one-word form in a UniMorph file."""
    gold: Gold = {}
    for _, line in numbered_lines(path):
        lemma, form, *_ = line.lower().split("\t")
        if form.isalpha():
            gold.setdefault(form, set()).add((lemma, ""))
    return gold


def rows(
    words: WordList,
    gold: Gold,
    measures: list[str],
    peers: Path | None,
) -> Iterator[list[object]]:
    for model in MODELS:
        with warnings.catch_warnings(action="ignore", category=inference.ConvergenceWarning):
            fit = inference.fit(model, words, workers=1)
        name = f"`{model!r}`" + ("" if fit.converged else ", not converged")
        yield [name, *morphology_scores(fit, gold)[measures]]
    if peers is None:
        return
    for peer in ("linguistica", "morfessor"):
        readings = run_peer(peers, peer, words)["readings"]
        scores = {name: pair_scores(stems, gold) for name, stems in readings.items()}
        best = max(scores, key=lambda name: scores[name]["pair_f"])
        yield [f"{peer.capitalize()}, {best}", *(scores[best].get(own, "") for own in measures)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--brown", type=Path, help="NLTK's brown.zip")
    parser.add_argument("--morphynet", type=Path, help="MorphyNet's English inflections")
    parser.add_argument("--unimorph", type=Path, nargs="*", default=[])
    parser.add_argument("--peers", type=Path, help="a Python with morfessor and linguistica")
    options = parser.parse_args()
    if bool(options.brown) != bool(options.morphynet):
        parser.error("--brown and --morphynet go together")
    if options.brown:
        words, gold = brown(options.brown, 900_000), read_gold(options.morphynet)
        title = f"Brown: {sum(word in gold for word in words):,} of {len(words):,} types scored"
        measures = PAIRS + UNDERLYING
        print_table([title, *measures], rows(words, gold, measures, options.peers))
    for path in options.unimorph:
        gold = lemmas(path)
        title = f"{path.name}: {len(gold):,} types"
        print_table([title, *PAIRS], rows(WordList(list(gold)), gold, PAIRS, options.peers))


if __name__ == "__main__":
    main()
