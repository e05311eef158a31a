"""Lists of theories, and fitting several to one corpus."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from .. import inference, models
from ..datasets.corpus import Corpus
from ..datasets.errors import InputError
from ..inference.fits import Fit, SampledFit, Sampling
from ..inference.parallel import side_by_side

Theories = Iterable[Any] | Mapping[str, Any] | None
"""Models or their fits, in a list or by name. None stands for the five theories."""

NAMES = {
    "full-parsing": "FullParsing",
    "full-listing": "FullListing",
    "dop1": "DOP1",
    "endop": "ENDOP",
    "fragment-grammar": "FragmentGrammar",
    "tree-substitution-grammar": "TreeSubstitutionGrammar",
    "affix-grammar": "AffixGrammar",
}
FIVE = tuple(NAMES)[:5]
_TREE_OPTIONS = {"seating", "grammar", "vocabulary", "kernel", "keep", "original"}
ORIGINAL = " (original)"
"""Ends the name of each theory that is fitted by the original program's procedure."""
NOT_THE_POSTERIOR = (
    'What is marked "original" follows the original program, and is not the posterior. Its '
    "vocabulary is closed. Theories that store are seated by type with a = 0.5 and b = 100, start "
    "by computing every word, and make a set number of sweeps. Their intervals show only how those "
    "sweeps vary, and convergence does not apply."
)


@dataclass(frozen=True)
class Original:
    """In a list of theories, one to fit with `original=True` beside others that are not."""

    model: Any


def theories(names: Iterable[str] = FIVE, **settings: Any) -> list[Any]:
    """Built-in theories by name. Each takes those of the settings that it has, unless None."""
    given = {name: value for name, value in settings.items() if value is not None}
    chosen = []
    for name in names:
        if slug(name) not in NAMES:
            raise InputError(f"there is no model {name!r}; there are {', '.join(NAMES)}")
        theory = getattr(models, NAMES[slug(name)])
        chosen.append(theory(**{k: v for k, v in given.items() if k in theory().settings}))
    if unused := given.keys() - {name for model in chosen for name in model.settings}:
        raise InputError(f"none of these models has the setting {min(unused)}")
    return chosen


def named(given: Theories, original: bool = False) -> dict[str, Any]:
    """Each model or fit under a name of its own: its class, with its settings if it has a twin.

    With `original`, each model is marked for that procedure. A name then says so, as does that of
    a fit which was made by it.
    """
    single = isinstance(given, Fit | Original | models.GrammarModel)
    listed: Any = given.values() if isinstance(given, Mapping) else [given] if single else given
    items = theories() if given is None else list(listed)
    if not items or not all(isinstance(model_of(item), models.GrammarModel) for item in items):
        raise InputError(
            "expected a list of grammar models, such as [FullListing()], or their fits"
        )
    items = [_as_original(item) for item in items] if original else items
    marks = [ORIGINAL if is_original(item) else "" for item in items]
    if isinstance(given, Mapping):
        names = [str(name) for name in given]
    else:
        kinds = [(model_of(item).name, mark) for item, mark in zip(items, marks, strict=True)]
        names = [
            kind[0] if kinds.count(kind) == 1 else repr(model_of(item))
            for item, kind in zip(items, kinds, strict=True)
        ]
    result: dict[str, Any] = {}
    for item, stem, mark in zip(items, names, marks, strict=True):
        name = stem if mark in stem else stem + mark
        result[f"{name} #{len(result) + 1}" if name in result else name] = item
    return result


def unfitted(given: Theories, original: bool = False) -> dict[str, Any]:
    """As `named`, with each fit's theory in its place, to be fitted to other data."""
    theories = {
        name: Original(item.model) if is_original(item) else model_of(item)
        for name, item in named(given).items()
    }
    return named(theories, original)


def model_of(item: Any) -> Any:
    """The model of any item in a list of theories."""
    return item.model if isinstance(item, Fit | Original) else item


def is_original(item: Any) -> bool:
    """Whether it was fitted by the original program's procedure, or is to be."""
    return isinstance(item, Original) or (
        isinstance(item, Fit) and getattr(item, "original", False)
    )


def is_sampled(fit: Fit) -> bool:
    """Whether chains made it, rather than a formula."""
    return isinstance(fit, SampledFit)


def _as_original(item: Any) -> Any:
    if isinstance(item, Fit) and not is_original(item):
        raise InputError(
            f"this fit of {item.model.name} was not made by the original procedure; pass its model"
        )
    return item if is_original(item) else Original(item)


def corpus_of(fit: Fit) -> Corpus:
    """The trees that a fit was made on."""
    if not isinstance(corpus := getattr(fit, "corpus", None), Corpus):
        raise InputError(f"this needs a fit to trees, and this {fit.model.name} has other data")
    return corpus


