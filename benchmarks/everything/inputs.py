"""Each kind of input at a tenth of the embedded data's size, and at ten times it."""

import re
import tarfile
import warnings
from collections.abc import Callable
from functools import cached_property
from importlib.resources import as_file, files
from itertools import product
from pathlib import Path
from typing import Any

from wuglab import datasets, inference, models

SHORT: dict[str, Any] = {"chains": 2, "warmup": 10, "draws": 20, "workers": 1}
PREFIXES = ["", *map("".join, product("bkz", "aou"))]
"""Ten copies of a lexicon have ten times its types, since each has stems of its own."""


class Inputs:
    """One size of input. Each file is made once; each new `Inputs` reads it afresh."""

    def __init__(self, folder: Path, large: bool, out: Path) -> None:
        self.folder, self.large = folder, large
        self.out = out
        self.prefixes = PREFIXES if large else PREFIXES[:1]
        self.every = 1 if large else 10

    def scaled(self, usual: int) -> int:
        """A number that stands for the size of an input."""
        return usual * len(self.prefixes) // self.every

    @property
    def trees_file(self) -> Path:
        return self._file("trees.csv", lambda path: self._trees("english-derivation").save(path))

    @property
    def sample_file(self) -> Path:
        """For the jobs whose usual input is about 1,000 types."""
        return self._file("sample.csv", lambda p: self._trees("english-derivation", 14).save(p))

    @property
    def cut_file(self) -> Path:
        def make(path: Path) -> None:
            words = ((tree.leaves, n) for tree, n in self._trees("english-derivation").items())
            path.write_text("".join(f"{'+'.join(morphs)},{n}\n" for morphs, n in words))

        return self._file("cut.csv", make)

    @property
    def verbs_file(self) -> Path:
        return self._file("verbs.csv", lambda path: self._trees("english-verbs").save(path))

    @property
    def words_file(self) -> Path:
        def make(path: Path) -> None:
            words = [*datasets.load("english-words").items()][: self.scaled(27_384)]
            datasets.WordList({new + w: n for w, n in words for new in self.prefixes}).save(path)

        return self._file("words.csv", make)

    @property
    def paradigms_file(self) -> Path:
        def make(path: Path) -> None:
            table = datasets.load("english-paradigms").to_frame()
            table = table[table["lexeme"].isin(table["lexeme"].unique()[:: self.every])]
            rows = product(self.prefixes, table[["lexeme", "form", "cell"]].to_numpy())
            path.write_text("".join(f"{new}{a}\t{new}{b}\t{c}\n" for new, (a, b, c) in rows))

        return self._file("paradigms.tsv", make)

    @property
    def strings_file(self) -> Path:
        def make(path: Path) -> None:
            lines = [" ".join(own) + "\n" for own in datasets.load("english-utterances")]
            path.write_text("".join(lines[:: self.every]) * len(self.prefixes))

        return self._file("strings.txt", make)

    @property
    def speech_folder(self) -> Path:
        def make(folder: Path) -> None:
            folder.mkdir()
            packed = files("wuglab.datasets.embedded") / "english-tagged.tar.xz"
            with as_file(packed) as path, tarfile.open(path) as archive:
                for member in archive:
                    lines = archive.extractfile(member).readlines()[:: self.every]
                    for new in self.prefixes:
                        (folder / f"{new}{member.name}").write_bytes(b"".join(lines))

        return self._file("speech", make)

    @property
    def grammar_file(self) -> Path:
        def make(path: Path) -> None:
            grammar = datasets.Grammar(self.corpus.grammar.rules, ["N"])
            datasets.write_grammar(grammar, path, "py-cfg")

        return self._file("grammar.txt", make)

    @property
    def fit_file(self) -> Path:
        def make(path: Path) -> None:
            with warnings.catch_warnings(action="ignore"):
                inference.fit(models.FragmentGrammar(), self.corpus, **SHORT).save(path)

        return self._file("fit.nc", make)

    @cached_property
    def corpus(self) -> Any:
        return datasets.read_trees(self.trees_file)

    @cached_property
    def sample(self) -> Any:
        return datasets.read_trees(self.sample_file)

    @cached_property
    def fit(self) -> Any:
        return inference.load(self.fit_file)

    @cached_property
    def verbs(self) -> Any:
        return datasets.read_trees(self.verbs_file)

    @cached_property
    def words(self) -> Any:
        return datasets.read_words(self.words_file)

    @cached_property
    def paradigms(self) -> Any:
        return datasets.read_paradigms(self.paradigms_file)

    @cached_property
    def strings(self) -> Any:
        return datasets.read_strings(self.strings_file)

    @cached_property
    def speech(self) -> Any:
        return datasets.read_tagged(self.speech_folder)

    @cached_property
    def cues(self) -> dict[str, dict[str, int]]:
        """Words of ten kinds, usually 300, with twelve cue tokens each."""
        return {
            f"w{word}": {f"{word % 10} {word // 10 * step % 40}": 3 for step in (1, 3, 7, 11)}
            for word in range(self.scaled(300))
        }

    @cached_property
    def table(self) -> Any:
        """Usually 2,000 rows, from 50 languages."""
        import numpy as np
        import pandas as pd

        rng, rows = np.random.default_rng(0), self.scaled(2000)
        table = pd.DataFrame({"language": np.arange(rows) % 50, "total": 200})
        table["pos"] = rng.choice(["N", "V"], rows)
        table["sample_size"] = rng.choice([200, 500, 1000], rows)
        table["cells"] = rng.integers(2, 100, rows)
        table["fragmentation"] = rng.uniform(1, 5, rows)
        table["correct"] = rng.binomial(200, 1 / (1 + np.exp(table["fragmentation"] / 2 - 3)))
        return table

    def _trees(self, name: str, step: int = 1) -> Any:
        words = [*datasets.load(name).items()][:: self.every * step]
        stem = re.compile(r"(?<= )(?=[^\s()]+\))")
        return datasets.Corpus(
            (stem.sub(new, str(tree), count=1), n) for tree, n in words for new in self.prefixes
        )

    def _file(self, name: str, make: Callable[[Path], object]) -> Path:
        if not (path := self.folder / name).exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            make(path)
        return path
