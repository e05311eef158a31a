"""The options that a message advises, taken from its text as a user would take them."""

import ast
import re
import shlex

_ADVICE = re.compile(r"(--[\w-]+(?: '[^']*'| [^\s(]+)?) \(in Python, (\w+)=('[^']*'|True|False)\)")


def keywords(message):
    """Each piece of advice as keyword arguments."""
    return [{name: ast.literal_eval(value)} for _, name, value in _ADVICE.findall(str(message))]


def flags(message):
    """Each piece of advice as the words of a command line."""
    return [shlex.split(words) for words, _, _ in _ADVICE.findall(str(message))]
