"""Any text gives a result or an InputError."""

import json
import warnings
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wuglab.datasets import InputError, read_paradigms
from wuglab.datasets.paradigms import DataWarning, read_features
from wuglab.models.analogy import Proportion

CELLS = [
    "", "", "lexeme", "Lemma", "cell", "form", "phon_form", "pos", "gloss", "verb", "segment",
    "N;SG", "V;PST", "V", "N(", ")", "a", "b c", "a/b", "--", "#", '"', "1", "é", "'=",
]  # fmt: skip
rows = st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=5), max_size=4)
heads = st.sampled_from(["", "a N;SG N;SG", "lexeme cell form", "lexeme sg pl", " sg pl"])
values = st.recursive(
    st.sampled_from([None, 1, "", ".", "forms", "sounds", "x.csv", "\0", "x" * 300]),
    lambda inner: st.lists(inner, max_size=2),
    max_leaves=2,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def try_reading(reader, path):
    with suppress(InputError), warnings.catch_warnings():
        warnings.simplefilter("ignore", DataWarning)
        return reader(path)


@settings(max_examples=200)
@given(heads, rows, st.sampled_from("\t,;|"))
def test_any_table(folder, head, rows, separator):
    path = folder / "x.csv"
    path.write_text("\n".join(map(separator.join, [head.split(" "), *rows])), encoding="utf-8")
    try_reading(read_features, path)
    if found := try_reading(read_paradigms, path):
        assert all(map(all, found.entries()))


@settings(max_examples=100)
@given(st.just("forms") | values, values)
def test_any_paralex_descriptor(folder, name, path):
    (folder / "x.json").write_text(json.dumps({"resources": [{"name": name, "path": path}]}))
    try_reading(read_paradigms, folder / "x.json")


sides = st.lists(st.sampled_from(["<X,*>", "<Y,1>", "<X,2>", *"<>,*[]\\ ␣aé"]), max_size=4)


@settings(max_examples=150)
@given(sides, st.sampled_from(["⇌", " <=> ", ""]), sides, st.booleans())
def test_any_notation(left, arrow, right, spaced):
    with suppress(InputError):
        proportion = Proportion.parse("".join([*left, arrow, *right]), spaced)
        assert isinstance(proportion.forward("aéa"), str | None)