def fit_all(
    given: Theories, corpus: Corpus, *, partial: bool = False, **options: Any
) -> dict[str, Any]:
    """Fit each model that is not a fit yet. `checkpoint` is a folder, with a file for each.

    With `partial`, Ctrl-C returns the fits that have draws, and the caller must say which are
    missing. Otherwise it ends the call.
    """
    items, folder = named(given, options.pop("original", False)), options.pop("checkpoint", None)
    fits = {name: item for name, item in items.items() if isinstance(item, Fit)}
    # Fits that are given use no option, but a misspelt one must not pass in silence.
    Sampling.of({name: options[name] for name in options.keys() - _TREE_OPTIONS})
    for name, fit in fits.items():
        if corpus_of(fit).checksum != corpus.checksum:
            raise InputError(f"{name} was fitted to another corpus")

    def fit_one(job: tuple[str, str]) -> Any:
        saved = {} if folder is None else {"checkpoint": Path(folder) / f"{job[0]}.nc"}
        item = items[job[1]]
        return inference.fit(model_of(item), corpus, original=is_original(item), **options, **saved)

    jobs = [job for job in file_names({name: name for name in items}).items() if job[1] not in fits]
    try:
        for job, fit in zip(jobs, side_by_side(fit_one, jobs), strict=True):
            if fit.draws:
                fits[job[1]] = fit
            if fit.interrupted:
                raise KeyboardInterrupt
    except KeyboardInterrupt:
        if not (partial and fits):
            raise
    return {name: fits[name] for name in items if name in fits}


def convergence_table(fits: Mapping[str, Any]) -> pd.DataFrame:
    """For each fit: how it was made, its draws per chain, largest R-hat, least ESS and verdict."""
    rows = []
    for name, fit in fits.items():
        row = {"model": name, "kernel": fit.kernel, "converged": "does not apply"}
        row |= {"seating": fit.seating, "vocabulary": fit.vocabulary}
        if convergence := fit.convergence():
            row |= {"draws": fit.draws, "r_hat": convergence.r_hat, "ess": round(convergence.ess)}
            row["converged"] = "yes" if convergence.converged else "NO"
        rows.append(row)
    columns = ["model", "kernel", "seating", "vocabulary", "draws", "r_hat", "ess", "converged"]
    return pd.DataFrame(rows, columns=columns)


def convergence_findings(fits: Mapping[str, Any]) -> list[str]:
    """Sentences on the fits that were interrupted, have not converged, or were made unalike."""
    stopped = [
        f"The run was interrupted during {name}." for name, f in fits.items() if f.interrupted
    ]
    seatings = {name: fit.seating for name, fit in fits.items() if fit.convergence()}
    if len(set(seatings.values())) > 1:
        stopped.append(f"These fits are seated differently: {_one_or_each(seatings)}.")
    vocabularies = {name: fit.vocabulary for name, fit in fits.items() if not is_original(fit)}
    if len(set(vocabularies.values())) > 1:
        stopped.append(f"These fits differ in vocabulary: {_one_or_each(vocabularies)}.")
    if any(map(is_original, fits.values())):
        stopped.append(NOT_THE_POSTERIOR)
    return stopped + [
        f"{name} has {f.convergence()}." for name, f in fits.items() if not f.converged
    ]


def file_names(fits: Mapping[str, Any]) -> dict[str, Any]:
    """The fits under names that are safe and distinct as files."""
    files: dict[str, Any] = {}
    for number, (name, fit) in enumerate(fits.items(), start=1):
        stem = slug(name)[:60] or "fit"
        files[f"{stem}-{number}" if stem in files else stem] = fit
    return files


def provenance(fits: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that make these fits again."""
    first = next(iter(fits.values()))
    sampled = {name: fit for name, fit in fits.items() if is_sampled(fit)} or fits
    return {
        "data": repr(first.corpus).strip("<>"),
        "checksum": first.corpus.checksum,
        **({"read": " ".join(notes)} if (notes := getattr(first.corpus, "notes", ())) else {}),
        "models": ", ".join(repr(fit.model) for fit in fits.values()),
        **given_options(options),
        "seating": _one_or_each({name: fit.seating for name, fit in sampled.items()}),
        "vocabulary": _one_or_each({name: fit.vocabulary for name, fit in fits.items()}),
        **_procedure(fits),
        "seed": _one_or_each({name: getattr(fit, "seed", 0) for name, fit in sampled.items()}),
    }


def planned_provenance(theories: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """The same, less the data, for an experiment that fits its theories to many corpora."""
    seating = options.get("seating") or "by_token"
    vocabulary = options.get("vocabulary") or getattr(options.get("grammar"), "vocabulary", "open")

    def each(usual: str, original: str) -> Any:
        return _one_or_each({n: original if is_original(t) else usual for n, t in theories.items()})

    return {
        "models": ", ".join(repr(model_of(item)) for item in theories.values()),
        **given_options(options),
        "seating": each(seating, "by_type"),
        "vocabulary": each(vocabulary, "closed"),
        **_procedure(theories),
    }


def given_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were set and that bear on a result."""
    idle = ("progress", "workers", "original")
    return {
        name: value for name, value in options.items() if value is not None and name not in idle
    }


def within(options: Mapping[str, Any], name: str) -> dict[str, Any]:
    """The options for one corpus of several, with a folder of its own for any checkpoints."""
    folder = options.get("checkpoint")
    return {**options, **({} if folder is None else {"checkpoint": Path(folder) / name})}


def _procedure(items: Mapping[str, Any]) -> dict[str, str]:
    names = ", ".join(name for name, item in items.items() if is_original(item))
    return {"procedure": f"the original program's, not the posterior, for {names}"} if names else {}


def _one_or_each(values: Mapping[str, Any]) -> Any:
    distinct = set(values.values())
    return (
        distinct.pop() if len(distinct) == 1 else ", ".join(f"{k}: {v}" for k, v in values.items())
    )


def slug(name: str) -> str:
    """FragmentGrammar as fragment-grammar."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    return "-".join(re.findall(r"[a-z0-9]+", words))
