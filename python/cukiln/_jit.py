"""The caches and the compiler's workers."""

from __future__ import annotations

import os

from . import _log, _native, _nvrtc
from ._errors import ArgumentError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._types import StrPath


class Jit:
    """The caches and the compiler's workers. A `Program` with no `jit=` shares one that follows the environment.

    An option that is left out comes from its environment variable, and then from its default.

    disk_cache, cache_dir, cache_bytes: whether to use the disk cache, where it is, and its limit.
    pack: a file from `cukiln pack`, or its bytes, which is asked before the caches. False uses none.
    record: a file to append each request to, for `cukiln pack --record`.
    remote: a Redis server, as in "redis://host:6379".
    may_compile: if False, what no pack or cache holds is an `UnavailableError`.
    workers, compile_timeout, compile_memory_bytes: the most compiles at once, and the seconds and memory of each.
    max_modules, memory_cache_bytes: the most that is kept ready of modules that no kernel refers to.
    nvrtc: the path of the NVRTC library.
    """

    def __init__(
        self,
        *,
        disk_cache: bool = True,
        cache_dir: StrPath | None = None,
        cache_bytes: int | None = None,
        pack: StrPath | bytes | bool | None = None,
        record: StrPath | None = None,
        remote: str | None = None,
        may_compile: bool | None = None,
        workers: int | None = None,
        compile_timeout: float | None = None,
        compile_memory_bytes: int | None = None,
        max_modules: int | None = None,
        memory_cache_bytes: int | None = None,
        nvrtc: StrPath | None = None,
    ) -> None:
        self._given = {name: value for name, value in locals().items() if name != "self" and value is not None}
        options = _native.JitOptions()
        for name, value in self._given.items():
            try:
                _set_option(options, name, value)
            except (TypeError, ValueError, OverflowError):
                raise ArgumentError(f"Jit's option {name} can't be {value!r}") from None
        if not _log.is_set_by_environment():
            options.log_everything()  # `logging` chooses, and may change its mind at any time.
        if nvrtc is None:
            kept_in = os.fspath(cache_dir or _nvrtc.default_cache_dir()) if disk_cache else ""
            options.nvrtc_hint = _nvrtc.folder(kept_in)
        self._native = _native.Jit(options, pack if isinstance(pack, bytes) else None)

    def stats(self) -> _native.JitStats:
        """How many requests the compiler and each cache have served."""
        return self._native.stats()

    def __getstate__(self) -> dict[str, Any]:
        return {**self._given, "is_default": self is _default[1]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = (default_jit() if state.pop("is_default") else Jit(**state)).__dict__


def _set_option(options: _native.JitOptions, name: str, value: Any) -> None:
    if name == "compile_timeout":
        options.set_compile_timeout(round(float(value) * 1000))
    elif name == "pack" and isinstance(value, bool):
        options.use_pack = value
    elif name != "pack" or not isinstance(value, bytes):
        setattr(options, name, value)


_default: tuple[object, Jit | None] = (None, None)


def default_jit() -> Jit:
    """The same one for as long as cukiln's environment variables stay as they are."""
    global _default
    variables = {name: os.environ[name] for name in os.environ if name.startswith(("CUKILN_", "XDG_CACHE"))}
    known, jit = _default
    if jit is None or known != variables:
        jit = Jit()
        _default = variables, jit
    return jit
