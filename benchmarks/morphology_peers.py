"""Run Morfessor 2 or Linguistica 5, in the Python environment that holds them.

Usage: PYTHON morphology_peers.py morfessor|linguistica < counts.json > result.json

The result has the CPU seconds of training and, for each way to read stems off the peer's output,
each word's stems. The scorer takes the reading that suits the peer best.
"""

import json
import random
import sys
import time
from collections import Counter
from importlib import import_module

Readings = dict[str, dict[str, list[str]]]


def morfessor(counts: dict[str, int]) -> tuple[float, Readings]:
    """Train on types, as Morfessor's command line does by default."""
    package = import_module("morfessor")
    vars(package.utils)["show_progress_bar"] = False
    random.seed(0)
    started = time.process_time()
    model = package.BaselineModel()
    model.load_data([(1, word) for word in counts])
    model.train_batch()
    seconds = time.process_time() - started
    morphs = {word: model.segment(word) for word in counts}
    readings = {
        "first morph": {word: [own[0]] for word, own in morphs.items()},
        "longest morph": {word: [max(own, key=len)] for word, own in morphs.items()},
        "all but the last morph": {w: ["".join(own[:-1]) or w] for w, own in morphs.items()},
    }
    endings = Counter(own[-1] for own in morphs.values() if len(own) > 1)
    for size in (3, 10, 30, 100):
        common = dict(endings.most_common(size))
        readings[f"without the {size} commonest endings"] = {
            word: ["".join(own[:-1]) if len(own) > 1 and own[-1] in common else word]
            for word, own in morphs.items()
        }
    return seconds, readings


def linguistica(counts: dict[str, int]) -> tuple[float, Readings]:
    """Find signatures with the default thresholds."""
    package = import_module("linguistica")
    started = time.process_time()
    lexicon = package.from_wordlist(list(counts))
    families = lexicon.stems_to_words()
    in_signatures = lexicon.stems_to_signatures()
    seconds = time.process_time() - started
    readings = {}
    for name, kept in (("stem", families), ("signature stem", in_signatures)):
        stems: dict[str, list[str]] = {}
        for stem in sorted(kept, key=lambda stem: (len(stem), stem)):
            for word in families[stem]:
                stems.setdefault(word, []).append(stem)
        own = {word: stems.get(word, [word]) for word in counts}
        readings[f"any {name}"] = own
        readings[f"shortest {name}"] = {word: found[:1] for word, found in own.items()}
        readings[f"longest {name}"] = {word: found[-1:] for word, found in own.items()}
    return seconds, readings


if __name__ == "__main__":
    peer = {"morfessor": morfessor, "linguistica": linguistica}[sys.argv[1]]
    seconds, readings = peer(json.load(sys.stdin))
    json.dump({"seconds": seconds, "readings": readings}, sys.stdout)
