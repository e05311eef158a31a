"""Published wug tests, each from its authors' files at a pinned commit."""

from __future__ import annotations

import io
import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from .. import registry
from ..errors import InputError
from ..files import PathLike, located, read_text
from .files import read_inflections
from .judgements import WugTest, read_judgements

URL = "https://raw.githubusercontent.com/{repository}/{path}"

_TASK = "sigmorphon/2021Task0/a8b31713b838bdb32a9bd84a866ee7d330a0badb"
_MINGEN = "colincwilson/mingen/2c97f989cb1429839a62b4d2734a29afefb46c78"
_ATP = "cbelth/ATP-morphology/ed3380b45ff9797fde9980faebc8f42f43dbc40d"
_RACZ = "petyaracz/Racz2024b/02c72984538ff384b5e238a5d73c6cf4a4c34ddf"


class Pin(NamedTuple):
    """A file in a repository at a commit."""

    repository: str
    path: str
    sha256: str


PINS = {
    "judgements/sig21_eng": Pin(
        _TASK,
        "part2/eng.judgements.dev",
        "caea66d443509de83d81cbb53411414b58089b045146e0f08699414656ea0a7f",
    ),
    "judgements/sig21_deu": Pin(
        _TASK,
        "part2/deu.judgements.dev",
        "363a090a5753919f1febbbc84c973d00d73381c1bf217a6d1b91a7c7f48ecf3e",
    ),
    "judgements/sig21_nld": Pin(
        _TASK,
        "part2/nld.judgements.dev",
        "fc365d44b142c811509710beac57c30a31294a48c5bab96ab240d8430aed51d2",
    ),
    "judgements/sig21_eng_trials": Pin(
        _TASK,
        "part2/eng.judgements.individual.dev",
        "b5cd3a3a1d28b2c35395d93e248192636c3eaec67b543e7d03c860a8b046b44a",
    ),
    "judgements/sig21_deu_trials": Pin(
        _TASK,
        "part2/deu.judgements.individual.dev",
        "a23d5200c843a55373bc9befd7b361392f6f8f41c544652c72f03e4cd14878b3",
    ),
    "judgements/sig21_nld_trials": Pin(
        _TASK,
        "part2/nld.judgements.individual.dev",
        "341e05c1ae7a8b80ce74282468addc6ce85736f778aa08ea247aacfe69302a23",
    ),
    "lexicons/sig21_eng": Pin(
        _MINGEN,
        "data/eng_dat_train.tsv",
        "d45dc74ac16b904f4ed21499cb22a1c86c104eec5704f908a0c671b5e003a878",
    ),
    "lexicons/sig21_deu": Pin(
        _MINGEN,
        "data/deu_dat_train.tsv",
        "8f5c771c3d29b9629542f8ac4eae32663f47a47b6fd4f0043f16900223b0a876",
    ),
    "lexicons/sig21_nld": Pin(
        _MINGEN,
        "data/nld_dat_train.tsv",
        "dd4ce61c0b32326aa7a155771a5f8a6894eb1762e43979218530f2da282f2225",
    ),
    "judgements/ah03": Pin(
        _MINGEN,
        "albrighthayes2003/Wug_ipa.tsv",
        "d6585d97c02e854a02d3049a44b54e1692e6a38702d22609ba23ffa8fcb2becf",
    ),
    "judgements/mccurdy_study1_trials": Pin(
        _ATP, "data/german.zip", "cffd85a3785f03630d9ddde6a637ecfe39b17992904d2f697f681a5d3af44ce0"
    ),
    "judgements/racz_hun": Pin(
        _RACZ, "dat/tests.tz", "3e288b880234987f036c4ce78509a1a6d269673777c916a8b667b01263bd9d59"
    ),
    "lexicons/racz_hun": Pin(
        _RACZ,
        "dat/training_sets/training_set.tsv",
        "ca4f354d256c12cb61b98182c844c94cba5dd69fea13d4f0739d0350dcbd2ebf",
    ),
}
"""Each table's source, under the name that a copy of it has in a folder."""


