"""The grammar that the MDL search found, and the posterior over its rules."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...datasets.errors import InputError, excerpt
from ...datasets.words import WordList
from ...models.morphology.grammar import PARTS, SignatureGrammar, default_change
from ...models.morphology.mdl import MDLMorphology
from ...models.morphology.spelling import NO_CHANGE, Alphabet, Analysis, Change, Rule
from ..fits import SampledFit
from ..storage import Contents
from .fits import MorphologyFit, saved_words
from .lexicon import Lexicon
from .prices import UNIT
from .rule_kernel import RuleKernel, State
from .rule_proposals import families, suffix_stems
from .rule_search import RuleSpace
from .search import Found, encoded_counts


class MDLFit(MorphologyFit):
    """The shortest grammar that the search reached."""

    model: MDLMorphology

    def __init__(
        self,
        model: MDLMorphology,
        words: WordList,
        alphabet: Alphabet,
        found: Found,
        lexicon: Lexicon | None = None,
    ) -> None:
        self.model, self.words, self.alphabet, self._found = model, words, alphabet, found
        self._space = RuleSpace(found.families, found.start, alphabet)
        self._lexicon = lexicon

    @property
    def _searched(self) -> State:
        """A table of analyses with no rules needs no lexicon, so one is made on first use."""
        active = self._space.numbers(self._found.rules)
        if self._lexicon is None:
            counts = encoded_counts(self.model, self.words, self.alphabet)
            lexicon = Lexicon(counts, self._found.start, self.model.code, self.alphabet)
            lexicon.allow_rules()
            self._space.switch(lexicon, set(), active)
            self._lexicon = lexicon
        return State(active, self._lexicon)

    @staticmethod
    def restore(model: MDLMorphology, contents: Contents) -> MDLFit:
        """The fit that `describe` described."""
        saved, (words, alphabet) = contents.header, saved_words(contents)
        cuts = zip(map(alphabet.encode, words), contents.arrays["cuts"].tolist(), strict=True)
        found = Found(
            {word: (word[:cut], word[cut:], NO_CHANGE) for word, cut in cuts},
            [
                {
                    word: (stem, suffix, (old, new))
                    for word, (stem, suffix, (old, new)) in own.items()
                }
                for own in saved["families"]
            ],
            [Rule((old, new), context) for (old, new), context in saved["rules"]],
            [(move, bits) for move, bits in saved["history"]],
        )
        if "run" in saved:
            return MDLPosterior(model, words, alphabet, found).adopt(contents)
        return MDLFit(model, words, alphabet, found)

    def describe(self) -> Contents:
        start, offered, rules, history = self._found
        cuts = np.array([len(stem) for stem, _, _ in start.values()], np.int16)
        header = {**self._describe_words(), "families": offered, "rules": rules, "history": history}
        return Contents(header, {"cuts": cuts})

    @cached_property
    def _analyses(self) -> Mapping[str, Analysis]:
        if not self._found.families:
            return self._found.start
        lexicon = self._state.lexicon
        return {word: lexicon.analyses[word] for word in lexicon.counts}

    @cached_property
    def grammar(self) -> SignatureGrammar:
        """The grammar, as the Pyro program takes it."""
        decode, exceptions = self.alphabet.decode, defaultdict(list)
        defaults = [rule for rule in self._rule_users if self._is_default(rule)]
        for rule, users in self._rule_users.items():
            for stem in () if self._is_default(rule) else users:
                exceptions[decode(stem)].append(rule)
        members = self._state.lexicon.members.items()
        signatures = [(map(decode, stems), map(decode, own)) for own, stems in members if stems]
        return SignatureGrammar(signatures, defaults, exceptions, self.alphabet)

    def description_length(self) -> pd.Series:
        """The bits in each part of the grammar and in the corpus, and their total."""
        return _measure(self._state.lexicon)[[*PARTS, "total"]].rename("bits")

    def rules(self) -> pd.DataFrame:
        """Each rule with its number of stems. One that is not the default lists exceptions."""
        rows = [
            (
                *self._name(rule),
                self._is_default(rule),
                len(users),
                self._examples([*users.values()]),
            )
            for rule, users in self._rule_users.items()
        ]
        table = pd.DataFrame(
            rows, columns=["rule", "change", "context", "default", "stems", "examples"]
        )
        return table.sort_values(["stems", "rule"], ascending=[False, True], ignore_index=True)

    def stages(self) -> pd.DataFrame:
        """The grammar's size before and after spelling rules."""
        active, lexicon = self._state
        before = lexicon.copy()
        self._space.switch(before, active, set())
        table = pd.DataFrame({"morphology": _sizes(before), "with_rules": _sizes(lexicon)})
        return table.assign(change=table["with_rules"] - table["morphology"]).rename_axis("count")

    def history(self) -> pd.DataFrame:
        """Each move that the search accepted, and the description length after it."""
        return pd.DataFrame(self._found.history, columns=["move", "bits"]).rename_axis("step")

    def try_rule(self, rule: str) -> pd.DataFrame:
        """Each part of the description without a rule and with it, all else being as it is.

        The rule is written "y → i / CyeC", or "y -> i" for every context in which it was proposed.
        A rule that the search never proposed is applied wherever it fits.
        """
        wanted, space = self.alphabet.parse(rule), self._space
        active, lexicon = self._state.active, self._state.lexicon.copy()
        matching = space.numbers([own for own in space.rules if _matches(wanted, own)])
        if not matching and wanted.change != NO_CHANGE:
            lexicon.allow_rules()
            offered = families(lexicon, self._hints(wanted), self.model.min_stem)
            space, active = RuleSpace(offered, lexicon.analyses, self.alphabet), set()
            matching = space.numbers([own for own in space.rules if _matches(wanted, own)])
        if not matching:
            raise InputError(f"the rule {excerpt(rule)} would reanalyse none of these words")
        space.switch(lexicon, active, active - matching)
        without = _measure(lexicon)
        space.switch(lexicon, active - matching, active | matching)
        table = pd.DataFrame({"without": without, "with": _measure(lexicon)})
        return table.assign(change=table["with"] - table["without"])

    def candidates(self) -> pd.DataFrame:
        """Every proposed rule, and what having it alone does to each part of the length."""
        (active, lexicon), space, rows = self._state, self._space, []
        for number, rule in enumerate(space.rules):
            edit = lexicon.price(space.moves(lexicon, active, active ^ {number}))
            parts = [(-1 if number in active else 1) * part / UNIT for part in edit.parts]
            rows.append((self.alphabet.show(rule), number in active, *parts, sum(parts)))
        table = pd.DataFrame(rows, columns=["rule", "accepted", *PARTS, "total"])
        return table.sort_values(["total", "rule"], ignore_index=True)

    @property
    def _state(self) -> State:
        return self._searched

    @cached_property
    def _rule_users(self) -> dict[Rule, dict[str, str]]:
        """In each context where anything changes, each rule's stems with a word of each."""
        contexts = self._state.lexicon.contexts
        changing = {context for context, own in contexts.items() if own[0].keys() != {NO_CHANGE}}
        users: dict[Rule, dict[str, str]] = defaultdict(dict)
        # The commonest suffixes make the best examples.
        popularity = suffix_stems(self._state.lexicon)
        ordered = sorted(self._analyses.items(), key=lambda own: -popularity[own[1][1]])
        for word, (stem, suffix, change) in ordered:
            if suffix and (context := self.alphabet.context(stem, suffix)) in changing:
                users[Rule(change, context)].setdefault(stem, word)
        return dict(users)

    def _is_default(self, rule: Rule) -> bool:
        return rule.change == default_change(self._state.lexicon.contexts[rule.context][0])

    def _name(self, rule: Rule) -> tuple[str, str, str]:
        alphabet = self.alphabet
        return alphabet.show(rule), alphabet.show_change(rule.change), alphabet.decode(rule.context)

    def _hints(self, wanted: Rule) -> list[tuple[str, Change, str]]:
        last = wanted.change[0] or wanted.context[1]
        suffixes = filter(None, self._state.lexicon.suffixes)
        onsets = sorted({self.alphabet.context("#", suffix)[2:] for suffix in suffixes})
        lasts = self.alphabet.letters if last == "X" else last
        hints = [(letter, wanted.change, onset) for letter in lasts for onset in onsets]
        anywhere = Rule(wanted.change, "X" + wanted.context[1:])
        return [own for own in hints if _matches(anywhere, Rule(own[1], "X" + own[0] + own[2]))]

    def _changes(self, stem: str, suffix: str) -> Mapping[Change, float]:
        return {self.grammar.change(stem, suffix): 1.0}

    def __repr__(self) -> str:
        sizes = ", ".join(f"{n:,} {name}" for name, n in _sizes(self._state.lexicon).items())
        return f"<{self.model!r} on {self.words!r}: {sizes}>"


