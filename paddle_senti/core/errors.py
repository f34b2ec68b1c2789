"""The one exception that means "the input is wrong", as against a fault in this package."""

import difflib
from collections.abc import Iterable


class UserError(Exception):
    """Its message names the cause and the fix. The command line prints it without a traceback."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else all of them."""
    known = list(choices)
    if nearest := difflib.get_close_matches(word, known, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from: {', '.join(known)}."
