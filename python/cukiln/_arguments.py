"""What may be a kernel's argument. The native module asks here once for each type, and for unusual values."""

from __future__ import annotations

import sys

from . import _frameworks, _native
from ._errors import ArgumentError
from ._spelling import dtype_name
from ._structs import element_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ._types import Dtype

KINDS = ("null", "boolean", "integer", "real", "complex", "array", "pointer", "other")


class Pointer:
    """An argument from `cukiln.pointer` or `cukiln.strided`."""

    __slots__ = ("element", "is_strided", "keeps_dtype", "target")

    def __init__(self, target: Any) -> None:
        earlier = target if isinstance(target, Pointer) else None
        self.target: Any = earlier.target if earlier else target
        self.element: _native.Element | None = earlier.element if earlier else None
        self.keeps_dtype: bool = earlier.keeps_dtype if earlier else True
        self.is_strided: bool = earlier.is_strided if earlier else False


def strided(array: Any) -> Pointer:
    """Passes the address of an array's first element, whatever its strides. The other checks stay."""
    if not isinstance(array, Pointer) and not hasattr(array, "__dlpack__"):
        raise ArgumentError(f"cukiln.strided takes an array, but got {type(array).__name__}")
    result = Pointer(array)
    result.is_strided = True
    return result


def pointer(target: Any, dtype: Dtype = None) -> Pointer:
    """Passes an array, or a device address, as a pointer to `dtype`. With no dtype it suits any pointer parameter.

    The dtype may be a structured one of NumPy. An array keeps its other checks, its device and its stream.
    """
    if not isinstance(target, Pointer) and not hasattr(target, "__dlpack__"):
        if not hasattr(target, "__index__") or not 0 <= target.__index__() < 2**64:
            raise ArgumentError(f"cukiln.pointer takes an array or an address, but got {target!r}")
        target = int(target)
    result = Pointer(target)
    result.keeps_dtype = False
    if dtype is None:
        result.element = None
    elif hasattr(dtype, "isnative"):
        result.element = element_of(dtype)
    else:
        result.element = _native.Element(dtype_name(dtype) or _native.dtype_of_cxx(str(dtype)) or str(dtype))
    return result


class Reading:
    """How the values of a type are read. A number has a `dtype`, and the rest is for arrays.

    exchange: the capsule of DLPack's C exchange API, which then takes the place of the two functions.
    to_dlpack: gives an array's capsule, or a capsule of its bytes and the struct that they hold.
    current_stream: gives the framework's stream for a device. None if it has no such thing.
    """

    def __init__(self, kind: str, dtype: str = "") -> None:
        self.kind = KINDS.index(kind)
        self.dtype = dtype
        self.exchange: object = None
        self.to_dlpack: Callable[[Any, int], object] = _frameworks.any_to_dlpack
        self.current_stream: Callable[[int], int] | None = None
        self.is_torch = False
        self.is_immutable = False


def reading_of(kind: type) -> Reading:
    numpy = sys.modules.get("numpy")
    if numpy and issubclass(kind, numpy.generic):
        return _reading_of_dtype(numpy.dtype(kind).name)
    for base, reading in ((type(None), ("null",)), (bool, ("boolean",)), (int, ("integer", "int64")),
                          (float, ("real", "float64")), (complex, ("complex", "complex128")), (Pointer, ("pointer",))):
        if issubclass(kind, base):
            return Reading(*reading)
    if any(base.__name__ == "Tracer" for base in kind.__mro__):
        return Reading("other")
    is_array = hasattr(kind, "__dlpack__") or hasattr(kind, "__dlpack_c_exchange_api__")
    return _reading_of_array(kind) if is_array and not (numpy and issubclass(kind, numpy.ndarray)) else Reading("other")


def _reading_of_dtype(name: str) -> Reading:
    for start, kind in (("bool", "boolean"), ("int", "integer"), ("uint", "integer"), ("float", "real"),
                        ("bfloat", "real"), ("complex", "complex")):
        if name.startswith(start):
            return Reading(kind, name)
    return Reading("other")


def _reading_of_array(kind: type) -> Reading:
    reading = Reading("array")
    reading.exchange = getattr(kind, "__dlpack_c_exchange_api__", None)
    packages = {base.__module__.partition(".")[0] for base in kind.__mro__}
    if "torch" in packages:
        reading.is_torch = True
        reading.to_dlpack, reading.current_stream = _frameworks.torch_to_dlpack, _frameworks.torch_stream
    elif "cupy" in packages:
        reading.to_dlpack, reading.current_stream = _frameworks.cupy_to_dlpack, _frameworks.cupy_stream
    reading.is_immutable = not packages.isdisjoint(("jax", "jaxlib"))  # Older versions do not say so themselves.
    return reading


def convert(value: Any) -> object:
    """A number; or a struct, as its bytes and what they hold; or else text that says what is wrong with the value."""
    numpy, ctypes = sys.modules.get("numpy"), sys.modules.get("ctypes")
    if isinstance(value, (bytes, bytearray)):
        return bytes(value), None
    if ctypes and isinstance(value, ctypes.Structure):
        import numpy as with_fields

        return convert(with_fields.frombuffer(value, with_fields.dtype(type(value)))[0])
    if numpy and isinstance(value, (numpy.void, numpy.ndarray)):
        if value.dtype.names is not None and value.size == 1:
            try:
                return value.tobytes(), element_of(value.dtype)
            except ArgumentError as error:
                return f"a struct that can't be passed: {error}"
        if value.ndim > 0:
            return "a NumPy array, which is on the CPU; copy it to the GPU"
        if value.dtype.kind in "biufc":
            return value[()]
    if type(value).__name__.endswith("Tracer"):
        return "a value that JAX is tracing; launch the kernel outside jax.jit"
    return f"a value of the type {type(value).__name__}, which is no number, array or struct"
