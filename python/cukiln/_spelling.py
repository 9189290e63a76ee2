"""Python's dtypes and numbers as C++ text."""

from __future__ import annotations

import sys

from . import _native
from ._errors import ArgumentError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._types import Dtype, KernelName, TemplateArgument


def dtype_name(dtype: Dtype) -> str | None:
    """NumPy's name for a dtype of any framework. None if it is no dtype."""
    if dtype is bool:
        return "bool"
    if dtype is int or dtype is float or dtype is complex:
        raise ArgumentError(
            f"Python's {dtype.__name__} could mean several C++ types; pass a dtype such as numpy.float32, "
            'or text such as "float"')
    if type(dtype).__module__ == "torch" and type(dtype).__name__ == "dtype":
        return str(dtype).removeprefix("torch.")
    numpy = sys.modules.get("numpy")  # The dtypes of CuPy and JAX are NumPy's.
    if numpy is None:
        return None
    is_scalar_type = isinstance(dtype, type) and (issubclass(dtype, numpy.generic) or hasattr(dtype, "dtype"))
    return str(numpy.dtype(dtype).name) if is_scalar_type or isinstance(dtype, numpy.dtype) else None


def cxx_type(dtype: str) -> str:
    if text := _native.cxx_type(dtype):
        return text
    raise ArgumentError(f"the dtype {dtype} has no C++ type; pass the type's name as text")


def spell(value: TemplateArgument) -> str:
    """A dtype, a number or text, as a template argument or the value of a macro."""
    if isinstance(value, str):
        return value
    if name := dtype_name(value):
        return cxx_type(name)
    kind = str(getattr(value, "dtype", type(value).__name__))
    if kind == "bool":
        return "true" if value else "false"
    if isinstance(value, float) or kind == "float32":
        text = repr(float(value))
        if text[-1] in "fn":
            raise ArgumentError(f"C++ has no literal for {text}")
        return text + "f" * (kind == "float32")
    try:
        number: int = value.__index__()
    except (AttributeError, TypeError):
        raise ArgumentError(f"{value!r} is no dtype, number or C++ text") from None
    if not -2**63 <= number < 2**64:
        raise ArgumentError(f"{number} has more than 64 bits")
    return "(-9223372036854775807 - 1)" if number == -2**63 else str(number) + "ull" * (number >= 2**63)


def full_name(name: KernelName) -> str:
    if isinstance(name, str):
        return name
    if not isinstance(name, (tuple, list)) or not name or not isinstance(name[0], str):
        raise ArgumentError(f"a kernel's name is text, or a tuple of text and template arguments, but not {name!r}")
    return f"{name[0]}<{', '.join(map(spell, name[1:]))}>" if name[1:] else name[0]
