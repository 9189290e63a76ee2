"""Options as people give them, in the forms that the native module takes. Each error names its option."""

from __future__ import annotations

import os

from ._errors import ArgumentError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def listed(items: Any) -> list[Any]:
    """One item may stand for a list of one, and None for an empty one."""
    if items is None:
        return []
    return list(items) if hasattr(items, "__iter__") and not isinstance(items, (str, bytes)) else [items]


def text(option: str, value: Any) -> str:
    """It may be a path, or None for no text."""
    if value is not None and not isinstance(value, (str, os.PathLike)):
        raise ArgumentError(f"{option} takes text, but got {value!r}")
    return os.fsdecode(value or "")


def texts(option: str, items: Any) -> list[str]:
    return [text(option, item) for item in listed(items)]


def count(option: str, value: Any, least: int = 0) -> int:
    """It may be written as a float, as in 1e9."""
    number = int(value) if isinstance(value, float) and value.is_integer() else value
    if not hasattr(number, "__index__") or not least <= number < 2**63:
        raise ArgumentError(f"{option} must be an integer from {least} up, but is {value!r}")
    return int(number)
