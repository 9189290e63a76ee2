"""The binding of the C++ library. Only the classes that `cukiln` exports are for users."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, overload

from ._types import Shape, Stream, StrPath

version: str

class ParamInfo:
    """A parameter of a kernel."""

    name: str
    """Empty if the source does not name it."""
    type: str
    """As in "const float*"."""
    size: int
    is_pointer: bool
    is_const: bool
    """It points at elements that the kernel only reads."""
    dtype: str | None
    """NumPy's name for the number, or for the numbers that it points at."""

class KernelInfo:
    """A kernel's signature, resources and code."""

    name: str
    symbol: str
    """The name in the PTX and the cubin."""
    params: list[ParamInfo]
    arch: str
    origin: Literal["compiler", "memory", "disk", "pack", "remote"]
    registers: int
    shared_bytes: int
    """Static shared memory of a block."""
    local_bytes: int
    spill_bytes: int
    ptx: str
    log: str
    """The compiler's warnings."""

class VariableInfo:
    """A variable of a module."""

    name: str
    type: str
    size: int
    dtype: str | None
    """NumPy's name for the numbers that it consists of."""

class Occupancy:
    """How well blocks of a kernel fill a multiprocessor."""

    blocks_per_multiprocessor: int
    fraction: float
    limited_by: Literal["warps", "registers", "shared_memory", "blocks"]

class JitStats:
    """Where a Jit's requests for modules were served from."""

    compiled: int
    failed: int
    memory_hits: int
    disk_hits: int
    remote_hits: int
    pack_hits: int
    stale_entries: int
    damaged_entries: int
    workers: int
    """The worker processes that are alive now."""

class TemplateParam:
    name: str
    is_type: bool
    is_pack: bool
    default_argument: str

class KernelParam:
    name: str
    base_type: str
    is_pointer: bool
    is_const: bool
    is_pack: bool

class TemplateInfo:
    template_params: list[TemplateParam]
    params: list[KernelParam]

class JitOptions:
    disk_cache: bool
    cache_dir: StrPath
    cache_bytes: int | None
    workers: int | None
    nvrtc: StrPath
    nvrtc_hint: StrPath
    compile_memory_bytes: int
    max_modules: int
    memory_cache_bytes: int
    pack: StrPath
    use_pack: bool
    remote: str | None
    record: StrPath | None
    may_compile: bool | None
    def set_compile_timeout(self, milliseconds: int, /) -> None: ...
    def log_everything(self) -> None: ...

class Jit:
    def __init__(self, options: JitOptions, pack_bytes: bytes | None) -> None: ...
    def stats(self) -> JitStats: ...
    def program(self, source: Source, options: ProgramOptions, /) -> Program: ...

class Source:
    @staticmethod
    def file(path: StrPath, headers: Sequence[tuple[str, str]], /) -> Source: ...
    @staticmethod
    def text(name: str, code: bytes, headers: Sequence[tuple[str, str]], /) -> Source: ...

class ProgramOptions:
    base_dir: StrPath
    def __init__(self, arch: str, defines: list[str], include_dirs: list[StrPath], options: list[str], /) -> None: ...
    def link(self, code: Source | StrPath, /) -> None: ...

class Program:
    arch: str
    def kernel(self, name: str, /) -> Kernel: ...
    def open_templates(self, name: str, given: int, /) -> list[TemplateInfo]: ...
    def module(self, names: list[str], /) -> Module: ...
    def prefetch(self, names: list[str], progress: Callable[[int], object] | None) -> list[Kernel]: ...
    def integer_constant(self, expression: str, /) -> int: ...
    def unsigned_constant(self, expression: str, /) -> int: ...
    def real_constant(self, expression: str, /) -> float: ...

class Kernel:
    info: KernelInfo
    def module(self) -> Module: ...
    def specialize(self, names: list[str], wait: bool, max_variants: int, /) -> Kernel: ...
    def load(self) -> None: ...
    def occupancy(self, block: Shape, shared: int, /) -> Occupancy: ...
    def suggested_block_size(self, shared: int, /) -> int: ...

class Element:
    size: int
    @overload
    def __init__(self, dtype: str, /) -> None: ...
    @overload
    def __init__(self, size: int, fields: list[tuple[int, str, int]], /) -> None: ...

class Module:
    def kernel(self, name: str, /) -> Kernel: ...
    def kernels(self) -> list[Kernel]: ...
    def variable(self, name: str, /) -> VariableInfo: ...
    def variables(self) -> list[VariableInfo]: ...
    def ptx(self) -> str: ...
    def cubin(self) -> bytes: ...
    def address(self, name: str, /) -> int: ...
    def write(self, name: str, value: Any, stream: Stream) -> None: ...
    def write_array(self, name: str, data: bytes, element: Element, stream: Stream) -> None: ...
    def read_array(self, name: str, data: Any, element: Element, stream: Stream) -> None: ...

class DeviceScope:
    def open(self, ordinal: int, /) -> None: ...
    def close(self) -> None: ...

class Launcher:
    def __init__(self, code: Kernel | None, /) -> None: ...

class BoundLaunch:
    stream: int
    def capture(self, dir: StrPath, max_bytes: int | None) -> Path | None: ...

class TuneOptions:
    def __init__(self, constraints: list[str], may_differ: list[str], budget: int, seed: int, file: StrPath, /) -> None: ...

def bind(kernel: Launcher, values: tuple[Any, ...], names: tuple[str, ...], /) -> BoundLaunch: ...
def synchronize(stream: Stream) -> None: ...
def tune(
    space: list[tuple[str, list[str]]], problem: dict[str, str], bind: Callable[[dict[str, str]], BoundLaunch],
    options: TuneOptions, /,
) -> tuple[dict[str, str], float, int, list[tuple[dict[str, str], str]]]: ...
def tune_block(
    launch: BoundLaunch, options: TuneOptions, /,
) -> tuple[dict[str, str], float, int, list[tuple[dict[str, str], str]]]: ...
def tuned_params(job: StrPath, problem: dict[str, str | float], /) -> dict[str, str] | None: ...
def find_package_code() -> None: ...
def deliver_log() -> None: ...
def loaded_nvrtc() -> bytes: ...
def default_cache_dir() -> bytes: ...
def digest(data: bytes, /) -> str: ...
def cxx_type(dtype: str, /) -> str: ...
def dtype_of_cxx(type: str, /) -> str: ...
