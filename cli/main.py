"""The `wuglab` command."""

import io
import logging
import sys
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated

import typer

from ..datasets.errors import InputError
from . import commands
from .common import note, prepared
from .startup import collector_at_rest

app = typer.Typer(
    help="What do speakers store, and what do they compute? Fit and compare the theories.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def options(
    context: typer.Context,
    cluster: Annotated[
        str | None, typer.Option(envvar="WUGLAB_CLUSTER", help="Run on this Dask scheduler.")
    ] = None,
) -> None:
    context.with_resource(collector_at_rest())
    if cluster is not None:
        from ..inference import parallel

        context.with_resource(parallel.cluster(cluster))


for module in iter_modules(commands.__path__):
    command = import_module(f"{commands.__name__}.{module.name}").command
    name = module.name.replace("_", "-")
    app.command(name)(prepared(name, command))


def main() -> None:
    """Run a command. Bad input, or a failed write, ends in one message and exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        # A Windows pipe has a code page with no IPA. Like every file, it gets UTF-8.
        if isinstance(stream, io.TextIOWrapper):
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    # Matplotlib would log that it has no room for its list of fonts, which it can do without.
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    try:
        app(prog_name="wuglab")
    except (InputError, OSError) as error:
        note(f"error: {error}")
        sys.exit(2)
    except MemoryError:
        note("error: out of memory; use less data, or fewer --chains, --draws or --workers")
        sys.exit(1)
