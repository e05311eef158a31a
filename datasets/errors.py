"""The one error that bad input raises."""

import shlex
from os import PathLike


class InputError(ValueError):
    """Input that cannot be used, with its file and line where it has them."""

    def __init__(
        self, message: str, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(message, path, line)
        self.message = message
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = [] if self.path is None else [str(self.path)]
        if self.line is not None:
            place.append(f"line {self.line}")
        return f"{', '.join(place)}: {self.message}" if place else self.message


def excerpt(text: object, width: int = 60) -> str:
    """Quote a piece of the user's input, cut to fit in a message."""
    shown = str(text)
    return repr(shown if len(shown) <= width else shown[: width - 1] + "…")


def option(name: str, value: str | bool = True) -> str:
    """An option as a message advises it, in words that can be pasted into a command or a call.

    >>> option("boundary", ";eword")
    "--boundary ';eword' (in Python, boundary=';eword')"
    """
    flag = name.replace("_", "-")
    if isinstance(value, str):
        return f"--{flag} {shlex.quote(value)} (in Python, {name}={value!r})"
    return f"--{'' if value else 'no-'}{flag} (in Python, {name}={value})"
