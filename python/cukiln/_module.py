"""Modules and their variables."""

from __future__ import annotations

from . import _frameworks, _native
from ._arguments import Pointer
from ._errors import ArgumentError
from ._kernel import Kernel
from ._spelling import dtype_name, full_name
from ._structs import element_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._kernel import Recipe
    from ._program import Program
    from ._types import Dtype, Stream, TemplateArgument


class Module:
    """Kernels that share their variables, from `Program.module` or `Kernel.module`.

    Each GPU has its own copy of the variables, and these calls use the current one. A copy follows the work on
    `stream`, which by default is PyTorch's or CuPy's current one, and it is done when the call returns.
    """

    def __init__(self, program: Program, recipe: Recipe, code: _native.Module) -> None:
        self._program = program
        self._recipe = recipe
        self._code = code

    def kernel(self, name: str, *args: TemplateArgument) -> Kernel:
        """One of the kernels that the module was asked for, or any that is no template."""
        name = full_name((name, *args))
        return Kernel(self._program, (Module.kernel, (self, name)), self._code.kernel(name))

    @property
    def kernels(self) -> list[Kernel]:
        """The specializations that it was asked for, and then the kernels that are no templates."""
        return [self.kernel(code.info.name) for code in self._code.kernels()]

    @property
    def variables(self) -> list[_native.VariableInfo]:
        """Its `__constant__`, `__device__` and `__managed__` variables."""
        return self._code.variables()

    @property
    def ptx(self) -> str:
        """Its code as PTX."""
        return self._code.ptx()

    @property
    def cubin(self) -> bytes:
        """Its machine code. It is empty for an architecture such as "compute_90"."""
        return self._code.cubin()

    def address(self, name: str) -> int:
        """A variable's device address."""
        return self._code.address(name)

    def write(self, name: str, value: Any, *, stream: Stream = None) -> None:
        """Sets a variable from a number, a list, a NumPy array or struct, or bytes. Numbers are converted.

        A pointer variable takes the address of an array on the GPU, which you must keep alive. It is set on that
        array's GPU.
        """
        is_on_gpu = hasattr(value, "__dlpack_device__") and value.__dlpack_device__()[0] in _frameworks.CUDA_DEVICES
        if is_on_gpu and self._code.variable(name).dtype not in (None, "uint64"):
            raise ArgumentError(f"variable '{name}' is no pointer; to set it from an array, copy that to the CPU")
        if is_on_gpu or value is None or isinstance(value, (int, float, bytes, bytearray, Pointer)):
            self._code.write(name, value, stream)
            return
        import numpy

        try:
            array = numpy.asarray(value)
            if array.dtype.kind == "c" and self._code.variable(name).size == 8 * array.size:
                array = array.astype("complex64")
            element = element_of(array.dtype)
        except (TypeError, ValueError) as error:
            raise ArgumentError(f"variable '{name}' got a value that it can't take: {error}") from None
        self._code.write_array(name, array.tobytes(), element, stream)

    def read(self, name: str, dtype: Dtype = None, *, stream: Stream = None) -> Any:
        """A variable's value, as a NumPy scalar or array. A struct needs a structured `dtype`.

        With no `dtype` it has the variable's own, or float32 where NumPy has no such type.
        """
        import numpy

        variable = self._code.variable(name)
        if dtype is None and variable.dtype is None:
            raise ArgumentError(f"variable '{name}' is '{variable.type}', so reading it needs a dtype")
        if dtype is None:
            dtype = variable.dtype if hasattr(numpy, str(variable.dtype)) or variable.dtype == "bool" else "float32"
        dtype = numpy.dtype(dtype if hasattr(dtype, "isnative") else dtype_name(dtype) or dtype)
        converts = variable.dtype is not None and dtype.names is None and dtype.kind != "c"
        element_size = _native.Element(str(variable.dtype)).size if converts else dtype.itemsize
        array = numpy.empty(variable.size // max(element_size, 1), dtype)
        self._code.read_array(name, array.view("u1"), element_of(dtype), stream)
        sides = [int(side) for part in variable.type.rpartition(">")[2].split("[")[1:]
                 if (side := part.partition("]")[0]).isdigit()]
        return array.reshape(sides)[()] if numpy.prod(sides) == array.size else array

    def __reduce__(self) -> Recipe:
        return self._recipe

    def __deepcopy__(self, memo: object) -> Module:
        return self
