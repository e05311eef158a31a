"""One tiny fit of each family and kind of kernel, kept to show that later versions open it.

Run this file before a release. It writes `saved_fits/VERSION/`, and leaves other versions alone.
"""

import json
import lzma
import tempfile
import warnings
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd

from wuglab import datasets, inference, models

FOLDER = Path(__file__).with_name("saved_fits")
RUN = {"chains": 2, "warmup": 5, "draws": 6, "workers": 1}

TREES = {
    "(N (A (V agree) able) ity)": 3,
    "(N (A (V read) able) ness)": 1,
    "(N (A kind) ness)": 2,
    "(V agree)": 4,
}
NEW_TREES = ["(N (A (V read) able) ity)", "(N (A kind) ness)", "(A kind)"]
STEMS = ["walk", "jump", "play", "kick", "look", "bake", "hope", "save", "love", "move", "name"]


class Favourites(models.GrammarModel):
    """A theory of a user's own, with two memoizers."""

    discount: float | None = None

    def program(self, grammar):
        rule = models.choose_rule(grammar)

        @models.pitman_yor(0.3, models.Gamma(2, 1))
        def favourite(slot):
            return rule(slot.category)

        def base(slot):
            return models.expand(favourite(slot), base)

        @models.pitman_yor(self.discount)
        def word(category):
            return models.expand(rule(category), base)

        return word


OWN_MODELS = {"own-program": Favourites()}
"""What `load` must be given, by case."""


def cases():
    """Each case's model, data and options."""
    corpus = datasets.Corpus(TREES)
    strings = datasets.Strings(["a b a b", "a b c", "c a b", "c c"])
    grammar = datasets.unigram_grammar(strings)
    words = datasets.WordList(
        (stem.removesuffix("e") if suffix[:1] in ("e", "i") else stem) + suffix
        for stem in STEMS
        for suffix in ("", "s", "ed", "ing")
    )
    cues = {"dog": {"the X": 3, "X is": 1}, "cat": {"the X": 2}, "run": {"to X": 2}}
    table = pd.DataFrame(
        {
            "language": list("aabbcc"),
            "pos": list("NNVVNN"),
            "sample_size": [100, 200] * 3,
            "cells": [2, 2, 4, 4, 9, 9],
            "fragmentation": [1.1, 1.3, 2.0, 2.4, 1.5, 1.6],
            "correct": [9, 8, 6, 5, 7, 9],
            "total": 10,
        }
    )
    pasts = {stem: stem.removesuffix("e") + "ed" for stem in STEMS}
    pasts |= {"cling": "clung", "sting": "stung", "swing": "swung"}
    fragments, mdl = models.FragmentGrammar(), models.MDLMorphology()
    return {
        "full-parsing": (models.FullParsing(), corpus, RUN),
        "exemplars": (models.ENDOP(), corpus, {}),
        "fragment-grammar": (fragments, corpus, RUN),
        "full-listing": (models.FullListing(0.5, 2), corpus, {**RUN, "seating": "by_token"}),
        "affix-grammar": (models.AffixGrammar(), corpus, RUN),
        "own-program": (OWN_MODELS["own-program"], corpus, RUN),
        "adaptor-strings": (models.AdaptorGrammar(grammar), strings, RUN),
        "fragment-strings": (fragments, strings, {**RUN, "grammar": grammar}),
        "mdl-search": (mdl, words, {}),
        "mdl-rules": (mdl, words, RUN),
        "joint-morphology": (models.PitmanYorMorphology(suffixes=("s", "ed", "ing")), words, RUN),
        "categories": (models.CategoryMixture(), cues, RUN),
        "fragmentation-regression": (models.FragmentationRegression(), table, RUN),
        "accuracy-regression": (models.AccuracyRegression(), table, RUN),
        "cells-regression": (models.CellCountRegression(), table, RUN),
        "schemas": (models.Schemas(), pasts, {}),
        "minimal-generalization": (models.MinimalGeneralization(), pasts, {}),
        "generalized-context": (models.GeneralizedContext(), pasts, {}),
        "tolerance-principle": (models.TolerancePrinciple(), pasts, {}),
        "with-sound": (models.WithSound(models.DOP1()), pasts, {}),
        "nuts": (models.CellCountRegression(), table, {**RUN, "kernel": "nuts"}),
    }


def answers(fit):
    """What a fit stores and predicts, as flat lists by name. None of it takes a random number."""
    found = {}
    if hasattr(fit, "posterior"):
        found |= {f"posterior {name}": own.values for name, own in fit.posterior.variables.items()}
    tables = {}
    if hasattr(fit, "strings"):
        found["segment"] = map(" ".join, fit.segment("Word"))
        found["log_prob"] = fit.log_prob(["a b", "c a"])
        tables["lexicon"] = fit.lexicon().sort_values("fragment")
    elif fit.model.family == "grammar":
        found["log_prob"] = fit.log_prob(NEW_TREES)
        tables["lexicon"] = fit.lexicon().sort_values("fragment")
    elif fit.model.family == "morphology":
        tables = {"segmentation": fit.segmentation(), "rules": fit.rules()}
        tables["analyses"] = fit.analyses(["hoping", "wugged"])
    elif fit.model.family == "inflection":
        tables["inflect"] = fit.inflect(["spling", "wuke", "walk"]).drop(columns="reason")
    elif fit.model.family == "categories":
        found["together"] = fit.together("dog").sort_index()
    else:
        found["log_likelihood"] = fit.log_likelihood().values
    found |= {f"{name} {key}": table[key] for name, table in tables.items() for key in table}
    return {name: np.ravel(list(values)).tolist() for name, values in found.items()}


def unpack(packed, folder):
    """A kept fit as the file that `save` wrote."""
    path = Path(folder) / packed.stem
    path.write_bytes(lzma.decompress(packed.read_bytes()))
    return path


def main():
    warnings.simplefilter("ignore", inference.ConvergenceWarning)
    folder = FOLDER / version("wuglab")
    folder.mkdir(parents=True, exist_ok=True)
    for name, (model, data, options) in cases().items():
        fit = inference.fit(model, data, **options)
        with tempfile.TemporaryDirectory() as scratch:
            fit.save(path := Path(scratch) / "fit.nc")
            (folder / f"{name}.nc.xz").write_bytes(lzma.compress(path.read_bytes()))
        rows = (f"{json.dumps(key)}: {json.dumps(own)}" for key, own in answers(fit).items())
        (folder / f"{name}.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    main()
