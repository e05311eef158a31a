"""Theories with programs of their own, as a modeler would write them."""

from wuglab import models
from wuglab.datasets import Corpus, Tree
from wuglab.models import Urn, choose_rule, coin, expand, pitman_yor, vocabulary
from wuglab.models.grammar_model import build
from wuglab.models.primitives import Urns

WORDS = Corpus(
    {"(N (A good) ness)": 2, "(N (A kind) ness)": 1, "(N (N king) dom)": 1, "(A good)": 1}
)


class SharedCoin(models.GrammarModel):
    discount: float | None = 0.4
    concentration: float | None = 1.0
    grow_prior: object = (0.5, 0.5)

    def program(self, grammar):
        rule, grow = choose_rule(grammar), coin(self.grow_prior)

        @pitman_yor(self.discount, self.concentration)
        def fragment(category):
            return expand(rule(category), lambda s: fragment(s.category) if grow() else s.variable)

        return fragment


class StemsApart(models.GrammarModel):
    """Two functions share one `or_stem`, and no bare stem is stored."""

    def program(self, grammar):
        rule, or_stem = vocabulary(grammar)
        base = or_stem(pitman_yor(0.3, 2.0, name="base")(rule))

        def whole(slot):
            return expand(base(slot.category), whole)

        return or_stem(pitman_yor(0.5, 1.0, name="word")(lambda c: expand(rule(c), whole)))


class TwoLexicons(models.GrammarModel):
    """A fixed urn made on each call, a stored value that is no tree, and two memoizers."""

    def program(self, grammar):
        rule = choose_rule(grammar)
        stratum = pitman_yor(0.2, 1.5, name="stratum")(
            lambda: Urn(["native", "latin"], [3, 1], "which", learns=False)()
        )

        @pitman_yor(0.5, 1.0)
        def fragment(category, layer):
            return expand(rule(category), lambda slot: fragment(slot.category, layer))

        return lambda category: fragment(category, stratum())


class StoredPlans(models.GrammarModel):
    """The stored value is a tuple that holds a rule."""

    def program(self, grammar):
        rule, eager = choose_rule(grammar), coin()
        plan = pitman_yor(0.3, 1.0, name="plan")(lambda category: (rule(category), eager()))

        def fragment(category):
            chosen, grows = plan(category)
            return expand(chosen, lambda slot: fragment(slot.category)) if grows else chosen

        return fragment


class StoredWords(models.GrammarModel):
    """A speaker of its own, which stores whole words, root category and all."""

    def speaker(self, grammar):
        root, rule = Urn(grammar.roots, name="root"), choose_rule(grammar)
        return pitman_yor(0.5, 1.0, name="word")(lambda: build(rule, root()))


class BackOff(models.GrammarModel):
    """A hierarchy: the rule under each parent backs off to the category's own restaurant."""

    def program(self, grammar):
        rule = choose_rule(grammar)

        @pitman_yor(0.5, 1.0)
        def choose(category, *parent):
            return choose(category) if parent else rule(category)

        def tree(category, parent=None):
            return expand(choose(category, parent), lambda slot: tree(slot.category, slot.parent))

        return tree


class HandWritten(models.GrammarModel):
    """Coins and strings pick the rules, so no urn holds a tree."""

    def program(self, grammar):
        derived, stem = coin(), Urns(lambda _: Urn(["good", "kind"], name="stem"))
        ness, dom = Tree.parse("(N (A) ness)"), Tree.parse("(N (N king) dom)")

        @pitman_yor(0.5, 1.0)
        def fragment(category):
            if category == "A":
                return Tree("A", [stem()])
            return expand(ness, lambda slot: fragment("A")) if derived() else dom

        return fragment


class Priming(models.GrammarModel):
    """Each rule is chosen given the rule before, even across words: not exchangeable."""

    def program(self, grammar):
        last = [None]
        rule = Urns(lambda key: Urn(grammar.expansions[key[0]], name="rule"))

        def fragment(category):
            last[0] = rule((category, last[0]))
            return last[0]

        return fragment
