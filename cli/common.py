"""Options and output that all commands share. Commands import the library inside their bodies."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from ..datasets.errors import InputError
from .output import emit as emit
from .output import guarded
from .output import note as note

Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same result.")]
Out = Annotated[
    Path | None,
    typer.Option(
        file_okay=False,
        help="Write the tables, figures, fits and report.html here, in place of an earlier run's.",
        show_default="only print",
    ),
]
Workers = Annotated[int | None, typer.Option(min=1, help="Cores to use.", show_default="all")]
Chains = Annotated[int, typer.Option(min=1, help="Number of chains.")]
Warmup = Annotated[
    int | None, typer.Option(min=0, help="Iterations to discard.", show_default="by model")
]
Draws = Annotated[
    int | None, typer.Option(min=1, help="Draws per chain.", show_default="until converged")
]


@dataclass
class Run:
    """The options of a sampler. A command takes a dataclass such as this as one argument."""

    chains: Chains = 4
    warmup: Warmup = None
    draws: Draws = None
    seed: Seed = 0
    workers: Workers = None


def prepared(name: str, command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer must see it: `guarded`, and with each dataclass argument as fields."""
    own = inspect.signature(command, eval_str=True).parameters
    groups: dict[str, Any] = {k: p.annotation for k, p in own.items() if is_dataclass(p.annotation)}
    members = {key: inspect.signature(group).parameters for key, group in groups.items()}

    @functools.wraps(command)
    def spread(**values: Any) -> None:
        with guarded(name, values):
            for key, group in groups.items():
                values[key] = group(**{member: values.pop(member) for member in members[key]})
            command(**values)

    flat = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for key in own
        for parameter in (members[key].values() if key in groups else [own[key]])
    ]
    spread.__dict__["__signature__"] = inspect.Signature(flat)
    spread.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return spread


def given(context: typer.Context, *names: str) -> list[str]:
    """Those of these options that the user typed, as they are spelled on the command line."""
    sources = (
        (option, context.get_parameter_source(option.name or ""))
        for option in context.command.params
    )
    return [
        o.opts[0]
        for o, source in sources
        if o.name in names and source and source.name == "COMMANDLINE"
    ]


def refuse(context: typer.Context, *names: str, beside: str) -> None:
    """An option that would be ignored is an error."""
    for option in given(context, *names):
        raise InputError(f"{option} has no effect with {beside}; leave it out")


def data_set(file: Path | str, kind: type) -> Any:
    """The data set of that name, or None. Text is always a name; a path only if it is no file."""
    from ..datasets import registry

    if (name := str(file)) not in registry.names() or (isinstance(file, Path) and file.is_file()):
        return None
    if not isinstance(data := registry.load(name), kind):
        raise InputError(f"{name} is a {type(data).__name__}, and this needs a {kind.__name__}")
    return data
