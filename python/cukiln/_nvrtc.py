"""Finds the NVRTC that this environment's PyTorch or CuPy uses."""

import os
import sys

from . import _native

# What cuda-pathfinder's answer depends on, besides the installed packages.
VARIABLES = ("CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH", "LD_LIBRARY_PATH", "PYTHONPATH")


def default_cache_dir() -> str:
    return os.fsdecode(_native.default_cache_dir())


def folder(cache_dir: str) -> str:
    """Empty if the library is to search by itself. The answer is kept in `cache_dir`, unless that is empty."""
    if os.environ.get("CUKILN_NVRTC") or os.environ.get("CUKILN_NVRTC_HINT"):
        return ""
    # This is cuda-pathfinder's own first choice. Asking it takes many times as long as a cached kernel.
    if loaded := _native.loaded_nvrtc():
        return os.path.dirname(os.path.abspath(os.fsdecode(loaded)))
    if not cache_dir:
        return _ask_pathfinder()

    # A link is made in one step, and it has an owner: another user's must not choose the code that we run.
    note = os.path.join(cache_dir, f"nvrtc-{_digest(sys.prefix, os.geteuid())}")
    state = _state_of_environment()
    try:
        known_state, _, known = os.readlink(note).partition(":")
        if known_state == state and os.lstat(note).st_uid == os.geteuid():
            return known
        os.unlink(note)
    except OSError:
        pass
    found = _ask_pathfinder()
    try:
        os.makedirs(cache_dir, mode=0o700, exist_ok=True)
        os.symlink(f"{state}:{found}", note)
    except OSError:
        pass  # The cache is never fatal.
    return found


def _ask_pathfinder() -> str:
    from cuda import pathfinder

    try:
        library = pathfinder.load_nvidia_dynamic_lib("nvrtc")
    except RuntimeError:  # There is none, or it does not load. A pack needs none, and a compile says what to install.
        return ""
    return os.path.dirname(library.abs_path or "")


def _digest(*parts: object) -> str:
    return _native.digest(ascii(parts).encode())


def _state_of_environment() -> str:
    packages = [path for path in sys.path if path.endswith("-packages")]
    watched = [*packages, *(path + "/nvidia" for path in packages), sys.prefix + "/lib", "/etc/ld.so.cache"]
    times = [(path, os.stat(path).st_mtime_ns) for path in watched if os.path.exists(path)]
    return _digest(times, [os.environ.get(name) for name in VARIABLES])
