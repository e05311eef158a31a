"""Trace a program, or say why its trace would not be the program."""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from ...datasets.corpus import Corpus
from ...datasets.errors import InputError, excerpt
from ...datasets.grammar import Grammar
from ...datasets.tree import Address, Tree
from ...models.exemplars import Exemplars
from ...models.grammar_model import GrammarModel
from ...models.interpreters import UnsupportedProgram, interpreted_by
from ...models.memoizer import PitmanYor
from ...models.places import address_here, at_root, slots
from ...models.primitives import Urn
from ...models.settings import require_known_keys
from .circuit import Circuit
from .confinement import describes, subtree_at
from .purity import generator_states, own_state
from .tracer import ENDLESS, NOT_REPEATABLE, Tracer

TRIALS = 300
"""Trial words, beyond one for each rule."""
PATIENCE = 30
RETRACED = 100
KEYED_SETTINGS = ("discount", "concentration", "rule_prior", "grow_prior", "memoized")
LONG_TRIAL, ENDLESS_TRIAL = 30, 300


def trace_program(
    model: GrammarModel, corpus: Corpus, grammar: Grammar, tops: Iterable[Tree] = ()
) -> Circuit:
    """The circuit of a corpus's words and of some top rules, once the program passes every test."""
    require_bayesian(model)
    try:
        with _primitives_only():
            tracer = Tracer(model, grammar)
        with guarded(tracer.speak):
            keys = _try_out(tracer.speak, grammar)
            tracer.trace(corpus)
            tracer.trace_tops(tops)
            tracer.retrace(corpus.trees[:: 1 + len(corpus) // RETRACED])
        circuit = tracer.circuit()
        _require_one_program(model, grammar, circuit.witnesses)
    except UnsupportedProgram as error:
        raise UnsupportedProgram(f"{model.name} cannot be fitted: {error}") from None
    keys.update((key for _, key in tracer.restaurants), (urn.key for urn in tracer.urns))
    _require_settings_apply(model, grammar, keys, {memo for memo, _ in tracer.restaurants})
    for word in corpus:
        if circuit.word(word) < 0:
            raise InputError(f"{model.name} gives {excerpt(word)} probability zero")
    return circuit


def require_bayesian(model: GrammarModel) -> None:
    """Refuse what is not a prior over words, one word after another."""
    if not isinstance(model, GrammarModel):
        raise InputError(f"expected a grammar theory like FullListing(), not {excerpt(model)}")
    if isinstance(model, Exemplars):
        raise UnsupportedProgram(f"{model.name} is an estimator, so it has no posterior")
    if type(model).__call__ is not GrammarModel.__call__:
        raise UnsupportedProgram(
            f"{model.name} has its own __call__, so its words need not be exchangeable; "
            "write the theory in program() or speaker()"
        )


@contextmanager
def guarded(speak: Callable[[], Tree]) -> Iterator[None]:
    """Refuse a program that, inside the block, changes its own state or has other randomness."""
    before = own_state(speak)
    try:
        with _primitives_only():
            yield
    except UnsupportedProgram:
        # State is the likeliest cause of any other symptom, and its name is the better message.
        _require_unchanged(before, own_state(speak))
        raise
    _require_unchanged(before, own_state(speak))


def _require_one_program(model: GrammarModel, grammar: Grammar, words: Iterable[Tree]) -> None:
    """Setting the program up again, as prediction and `load` do, must give the same program."""
    versions = []
    for _ in range(2):
        tracer = Tracer(model, grammar)
        with guarded(tracer.speak):
            tracer.trace(words)
        versions.append((tracer.circuit().checksum, tracer.items))
    if versions[0] != versions[1]:
        raise UnsupportedProgram(NOT_REPEATABLE)


def _require_settings_apply(
    model: GrammarModel, grammar: Grammar, keys: set[Hashable], memoizers: Iterable[PitmanYor[Any]]
) -> None:
    """A misspelt category in a setting would otherwise be passed over in silence."""
    settings = {name: getattr(model, name, None) for name in KEYED_SETTINGS}
    settings["memoized"] = dict.fromkeys(settings["memoized"] or ()) or None
    for memo in memoizers:
        own = {"discount": memo.discount, "concentration": memo.concentration}
        own["only"] = dict.fromkeys(memo.only or ()) or None
        for name, setting in own.items():
            if isinstance(setting, Mapping) and setting not in settings.values():
                settings[f"{name} of {memo.name}"] = setting
    if any(isinstance(setting, Mapping) for setting in settings.values()):
        known = [*keys, *grammar.rules, *(slot for rule in grammar.rules for slot in slots(rule))]
        for name, setting in settings.items():
            require_known_keys(name, setting, known)


def _require_unchanged(before: dict[str, Any], after: dict[str, Any]) -> None:
    for name, value in before.items():
        if after.get(name, value) != value:
            raise UnsupportedProgram(
                f"the program keeps state of its own in {name.partition('@')[0]!r}, so a word may "
                "depend on the order of the words before it; let urns and memoizers do all the "
                "remembering (functools.cache is fine for a function that makes no choice)"
            )


@contextmanager
def _primitives_only() -> Iterator[None]:
    before = generator_states()
    with ExitStack() as stack:
        # A program that imports Pyro as it runs is caught when it is traced for the second time.
        if "pyro" in sys.modules:
            from ...models.sites import NoSites

            stack.enter_context(NoSites())
        try:
            yield
        except UnsupportedProgram:
            _require_undrawn(before)
            raise
    _require_undrawn(before)


def _require_undrawn(before: dict[str, Any]) -> None:
    after = generator_states()
    for name, state in before.items():
        if after[name] != state:
            raise UnsupportedProgram(
                f"the program draws from {name}, whose choices inference cannot see; "
                "make each choice with Urn, choose_rule, coin or pitman_yor"
            )


class _TooLong(BaseException):
    """A trial word that shows no sign of ending."""


class _Trial:
    """An interpreter that takes untried outcomes first, however unlikely, and stores nothing."""

    def __init__(self, grammar: Grammar) -> None:
        self.rng = random.Random(0)
        self.stems = {
            category: Urn(grammar.stems[category]) for category in grammar.open_categories
        }
        self.untried: dict[Urn[Any], list[int]] = {}
        self.choices: list[tuple[Any, int]] = []
        self.made = 0
        self.keys: set[Hashable] = set()
        self.claims: list[tuple[Address, Any]] = []

    def run(self, speak: Callable[[], Tree]) -> Tree:
        """Say a word, repeating `choices` as far as they go."""
        self.made, self.claims = 0, []
        with interpreted_by(self), at_root():
            return speak()

    def draw(self, urn: Urn[Any]) -> int:
        _require_plain(urn, Urn)
        self.keys.add(urn.key)
        source = urn if urn.learns else urn.prior.tobytes()[:800]
        if self.made == len(self.choices):
            self.choices.append((source, self._pick(urn)))
        expected, index = self.choices[self.made]
        if expected != source:
            raise UnsupportedProgram(NOT_REPEATABLE)
        self.made += 1
        self.claims.append((address_here(), urn.outcomes[index]))
        return index

    def recall(self, memo: PitmanYor[Any], key: Hashable, arguments: tuple[Hashable, ...]) -> Any:
        _require_plain(memo, PitmanYor)
        self.keys.add(key)
        value = memo.function(*arguments)
        try:
            hash(value)
        except TypeError:
            raise UnsupportedProgram(
                f"{memo.name!r} stores a {type(value).__name__}, which can change once it is "
                "stored; return a tree, a string, a number or a tuple of them"
            ) from None
        self.claims.append((address_here(), value))
        return value

    def stem(self, category: str) -> Tree:
        if category not in self.stems:
            raise UnsupportedProgram(
                "the program opens a grammar of its own; give choose_rule the grammar that "
                'program() receives, and fit it with vocabulary="open"'
            )
        return self.stems[category].outcomes[self.draw(self.stems[category])]

    def expanding(self, fragment: Tree) -> None:
        if not isinstance(fragment, Tree):
            raise UnsupportedProgram(f"the program gave {excerpt(fragment)} in place of a tree")
        self.claims.append((address_here(), fragment))

    def _pick(self, urn: Urn[Any]) -> int:
        if self.made > ENDLESS_TRIAL:
            raise _TooLong
        if urn not in self.untried:
            self.untried[urn] = (urn.prior > 0).nonzero()[0].tolist()
            self.rng.shuffle(self.untried[urn])
        if self.untried[urn]:
            return self.untried[urn].pop()
        tries = 4 if self.made > LONG_TRIAL else 1
        indexes: list[int] = []
        while len(indexes) < tries:
            if urn.prior[index := self.rng.randrange(len(urn.outcomes))] > 0:
                indexes.append(index)
        return min(indexes, key=lambda index: len(getattr(urn.outcomes[index], "branches", ())))


def _try_out(speak: Callable[[], Tree], grammar: Grammar) -> set[Hashable]:
    """Say words freely, and see that each is repeatable and is what its choices said it was.

    Return the keys of the urns and restaurants that were used.
    """
    trial, ended = _Trial(grammar), False
    for number in range(TRIALS + len(grammar.rules)):
        if number > PATIENCE and not ended:
            raise UnsupportedProgram(ENDLESS)
        trial.choices = []
        with suppress(_TooLong, RecursionError):
            word, ended = trial.run(speak), True
            _require_described(word, trial.claims)
            first = word, trial.made, trial.claims
            if number < TRIALS and (trial.run(speak), trial.made, trial.claims) != first:
                raise UnsupportedProgram(NOT_REPEATABLE)
    return trial.keys


def _require_described(word: Any, claims: list[tuple[Address, Any]]) -> None:
    if not isinstance(word, Tree) or word.variables:
        raise UnsupportedProgram(f"the program said {excerpt(word)}, which is not a whole word")
    for address, value in claims:
        if not describes(value, subtree_at(word, address)):
            where = f"node {'/'.join(map(str, address))}" if address else "the root"
            raise UnsupportedProgram(
                f"the program had the tree {excerpt(value)} at {where} of {excerpt(word)}, which "
                "it does not describe. A tree that is drawn must stay in the word where it was "
                "drawn: fill children through expand(), and never discard, move or relabel a tree"
            )


def _require_plain(primitive: Any, kind: type) -> None:
    if type(primitive) is not kind:
        raise UnsupportedProgram(
            f"the program uses {type(primitive).__name__}, a subclass of {kind.__name__}, "
            f"and inference knows the probabilities of {kind.__name__} alone"
        )
