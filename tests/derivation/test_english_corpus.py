"""The embedded corpus, and the accuracy that the manual states for it."""

import random
from pathlib import Path

import pytest

from wuglab import datasets
from wuglab.datasets.derivation.affixes import affixes, is_in_table
from wuglab.datasets.derivation.lexicon import FILE_NAME, embedded_lexicon
from wuglab.datasets.registry import embedded_path
from wuglab.datasets.tables import read_table

HERE = Path(__file__).parent
MANUAL = (HERE.parents[1] / "docs" / "english-derivation.md").read_text(encoding="utf-8")
SAMPLE_SEED = 301


@pytest.fixture(scope="module")
def corpus():
    return datasets.load("english-derivation")


@pytest.fixture(scope="module")
def labels():
    table = read_table(HERE / "model_labelled_sample.tsv", ["tree", "label"])
    return dict(cells for _, cells in table.select("tree", "label"))


def test_labels_are_a_random_sample_of_the_shipped_corpus(corpus, labels):
    assert list(labels) == random.Random(SAMPLE_SEED).sample(sorted(corpus.texts), 300)


def test_manual_states_what_the_labels_give(labels):
    simple = [label for tree, label in labels.items() if tree.count("(") == 1]
    derived = [label for tree, label in labels.items() if tree.count("(") > 1]
    for title, group, label in [
        ("All parses, right", simple + derived, "right"),
        ("Complex parses, right", derived, "right"),
        ("Simple parses, right", simple, "right"),
        ("Simple parses that miss an affix", simple, "missed"),
    ]:
        n = group.count(label)
        assert f"| {title} | {n} of {len(group)} | {n / len(group):.1%} |" in MANUAL
    assert list(labels.values()).count("right") >= 0.95 * len(labels)


def test_manual_states_the_size(corpus):
    hapaxes = (corpus.counts == 1).sum()
    assert f"| {len(corpus):,} | {corpus.n_tokens:,} | {hapaxes:,} |" in MANUAL


def test_holds_simple_prefixed_and_doubly_suffixed_words(corpus):
    for tree in [
        "(N month)",
        "(V offer)",
        "(Adv only)",
        "(N (A happy) ness)",
        "(N (A (V read) able) ity)",
        "(A un (A happy))",
    ]:
        assert corpus[tree] > 0


def test_every_step_is_in_the_affix_table(corpus):
    assert len({(affix.name, affix.is_prefix) for affix in affixes()}) >= 50
    for rule in {node.rule for tree in corpus for node in tree.subtrees() if node.branches}:
        (name,), (base,) = rule.leaves, rule.branches
        assert is_in_table(name, rule.children[0] == name, base.label, rule.label), rule


def test_ness_has_a_longer_tail_than_th(corpus):
    def hapax_rate(suffix):
        counts = [n for tree, n in corpus.items() if tree.branches and tree.children[1] == suffix]
        return counts.count(1) / sum(counts)

    assert hapax_rate("ness") > 10 * hapax_rate("th")


def test_every_listed_word_comes_down_to_a_stem():
    steps = embedded_lexicon().steps
    for start, words in steps.items():
        for word in words:
            category, seen = start, set()
            while step := steps[category].get(word):
                assert (word, category) not in seen
                seen.add((word, category))
                word, category = step.split()[2:]


def test_files_are_small_and_keep_the_licence():
    for name in [FILE_NAME, "english-derivation.tsv.xz"]:
        assert embedded_path(name).stat().st_size < 1_000_000
    assert "WordNet 3.0 Copyright 2006 by Princeton University" in embedded_lexicon().notice
