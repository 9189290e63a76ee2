"""Passes the library's log to the logger `cukiln`."""

import atexit
import os
import sys

from . import _native

WARNING = 2  # The library's levels are debug, info, warning and error.


def is_set_by_environment() -> bool:
    return bool(os.environ.get("CUKILN_LOG", "").strip())


def log(level: int, message: str) -> None:
    is_asked_for = is_set_by_environment()
    # Importing `logging` takes longer than a cached kernel, and until then nobody has asked for details.
    if level < WARNING and not is_asked_for and "logging" not in sys.modules:
        return
    import logging

    logger = logging.getLogger("cukiln")
    if is_asked_for and logger.level == logging.NOTSET:  # The library has applied CUKILN_LOG already.
        logger.setLevel(logging.DEBUG)
        if not logger.hasHandlers():
            logger.addHandler(logging.StreamHandler())
    logger.log(10 * (level + 1), "%s", message)


atexit.register(_native.deliver_log)
