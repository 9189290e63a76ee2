"""A kernel as a PyTorch custom op."""

from __future__ import annotations

from . import _native
from ._errors import ArgumentError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from typing_extensions import Unpack

    from ._kernel import Kernel, Recipe
    from ._types import LaunchOptions

SHAPES = ("grid", "block", "problem", "cluster")
OPTIONS = ", ".join((*(f"SymInt[]? {name}=None" for name in SHAPES), "SymInt shared=0", "bool cooperative=False",
                     "bool dependent=False", "int? priority=None", "int? shared_carveout=None"))
_unnamed = iter(range(1, 2**62))


class CustomOp:
    """From `Kernel.custom_op`. It is called like its kernel, and uses the op only while PyTorch traces.

    op: the op itself, as for `torch.library.opcheck`. It takes shapes only as lists, as in problem=[n].
    """

    def __init__(self, kernel: Kernel, name: str | None) -> None:
        import torch
        from torch.utils._python_dispatch import is_in_torch_dispatch_mode

        types = [kind.format(at) for at, kind in enumerate(_schema_types(kernel))]
        # C++ names may be Python's keywords, or those of the options.
        schema = f"({''.join(f'{kind} arg{at}, ' for at, kind in enumerate(types))}*, {OPTIONS}) -> ()"
        self._mutated = [at for at, kind in enumerate(types) if "!" in kind]
        if not self._mutated:
            raise ArgumentError(f"{kernel.name} has no pointer that it may write, so PyTorch would remove its calls")
        self._recipe = CustomOp, (kernel, name)
        if name is not None and len(name.split("::")) != 2:
            raise ArgumentError(f"an op's name has a namespace, as in 'mylib::axpy', but got {name!r}")
        if name is None:
            # PyTorch keeps compiled graphs on disk by the names of their ops, so another schema needs another name.
            stem = "".join(c if c.isascii() and c.isalnum() else "_" for c in kernel.name.partition("<")[0])
            name = f"cukiln::{stem}_{_native.digest(schema.encode())[:8]}_{next(_unnamed)}"

        def launch(*args: Any, **options: Any) -> None:
            kernel(*args, **options)

        self.kernel = kernel
        self.op: Any = torch.library.custom_op(name, launch, mutates_args=[f"arg{at}" for at in self._mutated], schema=schema)
        self.op.register_fake(lambda *args, **options: None)
        self._is_compiling = torch.compiler.is_compiling
        self._is_intercepted = is_in_torch_dispatch_mode
        self._is_tracing = torch.jit.is_tracing
        self._tensor = torch.Tensor
        self._note_write = torch.autograd.graph.increment_version

    def __call__(self, *args: Any, **options: Unpack[LaunchOptions]) -> None:
        if not (self._is_compiling() or self._is_intercepted() or self._is_tracing()):
            self.kernel(*args, **options)
            for at in self._mutated:  # Autograd must notice a write to a tensor that it has saved.
                if isinstance(tensor := getattr(args[at], "target", args[at]), self._tensor):
                    self._note_write(tensor)
            return
        given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
        if "stream" in given:
            raise ArgumentError("a traced launch runs on PyTorch's current stream, and takes no stream=")
        for name in SHAPES:
            if name in given and not isinstance(given[name], (tuple, list)):
                given[name] = [given[name]]
        self.op(*args, **given)

    def __reduce__(self) -> Recipe:
        return self._recipe

    def __deepcopy__(self, memo: object) -> CustomOp:
        return self


def _schema_types(kernel: Kernel) -> list[str]:
    """Each has {} for the name of its alias set."""
    if kernel._code:
        return [_schema_type(kernel, it.name, it.is_pointer, it.is_const, it.dtype) for it in kernel.info.params]
    if len(kernel._templates) > 1 or any(param.is_pack for param in kernel._templates[0].params):
        raise ArgumentError(f"{kernel.name} is overloaded or variadic, so its op needs all its template arguments")
    return [_schema_type(kernel, it.name, it.is_pointer, it.is_const, _native.dtype_of_cxx(it.base_type) or "any")
            for it in kernel._templates[0].params]


def _schema_type(kernel: Kernel, name: str, is_pointer: bool, is_const: bool, dtype: str | None) -> str:
    if is_pointer:
        return "Tensor?" if is_const else "Tensor(a{}!)?"
    if dtype is None:
        raise ArgumentError(f"parameter '{name}' of {kernel.name} is a struct, which a PyTorch op can't take")
    return "SymInt" if dtype.startswith(("int", "uint")) else "Scalar"
