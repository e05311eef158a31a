"""The best grammar is the one that, with the corpus, takes the fewest bits to write down."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Set
from math import log
from typing import ClassVar

from ...datasets.errors import InputError, excerpt
from ...datasets.files import normalize
from ...datasets.words import WordList
from ..base import Model, require_one_of, require_whole
from .grammar import Menu, Option, SignatureGrammar, Usage
from .priors import GoldsmithPrior, ModifiedPrior
from .spelling import join

PRIORS = {"goldsmith": GoldsmithPrior, "modified": ModifiedPrior}
MAX_TOKENS_PER_TYPE = 100


class MorphologyModel(Model):
    """A theory of stems, suffixes and spelling rules."""

    family: ClassVar[str] = "morphology"

    def _hold_as_text(self, name: str) -> None:
        """Keep a list of symbols or suffixes as plain text, which a fit file can hold."""
        given = getattr(self, name)
        if given is None or isinstance(given, str):
            return
        listed = list(given) if isinstance(given, Iterable) else [given]
        if not all(isinstance(item, str) for item in listed):
            raise InputError(f"{name} must be a list of text, not {excerpt(given)}")
        ordered = sorted(listed) if isinstance(given, Set) else listed
        object.__setattr__(self, name, tuple(normalize(str(item)) for item in ordered))


class MDLMorphology(MorphologyModel):
    """Signatures and spelling rules under a description-length prior.

    `prior` is "modified", "goldsmith" or a subclass of `GoldsmithPrior`. With `count_by="types"`,
    each word counts once. The search makes no stem shorter than `min_stem`, and no suffix longer
    than `max_suffix`.
    """

    prior: str | GoldsmithPrior = "modified"
    rules: bool = True
    count_by: str = "auto"
    vowels: Collection[str] | None = None
    min_stem: int = 3
    max_suffix: int = 8

    def __post_init__(self) -> None:
        if isinstance(self.prior, type):
            raise InputError(f"prior must be an instance: {self.prior.__name__}()")
        if not isinstance(self.prior, GoldsmithPrior):
            require_one_of("prior", self.prior, *PRIORS)
        require_one_of("count_by", self.count_by, "auto", "tokens", "types")
        require_whole("min_stem", self.min_stem)
        require_whole("max_suffix", self.max_suffix)
        if self.rules not in (True, False):
            raise InputError(f"rules must be True or False, not {excerpt(self.rules)}")
        object.__setattr__(self, "rules", bool(self.rules))
        self._hold_as_text("vowels")

    def __call__(self, grammar: SignatureGrammar, words: WordList) -> None:
        """The Pyro program. Its `log_prob_sum` is −ln 2 times the description length."""
        import pyro
        import torch

        usage = Usage(grammar, self.weighted(words))
        for part, bits in usage.bits(self.code).items():
            if part != "corpus":
                pyro.factor(part, torch.tensor(-log(2) * bits, dtype=torch.float64))
        for number, ((stem, suffix, _), tokens) in enumerate(usage.derivations.items()):
            with pyro.poutine.scale(scale=tokens):
                self.word(usage, f"word{number}", stem, suffix)

    def word(
        self, usage: Usage, name: str, stem: str | None = None, suffix: str | None = None
    ) -> str:
        """Draw a signature, then a stem and a suffix of it, or observe those that are given."""
        grammar = usage.grammar
        signature = _draw(f"{name}/signature", usage.signature_menu, grammar.stems.get(stem or ""))
        stem = _draw(f"{name}/stem", usage.stem_menus[signature], stem)
        suffix = _draw(f"{name}/suffix", usage.suffix_menus[signature], suffix)
        return grammar.alphabet.decode(join(stem, suffix, grammar.change(stem, suffix)))

    def description_length(self, grammar: SignatureGrammar, words: WordList) -> dict[str, float]:
        """The bits in each part of any grammar and in the corpus, and their total."""
        bits = Usage(grammar, self.weighted(words)).bits(self.code)
        return {**bits, "total": sum(bits.values())}

    @property
    def code(self) -> GoldsmithPrior:
        """The prior as an object."""
        return PRIORS[self.prior]() if isinstance(self.prior, str) else self.prior

    def counts_tokens(self, words: WordList) -> bool:
        """Whether each token counts. "auto" says no for the frequency list of a huge corpus.

        There the cost of the corpus swamps the prior, and the best grammar lists every word whole.
        """
        if self.count_by == "auto":
            return len(words) < 1000 or words.n_tokens <= MAX_TOKENS_PER_TYPE * len(words)
        return self.count_by == "tokens"

    def weighted(self, words: WordList) -> WordList:
        """The words with the counts that this model sees."""
        return words if self.counts_tokens(words) else WordList(list(words), spaced=words.spaced)


def _draw(name: str, menu: Menu[Option], observed: Option | None) -> Option:
    import pyro
    import torch

    from ..sites import Choice

    index = None if observed is None else torch.tensor(menu.positions[observed])
    return menu.options[int(pyro.sample(name, Choice(menu.weights), obs=index))]
