"""Each framework's arrays and streams. None of them is imported: whoever has an array has done that."""

from __future__ import annotations

import sys

from ._structs import element_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._types import Stream

# From DLPack.
CUDA_DEVICES = (2, 13)
NO_ORDERING = -1
LEGACY_STREAM = 1
VERSION = (1, 0)


def any_to_dlpack(array: Any, stream: int) -> object:
    """The array's framework makes `stream` wait until the array is ready."""
    waiting = (stream or LEGACY_STREAM) if array.__dlpack_device__()[0] in CUDA_DEVICES else None
    try:
        return array.__dlpack__(stream=waiting, max_version=VERSION)
    except TypeError:  # This is how DLPack says to recognize a framework from before version 1.
        return array.__dlpack__(stream=waiting)


def cupy_to_dlpack(array: Any, _stream: int) -> object:
    if array.dtype.names is None:
        return array.__dlpack__(stream=NO_ORDERING)
    if not array.flags.c_contiguous:
        raise BufferError("an array of structs must be contiguous")
    return array.reshape(-1).view("u1").__dlpack__(stream=NO_ORDERING), element_of(array.dtype)


def torch_to_dlpack(tensor: Any, _stream: int) -> object:
    """For PyTorch before 2.10. Unlike `__dlpack__`, this takes a tensor that requires a gradient."""
    return sys.modules["torch"].to_dlpack(tensor)


def cupy_stream(device: int) -> int:
    return sys.modules["cupy"].cuda.get_current_stream(device).ptr  # type: ignore[no-any-return]


def torch_stream(device: int) -> int:
    return sys.modules["torch"].cuda.current_stream(device).cuda_stream  # type: ignore[no-any-return]


def current_device_and_stream() -> tuple[int, int]:
    """For a call with no array: PyTorch's or CuPy's current stream. The device is -1 for the current context's."""
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch and torch.cuda.is_initialized():
        device = torch.cuda.current_device()
        if stream := torch_stream(device):
            return device, stream
    if cupy and cupy.cuda.is_available():
        return -1, cupy_stream(-1)
    return -1, 0


def stream_handle(stream: Stream) -> object:
    if hasattr(stream, "cuda_stream"):  # PyTorch's
        return stream.cuda_stream
    if hasattr(stream, "__cuda_stream__"):
        return stream.__cuda_stream__()[1]
    return stream.ptr if type(stream).__module__.startswith("cupy.cuda.stream") else stream