def sigmorphon(name: str, language: str, folder: PathLike | None) -> WugTest:
    """The development set of one language in SIGMORPHON 2021's second task."""
    key = f"sig21_{language}"
    judged = _table(f"judgements/{key}", folder, "lemma form rating", "lemma form tag rating")
    trials = _table(f"judgements/{key}_trials", folder, "lemma form past_rating")
    # A published rating is the median of its trials, so its error is found by resampling them.
    generator, errors = np.random.default_rng(0), {}
    for pair, own in trials.groupby(["lemma", "form"])["past_rating"]:
        resampled = generator.choice(own.to_numpy(float), (200, len(own)))
        errors[pair] = np.median(resampled, axis=1).std()
    pairs = zip(judged.lemma.str.replace(" ", ""), judged.form.str.replace(" ", ""), strict=True)
    judged["error"] = [errors.get(pair) for pair in pairs]
    words = _table(f"lexicons/{key}", folder, "lemma form")
    # Some German stems have a long vowel and the ending's schwa as one segment.
    words, judged = (own.replace("ːə", "ː ə", regex=True) for own in (words, judged))
    return WugTest(name, read_inflections(words, name=key), read_judgements(judged))


def albright_hayes(name: str, folder: PathLike | None) -> WugTest:
    """The core stems, each with its regular and its first irregular past, as in the paper."""
    rating = "mean_rating_phonotactic_adjusted"
    table = _table("judgements/ah03", folder, f"lemma_ipa past_ipa lemma_type past_type2 {rating}")
    table = table[table.lemma_type != "Peripheral"].drop_duplicates(["lemma_ipa", "past_type2"])
    # The embedded lexicon writes the vowel of "spa" as ɑ.
    sounds = table[["lemma_ipa", "past_ipa"]].replace(r"(?<!\S)a(?!\S)", "ɑ", regex=True)
    judged = pd.DataFrame({"lemma": sounds.lemma_ipa, "form": sounds.past_ipa})
    judged = judged.assign(rating=table[rating], group=table.past_type2.str.lower().str[:-1])
    return WugTest(name, registry.load("english-pasts"), read_judgements(judged))


def mccurdy(name: str, folder: PathLike | None) -> WugTest:
    """How many people gave each of the plurals that the study also had rated."""
    columns = "Q_Task Q_Lemma Q_PL_Form Q_PL_Label"
    trials = _table("judgements/mccurdy_study1_trials", folder, columns)
    trials.columns = ["task", "lemma", "form", "label"]
    forms = trials[trials.task == "rating"].drop_duplicates(["lemma", "form"])
    given = trials[trials.task == "production"].value_counts(["lemma", "label"])
    judged = forms[["lemma", "form"]].assign(
        chosen=[given.get(pair, 0) for pair in zip(forms.lemma, forms.label, strict=True)],
        group=[f"-{own}" if own in ("e", "en", "er", "s") else "" for own in forms.label],
        gender="n",
    )
    return WugTest(name, registry.load("german-plurals"), read_judgements(judged))


def racz(name: str, folder: PathLike | None) -> WugTest:
    """The study sorts stems into two classes, so a form here is a stem with 1 or 2 after it."""
    words = _table("lexicons/racz_hun", folder, "string variation category")
    forms = words.string + np.where(words.category == "high", "1", "2")
    lexicon = pd.DataFrame({"lemma": words.string, "form": forms, "tag": words.variation})
    items = _table("judgements/racz_hun", folder, "string variation resp1 resp2")
    stems = pd.DataFrame({"lemma": items.string, "tag": items.variation})
    first = stems.assign(form=items.string + "1", chosen=items.resp1, group=items.variation)
    second = stems.assign(form=items.string + "2", chosen=items.resp2, group="")
    judged = read_judgements(pd.concat([first, second]))
    return WugTest(name, read_inflections(lexicon, name="racz_hun"), judged)


def _table(key: str, folder: PathLike | None, columns: str, unnamed: str = "") -> pd.DataFrame:
    """Some columns of a table. `unnamed` is the header of a source that has none."""
    path = _file(key, folder)
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            text, separator = archive.read("german/german_wug.csv").decode(), ","
    else:
        text, separator = read_text(path), "\t"
    if unnamed and not text.startswith("lemma"):
        text = f"{unnamed.replace(' ', separator)}\n{text}"
    remarks = 1 if text.startswith("#") else 0
    try:
        table = pd.read_csv(
            io.StringIO(text), sep=separator, dtype=str, na_filter=False, skiprows=remarks
        )
        return table.rename(columns={"wordform1": "lemma", "wordform2": "form"})[columns.split()]
    except (KeyError, ValueError) as error:
        raise InputError(f"is not a table with the columns {columns}", path) from error


def _file(key: str, folder: PathLike | None) -> Path:
    from ..download import fetch

    for suffix in (".tsv", ".tsv.xz") if folder is not None else ():
        if (copy := located(folder or "") / f"{key}{suffix}").is_file():
            return copy
    pin = PINS[key]
    url = URL.format(repository=pin.repository, path=pin.path)
    return fetch(url, pin.sha256, folder and located(folder))
