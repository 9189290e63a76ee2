"""The current GPU and stream, for calls that have no array to take them from."""

from __future__ import annotations

from . import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._types import Stream


class device:
    """`with cukiln.device(1):` makes that GPU current on this thread, as `torch.cuda.device` does too."""

    def __init__(self, ordinal: int) -> None:
        self._ordinal = ordinal
        self._scopes: list[_native.DeviceScope] = []

    def __enter__(self) -> None:
        scope = _native.DeviceScope()
        scope.open(self._ordinal)
        self._scopes.append(scope)

    def __exit__(self, *exception: object) -> None:
        self._scopes.pop().close()


def synchronize(stream: Stream = None) -> None:
    """Waits for a stream, by default PyTorch's or CuPy's current one. A kernel's fault surfaces as a `DriverError`."""
    _native.synchronize(stream)
