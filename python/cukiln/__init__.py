"""Compiles CUDA C++ at run time, and launches it on PyTorch, CuPy and JAX arrays with every argument checked.

    axpy = cukiln.Program(code).kernel("axpy")
    axpy(2.0, x, y, len(x), problem=len(x))
"""

from . import _native
from ._arguments import Pointer, pointer, strided
from ._device import device, synchronize
from ._errors import ArgumentError, CompileError, DriverError, Error, UnavailableError
from ._jit import Jit
from ._kernel import Kernel, Launch
from ._module import Module
from ._native import JitStats, KernelInfo, Occupancy, ParamInfo, VariableInfo
from ._native import version as __version__
from ._program import Program
from ._torch import CustomOp
from ._tune import TuneResult, tune, tune_block, tuned_params

_native.find_package_code()

__all__ = [
    "ArgumentError",
    "CompileError",
    "CustomOp",
    "DriverError",
    "Error",
    "Jit",
    "JitStats",
    "Kernel",
    "KernelInfo",
    "Launch",
    "Module",
    "Occupancy",
    "ParamInfo",
    "Pointer",
    "Program",
    "TuneResult",
    "UnavailableError",
    "VariableInfo",
    "__version__",
    "device",
    "pointer",
    "strided",
    "synchronize",
    "tune",
    "tune_block",
    "tuned_params",
]
