"""The posterior of the joint model."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...datasets.errors import InputError, excerpt
from ...datasets.words import WordList, checked_word
from ...models.morphology.joint import REACH, Inventory, PitmanYorMorphology, kind_of
from ...models.morphology.letters import LetterModel
from ...models.morphology.mdl import MDLMorphology
from ...models.morphology.spelling import NO_CHANGE, Alphabet, Analysis, Change, join
from ..fits import SampledFit
from ..storage import Contents
from .candidates import candidate_analyses
from .fits import MorphologyFit, saved_words
from .joint_kernel import JointKernel
from .paradigms import paradigm_suffixes
from .search import search

MAX_WORK = 10**8
"""How many analyses a chain may weigh before a run with no set length gives up."""


class JointFit(SampledFit, MorphologyFit):
    """Draws of every word's stem, suffix and change.

    Tables pool the chains if they agree, and otherwise follow the most probable one.
    """

    model: PitmanYorMorphology
    sampler: JointKernel
    default_warmup = 100
    default_draws = 200

    def __init__(
        self,
        model: PitmanYorMorphology,
        words: WordList,
        alphabet: Alphabet,
        suffixes: list[str],
        stems: list[str],
        candidates: list[list[Analysis]],
    ) -> None:
        self.model, self.words, self.alphabet = model, words, alphabet
        self._letter_stems = stems
        self.inventory = Inventory(alphabet, (*suffixes,), LetterModel(stems, alphabet.letters))
        """The base distributions, which the Pyro program takes."""
        self.sampler = JointKernel(model, self.inventory, candidates)
        self.max_default_draws = min(4000, max(300, MAX_WORK // len(self.sampler.layout.options)))

    @staticmethod
    def prepare(model: PitmanYorMorphology, words: WordList) -> JointFit:
        """Find candidate suffixes, and count letters in the words that have no other as a stem."""
        alphabet = Alphabet.of(words, model.vowels)
        if len(alphabet.letters) < 2:
            raise InputError("the words must use at least two symbols")
        encoded = list(map(alphabet.encode, words))
        if model.suffixes is None:
            mdl = MDLMorphology(
                count_by="types", min_stem=model.min_stem, max_suffix=model.max_suffix
            )
            lexicon = search(mdl, words, alphabet)[1]
            assert lexicon is not None
            sizes = {signature: len(stems) for signature, stems in lexicon.members.items() if stems}
            chosen = paradigm_suffixes(sizes, len(words), model.min_cohesion)
        else:
            chosen = [alphabet.encode(checked_word(s, words.spaced)) for s in model.suffixes if s]
            for suffix in chosen:
                if not any(word.endswith(suffix) for word in encoded):
                    raise InputError(
                        f"no word ends in the suffix {excerpt(alphabet.decode(suffix))}"
                    )
        suffixes = sorted({"", *chosen})
        candidates = candidate_analyses(encoded, suffixes, model.min_stem)
        whole = set(encoded)
        stems = [
            word
            for word, own in zip(encoded, candidates, strict=True)
            if not any(stem in whole and len(stem) < len(word) for stem, _, _ in own)
        ]
        return JointFit(model, words, alphabet, suffixes, stems, candidates)

    @staticmethod
    def restore(model: PitmanYorMorphology, contents: Contents) -> JointFit:
        """The fit that `describe` described."""
        saved = contents.header
        candidates = [
            [(stem, suffix, (old, new)) for stem, suffix, (old, new) in own]
            for own in saved["candidates"]
        ]
        fit = JointFit(model, *saved_words(contents), saved["suffixes"], saved["stems"], candidates)
        return fit.adopt(contents)

    def describe(self) -> Contents:
        own = {"suffixes": self.inventory.suffixes, "stems": self._letter_stems}
        return Contents({**self._describe_words(), **own, "candidates": self.sampler.analyses})

    @cached_property
    def _analyses(self) -> Mapping[str, Analysis]:
        pairs = zip(self.sampler.analyses, self._best.tolist(), strict=True)
        return {join(*own[0]): own[best] for own, best in pairs}

    def segmentation(self) -> pd.DataFrame:
        """Each word's likeliest underlying stem and suffix ("" for none), with its probability."""
        best = self.sampler.layout.starts[:-1] + self._best
        return super().segmentation().assign(probability=self._marginals[best])

    def rules(self, min_probability: float = 0.5) -> pd.DataFrame:
        """Each change that some word uses with at least this probability, the most used first.

        `words` is the mean number of words that use it, and `rate` their share of the context's.
        """
        examples = defaultdict(list)
        for word, (stem, suffix, change) in self._analyses.items():
            if change != NO_CHANGE:
                examples[change, self.alphabet.context(stem, suffix, REACH)].append(word)
        words, used = self._rule_words.mean(axis=0), (self._rule_words > 0).mean(axis=0)
        rows = [
            (
                self.alphabet.show(rule),
                self.alphabet.show_change(rule.change),
                self.alphabet.decode(rule.context),
                kind_of(rule.change, rule.context[REACH - 1]),
                words[number],
                words[number] / sum(self._contexts[rule.context].values()),
                used[number],
                self._examples(examples[rule]),
            )
            for number, rule in enumerate(self.sampler.rules)
            if rule.change != NO_CHANGE and used[number] and used[number] >= min_probability
        ]
        columns = ["rule", "change", "context", "kind", "words", "rate", "probability", "examples"]
        table = pd.DataFrame(rows, columns=columns)
        return table.sort_values(["words", "rule"], ascending=[False, True], ignore_index=True)

    def _changes(self, stem: str, suffix: str) -> Mapping[Change, float]:
        if (stem, suffix) in self._attested:
            return {self._attested[stem, suffix]: 1.0}
        words = Counter(self._contexts.get(self.alphabet.context(stem, suffix, REACH), {}))
        words.update({NO_CHANGE: self.model.change_concentration * (1 - self.model.change_rate)})
        return {change: count / words.total() for change, count in words.items()}

    @cached_property
    def _attested(self) -> dict[tuple[str, str], Change]:
        """The commonest word has the last say."""
        return {(stem, suffix): own for stem, suffix, own in reversed([*self._analyses.values()])}

    @cached_property
    def _chosen(self) -> NDArray[Any]:
        """Each snapshot's option for each word."""
        starts, snapshots = self.sampler.layout.starts[:-1].astype(np.int32), self.snapshots
        if not self.converged:
            # Chains in different modes cut one paradigm in different places, and do not average.
            best = int(self.posterior["log_joint"].values.mean(axis=1).argmax())
            snapshots = list(self.chains[best].snapshots)
        return np.stack([snapshot["choice"] + starts for snapshot in snapshots])

    @cached_property
    def _marginals(self) -> NDArray[np.float64]:
        times = np.bincount(self._chosen.ravel(), minlength=len(self.sampler.layout.options))
        return times / len(self._chosen)

    @cached_property
    def _best(self) -> NDArray[np.int64]:
        options, starts = self.sampler.layout[:2]
        best: NDArray[np.int64] = np.lexsort((-self._marginals, options["word"]))[starts[:-1]]
        return best - starts[:-1]

    @cached_property
    def _rule_words(self) -> NDArray[np.int64]:
        rules, size = self.sampler.layout.options["rule"] + 1, len(self.sampler.rules) + 1
        return np.stack([np.bincount(rules[own], minlength=size)[1:] for own in self._chosen])

    @cached_property
    def _contexts(self) -> dict[str, dict[Change, float]]:
        contexts: dict[str, dict[Change, float]] = defaultdict(dict)
        for rule, words in zip(self.sampler.rules, self._rule_words.mean(axis=0), strict=True):
            if words:
                contexts[rule.context][rule.change] = words
        return contexts

    def __repr__(self) -> str:
        return f"<{self.model!r} on {self.words!r}: {self.convergence()}>"
