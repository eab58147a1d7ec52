"""Checking the keys and values of a lesson's tables."""

from collections.abc import Mapping
from typing import Any

from svmviz.core.errors import InputError
from svmviz.core.svm.spec import Spec

Keys = Mapping[str, type]
"""Those that a table may have, with the type of each one's value."""

_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}
_LONGEST = {"title": 80, "text": 400, "result": 400, "why": 10_000}


def check_keys(table: Any, keys: Keys, *needed: str) -> None:
    """A misspelt key is refused, since ignoring it would quietly change the lesson."""
    if not isinstance(table, dict):
        raise InputError("It must be a table, under a heading such as [[task]].")
    for key, value in table.items():
        if key not in keys:
            raise InputError(f"There is no key called “{key}”. Choose from {', '.join(keys)}.")
        if type(value) is not keys[key] and (type(value), keys[key]) != (int, float):
            raise InputError(f"{key} must be {_KINDS[keys[key]]}.")
        if key in _LONGEST and len(value) > _LONGEST[key]:
            raise InputError(f"The {key} has {len(value):,} characters, and the limit is {_LONGEST[key]:,}.")
    for key in needed:
        if key not in table or (isinstance(table[key], str) and not table[key].strip()):
            raise InputError(f"The key “{key}” is missing or empty.")


def one_of(noun: str, name: Any, choices: Mapping[str, Any]) -> str:
    return str(Spec("", "", choices=choices).checked(noun, name))


def in_range(name: str, value: Any, low: float, high: float, kind: type = float) -> Any:
    return Spec("", "", kind=kind, low=low, high=high).checked(name, value)
