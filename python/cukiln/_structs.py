"""NumPy's dtypes, as the argument check compares them with a kernel's types."""

from __future__ import annotations

from . import _native
from ._errors import ArgumentError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ._types import Dtype

MAX_KNOWN = 1024
_known: dict[Dtype, _native.Element] = {}


def element_of(dtype: Dtype) -> _native.Element:
    """For a `numpy.dtype`, which may be structured."""
    element = _known.get(dtype)
    if element is None:
        if len(_known) >= MAX_KNOWN:
            _known.clear()
        is_struct = dtype.names is not None
        element = _native.Element(dtype.itemsize, sorted(_fields_of(dtype, 0))) if is_struct else _native.Element(_name_of(dtype))
        _known[dtype] = element
    return element


def _fields_of(dtype: Dtype, offset: int) -> Iterator[tuple[int, str, int]]:
    """The offset, the dtype and the length of each number or array of numbers. Plain bytes have no dtype."""
    base = dtype.base
    count = dtype.itemsize // max(base.itemsize, 1)
    if base.names is not None:
        for start in range(offset, offset + dtype.itemsize, max(base.itemsize, 1)):
            for name in base.names:
                yield from _fields_of(base.fields[name][0], start + base.fields[name][1])
    elif base.name.startswith(("void", "bytes")):
        yield offset, "", dtype.itemsize
    else:
        yield offset, _name_of(base), count


def _name_of(dtype: Dtype) -> str:
    if not dtype.isnative:
        raise ArgumentError(f"the dtype {dtype} has another byte order than the GPU")
    return str(dtype.name)
