"""`wuglab wug`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from ...datasets.errors import InputError
from ..common import Out, Seed, emit, refuse


@dataclass
class Reading:
    """How to read the lexicon."""

    cell: Annotated[
        list[str] | None,
        typer.Option(help="Of paradigms: the cell to derive; or twice, a source and a target."),
    ] = None
    pos: Annotated[str | None, typer.Option(help="Of paradigms: the part of speech.")] = None
    trait: Annotated[
        list[str] | None,
        typer.Option(help="A column to learn from. Repeatable.", show_default="gender, animacy"),
    ] = None
    features: Annotated[
        Path | None, typer.Option(help="A chart of the segments' features.", show_default="IPA")
    ] = None
    spaced: Annotated[
        bool | None, typer.Option(help="Spaces separate segments.", show_default="as it looks")
    ] = None
    folder: Annotated[
        Path | None, typer.Option(help="Where a named wug test is kept.", show_default="the cache")
    ] = None


def command(
    context: typer.Context,
    reading: Reading,
    lexicon: Annotated[
        Path | None,
        typer.Argument(
            help="A table of lemmas and forms, UniMorph, Paralex, a .in file, or a data set.",
            show_default="english-pasts",
        ),
    ] = None,
    stem: Annotated[list[str] | None, typer.Option(help="A stem to inflect. Repeatable.")] = None,
    stems: Annotated[
        Path | None, typer.Option(help="A file of stems: one a line, or a column lemma.")
    ] = None,
    given: Annotated[
        list[str] | None,
        typer.Option(help="The stems' slot or trait, as tag=V;PST or gender=n. Repeatable."),
    ] = None,
    judgements: Annotated[
        Path | None, typer.Option(help="A table with lemma, form, and rating or chosen.")
    ] = None,
    propose: Annotated[
        int, typer.Option(min=0, help="Make up this many stems on which the theories disagree.")
    ] = 0,
    theory: Annotated[
        list[str] | None,
        typer.Option(
            help="schemas, minimal-generalization, generalized-context, tolerance-principle, or a "
            "grammar such as dop1 or fragment-grammar. Repeatable.",
            show_default="the first four",
        ),
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="Forms to show for each stem.")] = 3,
    development: Annotated[
        int | None,
        typer.Option(min=3, help="Follow the theories as learners, up to this many tokens."),
    ] = None,
    childes: Annotated[
        Path | None,
        typer.Option(help="With --development: English CHAT transcripts to learn from."),
    ] = None,
    seed: Seed = 0,
    out: Out = None,
) -> None:
    """Inflect made-up stems by their sound, and score the theories against people.

    With no lexicon, stems in plain letters (spling) are spelling, and any others (splɪŋ) are IPA.
    """
    from ...analysis.inflection import wug_development, wug_report
    from ...datasets.inflections import read_judgements, read_stems

    if development is not None:
        from ...datasets.verbs import read_verbs

        refuse(
            context,
            "stem",
            "stems",
            "given",
            "judgements",
            "propose",
            "top",
            beside="--development",
        )
        if childes is not None:
            refuse(context, "lexicon", *vars(reading), beside="--childes")
        heard = read_verbs(childes) if childes else _read(context, lexicon, reading, spelled=False)
        report = wug_development(
            heard, theory, tokens=development, figures=out is not None, seed=seed
        )
        return emit(report, out)
    if childes is not None:
        raise InputError("--childes goes with --development")
    if stems is not None:
        refuse(context, "stem", beside="--stems")
    columns: dict[str, Any] = {}
    for pair in given or ():
        name, _, value = pair.partition("=")
        if not value:
            raise InputError(f"--given takes a name and a value, such as gender=n, not {pair!r}")
        columns[name.strip().casefold()] = value.strip()
    asked: Any = (stem or None) if stems is None else read_stems(stems)
    texts = (stem or []) if stems is None else list(asked["lemma"])
    if judgements is not None and lexicon is None:
        texts = [*texts, *read_judgements(judgements)["lemma"]]
    spelled = bool(texts) and all(text.isascii() and text.isalpha() for text in texts)
    data = _read(context, lexicon, reading, spelled)
    known = {"tag", *getattr(data, "lexicon", data).traits}
    if unknown := columns.keys() - known:
        raise InputError(f"--given takes {' or '.join(sorted(known))}, not {min(unknown)!r}")
    columns |= {"propose": propose, "top": top, "figures": out is not None, "seed": seed}
    emit(wug_report(data, asked, judgements, theory, **columns), out)


def _read(context: typer.Context, lexicon: Path | None, reading: Reading, spelled: bool) -> Any:
    from ... import datasets
    from ...datasets import registry

    name = str(lexicon or "english-pasts")
    source: Any = lexicon
    if not name.startswith("wugs-"):
        refuse(context, "folder", beside=name)
    if name in registry.names() and not (lexicon and lexicon.exists()):
        options: dict[str, Any] = {"folder": reading.folder} if reading.folder else {}
        source = registry.load(name, **options, **({} if lexicon else {"spelling": spelled}))
        if isinstance(source, datasets.Inflections | datasets.WugTest):
            refuse(context, "cell", "pos", "trait", "features", "spaced", beside=name)
            return source
        if not isinstance(source, datasets.Paradigms):
            raise InputError(f"{name} is a {type(source).__name__}, and this needs inflections")
    return datasets.read_inflections(
        source,
        cells=reading.cell or None,
        pos=reading.pos,
        traits=reading.trait or None,
        spaced=reading.spaced,
        features=reading.features,
    )