class MDLPosterior(SampledFit, MDLFit):
    """Draws of the set of rules. Tables describe the shortest grammar that was met."""

    default_warmup = 20
    default_draws = 100
    max_default_draws = 800

    def __init__(self, *searched: Any) -> None:
        super().__init__(*searched)
        self.sampler = RuleKernel(self._searched.lexicon, self._space, self._searched.active)

    def rules(self) -> pd.DataFrame:
        """Every proposed rule with its posterior probability, and its use in the best grammar."""
        names = [self._name(rule) for rule in self._space.rules]
        table = pd.DataFrame(names, columns=["rule", "change", "context"], dtype="str")
        table["probability"] = self._drawn.mean(axis=0)
        used = super().rules().set_index("rule")
        for name, blank in (("default", False), ("stems", 0), ("examples", "")):
            table[name] = used[name].reindex(table["rule"], fill_value=blank).to_numpy()
        return table.sort_values(["probability", "stems"], ascending=False, ignore_index=True)

    @property
    def _drawn(self) -> np.ndarray:
        if not self.draws:
            raise InputError("this fit stopped during warmup and has no draws; call resume()")
        return np.concatenate(self.posterior["has_rule"].values)

    @cached_property
    def _state(self) -> State:
        lengths = self.posterior["description_length"].values.ravel() if self.draws else [np.inf]
        if min(lengths) >= self._searched.lexicon.bits:
            return self._searched
        state: State = self.sampler.restore({"active": self._drawn[np.argmin(lengths)]})
        return state


def _matches(pattern: Rule, rule: Rule) -> bool:
    places = zip(pattern.context, rule.context, strict=True)
    return pattern.change == rule.change and all(own in ("X", other) for own, other in places)


def _sizes(lexicon: Lexicon) -> dict[str, int]:
    tallies = (tally for tally, _, _ in lexicon.contexts.values() if tally.keys() != {NO_CHANGE})
    return {
        "signatures": len(lexicon.signatures),
        "stems": len(lexicon.stems),
        "non-ε stems": len(lexicon.stems) - len(lexicon.members.get(("",), ())),
        "rules": sum(map(len, tallies)),
    }


def _measure(lexicon: Lexicon) -> pd.Series:
    sizes = {"n_signatures": len(lexicon.signatures), "n_stems": len(lexicon.stems)}
    bits = {part: units / UNIT for part, units in zip(PARTS, lexicon.parts, strict=True)}
    return pd.Series({**sizes, **bits, "total": lexicon.bits}).rename_axis("part")
